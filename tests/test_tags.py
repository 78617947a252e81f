"""What a file's tags change, and where they are not believed."""

import itertools
import random
import textwrap
from collections import Counter

import pytest
from pdfs import PROSE, Maker, fill, image, lines, paragraph, text
from pikepdf import Array, Dictionary, Encryption, Name

import edgelayout
from edgelayout import BlockKind, Document, Label

NAMES = ["Ada Pippin", "Ben Russet", "Cara Bramley", "Dan Codlin", "Eve Costard", "Finn Pearmain", "Gus Reinette"]
INTRODUCTION = ("P", paragraph(72, 100))


def tagged(*elements, untagged="", with_tree=True, edit=None, **saving):
    """An element is its role and its children: elements, strings of operators, and dicts of entries for it."""
    maker, content, parents = Maker(), [untagged], []
    pdf = maker.page("").pdf
    page = pdf.pages[0]
    root = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))

    def add(parent, role, *children):
        element = pdf.make_indirect(Dictionary(S=Name(f"/{role}"), P=parent, Pg=page.obj, K=Array()))
        for child in children:
            if isinstance(child, dict):
                for key, value in child.items():
                    element[f"/{key}"] = Dictionary(O=Name.Table, **value) if key == "A" else value
            elif isinstance(child, str):
                content.append(f"/{role} <</MCID {len(parents)}>> BDC {child} EMC\n")
                element.K.append(len(parents))
                parents.append(element)
            else:
                element.K.append(add(element, *child))
        return element

    root.K = add(root, "Document", *elements)
    root.ParentTree = Dictionary(Nums=[0, Array(parents)])
    page.Contents, page.StructParents = pdf.make_stream("".join(content).encode()), 0
    if with_tree:
        pdf.Root.StructTreeRoot, pdf.Root.MarkInfo = root, Dictionary(Marked=True)
    if edit:
        edit(pdf, root, parents)
    return edgelayout.analyze(maker.save(**saving))


def texts(document):
    return [block.text for block in document.blocks]


def paragraphs(strings, y=200, role="P", **style):
    return [(role, line) for line in lines(72, y, strings, **style)]


def cell(row, column, string, role="TD", *more, **spans):
    attributes = {"A": spans}
    return (role, attributes, ("P", text(80 + 150 * column, 212 + 32 * row, string, font="S")), *more)


def table(*rows):
    ruling = "".join(fill(72, 198 + 32 * row, 522, 198.5 + 32 * row, "0 g") for row in range(len(rows) + 1))
    return ("Table", ruling, *(("TR", *row) for row in rows))


def rows_of(*rows, first=0):
    return [[cell(y, x, string) for x, string in enumerate(row)] for y, row in enumerate(rows, first)]


def table_of(document):
    (found,) = (block.table for block in document.blocks if block.table)
    return found


def test_a_list_of_names_is_a_block_for_each():
    assert texts(tagged(INTRODUCTION, *paragraphs(NAMES))) == [PROSE, *NAMES]


def _with_references_to_content(pdf, root, holders):
    for mark, holder in enumerate(holders):
        holder.K = pdf.make_indirect(Dictionary(Type=Name.MCR, MCID=mark, Pg=holder.Pg))
        del holder.Pg


def _with_roles_of_its_own(pdf, root, holders):
    root.RoleMap, root.K = Dictionary(Entry=Name.P), Array([root.K])
    for holder in holders:
        holder.S = Name.Entry


def _with_a_branched_parent_tree(pdf, root, holders):
    pdf.pages[0].StructParents = 7
    leaves = (Dictionary(Limits=[key, key], Nums=[key, Array(holders * (key == 7))]) for key in (2, 7, 9))
    root.ParentTree = Dictionary(Kids=[*map(pdf.make_indirect, leaves)])


def _with_elements_of_another_page(pdf, root, holders):
    others = (Dictionary(S=Name.H1, P=root.K, Pg=pdf.make_indirect(Dictionary()), K=mark) for mark in range(300))
    root.K.K = Array([*map(pdf.make_indirect, others), *root.K.K])


