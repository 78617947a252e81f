import csv
import json
import re
import shutil
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import lxml.html
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from pdfs import CASES, SAMPLE, first_page, one_page, text
from PIL import Image
from pycocotools.coco import COCO
from regions import document_of, region

import edgelayout
from edgelayout import Artifact, Cell, Document, Label, Run, Table, _core
from edgelayout.results import Words

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
PIECES = [*"\\`*_<>[]()!#&|~$:;-+=.", "a", "1", " ", "amp", "<b>", "**", "---", "```", "1. ", "[x]: y", "^"]
LINES = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(lambda p: " ".join("".join(p).split())).filter(bool)
)


def rendered(document):
    """The opening tags, and the text, of the Markdown as a renderer reads it."""
    tokens = MARKDOWN.parse(document.to_markdown())
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} <= {"text", "hardbreak"}
    tags = [token.tag for token in tokens if token.nesting >= 0 and token.type != "inline" and not token.hidden]
    return tags, "".join(child.content if child.type == "text" else "\n" for child in inline)


@settings(max_examples=400)
@given(st.lists(LINES, min_size=1, max_size=3).map("\n".join))
@example("a\n===")
@example("a | b\n--- | ---")
@example("<script>alert(1)</script> [x](javascript:y) ![x](//y)")
def test_text_from_a_pdf_stays_text_in_a_paragraph(lines):
    assert rendered(document_of([region(Label.PICTURE, lines)])) == (["p"], lines)


@settings(max_examples=200)
@given(LINES)
@example("C #")
def test_text_from_a_pdf_stays_text_in_headings_and_lists(line):
    assert rendered(document_of([region(Label.SECTION_HEADER, f"A1 {line}")])) == (["h2"], f"A1 {line}")
    assert rendered(document_of([region(Label.LIST_ITEM, f"• {line}")])) == (["ul", "li"], line)


def test_markdown_has_headings_and_lists_and_no_running_lines():
    parts = (
        (Label.PAGE_HEADER, "Almanac"),
        (Label.TITLE, "Orchards"),
        (Label.SECTION_HEADER, "1. Picking"),
        (Label.LIST_ITEM, "• ladders"),
        (Label.LIST_ITEM, "(a) baskets"),
        (Label.TEXT, "See [3] and snake_case."),
        (Label.LIST_ITEM, "4. wash"),
        (Label.LIST_ITEM, "5. mill"),
        (Label.LIST_ITEM, "9. press"),
        (Label.PICTURE, ""),
        (Label.PAGE_FOOTER, "7"),
    )
    heights = [40, *range(120, 300, 20), 760]
    document = document_of([region(label, text, y=y) for y, (label, text) in zip(heights, parts, strict=True)])
    assert document.to_markdown() == (
        "# Orchards\n\n## 1. Picking\n\n- ladders\n- (a) baskets\n\nSee [3] and snake_case.\n\n"
        "4. wash\n5. mill\n- 9\\. press\n"
    )
    assert document.to_text().startswith("Orchards\n\n1. Picking\n\n• ladders")
    assert document.to_text().endswith("9. press\n")


@pytest.mark.parametrize("path", [SAMPLE, CASES / "blank_and_scanned_pages.pdf", CASES / "astral_characters.pdf"])
@pytest.mark.slow
def test_json_follows_the_schema_and_loads_back_equal(path):
    document = edgelayout.analyze(path)
    schema = json.loads((files("edgelayout") / "schema.json").read_bytes())
    for kind in (schema, *schema["$defs"].values()):
        kind["additionalProperties"] = False  # readers pass over unknown keys, but we write none
    jsonschema.validate(json.loads(document.to_json()), schema)
    assert Document.from_json(document.to_json()) == document


def test_documents_that_differ_in_styles_lines_or_outline_are_not_equal():
    plain = region(Label.SECTION_HEADER, "Soil and clay")
    others = [
        document_of([], [region(Label.SECTION_HEADER, [Run("Soil "), Run("and clay", italic=True)])]),
        document_of([], [region(Label.SECTION_HEADER, [Run("Soil and clay", link="https://example.org")])]),
        document_of([], [replace(plain, words=replace(plain.words, line_starts=(2,)))]),
        document_of([], [plain], bookmarks=[("Soil and clay", 2, 1)]),
    ]
    assert document_of([], [plain]) == document_of([], [plain])
    assert document_of([], [plain]) not in others
    assert [Document.from_json(other.to_json()) for other in others] == others


