"""What is left out of the body, and on what evidence."""

import random
from dataclasses import replace

import lxml.html
import pytest
from pdfs import CASES, HEIGHT, PROSE, fill, lines, one_page, paragraph, text
from regions import document_of, region

import edgelayout
from edgelayout import Artifact, Document, Label, Reason
from edgelayout.cli import main
from edgelayout.results import Words
from edgelayout.structure.running import REACH_PAGES, find_left_out

BODY = region(Label.TEXT, PROSE, y=100, width=460, lines=48)
HEADER, FOOTER = Label.PAGE_HEADER, Label.PAGE_FOOTER


def texts(document):
    return [block.text for block in document.blocks]


def reasons(document):
    return [line.reason for line in document.left_out]


def test_a_running_line_that_the_model_missed_stays_out():
    labels = (HEADER, Label.SECTION_HEADER, Label.TEXT)
    document = document_of(*([region(label, f"Almanac {n + 11}", y=40), BODY] for n, label in enumerate(labels)))
    assert (texts(document), document.outline, reasons(document)) == ([PROSE] * 3, (), [Reason.RECURS] * 3)


def test_a_small_heading_that_tops_every_page_is_a_running_one():
    assert texts(document_of(*[[region(Label.SECTION_HEADER, "Almanac", y=40), BODY]] * 3)) == [PROSE] * 3


def test_a_footer_with_the_page_number_is_known_at_any_height():
    pages = (
        [
            region(Label.TEXT, PROSE, y=100, lines=n * 12),
            region(Label.TEXT, f"Orchard Inc. | Form 10-K | {n}", y=130 + n * 144),
        ]
        for n in (1, 4, 2, 3)
    )
    numbered = [[body, replace(line, text=f"{line.text[:-1]}{n}")] for n, (body, line) in enumerate(pages, 21)]
    assert texts(document_of(*numbered)) == [PROSE] * 4


def test_roman_page_numbers_count_the_pages_as_others_do():
    pages = ([region(Label.TEXT, number, x=520, y=60, width=20), BODY] for number in ("viii", "ix", "x", "xi"))
    assert reasons(document_of(*pages)) == [Reason.PAGE_NUMBER] * 4


def test_the_label_that_the_file_gives_a_page_is_its_number_even_on_one_page():
    (page,) = document_of([region(Label.TEXT, "xiv", x=520, y=60, width=20), BODY]).pages
    assert reasons(Document((replace(page, label="xiv"),))) == [Reason.PAGE_NUMBER]
    assert reasons(Document((replace(page, label="3"),))) == []


def test_a_running_head_that_changes_with_the_section_stays_out():
    names = ("Soil", "Trees", "Frost")
    assert texts(document_of(*([region(HEADER, name, y=40), BODY] for name in names))) == [PROSE] * 3


@pytest.mark.parametrize("label", [Label.TEXT, HEADER, FOOTER])
@pytest.mark.parametrize("y", [75, 700])
@pytest.mark.parametrize(
    "line",
    [
        "Disconnect the mains supply before you open the housing.",
        "Vor dem Öffnen des Gehäuses den Netzstecker ziehen!",
        "筐体を開ける前に必ず電源を切ってください。",
        "WARNING: Hot surface",
        "Total due: 250.00 EUR",
    ],
)
def test_a_sentence_a_warning_or_an_amount_in_the_bodys_type_stays_though_it_recurs(line, y, label):
    assert texts(document_of(*[[region(label, line, y=y), BODY]] * 4)).count(line) == 4


@pytest.mark.parametrize(
    "titles", [["Results"] * 3, ["Chapter 1", "Chapter 2", "Chapter 3"], ["Soil", "Trees", "Frost"]]
)
def test_a_heading_near_the_top_edge_is_not_a_running_header(titles):
    document = document_of(*([region(Label.SECTION_HEADER, title, y=40, size=18), BODY] for title in titles))
    assert [heading.text for heading in document.outline] == titles


def test_the_names_of_one_page_exhibits_are_not_page_numbers():
    document = document_of(*([region(HEADER, f"Exhibit 31.{n}", y=40), BODY] for n in (1, 2, 3)))
    assert document.left_out == ()


