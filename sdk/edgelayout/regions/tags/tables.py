"""Tables with the extent and the cells that their tags give them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, product

from edgelayout.regions.lines import LineJoiner
from edgelayout.regions.markers import split_marker
from edgelayout.regions.tags.grids import MAX_OVERLAP, TaggedTable, find_slots, without_spacing
from edgelayout.regions.tags.parts import Part, Typesetter
from edgelayout.regions.tags.signs import join_signs
from edgelayout.regions.tags.tree import UNTAGGED, Role, TagBlock, TaggedPage, around, follows
from edgelayout.results import HEADINGS, RUNNING_LABELS, Cell, Label, Styles, Table
from edgelayout.results.markup import plain_text

# Authors also lay pages out with tables. One that the page model does not see must have this many rows and columns.
LEAST_UNSEEN_ROWS, LEAST_UNSEEN_COLUMNS = 2, 3
# If two cells of a row each hold this many figures one under the other, the author typed several rows into one.
LEAST_STACKED_FIGURES = 2
# Each is compared with all of its page.
MAX_TABLES = 32


def _has_stacked_rows(page: TaggedPage, table: TaggedTable) -> bool:
    def is_stack(words: Sequence[int]) -> bool:
        if len(words) < LEAST_STACKED_FIGURES or any(map(str.isalpha, text := page.text(words))):
            return False
        return any(map(str.isdigit, text)) and len({page.block_of[word] for word in words}) >= LEAST_STACKED_FIGURES

    rows = [table.slots[cell].rows.start for cell, words in table.words.items() if is_stack(words)]
    return len(rows) > len(set(rows))


def _tagged_tables(page: TaggedPage) -> Iterator[TaggedTable]:
    """Those whose cells are where the tags say. A table that holds another is only a frame."""
    words: defaultdict[int, list[int]] = defaultdict(list)
    for word in sorted(range(len(page.block_of)), key=page.block_of.__getitem__):
        if (block := page.block_of[word]) != UNTAGGED:
            words[page.blocks[block].cell].append(word)
    runs = [(table, [*run]) for table, run in groupby(range(len(page.cells)), lambda cell: page.cells[cell].table)]
    for at, (number, members) in enumerate(runs):
        is_frame = any(other == number for other, _ in runs[:at][-2:] + runs[at + 1 : at + 3])
        own = {cell: words[cell] for cell in members if cell in words}
        if (
            own
            and not is_frame
            and (slots := find_slots(members, page.cells, {c: page.box(w) for c, w in own.items()}))
        ):
            tagged = TaggedTable(own, slots)
            table = without_spacing(join_signs(page, tagged))
            if table.shape[1] > 1 and not _has_stacked_rows(page, tagged):
                yield table


def _is_believed(page: TaggedPage, table: TaggedTable, words: set[int], touched: Sequence[Part]) -> bool:
    seen = [part for part in touched if part.found.label == Label.TABLE]
    if any(part.found.angle or part.table or part.found.label in RUNNING_LABELS for part in touched):
        return False
    # A header row that is repeated from the page before is an artifact, and in none of the cells.
    loose = [word for part in seen for word in part.words if word not in words]
    if any(page.block_of[word] == UNTAGGED or page.blocks[page.block_of[word]].cell != UNTAGGED for word in loose):
        return False
    # On slides, text boxes are laid over an empty grid.
    _, top, _, bottom = page.box([*words])
    if any(top < page.boxes[word].y1 and page.boxes[word].y0 < bottom for word in loose):
        return False
    # A form is one table in the tags, and several under their headings in print.
    if any(part.found.label in (HEADINGS if len(seen) > 1 else [Label.TITLE]) for part in touched):
        return False
    rows, columns = table.shape
    if 2 * sum(word in words for part in seen for word in part.words) > len(words):
        return True
    has_headings = any(page.blocks[page.block_of[word]].role == Role.HEADING for word in words)
    has_pictures = any(part.found.label == Label.PICTURE for part in touched)
    return rows >= LEAST_UNSEEN_ROWS and columns >= LEAST_UNSEEN_COLUMNS and not (has_headings or has_pictures)


def with_tables(page: TaggedPage, parts: Sequence[Part]) -> Sequence[Part]:
    """Each table takes its words from whichever regions have them. What else those have stays before or after it."""
    for table in islice(_tagged_tables(page), MAX_TABLES):
        ordered = [word for words in table.words.values() for word in words]
        words = set(ordered)
        touched = [part for part in parts if not words.isdisjoint(part.words)]
        if not _is_believed(page, table, words, touched):
            continue
        model = max(touched, key=lambda part: (part.found.label == Label.TABLE, len(part.words)))
        if len(touched) == 1 and len(model.words) == len(words) and model.found.label == Label.TABLE:
            model.table = table
            continue
        whole = model.with_words(page, ordered, Label.TABLE)
        inside = [part.found.box for part in touched if words.issuperset(part.words)]
        whole.found, whole.table = whole.found._replace(box=list(around([whole.found.box, *inside]))), table
        pieces = [whole]
        for part in touched:
            label = Label.TEXT if part.found.label == Label.TABLE else part.found.label
            for _, rest in groupby((w for w in part.words if w not in words), page.block_of.__getitem__):
                pieces.append(part.with_words(page, [*rest], label))
        pieces.sort(key=lambda piece: piece.found.box[1])
        parts = [new for part in parts for new in (pieces if part is touched[0] else () if part in touched else [part])]
    return parts


def _header_rows(page: TaggedPage, table: TaggedTable, seen: Table | None) -> int:
    """Most programs have no header cells, and others mark any first row. There, the table as it is `seen` decides."""
    count = min((slot.rows.start for cell, slot in table.slots.items() if not page.cells[cell].is_header), default=0)
    is_field = page.text(table.words[min(table.slots)]).endswith(":")
    if seen and (not count or is_field):
        foot = max((cell.bbox.y1 for cell in seen.cells if cell.row < seen.header_rows and cell.bbox), default=0)
        body = (slot for cell, slot in table.slots.items() if page.box(table.words[cell]).y0 >= foot - MAX_OVERLAP)
        count = min((slot.rows.start for slot in body), default=1)
    count = max((slot.rows.stop for slot in table.slots.values() if slot.rows.start < count), default=0)
    return count if count < table.shape[0] else 0


def _paragraphs(page: TaggedPage, words: Sequence[int]) -> list[tuple[TagBlock, list[int]]]:
    """A cell's words by their blocks. Blocks on one line, such as a sign and its figure, are one paragraph."""
    paragraphs: list[tuple[TagBlock, list[int]]] = []
    for at, run in groupby(words, page.block_of.__getitem__):
        own = list(run)
        if paragraphs and follows(page.boxes[paragraphs[-1][1][-1]], page.boxes[own[0]]):
            paragraphs[-1][1].extend(own)
        else:
            paragraphs.append((page.blocks[at], own))
    return paragraphs


