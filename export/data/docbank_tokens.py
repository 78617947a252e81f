"""Read DocBank as it is published into a word set.

IN holds, at any depth, a PREFIX_PAGE.txt for each page. A PREFIX_black.pdf beside it is that page's PDF.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import pypdfium2 as pdfium

from export.data.boxes import Box
from export.data.command import run
from export.data.pageset import LabelledPage, LabelledWord

PAGE_FILE = re.compile(r"(.+)_(\d+)\.txt")
# Boxes are in thousandths of the page's width and height.
GRID = 1000
# Points. Without its PDF, a page is taken to be US Letter.
LETTER = (612.0, 792.0)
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
        width, height = _page_size(pdf, number) if pdf.exists() else LETTER
        page: LabelledPage = {
            "id": f"{document}#{number}",
            "page": number,
            "width": round(width, 2),
            "height": round(height, 2),
            "document": document,
            "coarse": True,
            "words": list(_words(path, width / GRID, height / GRID)),
        }
        if pdf.exists():
            page["pdf"] = str(pdf)
        if page["words"]:
            yield page


def _page_size(pdf: Path, number: int) -> tuple[float, float]:
    try:
        with pdfium.PdfDocument(pdf) as document:
            width, height = document.get_page_size(number)
    except pdfium.PdfiumError as error:
        raise ValueError(f"cannot read page {number} (from 0) of {pdf}") from error
    return width, height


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
