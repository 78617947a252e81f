import json
from itertools import chain

import pytest
from pdfs import CASES, PROSE, SAMPLE, Maker, lines, one_page, paragraph, text
from regions import document_of, region

import edgelayout
from edgelayout import BlockKind, Document, Label, Run

ROWS = [["Variety", "Trees", "Yield"], ["Bramley", "40", "7.5"], ["Russet", "25", "3.1"], ["Pippin", "12", "1.4"]]
FORMS = {
    "analysed": lambda document: document,
    "from JSON": lambda document: Document.from_json(document.to_json()),
    "loaded": lambda document: Document.load(document.to_bytes()),
}


@pytest.fixture(params=FORMS)
def stored(request):
    return FORMS[request.param]


@pytest.fixture(scope="module")
def sample():
    return edgelayout.analyze(SAMPLE)


def with_text(document, start, page=0):
    return next(region for region in document.pages[page].regions if region.text.startswith(start))


def kind_of(document, region):
    return document.blocks[document.block_index(region.id.page, region.bbox)].kind


@pytest.mark.parametrize(
    ("label", "kind"),
    [
        ("section-header", BlockKind.HEADING),
        ("title", BlockKind.HEADING),
        ("list-item", BlockKind.LIST_ITEM),
        ("footnote", BlockKind.FOOTNOTE),
        ("caption", BlockKind.CAPTION),
        ("picture", BlockKind.PICTURE),
        ("formula", BlockKind.FORMULA),
        ("table", BlockKind.TABLE),
    ],
)
def test_a_paragraph_becomes_what_the_app_says(sample, label, kind, stored):
    own = with_text(document := stored(sample), "Cold air")
    corrected = document.relabel(own, label)
    assert kind_of(corrected, own) == kind_of(stored(corrected), own) == kind
    assert kind_of(document, own) == BlockKind.PARAGRAPH
    assert corrected.pages[0].regions[own.id.number].score == 1


def test_every_region_can_become_plain_text_and_go_back(sample):
    for own in sample.pages[0].regions:
        if own.text and own.label != Label.FORMULA:
            corrected = sample.relabel(own, Label.TEXT)
            assert kind_of(corrected, own) in (BlockKind.PARAGRAPH, BlockKind.CODE)
            again = corrected.relabel(own, "picture").relabel(own, own.label).pages[0].regions[own.id.number]
            assert (again.text, again.runs) == (own.text, own.runs)


def test_a_bookmarked_heading_can_be_made_text_and_the_others_keep_their_levels(stored):
    pages = [
        [region(Label.SECTION_HEADER, name, y=100), region(Label.TEXT, PROSE)] for name in ("Soil", "Clay", "Sand")
    ]
    document = stored(document_of([], *pages, bookmarks=[("Soil", 1, 1), ("Clay", 2, 2), ("Sand", 2, 3)]))
    corrected = document.relabel(document.pages[2].regions[0], "text")
    assert [(heading.text, heading.level) for heading in corrected.outline] == [("Soil", 1), ("Sand", 2)]


def test_a_result_without_bookmarks_or_sources_keeps_the_levels_of_its_outline():
    pages = [[region(Label.SECTION_HEADER, name, y=100), region(Label.TEXT, PROSE)] for name in ("Soil", "Clay")]
    old = json.loads(document_of([], *pages, bookmarks=[("Soil", 1, 1), ("Clay", 2, 2)]).to_json())
    del old["bookmarks"]
    for heading in old["outline"]:
        heading.pop("source", None)
    document = Document.from_json(json.dumps(old))
    assert [heading.level for heading in document.relabel(document.pages[1].regions[1], "caption").outline] == [1, 2]


def test_a_table_that_becomes_text_loses_its_cells_and_gets_them_again(stored):
    cells = (
        text(72 + 120 * x, 300 + 16 * y, cell, font="R" if y else "B")
        for y, row in enumerate(ROWS)
        for x, cell in enumerate(row)
    )
    document = stored(edgelayout.analyze(one_page(paragraph(72, 200) + "".join(cells))))
    own = with_text(document, "Variety")
    as_text = stored(document.relabel(own, "text"))
    assert (as_text.blocks[-1].table, as_text.blocks[-1].text.split()) == (None, [*chain(*ROWS)])
    assert as_text.blocks[-1].runs[0].bold
    as_table = as_text.relabel(own, "table")
    assert as_table.blocks[-1].table.to_rows() == ROWS
    assert as_table.search("russet")[0].places == document.search("russet")[0].places


def test_a_sideways_table_gets_the_same_cells_again():
    document = edgelayout.analyze(CASES / "sideways_table.pdf")
    own = next(region for region in document.pages[0].regions if region.table)
    again = document.relabel(own, "picture").relabel(own, "table").pages[0].regions[own.id.number]
    assert again.table.to_rows() == own.table.to_rows()


def test_a_hyphen_at_a_line_end_comes_and_goes_with_the_lines():
    printed = [
        "The orchard on the north slope was planted in a wet spring, and its trees lean to-",
        "wards the valley.",
    ]
    document = edgelayout.analyze(one_page("".join(lines(72, 300, printed))))
    picture = document.relabel(own := document.pages[0].regions[0], "picture")
    assert picture.blocks[0].text == "\n".join(printed)
    assert len(picture.search("lean towards")[0].places) == 2
    assert picture.relabel(own, "text").blocks[0].text == own.text


def test_a_running_line_can_be_kept_and_a_paragraph_left_out(stored):
    document = stored(edgelayout.analyze(CASES / "running_headers.pdf"))
    line = document.left_out[0]
    header = next(region for region in document.pages[line.page].regions if region.bbox == line.bbox)
    kept = stored(document.relabel(header, "text"))
    assert line not in kept.left_out and kept.search(line.text)
    own = max(document.pages[1].regions, key=lambda region: len(region.text))
    assert own.text in [line.text for line in stored(document.relabel(own, "page-footer")).left_out]


def test_an_unknown_label_and_a_region_of_another_document_are_refused(sample):
    with pytest.raises(ValueError, match=r"no label 'heading'\. The labels are caption, "):
        sample.relabel(sample.pages[0].regions[0], "heading")
    other = edgelayout.analyze(Maker().page(paragraph(72, 100)).save())
    for own in (other.pages[0].regions[0], region(Label.TEXT, "Loose")):
        with pytest.raises(ValueError, match="none of this document's pages"):
            sample.relabel(own, "text")


def test_a_listing_can_be_corrected_to_a_formula():
    document = document_of([region(Label.TEXT, [Run("y = f(x);\nz = g(y);", code=True)])])
    listing = document.pages[0].regions[0]
    assert kind_of(document, listing) == BlockKind.CODE
    assert kind_of(document.relabel(listing, "formula"), listing) == BlockKind.FORMULA
