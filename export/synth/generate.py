"""The loop that composes, typesets, labels and stores documents."""

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from export.data.content import read_content
from export.data.pageset import LabelledPage

from .blocks import Document
from .compose import compose
from .finishing import finish
from .fonts import can_set
from .kinds import Kind
from .prose import Library
from .readback import SpoiltPageError, read_labels
from .style import draw
from .typesetters import Typesetter


def generate(
    folder: Path,
    seed: int,
    kinds: Sequence[Kind],
    library: Library,
    typesetters: Mapping[Typesetter, float],
    dropped: Counter[str],
    composer: Callable[[random.Random, Kind, Library, Typesetter], Document] = compose,
) -> Iterator[list[LabelledPage]]:
    """Write documents to `folder` without end, and yield the pages of each.

    `typesetters` gives the share of each. `dropped` counts the pages that were thrown away, by reason.
    A kind in a language that has no font is left out.
    """
    (folder / "pdfs").mkdir(parents=True, exist_ok=True)
    # Only Typst can set papers and patents.
    typst = next(typesetter for typesetter in typesetters if typesetter.has_floats)
    kinds = [kind for kind in kinds if not kind.language or can_set(kind.language, typst.families)]
    for number in itertools.count():
        rng = random.Random(f"{seed} {number}")
        [kind] = rng.choices(kinds, [kind.share for kind in kinds])
        typesetter = typst if kind.layout in ("paper", "patent") else draw(rng, typesetters)
        document = composer(rng, kind, library, typesetter)
        coded = typesetter.typeset(document)
        contents = read_content(coded, split_at_colours=True, most_pages=len(document.placed))
        name = f"{seed}-{number:06}-{typesetter.name}"
        pages: list[LabelledPage] = []
        blocks: dict[object, int] = {}
        for index, content in enumerate(contents):
            try:
                regions, words = read_labels(content, document.codes, blocks)
            except SpoiltPageError as error:
                dropped[str(error)] += bool(content.words)
                continue
            page = content.box.page_of(Path(f"{name}.pdf"), index) | {"pdf": f"pdfs/{name}.pdf"}
            page |= {"category": kind.category, "regions": regions, "ordered": True, "textless_pictures_labelled": True}
            # Roles are those of a scientific paper, and mean nothing in a slide or an invoice.
            pages.append(page | {"words": words} if kind.register == "science" and words else page)
        if pages:
            scanner = rng if rng.random() < kind.scanned else None
            (folder / pages[0]["pdf"]).write_bytes(finish(coded, document.codes, contents, pages, scanner))
            yield pages
