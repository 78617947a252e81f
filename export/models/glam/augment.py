"""Variations of a page that leave its labels true.

The order of the content stream needs none: the graph does not depend on it.
"""

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from edgelayout import _core
from edgelayout.boxes import Boxes, grown, intersections, turned
from export.models.glam.draft import Draft, contents
from export.models.glam.examples import Example

BLACK, GREY = 0xFF000000, 0xFF808080
RUNNING = ("page-header", "page-footer")


def _turn_region(draft: Draft, chosen: int, angle: int, left: float, top: float) -> None:
    """Sets a region sideways, with its top left corner at a new place."""
    glyphs_in, shapes_in = contents(draft, chosen)
    sine = 1 if angle == 90 else -1
    corner = turned(draft.boxes[chosen, None], (0, sine, -sine, 0, 0, 0))[0]
    matrix = (0, sine, -sine, 0, left - corner[0], top - corner[1])
    glyphs, origins, shapes = draft.views()
    origins[glyphs_in] = turned(np.tile(origins[glyphs_in], 2), matrix)[:, :2]
    for boxes, rows in ((glyphs, glyphs_in), (shapes, shapes_in), (draft.boxes, np.arange(len(draft.boxes)) == chosen)):
        boxes[rows] = turned(boxes[rows], matrix)
    spans = np.unique(draft.glyphs["span"][glyphs_in])
    draft.spans["angle"][spans] += angle


def _turn_running_lines(draft: Draft, rng: np.random.Generator) -> None:
    """A page with a sideways table keeps its running lines, which the upright table then has at its sides."""
    angle = int(rng.choice([90, 270]))
    draft.transform(0, 1, 40)
    draft.size[0] += 80
    for chosen, label in enumerate(draft.labels):
        x0, y0, x1, y1 = draft.boxes[chosen]
        if label in RUNNING and y1 - y0 < 30 and x1 - x0 < draft.size[1]:
            at_right = (label == RUNNING[0]) == (angle == 90)
            left = rng.uniform(8, 12) + at_right * (draft.size[0] - 50)
            _turn_region(draft, chosen, angle, left, x0 / draft.size[0] * (draft.size[1] - (x1 - x0)))


def _turn_table(draft: Draft, rng: np.random.Generator) -> None:
    """Makes room below a table that has the page's width to itself, and sets it sideways."""
    chosen = draft.labels.index("table")
    x0, y0, x1, y1 = draft.boxes[chosen].tolist()
    beside = (draft.boxes[:, 1] < y1) & (draft.boxes[:, 3] > y0)
    if beside.sum() > 1 or y1 - y0 > x1 - x0:
        return
    room = (x1 - x0) - (y1 - y0)
    glyphs, origins, shapes = draft.views()
    for points in (glyphs, origins, shapes, draft.boxes):
        points[points[:, 1] > y1 + 2, 1::2] += room
    draft.size[1] += room
    _turn_region(draft, chosen, int(rng.choice([90, 270, 270])), x0 + room * rng.random(), y0)


def _drop_region(draft: Draft, chosen: int) -> None:
    glyphs_in, shapes_in = contents(draft, chosen)
    box = grown(draft.boxes[chosen, None], 1)
    x0, y0, x1, y1 = box[0]
    touched = intersections(grown(draft.boxes, -1.5), box)[:, 0] > 0
    # A caption without its figure would be plain text.
    if (
        touched.sum() == 1
        and touched[chosen]
        and not ("caption" in draft.labels and draft.labels[chosen] in ("picture", "table"))
    ):
        draft.keep(~glyphs_in, ~shapes_in, ~touched)
        if draft.image is not None:
            xs, ys = draft.pixel_centres(0), draft.pixel_centres(1)
            draft.image[np.ix_((ys >= y0) & (ys <= y1), (xs >= x0) & (xs <= x1))] = 255


def _shift_bands(draft: Draft, rng: np.random.Generator) -> None:
    """Cuts the page at white lines, changes the spaces between the bands, and may swap two runs of them."""
    order = np.argsort(draft.boxes[:, 1])
    tops, reach = draft.boxes[order, 1], np.maximum.accumulate(draft.boxes[order, 3])
    breaks = np.flatnonzero(tops[1:] > reach[:-1] + 0.5)
    if len(breaks) < 2:
        return
    cuts, gaps = (tops[breaks + 1] + reach[breaks]) / 2, tops[breaks + 1] - reach[breaks]
    shifts = np.cumsum([0, *(np.minimum(gaps, 20) * (rng.uniform(-0.3, 0.4) + rng.normal(0, 0.06, len(gaps))))])
    first_labels = [draft.labels[order[at + 1]] for at in breaks]
    last_labels = [draft.labels[order[at]] for at in breaks]
    # Where one thing ends and the next does not depend on it.
    free = [
        i
        for i, (above, below) in enumerate(zip(last_labels, first_labels, strict=True))
        if above not in ("section-header", "title", "caption", "footnote", "page-footer")
        and below not in ("caption", "title", "page-header")
    ]
    if len(free) >= 3 and rng.random() < 0.5:
        a, b, c = np.sort(rng.choice(free, 3, replace=False))
        if first_labels[b] not in ("footnote", *RUNNING) and last_labels[b] not in RUNNING:
            shifts[:] = 0
            shifts[a + 1 : b + 1] = cuts[c] - cuts[b]
            shifts[b + 1 : c + 1] = cuts[a] - cuts[b]
    draft.resize(1, draft.size[1] + shifts[-1], lambda ys: ys + shifts[np.searchsorted(cuts, ys)])
    glyphs, origins, shapes = draft.views()
    moves = shifts[np.searchsorted(cuts, origins[:, 1])].astype(np.float32)
    for column in (glyphs[:, 1], glyphs[:, 3], origins[:, 1]):
        column += moves
    for boxes in (shapes, draft.boxes):
        boxes[:, 1::2] += shifts[np.searchsorted(cuts, (boxes[:, 1] + boxes[:, 3]) / 2)][:, None]