def test_a_result_stored_in_schema_version_1_opens_whole():
    stored = (Path(__file__).parent / "stored" / "result-1.json").read_bytes()
    document = Document.from_json(stored)
    heading, custom, table = document.pages[0].regions
    assert (heading.label, heading.words[1].text, heading.words[1].bbox.x0) == (Label.SECTION_HEADER, "été", 120.5)
    assert (custom.label, document.pages[1].error) == ("stamp", "its content is damaged")
    assert (document.outline[0].level, heading.runs[1].italic, table.table.shape) == (3, True, (1, 2))
    assert json.loads(document.to_json()) == json.loads(stored)


@pytest.mark.parametrize("stored", ["", "[]", '{"schema_version": 1}', '{"schema_version": 99, "pages": []}'])
def test_other_json_is_refused(stored):
    with pytest.raises(ValueError, match=r"Expecting|not a result|Upgrade"):
        Document.from_json(stored)


@pytest.mark.parametrize("runs", [["plain"], [{"text": "plain", "link": 7}]])
def test_a_result_with_malformed_runs_is_refused(runs):
    stored = json.loads(edgelayout.analyze(SAMPLE, pages=[0]).to_json())
    stored["pages"][0]["regions"][0]["runs"] = runs
    with pytest.raises(ValueError, match="not a result"):
        Document.from_json(json.dumps(stored))


def values_of(stored):
    """Each object or list in the JSON, with each of its keys."""
    for key, value in list(stored.items() if isinstance(stored, dict) else enumerate(stored)):
        yield stored, key
        if isinstance(value, dict | list):
            yield from values_of(value)


def stored_results():
    for name in ("result-1.json", "result-1-paper.json"):
        yield Document.from_json((Path(__file__).parent / "stored" / name).read_bytes())
    cells = [Cell(0, 0, "10⁶", styled=(Run("10"), Run("6", superscript=True)))]
    yield document_of([region(Label.TABLE, "106", table=Table(cells)), region(Label.PAGE_FOOTER, "7", y=760)])


@pytest.mark.parametrize("document", [*stored_results()])
def test_keys_from_a_later_release_are_passed_over(document):
    stored = json.loads(document.to_json())
    for holder, _ in list(values_of(stored)):
        if isinstance(holder, dict):
            holder["added_later"] = {"any": ["thing"]}
    assert json.loads(Document.from_json(json.dumps(stored)).to_json()) == json.loads(document.to_json())


@pytest.mark.parametrize("document", [*stored_results()])
def test_a_value_of_the_wrong_type_is_refused_at_once(document):
    stored = json.loads(document.to_json())
    for holder, key in {key: (holder, key) for holder, key in values_of(stored)}.values():
        right = holder[key]
        for wrong in (float("nan"), {"a": 1}, 7 if isinstance(right, str) or right is None else "7"):
            holder[key] = wrong
            with pytest.raises(ValueError, match="not a result"):
                Document.from_json(json.dumps(stored))
        holder[key] = right


def test_a_watermark_that_was_stored_without_its_kind_is_still_left_out():
    mark = replace(region(Label.PAGE_HEADER, "DRAFT", size=80), score=0.5, artifact=Artifact.WATERMARK)
    stored = json.loads(document_of([mark, region(Label.TEXT, "Kept.")]).to_json())
    del stored["left_out"], stored["pages"][0]["regions"][0]["artifact"]
    assert Document.from_json(json.dumps(stored)).to_text() == "Kept.\n"


def tags_of(svg):
    return [element.tag.rpartition("}")[2] for element in ElementTree.fromstring(svg).iter()]


def test_a_page_in_a_notebook_shows_its_picture_while_the_file_is_there(tmp_path):
    page = first_page(path := Path(shutil.copy(SAMPLE, tmp_path)))
    assert tags_of(page._repr_svg_()).count("g") == len(page.regions)
    assert "image" in tags_of(page._repr_svg_())
    path.unlink()
    assert "image" not in tags_of(page._repr_svg_())
    assert page.words[0].text in page._repr_svg_()


def test_text_from_a_pdf_stays_text_in_svg():
    svg = first_page(one_page(text(72, 300, "</text><script>a&b</script>")))._repr_svg_()
    assert "script" not in tags_of(svg)
    assert "</text><script>a&b</script>" in "".join(ElementTree.fromstring(svg).itertext())


