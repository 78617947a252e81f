"""Turn stored labels, which hold nothing of their files but the name, into the page sets OUT/kept and OUT/held."""

import argparse
import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple, Self

from export.data.content import page_box
from export.data.pageset import LabelledPage, LabelledRegion, write_pages

MODEL_LABELLED = Path(__file__).parent / "labels"
DIGEST_DIGITS = 12
ALTERNATIVE = "|"  # between a region's label and the others that it may have


def digest(pdf: Path) -> str:
    return hashlib.sha256(pdf.read_bytes()).hexdigest()[:DIGEST_DIGITS]


class StoredPage(NamedTuple):
    """A line of SOURCE.jsonl."""

    file: str  # the source's name, and the path within it
    page: int
    sha256: str  # the start of the file's
    held: bool  # kept out of training, with the rest of its file
    partial: bool
    regions: list[list[Any]]  # label, x0, y0, x1, y1

    @classmethod
    def of(cls, page: LabelledPage, held: bool) -> Self:
        regions = [
            [ALTERNATIVE.join([r["label"], *r.get("alternatives", [])]), *(round(value, 1) for value in r["bbox"])]
            for r in page["regions"]
        ]
        return cls(page["document"], page["page"], digest(Path(page["pdf"])), held, page["partial"], regions)

    @property
    def source(self) -> str:
        return self.file.partition("/")[0]

    def labelled(self, pdf: Path) -> LabelledPage:
        regions: list[LabelledRegion] = []
        for labels, *box in self.regions:
            label, *others = labels.split(ALTERNATIVE)
            regions.append({"label": label, "alternatives": others, "bbox": box, "model_labelled": True})
        names: LabelledPage = page_box(pdf, self.page).page_of(pdf, self.page)
        names["id"], names["document"] = f"{self.file}#{self.page}", self.file
        return names | {"category": self.source, "partial": self.partial, "regions": regions}


def read_stored(folder: Path) -> Iterator[StoredPage]:
    for path in sorted(folder.glob("*.jsonl")):
        yield from (StoredPage(**json.loads(line)) for line in path.read_bytes().splitlines())


def write_stored(folder: Path, pages: Iterable[StoredPage]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for source, own in groupby(sorted(pages), lambda page: page.source):
        lines = (json.dumps(page._asdict(), ensure_ascii=False, separators=(",", ":")) + "\n" for page in own)
        (folder / f"{source}.jsonl").write_text("".join(lines), encoding="utf-8")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", metavar="OUT", type=Path)
    parser.add_argument("sources", type=Path, nargs="+", help="folders that have the names of the labels' sources")
    parser.add_argument("--labels", type=Path, default=MODEL_LABELLED, help="default: the project's own")
    options = parser.parse_args(arguments)
    parents = {folder.name: folder.absolute().parent for folder in options.sources}
    sets: dict[str, list[LabelledPage]] = {"kept": [], "held": []}
    for stored in (page for page in read_stored(options.labels) if page.source in parents):
        pdf = parents[stored.source] / stored.file
        if not pdf.is_file() or digest(pdf) != stored.sha256:
            parser.error(f"{pdf} is missing, or is not the file that was labelled. Check the source's version.")
        sets["held" if stored.held else "kept"].append(stored.labelled(pdf))
    for name, pages in sets.items():
        write_pages(options.out / name, pages)
        print(f"{len(pages)} pages in {options.out / name}")


if __name__ == "__main__":
    main()
