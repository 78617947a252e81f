"""Use an installed or frozen edgelayout as an app would. It needs nothing from the checkout but the PDFs."""

import argparse
import sys
from pathlib import Path
from typing import Any

import edgelayout

SENTENCE = "Cold air runs downhill"  # in docs/sample.pdf
MOST_MEGABYTES = 60  # installed, with every model
LICENCES = ("README.md", "Apache-2.0.txt", "unicode.txt", "layoutlm.txt", "pybind11", "pypdfium2/BUILD_LICENSES")
LARGER_MODELS = ("h-vila", "i-vila", "vgt", "ensemble")


def check_files() -> None:
    package = Path(edgelayout.__file__).parent
    assert package.is_relative_to(sys.prefix), f"{package} is not the installed copy"
    for name in "py.typed", "schema.json", "weights/glam/README.md", *(f"licenses/{name}" for name in LICENCES):
        assert (package / name).exists(), f"{name} is missing"
    megabytes = sum(file.stat().st_size for file in package.rglob("*") if file.is_file()) / 1e6
    print(f"edgelayout takes {megabytes:.1f} MB")
    assert megabytes <= MOST_MEGABYTES


def check_reading(sample: Path, **options: Any) -> edgelayout.Document:
    document = edgelayout.analyze(sample, **options)
    assert SENTENCE in document.to_markdown() and SENTENCE in document.to_html(), options
    assert edgelayout.Document.from_json(document.to_json()) == document, options
    return document


def check_base(sample: Path) -> None:
    document = check_reading(sample)
    assert any(region.table for page in document.pages for region in page.regions)
    with edgelayout.open(sample) as pdf:
        assert pdf.render_png(0).startswith(b"\x89PNG")


def check_extras(sample: Path, scan: Path) -> None:
    for backend in "pymupdf", "pdfminer":
        document = check_reading(sample, backend=backend)
    assert all(not region.table.to_pandas().empty for region in document.pages[0].regions if region.table)
    for runtime in "onnxruntime", "openvino":
        for model in "glam", *LARGER_MODELS:
            document = check_reading(sample, model=model, runtime=runtime, threads=2)
            assert any(word.role for word in document.pages[0].words) == model.endswith("vila"), model
        pages = edgelayout.analyze(scan, runtime=runtime, ocr=True).pages
        assert any(page.needs_ocr and page.words for page in pages), "OCR read nothing"


def check_left_out(sample: Path) -> None:
    for model in LARGER_MODELS:
        try:
            edgelayout.analyze(sample, model=model)
        except edgelayout.ModelError as error:
            assert "left out" in str(error), error
        else:
            raise AssertionError(f"{model} was not left out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", type=Path, help="docs/sample.pdf")
    parser.add_argument("--extras", type=Path, metavar="SCAN", help="also use every extra, with this scanned PDF")
    parser.add_argument("--glam-only", action="store_true", help="the other models must have been left out")
    options = parser.parse_args()
    check_files()
    check_base(options.sample)
    if options.extras:
        check_extras(options.sample, options.extras)
    if options.glam_only:
        check_left_out(options.sample)


if __name__ == "__main__":
    main()
