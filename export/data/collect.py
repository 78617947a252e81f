"""Gather the PDFs of several folders, as links in OUT/NAME, without repeats and without what is kept for measuring."""

import argparse
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium

from export.data.pageset import TRUTH_FILE, read_pages

FIRST_PAGES = slice(24)  # two versions of a document agree from their start
# A shingle is a run of this many letters, about a line's half. One in SHINGLE_SAMPLING is kept, chosen by its hash.
SHINGLE_LETTERS, SHINGLE_SAMPLING = 32, 8
# A file is a repeat if earlier files have this part of its shingles.
REPEATED_SHARE = 0.7
# A file is a version of a measured one if they share this part of either's shingles. Boilerplate is less than this.
MEASURED_SHARE = 0.2
OPEN_LICENCE = re.compile(
    r"CC[ -]?0|CC[ -]BY\b(?![ -]N[CD])|creativecommons\.org/(licenses/by(-sa)?/|publicdomain)"
    r"|Creative\s+Commons\s+(Attribution|Namensnennung)(?![\s-]*(Non|No[ D]|Nicht|Keine))",
    re.IGNORECASE,
)


def pdfs_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".pdf" and path.is_file())


def read_text(pdf: Path, pages: slice = FIRST_PAGES) -> str:
    """Empty for a scan, and for a file that cannot be opened."""
    try:
        with closing(pdfium.PdfDocument(pdf)) as document:
            return "\n".join(document[n].get_textpage().get_text_range() for n in range(len(document))[pages])
    except pdfium.PdfiumError:
        return ""


def shingles(text: str) -> set[int]:
    """They do not depend on where lines break, and need no spaces between words."""
    letters = np.frombuffer(re.sub(r"[\W\d_]+", "", text.lower()).encode("utf-32-le"), np.uint32)
    if len(letters) < SHINGLE_LETTERS:
        return set()
    factors = np.random.default_rng(0).integers(1 << 63, size=SHINGLE_LETTERS, dtype=np.uint64)
    hashes = np.lib.stride_tricks.sliding_window_view(letters, SHINGLE_LETTERS) @ factors >> np.uint64(8)
    return set(hashes[hashes % SHINGLE_SAMPLING == 0].tolist())


class Sieve:
    """Says why a file's text should be left out, and remembers the text of those that are not."""

    def __init__(self, measured: Iterable[Path]) -> None:
        self.measured = [found for pdf in measured if (found := shingles(read_text(pdf)))]
        self.any_measured = set[int]().union(*self.measured)
        self.seen = set[int]()

    def objection(self, text: str) -> str | None:
        if not (own := shingles(text)):
            return "without text"
        shared = own & self.any_measured
        if any(len(shared & other) >= MEASURED_SHARE * min(len(own), len(other)) for other in self.measured):
            return "measured"
        if len(own & self.seen) >= REPEATED_SHARE * len(own):
            return "repeated"
        self.seen |= own
        return None


def measured_files(sets: Iterable[Path]) -> Iterator[Path]:
    for folder in sets:
        own = pdfs_in(folder)
        yield from own if own or not (folder / TRUTH_FILE).exists() else {folder / p["pdf"] for p in read_pages(folder)}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("out", metavar="OUT", type=Path)
    add("folders", type=Path, nargs="+", help="searched with their subfolders; NAME is the folder's own")
    add("--without", type=Path, nargs="+", default=[], help="folders of PDFs or page sets, which are for measuring")
    add("--mixed", nargs="+", default=[], help="patterns of paths in OUT, whose files must state an open licence")
    options = parser.parse_args(arguments)
    sieve, counts = Sieve(measured_files(options.without)), Counter[str]()
    for folder in options.folders:
        for pdf in pdfs_in(folder):
            name, text = Path(folder.name, pdf.relative_to(folder)), read_text(pdf)
            is_mixed = any(re.search(pattern, name.as_posix()) for pattern in options.mixed)
            objection = "without a licence" if is_mixed and not OPEN_LICENCE.search(text) else sieve.objection(text)
            counts[objection or "kept"] += 1
            if not objection:
                link = options.out / name
                link.parent.mkdir(parents=True, exist_ok=True)
                link.unlink(missing_ok=True)
                link.symlink_to(pdf.resolve())
    print(", ".join(f"{count} files {state}" for state, count in counts.most_common()))


if __name__ == "__main__":
    main()
