"""`pdf.blocks(start)` gives the body of `analyze`, a window of pages at a time."""

import gc
from itertools import islice

import pytest
import typst
from pdfs import PROSE
from regions import document_of, region

import edgelayout
from edgelayout import Label, Page, PageRangeError
from edgelayout.structure.stream import stream_blocks

PAGES = 60


@pytest.fixture(scope="module")
def book():
    """Its paragraphs run over the pages, and it has running lines, notes, lists and levels that only looks tell."""
    section = f"{PROSE * 3}#footnote[Sown in March.] {PROSE * 2}\n\n- Pears\n  - Comice\n- Plums\n\n{PROSE}\n\n"
    names = [a + b for a in ("Clay", "Loam", "Sand", "Peat", "Silt") for b in ("ford", "field", "hill", "wood")]
    source = (
        '#set page("a6", header: text(7pt)[The Orchard Book], numbering: "1")\n#set heading(bookmarked: false)\n'
        + "".join(f"{'==' if n % 4 else '='} {name}\n{section}" for n, name in enumerate(names))
    )
    return typst.compile(source.encode())


def plain_pages(count):
    regions = [region(Label.TEXT, f"Page {index} says: {PROSE}", lines=4) for index in range(count)]
    return document_of(*([one] for one in regions)).pages


@pytest.mark.slow
def test_the_stream_equals_the_whole_from_any_page(book):
    with edgelayout.open(book) as pdf:
        whole = pdf.analyze().blocks
        assert len(pdf) > 30 and any(len(block.places) > 1 for block in whole)
        assert tuple(pdf.blocks()) == whole
        for start in 1, 17, len(pdf) - 1:
            expected = [(b.kind, b.runs, b.places) for b in whole if b.places[-1].page >= start]
            assert [(b.kind, b.runs, b.places) for b in pdf.blocks(start)] == expected


@pytest.mark.parametrize("count", [1, 2, 5, 9, 10, 14, PAGES])
def test_each_page_is_analysed_once_and_gives_its_block(count):
    pages, asked = plain_pages(count), []

    def analyse(indices):
        asked.extend(indices)
        return [pages[index] for index in indices]

    assert [block.places[0].page for block in stream_blocks(analyse, count, 0, ())] == asked == [*range(count)]


def test_the_first_block_needs_only_pages_nearby():
    pages, asked = plain_pages(PAGES), []
    blocks = stream_blocks(lambda indices: [asked.append(at) or pages[at] for at in indices], PAGES, 30, ())
    assert not asked
    assert next(blocks).text.startswith("Page 30") and 26 <= min(asked) < max(asked) < 40


def test_pages_that_were_streamed_are_let_go():
    def analyse(indices):
        return [Page(index, 333.5, 792, (region(Label.TEXT, PROSE, lines=4),)) for index in indices]

    blocks = stream_blocks(analyse, 1000, 0, ())
    assert len([*islice(blocks, 300)]) == 300
    assert 0 < sum(isinstance(held, Page) and held.width == 333.5 for held in gc.get_objects()) < 100


def test_a_start_beyond_the_file_is_refused_at_once(book):
    with edgelayout.open(book) as pdf, pytest.raises(PageRangeError):
        pdf.blocks(len(pdf))


def test_a_paragraph_over_many_windows_is_one_block():
    lines = [region(Label.TEXT, f"and so on {'with pears and plums ' * 20}for row {n}", lines=9) for n in range(PAGES)]
    pages = document_of(*([line] for line in lines)).pages
    (block,) = stream_blocks(lambda indices: pages[indices.start : indices.stop], PAGES, 0, ())
    assert block.text == " ".join(line.text for line in lines)
    assert all(block.text[start:].startswith("and so on") for start in block.starts) and len(block.places) == PAGES
