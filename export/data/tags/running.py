"""Page headers and footers: text at the edge of the page that the tags leave out of the document."""

from collections.abc import Iterator, Sequence

from export.data.boxes import Box
from export.data.content import ARTIFACT, PageContent, Word
from export.data.lines import TIGHT_LINE_GAP, Line, box_of, join_words
from export.data.regions import Region
from export.data.tags.blocks import style_of
from export.data.tags.text import LARGE

# Share of the page's height.
EDGE_BAND = 0.14
# Characters. Longer text at the edge is more likely a note that lost its tag.
MAX_RUNNING_LENGTH = 250
# Line heights. Untagged text this close above a table is its header row, repeated from the page before.
MAX_HEADER_ROW_GAP = 1.0


def running_regions(
    page: int,
    content: PageContent,
    untagged: Sequence[Word],
    tagged: Sequence[Box],
    tables: Sequence[Box],
    body_size: float,
) -> Iterator[Region]:
    """`tagged` has the boxes of the page's tagged text, and `tables` those of its tables."""
    height = content.box.height
    for piece in _pieces(join_words(untagged)):
        box, text = box_of(piece), " ".join(line.text for line in piece)
        beside = [other for other in tagged if other.clipped(box).width > 0]
        if box.y1 < EDGE_BAND * height and all(other.y0 > box.y0 for other in beside):
            label = "page-header"
        elif box.y0 > (1 - EDGE_BAND) * height and all(other.y1 < box.y1 for other in beside):
            label = "page-footer"
        else:
            continue
        is_sound = (
            len(text) <= MAX_RUNNING_LENGTH
            and any(map(str.isalnum, text))
            and not any(box.gap(table) <= MAX_HEADER_ROW_GAP * piece[0].height for table in tables)
        )
        extra: dict[str, object] = {"text": text}
        if any(word.mark != ARTIFACT for line in piece for word in line.words):
            extra["alternatives"] = ["text", "section-header" if label == "page-header" else "footnote"]
        elif style_of(piece[0].words).size > LARGE * body_size and label == "page-header":
            extra["alternatives"] = ["section-header", "title"]
        yield Region(label if is_sound else None, page, box, extra)


def _pieces(lines: Sequence[Line]) -> list[list[Line]]:
    """By position, since a header's fields are often drawn out of order."""
    pieces: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: (round(line.box.y1), line.box.x0)):
        near = [piece for piece in pieces if any(_adjoins(line, other) for other in piece[-3:])]
        pieces = [piece for piece in pieces if piece not in near]
        pieces.append([*(other for piece in near for other in piece), line])
    return sorted(pieces, key=lambda piece: (round(piece[0].box.y1), piece[0].box.x0))


def _adjoins(line: Line, other: Line) -> bool:
    if line.box.shares_line_with(other.box):
        return line.box.gap(other.box) <= line.height
    return line.is_near(other.box, TIGHT_LINE_GAP)
