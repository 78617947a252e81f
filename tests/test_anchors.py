"""Links within a file, the descriptions of pictures, and HTML by sections."""

import re
from dataclasses import replace

import lxml.html
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.footnote import footnote_plugin
from pdfs import PROSE, SAMPLE
from regions import document_of, region

import edgelayout
from edgelayout import Block, BlockKind, Box, Cell, Destination, Label, Metadata, Place, Run, Table
from edgelayout.formats.html import stream_sections, to_html
from edgelayout.formats.markdown import to_markdown

MARKDOWN = MarkdownIt("commonmark").enable("table").use(footnote_plugin).use(anchors_plugin, max_level=6)


def block(kind, text, page=1, x=72, y=100, **fields):
    runs = (Run(text),) if isinstance(text, str) else tuple(text)
    return Block(kind, runs, (Place(page, Box(x, y, x + 220, y + 24)),), **fields)


def linking(destination, text="there"):
    return block(BlockKind.PARAGRAPH, [Run("See "), Run(text, target=destination), Run(" too")], page=0)


def markdown(blocks):
    return "".join(piece for piece, _ in to_markdown(blocks))


def renderings(blocks):
    return [lxml.html.fromstring(html) for html in (MARKDOWN.render(markdown(blocks)), to_html(blocks, None))]


def reached(html):
    """The text of what each link leads to."""
    targets = (html.get_element_by_id(link.get("href")[1:]) for link in html.xpath("//a[@href]"))
    return [(target.getparent() if target.tag == "a" else target).text_content().strip() for target in targets]


PAGE = [
    block(BlockKind.HEADING, "2.1 Clay & loam", level=1),
    block(BlockKind.PARAGRAPH, "Left", y=130),
    block(BlockKind.PICTURE, (), y=300),
    block(BlockKind.LIST_ITEM, "Reed", y=400, marker="•"),
    block(BlockKind.HEADING, "2.1 Clay & loam", x=320, y=90, level=1),
    block(BlockKind.ASIDE, "Right", x=320, y=128),
    block(BlockKind.HEADING, "Trees", x=320, y=500, level=1),
    block(BlockKind.PARAGRAPH, "Next page", page=2),
]


@pytest.mark.parametrize(
    ("destination", "text", "expected"),
    [
        (Destination(1), "there", "2.1 Clay & loam"),
        (Destination(1), "Trees", "Trees"),
        (Destination(1, 72, 60), "trees", "Trees"),
        (Destination(1, 72, 122), "there", "Left"),
        (Destination(1, 320, 122), "there", "Right"),
        (Destination(1, None, 290), "there", "Reed"),
        (Destination(1, 72, 700), "there", "Next page"),
    ],
)
def test_a_link_leads_to_the_block_that_a_viewer_would_show(destination, text, expected):
    for html in renderings([linking(destination, text), *PAGE]):
        assert reached(html) == [expected]


def test_markdown_has_anchors_only_where_a_link_needs_one():
    output = markdown([linking(Destination(1, 320, 80)), *PAGE])
    assert output.startswith("See [there](#21-clay--loam-1) too\n")
    assert "<a" not in output


@pytest.mark.parametrize("destination", [Destination(7), Destination(0, 72, 100)])
def test_a_link_to_a_page_that_is_not_there_or_to_its_own_block_is_plain_text(destination):
    linked = linking(destination)
    bold = linked._replace(runs=tuple(run._replace(bold=True) for run in linked.runs))
    assert markdown([bold, *PAGE]).startswith("**See there too**\n")
    assert "href" not in to_html([bold, *PAGE], None)


def test_a_link_in_a_cell_works_and_a_table_alone_has_none():
    table = Table([Cell(0, 0, "there", styled=(Run("there", target=Destination(2)),))])
    for html in renderings([block(BlockKind.TABLE, "there", page=0, table=table), *PAGE]):
        assert reached(html) == ["Next page"]
    assert "href" not in table.to_html()


def test_a_linked_mark_of_a_note_stays_a_mark():
    mark = Run("1", superscript=True, note="1-1", target=Destination(1))
    blocks = [
        block(BlockKind.PARAGRAPH, [Run("Soil"), mark], page=0),
        block(BlockKind.FOOTNOTE, "Wet", marker="1", note="1-1"),
    ]
    assert markdown(blocks) == "Soil[^1-1]\n\n[^1-1]: Wet\n"


