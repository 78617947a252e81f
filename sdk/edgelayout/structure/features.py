"""What the structure network sees of each region: its label, type, shape and place, and the rest of the document."""

import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from edgelayout.characters import BULLETS
from edgelayout.results import HEADINGS, Label, Region, UprightPage
from edgelayout.results.styles import BOLD, CODE, ITALIC, SUPERSCRIPT
from edgelayout.structure.margins import USUAL_SIZE
from edgelayout.structure.names import MAX_NAME_CHARACTERS, name_of

LABELS = tuple(Label)
# The network sees the classes of a text's first and last characters, and a hash of its first word after any number.
HEAD, TAIL, WORD_HASHES = 8, 4, 1024
_OWN_CLASSES = "•§.,:;?!()[]-*\"'/#"
CLASSES = "\0 aA0x" + _OWN_CLASSES
# The parts of one block differ in size by no more than this share, and have at most this many regions between them.
SIZE_TOLERANCE, REACH = 0.08, 40

_LABEL_NUMBERS: dict[str, int] = {label: number for number, label in enumerate(LABELS)}
_FLOATS = frozenset({Label.PICTURE, Label.TABLE, Label.CAPTION, Label.PAGE_HEADER, Label.PAGE_FOOTER})
_CLASS_OF_CATEGORY = {"Ll": "a", "Lu": "A", "Nd": "0", "No": "0", "Lo": "x", "Pd": "-", "Pi": '"', "Pf": '"', "Co": "•"}
_STYLE_BITS = np.array([BOLD, ITALIC, CODE, SUPERSCRIPT])


class _Classes(dict[int, int]):
    """For `str.translate`: each character's position in `CLASSES`."""

    def __missing__(self, code: int) -> int:
        sign = "•" if chr(code) in BULLETS else unicodedata.normalize("NFKC", chr(code))[0].replace("。", ".")
        kind = (
            sign if sign in _OWN_CLASSES or sign in "\0 " else _CLASS_OF_CATEGORY.get(unicodedata.category(sign), "#")
        )
        self[code] = CLASSES.index(kind)
        return self[code]


_CLASSES = _Classes()


class Features(NamedTuple):
    """One row for each region, in reading order. The names are those of the network's inputs."""

    labels: NDArray[np.float32]  # the page model's label, and that times its score
    values: NDArray[np.float32]
    characters: NDArray[np.int64]
    words: NDArray[np.int64]
    earlier: NDArray[np.int64]  # the row that this one may continue, or its own
    seams: NDArray[np.float32]  # how the two lie to each other


def _earlier(regions: Sequence[Region], body_size: float) -> list[int]:
    """The last text in the same size. Floats, notes and asides may lie between, but no heading or body text."""
    found = [*range(len(regions))]
    for at, region in enumerate(regions):
        size = region.font_size
        for row in range(at - 1, max(at - REACH, -1), -1):
            other = regions[row]
            if other.label in _FLOATS or (other.label == Label.FOOTNOTE != region.label):
                continue
            if abs(other.font_size - size) <= SIZE_TOLERANCE * size:
                found[at] = row
                break
            if other.label in HEADINGS or (other.font_size == body_size and region.label != Label.FOOTNOTE):
                break
    return found