def test_a_heading_that_the_model_took_for_a_header_comes_back():
    document = document_of(
        *([region(label, label.name, y=40, size=14), BODY] for label in (Label.SECTION_HEADER, HEADER))
    )
    assert [heading.page for heading in document.outline] == [0, 1]


def test_a_cv_keeps_its_name_its_contacts_and_the_employer_on_top_of_its_second_page():
    name, contacts = region(HEADER, "Applicant Name", y=30, size=22), region(HEADER, "name@example.org", y=64, size=9)
    document = document_of([name, contacts, BODY], [region(HEADER, "Hillside Nursery", y=50), BODY])
    assert document.left_out == ()


def test_a_large_line_that_recurs_is_kept_once():
    document = document_of(*[[region(HEADER, "Applicant Name", y=30, size=22), BODY]] * 3)
    assert [line.page for line in document.left_out] == [1, 2]


@pytest.mark.parametrize(
    ("label", "line", "size", "reason"),
    [
        (FOOTER, "Page 3 of 12", 10, Reason.PAGE_NUMBER),
        (FOOTER, "- xii -", 10, Reason.PAGE_NUMBER),
        (FOOTER, "Journal of Orchards 12 (2024)", 8, Reason.IN_MARGIN),
        (Label.TEXT, "https://doi.org/10.1000/182", 10, Reason.IN_MARGIN),
        (Label.TEXT, "© 2024 The Authors. Published under a Creative Commons licence.", 7, Reason.IN_MARGIN),
        (Label.TEXT, "Downloaded from example.org on 3 May 2024", 7, Reason.IN_MARGIN),
        (Label.TEXT, "Copyright in a photograph passes to its buyer after 30 days.", 10, None),
        (Label.TEXT, "The crop was small that year.", 7, None),
        (Label.TEXT, f"{PROSE} © 2024 The Authors.", 7, None),
        (Label.TEXT, "Doing business with Meissner", 7, None),
        (Label.TEXT, "1200", 10, None),
        (FOOTER, "Due: 2026-05-10", 10, None),
        (FOOTER, "How often in the last year did you visit your plot?", 10, None),
    ],
)
def test_on_a_single_page_only_page_numbers_and_lines_in_the_margin_go(label, line, size, reason):
    assert reasons(document_of([BODY, region(label, line, y=750, size=size)])) == ([reason] if reason else [])


def test_small_type_beside_the_page_number_goes_though_the_model_is_unsure():
    authors = replace(region(HEADER, "A. Pippin and B. Russet", x=200, y=75, size=7), score=0.4)
    assert reasons(document_of([authors, BODY])) == []
    number = region(HEADER, "368", y=75, width=20, size=7)
    assert reasons(document_of([number, authors, BODY])) == [Reason.PAGE_NUMBER, Reason.IN_MARGIN]


def test_a_picture_that_fills_the_page_does_not_hide_its_margins():
    backdrop = region(Label.PICTURE, "Harvest", x=0, y=0, width=612, lines=66)
    footer = region(FOOTER, "Journal of Orchards, July", y=760, size=7)
    assert reasons(document_of([backdrop, BODY, footer])) == [Reason.IN_MARGIN]


def test_a_heading_that_ends_in_a_year_stays_if_the_model_doubts_that_it_is_a_header():
    line = region(HEADER, "Notes to the accounts for the year 2020", y=70, size=7)
    body = region(Label.TEXT, BODY.text, y=90, lines=40)
    assert reasons(document_of([replace(line, score=0.9), body])) == [Reason.IN_MARGIN]
    assert reasons(document_of([replace(line, score=0.3), body])) == []


def test_a_letter_keeps_the_address_beside_its_senders_name_and_its_bank_account():
    address = region(HEADER, "12 Orchard Lane Appleby", x=400, y=30, width=120, lines=2)
    address = replace(address, score=0.7, words=Words.pack(address.words, line_starts=[3]))
    name, account = (
        region(HEADER, "Appleby Growers", y=34, size=15),
        region(FOOTER, "Sort code 00-11-22", y=750, size=8),
    )
    assert reasons(document_of([name, address, BODY, account])) == []
    assert reasons(document_of([address, BODY])) == [Reason.IN_MARGIN]


