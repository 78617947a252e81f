"""Words and their roles from a page that was typeset in colour codes."""

import ctypes
import re
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from export.data.boxes import Box
from export.data.content import LINE_END_HYPHENS
from export.data.pageset import LabelledWord
from export.synth.ledger import Ledger
from export.synth.readback import SpoiltPageError

from .house import UNKNOWN

WORD = re.compile(rf"[^\s{LINE_END_HYPHENS}]+[{LINE_END_HYPHENS}]?")
PRINTED = str.maketrans(dict.fromkeys(LINE_END_HYPHENS, "-"))
# The labels of the page generator's parts that differ from their roles.
ROLES = {"picture": "figure", UNKNOWN: None}


def read_words(page: pdfium.PdfPage, ledger: Ledger) -> list[LabelledWord]:
    """In the order in which they are drawn. A word is cut where its role changes, as in "Abstract—We"."""
    text_page = page.get_textpage()
    handle = text_page.raw
    sheet = Box(0, 0, *page.get_size())
    rectangle = raw.FS_RECTF()
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))

    def role_at(index: int) -> str | None:
        raw.FPDFText_GetFillColor(handle, index, red, green, blue, alpha)
        region, _ = ledger.decode((red.value, green.value, blue.value)) or (None, None)
        if region is None:
            raise SpoiltPageError("a glyph with no role")
        return ROLES.get(region.label, region.label)

    def box_at(index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(handle, index, rectangle)
        return Box(rectangle.left, sheet.y1 - rectangle.top, rectangle.right, sheet.y1 - rectangle.bottom)

    text = "".join(chr(raw.FPDFText_GetUnicode(handle, index)) for index in range(text_page.count_chars()))
    if "\0" in text:
        raise SpoiltPageError("a missing glyph")
    words = []
    for match in WORD.finditer(text):
        span = range(*match.span())
        role, first, last = role_at(span[0]), box_at(span[0]), box_at(span[-1])
        # Reading only a word's ends saves most of the calls into PDFium.
        if role == role_at(span[-1]) and first.y0 == last.y0:
            pieces = [(role, match[0], Box.around([first, last]))]
        else:
            runs = [(role, list(run)) for role, run in groupby(span, role_at)]
            pieces = [(role, text[run[0] : run[-1] + 1], Box.around(map(box_at, run))) for role, run in runs]
        for role, letters, box in pieces:
            if not sheet.holds_centre_of(box):
                raise SpoiltPageError("off the page")
            # PDFium gives a character beyond U+FFFF as two surrogates.
            whole = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            words.append(box.with_role(whole.translate(PRINTED), role))
    return words
