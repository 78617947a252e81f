"""Write a set of labelled pages. See docs/training/generator.md."""

from collections import Counter
from pathlib import Path

from export.data.pageset import LabelledPage, write_pages

from .generate import generate
from .kinds import MIXES
from .options import check, make_parser, open_typesetters
from .prose import read_library

# The labels are saved after about this many more pages, so that a run that is stopped leaves a usable set.
SAVE_EVERY_PAGES = 2000


def main(argv: list[str] | None = None) -> None:
    parser = make_parser("export.synth", __doc__)
    parser.add_argument("--mix", choices=MIXES, default="doclaynet", help="which kinds of document to draw from")
    parser.add_argument("--jats", type=Path, help="a folder of JATS articles, or a page set made from some")
    parser.add_argument("--docbank", type=Path, help="a page set with words, for the prose of the exact sciences")
    parser.add_argument("--handbook", type=Path, help="the html folder of debian-handbook")
    parser.add_argument("--legal", type=Path, help="a folder of plain legal texts")
    arguments = parser.parse_args(argv)
    sources = {name: getattr(arguments, name) for name in ("jats", "docbank", "handbook", "legal")}
    check(parser, arguments, *sources.values())

    try:
        library = read_library(**sources)
    except OSError as error:
        parser.error(f"{error}. See --help for what --jats and --docbank must be.")
    pages: list[LabelledPage] = []
    dropped: Counter[str] = Counter()
    with open_typesetters(arguments) as typesetters:
        documents = generate(arguments.out, arguments.seed, MIXES[arguments.mix], library, typesetters, dropped)
        while len(pages) < arguments.pages:
            goal = min(len(pages) + SAVE_EVERY_PAGES, arguments.pages)
            while len(pages) < goal:
                pages += next(documents)
            write_pages(arguments.out, pages)
            print(f"{len(pages)} pages; dropped: {dict(+dropped)}", flush=True)


if __name__ == "__main__":
    main()
