import pytest
import typst
from pdfs import PROSE, SAMPLE, Maker, fill, first_page, lines, one_page, paragraph, text, width_of
from pikepdf import Dictionary, Name
from regions import document_of, region

import edgelayout
from edgelayout import BlockKind, Document, Label, Run

OPEN = "Pickers start at the top row of the orchard on the north slope and work their way down to the"
BODY = region(Label.TEXT, PROSE, lines=8)


def texts(document):
    return [block.text for block in document.blocks]


@pytest.mark.parametrize(
    ("first", "second", "joined"),
    [
        (OPEN, "hedge below.", f"{OPEN} hedge below."),
        (f"{OPEN} equip-", "ment shed.", f"{OPEN} equipment shed."),
        (f"{OPEN} hedge.", "Then they rest.", None),
        ("Name of the grower", "kept on file", None),
    ],
)
@pytest.mark.parametrize("across", ["columns", "pages"])
def test_a_sentence_goes_on_across_a_break_and_a_finished_paragraph_does_not(first, second, joined, across):
    end, start = region(Label.TEXT, first, y=600, lines=3), region(Label.TEXT, second, x=320, y=120)
    footer = region(Label.PAGE_FOOTER, "7", y=760)
    document = document_of([end, start]) if across == "columns" else document_of([end, footer], [start])
    assert texts(document) == ([joined] if joined else [first, second])
    assert [place.bbox for block in document.blocks for place in block.places] == [end.bbox, start.bbox]


def test_a_sentence_that_goes_on_with_a_capital_is_joined_across_pages():
    first, rest = f"{PROSE} {PROSE} {OPEN}", f"Norwegian border, where they rest. {PROSE}"
    source = f"""#set page(width: 14cm, height: 12cm)
        #set par(justify: true)
        {PROSE}\n\n{first} #linebreak(justify: true) #pagebreak() {rest}\n\n{PROSE}"""
    assert texts(edgelayout.analyze(typst.compile(source.encode()))) == [PROSE, f"{first} {rest}", PROSE]


def test_a_margin_note_is_an_aside_and_does_not_cut_a_sentence():
    note = region(Label.TEXT, "Ladders are in the barn", x=20, y=610, width=40, lines=3, size=8)
    document = document_of([region(Label.TEXT, OPEN, y=600, lines=3), note], [region(Label.TEXT, "hedge.")])
    assert document.to_markdown() == f"{OPEN} hedge.\n\n> Ladders are in the barn\n"
    assert ">Ladders are in the barn</aside>" in document.to_html()


def test_a_warning_is_an_aside_and_no_section():
    warning = [region(Label.SECTION_HEADER, "Warning", y=420), region(Label.TEXT, "Ladders can slip.", y=435)]
    document = document_of([BODY, *warning, region(Label.TEXT, PROSE, y=500, lines=8)])
    assert [block.kind for block in document.blocks] == ["paragraph", "aside", "aside", "paragraph"]
    assert not document.outline


@pytest.mark.parametrize(("elsewhere", "word"), [("A dual-frame hive.", "dual-frame"), ("A hive.", "dualframe")])
def test_a_hyphen_at_a_lines_end_stays_if_another_page_spells_the_word_so(elsewhere, word):
    maker = Maker().page(paragraph(72, 100) + "".join(lines(72, 200, [f"{OPEN} dual-", "frame hives by the hedge."])))
    maker.page(paragraph(72, 100) + text(72, 200, elsewhere))
    assert f"the {word} hives" in edgelayout.analyze(maker.save()).to_text()


@pytest.mark.parametrize("change", [{"indent": 15}, {"size": 8}])
def test_an_indented_or_smaller_paragraph_is_a_new_one(change):
    assert (
        len(texts(document_of([region(Label.TEXT, OPEN, lines=3)], [region(Label.TEXT, "New start", **change)]))) == 2
    )


def test_figures_and_footnotes_that_interrupt_a_paragraph_come_after_it():
    document = document_of(
        [region(Label.TEXT, OPEN, y=600, lines=3), region(Label.FOOTNOTE, "A note.", y=700)],
        [
            region(Label.PICTURE, "", y=110, lines=9),
            region(Label.CAPTION, "Figure 1", y=225),
            region(Label.TEXT, "hedge."),
        ],
    )
    assert texts(document) == [f"{OPEN} hedge.", "A note.", "", "Figure 1"]
    assert document.blocks[3].figure == document.blocks[2].places[0]


def test_nothing_is_joined_across_pages_that_were_left_out():
    pages = document_of([region(Label.TEXT, OPEN, lines=3)], [BODY], [region(Label.TEXT, "hedge.")]).pages
    assert texts(Document(pages[::2])) == [OPEN, "hedge."]


def test_lists_nest_by_indentation_also_across_columns():
    items = [
        ("1. Pick", 72, 600),
        ("• by hand", 90, 615),
        ("(a) gently", 108, 630),
        ("• by pole", 338, 120),
        ("2. Press", 320, 135),
    ]
    document = document_of([region(Label.LIST_ITEM, words, x, y) for words, x, y in items])
    assert document.to_markdown() == "1. Pick\n   - by hand\n     - (a) gently\n   - by pole\n2. Press\n"
    assert [block.level for block in document.blocks] == [0, 1, 2, 1, 0]
    assert document.to_html().count("<ol") == document.to_html().count("</ol>") == 2


