"""Styles that change what a text means reach every format, and addresses and prose come through whole."""

from html import escape
from urllib.parse import unquote

import cmarkgfm
import lxml.html
import pytest
from cmarkgfm.cmark import Options
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import CASES, PROSE, SAMPLE
from regions import document_of, region

import edgelayout
from edgelayout import Document, Label, Run
from edgelayout.regions.lines import LineJoiner
from edgelayout.results.markup import plain_text

FIDELITY = CASES.with_name("cases-fidelity")


def on_github(markdown):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    return lxml.html.fromstring(cmarkgfm.github_flavored_markdown_to_html(markdown, options))


@pytest.mark.parametrize(
    ("before", "small", "is_raised", "expected"),
    [
        ("4 × 10", "6", True, "4 × 10⁶"),
        ("10", "−3", True, "10⁻³"),
        ("24.91", "1,2", True, "24.91¹,²"),
        ("10", "0.5", True, "10^(0.5)"),
        ("1", "st", True, "1st"),
        ("CO", "2", False, "CO2"),
        ("101", "2", False, "101₂"),
    ],
)
def test_a_raised_or_lowered_figure_does_not_fuse_with_a_number_in_plain_text(before, small, is_raised, expected):
    assert plain_text([Run(before), Run(small, superscript=is_raised, subscript=not is_raised)]) == expected


def test_an_exponent_in_a_cell_is_one_in_every_format():
    document = edgelayout.analyze(FIDELITY / "cell_superscripts.pdf")
    for result in (document, Document.from_json(document.to_json())):
        (table,) = (block.table for block in result.blocks if block.table)
        assert table.to_rows()[1] == ["Upper pond", "4 × 10⁶", "12.5", "24.91²"]
        assert all("4 × 10⁶" in text for text in (result.to_text(), table.to_csv(), result.chunks()[0].text))
        assert all("4 × 10<sup>6</sup>" in text for text in (result.to_markdown(), result.to_html(), table.to_html()))


@pytest.mark.parametrize("label", [Label.TEXT, Label.SECTION_HEADER, Label.LIST_ITEM, Label.CAPTION, Label.PICTURE])
def test_struck_words_are_marked_in_every_format(label):
    stored = document_of([region(label, [Run("Tickets "), Run("cannot", struck=True), Run(" can be refunded")])])
    document = Document.from_json(stored.to_json())
    assert "Tickets ~~cannot~~ can be refunded" in document.to_text()
    assert "Tickets ~~cannot~~ can be refunded" in document.chunks()[0].text
    for html in (on_github(document.to_markdown()), lxml.html.fromstring(document.to_html())):
        assert html.xpath("//del/text()") == ["cannot"]


@pytest.mark.parametrize(
    ("broken", "is_one"),
    [
        ("https://www.example.\nnet/minutes", True),
        ("https://example.org/index.\nhtml", True),
        ("www.\nexample.org", True),
        ("https:\n//example.org", True),
        ("https://example.org/a?\nid=7", True),
        ("https://example.org/long_\nname", True),
        ("https://example.org/min\nutes/2024/may.pdf", True),
        ("https://example\n.org/minutes", True),
        ("https://example.org/fruit-\nand-\ntrees.\nhtml", True),
        ("doi:10.1000/CVPR.\n2016.90", True),
        ("clerk@example.\norg", True),
        ("https://example.org/\nminutes", True),
        ("example.gov/wp-\ncontent/may.pdf", True),
        ("ldap://example.org/list\nldap://example.net/list", False),
        ("https://example.org.\nThe", False),
        ("https://example.org/a.\n2019.", False),
        ("https://example.org/\nand", False),
        ("https://example.org\nfor", False),
        ("https://example.org/\nhttps://example.net", False),
        ("clerk@example.org,\ntreasurer@example.org", False),
    ],
)
def test_an_address_is_whole_across_a_line_break_and_takes_in_no_other_word(broken, is_one):
    text = f"See {broken} today"
    assert LineJoiner([text]).join(text, text)[0] == text.replace("\n", "" if is_one else " ")


def test_a_link_settles_a_break_in_the_middle_of_an_address():
    text = "https://example.org/allot\nments today"
    assert LineJoiner([text], ["https://example.org/allotments"]).join(text, text)[0] == text.replace("\n", "")


ADDRESSES = st.tuples(
    st.sampled_from(["", "(", "see ", "!", "*"]),
    st.sampled_from(["https://example.org/", "www.example.org/", "ftp://example.org/"]),
    st.lists(st.sampled_from([*"_~*$&|\\`<>[]()!.^a", "&amp;", "[^1]", "<b>"]), max_size=5).map("".join),
    st.sampled_from(["", ".", " next"]),
).map("".join)


@settings(max_examples=600)
@given(ADDRESSES, st.sampled_from([Run(""), Run("2", superscript=True), Run("word", italic=True)]), st.booleans())
@pytest.mark.slow
def test_a_bare_address_reads_and_links_unchanged_on_github(line, following, is_bold):
    runs = [Run("At "), Run(line, bold=is_bold), following][: 3 if following.text else 2]
    html = on_github(document_of([region(Label.TEXT, runs)]).to_markdown())
    assert html.text_content().strip() == f"At {line}{following.text}"
    assert [
        a.text_content() for a in html.iter("a") if unquote(a.get("href")).removeprefix("http://") not in line
    ] == []


def test_an_address_with_signs_of_markdown_is_a_working_link():
    address = "https://example.org/~plot/_draft_?a=1"
    html = on_github(document_of([region(Label.TEXT, f"See {address}.")]).to_markdown())
    assert html.xpath("//a/@href") == [address]


@pytest.mark.parametrize(
    ("words", "is_prose"),
    [("Come and pick your own apples\nin the autumn.", True), ("Yield\n2019 2020\nNorth slope", False)],
)
def test_prose_on_a_picture_stays_text_beside_the_image(words, is_prose, tmp_path):
    document = document_of([region(Label.PICTURE, words, lines=4)])
    with edgelayout.open(SAMPLE) as pdf:
        outputs = (
            on_github(document.to_markdown(tmp_path, pdf=pdf)),
            lxml.html.fromstring(document.to_html(True, pdf=pdf)),
        )
    for html in outputs:
        assert (escape(words.partition("\n")[0]) in html.text_content()) == is_prose
        assert (html.find(".//img").get("alt") == "picture") == is_prose


def test_a_chunk_of_a_long_block_claims_only_the_pages_that_it_is_on():
    parts = [f"{name} {PROSE.lower()[:-1]}" for name in ("first", "second", "third")]
    document = document_of(*([region(Label.TEXT, part, lines=8)] for part in parts))
    assert len(document.blocks) == 1
    chunks = document.chunks(150)
    assert chunks[0].pages == (0,) and chunks[-1].pages == (2,)
    assert next(chunk.pages for chunk in chunks if "second" in chunk.text) == (0, 1)
    assert max(len(chunk.pages) for chunk in chunks) == 2