@pytest.mark.parametrize(
    "edit",
    [_with_references_to_content, _with_roles_of_its_own, _with_a_branched_parent_tree, _with_elements_of_another_page],
)
def test_each_form_of_a_tree_reads_the_same_from_the_file_and_through_pdfium(edit):
    elements = INTRODUCTION, *paragraphs(NAMES)
    assert texts(tagged(*elements, with_tree=False)) != [PROSE, *NAMES]
    for encryption in None, Encryption(owner="owner"):  # only PDFium can read an encrypted one
        assert texts(tagged(*elements, edit=edit, encryption=encryption)) == [PROSE, *NAMES]


def test_a_parent_tree_that_leads_back_to_itself_costs_only_the_tags():
    def loop(pdf, root, holders):
        root.ParentTree = branch = pdf.make_indirect(Dictionary())
        branch.Kids = Array([branch] * 5)

    elements = INTRODUCTION, *paragraphs(NAMES)
    assert texts(tagged(*elements, edit=loop)) == texts(tagged(*elements, with_tree=False))


def test_an_address_stays_as_it_is_without_tags():
    elements = INTRODUCTION, *paragraphs(["Appleby Growers", "Orchard Lane", "Appleby"])
    assert texts(tagged(*elements)) == texts(tagged(*elements, with_tree=False))


def test_a_sentence_that_was_broken_with_enter_stays_whole():
    assert texts(tagged(*paragraphs(textwrap.wrap(f"{PROSE} {PROSE}", 90)))) == [f"{PROSE} {PROSE}"]


def test_a_listing_stays_whole_though_each_line_is_a_paragraph():
    code = [f"print(tree_{n}.height);" for n in range(7)]
    assert texts(tagged(INTRODUCTION, *paragraphs(code, font="M"))) == [PROSE, "\n".join(code)]


def test_a_paragraph_goes_on_in_the_next_column_after_a_full_stop():
    left = "".join(
        lines(72, 100, [*textwrap.wrap(PROSE, 50)[:5], "barn, where it is washed and left to settle overnight."])
    )
    right = paragraph(320, 100, columns=50)
    assert len(texts(tagged(("P", left, right)))) == 1
    assert len(texts(tagged(("P", left), ("P", right)))) == 2


def test_a_heading_is_parted_from_its_paragraph_and_gets_its_level():
    heading = ("H2", text(72, 186, "Picking the crop", font="B"))
    document = tagged(INTRODUCTION, heading, ("P", paragraph(72, 200)))
    assert [block.kind for block in document.blocks] == [BlockKind.PARAGRAPH, BlockKind.HEADING, BlockKind.PARAGRAPH]
    assert document.pages[0].regions[1].tag[:2] == (Label.SECTION_HEADER, 2)


def test_a_passage_in_a_headings_style_is_no_heading():
    assert tagged(INTRODUCTION, ("H1", paragraph(72, 200))).outline == ()


def test_items_have_their_depth_and_keep_their_markers():
    def item(x, y, marker, words, *inner):
        return ("LI", ("Lbl", text(x, y, marker)), ("LBody", ("P", text(x + 18, y, words)), *inner))

    inner = ("L", item(108, 214, "a)", "Cooking apples"), item(108, 228, "b)", "Eating apples"))
    document = tagged(INTRODUCTION, ("L", item(72, 200, "•", "Apples", inner), item(72, 242, "•", "Pears")))
    assert [region.tag.level for region in document.pages[0].regions[1:]] == [1, 2, 2, 1]
    assert [(block.marker, block.level) for block in document.blocks[1:]] == [("•", 0), ("a)", 1), ("b)", 1), ("•", 0)]


