"""Papers typeset by hand, with the roles that a tagger could give, mistakes included."""

import json
import pickle
import re
import textwrap
from dataclasses import replace
from importlib.resources import files
from itertools import accumulate
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import PROSE, SAMPLE

import edgelayout
from edgelayout import Box, Document, Label, Page, Paper, Region, Word
from edgelayout.geometry import Motion
from edgelayout.regions.lines import LineJoiner
from edgelayout.results import Styles, Words
from edgelayout.results.styles import BOLD, SUPERSCRIPT
from edgelayout.results.turning import to_displayed

SCHEMA = json.loads((files("edgelayout") / "schema.json").read_bytes())
TITLE = "Leaning trees and the yield of a sloping orchard"
SUMMARY = (
    "The trees of the north slope have leaned towards the valley since the wet spring in which the orchard was "
    "planted. We show that the crop of the top row goes to the press first."
)
ENTRIES = [
    f"{name}, A. and Sample, B. ({1990 + n}). On the leaning of trees in row {n}, and what pickers make of it. "
    f"Journal of Orchards {n + 2}, 10-{20 + n}."
    for n, name in enumerate(["Alder", "Birch", "Cedar", "Damson", "Elm", "Fir"])
]


def put(role, text, y, x=72, size=10, label=Label.TEXT, columns=90, hang=0):
    """A region in type half an em wide. {Braces} are raised and <angles> bold. `role` can be one for each line."""
    lines = [wrapped for line in text.split("\n") for wrapped in textwrap.wrap(line, columns, break_on_hyphens=False)]
    words, line_starts, plain, styles, style = [], [], "", "", 0
    for row, line in enumerate(lines):
        start = len(plain) + bool(row)
        for character in "\n" * bool(row) + line:
            if character in "{}<>":
                style ^= SUPERSCRIPT if character in "{}" else BOLD
            else:
                plain, styles = plain + character, styles + chr(style)
        line_starts.append(len(words))
        left, top = x + hang * bool(row), y + 1.2 * size * row
        for word in re.finditer(r"\S+", plain[start:]):
            box = Box(left + word.start() * size / 2, top, left + word.end() * size / 2, top + size)
            words.append(Word(word[0], box, role if isinstance(role, str) else role[row]))
    x0, y0, x1, y1 = zip(*(word.bbox for word in words), strict=True)
    text, styles = LineJoiner([plain]).join(plain, styles)
    box = Box(min(x0), min(y0), max(x1), max(y1))
    return Region(label, box, 1.0, text, Words.pack(words, line_starts[1:]), size, None, Styles(styles))


def heading(text, y, role="section", **place):
    return put(role, f"<{text}>", y, size=12, label=Label.SECTION_HEADER, **place)


def title(y=100, text=TITLE, role="title"):
    return put(role, text, y, size=18, label=Label.TITLE, columns=40)


def body(y=600):
    return [heading("1 Introduction", y), put("paragraph", PROSE, y + 20)]


def document_of(*pages):
    return Document(tuple(Page(index, 612, 792, tuple(regions)) for index, regions in enumerate(pages)))


def paper_of(*pages):
    return document_of(*pages).paper


def column(entries, y=100, x=72, role="reference", gap=0, **style):
    regions = []
    for entry in entries:
        regions.append(put(role, entry, y, x, size=9, columns=50, label=Label.LIST_ITEM, **style))
        y = regions[-1].bbox.y1 + 1.8 + gap
    return regions


def merged(regions):
    """As one region, which is what a tight list becomes."""
    box = Box(*regions[0].bbox[:2], max(region.bbox.x1 for region in regions), regions[-1].bbox.y1)
    lines = [region.words[line] for region in regions for line in region.words.lines()]
    words = Words.pack((word for line in lines for word in line), accumulate(map(len, lines[:-1])))
    return replace(regions[0], bbox=box, text=" ".join(region.text for region in regions), words=words, styles=Styles())