@pytest.mark.parametrize("label", [HEADER, FOOTER])
def test_a_line_in_the_middle_of_a_page_stays_whatever_the_model_calls_it(label):
    above, below = (region(Label.TEXT, PROSE, y=y, lines=20) for y in (100, 450))
    assert document_of([above, region(label, "Harvest", y=400, size=8), below]).left_out == ()


def test_an_artifact_goes_only_from_the_margin():
    head, within = (replace(region(Label.TEXT, "Almanac", y=y, size=8), artifact=Artifact.TAGGED) for y in (40, 400))
    assert [(line.bbox, line.reason) for line in document_of([head, BODY, within]).left_out] == [
        (head.bbox, Reason.ARTIFACT)
    ]


def test_a_line_that_is_all_of_its_page_is_kept_unless_it_runs_over_other_pages():
    assert texts(document_of([region(HEADER, "Cash in the bank", y=20)])) == ["Cash in the bank"]
    notes = [[region(HEADER, f"Note {n}", y=40), region(FOOTER, str(n), y=760)] for n in (1, 2)]
    assert texts(document_of([*notes[0], BODY], notes[1])) == [PROSE]


@pytest.mark.parametrize(
    ("ground", "ink", "stays"), [("0.1 0.2 0.5 rg", "1 g", True), ("1 g", "1 0.8 0 rg", True), ("1 g", "0.85 g", False)]
)
def test_a_slanted_title_is_no_watermark_unless_it_is_faint_on_its_ground(ground, ink, stays):
    title = f"{ink} BT /B 40 Tf 0.97 0.26 -0.26 0.97 100 {HEIGHT - 220} Tm (Harvest Time) Tj ET 0 g\n"
    document = edgelayout.analyze(one_page(fill(0, 60, 612, 280, ground) + title + paragraph(72, 400)))
    assert ("Harvest Time" in document.to_text(), reasons(document)) == (stays, [] if stays else [Reason.WATERMARK])


def test_the_page_numbers_of_a_short_table_of_contents_are_no_line_numbers():
    entries = [f"{letter}) statement of the income of the orchard" for letter in "abcdef"]
    content = lines(72, 200, entries) + lines(500, 200, ["3", "4", "5", "6", "8", "9"]) + [text(72, 100, "Contents")]
    assert edgelayout.analyze(one_page("".join(content))).left_out == ()


@pytest.mark.parametrize("name", ["markdown", "text", "html"])
def test_running_lines_can_be_kept_in_every_format(name, capsysbinary):
    document = edgelayout.analyze(path := CASES / "running_headers.pdf")
    write = getattr(document, f"to_{name}")
    line = max((line.text for line in document.left_out), key=len)
    assert line not in write()
    assert write(running_lines=True).count(line) == sum(other.text == line for other in document.left_out) > 1
    assert main([str(path), "-f", name, "--running-lines"]) == 0
    assert capsysbinary.readouterr().out.decode() == write(running_lines=True)


def test_keeping_running_lines_changes_neither_sentences_nor_block_ids():
    first = region(Label.TEXT, PROSE[:-11], y=100, lines=48)
    document = document_of(
        [first, region(FOOTER, "7", y=760)], [region(HEADER, "8", y=40), region(Label.TEXT, "overnight."), BODY]
    )
    assert document.to_text(running_lines=True) == f"{PROSE}\n\n7\n\n8\n\n{PROSE}\n"
    assert lxml.html.fromstring(document.to_html(running_lines=True)).xpath("//@id") == ["block-0", "block-1"]


def test_a_stored_result_says_what_was_left_out():
    document = edgelayout.analyze(CASES / "running_headers.pdf")
    assert Document.from_json(document.to_json()).left_out == document.left_out != ()


