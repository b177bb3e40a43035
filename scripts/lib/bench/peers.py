"""Clicker beside other tools, on the same pictures and pages."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

from PIL import Image

from . import pages
from .common import PICTURES, ask, browse, milliseconds, row, scratch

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
print([(time.perf_counter() - start) * 1e3, nodes])
"""


def compare(work: str, ours: float, peer: str, theirs: float) -> None:
    row(work, f"{ours:,.0f} ms", peer, f"{theirs:,.0f} ms", f"{theirs / ours:.1f}×")


@functools.cache
def rapid_engine():
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.use_cls": False, "Global.log_level": "error"})


def rapid(picture: Path) -> object:
    return rapid_engine()(str(picture))


def cold_reads() -> None:
    """The peers are warm and in this process; Clicker starts anew for each picture."""
    from faster_paddle import OcrEngine

    pictures = sorted(PICTURES.glob("*.png")) or sys.exit(f"{PICTURES} holds no PNG file")
    small, tiny = OcrEngine(model_size="small"), OcrEngine(model_size="tiny")
    peers = {
        "faster-paddle small": lambda picture: small.ocr(picture.read_bytes()),
        "faster-paddle tiny": lambda picture: tiny.ocr(picture.read_bytes()),
        "RapidOCR": rapid,
    }
    ours = sum(milliseconds(lambda: ask("inspect", "--image", picture)) for picture in pictures)
    for name, read in peers.items():
        theirs = sum(milliseconds(lambda: read(picture)) for picture in pictures)
        compare(f"cold read of {len(pictures)} pictures", ours, name, theirs)


def after_scroll(page: Path | str, name: str) -> dict:
    browse(page)
    ms = ask("bench", "--act", "--out", scratch("frame.png"))["timing_ms"]
    compare(f"perceive after a scroll, {name}", ms["perceive_scrolled"], "RapidOCR", milliseconds(lambda: rapid(scratch("frame.png"))))
    return ms


def scrolled(page: Path | str, name: str) -> dict:
    ms = after_scroll(page, name)
    compare(f"perceive with nothing changed, {name}", ms["perceive_unchanged"], "bare capture and tree", ms["capture"] + ms["tree"])
    walks = [json.loads(subprocess.check_output(["/usr/bin/python3", "-c", WALK])) for _ in range(3)]
    walked, nodes = sorted(walks)[1]
    compare(f"tree walk, {name} ({nodes:,} nodes)", ms["tree"], "pyatspi", walked)
    return ms


def documentation() -> None:
    ms = scrolled(pages.DOCUMENTATION / "tutorial/controlflow.html", "documentation")
    frame = Image.open(scratch("frame.png")).convert("RGB")
    compare("four-frame sheet", ms["sheet"], "Pillow, Lanczos", milliseconds(lambda: pillow_sheet(frame), runs=9))
    subprocess.run(["xdotool", "key", "Home", "sleep", "1"], check=True)
    run = ask("run", 'Click "next"', "--act", "--steps", 2)
    frame = Path(run["folder"]) / "steps/0002/capture.png"
    compare("perceive after a click to a new page", run["steps"][1]["timing_ms"]["perceive"], "RapidOCR", milliseconds(lambda: rapid(frame)))


def table() -> None:
    scrolled(pages.table(130), "table")


def spreadsheet() -> None:
    after_scroll(pages.spreadsheet(), "spreadsheet on a canvas")


def long_table() -> None:
    os.environ["CLICKER_TREE_MS"] = "20000"
    scrolled(pages.table(1500), "long table")


def pillow_sheet(frame: Image.Image) -> Image.Image:
    sheet = Image.new("RGB", (2 * frame.width + 4, 2 * frame.height + 4), "grey")
    for place in range(4):
        sheet.paste(frame, (place % 2 * (frame.width + 4), place // 2 * (frame.height + 4)))
    return sheet.resize((1568, round(sheet.height * 1568 / sheet.width)), Image.Resampling.LANCZOS)