def references_of(*pages):
    first, *others = pages
    paper = paper_of([title(), *body()], [heading("References", 70, "paragraph"), *first], *others)
    return [reference.text for reference in paper.references]


def whole_paper():
    front = [
        put("header", "Journal of Orchards 12 (2020)", 30, label=Label.PAGE_HEADER),
        title(),
        put("author", "Ada Sample{1,2}*, Bo van Test{2}", 160, size=12),
        put("affiliation", "{1}Institute of Slopes, Northtown; {2}Valley College, Southtown", 185, size=8),
        heading("Abstract", 220, "paragraph"),
        put("abstract", SUMMARY, 240, size=9),
        put("keywords", "<Keywords:> orchards; yield, annual; slopes.", 290, size=9),
        put("date", "Received 3 May 2020", 320, size=8),
        heading("1 Introduction", 600),
        put("paragraph", f"{PROSE} The rest of it is sold at the gate of the", 620),
        put("footnote", "* ada@example.org", 720, size=8, label=Label.FOOTNOTE),
    ]
    back = [
        put("caption", "Figure 1. The slope.", 70, label=Label.CAPTION),
        put("paragraph", "farm.", 100),
        put("section", "1.1 Pickers", 130),
        put("paragraph", "They start early.", 150),
        heading("References", 200, "paragraph"),
        *column([f"[{n}] {entry}" for n, entry in enumerate(ENTRIES[:2], 1)], 220),
    ]
    return document_of(front, back)


def test_a_paper_has_all_its_parts():
    paper = whole_paper().paper
    assert paper[:5] == (
        TITLE,
        ("Ada Sample", "Bo van Test"),
        ("Institute of Slopes, Northtown", "Valley College, Southtown"),
        SUMMARY,
        ("orchards", "yield, annual", "slopes"),
    )
    assert [section[:3] for section in paper.sections] == [
        ("1 Introduction", 1, f"{PROSE} The rest of it is sold at the gate of the farm."),
        ("1.1 Pickers", 2, "They start early."),
    ]
    assert [place.page for place in paper.sections[0].places] == [0, 0, 1]
    assert [reference[:2] for reference in paper.references] == [(ENTRIES[0], "[1]"), (ENTRIES[1], "[2]")]


def test_there_is_no_paper_without_roles():
    document = edgelayout.analyze(SAMPLE)
    assert document.paper is None
    assert "paper" not in json.loads(document.to_json())


def test_a_paper_and_its_roles_survive_json_and_pickling():
    document = whole_paper()
    document = replace(document, pages=(*document.pages, Page(2, 9, 9, (), True, notice="No OCR.", angle=90.0)))
    jsonschema.validate(json.loads(document.to_json()), SCHEMA)
    for copy in (Document.from_json(document.to_json()), pickle.loads(pickle.dumps(document))):
        assert (copy, copy.paper, hash(copy.paper)) == (document, document.paper, hash(document.paper))


def test_a_stored_paper_opens_as_it_was_found():
    stored = json.loads((Path(__file__).parent / "stored" / "result-1-paper.json").read_bytes())
    assert json.loads(Document.from_json(json.dumps(stored)).to_json()) == stored
    stored["paper"]["title"] = "As an earlier release saw it"
    document = Document.from_json(json.dumps(stored))
    assert document.paper.title == "As an earlier release saw it"
    assert (document.pages[0].words[0].role, document.paper.references[0].places[0].page) == ("title", 0)


def test_a_scan_that_lies_sideways_gives_the_same_paper_at_its_displayed_places():
    level, motion = whole_paper(), Motion.between(306 + 396j, 396 + 306j, 1, 90)
    turned = [to_displayed(page.regions, motion, 792, 612) for page in level.pages]
    paper = Document(tuple(Page(n, 792, 612, tuple(regions), angle=90.0) for n, regions in enumerate(turned))).paper
    assert (paper[:5], len(paper.sections)) == (level.paper[:5], 2)
    assert [reference.places for reference in paper.references] == [((1, region.bbox),) for region in turned[1][-2:]]


