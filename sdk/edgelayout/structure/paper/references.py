"""The entries of the list of references."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import mode

from edgelayout.regions.lines import LineJoiner
from edgelayout.results import Label, Reference, Role
from edgelayout.structure.paper.labels import MARKER, REFERENCES, label_end
from edgelayout.structure.paper.lines import TaggedLine, joined, places_of
from edgelayout.structure.paper.network import Predictions

# A marker is no wider than this, and no further from its entry.
MOST_MARKER_EM = 5
# An author, a year and a few words. A shorter text is the end of the entry before it.
LEAST_CHARACTERS = 22
# A list is not interrupted by more lines than this. One without a heading has more entries than a page has footnotes.
MOST_GAP_LINES, LEAST_UNLABELLED_ENTRIES = 12, 6


def with_loose_markers(lines: Sequence[TaggedLine]) -> list[TaggedLine]:
    """Markers that stand far from their entries can come as a region of their own. Each goes before its line."""
    is_loose = [line.region.bbox.width < MOST_MARKER_EM * line.size and MARKER.fullmatch(line.text) for line in lines]
    rest = [line for line, loose in zip(lines, is_loose, strict=True) if not loose]
    for marker in (line for line, loose in zip(lines, is_loose, strict=True) if loose):
        middle = (marker.box.y0 + marker.box.y1) / 2
        for at, line in enumerate(rest):
            if line.box.y0 < middle < line.box.y1 and 0 < line.box.x0 - marker.box.x1 < MOST_MARKER_EM * line.size:
                text, styles = f"{marker.text} {line.text}", f"{marker.styles}\0{line.styles}"
                boxes, roles = (*marker.boxes, *line.boxes), (*marker.roles, *line.roles)
                rest[at] = replace(
                    line, text=text, styles=styles, boxes=boxes, roles=roles, box=line.box._replace(x0=marker.box.x0)
                )
                break
    return rest


def reference_lines(predictions: Predictions, start: int) -> list[TaggedLine]:
    """From the page `start` on. What cites a work before the list begins is a footnote, or a line of the contents."""
    lines = [line for line in predictions if line.page >= start]
    found = [at for at, line in enumerate(lines) if predictions[line].part == Role.REFERENCE]
    breaks = [n for n, at in enumerate(found) if not n or at - found[n - 1] > MOST_GAP_LINES]
    for first, end in pairwise([*breaks, len(found)]):
        run = [lines[at] for at in found[first:end]]
        before = lines[max(found[first] - MOST_GAP_LINES, 0) : found[first] + 1]
        entries = sum(predictions[line].begins for line in run)
        if entries >= LEAST_UNLABELLED_ENTRIES or any(label_end(REFERENCES, line) for line in before):
            return [lines[at] for at in found[first:]]
    return [lines[at] for at in found if lines[at].region.label != Label.FOOTNOTE]


def split_references(lines: Sequence[TaggedLine], predictions: Predictions) -> tuple[Reference, ...]:
    """A supplement can print the whole list again, so an entry with the same marker and text counts once."""
    starts = [at for at, line in enumerate(lines) if predictions[line].begins]
    is_marked = 2 * sum(bool(MARKER.match(lines[at].text)) for at in starts) > len(starts)
    if is_marked:  # by numbers or by keys, of which the other kind is a part of an entry, as "[physics]" is
        is_number = {
            at: not any(map(str.isalpha, found[1])) for at in starts if (found := MARKER.match(lines[at].text))
        }
        usual = mode(is_number.values())
        starts = [at for at in is_number if is_number[at] == usual]
    else:  # a link such as "Publisher Full Text" can stand apart like an entry
        ends = pairwise([*starts, len(lines)])
        starts = [at for at, end in ends if sum(len(line.text) for line in lines[at:end]) >= LEAST_CHARACTERS]
    joiner, references = LineJoiner([line.text for line in lines]), dict[object, Reference]()
    for first, end in pairwise([*starts, len(lines)]):
        marker = MARKER.match(lines[first].text) if is_marked else None
        own = [lines[first].cut(marker.end() if marker else 0), *lines[first + 1 : end]]
        if text := joined(own, joiner)[0].strip():
            reference = Reference(text, marker[1] if marker else "", places_of(own))
            references.setdefault((reference.marker, text) if marker else first, reference)
    numbers = [reference.marker.strip("[]().- ") for reference in references.values()]
    # Columns can have been read out of turn.
    if all(map(str.isdecimal, numbers)) and len(set(numbers)) == len(numbers):
        return tuple(
            entry
            for _, entry in sorted(zip(map(int, numbers), references.values(), strict=True), key=lambda pair: pair[0])
        )
    return tuple(references.values())
