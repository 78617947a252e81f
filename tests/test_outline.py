from dataclasses import replace

import pikepdf
import pytest
import typst
from pdfs import PROSE, Maker, paragraph, text
from regions import document_of, region

import edgelayout
from edgelayout import BlockKind, Document, Label, Page, Run, Tag


def headings(*entries):
    """Each entry is a text, or a text with its size, and "b" or "i" for its style."""
    entries = [(entry, 12, "b") if isinstance(entry, str) else entry for entry in entries]
    return [
        region(Label.SECTION_HEADER, [Run(words, "b" in style, "i" in style)], y=120 + 30 * n, size=size)
        for n, (words, size, style) in enumerate(entries)
    ]


def levels(*regions, bookmarks=()):
    return [heading.level for heading in document_of([], regions, bookmarks=bookmarks).outline]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (["1 Soil", "1.1 Clay", "1.1.1 Drains", "2. Trees", "2.1. Stocks", "A.1 Tables"], [1, 2, 3, 1, 2, 2]),
        (["I. Soil", "A. Clay", "1. Drains", "B. Chalk", "II. Trees", "A. Stocks"], [1, 2, 3, 2, 1, 2]),
        (
            [("Soil", 16, "b"), ("Clay", 12, "b"), ("Drains", 12, "i"), ("Chalk", 12, "b"), ("Trees", 16, "b")],
            [1, 2, 3, 2, 1],
        ),
        ([("SOIL", 10, "b"), ("Clay", 10, "b"), ("TREES", 10, "b")], [1, 2, 1]),
        ([("1 Soil", 14, "b"), ("1.1 Clay", 11, "b"), ("Sources", 14, "b")], [1, 2, 1]),
        (
            ["Introduction", "Results", ("Yield", 10, "b"), ("Acknowledgements", 8, "b"), ("References", 8, "b")],
            [1, 1, 2, 1, 1],
        ),
        (["1.0 Soil", "1.1.CLAY", "2.0 Trees"], [1, 2, 1]),
        (["II. Soil", "2.1 Clay", "Trees", "3.1 Stocks"], [1, 2, 1, 2]),
        ([("Soil", 16, "b"), "1. Dig", "2. Lime", ("Trees", 16, "b"), "3. Stake", "3.1 Ties"], [1, 2, 2, 1, 2, 3]),
        ([("Soil", 16, "b"), "1. Dig", "2. Lime", "Tools", "1. Spades", ("Trees", 16, "b")], [1, 2, 2, 2, 2, 1]),
        ([("1 Soil", 16, "b"), ("1.1 Clay", 14, "b"), "1. Dig", "2. Lime", ("1.2 Chalk", 14, "b")], [1, 2, 3, 3, 2]),
        ([("Contents", 16, "b"), "1. Dig", "2. Lime"], [1, 1, 1]),
        (["1 Soil", "2 Trees", "Appendix A", ("1. Name", 10, "b"), ("2. Plot", 10, "b")], [1, 1, 1, 2, 2]),
        (["A. Soil", "i. Clay", "ii. Chalk", "B. Trees"], [1, 2, 2, 1]),
        ([("Rules", 16, "b"), "Rule 1: Dig", ("Rule 2: Lime", 12, "bi"), "Rule 3: Stake"], [1, 2, 2, 2]),
    ],
    ids=lambda entries: str(entries[:2]),
)
def test_levels_come_from_numbering_and_typography(entries, expected):
    assert levels(*headings(*entries)) == expected


def test_bookmarks_give_levels_and_find_missed_headings_only_where_the_page_agrees():
    marks = [("Soil", 1, 1), ("2 Clay", 2, 1), ("Chalk", 2, 1), ("Not on the page", 1, 1)]
    document = document_of([], [*headings("Soil", "CLAY"), region(Label.TEXT, "Chalk")], bookmarks=marks)
    assert [(heading.text, heading.level) for heading in document.outline] == [("Soil", 1), ("CLAY", 2), ("Chalk", 2)]


def test_a_title_that_is_the_root_of_the_bookmarks_does_not_push_sections_down():
    marks = [("On Orchards", 1, 0), ("Soil", 2, 1), ("Clay", 3, 1), ("Trees", 2, 1), ("Sources", 1, 1)]
    assert levels(*headings("Soil", "Clay", "Trees", "Sources"), bookmarks=marks) == [1, 2, 1, 1]


@pytest.mark.parametrize("expected", [[1, 2, 3, 1, 2], [1, 2, 2, 2, 1]])
def test_a_long_first_chapter_is_not_taken_for_the_title(expected):
    names = ["Soil", "Clay", "Chalk", "Loam", "Trees"]
    marks = [(name, level, 0) for name, level in zip(names, expected, strict=True)]
    assert [heading.level for heading in document_of(headings(*names), bookmarks=marks).outline] == expected


