"""Prints the tables of docs/performance.md. Usage: python -m bench CLICKER FOLDER [SECTION...]"""

import os
import subprocess
import sys
import tempfile

from . import app, mcp, peers, sizes, stored

COMPARED = ["work", "Clicker", "peer", "its time", "Clicker is faster by"]
ALONE = ["work", "result"]
SCREENS = ["screen", "first look", "after a scroll", "unchanged", "guard", "peak memory"]
# The heading, then each job with the size of the private desktop that it needs.
SECTIONS = {
    "cold": (COMPARED, [(peers.cold_reads, None)]),
    "live": (COMPARED, [(job, "1280x816") for job in (peers.documentation, peers.table, peers.long_table, peers.spreadsheet)]),
    "sizes": (SCREENS, [(job, size) for job in (sizes.spreadsheet, sizes.terminal) for size in ("1920x1080", "3840x2160")]),
    "mcp": (ALONE, [(mcp.tools, "1280x816"), (mcp.soak, "1920x1080")]),
    "app": (ALONE, [(app.measure, "1280x816")]),
    "stored": (ALONE, [(stored.measure, None)]),
}


def main(names: list[str]) -> None:
    for name in names or SECTIONS:
        heading, jobs = SECTIONS[name]
        print(f"\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|", flush=True)
        for index, (_, size) in enumerate(jobs):
            desktop = [sys.argv[1], "sandbox", "--size", size, "--"] if size else []
            with tempfile.TemporaryDirectory() as home:
                job = [sys.executable, "-m", "bench", *sys.argv[1:3], "--job", name, str(index)]
                done = subprocess.run(desktop + job, env=os.environ | {"CLICKER_HOME": home}, stderr=subprocess.PIPE, text=True)
            if done.returncode:
                sys.exit(done.stderr)


if sys.argv[3:4] == ["--job"]:
    SECTIONS[sys.argv[4]][1][int(sys.argv[5])][0]()
else:
    main(sys.argv[3:])
