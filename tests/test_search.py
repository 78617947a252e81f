import pickle
from dataclasses import replace

import pytest
from pdfs import PROSE, SAMPLE, Maker, lines, one_page, paragraph, text, width_of
from regions import document_of, region

import edgelayout
from edgelayout import Box, Cell, Document, Label, Page, Run, Table, Word
from edgelayout.geometry import Motion
from edgelayout.results import Words
from edgelayout.results.turning import to_displayed
from edgelayout.text.rectangles import rectangles


@pytest.fixture(scope="module")
def sample():
    return edgelayout.analyze(SAMPLE)


def found(printed, query):
    return [hit.text for hit in document_of([region(Label.TEXT, printed)]).search(query)]


def covered(document, place):
    """The words whose middle lies in a place."""
    words = next(page for page in document.pages if page.index == place.page).words
    return " ".join(
        w.text for w in words if place.bbox.contains((w.bbox.x0 + w.bbox.x1) / 2, (w.bbox.y0 + w.bbox.y1) / 2)
    )


@pytest.mark.parametrize(
    ("printed", "query", "hit"),
    [
        ("The Frost came.", "the FROST", "The Frost"),
        ("Un café à Besançon.", "cafe a besancon", "café à Besançon"),
        ("Un cafe noir.", "CAFÉ", "cafe"),
        ("Un cafe\u0301 noir.", "café", "cafe\u0301"),
        ("An oﬃce ﬁre.", "office fire", "oﬃce ﬁre"),
        ("An office fire.", "oﬃce", "office"),
        ("Die große Straße hier.", "STRASSE hier", "Straße hier"),
        ("Œuvres de Łódź.", "oeuvres de lodz", "Œuvres de Łódź"),
        ("ΟΔΟΣ Αθηνάς", "οδος αθηνασ", "ΟΔΟΣ Αθηνάς"),
        ("İstanbul ve Iğdır.", "istanbul ve igdir", "İstanbul ve Iğdır"),
        ("It’s “fine” here.", 'it\'s "fine"', "It’s “fine”"),
        ("Pages 10–12 here.", "10-12", "10–12"),
        ("A well-known fact.", "well known", "well-known"),
        ("A well known fact.", "well-known", "well known"),
        ("We co-operate now.", "cooperate", "co-operate"),
        ("We cooperate now.", "co-operate", "cooperate"),
        ("Two words here.", "  two \n words ", "Two words"),
        ("Call f(x[1]) * 2 now.", "f(x[1]) * 2", "f(x[1]) * 2"),
        ("See https://example.org/clay now.", "https://example.\norg/ clay", "https://example.org/clay"),
        ("From 2019-2020 on.", "2019-\n2020", "2019-2020"),
        ("Prune in winter.", "• Prune in", "Prune in"),
        ("Use --help here.", "--help", "--help"),
        ("東京 都の天気です。", "東京都", "東京 都"),
        ("これはPDFです。", "は ｐｄｆ", "はPDF"),
        ("ガラスの箱", "ｶﾞﾗｽ", "ガラス"),
        ("שָׁלוֹם עולם", "שלום", "שָׁלוֹם"),
        ("A 𝑥 and 😀 sign.", "x and 😀 sign", "𝑥 and 😀 sign"),
    ],
)
def test_a_search_is_blind_to_spelling_that_a_reader_ignores(printed, query, hit):
    assert found(printed, query) == [hit]


@pytest.mark.parametrize(
    ("printed", "query"),
    [
        ("The rapist fled.", "therapist"),
        ("A therapist came.", "the rapist"),
        ("Rooms 1-2 here.", "12"),
        ("Any text here.", "a.y"),
        ("It costs 1,500 now.", "1, 500"),
        ("한국어", "하"),
        ("ガラス", "カラス"),
        ("Any text.", ""),
        ("Any text.", " \n"),
    ],
)
def test_other_text_is_not_found(printed, query):
    assert found(printed, query) == []


