"""Gathering documents, correcting a model's overlay, and storing the labels."""

import io
import random

import pytest
from pdfs import HEIGHT, PROSE, WIDTH, fill, lines, one_page, paragraph, text

from export.data import collect, stored_labels
from export.data.pageset import read_pages
from export.labelling import choose, correct, store
from export.labelling.sheet import OVERLAY_PIXELS, Sheet


def words_at(*tops):
    """Two words on each line."""
    return [box for top in tops for box in ([100, top, 140, top + 10], [150, top, 200, top + 10])]


# A page of the overlay's size, so that pixels are points.
DRAFT = [("text", [100, 100, 200, 110]), ("text", [100, 120, 200, 170]), ("picture", [90, 290, 400, 400])]
WATERMARK = [0, 0, 300, 280]
SHEET = Sheet(
    {"id": "a#0", "page": 0, "width": 900, "height": OVERLAY_PIXELS}
    | {"regions": [{"label": label, "bbox": box} for label, box in DRAFT]},
    [*words_at(100, 120, 140, 160, 300), WATERMARK],
    [[90, 290, 400, 400], [500, 500, 600, 600]],
)
FIRST, SECOND, PICTURE = DRAFT


@pytest.mark.parametrize(
    ("edits", "expected"),
    [
        ("ok", DRAFT),
        ("1..2L", [("list-item", FIRST[1]), ("list-item", SECOND[1]), PICTURE]),
        ("1+2C", [("caption", [100, 100, 200, 170]), PICTURE]),
        ("2H/135P", [FIRST, ("section-header", [100, 120, 200, 130]), ("text", [100, 140, 200, 170]), PICTURE]),
        ("1+2L/*", [*(("list-item", [100, top, 200, top + 10]) for top in (100, 120, 140, 160)), PICTURE]),
        ("I 495 505 605 595", [*DRAFT, ("picture", [500, 500, 600, 600])]),
        ("P 95 295 210 315", [*DRAFT, ("text", [100, 300, 200, 310])]),
        ("G 85 115 410 410", [FIRST, ("table", [90, 120, 400, 400])]),
    ],
)
def test_an_edit_gives_regions_that_are_snapped_to_the_page(edits, expected):
    page = correct.edited(SHEET, edits).result()
    assert sorted((region["label"], region["bbox"]) for region in page["regions"]) == sorted(expected)
    assert not page["partial"]


def test_a_logo_that_was_drafted_as_text_can_be_relabelled():
    sheet = SHEET._replace(page=SHEET.page | {"regions": [{"label": "page-header", "bbox": [500, 500, 600, 600]}]})
    assert correct.edited(sheet, "ok").result()["regions"] == []
    assert correct.edited(sheet, "1I").result()["regions"] == [{"label": "picture", "bbox": [500, 500, 600, 600]}]


def test_a_doubtful_region_gets_alternatives_or_no_label():
    page = correct.edited(SHEET, "1HP; 2?").result()
    assert page["regions"][0] == {"label": "section-header", "bbox": FIRST[1], "alternatives": ["text"]}
    assert len(page["regions"]) == 2 and page["partial"]


def test_words_that_an_edit_leaves_out_are_reported_and_not_taught_as_background():
    editor = correct.edited(SHEET, "-1")
    assert editor.doubts() == ["2 words within 100 100 200 110 are in no region"]
    assert editor.result()["partial"]


@pytest.mark.parametrize(
    ("edits", "cause"),
    [("4H", "no region 4"), ("1+2P; 2H", "no region 2"), ("1P/500", "without words"), ("1X", "not an edit")],
)
def test_a_wrong_edit_is_refused_with_its_cause(edits, cause):
    with pytest.raises(ValueError, match=cause):
        correct.edited(SHEET, edits)


def story(seed, ending=""):
    rng = random.Random(seed)
    rows = [" ".join(rng.choices(PROSE.split(), k=12)) for _ in range(30)]
    return one_page("".join(lines(72, 100, [*rows, ending])))


def test_repeats_and_versions_of_measured_files_are_not_collected(tmp_path):
    files = {
        "own/a.pdf": story(1),
        "own/b.pdf": story(1, "Second edition"),
        "own/c.pdf": story(2, "Revised"),
        "own/broken.pdf": b"no PDF",
        "own/guests/d.pdf": story(3, "Licensed under CC BY 4.0"),
        "own/guests/e.pdf": story(4, "Licensed under CC BY-NC 4.0"),
        "measured/c.pdf": story(2),
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    out = tmp_path / "out"
    collect.main([str(out), str(tmp_path / "own"), "--without", str(tmp_path / "measured"), "--mixed", "/guests/"])
    assert [pdf.relative_to(out).as_posix() for pdf in collect.pdfs_in(out)] == ["own/a.pdf", "own/guests/d.pdf"]


@pytest.mark.slow
def test_a_page_goes_from_its_overlay_to_a_page_set(tmp_path, monkeypatch, capsys):
    source, sheets, labels, out = (tmp_path / name for name in ("pool/orchard", "sheets", "labels", "out"))
    source.mkdir(parents=True)
    pdf = source / "a.pdf"
    pdf.write_bytes(one_page(text(72, 90, "Harvest", 20, "B") + paragraph(72, 130) + fill(72, 400, 300, 550, "0.4 g")))
    choose.main([str(source.parent), str(sheets), "orchard"])
    assert (sheets / "1.png").is_file()
    monkeypatch.setattr("sys.stdin", io.StringIO("1: 1TH\n2: ok\n"))
    correct.main([str(sheets)])
    assert "2: not saved" in capsys.readouterr().out
    store.main([str(sheets), str(labels)])
    assert "Harvest" not in (labels / "orchard.jsonl").read_text()

    arguments = [str(out), str(source), "--labels", str(labels)]
    stored_labels.main(arguments)
    (page,) = read_pages(out / "kept") + read_pages(out / "held")
    assert (page["id"], page["pdf"], page["width"], page["height"]) == ("orchard/a.pdf#0", str(pdf), WIDTH, HEIGHT)
    assert [page["regions"][0][key] for key in ("label", "alternatives")] == ["title", ["section-header"]]

    pdf.write_bytes(story(1))
    with pytest.raises(SystemExit):
        stored_labels.main(arguments)
    assert "is not the file that was labelled" in capsys.readouterr().err