@pytest.mark.parametrize(
    "front",
    [
        [put("title", "Orchards", 30, size=30), title()],
        [put("title", "Original Research Article", 78, size=18), title()],
        [title(role=["title", "paragraph"])],
        [title(role="paragraph")],
        [title(text=f"{TITLE}{{1,}}*")],
        [title(text=TITLE.replace("sloping", "slop-\ning"))],
        [title(), put("title", "This line of the summary was taken for the title.", 300)],
        [title(role="header"), put("title", "Ada Sample,{1} Bo Test{2} and Cy Trial{1}", 150, size=13)],
    ],
    ids=["masthead", "kind", "half tagged", "untagged", "marks", "hyphen", "stray", "byline"],
)
def test_the_title_is_found_despite_mistakes(front):
    later = [put("title", "A large heading on the second page of the paper", 100, size=18), *body()]
    assert paper_of([*front, *body()], later).title == TITLE


def test_a_title_that_reads_like_names_is_still_the_title():
    like_names = put("title", "Mn{2+} Doped Dots and Solar Cells", 100, size=18)
    assert paper_of([like_names, *body()]).title == "Mn2+ Doped Dots and Solar Cells"


def test_a_subtitle_follows_after_a_colon():
    assert paper_of([title(), put("title", "A field study", 148, size=13), *body()]).title == f"{TITLE}: A field study"


def test_a_cover_sheet_gives_way_to_the_first_page():
    cover = [title(300), put("author", "A. Sample", 360), put("paragraph", "Terms of use apply to this copy.", 500)]
    first = [title(), put("author", "Ada Sample", 160), put("abstract", SUMMARY, 240), *body()]
    paper = paper_of(cover, first)
    assert (paper.title, paper.authors, paper.abstract) == (TITLE, ("Ada Sample",), SUMMARY)
    assert [section.heading for section in paper.sections] == ["1 Introduction"]


@pytest.mark.parametrize("role", ["title", "section"])
def test_a_manuscript_in_one_size_has_a_title_and_an_author(role):
    front = [put(role, TITLE.upper(), 100, label=Label.SECTION_HEADER), put("author", "ADA SAMPLE", 130)]
    paper = paper_of([*front, put("abstract", SUMMARY, 170), *body(300)])
    assert (paper.title, paper.authors, paper.abstract) == (TITLE.upper(), ("ADA SAMPLE",), SUMMARY)


def test_labelled_keywords_that_look_like_prose_stay_out_of_the_abstract():
    keywords = put("abstract", "KEYWORDS | Slopes. Leaning trees. Yield of an orchard. Wet springs.", 300, columns=30)
    paper = paper_of([title(), put("abstract", SUMMARY, 200, columns=30), keywords, *body()])
    assert paper.abstract == SUMMARY
    assert paper.keywords == ("Slopes", "Leaning trees", "Yield of an orchard", "Wet springs")


def test_a_paragraph_in_rare_words_stays_in_the_middle_of_an_abstract():
    rare = "Grafting: Budwood, rootstocks, scions, whips, tongues, callus, cambium, dormancy. " * 3
    parts = [put("abstract", text, y) for text, y in ((SUMMARY, 200), (rare, 230), (PROSE, 270))]
    paper = paper_of([title(), *parts, put("abstract", "(Continued on next page)", 320), *body()])
    assert paper.abstract.split("\n\n") == [SUMMARY, rare.strip(), PROSE]


def test_works_that_footnotes_cite_are_not_in_the_list_of_references():
    notes = [replace(note, label=Label.FOOTNOTE) for note in column(ENTRIES[:3], 660, hang=12)]
    first, prose = [title(), *body(200), *notes], [put("paragraph", PROSE, y) for y in range(70, 700, 60)]
    last = [heading("References", 70, "paragraph"), *column(ENTRIES[3:], hang=12)]
    assert [reference.text for reference in paper_of(first, prose, last).references] == ENTRIES[3:]
    assert paper_of(first, prose).references == ()


