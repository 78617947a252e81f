"""Turn DocBank's word roles into regions, where the roles and the look of the page agree.

IN holds pdfs/ and a truth.json.gz whose pages have `words`: [text, x0, y0, x1, y1, role].
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path

from export.data.command import run
from export.data.content import PageContent, Word, read_content
from export.data.docbank_rows import MARGIN_TOLERANCE, MIN_PROSE_WORDS, UNKNOWN, Body, join_rows, role_of, word_roles
from export.data.floats import with_pictures, with_ruling
from export.data.lines import MARKER, MAX_ROW_GAP, TIGHT_LINE_GAP, Line, box_of, column_pieces, is_cut, join_words
from export.data.pageset import LabelledPage, read_pages
from export.data.regions import Region, labelled_pages
from export.data.running_lines import split_running_lines

CAPTION_LABEL = re.compile(r"(fig(ure|\.)?|table)\s*[\dIVX]+(\.\d+)*\s*([.:]|$)", re.IGNORECASE)
EQUATION_NUMBER = re.compile(r"\([A-Z]?[\d.]+[a-z]?\)")
REFERENCES_HEADING = re.compile(r"\d*(references|bibliography)")
PROSE_WORD = re.compile(r"[A-Za-z]?[a-z]{2,}")
LEAD_IN = re.compile(r"\b([Ww]e|[Ll]et|is|are|that|then)\b")
# Line heights. A paragraph's first line is indented by up to about three.
MAX_INDENT = 3.5
# A longer heading is a run-in one, or a role that has leaked into the text after it.
MAX_HEADING_ROWS = 3


def convert(folder: Path) -> Iterator[LabelledPage]:
    papers = defaultdict(list)
    for page in read_pages(folder):
        papers[folder / page["pdf"]].append(page)
    for pdf, pages in papers.items():
        contents = read_content(pdf)
        roles: dict[Word, str] = {}
        for labelled in pages:
            roles |= word_roles(contents[labelled["page"]].words, labelled["words"])
        numbers = {labelled["page"] for labelled in pages}
        yield from labelled_pages(pdf, contents, [r for r in find_regions(contents, roles) if r.page in numbers])


def find_regions(contents: Sequence[PageContent], roles: dict[Word, str]) -> list[Region]:
    regions, lines = split_running_lines(contents, [line for page in contents for line in join_words(page.words)])
    rows = join_rows(lines)
    body = Body.of(rows)
    role = _row_roles(rows, roles)
    units = [
        (label, unit)
        for (name, _), group in groupby(rows, key=lambda row: (role[row], row.page))
        for label, unit in _units(name, list(group), body)
    ]
    unexplained = [row for label, unit in units if label is None for row in unit]
    figure_captions = []
    for label, unit in units:
        first = unit[0]
        is_caption = CAPTION_LABEL.match(first.text)
        # Prose of unknown class is kept as a doubtful region, so that no picture takes it for lettering.
        is_body = len(first.words) >= MIN_PROSE_WORDS and _is_prose(unit) and body.has_size_of(first)
        if label or is_caption or is_body:
            # A paragraph's end is plain to see. Anything else may go on in an unexplained row that touches it.
            doubtful = label not in ("text", "section-header") and is_cut(unit, unexplained)
            regions.append(Region(None if doubtful else label, first.page, box_of(unit)))
            if is_caption and first.letters.startswith("fig"):
                figure_captions.append(regions[-1])
    return with_pictures(contents, with_ruling(contents, regions), figure_captions)


def _row_roles(rows: Sequence[Line], roles: dict[Word, str]) -> dict[Line, str]:
    """Each row's role, corrected where DocBank has no rule for what LaTeX adds: labels, numbers and headings."""
    role = {row: role_of(row, roles) for row in rows}
    for row in rows:
        if REFERENCES_HEADING.fullmatch(row.letters):
            role[row] = "section"
        elif role[row] == "section" and roles.get(row.words[-1]) != "section":
            role[row] = UNKNOWN
    for previous, row in pairwise(rows):
        if role[row] == "caption" and CAPTION_LABEL.match(previous.text) and row.is_near(previous.box):
            role[previous] = "caption"
        is_number = EQUATION_NUMBER.fullmatch(row.text) and role[row] == UNKNOWN
        if is_number and role[previous] == "equation":
            role[row] = "equation"
    return role


