"""Clicker beside its peers, as Markdown tables. Usage: bench.py CLICKER FOLDER"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from faster_paddle import OcrEngine
from PIL import Image
from rapidocr import RapidOCR

# Debian's own Python, since pyatspi is not on PyPI. It asks for what Clicker asks for of each node.
WALK = """
import pyatspi, time
def walk(node):
    node.name, node.getRole(), node.getState(), node.getAttributes()
    if node.getRole() != pyatspi.ROLE_APPLICATION:
        node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)
    return 1 + sum(walk(child) for child in node if child)
start = time.perf_counter()
nodes = sum(walk(app) for app in pyatspi.Registry.getDesktop(0) if app and "hrom" in app.name)
print((time.perf_counter() - start) * 1e3, nodes)
"""


def milliseconds(work: Callable[[], object], runs: int = 3) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) * 1e3

    return statistics.median(once() for _ in range(runs))


def ask(*command: object) -> dict:
    return json.loads(subprocess.check_output([*map(str, command), "--json"]))


def row(work: str, ours: float, peer: str, theirs: float) -> None:
    print(f"| {work} | {ours:.0f} ms | {peer} | {theirs:.0f} ms | {theirs / ours:.2f}× |", flush=True)


def cold_reads(clicker: str, pictures: list[Path], rapid: RapidOCR) -> None:
    """The peers are warm and in this process; Clicker starts anew for each picture."""
    small, tiny = OcrEngine(model_size="small"), OcrEngine(model_size="tiny")
    peers = {
        "faster-paddle small": lambda picture: small.ocr(picture.read_bytes()),
        "faster-paddle tiny": lambda picture: tiny.ocr(picture.read_bytes()),
        "RapidOCR": lambda picture: rapid(str(picture)),
    }
    ours = sum(milliseconds(lambda: ask(clicker, "inspect", "--image", picture)) for picture in pictures)
    for name, read in peers.items():
        read(pictures[0])
        theirs = sum(milliseconds(lambda: read(picture), runs=1) for picture in pictures)
        row(f"cold read of {len(pictures)} pictures", ours, name, theirs)


def page(rows: int) -> str:
    """A table in which no line repeats, at about nine nodes a row."""
    draw = random.Random(1)
    words = "amber birch cedar delta ember fjord grove heath inlet juniper knoll lagoon marsh north orchard".split()
    cells = (
        f"<tr><td>{' '.join(draw.sample(words, 3))}<td>{draw.randrange(10**6)}<td><a href=#{n}>Open {n}</a><td><input type=checkbox>"
        for n in range(rows)
    )
    return f"<!doctype html><title>Bench</title><table style='font: 15px/1.6 sans-serif; width: 70%'>{''.join(cells)}</table>"


def live(clicker: str, rows: int, rapid: RapidOCR, work: Path) -> dict:
    """Runs this script again inside a private desktop, as the `inside` branch below."""
    (work / "page.html").write_text(page(rows))
    subprocess.run([clicker, "sandbox", "--", sys.executable, __file__, clicker, "inside", work], check=True, stdout=subprocess.DEVNULL)
    found = json.loads((work / "found.json").read_text())
    ms, size = found["timing_ms"], f"{found['nodes']}-node page"
    row(f"perceive after scrolling, {size}", ms["perceive_scrolled"], "RapidOCR", milliseconds(lambda: rapid(str(work / "frame.png"))))
    row(f"perceive with nothing changed, {size}", ms["perceive_unchanged"], "bare capture and tree", ms["capture"] + ms["tree"])
    row(f"tree walk, {size}", ms["tree"], "pyatspi", found["pyatspi"])
    return ms


def inside(clicker: str, work: Path) -> None:
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--test-type"]
    quiet += ["--no-first-run", "--password-store=basic", "--start-maximized"] + ["--no-sandbox"] * (os.geteuid() == 0)
    subprocess.Popen(["chromium", *quiet, "--host-resolver-rules=MAP * ~NOTFOUND", (work / "page.html").as_uri()], stderr=subprocess.DEVNULL)
    os.environ["CLICKER_TREE_MS"] = "20000"
    for _ in range(60):
        time.sleep(1)
        seen = subprocess.run([clicker, "inspect", "--window", "Bench", "--json"], capture_output=True, text=True)
        if '"checkbox"' in seen.stdout:
            break
    else:
        sys.exit("the page did not load")
    time.sleep(3)
    found = ask(clicker, "bench", "--act", "--window", "Bench", "--out", work / "frame.png")
    walked, nodes = subprocess.check_output(["/usr/bin/python3", "-c", WALK], text=True).split()
    (work / "found.json").write_text(json.dumps(found | {"pyatspi": float(walked), "nodes": int(nodes)}))


def pillow_sheet(frame: Image.Image) -> Image.Image:
    sheet = Image.new("RGB", (2 * frame.width + 4, 2 * frame.height + 4), "grey")
    for place in range(4):
        sheet.paste(frame, (place % 2 * (frame.width + 4), place // 2 * (frame.height + 4)))
    return sheet.resize((1568, round(sheet.height * 1568 / sheet.width)), Image.Resampling.LANCZOS)


def main(clicker: str, folder: Path) -> None:
    pictures = sorted(folder.glob("*.png")) or sys.exit(f"{folder} holds no PNG file")
    rapid = RapidOCR(params={"Global.use_cls": False, "Global.log_level": "error"})
    print("| work | Clicker | peer | its time | Clicker is faster by |\n|---|---|---|---|---|")
    cold_reads(clicker, pictures, rapid)
    with tempfile.TemporaryDirectory() as work:
        usual = live(clicker, 165, rapid, Path(work))
        frame = Image.open(Path(work) / "frame.png").convert("RGB")
        row("four-frame sheet", usual["sheet"], "Pillow, Lanczos", milliseconds(lambda: pillow_sheet(frame), runs=9))
        large = live(clicker, 1650, rapid, Path(work))
    print("\n| stage | usual page | ten times the nodes |\n|---|---|---|")
    for stage, ms in usual.items():
        print(f"| `{stage}` | {ms:.1f} ms | {large[stage]:.1f} ms |")


if __name__ == "__main__":
    if sys.argv[2] == "inside":
        inside(sys.argv[1], Path(sys.argv[3]))
    else:
        main(sys.argv[1], Path(sys.argv[2]))