def styled_characters(html):
    """Each visible character with the tags around it."""
    names = {"strong": "b", "em": "i", "s": "del"}

    def walk(element, tags):
        tags = tags | {names.get(element.tag, element.tag)} - {"p", "main"}
        yield from ((character, tags) for character in element.text or "" if not character.isspace())
        for child in element:
            yield from walk(child, tags)
            yield from ((character, tags) for character in child.tail or "" if not character.isspace())

    return list(walk(html, frozenset()))


RUNS = st.builds(
    Run,
    st.tuples(st.sampled_from(["", " "]), LINES).map("".join),
    *[st.booleans()] * 4,
    st.just(False),
    st.sampled_from([None, None, "https://example.org/?a=1&amp=2"]),
    st.none(),
    st.booleans(),
    formula=st.none(),
    target=st.none(),
) | st.builds(
    Run,
    st.tuples(LINES, st.sampled_from(["", " "])).map("".join),
    *[st.just(False)] * 5,
    st.none(),
    st.none(),
    st.just(False),
    formula=st.none(),
    target=st.none(),
)
TAGS = {
    "bold": "b",
    "italic": "i",
    "code": "code",
    "superscript": "sup",
    "subscript": "sub",
    "link": "a",
    "struck": "del",
}


@settings(max_examples=500)
@given(st.lists(RUNS, min_size=1, max_size=4))
@pytest.mark.slow
def test_styles_render_as_they_were_set_whatever_the_text(runs):
    runs = [Run("A "), *runs, Run(" z")]
    document = document_of([region(Label.TEXT, runs)])
    expected = [
        (character, {tag for style, tag in TAGS.items() if getattr(run, style)})
        for run in runs
        for character in run.text.replace(" ", "")
    ]
    for html in (
        lxml.html.fromstring(MARKDOWN.render(document.to_markdown())),
        lxml.html.fromstring(document.to_html()).find(".//main"),
    ):
        assert styled_characters(html) == expected
        assert {link.get("href") for link in html.iter("a")} <= {"https://example.org/?a=1&amp=2"}


