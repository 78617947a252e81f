"""Tables with known cells, as the SDK's table reader would be given them if the layout model made no mistake."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from edgelayout import _core
from edgelayout.boxes import turned
from edgelayout.models.found import FoundPage
from edgelayout.structure.tables.sheet import PrintedTable
from export.data.pageset import LabelledCell, read_pages
from export.models.glam.examples import Example, read_examples
from export.models.glam.targets import assign


class TrueTable(NamedTuple):
    printed: PrintedTable
    cells: list[LabelledCell]


def printed_table(example: Example, index: int) -> PrintedTable | None:
    """What the page has in the box of one of its labelled regions."""
    layout = _core.Layout(example.content)
    geometry, others = layout.geometry(), layout.inputs()["neighbours"]
    box = turned(example.boxes[index : index + 1], layout.turn)
    inside = assign(geometry[:, :4], geometry[:, 6] > 0, box, np.ones(1, bool)) == 0
    classes = np.eye(3, dtype=np.float32)[np.where(inside, 0, 1)]
    links, nothing = (inside[:, None] & inside[others]).astype(np.float32), np.zeros((len(inside), 4), np.float32)
    draft = layout.decode(classes, links, nothing, nothing, [_core.LabelKind.FIGURE, _core.LabelKind.TEXT])
    page = FoundPage.of(draft.finish(), ["table", "text"])
    table = max((r for r in page.regions if r.label == "table" and r.text), key=lambda r: len(r.text), default=None)
    return table and PrintedTable.of(page, table)


def read_tables(folder: Path) -> Iterator[TrueTable]:
    pages = [page for page in read_pages(folder) if any("cells" in region for region in page["regions"])]
    for example in read_examples(folder, pages):
        for index, region in enumerate(example.page["regions"]):
            if region.get("cells") and (printed := printed_table(example, index)):
                yield TrueTable(printed, region["cells"])
