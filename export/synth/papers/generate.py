"""Compose, typeset, label and store one paper."""

import random
from pathlib import Path

import pypdfium2 as pdfium

from export.data.pageset import LabelledPage
from export.synth.finishing import finish
from export.synth.typesetters import Typesetter

from .compose import later_page, opening
from .house import new_pen
from .readback import read_words
from .stock import Stock


def write_paper(
    folder: Path, name: str, is_opening: bool, stocks: dict[str, Stock], typesetter: Typesetter
) -> list[LabelledPage]:
    """Write pdfs/`name`.pdf and return its pages that have words. The name is also the seed.

    Raises `SpoiltPageError`, and writes nothing, if text left a page or a glyph is missing.
    """
    pen = new_pen(random.Random(name), stocks, typesetter.families)
    document = opening(pen) if is_opening else later_page(pen)
    coded = typesetter.typeset(document)
    with pdfium.PdfDocument(coded) as pdf:
        words = [read_words(pdf[index], document.ledger) for index in range(min(len(pdf), len(document.placed)))]
    (folder / "pdfs").mkdir(parents=True, exist_ok=True)
    kept = finish(coded, document.ledger, dict.fromkeys(range(len(words)), ()), scanner=None)
    (folder / "pdfs" / f"{name}.pdf").write_bytes(kept)
    return [
        {
            "id": f"{name}#{index}",
            "pdf": f"pdfs/{name}.pdf",
            "page": index,
            "width": document.width,
            "height": document.height,
            "document": name,
            "category": pen.house["name"],
            "words": on_page,
        }
        for index, on_page in enumerate(words)
        if on_page
    ]
