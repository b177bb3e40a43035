# shellcheck shell=bash
# What the scripts share: each function installs only what is missing, and says so.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
# shellcheck source=scripts/lib/packages.sh
source scripts/lib/packages.sh
PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
TARGET=${CARGO_TARGET_DIR:-$PWD/target}

step() { printf '\n== %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 2; }
as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
has() { command -v "$1" >/dev/null; }

install_packages() {
  if [ "$(uname)" != Linux ] || ! has apt-get; then
    [ "$(uname)" != Linux ] || step "No apt-get here. If the build fails, install your system's equivalents of: $*"
    return
  fi
  local package missing=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | head -n 1)" = installed ] || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  step "Installing system packages: ${missing[*]}"
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_ui_packages() {
  has npm || fail "Node.js 20.19 or later is needed to build the app's interface. See https://nodejs.org"
  [ ui/package-lock.json -nt ui/node_modules/.package-lock.json ] || return 0
  step "Installing the interface's packages into ui/node_modules"
  npm --prefix ui ci >&2
}

prepare_build() {
  has cargo || fail "Rust 1.95 or later is needed. See https://rustup.rs"
  install_packages "${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}" "${SANDBOX_PACKAGES[@]}" "$@"
  install_ui_packages
}

# The tests on a desktop need Chromium and Firefox ESR as plain programs, which Debian has and Ubuntu does not.
can_test_desktops() { grep -qsx ID=debian /etc/os-release || { has chromium && has firefox-esr; }; }

prepare_tests() {
  if can_test_desktops; then prepare_build "${TEST_PACKAGES[@]}"; else prepare_build; fi
  if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    step "Installing clippy and rustfmt"
    rustup component add clippy rustfmt
  fi
  if ! has cargo-nextest; then
    step "Installing cargo-nextest"
    cargo install --locked cargo-nextest
  fi
}