def _units(role: str, rows: list[Line], body: Body) -> Iterator[tuple[str | None, list[Line]]]:
    """The regions in a run of rows with one role, and with no label the rows that are in none."""
    match role:
        case "title":
            yield from (("title" if rows[0].page == 0 else None, piece) for piece in column_pieces(rows))
        case "section":
            for piece in column_pieces(rows, TIGHT_LINE_GAP):
                for heading in _cut_before(piece, [row for row in piece if _is_marked(row)]):
                    yield "section-header" if len(heading) <= MAX_HEADING_ROWS else None, heading
        case "caption":
            for piece in column_pieces(rows):
                for caption in _cut_before(piece, [row for row in piece if CAPTION_LABEL.match(row.text)]):
                    yield "caption" if CAPTION_LABEL.match(caption[0].text) else None, caption
        case "equation":
            yield from _formulas(rows, body)
        case "table":
            yield "table" if _is_one_table(rows) else None, rows
        case "reference" | "list":
            for piece in column_pieces(rows):
                yield from _list_items(piece)
        case "footnote":
            for piece in column_pieces(rows):
                notes = _cut_before(piece, [row for row in piece if _opens_note(row)])
                yield from (("footnote" if _opens_note(note[0]) else None, note) for note in notes)
        case "abstract" | "author" | "date":
            for piece in column_pieces(rows, TIGHT_LINE_GAP):
                yield "text", piece
        case _:
            for piece in column_pieces(rows):
                yield from _paragraphs(piece, body)


def _cut_before(rows: Sequence[Line], starts: Sequence[Line]) -> list[list[Line]]:
    cuts = sorted({0, len(rows), *map(rows.index, starts)})
    return [list(rows[start:end]) for start, end in pairwise(cuts)]


def _is_marked(row: Line) -> bool:
    first = row.words[0].text
    return bool(MARKER.fullmatch(first)) and not first.isalpha()


def _opens_note(row: Line) -> bool:
    return not row.text[0].isalpha() and row.text[0] not in "(["


def _is_one_table(rows: Sequence[Line]) -> bool:
    down = sorted(rows, key=lambda row: row.box.y0)
    return len(rows) > 2 and all(b.box.y0 - a.box.y1 <= MAX_ROW_GAP * b.height for a, b in pairwise(down))


def _formulas(rows: list[Line], body: Body) -> Iterator[tuple[str | None, list[Line]]]:
    """Stacked equations with a number each are separate formulas to some annotators and one to others."""
    box = box_of(rows)
    numbers = sum(bool(EQUATION_NUMBER.fullmatch(row.words[-1].text)) for row in rows)
    is_display = not body.starts_at_margin(min(rows, key=lambda row: row.box.x0)) or numbers == 1
    is_compact = box.height <= MAX_ROW_GAP * sum(row.box.height for row in rows)
    yield "formula" if numbers <= 1 and is_display and is_compact else None, rows


def _list_items(rows: list[Line]) -> Iterator[tuple[str | None, list[Line]]]:
    """Items start with a marker left of the hanging text or, in an unnumbered bibliography, just left of it."""
    hang = max(row.box.x0 for row in rows)
    starts = [row for row in rows if hang - row.box.x0 > MARGIN_TOLERANCE] or list(filter(_is_marked, rows))
    for item in _cut_before(rows, starts):
        aligned = all(abs(row.box.x0 - hang) <= MARGIN_TOLERANCE for row in item[1:])
        is_plain = hang - box_of(rows).x0 <= 2 * MAX_INDENT * rows[0].height
        opens = item[0] in starts and (len(item) > 1 or _is_marked(item[0]))
        yield "list-item" if opens and aligned and is_plain else None, item


def _paragraphs(rows: list[Line], body: Body) -> Iterator[tuple[str | None, list[Line]]]:
    """Only justified rows of the body's measure and size are trusted to be prose."""
    starts = [
        row
        for previous, row in pairwise(rows)
        if not (body.ends_at_margin(previous) and body.starts_at_margin(row))
        or (EQUATION_NUMBER.fullmatch(previous.words[-1].text) and not _is_prose([previous]))
    ]
    for paragraph in _cut_before(rows, starts):
        first = paragraph[0]
        if len(paragraph) == 1:
            # A lone row could be a heading or the start of a list item, unless it is part of a sentence.
            in_sentence = first.text[0].islower() or first.text.endswith(",") or LEAD_IN.search(first.text)
            shaped = (
                bool(in_sentence) and body.starts_within(first, MAX_INDENT * first.height) and not _is_marked(first)
            )
        else:
            shaped = first.box.x0 - paragraph[1].box.x0 <= MAX_INDENT * first.height
        sized = all(body.has_size_of(row) for row in paragraph if _is_prose([row]))
        is_text = shaped and sized and _is_prose(paragraph) and not CAPTION_LABEL.match(first.text)
        yield "text" if is_text else None, paragraph


def _is_prose(rows: Sequence[Line]) -> bool:
    in_words = sum(len(word) for row in rows for word in PROSE_WORD.findall(row.text))
    return 2 * in_words > sum(len(row.letters) for row in rows)


if __name__ == "__main__":
    run(convert, __doc__)
