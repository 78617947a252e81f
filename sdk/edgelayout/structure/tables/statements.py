"""A value belongs to the row on whose baseline it is printed, however tightly the rows are set."""

from collections.abc import Sequence

from edgelayout.structure.tables.features import OPEN_ENDS, is_figure
from edgelayout.structure.tables.phrases import Phrase, PhraseLine

# With the space before it and a ragged edge, a word needs this much more than its width, in ems.
WORD_ROOM_EM = 1.0

_NIL = frozenset(["-", "–", "—", "$ -", "$ –", "$ —"])


def _values(line: PhraseLine) -> dict[int, str]:
    return {
        phrase.first: phrase.text for phrase in line if phrase.first and (phrase.text in _NIL or is_figure(phrase.text))
    }


def _is_open(label: Phrase) -> bool:
    return label.words[-1].text in OPEN_ENDS or label.text[-1] in ",-/("


def _qualifies(upper: str, lower: str) -> bool:
    """As an error in brackets does, a share under a count, or the end of a range."""
    is_range = upper not in _NIL and upper[-1] in "-–/,±"
    return is_range or lower[0] in "([±" or lower.endswith("%") != upper.endswith("%")


def begins_entry(line: PhraseLine, row: Sequence[PhraseLine], labels_end: float) -> bool:
    """Whether `line` has values of its own, and so cannot go on with the lines of `row`.

    No text of the first column reaches past `labels_end`.
    """
    if not (values := _values(line)):
        return False
    above = {column: text for upper in row for column, text in _values(upper).items()}
    label, last_label = line[0], next((upper[0] for upper in reversed(row) if not upper[0].first), None)
    has_own_label = not label.first and label.text[0].isupper() and not (last_label and _is_open(last_label))
    if stacked := [(above[column], text) for column, text in values.items() if column in above]:
        apart = sum(not _qualifies(*pair) for pair in stacked)
        return has_own_label or apart >= (2 if label.first else 1)
    # The line above is the heading of a group if this one's first word would have fitted on it.
    is_under_heading = last_label and all(len(upper) == 1 and not upper[0].first for upper in row)
    if not (has_own_label and last_label and is_under_heading):
        return False
    return last_label.x1 + label.words[0].x1 - label.x0 + WORD_ROOM_EM < labels_end
