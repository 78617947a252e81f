"""Which lines name the authors."""

import re
from collections.abc import Sequence

from edgelayout.results import Role
from edgelayout.structure.paper.labels import INSTITUTION
from edgelayout.structure.paper.lines import TaggedLine, is_below, same_size
from edgelayout.structure.paper.names import address_start, is_only_names, split_names

# Authors in a grid, side by side.
MAX_ROW = 6
# An untagged byline is this near to the title, and its lines are this near to each other.
TITLE_GAP_EM, LINE_GAP_EM = 3, 0.6

_NOT_BYLINE = re.compile(
    r"(?<!\d)(?:19|20)\d\d(?![\d-])|\bdoi\b|correspond|\bedit(?:or|ed)|reviewe[dr]|citation|contributed|communicated",
    re.IGNORECASE,
)


def _ends_name(line: TaggedLine, above: TaggedLine) -> bool:
    """The last surname of a list can have a line to itself."""
    is_short = same_size(line.size, above.size) and line.text.count(" ") < 3
    return is_short and len(split_names([above, line])) > len(split_names([above]))


def _is_untagged_part(line: TaggedLine, first: TaggedLine, found: Sequence[TaggedLine]) -> bool:
    """Names in the byline's region, beside it or right under it. An address can look like names."""
    last = found[-1] if found else first
    is_beside = any(line.page == other.page and abs(line.box.y0 - other.box.y0) < 1 for other in found[-MAX_ROW:])
    is_close = line.region is last.region or is_beside or is_below(line, last, LINE_GAP_EM)
    is_listing = last.text.endswith((",", " and")) or bool(address_start(line))
    return is_close and (is_listing or line.role not in (Role.AFFILIATION, Role.SECTION)) and is_only_names(line)


def _nearest(tagged: Sequence[TaggedLine], title: TaggedLine) -> TaggedLine:
    def distance(line: TaggedLine) -> tuple[int, bool, float]:
        is_aside = line.box.x1 < title.region.bbox.x0 or line.box.x0 > title.region.bbox.x1
        return abs(line.page - title.page), is_aside, abs(line.box.y0 - title.box.y1)

    return min(tagged, key=distance)


def find_byline(lines: Sequence[TaggedLine], title: Sequence[TaggedLine]) -> list[TaggedLine]:
    """The tagged lines that are set like the one nearest to the title. Others cite the paper, or name its editors."""
    plain = [line for line in lines if line.page <= lines[0].page + 1 and not _NOT_BYLINE.search(line.text)]
    tagged = [line for line in plain if line.role == Role.AUTHOR and split_names([line])]
    if title and not any(is_below(line, title[-1], 3 * TITLE_GAP_EM) for line in tagged):
        under = [line for line in plain if is_below(line, title[-1], TITLE_GAP_EM)]
        tagged += [line for line in under[:1] if line.role != Role.SECTION and is_only_names(line)]
    if not tagged:
        return []
    first = _nearest(tagged, title[-1]) if title else tagged[0]
    # A long list goes on at the top of the next page.
    fills_page = not any(line.page == first.page and line.role in (Role.ABSTRACT, Role.SECTION) for line in lines)
    found: list[TaggedLine] = []
    for line in plain:
        is_alike = same_size(line.size, first.size) and 0 <= line.page - first.page <= fills_page
        is_rest = (
            found and line.region is found[-1].region and (line.role == Role.AUTHOR or _ends_name(line, found[-1]))
        )
        if (is_alike and (line in tagged or _is_untagged_part(line, first, found))) or (
            is_rest and not INSTITUTION.search(line.text)
        ):
            found.append(line)
    return found
