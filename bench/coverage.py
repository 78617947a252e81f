"""Check on folders of PDFs that no visible letter or digit is lost or doubled between the parser and the regions."""

import argparse
import sys
import unicodedata
from collections import Counter, defaultdict
from pathlib import Path

import edgelayout
from edgelayout import Box, Page, _core
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source


def _letters(text: str) -> str:
    """Without accents and ligatures, which the two sides spell differently."""
    plain = unicodedata.normalize("NFKD", text.replace("ı", "i"))
    return "".join(c for c in plain if c.isalnum() and unicodedata.category(c) != "Lm")


def faults(content: _core.Content, page: Page) -> tuple[str, str]:
    """The letters that no word at their place has, and those that the words have more often than the page."""
    boxes: defaultdict[str, list[Box]] = defaultdict(list)
    for word in page.words:
        for letter in _letters(word.text):
            boxes[letter].append(word.bbox)
    lost, printed, has_unmapped = "", Counter[str](), False
    for code, (x0, y0, x1, y1), _, _, flags in content.glyphs.tolist():
        has_unmapped |= bool(flags & _core.UNMAPPED)
        for letter in "" if flags & _core.UNMAPPED else _letters(chr(code)):
            printed[letter] += 1
            # A second strike for fake bold lies on the word of the first.
            if not any(b.x0 - 1 <= x1 and x0 <= b.x1 + 1 and b.y0 - 1 <= y1 and y0 <= b.y1 + 1 for b in boxes[letter]):
                lost += letter
    # Unmapped glyphs can turn out to be any letter.
    extra = Counter[str]() if has_unmapped else Counter({letter: len(all_) for letter, all_ in boxes.items()}) - printed
    return lost, "".join(extra.elements())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="searched with their subfolders")
    pages = faulty = 0
    for path in sorted(path for folder in parser.parse_args().folders for path in folder.rglob("*.pdf")):
        try:
            document, reader = edgelayout.analyze(path, ocr=False), open_parser(read_source(path), None)
        except edgelayout.PdfError as error:
            print(f"Left out: {error}", file=sys.stderr)
            continue
        for page in (page for page in document.pages if not page.error):
            lost, doubled = faults(reader.read(page.index), page)
            pages += 1
            if lost or doubled:
                faulty += 1
                print(f"{path}, page {page.index + 1}: lost {lost[:40]!r}, doubled {doubled[:40]!r}")
    print(f"{pages} pages, {faulty} with faults")
    return int(bool(faulty))


if __name__ == "__main__":
    sys.exit(main())
