"""Draw docs/chart.svg, accuracy against time, from the first table of docs/benchmarks.md."""

import math
import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
PANEL_WIDTH, PANEL_HEIGHT, MARGIN = 330, 240, 52  # pixels
MS_TICKS, SCORE_TICKS = (1, 10, 100, 1000), (0, 25, 50, 75, 100)
OURS, PEERS, GRID = "#1a5fb4", "#666", "#ddd"
LABELS_BELOW = {"vgt", "pymupdf4llm"}  # their neighbours' labels take the place above

Row = dict[str, str]


def read_table() -> list[Row]:
    table = re.search(r"(^\|.*\n)+", (DOCS / "benchmarks.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert table
    names, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table[0].splitlines())
    return [dict(zip(names, row, strict=True)) for row in rows]


def label(x: float, y: float, text: object, anchor: str = "middle", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(str(text))}</text>'


def panel(rows: list[Row], measure: str) -> Iterator[str]:
    def x_of(ms: float) -> float:
        return PANEL_WIDTH * math.log(ms / MS_TICKS[0], MS_TICKS[-1] / MS_TICKS[0])

    def y_of(score: float) -> float:
        return PANEL_HEIGHT * (1 - score / SCORE_TICKS[-1])

    for ms in MS_TICKS:
        yield f'<path d="M{x_of(ms):.0f} 0V{PANEL_HEIGHT}" stroke="{GRID}"/>' + label(x_of(ms), PANEL_HEIGHT + 16, ms)
    for score in SCORE_TICKS:
        yield f'<path d="M0 {y_of(score):.0f}H{PANEL_WIDTH}" stroke="{GRID}"/>' + label(
            -6, y_of(score) + 4, score, "end"
        )
    yield label(0, -14, measure, "start") + label(PANEL_WIDTH / 2, PANEL_HEIGHT + 36, "CPU ms a page")
    for row in rows:
        name, colour = row["tool"].strip("`"), OURS if row["tool"].startswith("`") else PEERS
        x, y = x_of(float(row["ms"])), y_of(float(row[measure]))
        yield f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{colour}"/>'
        yield label(
            x, y + (17 if name in LABELS_BELOW else -9), name, "end" if name == "ensemble" else "middle", colour
        )


def main() -> None:
    rows, step = read_table(), PANEL_WIDTH + 1.5 * MARGIN
    panels = "\n".join(
        f'<g transform="translate({MARGIN + number * step:.0f} {MARGIN - 12})">{"".join(panel(rows, measure))}</g>'
        for number, measure in enumerate(("macro F1", "mAP"))
    )
    size = f'width="{2 * step + 10:.0f}" height="{PANEL_HEIGHT + 2 * MARGIN - 12}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    (DOCS / "chart.svg").write_text(f'{head}\n<rect {size} fill="#fff"/>\n{panels}\n</svg>\n', encoding="utf-8")


if __name__ == "__main__":
    main()
