"""How time and memory grow: pages of the usual size, and of ten and a hundred times as many glyphs or shapes."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

from bench.record import record
from bench.worker import Worker

WORDS = ["orchard", "slope", "the", "of", "frost", "harvest", "and", "row", "basket", "a", "press", "measured"]
SHEET = 612, 792
REPEATS = 3


def prose(canvas: Canvas, rng: random.Random) -> None:
    for line in range(48):
        canvas.drawString(72, 720 - 12 * line - 9 * (line // 8), " ".join(rng.choices(WORDS, k=15)))


def table(canvas: Canvas, rng: random.Random) -> None:
    for row in range(40):
        canvas.line(72, 732 - 16 * row, 540, 732 - 16 * row)
        for column in range(6):
            canvas.drawRightString(140 + 80 * column, 720 - 16 * row, f"{rng.randrange(10**6):,}")


def chart(canvas: Canvas, rng: random.Random) -> None:
    canvas.drawString(72, 720, "Figure 1. Readings of one season.")
    for _ in range(1000):
        canvas.circle(rng.uniform(72, 540), rng.uniform(100, 700), 1.5, stroke=0, fill=1)


def write(path: Path, draw: Callable[[Canvas, random.Random], None], columns: int, rows: int, pages: int = 1) -> Path:
    """Each page is that many ordinary sheets side by side."""
    canvas, rng = Canvas(str(path), (columns * SHEET[0], rows * SHEET[1]), initialFontSize=10), random.Random(0)
    for _ in range(pages):
        for tile in range(columns * rows):
            canvas.saveState()
            canvas.translate(tile % columns * SHEET[0], tile // columns * SHEET[1])
            draw(canvas, rng)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return path


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "page.pdf"
        tilings = ((1, 1), (5, 2), (10, 10))
        trials = [(f"{d.__name__} x{c * r}", d, c, r, 1) for d in (prose, table, chart) for c, r in tilings]
        trials += [(f"pages x{factor}", prose, 1, 1, 20 * factor) for factor in (1, 10, 100)]
        for name, draw, columns, rows, pages in trials:
            write(path, draw, columns, rows, pages)
            with Worker("pages") as ours, Worker("floor") as floor:
                # The least of a few turns, since a busy machine only ever adds time.
                turns = [[1e3 * worker.time(path)[0] for worker in (ours, floor)] for _ in range(REPEATS)]
            ms, floor_ms = map(min, zip(*turns, strict=True))
            record("scaling", name, {"ms": ms, "floor": floor_ms, "peak_mb": ours.megabytes})


if __name__ == "__main__":
    main()