@pytest.mark.parametrize(
    ("label", "line", "is_heading"),
    [
        (Label.TEXT, "Keeping of animals", True),
        (Label.TEXT, "Who may keep bees on a plot?", True),
        (Label.LIST_ITEM, "4. Keeping of animals", True),
        (Label.TEXT, "No person shall keep a cockerel on a plot.", False),
        (Label.TEXT, "The following animals may be kept on a plot:", False),
        (Label.LIST_ITEM, "a) hens and ducks;", False),
        (Label.LIST_ITEM, "1° rabbits;", False),
        (Label.LIST_ITEM, "• bees", False),
    ],
)
def test_a_heading_tag_is_not_believed_on_a_sentence_or_a_list_item(label, line, is_heading):
    document = document_of([], [region(Label.TEXT, PROSE), region(label, line, y=400)], bookmarks=[(line, 1, 1)])
    assert bool(document.outline) == is_heading


def test_a_chapters_name_in_the_table_of_contents_is_no_heading():
    contents = [*headings("Contents", "1 Soil"), region(Label.TABLE, "Clay ..... 2\nChalk ..... 2\nLoam ..... 7")]
    outline = document_of([], contents, headings("1 Soil")).outline
    assert [(heading.text, heading.page) for heading in outline] == [("Contents", 1), ("1 Soil", 2)]


def test_a_bookmark_parts_a_bold_heading_from_the_paragraph_that_it_runs_into():
    paragraph = region(Label.TEXT, [Run("Late frost", bold=True), Run(" It comes when the trees are in flower.")])
    assert document_of([], [paragraph]).outline == ()
    document = document_of([], [paragraph], bookmarks=[("Late frost", 1, 1)])
    assert [block.text for block in document.blocks] == ["Late frost", "It comes when the trees are in flower."]


def test_a_numbered_run_in_heading_is_split_from_its_paragraph():
    document = document_of([region(Label.TEXT, [Run("2.1. "), Run("The soil.", bold=True), Run(" It is clay.")])])
    assert [(block.kind, block.text) for block in document.blocks] == [
        (BlockKind.HEADING, "2.1. The soil."),
        (BlockKind.PARAGRAPH, "It is clay."),
    ]


def test_a_heading_keeps_its_level_when_its_page_is_asked_for_alone(backend):
    maker = Maker()
    for title in ("Soil", "Clay"):
        maker.page(paragraph(72, 120) + text(72, 210, title, 14, "B") + paragraph(72, 235))
    with maker.pdf.open_outline() as outline:
        outline.root.append(soil := pikepdf.OutlineItem("Soil", 0))
        soil.children.append(pikepdf.OutlineItem("Clay", 1))
    whole = edgelayout.analyze(maker.save(), backend=backend).outline
    assert [(heading.text, heading.level, heading.page) for heading in whole] == [("Soil", 1, 0), ("Clay", 2, 1)]
    assert edgelayout.open(maker.save(), backend=backend).bookmarks == (("Soil", 1, 0), ("Clay", 2, 1))
    assert edgelayout.analyze(maker.save(), pages=[1], backend=backend).outline == whole[1:]


def test_tags_give_levels_to_headings_that_look_alike():
    source = "#set heading(bookmarked: false)\n#show heading: set text(14pt)\n" + "".join(
        f"{marks} {title}\n{PROSE}\n\n" for marks, title in (("=", "Soil"), ("==", "Clay"), ("=", "Trees"))
    )
    assert [
        heading.level for heading in edgelayout.analyze(typst.compile(f"{PROSE}\n\n{source}".encode())).outline
    ] == [1, 2, 1]


def test_a_chapters_number_and_title_are_one_heading_also_in_a_stored_result():
    chapters = [headings((f"Chapter {n}", 20, "b"), (name, 24, "b")) for n, name in ((1, "Soil"), (2, "Trees"))]
    document = document_of([], *chapters)
    for result in document, Document.from_json(document.to_json()):
        assert result.to_markdown() == "## Chapter 1 Soil\n\n## Chapter 2 Trees\n"


def test_the_letters_of_an_index_and_the_lines_of_a_cover_are_no_sections():
    cover = headings(("On Orchards", 24, "b"), ("Ada Grower", 14, "b"))
    outline = document_of(cover, headings(("Index", 16, "b"), "A", "B")).outline
    assert [(heading.text, heading.level) for heading in outline] == [("On Orchards", 0), ("Index", 1)]


def test_a_bookmark_finds_the_heading_that_begins_with_it_and_minor_headings_go_under_that():
    page = headings(("graft Join two stems", 10, "i"), ("Usage", 10, "b"), ("prune Cut back", 10, "i"))
    assert levels(*page, bookmarks=[("graft", 1, 1), ("prune", 1, 1)]) == [1, 2, 1]


