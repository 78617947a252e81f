"""A printed page as a scanner and OCR software leave it: one image, invisible text, and no paths."""

import math
import random
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import pikepdf
import pypdfium2 as pdfium

from export.data.boxes import Box
from export.data.content import Word
from export.data.pageset import LabelledRegion

PAINTING_OPERATORS = frozenset(("S", "s", "f", "F", "f*", "B", "B*", "b", "b*"))
# Pixels a point, in black and white: hairlines and the bonds of a molecule survive.
SCAN_SCALE = 2.0
# Lighter greys than this are paper, so that tints vanish and antialiased hairlines stay.
PAPER_GREY = 185
# The standard fonts can write only this. A page with a greater share of other characters keeps its printed text.
OCR_ENCODING = "cp1252"
MAX_FOREIGN_SHARE = 0.1
# Every character of the OCR font has this advance; each word is then stretched to its printed width.
OCR_ADVANCE_EM = 0.5
# OCR software seldom reads words that are turned further than this, in radians.
MAX_READ_ANGLE = math.pi / 4
# What OCR software makes of strokes.
JUNK = "Il|/\\-_~=.,:;'()YNSOrx1"


class OcrWord(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float


def scan(
    pdf: pikepdf.Pdf,
    page: pikepdf.Page,
    printed: pdfium.PdfPage,
    words: Sequence[Word],
    regions: Sequence[LabelledRegion],
    rng: random.Random,
) -> None:
    """Replace the content of `page`, of which `printed` is a copy."""
    grey = printed.render(scale=SCAN_SCALE, grayscale=True).to_pil().convert("L")
    image = pdf.make_stream(
        zlib.compress(grey.point(lambda value: 255 * (value > PAPER_GREY), "1").tobytes(), 3),
        Subtype=pikepdf.Name.Image,
        Width=grey.width,
        Height=grey.height,
        ColorSpace=pikepdf.Name.DeviceGray,
        BitsPerComponent=1,
        Filter=pikepdf.Name.FlateDecode,
    )
    read = [
        OcrWord(w.text, w.box.x0, w.box.x1, w.baseline, w.font_size) for w in words if abs(w.angle) < MAX_READ_ANGLE
    ]
    letters = "".join(word.text for word in read)
    if len(letters.encode(OCR_ENCODING, "ignore")) < len(letters) * (1 - MAX_FOREIGN_SHARE):
        fonts, hidden = page.Resources.Font, _printed_text(page)
    else:
        fonts = pikepdf.Dictionary(Ocr=_ocr_font(rng))
        hidden = _ocr_text(_misread(read, regions, rng), printed.get_height(), rng)
    page.Resources = pikepdf.Dictionary(
        {**dict(page.Resources.items()), "/XObject": pikepdf.Dictionary(Scan=image), "/Font": fonts}
    )
    page.Contents.write(b"q %.2f 0 0 %.2f 0 0 cm /Scan Do Q 3 Tr\n" % printed.get_size() + hidden)


def _printed_text(page: pikepdf.Page) -> bytes:
    return pikepdf.unparse_content_stream(
        [
            pikepdf.ContentStreamInstruction([], pikepdf.Operator("n")) if operator in PAINTING_OPERATORS else step
            for step in pikepdf.parse_content_stream(page)
            if (operator := str(step.operator)) not in ("Do", "Tr")
        ]
    )


def _misread(words: list[OcrWord], regions: Sequence[LabelledRegion], rng: random.Random) -> list[OcrWord]:
    """`words` less some of the lettering in pictures, and with junk where the pictures' strokes are."""
    legible, junk_share = rng.choice([0, 0.5, 0.9]), rng.choice([0, 0.5, 1])
    for box in (Box(*region["bbox"]) for region in regions if region["label"] == "picture"):
        words = [word for word in words if not box.contains(word.left, word.baseline) or rng.random() < legible]
        for _ in range(rng.randint(1, 8) * (rng.random() < junk_share)):
            text, size = "".join(rng.choices(JUNK, k=rng.randint(1, 4))), rng.uniform(5, 18)
            width = len(text) * size * OCR_ADVANCE_EM
            if width < box.width and size * 1.3 < box.height:
                x = rng.uniform(box.x0, box.x1 - width)
                words.append(OcrWord(text, x, x + width, rng.uniform(box.y0 + size, box.y1 - size * 0.3), size))
    return words


def _ocr_font(rng: random.Random) -> pikepdf.Dictionary:
    return pikepdf.Dictionary(
        Type=pikepdf.Name.Font,
        Subtype=pikepdf.Name.Type1,
        BaseFont=pikepdf.Name(rng.choice(["/Times-Roman", "/Times-Roman", "/Helvetica"])),
        Encoding=pikepdf.Name.WinAnsiEncoding,
        FirstChar=0,
        LastChar=255,
        Widths=[round(OCR_ADVANCE_EM * 1000)] * 256,
    )


def _ocr_text(words: Sequence[OcrWord], page_height: float, rng: random.Random) -> bytes:
    """Each word by itself, with a size and a baseline that are a little off."""
    scale, jitter, error_share = rng.uniform(0.88, 1.05), rng.choice([0.01, 0.06, 0.12]), rng.choice([0, 0.01, 0.04])
    steps = [b"BT /Ocr 1 Tf"]
    for word in words:
        text = "".join(rng.choice(JUNK) if rng.random() < error_share else letter for letter in word.text)
        across = (word.right - word.left) / len(text) / OCR_ADVANCE_EM
        size = word.size * scale * (1 + rng.uniform(-jitter, jitter))
        baseline = page_height - word.baseline + word.size * rng.uniform(-jitter, jitter) / 2
        codes = f"{text} ".encode(OCR_ENCODING, "replace").hex().encode()
        steps.append(b"%.2f 0 0 %.2f %.2f %.2f Tm <%s> Tj" % (across, size, word.left, baseline, codes))
    return b"\n".join([*steps, b"ET"])
