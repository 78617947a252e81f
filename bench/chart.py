"""The benchmarks' chart of accuracy against time, as SVG."""

import math
from collections.abc import Iterator
from html import escape
from typing import Any, NamedTuple

PANEL_WIDTH, PANEL_HEIGHT, MARGIN = 330, 240, 52  # pixels
MS_TICKS, SCORE_TICKS = (1, 10, 100, 1000), (0, 25, 50, 75, 100)
OURS, PEERS, GRID = "#1a5fb4", "#666", "#ddd"
LABELS_BELOW = {"vgt", "pymupdf4llm"}  # their neighbours' labels take the place above


class Point(NamedTuple):
    name: str
    is_ours: bool
    ms: float
    figures: dict[str, Any]


def label(x: float, y: float, text: object, anchor: str = "middle", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{escape(str(text))}</text>'


def panel(points: list[Point], measure: str, key: str) -> Iterator[str]:
    def x_of(ms: float) -> float:
        return PANEL_WIDTH * math.log(ms / MS_TICKS[0], MS_TICKS[-1] / MS_TICKS[0])

    def y_of(score: float) -> float:
        return PANEL_HEIGHT * (1 - score / SCORE_TICKS[-1])

    for ms in MS_TICKS:
        yield f'<path d="M{x_of(ms):.0f} 0V{PANEL_HEIGHT}" stroke="{GRID}"/>' + label(x_of(ms), PANEL_HEIGHT + 16, ms)
    for score in SCORE_TICKS:
        y = y_of(score)
        yield f'<path d="M0 {y:.0f}H{PANEL_WIDTH}" stroke="{GRID}"/>' + label(-6, y + 4, score, "end")
    yield label(0, -14, measure, "start") + label(PANEL_WIDTH / 2, PANEL_HEIGHT + 36, "CPU ms a page")
    for name, is_ours, ms_a_page, figures in points:
        x, y, colour = x_of(ms_a_page), y_of(figures[key]), OURS if is_ours else PEERS
        yield f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{colour}"/>'
        anchor = "end" if name == "ensemble" else "middle"
        yield label(x, y + (17 if name in LABELS_BELOW else -9), name, anchor, colour)


def draw(points: list[Point]) -> str:
    step = PANEL_WIDTH + 1.5 * MARGIN
    panels = "\n".join(
        f'<g transform="translate({MARGIN + number * step:.0f} {MARGIN - 12})">{"".join(panel(points, *measure))}</g>'
        for number, measure in enumerate([("macro F1", "macro_f1"), ("mAP", "map")])
    )
    size = f'width="{2 * step + 10:.0f}" height="{PANEL_HEIGHT + 2 * MARGIN - 12}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return f'{head}\n<rect {size} fill="#fff"/>\n{panels}\n</svg>\n'