def test_pages_from_the_middle_have_no_title():
    assert Document((Page(5, 612, 792, tuple(body(100))),)).paper[:5] == Paper()[:5]


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Ada Sample{a,b}†, MD, PhD; Bo Test{c}, MSc", ["Ada Sample", "Bo Test"]),
        ("Ada Sample¹,2* and Bo de la Test3", ["Ada Sample", "Bo de la Test"]),
        ("Ada Sample (ada@example.org) & Bo Test, Jr.", ["Ada Sample", "Bo Test, Jr."]),
        ("Ada Sample, Senior Member, IEEE, and Bo Test, Fellow, IEEE", ["Ada Sample", "Bo Test"]),
        ("Sample, A. B., Test, C.", ["Sample, A. B.", "Test, C."]),
        ("Sample MA, Test FG", ["Sample MA", "Test FG"]),
        ("ADA SAMPLE    BO TEST\nCY TRIAL", ["ADA SAMPLE", "BO TEST", "CY TRIAL"]),
        ("Ada Sample, Bo\nTest and Cy Trial-\nRun", ["Ada Sample", "Bo Test", "Cy Trial-Run"]),
        ("Ada Sample\nInstitute of Slopes\nada@example.org", ["Ada Sample"]),
        ("Ada Sample, for the Orchard Study Group", ["Ada Sample", "Orchard Study Group"]),
        (
            "ADA SAMPLE and BO TEST, Valley College, Norway\nCY TRIAL, The Slope Group, Peru",
            ["ADA SAMPLE", "BO TEST", "CY TRIAL"],
        ),
        ("张三，李四", ["张三", "李四"]),
    ],
)
def test_authors_are_names_alone(byline, names):
    aside = put("author", "Edited by Di Other", 400, x=20, size=7)
    assert list(paper_of([title(), put("author", byline, 160, size=12), aside, *body()]).authors) == names


def test_an_untagged_byline_is_known_by_its_place():
    paper = paper_of([title(), put("paragraph", "Ada Sample", 160), put("paragraph", "Valley College", 175), *body()])
    assert (paper.authors, paper.affiliations) == (("Ada Sample",), ("Valley College",))


def test_affiliations_are_cut_at_numbers_that_count_up():
    text = "1 Institute of Slopes, 7 High Road, N1 2AB Northtown 2 Valley College, Southtown. E-mail: bo@example.org"
    paper = paper_of([title(), put("affiliation", text, 185, size=8, columns=40), *body()])
    assert paper.affiliations == ("Institute of Slopes, 7 High Road, N1 2AB Northtown", "Valley College, Southtown")


FOREIGN = "Les arbres du versant nord penchent vers la vallée depuis ce printemps humide où le verger fut planté. " * 3


@pytest.mark.parametrize(
    "front",
    [
        [put("abstract", f"Abstract—{SUMMARY}", 240)],
        [put("paragraph", "A B S T R A C T", 220), put("paragraph", SUMMARY, 240)],
        [put("abstract", f"{SUMMARY} © 2020 The Authors. All rights reserved.", 240)],
        [put("abstract", f"{SUMMARY}\nKeywords: orchards, slopes", 240)],
        [put(["affiliation", "abstract", "paragraph", "abstract"], f"Valley College\n{SUMMARY}", 240, columns=70)],
        [heading("Résumé", 180, "paragraph"), put("abstract", FOREIGN, 200), put("abstract", SUMMARY, 340, size=9)],
        [put("abstract", SUMMARY, 200), put("abstract", FOREIGN, 240)],
        [
            heading("Highlights", 160, "paragraph"),
            put("abstract", "Slopes make trees lean. Leaning trees bear earlier than upright ones.", 180),
            put("abstract", f"Abstract. {SUMMARY}", 300),
        ],
        [put("abstract", SUMMARY, 240), heading("Introduction", 280), put("abstract", PROSE, 300)],
        [put("abstract", SUMMARY[:101], 500, columns=40), put("abstract", SUMMARY[101:], 200, x=320, columns=40)],
    ],
    ids=["run in", "untagged", "copyright", "keywords", "merged", "second", "unlabelled", "digest", "body", "columns"],
)
def test_the_abstract_is_found_alone_and_without_its_label(front):
    assert paper_of([title(), *front, *body()]).abstract == SUMMARY


