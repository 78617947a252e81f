"""The loop that composes, typesets, labels and stores documents."""

import itertools
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import pypdfium2 as pdfium

from export.data.pageset import LabelledPage

from .compose import compose
from .finishing import finish
from .kinds import Kind
from .prose import Library
from .readback import SpoiltPageError, read_regions
from .typesetters import Typesetter


def generate(
    folder: Path,
    seed: int,
    kinds: Sequence[Kind],
    library: Library,
    typesetters: Mapping[Typesetter, float],
    dropped: Counter[str],
) -> Iterator[list[LabelledPage]]:
    """Write documents to `folder` without end, and yield the pages of each.

    `typesetters` gives the share of each. `dropped` counts the pages that were thrown away, by reason.
    """
    (folder / "pdfs").mkdir(parents=True, exist_ok=True)
    for number in itertools.count():
        rng = random.Random(f"{seed} {number}")
        [kind] = rng.choices(kinds, [kind.share for kind in kinds])
        [typesetter] = rng.choices(list(typesetters), list(typesetters.values()))
        document = compose(rng, kind, library, typesetter)
        coded = typesetter.typeset(document)
        name = f"{seed}-{number:06}-{typesetter.name}"
        kept: dict[int, LabelledPage] = {}
        with pdfium.PdfDocument(coded) as pdf:
            for index in range(min(len(pdf), len(document.placed))):
                page = pdf[index]
                try:
                    regions = read_regions(page, document.ledger)
                except SpoiltPageError as error:
                    dropped[str(error)] += 1
                    continue
                width, height = page.get_size()
                kept[index] = {
                    "id": f"{name}#{len(kept)}",
                    "pdf": f"pdfs/{name}.pdf",
                    "page": len(kept),
                    "width": round(width, 2),
                    "height": round(height, 2),
                    "regions": regions,
                    "document": name,
                    "category": kind.category,
                    "textless_pictures_labelled": True,
                }
        if kept:
            scanner = rng if rng.random() < kind.scanned else None
            labels = {index: labelled["regions"] for index, labelled in kept.items()}
            (folder / "pdfs" / f"{name}.pdf").write_bytes(finish(coded, document.ledger, labels, scanner))
            yield list(kept.values())
