"""Capture the real program for the README, as SVG and as plain text. `make picture` runs this."""

import itertools
import shlex
import shutil
import sys
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

from tests.support.program import DEMOS, GLOSS
from tests.support.terminal import Look, Terminal

COLUMNS, ROWS = 100, 28
CELL_WIDTH, CELL_HEIGHT, MARGIN = 9, 19, 12
PAPER, INK = "#16181d", "#d4d7dd"
BASIC = ("#16181d #e06c75 #7ec27a #e5c07b #61afef #c678dd #56b6c2 #d4d7dd "
         "#6b7280 #ff7b86 #98e094 #ffd88f #7cc4ff #dd95f2 #6fd3df #ffffff").split()
# Frames are drawn as lines, since fonts leave gaps between them. Each has its arms from the centre.
ARMS = {"─": "lr", "│": "ud", "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu",
        "├": "udr", "┤": "udl", "┬": "lrd", "┴": "lru", "┼": "lrud"}
REACH = {"l": f"h{-CELL_WIDTH / 2}", "r": f"h{CELL_WIDTH / 2}",
         "u": f"v{-CELL_HEIGHT / 2}", "d": f"v{CELL_HEIGHT / 2}"}

Cell = tuple[str, Look]


def colour(number: int | None, default: str) -> str:
    """One of xterm's 256."""
    if number is None:
        return default
    if number < 16:
        return BASIC[number]
    if number >= 232:
        return "#" + f"{8 + 10 * (number - 232):02x}" * 3
    levels = ((number - 16) // step % 6 for step in (36, 6, 1))
    return "#" + "".join(f"{level and 55 + 40 * level:02x}" for level in levels)


def draw_run(text: str, look: Look, column: int, row: int) -> list[str]:
    ink, paper = colour(look.foreground, INK), colour(look.background, PAPER)
    if "reverse" in look.attributes:
        ink, paper = paper, ink
    left, top = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
    cells = [(left + i * CELL_WIDTH, character) for i, character in enumerate(text)]
    shapes = []
    if paper != PAPER:
        shapes.append(f'<rect x="{left}" y="{top}" width="{len(text) * CELL_WIDTH}" '
                      f'height="{CELL_HEIGHT}" fill="{paper}"/>')
    if lines := "".join(f"M{x + CELL_WIDTH / 2} {top + CELL_HEIGHT / 2}{REACH[arm]}"
                        for x, character in cells for arm in ARMS.get(character, "")):
        shapes.append(f'<path d="{lines}" stroke="{ink}"/>')
    style = "".join(form for name, form in (("bold", ' font-weight="bold"'),
                                            ("italic", ' font-style="italic"'),
                                            ("dim", ' opacity=".6"')) if name in look.attributes)
    for is_word, group in itertools.groupby(cells, lambda cell: cell[1] not in (" ", *ARMS)):
        places, letters = zip(*group)
        if is_word:
            shapes.append(f'<text x="{places[0]}" y="{top + 14}" fill="{ink}"{style} '
                          f'textLength="{len(letters) * CELL_WIDTH}">'
                          f'{escape("".join(letters))}</text>')
    return shapes


def draw(cells: list[Cell]) -> str:
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    shapes = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
              f'width="{width}" height="{height}" font-size="15" '
              'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace">',
              "<title>gloss, with MUST and MAY in the margin of a model</title>",
              f'<rect width="{width}" height="{height}" rx="8" fill="{PAPER}"/>']
    row = column = 0
    for look, run in itertools.groupby(cells, lambda cell: cell[1]):
        for index, text in enumerate("".join(character for character, _ in run).split("\n")):
            if index:
                row, column = row + 1, 0
            shapes += draw_run(text, look, column, row)
            column += len(text)
    return "\n".join([*shapes, "</svg>\n"])


def main() -> None:
    svg, plain = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(DEMOS / "brakes.lus", folder)
        terminal = Terminal(shlex.join([GLOSS, "brakes.lus"]), Path(folder), (COLUMNS, ROWS), {})
        try:
            terminal.wait("2 cores", "falsified")
            terminal.command("element front")
            terminal.press("w")
            terminal.wait("stand in", "fails at step")
            svg.write_text(draw(terminal.cells()))
            plain.write_text(terminal.text())
        finally:
            terminal.close()


if __name__ == "__main__":
    main()
