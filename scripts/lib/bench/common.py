"""What every job has: the program, a home of its own, a clock and a browser."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

CLICKER, PICTURES = sys.argv[1], Path(sys.argv[2])


def scratch(name: str) -> Path:
    return Path(os.environ["CLICKER_HOME"]) / name


def milliseconds(work: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1e3

    return statistics.median(once() for _ in range(runs))


def ask(*arguments: object) -> dict:
    """Exit code 1 is an answer too: a goal not reached, or a fixture that fails."""
    done = subprocess.run([CLICKER, *map(str, arguments), "--json"], capture_output=True, text=True)
    return json.loads(done.stdout) if done.returncode in (0, 1) else sys.exit(done.stderr)


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def await_text(text: str) -> None:
    for _ in range(60):
        time.sleep(1)
        seen = subprocess.run([CLICKER, "inspect", "--countdown", "0", "--json"], capture_output=True, text=True)
        if text in seen.stdout:
            return time.sleep(3)
    sys.exit(f"{text} never showed")


def browse(page: Path | str) -> None:
    """Opens a file, or this HTML, in Chromium, and waits until it has a tree."""
    if isinstance(page, str):
        scratch("page.html").write_text(page)
        page = scratch("page.html")
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--test-type"]
    flags += ["--no-first-run", "--password-store=basic", "--start-maximized", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    flags += [f"--user-data-dir={scratch('browser')}"] + ["--no-sandbox"] * (os.geteuid() == 0)
    subprocess.Popen(["chromium", *flags, page.as_uri()], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    await_text(page.as_uri())