def test_the_network_finds_a_heading_that_is_set_like_the_others_and_overrules_only_a_doubtful_label():
    source = "".join(
        f"#text(13pt)[*{n} {name}*]\n\n{PROSE}\n\n" for n, name in enumerate(["Soil", "Trees", "Frost"], 1)
    )
    (page,) = edgelayout.analyze(typst.compile(f"{PROSE}\n\n{source}".encode())).pages
    for score, expected in (0.5, ["1 Soil", "2 Trees", "3 Frost"]), (1.0, ["1 Soil", "3 Frost"]):
        regions = [replace(r, label=Label.LIST_ITEM, score=score) if r.text == "2 Trees" else r for r in page.regions]
        assert [heading.text for heading in Document((replace(page, regions=tuple(regions)),)).outline] == expected


def test_a_bookmark_joins_the_two_lines_of_its_heading():
    page = headings(("Annex A (normative)", 14, "b"), ("Soil tests", 14, "b"))
    document = document_of([], page, bookmarks=[("Annex A (normative) Soil tests", 1, 1)])
    assert document.to_markdown() == "## Annex A (normative) Soil tests\n"


def test_a_heading_says_what_named_it():
    soil, clay = headings("Soil", "Clay")
    marked = document_of([], [soil, clay], bookmarks=[("Soil", 1, 1)])
    tagged = document_of([], [replace(soil, tag=Tag(Label.SECTION_HEADER, 1)), clay])
    assert [heading.source for heading in marked.outline] == ["bookmark", "model"]
    assert [heading.source for heading in Document.from_json(tagged.to_json()).outline] == ["tag", "model"]


def test_the_contents_page_finds_headings_and_their_levels_as_bookmarks_do():
    lines = [("Soil ..... 1", 72), ("Clay ..... 1", 92), ("Chalk ..... 1", 92), ("Trees ..... 1", 72)]
    contents = [region(Label.TEXT, line, x=x, y=100 + 20 * n, width=400 - x) for n, (line, x) in enumerate(lines)]
    soil, clay, _, trees = headings("Soil", "Clay", "Chalk", "Trees")
    outline = document_of(contents, [soil, clay, region(Label.TEXT, "Chalk", y=180), trees]).outline
    assert [(heading.text, heading.level) for heading in outline] == [
        ("Soil", 1),
        ("Clay", 2),
        ("Chalk", 2),
        ("Trees", 1),
    ]


def test_the_titles_of_slides_are_of_one_level_however_they_were_shrunk():
    slides = [headings((name, size, "b")) for name, size in (("Soil", 40), ("Clay and chalk", 28), ("Trees", 36))]
    pages = tuple(Page(index, 720, 405, tuple(regions)) for index, regions in enumerate(slides, 1))
    assert [heading.level for heading in Document(pages).outline] == [1, 1, 1]


def test_a_title_page_before_the_contents_has_no_sections_but_a_dedication_is_one():
    title_page = headings(("On Orchards", 20, "b"), ("University of Kent", 14, "b"))
    dedication = [*headings("Dedication"), region(Label.TEXT, "For the bees.")]
    contents = [region(Label.TABLE, "Soil ..... 1\nClay ..... 1\nTrees ..... 2")]
    outline = document_of([], title_page, dedication, contents, headings("Soil")).outline
    assert [heading.text for heading in outline] == ["Dedication", "Soil"]


@pytest.mark.parametrize(
    ("words", "is_heading"),
    [
        ("Figure B-1: Rows of the Orchard", False),
        ("Table 2 – Yield", False),
        ("2.6", False),
        ("10:30", False),
        ("clerk@example.org", False),
        (PROSE.partition(" Most")[0], False),
        ("Table 2 Explained", True),
        ("1998", True),
        (PROSE.partition(". Most")[0] + "?", True),
    ],
)
def test_what_only_looks_like_a_heading_is_not_in_the_outline(words, is_heading):
    assert len(levels(*headings("Soil", words))) == 1 + is_heading


@pytest.mark.parametrize("lead", ["3.2. Proof of Theorem 3.1.", "2.1 Tools (e.g. spades)."])
def test_a_run_in_heading_does_not_end_within_a_number_or_an_abbreviation(lead):
    document = document_of([], [region(Label.TEXT, [Run(lead, bold=True), Run(f" {PROSE}")], lines=6)])
    assert [block.text for block in document.blocks] == [lead, PROSE]


def test_large_lines_in_title_case_are_a_heading_however_many():
    words = "The Orchard Has Taken Steps to Drain Its North Slope, but Many Rows Remain Wet"
    page = [region(Label.TEXT, words, y=100, lines=6, size=17), region(Label.TEXT, PROSE, lines=6)]
    assert [heading.text for heading in document_of([], page).outline] == [words]
