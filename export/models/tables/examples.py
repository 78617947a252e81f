"""Tables with known cells, as the SDK's table reader would be given them if the layout model made no mistake."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgelayout import _core
from edgelayout.boxes import turned
from export.data.pageset import LabelledCell, read_pages
from export.models.glam.examples import Example, read_examples
from export.models.glam.targets import assign


class Printed(NamedTuple):
    """The arguments of `find_cells`."""

    lines: str
    word_boxes: bytes
    rules: bytes
    angle: int
    font_size: float


class TrueTable(NamedTuple):
    printed: Printed
    cells: list[LabelledCell]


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


def read_tables(folder: Path) -> Iterator[TrueTable]:
    pages = [page for page in read_pages(folder) if any("cells" in region for region in page["regions"])]
    for example in read_examples(folder, pages):
        for index, region in enumerate(example.page["regions"]):
            if region.get("cells") and (printed := printed_table(example, index)):
                yield TrueTable(printed, region["cells"])