def test_what_is_left_out_of_a_page_depends_only_on_the_pages_within_reach():
    rng = random.Random(0)

    def regions(number):
        head = region(rng.choice([HEADER, Label.TEXT]), rng.choice(["Almanac", "Soil"]), y=40, size=rng.choice([8, 10]))
        body = region(Label.TEXT, PROSE * rng.randint(1, 3), y=100, width=460, lines=40, size=rng.choice([8, 10, 12]))
        return [head, body, region(rng.choice([FOOTER, Label.TEXT]), str(number), y=760)][: rng.randint(1, 3)]

    pages = [page.upright() for page in document_of(*map(regions, range(40))).pages]
    whole, by_windows = find_left_out(pages), {}
    for index in range(len(pages)):
        window = find_left_out(pages[max(index - REACH_PAGES, 0) : index + REACH_PAGES + 1])
        by_windows |= {at: line for at, line in window.items() if at.page == index}
    assert by_windows == whole != {}


def test_an_apps_correction_overrules_all_evidence():
    head, line = region(Label.TEXT, "Almanac", y=40, size=8), region(FOOTER, PROSE, y=400)
    pages = [[replace(head, corrected=n == 1), replace(line, corrected=n == 1)] for n in range(3)]
    assert [line.text for line in document_of(*pages).left_out if line.page == 1] == [PROSE]


def test_a_logo_that_recurs_in_the_margin_goes():
    logo, figure = region(Label.PICTURE, "", y=30, lines=3), region(Label.PICTURE, "", y=700, x=300, lines=3)
    assert [line.bbox for line in document_of([logo, BODY, figure], *[[logo, BODY]] * 2).left_out] == [logo.bbox] * 3


def test_a_running_head_that_the_model_missed_goes_where_the_other_pages_have_theirs():
    def regions(name, number):
        head = replace(region(Label.TEXT if name == "Frost" else HEADER, name, x=400, y=40, width=60), score=0.6)
        return [region(HEADER, str(number), y=40, width=20), head, BODY]

    assert (
        texts(document_of(*map(regions, ("Soil", "Trees", "Frost", "Bees", "Harvest"), range(11, 16)))) == [PROSE] * 5
    )


def test_a_heading_that_happens_to_top_several_pages_stays():
    names = "Examples", "Usage", "Examples", "Details", "Examples"
    document = document_of(*([region(Label.SECTION_HEADER, name, y=80), BODY] for name in names))
    assert document.left_out == ()


def test_a_copyright_notice_that_a_document_prints_once_stays():
    notice = region(FOOTER, "© 2024 Appleby Growers", y=750, size=8)
    assert reasons(document_of([BODY, notice], [BODY], [BODY])) == []
    assert reasons(document_of(*[[BODY, notice]] * 3)) == [Reason.RECURS] * 3


@pytest.mark.parametrize("line", ["2026-05-10", "Account holder: Ada Pippin", "Invoice 2026-117"])
def test_a_date_or_a_field_that_a_page_prints_once_stays(line):
    assert reasons(document_of([BODY, region(FOOTER, line, y=750, size=8)])) == []


def test_a_chapters_large_number_is_no_page_number():
    assert reasons(document_of([BODY], [region(HEADER, "2", x=480, y=20, width=40, size=60), BODY], [BODY])) == []


def test_a_large_artifact_at_the_top_of_each_page_heads_only_the_first():
    banner = replace(region(Label.SECTION_HEADER, "Orchard Guide", y=30, size=20), artifact=Artifact.TAGGED)
    assert texts(document_of(*[[banner, BODY]] * 6)) == ["Orchard Guide", *[PROSE] * 6]


@pytest.mark.parametrize(("start", "count"), [("and so it went on.", 1), ("A new case begins.", 6)])
def test_a_large_title_on_each_page_is_kept_once_if_sentences_run_on_under_it(start, count):
    title = region(Label.SECTION_HEADER, "Orchard Law", y=40, size=20)
    page = [title, region(Label.TEXT, f"{start} {PROSE}", y=100, width=460, lines=48)]
    assert document_of([title, BODY], *[page] * 5).to_text().count("Orchard Law") == count


@pytest.mark.parametrize(
    "feet",
    [[f"Source: Survey of the {part} Slope" for part in ("North", "South", "West")], ["*Weighed after washing"] * 3],
)
def test_the_source_or_note_at_the_foot_of_each_page_stays(feet):
    assert not document_of(*([BODY, region(FOOTER, foot, y=750, size=8)] for foot in feet)).left_out
