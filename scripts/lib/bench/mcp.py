"""Each tool as a client sees it, and a server's memory over many captures."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from . import pages
from .common import CLICKER, PICTURES, browse, milliseconds, row, scratch


class Client:
    def __init__(self, *flags: object) -> None:
        self.server = subprocess.Popen([CLICKER, "mcp", *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"})
        self.send(method="notifications/initialized")

    def send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.server.stdin, flush=True)

    def request(self, method: str, **params: object) -> dict:
        self.send(id=time.monotonic_ns() % 10**9, method=method, params=params)
        return json.loads(self.server.stdout.readline())["result"]

    def call(self, tool: str, **arguments: object) -> None:
        result = self.request("tools/call", name=tool, arguments=arguments)
        if result.get("isError"):
            sys.exit(f"{tool}: {result}")

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self.server.pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def tools() -> None:
    browse(pages.form())
    row("MCP: start and handshake", f"{milliseconds(lambda: Client().server.stdin.close()):,.0f} ms")
    client, picture = Client("--act", "--root", PICTURES), str(min(PICTURES.glob("*.png")))

    def timed(name: str, tool: str, runs: int = 5, **arguments: object) -> None:
        row(f"MCP: {name}", f"{milliseconds(lambda: client.call(tool, **arguments), runs):,.0f} ms")

    time.sleep(3)
    timed("`screenshot`, the first", "screenshot", runs=1)
    timed("`screenshot`", "screenshot")
    timed("`items`", "items")
    timed("`read_image`, the first of a file", "read_image", runs=1, paths=[picture])
    timed("`read_image` with `detail: text`", "read_image", paths=[picture], detail="text")
    timed("`type`, 20 characters", "type", text="twenty characters in")
    timed("`hotkey`", "hotkey", keys="backspace")
    timed("`clipboard`", "clipboard", text="copied")
    timed("`move`", "move", x=1000, y=400)
    timed("`click`", "click", x=1000, y=400)
    timed("`drag`", "drag", x=1000, y=400, to_x=1100, to_y=500)
    timed("`run_goal`, one click", "run_goal", runs=1, goal='Click "Count"')
    timed("`scroll`", "scroll", direction="down", amount=1)
    timed("`screenshot` of four pages", "screenshot", runs=1, pages=4)
    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=scratch("")))
    threading.Thread(target=site.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{site.server_port}/page.html"
    timed("`navigate`", "navigate", runs=1, url=url)
    timed("`browser_open`", "browser_open", runs=1, url=url)


def soak() -> None:
    browse(pages.ticking())
    client, sizes = Client(), []
    for _ in range(1000):
        client.call("screenshot")
        sizes.append(client.megabytes())
    for first in (100, 500, 900):
        row(f"memory at 1080p, captures {first + 1} to {first + 100}", f"{statistics.median(sizes[first : first + 100]):.0f} MB")
    row("its highest", f"{max(sizes):.0f} MB")
    shutil.rmtree(scratch("runs"))