def test_a_hit_over_a_line_end_and_a_hyphen_has_a_rectangle_for_each_line():
    first = "The orchard on the north slope was planted in a wet spring, and its trees have leaned to-"
    rest = "wards the valley ever since. Pickers start at the top row and work downhill all day long."
    document = edgelayout.analyze(one_page("".join(lines(72, 300, [first, rest]))))
    (hit,) = document.search("leaned towards the")
    assert [covered(document, place) for place in hit.places] == ["leaned to-", "wards the"]
    assert hit.places[0].bbox.x1 == pytest.approx(72 + width_of(first), abs=0.5)
    assert hit.places[1].bbox.x1 == pytest.approx(72 + width_of("wards the"), abs=0.5)
    (span,) = hit.spans
    assert document.blocks[span.block].text[span.start : span.end] == hit.text == "leaned towards the"


def test_a_hit_runs_over_a_page_break_and_past_its_running_lines():
    maker = Maker()
    for number, (y, prose) in enumerate([(660, f"{PROSE} The juice is then"), (100, f"bottled by hand. {PROSE}")], 1):
        maker.page(text(72, 40, "Orchard notes", 8) + paragraph(72, y, prose) + text(300, 760, str(number), 8))
    document = edgelayout.analyze(maker.save())
    (hit,) = document.search("is then bottled")
    assert [(place.page, covered(document, place)) for place in hit.places] == [(0, "is then"), (1, "bottled")]
    assert hit.page == 0


@pytest.mark.parametrize("word", ["north", "downhill", "baskets"])
def test_a_part_of_a_word_gets_its_part_of_the_box(word):
    line = "The north slope, where pickers work downhill with baskets."
    (place,) = edgelayout.analyze(one_page(text(72, 300, line))).search(word[2:-1])[0].places
    start = line.index(word) + 2
    assert place.bbox.x0 == pytest.approx(72 + width_of(line[:start]), abs=1.5)
    assert place.bbox.x1 == pytest.approx(72 + width_of(line[: start + len(word) - 3]), abs=1.5)


@pytest.mark.parametrize(
    ("word", "box", "query", "part"),
    [
        ("東京都の天気", Box(0, 0, 60, 10), "都の", Box(20, 0, 40, 10)),
        ("東京都の天気", Box(0, 0, 10, 60), "東京", Box(0, 0, 10, 20)),
        ("שלומות", Box(0, 0, 60, 10), "של", Box(40, 0, 60, 10)),
        ("abcdeg", Box(0, 0, 10, 60), "ab", Box(0, 40, 10, 60)),
    ],
    ids=["across", "down", "right to left", "sideways"],
)
def test_a_part_of_a_word_follows_the_direction_of_writing(word, box, query, part):
    own = replace(region(Label.TEXT, word), bbox=box, words=Words.pack([Word(word, box)]))
    assert [place.bbox for place in document_of([own]).search(query)[0].places] == [part]


@pytest.mark.parametrize("angle", [90, 180, 270, 3])
def test_rectangles_on_a_turned_scan_are_on_the_displayed_page(angle):
    upright = edgelayout.analyze(one_page(paragraph(72, 300)))
    width, height = (792, 612) if angle in (90, 270) else (612, 792)
    motion = Motion.between(complex(306, 396), complex(width, height) / 2, 1, angle)
    turned = Document(
        (Page(0, width, height, to_displayed(upright.pages[0].regions, motion, width, height), angle=angle),)
    )
    for query in ("orchard on", "ownhil", "valley ever since"):
        level, places = upright.search(query)[0].places, turned.search(query)[0].places
        assert len(places) == len(level)
        for (_, a), (_, b) in zip(level, places, strict=True):
            centre = complex(a.x0 + a.x1, a.y0 + a.y1) / 2 * motion.factor + motion.shift
            assert complex(b.x0 + b.x1, b.y0 + b.y1) / 2 == pytest.approx(centre, abs=0.5)


def test_a_phrase_is_found_with_or_without_the_mark_within_it():
    marked = [Run("The late frost"), Run("1", superscript=True), Run(" spoiled the whole crop.")]
    note = region(Label.FOOTNOTE, [Run("1", superscript=True), Run(" In May.")], y=700, size=8)
    document = document_of([region(Label.TEXT, marked), note])
    assert document.blocks[1].note
    assert [hit.text for query in ("frost spoiled", "frost1 spoiled") for hit in document.search(query)] == [
        "frost1 spoiled"
    ] * 2
    assert [hit.spans[0].block for hit in document.search("in may")] == [1]