def _median(values: NDArray[np.float64]) -> float:
    """The first call of `np.median` or `np.unique` imports `numpy.ma`, which takes longer than a page."""
    ordered = np.sort(values)
    return float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def _squashed(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.arcsinh(np.clip(values, -50, 50)) / 2


def _mean_of_others(values: NDArray[np.float64], groups: NDArray[np.int64]) -> NDArray[np.float64]:
    """For each row, over the other rows of its group."""
    sums = np.stack([np.bincount(groups, column) for column in values.T], 1)
    return (sums[groups] - values) / np.bincount(groups)[groups, None]


def features_of(pages: Sequence[UprightPage], named: Container[str]) -> Features:
    """`named` has the names that the contents pages list. The pages must have a region between them."""
    regions = [region for page in pages for region in page.regions]
    copies = Counter([region.text for region in regions])
    looks: dict[object, int] = {}
    rows, ends, codes = [], [], []
    for page in pages:
        for region in page.regions:
            text, words, styles = region.text, region.words, region.styles.codes or "\0"
            is_capitals, middle = text[:40].isupper(), styles[len(styles) // 2]
            look = region.font, round(2 * region.font_size), ord(middle) & (BOLD | ITALIC), is_capitals
            word = text[:24].lstrip("0123456789. ").partition(" ")[0].lower()
            rows.append((
                _LABEL_NUMBERS.get(region.label, _LABEL_NUMBERS[Label.TEXT]), region.score, region.font_size, len(text),
                len(words.line_starts), is_capitals, text[:40].istitle(), copies[text],
                page.index, page.width, page.height,
                bool(named) and len(text) <= MAX_NAME_CHARACTERS and name_of(text) in named,
                looks.setdefault(look, len(looks)), crc32(word.encode(errors="replace")) % WORD_HASHES,
                *region.bbox, *(words.ends() or (region.bbox.x0, region.bbox.x1)),
            ))  # fmt: skip
            ends.append(text[:HEAD].ljust(HEAD, "\0") + text[-TAIL:].rjust(TAIL, "\0"))
            codes.append((ord(styles[0]), ord(middle), ord(styles[-1])))
    columns = np.nan_to_num(np.array(rows, np.float64)).T
    label, score, size, length, breaks, capitals, titled, repeats, index, width, height, is_named = columns[:12]
    (look_ids, hashes), (x0, y0, x1, y1, start, end) = columns[12:14].astype(np.int64), columns[14:]
    count, width, height = len(regions), np.maximum(width, 1), np.maximum(height, 1)
    labels = np.eye(len(LABELS))[label.astype(int)]
    styles_of = ((np.array(codes)[:, :, None] & _STYLE_BITS) > 0).reshape(count, -1)
    characters = np.frombuffer("".join(ends).translate(_CLASSES).encode(), np.uint8).reshape(count, -1)

    # The body is the look with the most running text.
    prose = length * (labels[:, [LABELS.index(Label.TEXT), LABELS.index(Label.LIST_ITEM)]].sum(1) + 0.01)
    of_look = np.bincount(look_ids, prose)
    is_body = look_ids == of_look.argmax()
    body_size = size[is_body][0] or USUAL_SIZE
    em = np.where(size > 0, size, body_size)
    left, right = _median(x0[is_body]), _median(x1[is_body])
    headed = labels[:, [LABELS.index(name) for name in HEADINGS]].sum(1)
    indent, rest = (start - x0) / em, (x1 - end) / em

    def towards(other: NDArray[np.int64]) -> list[NDArray[np.float64]]:
        gap = np.where(other < np.arange(count), y0 - y1[other], y0[other] - y1) * (index[other] == index)
        apart = np.stack([gap, x0 - x0[other], x1 - x1[other], start - x0[other]]) / em
        alike = [index[other] == index, look_ids[other] == look_ids, other == np.arange(count)]
        return [*_squashed(apart), 3 * np.log(em / em[other]), *alike]

    before, after = np.arange(-1, count - 1).clip(0), np.arange(1, count + 1).clip(None, count - 1)
    above = towards(before)
    shape = [np.log1p(length) / 4, np.log1p(breaks), _squashed(indent), _squashed(rest), above[0], is_named]
    is_numbered = characters[:, 0] == CLASSES.index("0")
    is_closed = characters[:, -1] == CLASSES.index(".")
    larger = sorted(set(np.round(size[headed > 0]).tolist()))
    values = np.column_stack([
        *shape, *above[1:], *towards(after), styles_of, capitals, titled, is_body,
        2 * np.log(em / body_size), np.full(count, np.log(body_size / USUAL_SIZE)), np.log(np.minimum(repeats, 20)) / 2,
        index == 0, index == 1, size == size.max(), width > height, x0 / width, x1 / width, y0 / height, y1 / height,
        *_squashed(np.stack([x0 - left, right - x1, x0 + x1 - width]) / body_size),
        of_look[look_ids] / (of_look.sum() + 1), np.log(np.minimum(np.bincount(look_ids), 20))[look_ids] / 2,
        np.minimum(len(larger) - np.searchsorted(larger, np.round(size), "right"), 4) / 2,
        _mean_of_others(np.column_stack([labels, *shape, is_numbered, is_closed]), look_ids),
    ])  # fmt: skip

    earlier = np.array(_earlier(regions, float(body_size)))
    texts_so_far = np.cumsum(labels[:, LABELS.index(Label.TEXT)] + labels[:, LABELS.index(Label.LIST_ITEM)])
    seams = np.column_stack([
        *towards(earlier), np.log1p(np.arange(count) - earlier),
        np.log1p((texts_so_far[before] - texts_so_far[earlier]).clip(0)),
        _squashed(((x1 - x0) - (x1 - x0)[earlier]) / em),
    ])  # fmt: skip
    return Features(
        labels=np.hstack([labels, labels * score[:, None]]).astype(np.float32),
        values=values.astype(np.float32),
        characters=characters.astype(np.int64),
        words=hashes,
        earlier=earlier,
        seams=seams.astype(np.float32),
    )
