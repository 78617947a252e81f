"""Tables as pages also show them: cut by a page break, without styles, stretched, scanned or stacked."""

import random
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from export.models.tables.examples import TrueTable
from export.models.tables.owners import NO_CELL


def _only(table: TrueTable, is_kept: NDArray[np.bool_], top: float, bottom: float) -> TrueTable:
    """Those words, and what is drawn between the two heights."""
    printed, kept = table.printed, np.flatnonzero(is_kept).tolist()
    starts = [0, *accumulate(len(word) + 1 for word in printed.words)]
    shapes = printed.shapes.reshape(-1, 6)
    shapes = shapes[(shapes[:, 3] >= top) & (shapes[:, 1] <= bottom)]
    shapes[:, 1:4:2] = shapes[:, 1:4:2].clip(top, bottom)
    return table._replace(
        printed=printed._replace(
            words=[printed.words[word] for word in kept],
            boxes=printed.boxes[kept],
            segments=np.asarray(printed.segments)[kept],
            shapes=shapes,
        ),
        styles="\0".join(table.styles[starts[word] : starts[word + 1] - 1] for word in kept) if table.styles else "",
        owners=table.owners[kept],
    )


def cut(table: TrueTable, rng: random.Random) -> TrueTable:
    """What lies before or after a page break, which may fall within a row."""
    boxes, rows = table.printed.boxes, np.where(table.owners == NO_CELL, -1, table.cells[table.owners, 0])
    # Where the header is not known, it is taken to be no deeper than this.
    body = 2 if table.header_rows is None else table.header_rows
    if table.printed.angle or rows.max() <= body:
        return table
    row, margin = rng.randint(max(body, 1), rows.max()), table.printed.font_size / 4
    tops = boxes[rows >= row, 1]
    y = rng.choice(boxes[rows == row, 1].tolist() or [tops.min()]) if rng.random() < 0.25 else tops.min()
    is_below = boxes[:, 1] + boxes[:, 3] > 2 * y
    if rng.random() < 0.25 and row > body and not is_below.all():
        return _only(table, ~is_below, -np.inf, y + margin)
    return _only(table, is_below, y - 2 * margin, np.inf)._replace(header_rows=0)


def plain(table: TrueTable) -> TrueTable:
    """As a scan is read, or a font that does not say that it is bold."""
    return table._replace(styles="")


def stretched(table: TrueTable, rng: random.Random) -> TrueTable:
    """As in a narrower or wider font, with more or less space between the lines."""
    printed, factors = table.printed, np.tile([rng.uniform(0.85, 1.2), rng.uniform(0.9, 1.3)], 2)
    if printed.angle:
        return table
    boxes, shapes = printed.boxes * factors, printed.shapes.reshape(-1, 6) * [*factors, 1, 1]
    margin = (boxes[:, 3] - boxes[:, 1]) * (1 - rng.uniform(0.9, 1.1) / factors[1]) / 2
    boxes[:, 1::2] += margin[:, None] * [1, -1]
    return table._replace(printed=printed._replace(boxes=boxes, shapes=shapes))


def scanned(table: TrueTable, rng: random.Random) -> TrueTable:
    """As an OCR layer has it: uneven boxes, a slight slant, no styles, and most often no rules.

    Without rules, the lines of a row must show by themselves that they belong together.
    """
    printed, noise = table.printed, np.random.default_rng(rng.getrandbits(32))
    em, boxes = printed.font_size, printed.boxes
    boxes = boxes + em * noise.normal(0, rng.uniform(0.01, 0.05), boxes.shape)
    boxes[:, 1::2] += em * rng.uniform(-0.25, 0.25) * (boxes[:, :1] - boxes[:, 0].mean()) / (np.ptp(boxes[:, 0]) + em)
    is_terse = len(printed.words) < 2 * len(table.cells)
    shapes = printed.shapes[:0] if is_terse else printed.shapes
    return table._replace(printed=printed._replace(boxes=boxes, shapes=shapes), styles="")


def stacked(tables: Sequence[TrueTable], rng: random.Random) -> TrueTable:
    """Typeset tables under each other, as one region."""
    boxes, shapes, segments, owners, cells, parts = [], [], [], [], [], []
    y, row, cell, segment, is_flush = 0.0, 0, 0, 0, rng.random() < 0.7
    for table in tables:
        printed = table.printed
        extent = np.vstack([printed.boxes, printed.shapes[:, :4]])
        shift = np.tile([0 if is_flush else -extent[:, 2].max() / 2, y - extent[:, 1].min()], 2)
        boxes.append(printed.boxes + shift)
        shapes.append(printed.shapes + np.append(shift, [0, 0]))
        segments.append(np.add(printed.segments, segment))
        owners.append(np.where(table.owners == NO_CELL, NO_CELL, table.owners + cell))
        cells.append(table.cells + np.array([row, 0, row, 0]))
        parts.append(row)
        y += np.ptp(extent[:, 1::2]) + rng.uniform(0.3, 2.5)
        row, cell, segment = cells[-1][:, 2].max() + 1, cell + len(table.cells), segments[-1][-1] + 1
    printed = tables[0].printed._replace(
        words=[word for table in tables for word in table.printed.words],
        boxes=np.vstack(boxes),
        segments=np.concatenate(segments).astype(np.int32),
        shapes=np.vstack(shapes),
    )
    styles = "\0".join(table.styles for table in tables)
    return TrueTable(printed, styles, np.concatenate(owners), np.vstack(cells), None, tuple(map(int, parts[1:])))