def test_the_link_of_a_mark_leaves_no_letter_of_the_word_before_it_linked():
    runs = [Run("trust"), Run("s", target=Destination(1)), Run("1", superscript=True, note="1-1")]
    assert markdown([block(BlockKind.PARAGRAPH, runs, page=0), *PAGE]).startswith("trusts[^1-1]\n")


def test_a_note_whose_mark_is_in_a_table_with_spans_is_still_a_footnote_in_markdown():
    cell = Cell(0, 0, "Soilᵃ", column_span=2, styled=(Run("Soil"), Run("a", superscript=True, note="1-1")))
    blocks = [block(BlockKind.TABLE, "Soil", table=Table([cell])), block(BlockKind.FOOTNOTE, "Wet", note="1-1")]
    assert markdown(blocks).endswith("</table>\n\n<sup>a</sup> [^1-1]\n\n[^1-1]: Wet\n")
    assert reached(renderings(blocks)[0])[0].startswith("Wet")


def test_a_pictures_description_is_in_every_format_and_stays_text():
    alt_text = 'A "tree" <b>in</b> *bloom* ](x)'
    blocks = [block(BlockKind.PICTURE, (), alt_text=alt_text)]
    for html in renderings(blocks):
        assert f"[Picture: {alt_text}]" in html.text_content()
    with_images = "".join(piece for piece, _ in to_markdown(blocks, lambda _: "a.png"))
    (image,) = MARKDOWN.parseInline(with_images.strip())[0].children
    assert "".join(child.content for child in image.children) == alt_text
    assert lxml.html.fromstring(to_html(blocks, lambda _: "a.png")).find(".//img").get("alt") == alt_text
    document = document_of([replace(region(Label.PICTURE, ""), alt_text=alt_text)])
    assert document.to_text() == f"[Picture: {alt_text}]\n"


def test_a_sidebar_is_one_quotation_with_its_list_and_its_line_breaks():
    parts = ("Ada Reed\n# 4 Mill Lane", ""), ("ladders", "•"), ("baskets", "•")
    blocks = [block(BlockKind.ASIDE, text, marker=marker) for text, marker in parts]
    assert markdown(blocks) == "> Ada Reed  \n> \\# 4 Mill Lane\n>\n> - ladders\n> - baskets\n"
    (aside,) = lxml.html.fromstring(to_html(blocks, None)).iter("aside")
    assert [element.tag for element in aside.iter()] == ["aside", "p", "br", "ul", "li", "li"]


@pytest.mark.parametrize(("stated", "title"), [("Orchards", "Orchards"), ("Microsoft Word - a.doc", "2.1 Clay & loam")])
def test_html_has_the_files_language_and_its_title_unless_that_is_a_files_name(stated, title):
    html = lxml.html.fromstring(to_html(PAGE, None, Metadata(stated, language="de")))
    assert (html.get("lang"), html.findtext(".//title")) == ("de", title)


def test_the_sections_of_a_document_are_its_html():
    document = edgelayout.analyze(SAMPLE)
    sections = list(document.html_sections())
    assert [(section.heading, section.level) for section in sections] == [(h.text, h.level) for h in document.outline]
    assert re.sub("</?section.*\n", "", "".join(section.html for section in sections)) in document.to_html()


def test_a_stream_is_read_only_as_far_as_its_sections_are_and_its_links_lead_to_pages():
    blocks = iter([linking(Destination(3)), *(block(BlockKind.PARAGRAPH, PROSE, page=2 * n) for n in range(1, 100))])
    sections = stream_sections(blocks, None, Metadata())
    first = lxml.html.fromstring(next(sections).html)
    assert first.get_element_by_id(first.find(".//a").get("href")[1:]).getparent().get("id") == "block-2"
    assert next(blocks).places[0].page < 100
    ids = re.findall(' id="(.*?)"', "".join(section.html for section in sections))
    assert len(ids) == len(set(ids) - set(first.xpath("//@id"))) > 0
