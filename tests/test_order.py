"""Reading order, and the promise that each visible word is in exactly one region."""

import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import PROSE, fill, first_page, image, lines, one_page, paragraph, text, width_of

from edgelayout import Label, _core
from edgelayout.models.glam import Glam
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source


def block(number, x, y, columns):
    return paragraph(x, y, f"Block{number} {PROSE}", columns, size=10)


def heading(number, x, y, words="Harvest"):
    return text(x, y, f"Block{number} {words}", 14, "B")


LONG = "The Harvest of the North Slope in a Wet Year"
LAYOUTS = {
    "two columns whose paragraphs end together": [
        block(n, x, y, 52) for n, (x, y) in enumerate((x, y) for x in (72, 320) for y in (120, 220, 320))
    ],
    "three columns under a title": [
        heading(0, 130, 100, LONG),
        *(block(n, x, y, 34) for n, (x, y) in enumerate(((x, y) for x in (72, 235, 398) for y in (140, 290)), 1)),
    ],
    "two bands around a spanning paragraph": [
        *(block(0, 72, 120, 52), block(1, 320, 120, 52), block(2, 72, 240, 110)),
        *(block(3, 72, 310, 52), block(4, 320, 310, 52)),
    ],
    "two bands around a spanning picture": [
        *(block(0, 72, 120, 52), block(1, 320, 120, 52), image(72, 220, 540, 400)),
        *(block(2, 72, 430, 52), block(3, 320, 430, 52)),
    ],
    "a short heading opens a new band": [
        *(block(0, 72, 120, 52), block(1, 320, 120, 52), heading(2, 72, 250)),
        *(block(3, 72, 275, 52), block(4, 320, 275, 52)),
    ],
    "a heading with an icon opens a new band": [
        *(block(0, 72, 120, 52), block(1, 320, 120, 52), image(72, 232, 96, 256), heading(2, 104, 250)),
        *(block(3, 72, 287, 52), block(4, 320, 280, 52)),
    ],
    "one tall heading in the margin": [
        *(block(0, 200, 120, 75), block(2, 200, 220, 75), block(3, 200, 320, 75)),
        *lines(50, 222, ["Block1 Harvest", "of the North", "Slope in a", "Wet Year"], 14, "B"),
    ],
    "a longer left column": [
        block(0, 72, 120, 52),
        block(1, 72, 220, 52),
        block(2, 72, 320, 52),
        block(3, 320, 120, 52),
    ],
    "a right column that starts higher": [
        *(block(0, 72, 220, 52), block(1, 72, 320, 52)),
        *(block(2, 320, 120, 52), block(3, 320, 220, 52), block(4, 320, 320, 52)),
    ],
    "a picture across the last two of three columns opens a band": [
        *(block(0, 72, 120, 34), block(1, 235, 120, 34), block(2, 398, 120, 34)),
        *(block(3, 72, 300, 34), image(235, 290, 540, 420)),
    ],
    "headings in the margin": [
        part for n in (0, 2, 4) for part in (heading(n, 50, 120 + 50 * n), block(n + 1, 200, 120 + 50 * n, 75))
    ],
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_blocks_are_read_as_the_page_is_laid_out(name):
    words = first_page(one_page("".join(reversed(LAYOUTS[name])))).words
    numbers = [int(word.text[5:]) for word in words if word.text.startswith("Block")]
    assert numbers == list(range(len(numbers)))
    assert len(numbers) >= 4


def test_a_note_close_under_a_paragraph_is_no_part_of_it():
    body = lines(72, 100, ["The trees stand in rows on the slope, and the wind comes from the west"] * 44)
    note = text(72, 700, "1", 6) + text(77, 703, "The wind comes from the east in the spring of some years", 9.5)
    *_, last = first_page(one_page("".join(body) + note)).regions
    assert last.text == "1 The wind comes from the east in the spring of some years"


def test_the_short_last_line_of_a_numbered_listing_is_no_note():
    listing = ["int harvest(int trees) {", "  int crates = trees * 4;", "  return crates + spare;", "}"]
    numbered = [
        text(72, 200 + 12 * n, str(121 + n), 7) + text(86, 200 + 12 * n, line, 10, "M")
        for n, line in enumerate(listing)
    ]
    regions = first_page(one_page(paragraph(72, 100) + "".join(numbered) + paragraph(72, 280))).regions
    assert [region.text.split()[-1] for region in regions if "harvest(" in region.text] == ["}"]


def test_columns_with_a_narrow_gutter_are_not_read_across():
    line = "the trees lean towards the valley"
    right = 72 + width_of(line) + 7
    rows = [
        text(72, 200 + 13 * n, line) + text(right, 200 + 13 * n, "while pickers work their way down") for n in range(12)
    ]
    words = [word.text for word in first_page(one_page("".join(rows))).words]
    assert words[: 12 * 6] == line.split() * 12


@st.composite
def pages(draw):
    """Operators for words and shapes that hide nothing, and the words."""
    rng = random.Random(draw(st.integers(0, 10**6)))
    columns, operators, words = draw(st.integers(1, 4)), [], []
    for column in range(columns):
        left, y = 30 + column * 560 / columns, 40
        while y < 740:
            size, font = rng.choice([6, 9, 9, 9, 11, 20]), rng.choice("RRRBSM")
            for _ in range(rng.randint(1, 6)):
                x, y = left + rng.choice([0, 0, 12]), y + size * rng.uniform(1.15, 1.6)
                while y < 780 and rng.random() < 0.93:
                    word = rng.choice([*PROSE.split(), "•", "1.", "42", "(a)", "x"])
                    if x + width_of(word, size, font) > left + 560 / columns - 12:
                        break
                    operators.append(text(x, y, word, size, font))
                    words.append(word)
                    x += width_of(word, size, font) + size * rng.choice([0.6 if font == "M" else 0.3] * 6 + [3])
            y += 6
            if rng.random() < 0.2:
                height = rng.choice([0.5, 40])
                operators.append(rng.choice([image, lambda *box: fill(*box, "0.5 g")])(left, y, left + 90, y + height))
                y += height + 4
    return operators, words


@given(pages(), st.randoms())
def test_no_word_is_lost_or_doubled_and_the_stream_order_changes_nothing(page, rng):
    operators, words = page
    found = first_page(one_page("".join(operators)))
    assert Counter(word.text for word in found.words) == Counter(words)
    shuffled = first_page(one_page("".join(random.Random(rng.random()).sample(operators, len(operators)))))
    assert [(r.label, r.text) for r in shuffled.regions] == [(r.label, r.text) for r in found.regions]


@given(pages(), st.sampled_from([0, 1, np.nan, np.inf, -5, "random"]))
def test_every_word_is_in_one_region_whatever_the_model_says(page, answer):
    def network(inputs):
        shapes = [(len(inputs["nodes"]), width) for width in (len(Label) + 1, _core.SLOTS, 4, 4)]
        rng = np.random.default_rng(0)
        return [rng.random(shape) if answer == "random" else np.full(shape, answer) for shape in shapes]

    operators, words = page
    content = open_parser(read_source(one_page("".join(operators))), None).read(0)
    found = Glam(list(Label), network).find_regions(_core.Layout(content))
    assert Counter(found.word_texts()) == Counter(words)
    for region in found.regions:
        x0, y0, x1, y1 = region.box
        assert 0 <= region.score <= 1 and 0 <= x0 <= x1 <= 612 and 0 <= y0 <= y1 <= 792