def _draw_formulas(draft: Draft, rng: np.random.Generator) -> None:
    """Word processors and web pages set a formula as an image, or as outlines."""
    as_image = rng.random() < 0.5
    for chosen in (at for at, label in enumerate(draft.labels) if label == "formula"):
        glyphs_in, shapes_in = contents(draft, chosen)
        boxes = draft.boxes[chosen, None] if as_image else grown(draft.views()[0][glyphs_in], -0.4)
        drawn = np.zeros(len(boxes), _core.SHAPE)
        structured_to_unstructured(drawn["box"], copy=False)[:] = boxes
        drawn["color"], drawn["flags"] = (GREY, _core.IMAGE) if as_image else (BLACK, _core.FILLED)
        draft.keep(~glyphs_in, ~(shapes_in & as_image), np.ones(len(draft.labels), bool))
        draft.shapes = np.concatenate([draft.shapes, drawn])


def _open_leading(draft: Draft, rng: np.random.Generator) -> None:
    """Up to double spacing. An exponent moves with the nearest baseline that has a line's worth of glyphs."""
    glyphs, origins, shapes = draft.views()
    levels, counts = np.unique(origins[:, 1].round(), return_counts=True)
    if len(baselines := levels[counts >= 6]) < 4:
        return
    stretch = rng.uniform(0.15, 0.8)

    def move(ys: Boxes) -> Boxes:
        nearest = baselines[np.searchsorted((baselines[1:] + baselines[:-1]) / 2, ys)]
        moves: Boxes = stretch * (nearest - baselines[0])
        return moves

    moves = move(origins[:, 1])
    for chosen, box in enumerate(draft.boxes):
        own = moves[contents(draft, chosen)[0]]
        box[1::2] += (own.min(), own.max()) if len(own) else move(box[1::2])
    shapes[:, 1::2] += move(shapes[:, 1::2])
    for column in (glyphs[:, 1], glyphs[:, 3], origins[:, 1]):
        column += moves
    draft.size[1] += stretch * (baselines[-1] - baselines[0])


def _restyle(draft: Draft, rng: np.random.Generator) -> None:
    spans = draft.spans
    chance = rng.random()
    if chance < 0.1:  # as where font names say nothing
        spans["flags"] &= ~np.uint32(_core.BOLD | _core.ITALIC)
    elif chance < 0.15:
        spans["flags"] ^= np.where(spans["flags"] & _core.BOLD, _core.BOLD | _core.ITALIC, 0).astype(np.uint32)
    chance = rng.random()
    if chance < 0.2:
        spans["color"] = BLACK
    elif chance < 0.3:
        spans["color"][spans["flags"] & _core.BOLD > 0] = BLACK | int(rng.integers(1 << 24))


def _resize(draft: Draft, rng: np.random.Generator) -> None:
    """Wider or narrower type, and other margins."""
    zoom = rng.uniform(0.85, 1.15)
    draft.spans["size"] *= zoom
    for axis, scale in enumerate((zoom * rng.uniform(0.9, 1.1), zoom)):
        room = np.array([draft.boxes[:, axis].min(), draft.size[axis] - draft.boxes[:, axis + 2].max()])
        before, after = np.clip(room, 0, 80) * rng.uniform(-0.5, 0.5, 2)
        draft.transform(axis, scale, before)
        draft.resize(axis, draft.size[axis] * scale + before + after, np.poly1d([scale, before]))


def augment(example: Example, rng: np.random.Generator) -> Example:
    if not example.labels:
        return example
    draft = Draft(example)
    if len(draft.labels) > 2 and rng.random() < 0.3:
        _drop_region(draft, int(rng.integers(len(draft.labels))))
    # Without this, the outermost line of nearly every page would be a running one.
    if rng.random() < 0.12 and not set(draft.labels) <= set(RUNNING):
        for chosen in reversed([at for at, label in enumerate(draft.labels) if label in RUNNING]):
            _drop_region(draft, chosen)
    is_whole = not (example.page.get("partial") or "only" in example.page)
    if is_whole and rng.random() < 0.6:
        _shift_bands(draft, rng)
    # The rest would need the page drawn anew for the visual branch.
    if draft.image is None:
        if is_whole and "table" in draft.labels and (chance := rng.random()) < 0.16:
            (_turn_table if chance < 0.08 else _turn_running_lines)(draft, rng)
        elif "formula" in draft.labels and rng.random() < 0.2:
            _draw_formulas(draft, rng)
        elif is_whole and not {"formula", "picture", "table"} & set(draft.labels) and rng.random() < 0.1:
            _open_leading(draft, rng)
    _restyle(draft, rng)
    if "only" not in example.page:
        _resize(draft, rng)
    width, height = np.maximum(draft.size, 1).tolist()
    content = _core.Content(width, height, draft.glyphs, draft.spans, draft.shapes)
    return Example(example.page, content, draft.boxes, draft.labels, draft.alternatives, draft.image)
