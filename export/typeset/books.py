"""Set passages of EPUBs and HTML books in the generator's styles, as a page set with labels from their markup."""

import random
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

from export.data.pageset import LabelledPage, write_pages
from export.synth.blocks import Document
from export.synth.compose import compose
from export.synth.generate import generate
from export.synth.kinds import MIXES, Kind
from export.synth.options import check, make_parser, open_typesetters
from export.synth.prose import Library
from export.synth.typesetters import Typesetter

from .passages import body
from .shelf import NoBooksError, Shelf, find_books

# A passage gets the look of one of these kinds, but neither their openings nor their parts.
KINDS = [
    replace(
        kind,
        category="typeset_books",
        share=1.0,
        openings={"none": 1.0},
        columns={"1": 7.0, "2": 3.0},
        numberings={"decimal": 2.0, "none": 1.0},
        page_counts={"2": 1.0, "3": 1.0},
        footnotes=0.7,
        foreign=1.0,
    )
    for kind in MIXES["doclaynet"]
    if kind.category in ("manuals", "books")
]
# Longer paragraphs are not used in running heads and in the footnotes that Chromium's pages get.
MAX_PROSE_CHARS = 200


def compose_passage(shelf: Shelf, rng: random.Random, kind: Kind, _: Library, typesetter: Typesetter) -> Document:
    language, passage = shelf.passage(rng)
    corpus = {
        "prose": [item.text for item in passage if item.sort == "paragraph" and len(item.text) <= MAX_PROSE_CHARS],
        "real_heading": [item.text for item in passage if item.sort == "heading"],
    }
    return compose(rng, kind, Library(handbook={language: corpus}), typesetter, partial(body, passage))


def main(argv: list[str] | None = None) -> None:
    parser = make_parser("export.typeset.books", __doc__)
    parser.add_argument(
        "folders",
        type=Path,
        nargs="+",
        metavar="folder",
        help="has unpacked EPUBs, or folders of HTML files named for their language, such as ja or zh-CN",
    )
    arguments = parser.parse_args(argv)
    check(parser, arguments, *arguments.folders)

    pages: list[LabelledPage] = []
    dropped: Counter[str] = Counter()
    with open_typesetters(arguments) as typesetters:
        books = [book for folder in arguments.folders for book in find_books(folder)]
        shelf = Shelf(books, frozenset.intersection(*(typesetter.families for typesetter in typesetters)))
        composer = partial(compose_passage, shelf)
        documents = generate(arguments.out, arguments.seed, KINDS, Library(), typesetters, dropped, composer)
        try:
            while len(pages) < arguments.pages:
                pages += next(documents)
        except NoBooksError:
            parser.error("The folders have no open book in a language that the fonts can set. See --help.")
    write_pages(arguments.out, pages)
    print(f"{len(pages)} pages; dropped: {dict(+dropped)}")


if __name__ == "__main__":
    main()
