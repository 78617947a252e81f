"""Write a set of labelled pages. See docs/generator.md."""

import argparse
import shutil
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

from export.data.pageset import LabelledPage, write_pages

from .generate import generate
from .kinds import MIXES
from .prose import read_library
from .typesetters import chromium_typesetter, find_fonts, typst_typesetter

# The labels are saved after about this many more pages, so that a run that is stopped leaves a usable set.
SAVE_EVERY_PAGES = 2000


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m export.synth", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("--pages", type=int, default=1000, help="at least this many; the last document stays whole")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--mix", choices=MIXES, default="doclaynet", help="which kinds of document to draw from")
    parser.add_argument("--fonts", type=Path, action="append", default=[], help="a folder of fonts; may be repeated")
    parser.add_argument("--jats", type=Path, help="a folder of JATS articles, or a page set made from some")
    parser.add_argument("--docbank", type=Path, help="a page set with words, for the prose of the exact sciences")
    parser.add_argument("--handbook", type=Path, help="the html folder of debian-handbook")
    parser.add_argument("--legal", type=Path, help="a folder of plain legal texts")
    parser.add_argument("--chromium-share", type=float, default=0.0, help="of the documents; Typst sets the rest")
    parser.add_argument("--chromium", default="chromium", help="the browser's name on PATH, or its path")
    arguments = parser.parse_args(argv)
    sources = {name: getattr(arguments, name) for name in ("jats", "docbank", "handbook", "legal")}
    for folder in (*arguments.fonts, *sources.values()):
        if folder and not folder.is_dir():
            parser.error(f"{folder} is not a folder.")
    if not 0 <= arguments.chromium_share <= 1:
        parser.error("--chromium-share must be from 0 to 1.")
    browser = shutil.which(arguments.chromium)
    if arguments.chromium_share and not (browser and arguments.fonts):
        parser.error("--chromium-share needs Chromium (see --chromium) and --fonts with the system's font folder.")

    try:
        library = read_library(**sources)
    except OSError as error:
        parser.error(f"{error}. See --help for what --jats and --docbank must be.")
    fonts = find_fonts(arguments.fonts)
    pages: list[LabelledPage] = []
    dropped: Counter[str] = Counter()
    with ExitStack() as stack:
        typesetters = {typst_typesetter(fonts): 1 - arguments.chromium_share}
        if browser and arguments.chromium_share:
            typesetters[stack.enter_context(chromium_typesetter(browser, fonts))] = arguments.chromium_share
        documents = generate(arguments.out, arguments.seed, MIXES[arguments.mix], library, typesetters, dropped)
        while len(pages) < arguments.pages:
            goal = min(len(pages) + SAVE_EVERY_PAGES, arguments.pages)
            while len(pages) < goal:
                pages += next(documents)
            write_pages(arguments.out, pages)
            print(f"{len(pages)} pages; dropped: {dict(+dropped)}", flush=True)


if __name__ == "__main__":
    main()