def find_cells(page: TaggedPage, table: TaggedTable, seen: Table | None, styles: Styles, index: int) -> list[Cell]:
    """Row by row, covering each position once. `styles` has the page's links."""
    typesetter, header_rows = Typesetter(page), _header_rows(page, table, seen)
    joiner = LineJoiner(page.texts, [link for link in styles.links if isinstance(link, str)])
    cells = {
        (row, column): Cell(row, column, "", is_header=row < header_rows, page=index)
        for row, column in product(*map(range, table.shape))
    }
    for cell, (rows, columns) in table.slots.items():
        blocks = _paragraphs(page, table.words[cell])
        texts, codes = zip(*(joiner.join(*typesetter.set(page.lines(words))) for _, words in blocks), strict=True)
        depths = [
            block.level * (block.role == Role.ITEM and bool(split_marker(text)[0]))
            for (block, _), text in zip(blocks, texts, strict=True)
        ]
        is_header = rows.start < header_rows
        # Headings are broken by hand, to keep their columns narrow.
        runs = styles._replace(codes="\0".join(codes)).runs((" " if is_header else "\n").join(texts))
        for position in product(rows, columns):
            del cells[position]
        cells[rows.start, columns.start] = Cell(
            row=rows.start,
            column=columns.start,
            text=plain_text(runs),
            bbox=page.box(table.words[cell]),
            row_span=len(rows),
            column_span=len(columns),
            is_header=is_header,
            styled=() if all(run.is_plain for run in runs) else runs,
            page=index,
            depths=tuple(depths) if any(depths) and not is_header else (),
        )
    return [cells[position] for position in sorted(cells)]
