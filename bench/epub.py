"""Convert folders of PDFs to EPUB, check each book with epubcheck, and time the writers beside the analysis.

It needs a JDK and epubcheck's jar, which Debian has as `default-jdk-headless` and `epubcheck`. A warning fails a book.
"""

import argparse
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import edgelayout
from bench.reading import timed
from bench.record import record, run_name

JAR = Path("/usr/share/java/epubcheck.jar")
CHECKER = Path(__file__).with_name("CheckEpubs.java")


def count_passed(books: Sequence[Path], jar: Path) -> int:
    """epubcheck's messages go to standard error."""
    command = [
        "java",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-Xss8m",
        "-cp",
        *map(str, (jar, CHECKER, *books)),
    ]
    verdicts = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return sum(line.startswith("passed ") for line in verdicts)


def convert(path: Path, book: Path) -> dict[str, float]:
    """The pages, and the CPU milliseconds of each step."""
    with edgelayout.open(path, ocr=False) as pdf:
        start = time.process_time()
        document = pdf.analyze()
        document.to_text()  # finds the blocks and the cells
        return {
            "pages": len(pdf),
            "analysis_ms": 1000 * (time.process_time() - start),
            "markdown_ms": timed(document.to_markdown)[0],
            "html_ms": timed(document.to_html)[0],
            "epub_ms": timed(lambda: document.to_epub(book, pdf=pdf))[0],
        }


def measure(folder: Path, out: Path, jar: Path) -> dict[str, float]:
    """Times are for a page."""
    totals: Counter[str] = Counter()
    books = []
    for path in sorted(folder.glob("*.pdf")):
        try:
            totals.update(convert(path, book := out / f"{path.stem}.epub"))
        except edgelayout.PdfError as error:
            print(error)
        else:
            books.append(book)
    pages = totals.pop("pages")
    counts = {"files": len(books), "passed": count_passed(books, jar), "pages": pages}
    return counts | {name: total / pages for name, total in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--jar", type=Path, default=JAR)
    parser.add_argument("--keep", type=Path, help="an existing folder for the books")
    options = parser.parse_args()
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as scratch:
            record("epub", run_name(folder), measure(folder, options.keep or Path(scratch), options.jar))


if __name__ == "__main__":
    main()
