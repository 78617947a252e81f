"""Read DocBank as it is published into a word set.

IN holds, at any depth, a PREFIX_PAGE.txt for each page. A PREFIX_black.pdf beside it is that page's PDF.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from export.data.boxes import Box
from export.data.command import run
from export.data.content import page_box
from export.data.pageset import LabelledPage, LabelledWord

PAGE_FILE = re.compile(r"(.+)_(\d+)\.txt")
# Boxes are in thousandths of the page's width and height.
GRID = 1000
# Points. Without its PDF, a page is taken to be US Letter.
LETTER = Box(0, 0, 612.0, 792.0)
# Rules and images are listed among the words under these names.
NOT_WORDS = ("##LTLine##", "##LTFigure##")
SAME_ROLES = "abstract author caption date equation figure list paragraph reference section table title"
# DocBank's `footer` is LaTeX's \footnote. Running footers are `paragraph`.
ROLES = {role: role for role in SAME_ROLES.split()} | {"footer": "footnote"}


def convert(folder: Path) -> Iterator[LabelledPage]:
    for path in sorted(folder.rglob("*.txt")):
        if not (name := PAGE_FILE.fullmatch(path.name)):
            continue
        document, number = name[1], int(name[2])
        pdf = path.with_name(f"{document}_black.pdf")
        # The annotations do not give the page's size.
        box = page_box(pdf, number) if pdf.exists() else LETTER
        page = box.page_of(pdf, number) | {"id": f"{document}#{number}", "document": document, "coarse": True}
        if not pdf.exists():
            del page["pdf"]
        if words := list(_words(path, box.width / GRID, box.height / GRID)):
            yield page | {"words": words}


def _words(path: Path, across: float, down: float) -> Iterator[LabelledWord]:
    # Not splitlines(): a token may be a control character that it takes for a break.
    for number, row in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        if not row:
            continue
        try:
            text, *box, _red, _green, _blue, _font, label = row.split("\t")
            x0, y0, x1, y1 = map(int, box)
            role = ROLES[label]
        except (ValueError, KeyError):
            raise ValueError(f"line {number} of {path} is not a token, box, colour, font and DocBank label") from None
        if text.strip() and text not in NOT_WORDS:
            yield Box(x0 * across, y0 * down, x1 * across, y1 * down).with_role(text, role)


if __name__ == "__main__":
    run(convert, __doc__)
