"""The command line that every source shares: `python -m export.data.NAME IN OUT`."""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from export.data.pageset import LabelledPage, write_pages


def run(convert: Callable[..., Iterable[LabelledPage]], description: str | None, **options: int) -> None:
    """`options` are further arguments of `convert`, with their defaults."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", metavar="IN", type=Path, help="what to read, as described above")
    parser.add_argument("out", metavar="OUT", type=Path, help="the folder for the page set")
    for name, default in options.items():
        parser.add_argument(f"--{name.replace('_', '-')}", type=int, default=default, help="default: %(default)s")
    arguments = parser.parse_args()
    try:
        # Resolved, so that the page set names the PDFs where they lie.
        pages = list(convert(arguments.source.resolve(), **{name: getattr(arguments, name) for name in options}))
    except (OSError, ValueError) as error:
        parser.error(f"{error}. See --help for what IN must be.")
    if not pages:
        parser.error(f"found no labelled pages in {arguments.source}. See --help for what IN must be.")
    write_pages(arguments.out, pages)
    counts = Counter(label for page in pages for label in _labels(page))
    print(f"{len(pages)} pages:", ", ".join(f"{count} {label}" for label, count in sorted(counts.items())))


def _labels(page: LabelledPage) -> list[str]:
    if "regions" not in page:
        return [role or "unknown" for *_, role in page["words"]]
    return [region["label"] for region in page["regions"]]
