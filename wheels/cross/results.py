"""What edgelayout finds in the repository's PDFs, written down on each platform and then compared.

As a script, it writes the results for the models that its arguments name: `results.py OUTPUT MODEL...`.
"""

import json
import sys
from pathlib import Path
from typing import NamedTuple, TypedDict

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "docs" / "sample.pdf"
PDFS = [SAMPLE, *sorted(ROOT.glob("tests/cases*/*.pdf"))]
# Processors round int8 arithmetic differently. The tolerance is that between runtimes, in the benchmarks.
TOLERANCE_POINTS = 5
# That rounding may tip a close decision, on a file or two. A fault of the platform shows on many more.
LEAST_SAME_REGIONS, LEAST_SAME_MARKDOWN = 0.98, 0.95


class Region(TypedDict):
    page: int
    label: str
    bbox: list[float]


class Result(TypedDict):
    regions: list[Region]
    markdown: str  # or the name of the error


class Comparison(NamedTuple):
    regions: int
    same_regions: int
    documents: int
    same_markdown: int
    differing: list[str]

    @property
    def is_within_tolerance(self) -> bool:
        has_regions = self.same_regions >= LEAST_SAME_REGIONS * self.regions > 0
        return has_regions and self.same_markdown >= LEAST_SAME_MARKDOWN * self.documents

    def __str__(self) -> str:
        summary = f"{self.same_regions} of {self.regions} regions and the Markdown of {self.same_markdown} of "
        return f"{summary}{self.documents} results are the same" + "".join(f"; {n} differs" for n in self.differing)


def _is_same(one: Region, other: Region) -> bool:
    is_near = all(abs(a - b) <= TOLERANCE_POINTS for a, b in zip(one["bbox"], other["bbox"], strict=True))
    return is_near and (one["page"], one["label"]) == (other["page"], other["label"])


def compare(expected: dict[str, Result], found: dict[str, Result]) -> Comparison:
    regions = same_regions = same_markdown = 0
    differing = []
    for name, ours in expected.items():
        theirs = found[name]
        count = max(len(ours["regions"]), len(theirs["regions"]))
        same = sum(any(_is_same(region, other) for other in theirs["regions"]) for region in ours["regions"])
        regions, same_regions = regions + count, same_regions + same
        same_markdown += ours["markdown"] == theirs["markdown"]
        if same < count or ours["markdown"] != theirs["markdown"]:
            differing.append(name)
    return Comparison(regions, same_regions, len(expected), same_markdown, differing)


def _analyze(path: Path, model: str) -> Result:
    import edgelayout

    try:
        # Two threads bring in a second copy of PDFium. OCR would make the result depend on the extras.
        document = edgelayout.analyze(path, model=model, threads=2, ocr=False)
    except edgelayout.PdfError as error:
        return Result(regions=[], markdown=type(error).__name__)
    regions = [
        Region(page=page.index, label=region.label, bbox=list(region.bbox))
        for page in document.pages
        for region in page.regions
    ]
    return Result(regions=regions, markdown=document.to_markdown())


def main(output: str, *models: str) -> None:
    """The larger models, which are slow under emulation, read only the sample."""
    results = {
        f"{path.relative_to(ROOT).as_posix()} by {model}": _analyze(path, model)
        for model in models
        for path in (PDFS if model == "glam" else [SAMPLE])
    }
    Path(output).write_text(json.dumps(results, indent=1), encoding="ascii")


if __name__ == "__main__":
    main(*sys.argv[1:])