def test_a_note_that_is_anchored_in_a_sentence_stays_at_the_foot():
    note = ("Note", text(72, 700, "1 The press was built by the first owner."))
    document = tagged(("P", paragraph(72, 100), note), ("P", paragraph(72, 200)))
    assert [region.label for region in document.pages[0].regions] == [Label.TEXT, Label.TEXT, Label.FOOTNOTE]


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 2, 1, 3)])
def test_four_cards_are_read_by_rows_or_by_columns_as_the_tags_say(order):
    corners = itertools.product((100, 300), (72, 340))
    cards = [("P", paragraph(x, y, f"Card {n} says this. {PROSE}", columns=45)) for n, (y, x) in enumerate(corners)]
    assert [line[:6] for line in texts(tagged(*(cards[n] for n in order)))] == [f"Card {n}" for n in order]


def test_an_order_that_goes_up_the_page_is_not_followed():
    parts = [("P", paragraph(72, 100 + 100 * n, f"Part {n} says this. {PROSE}")) for n in range(3)]
    assert [line[:6] for line in texts(tagged(*reversed(parts)))] == ["Part 0", "Part 1", "Part 2"]


def test_tags_that_miss_most_of_the_page_are_not_used():
    document = tagged(*paragraphs(NAMES, y=400), untagged=paragraph(72, 100) + paragraph(72, 200))
    assert [region.tag for region in document.pages[0].regions if region.tag] == []


def test_a_table_has_the_spans_and_header_rows_of_its_tags():
    head = [cell(0, 0, "Variety", "TH", RowSpan=2), cell(0, 1, "Crop", "TH", ColSpan=2)]
    years = [cell(1, 1, "2023", "TH"), cell(1, 2, "2024", "TH")]
    found = table_of(
        tagged(INTRODUCTION, table(head, years, *rows_of(["Pippin", "12", "14"], ["Russet", "7", "9"], first=2)))
    )
    assert found.header_rows == 2
    assert found.to_rows(repeat_spans=True)[:3] == [
        ["Variety", "Crop", "Crop"],
        ["Variety", "2023", "2024"],
        ["Pippin", "12", "14"],
    ]


def test_a_table_without_header_cells_has_the_header_that_its_print_shows():
    rows = rows_of(["Variety", "Trees", "Crop"], ["Pippin", "12", "14"], ["Russet", "7", "9"], ["Codlin", "3", "5"])
    assert table_of(tagged(INTRODUCTION, table(*rows))).header_rows == 1


def test_the_first_of_some_fields_is_no_header_though_its_tags_say_so():
    first = [cell(0, 0, "Owner:", "TH"), cell(0, 1, "Anna Leek", "TH"), cell(0, 2, "since 1998", "TH")]
    rest = rows_of(["Tenant:", "Bert Bath", "since 2004"], ["Keeper:", "Cora Deal", "since 2011"], first=1)
    assert table_of(tagged(INTRODUCTION, table(first, *rest))).header_rows == 0


def test_an_empty_cell_keeps_its_place_and_a_cell_its_paragraphs():
    first, second, third = rows_of(["Variety", "Use", "Crop"], ["Pippin", "Cider", "12"], ["Russet", "Baking", "7"])
    first[0], second[1] = ("TD",), cell(1, 1, "Cider", "TD", ("P", text(230, 257, "Juice", font="S")))
    rows = table_of(tagged(INTRODUCTION, table(first, second, third))).to_rows()
    assert rows == [["", "Use", "Crop"], ["Pippin", "Cider\nJuice", "12"], ["Russet", "Baking", "7"]]


def statement(*rows):
    """Each row has its label, then for each year a cell for a sign, one for the figure and one for another sign."""
    xs = [80, 250, 270, 300, 400, 420, 450]
    years = [
        cell(0, 0, "Crop", "TH"),
        *(cell(0, x, year, "TH", ColSpan=3) for x, year in ((1.2, "2023"), (2.2, "2024"))),
    ]
    body = (
        [
            ("TD", ("P", text(x, 212 + 32 * y, own, font="S"))) if own else ("TD",)
            for x, own in zip(xs, row, strict=True)
        ]
        for y, row in enumerate(rows, 1)
    )
    return table_of(tagged(INTRODUCTION, table(years, *body))).to_rows()


