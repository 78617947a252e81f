import subprocess
import sys

import pikepdf
import pytest
import typst
from PIL import Image

from export.data.pageset import read_pages
from export.data.tags import pages as tags

PROSE = "Rivers carry sediment from the hills down to the sea, where it settles in wide fans of sand and clay. " * 2
SETUP = "#set page(width: 400pt, height: 500pt, margin: 50pt)\n"


def write_pdf(path, source):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(typst.compile((SETUP + source).encode(), root=str(path.parent), ignore_system_fonts=True))
    return path


@pytest.fixture
def read(tmp_path):
    def convert(source, edit=None):
        """`edit` is called with each element of the structure tree."""
        path = write_pdf(tmp_path / "a.pdf", source)
        if edit:
            with pikepdf.open(path, allow_overwriting_input=True) as pdf:
                for element in pdf.objects:
                    if isinstance(element, pikepdf.Dictionary) and "/S" in element and "/P" in element:
                        edit(element, pdf)
                pdf.save()
        return list(tags.convert(tmp_path))

    return convert


def labels(page):
    return [region["label"] for region in page["regions"]]


def only(page, label):
    (region,) = [region for region in page["regions"] if region["label"] == label]
    return region


def places(table):
    return {
        cell["text"]: (cell["row"], cell["column"], cell["last_row"], cell["last_column"]) for cell in table["cells"]
    }


def test_a_page_is_read_in_order_with_its_note_and_running_lines(read):
    (page,) = read(
        f'#set page(header: [Survey #h(1fr) Spring], numbering: "1")\n{PROSE}#footnote[Measured in May.]\n\n'
        f"== Deltas\n{PROSE}"
    )
    assert labels(page) == ["page-header", "page-header", "text", "section-header", "text", "footnote", "page-footer"]
    assert page["ordered"] and not page["partial"]
    assert only(page, "section-header")["level"] == 2
    assert not any("alternatives" in region for region in page["regions"])


def test_an_item_has_its_bullet_and_neither_its_sublist_nor_its_later_paragraph(read):
    (page,) = read(f"- Sand.\n\n  {PROSE}\n\n  - Fine sand.\n\n- Clay.")
    assert [(region["label"], region.get("level")) for region in page["regions"]] == [
        ("list-item", 1),
        ("text", None),
        ("list-item", 2),
        ("list-item", 1),
    ]
    assert page["regions"][0]["text"] == "• Sand."


def test_a_paragraph_over_columns_and_pages_is_one_block_of_several_regions(read):
    first, second = read(f"#set page(columns: 2, height: 200pt)\n{PROSE * 3}")
    assert labels(first) == ["text", "text"]
    assert len({region["block"] for region in first["regions"] + second["regions"]}) == 1


TABLE = """#table(columns: 3, inset: 6pt, table.header([*Site*], table.cell(colspan: 2)[*Depth*]),
    table.cell(rowspan: 2)[North], [1], [2], [3], [4])"""
SPANS = {"Site": (0, 0, 0, 0), "Depth": (0, 1, 0, 2), "North": (1, 0, 2, 0), "4": (2, 2, 2, 2)}


def test_a_table_has_its_ruling_spans_and_header(read):
    (page,) = read(f"#figure({TABLE[1:]}, caption: [Soundings])")
    table = only(page, "table")
    assert labels(page) == ["table", "caption"]
    assert places(table).items() >= SPANS.items()
    assert [cell["text"] for cell in table["cells"] if cell["header"]] == ["Site", "Depth"]
    assert table["bbox"][0] <= min(cell["bbox"][0] for cell in table["cells"]) - 6


def test_spans_that_the_tags_leave_out_are_read_from_the_rules(read):
    def drop_attributes(element, pdf):
        if "/A" in element:
            del element["/A"]

    (page,) = read(TABLE, drop_attributes)
    assert places(only(page, "table")).items() >= SPANS.items()


def test_a_repeated_header_row_belongs_to_the_table_and_not_to_the_page(read):
    rows = ", ".join(f"[Site {number}], [{number}]" for number in range(30))
    first, second = read(f"#set page(margin: 20pt)\n#table(columns: 2, table.header([*Site*], [*Depth*]), {rows})")
    assert labels(second) == ["table"]
    assert [(cell["text"], cell["row"], cell["header"]) for cell in second["regions"][0]["cells"][:2]] == [
        ("Site", 0, True),
        ("Depth", 0, True),
    ]
    assert first["regions"][0]["block"] == second["regions"][0]["block"]