def test_an_abstract_can_be_read_after_the_introductions_heading_but_not_stand_under_it():
    introduction, text = heading("1 Introduction", 400), put("abstract", PROSE, 420)
    over = [heading("Abstract", 200, "paragraph", x=200), put("abstract", SUMMARY, 220, x=200, size=8)]
    assert paper_of([title(), introduction, *over, text]).abstract == SUMMARY
    assert paper_of([title(), introduction, text]).abstract == ""


def test_a_structured_abstract_goes_on_over_a_side_column_and_a_page():
    first = [
        title(),
        heading("Abstract", 200, "paragraph"),
        heading("Introduction", 220, "abstract"),
        put("abstract", SUMMARY, 240),
        put("paragraph", "<Methods:> We weighed the baskets of each row at the press, and meas-", 272),
        put("paragraph", "Funding: none was sought or given.", 700, x=10, size=7),
    ]
    second = [
        put("abstract", "ured the trees.", 70),
        put("abstract", "<Conclusions:> Lean trees bear.", 90),
        put("date", "Date of registration: 6 March 2018.", 104),
        *body(130),
    ]
    assert paper_of(first, second).abstract.split("\n\n") == [
        f"Introduction: {SUMMARY}",
        "Methods: We weighed the baskets of each row at the press, and measured the trees.",
        "Conclusions: Lean trees bear.",
        "Date of registration: 6 March 2018.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Index Terms—apple trees, slope (north, wet), 1,2-diols.",
        "Keywords apple trees · slope (north, wet) ·\n1,2-diols",
        "K E Y W O R D S\napple trees\nslope (north, wet)\n1,2-diols",
        "Key words: apple trees   slope (north, wet)   1,2-diols\nPACS numbers: 12.34",
    ],
)
def test_keywords_come_one_by_one(text):
    paper = paper_of([title(), put("paragraph" if ":" in text else "keywords", text, 300), *body()])
    assert paper.keywords == ("apple trees", "slope (north, wet)", "1,2-diols")


def test_a_heading_that_runs_into_its_paragraph_opens_a_section():
    run_in = put(["section", "paragraph"], "<Weighing.> Each basket was weighed\ntwice.", 700)
    assert paper_of([title(), *body(), run_in]).sections[1][:3] == ("Weighing.", 2, "Each basket was weighed twice.")


def test_a_bold_opening_is_a_heading_unless_it_names_a_statement():
    openings = [put("paragraph", f"<{text}> {PROSE}", 100 + 80 * n) for n, text in enumerate(("Weighing.", "Lemma 2."))]
    assert [section.heading for section in paper_of([title(), *body()], openings).sections[1:]] == ["Weighing."]


@pytest.mark.parametrize(
    "opening", ["Correspondence analysis", "MSC", "Copyright law", "Published in 2015, it", "Email"]
)
def test_a_paragraph_that_opens_like_a_publishers_note_stays(opening):
    paragraphs = [put("paragraph", f"{opening} came later.", 100), put("paragraph", "Received 3 May 2020", 130)]
    assert paper_of([title(), *body()], paragraphs).sections[0].text == f"{PROSE}\n\n{opening} came later."


def test_a_stray_role_costs_no_paragraph_of_the_body():
    strays = [put(role, PROSE, 100 + 80 * n) for n, role in enumerate(("abstract", "title", "reference", "date"))]
    first = [title(), put("abstract", SUMMARY, 240), *body()]
    assert paper_of(first, strays).sections[0].text.count(PROSE) == 5


