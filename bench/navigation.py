"""Time what a file tells without analysis, and what 20,000 bookmarks add to the analysis of one page."""

import argparse
import io
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import pikepdf

import edgelayout
from bench.record import changed, record, run_name
from edgelayout.pdf import BACKENDS

SAMPLE = Path(__file__).parents[1] / "docs" / "sample.pdf"
PAGES, PAGE, MANY_BOOKMARKS, REPEATS = 200, 7, 20_000, 7


def _median_ms(steps: Callable[[], Iterator[str]]) -> dict[str, float]:
    """`steps` gives the name of each as it ends. CPU time."""
    times: dict[str, list[float]] = {}
    for _ in range(REPEATS):
        start = time.process_time()
        for name in steps():
            times.setdefault(f"{name}_ms", []).append(1000 * (time.process_time() - start))
            start = time.process_time()
    return {name: statistics.median(values) for name, values in times.items()}


def of_file(path: Path, backend: str) -> dict[str, float]:
    counts: dict[str, float] = {}

    def steps() -> Iterator[str]:
        with edgelayout.open(path, backend=backend) as pdf:
            yield "open"
            counts["bookmarks"] = len(pdf.bookmarks)
            yield "bookmarks"
            counts["pages"] = len(pdf.page_labels)
            yield "page_labels"
            counts["authors"] = len(pdf.metadata.authors)
            yield "metadata"

    return _median_ms(steps) | counts


def _with_bookmarks(count: int) -> bytes:
    """The sample's first page many times over."""
    with pikepdf.open(SAMPLE) as sample, pikepdf.new() as pdf:
        pdf.pages.extend([sample.pages[0]] * PAGES)
        pages = [page.obj for page in pdf.pages]
        with pdf.open_outline() as outline:
            for number in range(count):
                destination = pikepdf.Array([pages[number * PAGES // count], pikepdf.Name.Fit])
                outline.root.append(pikepdf.OutlineItem(f"Entry {number}", destination))
        pdf.save(file := io.BytesIO())
    return file.getvalue()


def of_one_page(bookmarks: int, backend: str) -> dict[str, float]:
    data = _with_bookmarks(bookmarks)

    def steps() -> Iterator[str]:
        with edgelayout.open(data, backend=backend) as pdf:
            yield "open"
            document = pdf.analyze([PAGE])
            yield "analyze"
        yield "close"
        document.to_text()
        yield "text"

    return _median_ms(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a long PDF with bookmarks")
    parser.add_argument("--backend", choices=BACKENDS, default="pdfium")
    options = parser.parse_args()
    settings = changed(parser, options, "backend")
    record("navigation", run_name(options.file, changed=settings), of_file(options.file, options.backend))
    for count in (0, MANY_BOOKMARKS):
        name = run_name(Path("one-page"), changed={"bookmarks": count} | settings)
        record("navigation", name, of_one_page(count, options.backend))


if __name__ == "__main__":
    main()