def test_contents_are_a_table_under_their_heading(read):
    page, _ = read("#outline()\n#pagebreak()\n= Rivers\n= Tides\n= Deltas")
    assert labels(page) == ["section-header", "table"]


def test_a_figure_is_a_picture_but_a_tiny_one_is_not(read, tmp_path):
    Image.new("RGB", (4, 4), "blue").save(tmp_path / "blue.png")
    (page,) = read(f'#image("/blue.png", width: 100pt, alt: "Sea")\n\n{PROSE}\n\n#image("/blue.png", width: 8pt)')
    assert only(page, "picture")["bbox"] == pytest.approx([50, 50, 150, 150], abs=0.1)


@pytest.mark.parametrize(
    ("source", "possible"),
    [
        ("*Deltas of the north*", {"section-header", "text", "title"}),
        ("Figure 3: A delta from the air.", {"caption", "text"}),
        ("(a) Sand settles first.", {"list-item", "text"}),
    ],
)
def test_a_paragraph_that_looks_like_something_else_may_be_either(read, source, possible):
    (page,) = read(f"{PROSE}\n\n{source}\n\n{PROSE}")
    region = page["regions"][1]
    assert {region["label"], *region["alternatives"]} == possible


@pytest.mark.parametrize(
    "source",
    [
        "#[#set par(spacing: 0.65em)\nHarbour Office\n\nQuay Street\n\nPortsmouth]",
        "Sand settles first. \\ \\ Clay settles last.",
        "Sand #h(80pt) 12 \\ Clay #h(80pt) 30",
        "#table(columns: 2, [Left half], [Right half])",
    ],
    ids=["a paragraph a line", "a blank line", "a typed table", "a layout table"],
)
def test_text_of_doubtful_grouping_is_left_out(read, source):
    (page,) = read(f"{PROSE}\n\n{source}\n\n{PROSE}")
    assert labels(page) == ["text", "text"]
    assert page["partial"]


def test_a_style_name_is_read_through_the_role_map(read):
    def rename(element, pdf):
        if element.S == "/H2":
            element.S = pikepdf.Name("/Rubric")
            pdf.Root.StructTreeRoot.RoleMap = pikepdf.Dictionary(Rubric=pikepdf.Name.H3)

    (page,) = read(f"== Deltas\n{PROSE}", rename)
    assert only(page, "section-header")["level"] == 3


def test_text_straight_in_a_div_is_a_paragraph(read):
    def retag(element, pdf):
        if element.S in ("/P", "/Em"):
            element.S = pikepdf.Name.NonStruct

    (page,) = read(f"{PROSE} _Mostly._\n\n{PROSE} _Rarely._", retag)
    assert labels(page) == ["text", "text"]


def test_a_numbered_paragraph_beside_a_table_is_its_caption(read):
    (page,) = read(f"{PROSE}\n\nTable 2: Soundings\n{TABLE}\n\nTable 2 shows the depths.")
    assert labels(page) == ["text", "caption", "table", "text"]


def test_tagged_text_that_every_page_repeats_at_its_foot_is_a_footer(read):
    pages = read("#pagebreak()".join([f"{PROSE}\n\n#place(bottom, dy: 30pt)[Harbour Office]"] * 3))
    assert [labels(page) for page in pages] == [["text", "page-footer"]] * 3


def test_the_command_reads_subfolders_and_passes_over_what_it_cannot_use(tmp_path):
    source = tmp_path / "in"
    tagged = write_pdf(source / "one/a.pdf", "#pagebreak()".join([PROSE] * 3))
    (source / "a.pdf").symlink_to(tagged)
    (source / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    with pikepdf.open(tagged) as pdf:
        pdf.save(source / "locked.pdf", encryption=pikepdf.Encryption(user="secret", owner="secret"))
        del pdf.Root.StructTreeRoot
        pdf.save(source / "untagged.pdf")
    subprocess.run(
        [sys.executable, "-m", "export.data.tags", source, tmp_path / "out", "--most-pages", "2"], check=True
    )
    assert [page["id"] for page in read_pages(tmp_path / "out")] == ["a.pdf#0", "a.pdf#1", "one/a.pdf#0", "one/a.pdf#1"]