@pytest.mark.parametrize("marker", ["[{}] ", "{}. ", "({}) ", "{} ", "[Ab9{}] "])
def test_references_are_cut_at_their_markers(marker):
    assert references_of([merged(column([marker.format(n) + entry for n, entry in enumerate(ENTRIES, 1)]))]) == ENTRIES


def test_a_volume_at_the_start_of_a_line_is_no_marker():
    entries = [f"{n}. Alder A. Trees. J Orch 199{n};\n{number}. Epub ahead." for n, number in ((1, 7), (2, 1), (3, 12))]
    assert len(references_of([merged(column(entries, hang=12))])) == 3


def test_markers_that_are_a_region_of_their_own_find_their_entries():
    entries = column([entry.replace("Sample, B.", "\nSample, B.") for entry in ENTRIES], x=95)
    numbers = merged([put("reference", f"{n}.", entry.bbox.y0, size=9) for n, entry in enumerate(entries, 1)])
    paper = paper_of([heading("References", 70), numbers, merged(entries)])
    assert [reference[:2] for reference in paper.references] == [(text, f"{n}.") for n, text in enumerate(ENTRIES, 1)]


@pytest.mark.parametrize("style", [{"hang": 12}, {"hang": -12}, {"gap": 5}], ids=["hanging", "indented", "spaced"])
def test_references_without_markers_are_cut_by_their_looks(style):
    assert references_of([merged(column(ENTRIES, **style))]) == ENTRIES


def test_a_reference_goes_on_over_a_page_past_running_heads_and_tables():
    start, end = ENTRIES[2].split("leaning")
    head = put("reference", "Sample et al. 2020", 30, size=9, label=Label.PAGE_HEADER)
    table = put("table", "Row 1990 1991", 60, size=9, label=Label.TABLE)
    rest = [*column([f"ing{end}"], x=84), *column(ENTRIES[3:], 122, hang=12)]
    assert references_of(column([*ENTRIES[:2], f"{start}lean-"], hang=12), [head, table, *rest]) == ENTRIES


def test_untagged_entries_are_kept_and_the_note_on_how_to_cite_is_not():
    tagged, missed = column(ENTRIES, hang=12), column(ENTRIES, hang=12, role="paragraph")
    note = column([f"How to cite this article: {ENTRIES[0]}"], 400, role="paragraph")
    assert references_of([missed[0], *tagged[1:3], missed[3], tagged[4], missed[5], *note]) == ENTRIES


def test_references_are_found_in_regions_that_were_made_without_a_font_size():
    entry = "The pickers of the north slope. Unpublished notes, 2019."
    assert references_of([replace(put("reference", entry, 100), font_size=0.0)]) == [entry]


def test_numbered_columns_that_were_read_out_of_turn_are_put_in_order():
    numbered = [f"{n}. {entry}" for n, entry in enumerate(ENTRIES, 1)]
    left, right = column(numbered[:3]), column(numbered[3:], x=320)
    assert references_of([*left[:2], *right[:2], left[2], right[2]]) == ENTRIES


ROLES = SCHEMA["$defs"]["word"]["properties"]["role"]["examples"]
PIECES = [*"Abstract Keywords: References 1. [2] - , * {1} <Methods:> and Ada A. 2020 © 张 a@b".split(), "\n", SUMMARY]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=6).map(" ".join).filter(str.strip)
pieces = st.tuples(
    st.sampled_from(ROLES[:7] + ["reference"] * 3), texts, st.sampled_from([9, 18]), st.sampled_from(Label)
)


@given(st.lists(st.lists(pieces, max_size=8), min_size=1, max_size=4))
def test_any_roles_on_any_text_give_a_paper_that_can_be_stored(pages):
    document = document_of(
        [put("paragraph", "Start", 20)],
        *(
            [put(role, text, 50 + 22 * n, size=size, label=label) for n, (role, text, size, label) in enumerate(page)]
            for page in pages
        ),
    )
    assert Document.from_json(document.to_json()).paper == document.paper