def test_signs_in_columns_of_their_own_go_with_their_figures():
    assert statement(
        ["Apples", "$", "120", "", "$", "140", ""],
        ["Pears", "", "70", "", "", "90", ""],
        ["Growth", "", "4", "%", "", "12", "%"],
    ) == [["Crop", "2023", "2024"], ["Apples", "$ 120", "$ 140"], ["Pears", "70", "90"], ["Growth", "4 %", "12 %"]]


def test_a_currency_sign_that_ends_the_row_goes_with_the_figure_before_it():
    crops = ["Apples", "Pears", "Plums"]
    rows = statement(*([crop, "", "120", "$", "", "140", "$"] for crop in crops))
    assert rows[1:] == [[crop, "120 $", "140 $"] for crop in crops]


def test_a_column_of_units_with_its_own_heading_stays():
    printed = [["Measure", "Value", "Unit"], ["Sugar", "12", "%"], ["Water", "85", "%"]]
    assert table_of(tagged(INTRODUCTION, table(*rows_of(*printed)))).to_rows() == printed


def test_cells_that_are_not_where_their_tags_say_are_found_from_the_print():
    printed = [
        ["Variety", "Use", "Crop"],
        ["Pippin", "Cider", "12"],
        ["Russet", "Baking", "7"],
        ["Codlin", "Sauce", "3"],
    ]
    rows = rows_of(*printed)
    rows[2].reverse()
    assert table_of(tagged(INTRODUCTION, table(*rows))).to_rows() == printed


def test_a_table_that_only_lays_out_two_columns_is_text():
    def row(y):
        return ("TR", *(("TD", ("P", paragraph(x, y, columns=45))) for x in (72, 340)))

    assert texts(tagged(("Table", row(100), row(260)))) == [PROSE] * 4


@pytest.mark.parametrize(
    ("alt", "expected"),
    [
        ("Pickers at the\r\ntop row", "Pickers at the top row"),
        ("C:\\Users\\ada\\My Pictures\\orchard", ""),
        ("orchard 2.JPG", ""),
        ("Picture 3", ""),
        ("A tree\n\nDescription automatically generated", ""),
    ],
)
def test_a_picture_has_its_authors_description_but_not_a_programs(alt, expected):
    document = tagged(INTRODUCTION, ("Figure", {"Alt": alt}, image(150, 200, 450, 420)), ("P", paragraph(72, 460)))
    assert [region.alt_text for region in document.pages[0].regions if region.label == Label.PICTURE] == [expected]


def test_a_stored_result_gives_the_same_blocks():
    document = tagged(INTRODUCTION, *paragraphs(NAMES))
    assert Document.from_json(document.to_json()).blocks == document.blocks


@pytest.mark.parametrize("seed", range(12))
def test_no_tree_loses_or_repeats_a_word(seed):
    rng = random.Random(seed)
    roles = "P H1 H3 L LI Lbl LBody Note Caption Figure Span TOCI Table TR TD TH Sect".split()
    pieces = lines(72, 100, [" ".join(rng.sample(PROSE.split(), rng.choice([2, 14]))) for _ in range(6)])
    grid = rows_of(*([f"{name} {n}" for name in rng.sample(NAMES, 3)] for n in range(5)))
    for row in grid:
        at, spans = rng.randrange(3), {rng.choice(["RowSpan", "ColSpan"]): rng.choice([0, 1, 1, 1, 2, 10**9])}
        row[at] = (rng.choice(["TD", "TD", "TH", "P"]), {"A": spans}, *row[at][2:])
    elements = [*pieces, table(*grid), paragraph(72, 420)]
    for _ in range(8):
        start = rng.randrange(len(elements))
        elements[start : start + 2] = [(rng.choice(roles), *elements[start : start + 2])]

    def words(document):
        assert document.to_markdown()
        for region in document.pages[0].regions:
            if region.table:
                rows, columns = region.table.shape
                assert sum(one.row_span * one.column_span for one in region.table.cells) == rows * columns
                assert Counter(region.table.to_text().split()) == Counter(region.text.split())
        return Counter(document.pages[0].words)

    assert words(tagged(*elements)) == words(tagged(*elements, with_tree=False))
