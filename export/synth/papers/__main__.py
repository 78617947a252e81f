"""Write a word set of generated papers. See docs/paper-generator.md."""

import argparse
from collections import Counter
from pathlib import Path

from export.data.pageset import LabelledPage, read_pages, write_pages
from export.synth.readback import SpoiltPageError
from export.synth.typesetters import find_fonts, typst_typesetter

from .generate import write_paper
from .stock import read_stock


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m export.synth.papers", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("--openings", type=int, default=100, help="how many papers' first pages to try")
    parser.add_argument("--later", type=int, default=50, help="how many pages of body and bibliography to try")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fonts", type=Path, action="append", default=[], help="a folder of fonts; may be repeated")
    parser.add_argument("--jats", type=Path, help="a word set made from JATS; only its own articles lend their text")
    parser.add_argument("--docbank", type=Path, help="a word set whose prose is physics, mathematics and computing")
    arguments = parser.parse_args(argv)
    for folder in arguments.fonts:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder.")
    try:
        pdfs = {arguments.jats / page["pdf"] for page in read_pages(arguments.jats)} if arguments.jats else set()
        articles = [pdf.parent.parent / "xml" / f"{pdf.stem}.xml.gz" for pdf in sorted(pdfs)]
        stocks = read_stock(articles, read_pages(arguments.docbank) if arguments.docbank else [])
    except OSError as error:
        parser.error(f"{error}. See --help for what --jats and --docbank must be.")

    typesetter = typst_typesetter(find_fonts(arguments.fonts))
    pages: list[LabelledPage] = []
    dropped: Counter[str] = Counter()
    for number in range(arguments.openings + arguments.later):
        name = f"paper-{arguments.seed}-{number:06}"
        try:
            pages += write_paper(arguments.out, name, number < arguments.openings, stocks, typesetter)
        except SpoiltPageError as error:
            dropped[str(error)] += 1
    write_pages(arguments.out, pages)
    print(f"{len(pages)} pages; papers dropped: {dict(dropped)}")


if __name__ == "__main__":
    main()
