"""The screens that are measured."""

import random
from pathlib import Path

DOCUMENTATION = Path("/usr/share/doc/python3/html")


def words() -> list[str]:
    """Thousands of different ones, so that no cache is flattered."""
    text = (DOCUMENTATION / "library/stdtypes.html").read_text()
    return sorted({word for word in text.split() if word.isalpha() and 3 <= len(word) <= 9})


def table(rows: int) -> str:
    """No line repeats. About ten nodes a row."""
    draw, known = random.Random(1), words()
    cells = (
        f"<tr><td>{' '.join(draw.sample(known, 3))}<td>{draw.randrange(10**6)}<td><a href=#{n}>Open {n}</a><td><input type=checkbox>"
        for n in range(rows)
    )
    return f"<!doctype html><title>Bench</title><table style='font: 15px/1.6 sans-serif; width: 70%'>{''.join(cells)}</table>"


def spreadsheet() -> str:
    """Drawn on a canvas, as the real ones are, so that the tree is no help. It fills the window."""
    return """<!doctype html><title>Bench</title><body style="margin: 0"><canvas id=sheet height=16000></canvas><script>
    const pen = Object.assign(sheet, {width: screen.width - 20}).getContext('2d');
    let seed = 1;
    pen.font = '13px sans-serif'; pen.strokeStyle = '#ddd'; pen.textAlign = 'right';
    for (let y = 0.5; y < sheet.height; y += 21) for (let x = 0.5; x < sheet.width; x += 100) {
      pen.strokeRect(x, y, 100, 21);
      pen.fillText(((seed = seed * 48271 % 2147483647) % 1e6 / 100).toFixed(2), x + 95, y + 15);
    }</script>"""


def form() -> str:
    """Something for each input tool, over a table that scrolls."""
    return table(165).replace("<table", "<p><label>Note <input autofocus></label> <button>Count</button></p><table")


def ticking() -> str:
    """Every frame has pixels and text that no earlier one had."""
    script = "<script>(function tick() { now.textContent = Date.now(); requestAnimationFrame(tick) })()</script>"
    return table(165).replace("<table", "<p>Now <b id=now></b></p><table") + script
