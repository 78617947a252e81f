"""The mix of made-up tables, and what any of them may have: a title, a note, and cells that span."""

import random
from dataclasses import replace

from export.models.tables import figures, worded
from export.models.tables.contents import Contents, Entry, Writer, compacted

# With the odds of each.
KINDS = {
    worded.excerpt: 1.8, worded.wordy: 2.2, worded.clauses: 0.5, worded.fields: 0.7, worded.records: 1.2,
    worded.boxed_lists: 0.5, figures.statement: 1.6, figures.measurements: 3.4, figures.regression: 0.25,
    figures.matrix: 0.5, figures.invoice: 0.35,
}  # fmt: skip
TITLED_SHARE, NOTED_SHARE, MERGED_SHARE = 0.06, 0.04, 0.07


def _merged(contents: Contents, rng: random.Random) -> Contents:
    """Some cells of the body take in their neighbours, as only a grid can show."""
    cells = {(entry.row, entry.column): entry for entry in contents.entries}
    body = [place for place in cells if place[0] >= (contents.header_rows or 0)]
    for row, column in rng.sample(body, min(len(body), rng.randint(1, 4))):
        rows, columns = rng.choice([(1, 2), (1, 2), (1, 3), (1, 4), (2, 1), (3, 1), (2, 2)])
        places = [(row + down, column + across) for down in range(rows) for across in range(columns)]
        if all(place in cells and cells[place].rows == cells[place].columns == 1 for place in places):
            first, *_ = [cells.pop(place) for place in places]
            cells[row, column] = replace(first, rows=rows, columns=columns)
    return contents._replace(entries=list(cells.values()), rulings=("grid", "grid", "grid", "tiles", "boxes"))


def write(writer: Writer, rng: random.Random) -> Contents:
    contents = rng.choices(list(KINDS), list(KINDS.values()))[0](writer, rng)
    if not contents.is_statement and not contents.rulings and rng.random() < MERGED_SHARE:
        contents = _merged(contents, rng)
    entries, header_rows = contents.entries, contents.header_rows
    if entries and header_rows is not None and not contents.is_statement:
        width, height = max(e.column + e.columns for e in entries), max(e.row + e.rows for e in entries)
        if rng.random() < NOTED_SHARE:
            entries = [*entries, Entry(height, 0, writer.text(rng, 0.7, 1), columns=width, role="note")]
        if rng.random() < TITLED_SHARE * (1 if header_rows else 2):
            title = Entry(0, 0, writer.text(rng, 0.4, 0.9), columns=width)
            entries, header_rows = [title, *(replace(e, row=e.row + 1) for e in entries)], header_rows + 1
    entries, header_rows = compacted(entries, header_rows)
    return contents._replace(entries=entries, header_rows=header_rows)
