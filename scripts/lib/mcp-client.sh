# shellcheck shell=bash
# One test drives `clicker mcp` with the official Python client.

install_mcp_client() {
  export MCP_PYTHON=${MCP_PYTHON:-$TARGET/mcp-client/bin/python}
  ! "$MCP_PYTHON" -c 'import mcp' 2>/dev/null || return 0
  step "Installing the Python MCP client into $TARGET/mcp-client"
  python3 -m venv "$TARGET/mcp-client"
  MCP_PYTHON=$TARGET/mcp-client/bin/python
  "$MCP_PYTHON" -m pip install --quiet --disable-pip-version-check mcp==2.4.1
}
