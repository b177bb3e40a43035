"""Start-up, and work on saved data."""

import shutil
import subprocess
from pathlib import Path

from .common import CLICKER, ask, milliseconds, row, scratch


def measure() -> None:
    row("`clicker --version`", f"{milliseconds(lambda: subprocess.check_output([CLICKER, '--version']), runs=9):,.0f} ms")
    shipped = sorted(Path("fixtures/screens").glob("*/*.png"))
    for count in (100, 1000):
        folder = scratch(f"fixtures-{count}")
        folder.mkdir()
        for number in range(count):
            picture = shipped[number * 7 % len(shipped)]
            for suffix in (".png", ".json"):
                shutil.copy(picture.with_suffix(suffix), folder / f"{number}{suffix}")
        for flags in ([], ["--saved-ocr"]):
            took = milliseconds(lambda: ask("test", folder, *flags), runs=1)
            row(f"`{' '.join(['clicker test', *flags])}` on {count:,} fixtures", f"{took / 1e3:.1f} s")
