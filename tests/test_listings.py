"""Program text that the model finds in pieces comes out as one listing."""

import re
from dataclasses import replace

from pdfs import one_page, paragraph, text
from regions import document_of, region

import edgelayout
from edgelayout import BlockKind, Box, Label, Run, Word
from edgelayout.results import Words

PITCH, LEADING = 6, 12


def code(text, column=0, line=0, size=10):
    """On a grid of characters, from which the text's own margin is `column` away."""
    x, y = 72 + PITCH * column, 200 + LEADING * line
    words = [
        Word(word[0], Box(x + PITCH * word.start(), y + LEADING * n, x + PITCH * word.end(), y + LEADING * n + size))
        for n, row in enumerate(text.split("\n"))
        for word in re.finditer(r"\S+", row)
    ]
    piece = region(Label.TEXT, [Run(text, code=True)], x, y, lines=text.count("\n") + 1, size=size)
    return replace(piece, words=Words.pack(words))


def listings(*pages):
    return [block.text for block in document_of(*pages).blocks if block.kind == BlockKind.CODE]


def test_a_listing_keeps_its_blank_lines_and_the_indentation_across_them():
    pieces = [code("def pick(row):\n    ripe = row[0]"), code("return ripe", 4, 3), code("pick(north)", 0, 6)]
    document = document_of(pieces)
    assert document.to_markdown() == "```\ndef pick(row):\n    ripe = row[0]\n\n    return ripe\n\n\npick(north)\n```\n"
    assert [document.block_index(0, piece.bbox) for piece in pieces] == [0, 0, 0]


def test_a_listing_that_begins_indented_keeps_that():
    assert listings([code("press(crop)", 2), code("}", 0, 2)]) == ["  press(crop)\n\n}"]


def test_a_listing_goes_on_over_the_page():
    assert listings([code("if ripe:", 0, 30)], [code("pick()", 4)]) == ["if ripe:\n    pick()"]


def test_a_footnote_does_not_cut_a_listing():
    note = region(Label.FOOTNOTE, "1 In a dry year.", y=700, size=8)
    assert listings([code("if ripe:", 0, 30), note], [code("pick()", 4)]) == ["if ripe:\n    pick()"]


def test_another_margin_on_the_next_page_is_no_indentation():
    assert listings([code("wash()", 0, 30)], [code("mill()", 5.5)]) == ["wash()\nmill()"]


def test_listings_stay_apart_if_prose_a_wide_gap_or_their_size_parts_them():
    prose = region(Label.TEXT, "And then:", y=212)
    for rest in [prose, code("mill()", 0, 2)], [code("mill()", 0, 9)], [code("mill()", 0, 2, size=8)]:
        assert listings([code("wash()"), *rest]) == ["wash()", "mill()"]


def test_a_listing_whose_lines_are_numbered_in_another_font_keeps_them():
    rows = ["for tree in row:", "    if tree.is_ripe():", "        pick(tree)"]
    numbered = "".join(
        text(72, 175 + 11 * n, str(n + 1), 9) + text(84, 175 + 11 * n, r, 9, "M") for n, r in enumerate(rows)
    )
    blocks = edgelayout.analyze(one_page(paragraph(72, 100) + numbered + paragraph(72, 230))).blocks
    assert [re.sub(r"(?m)^\d ", "", b.text).split("\n") for b in blocks if b.kind == BlockKind.CODE] == [rows]
