"""The files in the cases folders, each with one awkward habit, against the values in their expected.json."""

import json
import re

import pytest
from pdfs import CASES

import edgelayout

EXPECTED = json.loads((CASES / "expected.json").read_bytes())
# These are read with the default parser alone.
WHOLE_DOCUMENTS = [
    pytest.param(folder / name, expected, id=name)
    for folder in map(CASES.with_name, ("cases-fidelity", "cases-structure"))
    for name, expected in json.loads((folder / "expected.json").read_bytes()).items()
]
READABLE = [
    pytest.param(name, marks=[pytest.mark.slow] * bool(case.get("needs_ocr")))
    for name, case in EXPECTED.items()
    if "error" not in case
]
ERRORS = {
    "password": edgelayout.PasswordError,
    "not-pdf": edgelayout.NotPdfError,
    "empty": edgelayout.NotPdfError,
    "damaged": edgelayout.DamagedPdfError,
}


def iou(a, b):
    shared = max(0, min(a[2], b[2]) - max(a[0], b[0])) * max(0, min(a[3], b[3]) - max(a[1], b[1]))
    return shared / (sum((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b)) - shared)


@pytest.mark.parametrize("name", [name for name in EXPECTED if "error" in EXPECTED[name]])
def test_a_file_that_cannot_be_opened_gets_its_own_error(name, backend):
    with pytest.raises(ERRORS[EXPECTED[name]["error"]], match=name):
        edgelayout.analyze(CASES / name, backend=backend)


@pytest.mark.parametrize("name", READABLE)
def test_a_file_reads_as_a_person_sees_it(name, backend):
    expected = EXPECTED[name]
    document = edgelayout.analyze(CASES / name, password=expected.get("password"), backend=backend)
    first, text = document.pages[0], " ".join(document.to_text().split())
    assert len(document.pages) == expected["pages"]
    assert [first.width, first.height] == pytest.approx(expected["page_size"], abs=1)
    assert [page.index + 1 for page in document.pages if page.needs_ocr] == expected.get("needs_ocr", [])
    if "box" in expected:
        assert max(iou(expected["box"]["bbox"], region.bbox) for region in first.regions) >= 0.5
    rest = text
    for phrase in expected["in_order"]:
        assert phrase in rest
        rest = rest.partition(phrase)[2]
    assert [phrase for phrase in expected["once"] if text.count(phrase) != 1] == []
    assert [phrase for phrase in expected["absent"] if phrase in text] == []
    if "outline" in expected:
        assert [[heading.level + 1, heading.text] for heading in document.outline] == expected["outline"]
    if "table" in expected:
        assert [region.table.to_rows() for region in first.regions if region.table] == [expected["table"]]


@pytest.mark.parametrize(("path", "expected"), WHOLE_DOCUMENTS)
def test_nothing_is_dropped_leaked_or_misplaced(path, expected):
    document = edgelayout.analyze(path)
    rest = text = " ".join(document.to_text().split())
    for phrase in expected["in_order"]:
        assert phrase in rest
        rest = rest.partition(phrase)[2]
    assert [phrase for phrase in expected["absent"] if phrase in text] == []
    assert [phrase for phrase in expected["once"] if text.count(phrase) > 1] == []
    if "outline" in expected:
        sections = [heading for heading in document.outline if heading.level]  # the title is level 0
        assert [[heading.level, heading.text] for heading in sections] == expected["outline"]
    markdown = document.to_markdown()
    assert [pattern for pattern in expected.get("markdown_has", ()) if not re.search(pattern, markdown)] == []
    assert [pattern for pattern in expected.get("markdown_lacks", ()) if re.search(pattern, markdown)] == []
    rows = [row for block in document.blocks if block.table for row in block.table.to_rows()]
    assert [row for row in expected.get("table", ()) if row not in rows] == []
