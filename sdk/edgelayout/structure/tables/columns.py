"""Column borders: every dip in the ink and every upright rule is a candidate, and the weakest go one by one."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import pairwise

from edgelayout.structure.tables.phrases import GRAZE_EM, Phrase, PhraseLine
from edgelayout.structure.tables.rules import Rules

# These bound the work and the result on input that is no table.
MAX_CANDIDATES, MAX_POSITIONS = 1000, 200_000
# A rule beside this part of the lines is a border, whatever the text does.
LEAST_RULED_SHARE = 0.3
# An unruled border needs this many lines with text on both sides for each line that runs across it, and one more.
LEAST_SUPPORT = 0.55
# Where rules part the columns, a gap must divide this part of the lines around it to be a border as well.
LEAST_SHARE_AMONG_RULES = 0.6
# A gap narrower than this may be a stretched space, in ems. It must divide this part of the lines around it.
NARROW_EM, LEAST_NARROW_SHARE = 0.9, 0.3
# Gaps in this many lines do not fall in the same place by chance.
LEAST_ALIGNED = 3
# Lines this close in height stand beside each other, as those of centred cells do, in ems.
BESIDE_EM = 0.8
# A heading centred on narrow columns starts within this of the first one's edge, in ems.
LEAST_LEAN_EM = 5.0
# A phrase that lies across a border is parted at a space this wide, in ems: more than an ordinary one.
WIDE_SPACE_EM = 0.42


@dataclass(slots=True)
class Border:
    x: float
    low: float  # the gap that it lies in
    high: float
    crossings: int  # phrases that run across it
    ruled: float = 0  # the part of the lines that have a rule here


def _dips(starts: list[float], ends: list[float]) -> list[Border]:
    dips, ended = [], 0
    for started, x in enumerate(starts):
        if (now := bisect_left(ends, x)) > ended:
            low = ends[now - 1]
            dips.append(Border((low + x) / 2, low + GRAZE_EM, x - GRAZE_EM, started - now))
            ended = now
    return dips


def _ruled(lines: list[PhraseLine], starts: list[float], ends: list[float], upright: Rules) -> list[Border]:
    heights = [line[0].y for line in lines]
    shares: dict[float, float] = {}
    for x, begin, end in upright.all:
        shares[x] = shares.get(x, 0) + (bisect_right(heights, end) - bisect_left(heights, begin)) / len(lines)
    return [
        Border(x, x, x, max(bisect_left(starts, x) - bisect_left(ends, x), 0), share)
        for x, share in shares.items()
        if share >= LEAST_RULED_SHARE and ends[0] < x < starts[-1]
    ]


def _holds(border: Border, ending: int, starting: int, among_rules: bool) -> bool:
    """The two sets, as bits, hold the lines in which a phrase ends just left of the border, or starts just right."""
    both = (ending & starting).bit_count()
    if border.ruled:
        return bool(both or (ending and starting and not border.crossings))
    if both < LEAST_SUPPORT * (border.crossings + 1):
        return False
    share, width = both / ((ending | starting).bit_count() + border.crossings), border.high - border.low
    if among_rules:
        return share > LEAST_SHARE_AMONG_RULES and both >= LEAST_ALIGNED
    return width > NARROW_EM or both >= LEAST_ALIGNED or share > LEAST_NARROW_SHARE


def _survivors(candidates: list[Border], lines: list[PhraseLine], among_rules: bool) -> list[Border]:
    # Strip n lies left of candidate n. When a candidate goes, the strip on its right takes over both.
    count, positions = len(candidates), [border.x for border in candidates]
    starting, ending = [0] * (count + 1), [0] * (count + 1)
    for number, line in enumerate(lines):
        bit = beside = 1 << number
        for other in (number - 1, number + 1):
            if 0 <= other < len(lines) and abs(lines[other][0].y - line[0].y) < BESIDE_EM:
                beside |= 1 << other
        for phrase in line:
            starting[bisect_left(positions, phrase.start)] |= beside
            ending[bisect_left(positions, phrase.end)] |= bit
    before, after = list(range(-1, count)), list(range(1, count + 2))
    # A border only gains when its neighbour goes, so the doubtful ones are tried first.
    kept = []
    for n in sorted(range(count), key=lambda n: _merit(candidates[n])):
        left, right = before[n], after[n]
        if _holds(candidates[n], ending[n], starting[right], among_rules):
            kept.append(n)
            continue
        starting[right] |= starting[n]
        ending[right] |= ending[n]
        before[right] = left
        if left >= 0:
            after[left] = right
    return [candidates[n] for n in sorted(kept)]


def _merit(border: Border) -> tuple[float, int, float]:
    return border.ruled, -border.crossings, border.high - border.low


def _best(borders: list[Border], count: int) -> list[Border]:
    if len(borders) > count:
        borders = sorted(borders, key=_merit, reverse=True)[:count]
    return sorted(borders, key=lambda border: border.x)


def find_borders(lines: list[PhraseLine], upright: Rules) -> list[Border]:
    starts = sorted([phrase.start for line in lines for phrase in line])
    ends = sorted([phrase.end for line in lines for phrase in line])
    ruled = _ruled(lines, starts, ends, upright)
    xs = [border.x for border in ruled]
    dips = [d for d in _dips(starts, ends) if bisect_left(xs, d.low - GRAZE_EM) == bisect_right(xs, d.high + GRAZE_EM)]
    borders = _survivors(_best(ruled + dips, MAX_CANDIDATES), lines, among_rules=False)
    if len(borders) / 2 <= sum(border.ruled > 0 for border in borders) < len(borders):
        borders = _survivors(borders, lines, among_rules=True)
    return _best(borders, MAX_POSITIONS // len(lines))


def _parted(phrase: Phrase, borders: list[Border], is_alone: bool) -> list[Phrase]:
    """Cells in a crowded table may stand no further apart than words do.

    `is_alone` says that every other column of the line has a phrase of its own.
    """
    cuts = [0]
    waiting = iter(borders)
    border = next(waiting, None)
    for at, (last, word) in enumerate(pairwise(phrase.words), 1):
        while border and border.high + WIDE_SPACE_EM < last.x1:
            border = next(waiting, None)
        if border and word.x0 > border.low - WIDE_SPACE_EM and word.x0 > last.x1:
            are_numbers = last.text[-1] in "0123456789)%*" and word.text.lstrip("-−–<(")[:1].isdigit()
            if word.x0 - last.x1 > WIDE_SPACE_EM or are_numbers or (is_alone and word.text[0].isupper()):
                cuts.append(at)
                border = next(waiting, None)
    return [Phrase(phrase.words[begin:end]) for begin, end in pairwise([*cuts, len(phrase.words)])]


def _locate(phrase: Phrase, positions: list[float]) -> Phrase:
    phrase.first, phrase.last = bisect_left(positions, phrase.start), bisect_left(positions, phrase.end)
    return phrase


def place(lines: list[PhraseLine], borders: list[Border]) -> list[PhraseLine]:
    """The same lines, where each phrase knows its columns and no two in a line share one."""
    positions = [border.x for border in borders]
    # A heading that starts this far into a wide first column only leans into it.
    margin = min(line[0].x0 for line in lines)
    far_in = max((margin + positions[0]) / 2, margin + LEAST_LEAN_EM) if borders else margin
    placed = []
    for line in lines:
        reach = -1
        is_plain = True
        for phrase in line:
            is_plain &= reach < _locate(phrase, positions).first == phrase.last
            reach = phrase.last
        if is_plain:
            placed.append(line)
            continue
        parts = []
        for phrase in line:
            if crossed := borders[phrase.first : phrase.last]:
                is_alone = len(line) >= LEAST_ALIGNED and len(line) + len(crossed) > len(borders)
                parts += [_locate(part, positions) for part in _parted(phrase, crossed, is_alone)]
            else:
                parts.append(phrase)
        if parts[0].first == 0 < parts[0].last and parts[0].x0 > far_in:
            parts[0].first = 1
        placed.append(_one_to_a_column(parts))
    return placed


def _one_to_a_column(parts: PhraseLine) -> PhraseLine:
    groups: list[PhraseLine] = []
    reach = -1
    for part in sorted(parts, key=lambda part: part.first):
        if part.first > reach:
            groups.append([part])
        elif part.last > reach and part.first == reach:  # it only leans into its neighbour's column
            part.first += 1
            groups.append([part])
        elif len(groups[-1]) == 1 and groups[-1][0].first < part.first == reach:
            groups[-1][0].last -= 1
            groups.append([part])
        else:
            groups[-1].append(part)
        reach = max(reach, part.last)
    return [group[0] if len(group) == 1 else _merged(group) for group in groups]


def _merged(group: PhraseLine) -> Phrase:
    phrase = Phrase([word for part in group for word in part.words])
    phrase.first, phrase.last = group[0].first, max(part.last for part in group)
    return phrase
