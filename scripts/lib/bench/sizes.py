"""The worst screens for OCR: full of text that no tree spells out, at 1080p and at four times that."""

import json
import os
import random
import subprocess

from PIL import Image

from . import pages
from .common import CLICKER, await_text, browse, row, scratch


def measure(name: str) -> None:
    command = [CLICKER, "bench", "--act", "--out", scratch("frame.png"), "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE)
    ms = json.load(process.stdout)["timing_ms"]
    peak = os.wait4(process.pid, 0)[2].ru_maxrss / 1024
    width, height = Image.open(scratch("frame.png")).size
    times = (f"{ms[stage]:,.0f} ms" for stage in ("perceive_first", "perceive_scrolled", "perceive_unchanged", "guard"))
    row(f"{name}, {width}×{height}", *times, f"{peak:.0f} MB")


def spreadsheet() -> None:
    browse(pages.spreadsheet())
    measure("spreadsheet")


def terminal() -> None:
    draw, known = random.Random(1), pages.words()
    scratch("text").write_text("".join(" ".join(draw.choices(known, k=300)) + "\n" for _ in range(400)))
    subprocess.Popen(["xterm", "-maximized", "-fa", "DejaVu Sans Mono", "-fs", "11", "-T", "Bench", "-e", "less", "--mouse", scratch("text")])
    await_text("Bench")
    measure("terminal")
