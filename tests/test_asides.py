"""A sidebar is an aside as a whole, and cuts no sentence."""

from dataclasses import replace

from pdfs import PROSE
from regions import document_of, region

from edgelayout import BlockKind, Label, Run


def boxed(*regions):
    return [replace(one, panel=1) for one in regions]


SIDEBAR = boxed(
    region(Label.SECTION_HEADER, [Run("Did you know?", bold=True)], x=400, y=600, width=140, size=12),
    region(Label.LIST_ITEM, "• Pears ripen from within.", x=400, y=620, width=140, size=9),
)


def test_a_sidebar_within_a_sentence_comes_after_it_and_opens_no_section():
    first = region(Label.TEXT, f"{PROSE} The trees that stand along the north wall of the", y=600, lines=9)
    document = document_of([], [first, *SIDEBAR], [region(Label.TEXT, "garden are the oldest.", y=72)])
    paragraph, title, item = document.blocks
    assert paragraph.text.endswith("wall of the garden are the oldest.") and not document.outline
    assert (title.kind, item.kind, item.marker) == (BlockKind.ASIDE, BlockKind.ASIDE, "•")
    assert "> - Pears ripen from within." in document.to_markdown()


def test_a_sidebar_that_has_a_bookmark_is_a_section():
    page = [region(Label.TEXT, PROSE, y=600, lines=9), *SIDEBAR]
    assert [h.text for h in document_of([], page, bookmarks=[("Did you know?", 1, 1)]).outline] == ["Did you know?"]


def test_a_box_across_the_column_is_part_of_the_body_unless_it_is_an_admonition():
    def kinds(words):
        page = [region(Label.TEXT, PROSE, y=100, lines=5), *boxed(region(Label.TEXT, words, y=200))]
        return [block.kind for block in document_of(page).blocks]

    assert kinds("Prune in winter.") == [BlockKind.PARAGRAPH, BlockKind.PARAGRAPH]
    assert kinds("Warning: prune only in winter.") == [BlockKind.PARAGRAPH, BlockKind.ASIDE]
