"""Financial statements line up their figures by giving `$`, `%` and `)` columns of their own. This undoes that."""

import re

from edgelayout.regions.tags.grids import Slot, TaggedTable
from edgelayout.regions.tags.tree import TaggedPage
from edgelayout.results.figures import CURRENCY

_SIGN = re.compile(rf"(?P<currency>{CURRENCY})|[%)]+")
LEFT, RIGHT = -1, 1


def _is_figure(text: str) -> bool:
    """A dash, which stands for nought, counts as one."""
    return not any(map(str.isalpha, text))


def _find_signs(page: TaggedPage, table: TaggedTable) -> dict[int, int]:
    """The cells that hold only a sign, each with the side on which its figure stands.

    A column that has other text, such as the heading "Unit", is a real one, unless figures reach across it.
    """
    texts = {cell: page.text(words) for cell, words in table.words.items()}
    signs = {cell: sign for cell, text in texts.items() if (sign := _SIGN.fullmatch(text))}
    if not signs:
        return {}
    real, crossed = set[int](), set[int]()
    for cell, slot in table.slots.items():
        if len(slot.columns) == 1 and cell not in signs:
            real.update(slot.columns)
        elif len(slot.columns) > 1 and slot.rows.start and _is_figure(texts[cell]):
            crossed.update(slot.columns)
    width = table.shape[1]
    # As in "12 €".
    currency_follows = any(sign["currency"] and table.slots[cell].columns.stop == width for cell, sign in signs.items())
    return {
        cell: RIGHT if sign["currency"] and not currency_follows else LEFT
        for cell, sign in signs.items()
        if (real - crossed).isdisjoint(table.slots[cell].columns)
    }


def join_signs(page: TaggedPage, table: TaggedTable) -> TaggedTable:
    """Each sign goes into the cell of its figure, which then spans the columns of both."""
    if not (sides := _find_signs(page, table)):
        return table
    words, slots = dict(table.words), dict(table.slots)
    cell_at = {(slot.rows, column): cell for cell, slot in slots.items() for column in slot.columns}
    for sign, side in sides.items():
        rows, columns = slots[sign]
        figure = cell_at.get((rows, columns.stop if side == RIGHT else columns.start - 1))
        if figure is None or figure in sides or not _is_figure(page.text(table.words[figure])):
            continue
        first, second = (sign, figure) if side == RIGHT else (figure, sign)
        words[figure] = words[first] + words[second]
        slots[figure] = Slot(rows, range(slots[first].columns.start, slots[second].columns.stop))
        del words[sign], slots[sign]
    return TaggedTable(words, slots)
