"""Tables with known cells, as the SDK's table reader would be given them if the layout model made no mistake."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, cast

import numpy as np

from edgelayout import _core
from edgelayout.boxes import turned
from export.data.pageset import read_pages
from export.models.glam.examples import Example, read_examples
from export.models.glam.targets import assign

# One document in this many is kept out of training.
HELD_OUT_STEP = 5


class TrueCell(TypedDict):
    row: int
    column: int
    last_row: int
    last_column: int
    text: str


class Printed(NamedTuple):
    """The arguments of `find_cells`."""

    lines: str
    word_boxes: bytes
    rules: bytes
    angle: int
    font_size: float


class TrueTable(NamedTuple):
    printed: Printed
    cells: list[TrueCell]


def printed_table(example: Example, index: int) -> Printed | None:
    """What the page has in the box of one of its labelled regions."""
    layout = _core.Layout(example.content)
    geometry, others = layout.geometry(), layout.inputs()["neighbours"]
    box = turned(example.boxes[index : index + 1], layout.turn)
    inside = assign(geometry[:, :4], geometry[:, 6] > 0, box, np.ones(1, bool)) == 0
    classes = np.eye(3, dtype=np.float32)[np.where(inside, 0, 1)]
    links, nothing = (inside[:, None] & inside[others]).astype(np.float32), np.zeros((len(inside), 4), np.float32)
    regions = layout.decode(classes, links, nothing, nothing, [_core.Role.FIGURE, _core.Role.TEXT]).finish()
    tables = [
        Printed(lines, boxes, rules, angle, size)
        for label, _, _, lines, boxes, _, size, angle, rules, *_ in regions
        if label == 0 and lines
    ]
    return max(tables, key=lambda table: len(table.lines), default=None)


def read_tables(folder: Path, held_out: bool = False) -> Iterator[TrueTable]:
    pages = read_pages(folder)
    kept_apart = set(sorted({page["document"] for page in pages})[::HELD_OUT_STEP])
    pages = [page for page in pages if (page["document"] in kept_apart) == held_out]
    for example in read_examples(folder, [page for page in pages if any("cells" in r for r in page["regions"])]):
        for index, region in enumerate(cast(list[dict[str, Any]], example.page["regions"])):
            if region.get("cells") and (printed := printed_table(example, index)):
                yield TrueTable(printed, region["cells"])