@given(st.lists(LINES, min_size=4, max_size=4), st.booleans())
def test_text_from_a_pdf_stays_text_in_a_table(texts, spans):
    cells = [Cell(n // 2, n % 2, text, is_header=n < 2) for n, text in enumerate(texts)]
    cells += [Cell(2, 0, "both", column_span=2)] if spans else []
    document = document_of([region(Label.TABLE, "cells", table=Table(cells))])
    assert document.to_markdown().startswith("<table>" if spans else "|")
    for html in (MARKDOWN.render(document.to_markdown()), document.to_html()):
        found = list(lxml.html.fromstring(html).iter("th", "td"))
        assert [(cell.text, len(cell)) for cell in found] == [(cell.text, 0) for cell in cells]


def test_no_spreadsheet_formula_gets_through_but_numbers_do():
    texts = ["=1+1", "=5", "+A1", "-A1+2", "@SUM(A1)", "a;=1+1", "-3.5", "+1,200", "-", "-12%"]
    table = Table(Cell(0, column, text) for column, text in enumerate(texts))
    assert next(csv.reader([table.to_csv()])) == [f"'{text}" for text in texts[:5]] + texts[5:]
    tabbed = document_of([region(Label.TABLE, "cells", table=table)]).to_text()
    assert tabbed.rstrip("\n").split("\t") == [f"'{text}" for text in texts[:5]] + texts[5:]


def test_a_table_gives_rows_and_a_data_frame():
    header = [Cell(0, 0, "Row", None, 2, 1, True), Cell(0, 1, "Yield", None, 1, 2, True)]
    header += [Cell(1, 1, "Mild", is_header=True), Cell(1, 2, "Frost", is_header=True)]
    table = Table([*header, Cell(2, 0, "Top"), Cell(2, 1, "61"), Cell(2, 2, "58")])
    assert table.to_rows() == [["Row", "Yield", ""], ["", "Mild", "Frost"], ["Top", "61", "58"]]
    assert table.to_pandas()["Yield", "Frost"].tolist() == ["58"]


TEXTS = st.text(st.characters(exclude_categories=()))
PLAIN_DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.integers().map(lambda n: n / 100) | TEXTS,
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(TEXTS, inner),
)


@given(PLAIN_DATA)
def test_json_is_written_as_python_writes_it(value):
    assert _core.to_json(value, Words) == json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def test_code_cannot_leave_its_fence():
    code = "```\n  <script>\n````"
    (token,) = MARKDOWN.parse(document_of([region(Label.TEXT, [Run(code, code=True)])]).to_markdown())
    assert (token.type, token.content) == ("fence", f"{code}\n")


@pytest.mark.parametrize("name", ["markdown", "html"])
def test_pictures_become_images_in_the_folder_given(name, tmp_path):
    output = getattr(edgelayout.analyze(SAMPLE), f"to_{name}")(tmp_path / "my images", base=tmp_path)
    images = list(lxml.html.fromstring(output if name == "html" else MARKDOWN.render(output)).iter("img"))
    assert len(images) == len(list((tmp_path / "my images").iterdir())) == 1
    assert "2019" in images[0].get("alt")
    with Image.open(tmp_path / images[0].get("src").replace("%20", " ")) as chart:
        assert chart.size == pytest.approx((430, 280), abs=30)
        assert (79, 138, 91) in {color for _, color in chart.getcolors(10**6)}


def test_images_of_a_result_from_bytes_need_the_open_file():
    with edgelayout.open(SAMPLE.read_bytes()) as pdf:
        document = pdf.analyze()
        assert document.to_html(images=True, pdf=pdf).count("data:image/png") == 1
    with pytest.raises(ValueError, match="Pass pdf="):
        document.to_html(images=True)


def test_html_is_semantic_and_says_where_each_block_stood():
    document = edgelayout.analyze(SAMPLE)
    html = lxml.html.fromstring(document.to_html())
    assert html.findtext(".//title") == html.findtext(".//h1") == "Frost, Slope and the Apple Harvest"
    assert len(html.findall(".//ul/li")) == 3
    assert html.find(".//figure[table]/figcaption").text.startswith("Table 1")
    assert html.get_element_by_id(html.find(".//a[@role='doc-noteref']").get("href")[1:]).getparent().tag == "aside"
    heading = document.outline[1]
    element = html.get_element_by_id(f"block-{document.block_index(heading.page, heading.bbox)}")
    assert [*map(float, element.get("data-places").split())] == [heading.page, *heading.bbox]


def test_html_of_a_right_to_left_document_runs_from_the_right():
    assert lxml.html.fromstring(edgelayout.analyze(CASES / "rtl_hebrew.pdf").to_html()).get("dir") == "rtl"


@pytest.mark.parametrize("name", ["markdown", "text"])
def test_any_piece_of_output_leads_back_to_its_page_and_box(name):
    document = edgelayout.analyze(CASES / "running_headers.pdf")
    output = getattr(document, f"to_{name}")()
    for found in list(re.finditer(r"[a-z]{7,}", output))[::9]:
        places = document.locate(found.start(), name).places
        assert any(found[0] in r.text for page, box in places for r in document.pages[page].regions if r.bbox == box)
    with pytest.raises(IndexError):
        document.locate(len(output), name)


@pytest.mark.parametrize("limit", [1, 60, 2000])
def test_chunks_keep_all_text_within_their_limit_and_their_section(limit):
    document = edgelayout.analyze(CASES / "heading_levels.pdf")
    chunks = document.chunks(limit)
    assert max(len(chunk.text) for chunk in chunks) <= limit
    assert "".join("".join(chunk.text.split()) for chunk in chunks) == "".join(document.to_text().split())
    assert ("Restoring the Harbour at Marlow Sound", "1 The Damage", "1.2 The Survey") in {c.headings for c in chunks}
    assert {chunk.pages for chunk in chunks} == {(0,)}


def test_coco_loads_in_pycocotools_and_fits_the_rendered_page(tmp_path):
    with edgelayout.open(SAMPLE) as pdf:
        document, pixels = pdf.analyze(), pdf.render(0, 100)
    (tmp_path / "coco.json").write_text(document.to_coco(100))
    coco = COCO(tmp_path / "coco.json")
    assert (coco.imgs[1]["height"], coco.imgs[1]["width"]) == pixels.shape[:2]
    regions = document.pages[0].regions
    assert [coco.cats[found["category_id"]]["name"] for found in coco.imgToAnns[1]] == [r.label for r in regions]
    assert coco.anns[2]["bbox"][2] == pytest.approx(regions[1].bbox.width * 100 / 72, abs=0.01)