def test_a_footnote_is_tied_to_its_mark_and_not_to_an_exponent():
    raised = Run("2", superscript=True)
    body = region(Label.TEXT, [Run("An area of 5 m"), raised, Run(" was planted."), raised])
    notes = [region(Label.FOOTNOTE, words, y=y) for words, y in (("2 With pears.", 700), ("3 Unused.", 712))]
    assert document_of([body, *notes]).to_markdown() == (
        "An area of 5 m<sup>2</sup> was planted.[^1-1]\n\n[^1-1]: With pears.\n\n<sup>3</sup> Unused.\n"
    )


def test_each_figure_gets_the_caption_of_its_own_column_and_kind():
    left, right = region(Label.PICTURE, "", 72, 100, lines=10), region(Label.PICTURE, "", 320, 100, lines=10)
    table = region(Label.TABLE, "a b", 72, 262, lines=5)
    one, two = region(Label.CAPTION, "Figure 1", 72, 228), region(Label.CAPTION, "Figure 2", 320, 228)
    three = region(Label.CAPTION, "Table 1", 72, 245)
    (page,) = document_of([left, one, three, table, right, two]).pages
    assert [page.caption_of(figure) for figure in (left, right, table)] == [one, two, three]


def test_bold_italic_and_raised_text_are_read_from_the_page(backend):
    x, content = 72, paragraph(72, 100)
    for words, font, size, rise in [
        ("Some ", "R", 11, 0),
        ("firm words", "B", 11, 0),
        (" on H", "R", 11, 0),
        ("2", "R", 7, -2),
        ("O and x", "R", 11, 0),
        ("n", "R", 7, 4),
    ]:
        content += text(x, 155 - rise, words, size, font)
        x += width_of(words, size, font)
    assert (
        "Some **firm words** on H<sub>2</sub>O and x<sup>n</sup>"
        in edgelayout.analyze(one_page(content), backend=backend).to_markdown()
    )


@pytest.mark.parametrize(
    ("address", "link"),
    [
        ("https://example.org/a (b)", "https://example.org/a%20%28b%29"),
        ("mailto:grower@example.org", "mailto:grower@example.org"),
        ('https://example.org/"><script>', "https://example.org/%22%3E%3Cscript%3E"),
        (" JavaScript:alert(1)", None),
        ("file:///etc/passwd", None),
        ("data:text/html,x", None),
    ],
)
def test_links_to_the_web_are_kept_and_all_others_dropped(address, link, backend):
    area = [72 + width_of("The "), 688, 72 + width_of("The orchard"), 702]
    annotation = Dictionary(Subtype=Name.Link, Rect=area, A=Dictionary(S=Name.URI, URI=address))
    runs = first_page(Maker().page(paragraph(72, 100), Annots=[annotation]).save(), backend=backend).regions[0].runs
    assert [(run.text, run.link) for run in runs if run.link] == ([("orchard", link)] if link else [])


def test_a_link_over_several_styles_is_one_link():
    link = "https://example.org/"
    runs = [Run("See "), Run("the ", link=link), Run("Almanac", italic=True, link=link), Run(" for more.")]
    assert document_of([region(Label.TEXT, runs)]).to_markdown() == f"See [the *Almanac*]({link}) for more.\n"


def test_code_keeps_its_lines_and_indentation():
    code = ["for tree in row:", "    if tree.is_ripe():", "", "        pick(tree)  # gently"]
    content = paragraph(72, 100) + "".join(lines(90, 175, code, 9, "M")) + paragraph(72, 230)
    blocks = edgelayout.analyze(one_page(content)).blocks
    assert (blocks[1].kind, blocks[1].text) == (BlockKind.CODE, "\n".join(code))


def test_bullets_drawn_as_shapes_are_bullets():
    items = "".join(
        fill(80, y - 5.5, 83.5, y - 2, "0 g") + text(92, y, f"Pick the fruit of row {y}") for y in (170, 184, 198)
    )
    assert "\n- Pick the fruit of row 184\n" in edgelayout.analyze(one_page(paragraph(72, 100) + items)).to_markdown()


def test_a_typewritten_page_is_not_code():
    assert edgelayout.analyze(one_page(paragraph(72, 200, columns=70, font="M"))).to_markdown() == f"{PROSE}\n"


def test_a_list_within_an_item_can_begin_on_the_next_page():
    pages = [region(Label.LIST_ITEM, "1. Pears", y=700)], [region(Label.LIST_ITEM, "a) Comice", x=100, y=72)]
    assert [block.level for block in document_of(*pages).blocks] == [0, 1]


def test_each_entry_of_an_index_keeps_its_line():
    entries = ["apple, 12", "bark, 3, 17,", "21", "canker, 40", "drainage, 8–9", "frost, 5", "graft, 33"]
    document = edgelayout.analyze(one_page("".join(lines(72, 200, entries))))
    document = document.relabel(document.pages[0].regions[0], "text")
    assert document.blocks[0].text.startswith("apple, 12\nbark, 3, 17, 21\ncanker, 40\n")


@pytest.mark.parametrize(("label", "bullet"), [(Label.TEXT, "•"), *((Label.LIST_ITEM, bullet) for bullet in "»›−‒⮚")])
def test_an_item_loses_its_bullet_to_the_lists(label, bullet):
    assert document_of([region(label, f"{bullet} Pick the pears")]).to_markdown() == "- Pick the pears\n"


def test_a_sentence_that_begins_with_a_figures_number_is_no_caption():
    kinds = {block.text[:10]: block.kind for block in edgelayout.analyze(SAMPLE).blocks}
    assert (kinds["Figure 1 g"], kinds["Figure 1: "]) == (BlockKind.PARAGRAPH, BlockKind.CAPTION)