def test_a_phrase_that_wraps_in_a_cell_is_found_in_that_cell():
    words = [
        Word(word, Box(x, y, x + 30, y + 10))
        for word, x, y in [("Late", 72, 300), ("Heavy", 200, 300), ("frost", 72, 312), ("rain", 200, 312)]
    ]
    cells = [
        Cell(0, column, words, Box(x, 300, x + 30, 322), page=0)
        for column, (words, x) in enumerate([("Late frost", 72), ("Heavy rain", 200)])
    ]
    table = region(Label.TABLE, "Late Heavy\nfrost rain", lines=2, table=Table(cells))
    document = document_of([replace(table, words=Words.pack(words, [2]))])
    (hit,) = document.search("heavy rain")
    assert [place.bbox for place in hit.places] == [words[1].bbox, words[3].bbox]
    assert hit.spans[0].cell == cells[1]
    assert not document.search("late heavy")


def test_the_number_of_an_item_is_searched_with_its_text():
    document = edgelayout.analyze(
        one_page("".join(lines(72, 300, ["1. Wash the fruit.", "2. Mill the fruit.", "3. Press."])))
    )
    (hit,) = document.search("2. mill")
    assert [covered(document, place) for place in hit.places] == ["2. Mill"]


def test_notes_with_the_same_text_in_one_region_each_have_their_own_line():
    runs = [Run("1", superscript=True), Run(" Ibid. "), Run("2", superscript=True), Run(" Ibid.")]
    words = [
        Word(word, Box(x, y, x + 9, y + 8))
        for word, x, y in [("1", 72, 700), ("Ibid.", 85, 700), ("2", 72, 710), ("Ibid.", 85, 710)]
    ]
    notes = replace(region(Label.FOOTNOTE, runs, y=700, size=8, lines=2), words=Words.pack(words, [2]))
    document = document_of([region(Label.TEXT, PROSE), notes])
    assert [hit.places[0].bbox for hit in document.search("ibid.")] == [words[1].bbox, words[3].bbox]


def test_every_word_of_every_block_maps_to_where_it_is_printed(sample):
    count = 0
    for block in sample.blocks:
        at = 0
        for word in block.text.split():
            at = block.text.index(word, at)
            printed = "".join(covered(sample, place) for place in sample.rectangles(block, at, at + len(word)))
            assert printed.replace("-", "").removeprefix(block.marker if not at else "") == word.replace("-", "")
            at, count = at + len(word), count + 1
    assert count > 200


def test_rectangles_take_pages_in_any_form_and_ranges_as_slices_do(sample):
    block = next(block for block in sample.blocks if block.text.startswith("Cold air"))
    whole = sample.rectangles(block)
    with edgelayout.open(SAMPLE) as pdf:
        assert rectangles(block, pdf) == rectangles(block, sample.pages) == rectangles(block, {0: pdf[0]}) == whole
    assert len(whole) > 1
    assert sample.rectangles(block, -4) == sample.rectangles(block, len(block.text) - 4, 10**6)
    assert sample.rectangles(block, 5, 5) == sample.rectangles(block, 4, 5) == ()
    with pytest.raises(ValueError, match="not among the pages"):
        rectangles(block, [])


def test_hits_are_in_reading_order_and_the_same_after_saving(sample):
    hits = sample.search("the")
    assert len(hits) == sample.to_text().lower().count("the") > 10
    assert (order := [hit.spans[0][:2] for hit in hits if not hit.spans[0].cell]) == sorted(order)
    assert Document.load(sample.to_bytes()).search("the") == Document.from_json(sample.to_json()).search("the") == hits
    assert pickle.loads(pickle.dumps(hits[0])) == hits[0] != hits[1]


def test_a_query_that_is_no_string_is_refused(sample):
    with pytest.raises(TypeError, match="not bytes"):
        sample.search(b"frost")


def test_a_link_leads_to_the_block_at_its_point(sample):
    heading = sample.outline[2]
    position = sample.block_index(heading.page, heading.bbox)
    assert sample.block_at(edgelayout.Destination(0, heading.bbox.x0, heading.bbox.y0)) == position
    assert sample.block_at(edgelayout.Link(heading.bbox, None, 0, heading.bbox.x0, heading.bbox.y0)) == position
    assert sample.block_at(edgelayout.Link(heading.bbox, "https://example.org")) is None
    assert sample.block_at(edgelayout.Destination(7)) is None
