"""The real app, through WebDriver. Times are taken in its page, at the frame after the one that shows the result."""

import json
import os
import shutil
import socket
import statistics
import subprocess
import time
import urllib.request
from pathlib import Path

from . import pages
from .common import CLICKER, ask, browse, row, scratch

PRELUDE = """
const done = arguments[0], frame = () => new Promise(requestAnimationFrame);
const find = (path) => document.evaluate(path, document, null, 9).singleNodeValue;
const until = async (test) => { while (!test()) await frame(); await frame(); return performance.now(); };
const press = (name) => (find(`//button[normalize-space()="${name}" or @aria-label="${name}"]`).click(), performance.now());
const picture = () => document.querySelector('.picture img');
"""


class App:
    def __init__(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.driver = subprocess.Popen(["WebKitWebDriver", f"--port={port}"], env=os.environ | {"TAURI_WEBVIEW_AUTOMATION": "true"})
        time.sleep(1)
        self.url, self.started = f"http://127.0.0.1:{port}/session", time.time()
        browser = {"webkitgtk:browserOptions": {"binary": f"{CLICKER}-inspect", "args": ["--countdown", "0"]}}
        self.url += "/" + self.post("", {"capabilities": {"alwaysMatch": browser}})["sessionId"]

    def post(self, path: str, body: dict, method: str = "POST"):
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), method=method)
        return json.load(urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request))["value"]

    def first_paint(self) -> float:
        return self.run("return performance.timeOrigin + await until(() => find('//main//button'))") - self.started * 1e3

    def run(self, script: str):
        return self.post("/execute/async", {"script": f"{PRELUDE} (async () => {{ {script} }})().then(done, (e) => done(String(e)))", "args": []})

    def cpu_share(self, seconds: float) -> float:
        """Of one core, over the app and its web view."""

        def used(pid: int | str) -> int:
            tasks = list(Path(f"/proc/{pid}/task").iterdir())
            children = [child for task in tasks for child in (task / "children").read_text().split()]
            return sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13])) + sum(map(used, children))

        before = used(self.driver.pid)
        time.sleep(seconds)
        return (used(self.driver.pid) - before) / os.sysconf("SC_CLK_TCK") / seconds


def long_run() -> None:
    """A real step, a thousand times."""
    steps = Path(ask("run", "a thousand steps")["folder"]) / "steps"
    row("disk for a step at 1280×816", f"{sum(file.stat().st_size for file in (steps / '0001').iterdir()) / 1e3:,.0f} kB")
    step = json.loads((steps / "0001/step.json").read_text())
    for number in range(2, 1001):
        copy = shutil.copytree(steps / "0001", steps / f"{number:04}", copy_function=os.link, ignore=shutil.ignore_patterns("step.json"))
        (copy / "step.json").write_text(json.dumps(step | {"number": number}))


def measure() -> None:
    # A key sets the page's clock going.
    browse(pages.ticking().replace("(function tick()", "onkeydown = (function tick()").replace("})()</script>", "})</script>"))
    long_run()
    starts = [(app := App()).first_paint()]
    for _ in range(2):
        app.post("", {}, "DELETE")
        starts.append((app := App()).first_paint())
    row("app: start to first paint", f"{statistics.median(starts):,.0f} ms")
    time.sleep(3)
    capture = """const before = picture()?.src, start = press('Capture');
        const boxes = await until(() => picture()?.src !== before && picture().complete);
        return [boxes - start, await until(() => !find('//button[normalize-space()="Capture"]').disabled) - start];"""
    boxes, whole = app.run(capture)
    row("app: first capture, to the tree's boxes and to all", f"{boxes:,.0f} ms, {whole:,.0f} ms")
    row("app: later captures, to all boxes", f"{statistics.median(app.run(capture)[1] for _ in range(5)):,.0f} ms")
    time.sleep(2)
    row("app: CPU at rest", f"{app.cpu_share(5):.1%} of a core")
    app.run("press('Live')")
    time.sleep(2)
    row("app: CPU in live mode, on a still window", f"{app.cpu_share(5):.1%} of a core")
    subprocess.run("xdotool search --name ^Bench windowactivate --sync key a".split(), check=True)
    subprocess.run("xdotool search --name ^Clicker$ windowactivate --sync".split(), check=True)
    frames = app.run("""let frames = 0; picture().addEventListener('load', () => frames++);
        await new Promise((wake) => setTimeout(wake, 5000)); press('Live'); return frames;""")
    row("app: live mode, on a window that never rests", f"{frames / 5:.1f} frames a second")
    opened = app.run("""find('//nav//button[contains(., "Run")]').click();
        const entry = () => find('//button[@class="entry"][contains(., "a thousand steps")]');
        await until(entry); const start = performance.now(); entry().click();
        return await until(() => picture()?.complete && find('//*[@aria-label="Steps"]')) - start;""")
    row("app: open a run of 1,000 steps", f"{opened:,.0f} ms")
