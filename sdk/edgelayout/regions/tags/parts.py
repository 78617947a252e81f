"""Regions while the tags rearrange their words, and the way back to the columns that `make_regions` reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from edgelayout import _core
from edgelayout.models.found import FoundPage, FoundRegion, LineColumns, WordColumns
from edgelayout.regions.tags.grids import TaggedTable
from edgelayout.regions.tags.tree import UNTAGGED, TaggedPage
from edgelayout.results import Label


@dataclass(slots=True, eq=False)
class Part:
    found: FoundRegion  # its text and rows are out of date unless `words` is a range
    words: Sequence[int]
    block: int  # of most of its words
    continues: "Part | None" = None  # the earlier part of its paragraph, in another column
    table: TaggedTable | None = None
    alt_text: str = ""

    @classmethod
    def of(cls, page: TaggedPage, found: FoundRegion) -> "Part":
        return cls(found, range(found.words.start, found.words.stop), _most(page.block_of[found.words]))

    def with_words(self, page: TaggedPage, words: Sequence[int], label: Label | str) -> "Part":
        block = _most([page.block_of[word] for word in words])
        found = self.found._replace(label=label, box=list(page.box(words)))
        if block != UNTAGGED:
            found = found._replace(size=page.blocks[block].size, font=page.blocks[block].font, artifact=None)
        return Part(found, list(words), block)


def _most(blocks: list[int]) -> int:
    """The median, which is the commonest wherever one block has most of the words."""
    return sorted(blocks)[len(blocks) // 2] if blocks else UNTAGGED


class Typesetter:
    """Gives words that were rearranged their text and styles."""

    def __init__(self, page: TaggedPage) -> None:
        self._page = page

    @cached_property
    def _styles(self) -> tuple[str, list[int]]:
        """Those of all words, each followed by its space's, and where each word's begin."""
        regions = [region for region in self._page.found.regions if region.text]
        codes = "".join([region.styles.ljust(len(region.text) + 1, "\0") for region in regions])
        return codes, [*accumulate((len(word) + 1 for word in self._page.texts), initial=0)]

    def set(self, lines: Sequence[Sequence[int]]) -> tuple[str, str]:
        """As a `FoundRegion` has them."""
        (codes, starts), words = self._styles, [word for line in lines for word in line]
        region_of, styles = self._page.found.words.region, [codes[starts[words[0]] : starts[words[0] + 1] - 1]]
        for last, word in pairwise(words):
            own = codes[starts[word] : starts[word + 1] - 1]
            if word == last + 1 and region_of[word] == region_of[last]:
                styles += codes[starts[word] - 1], own
            else:
                styles += chr(_core.space_style(ord(styles[-1][-1]), ord(own[0]))), own
        return "\n".join(map(self._page.text, lines)), "".join(styles)


def to_found(page: TaggedPage, parts: Sequence[Part], roles: Sequence[str]) -> tuple[FoundPage, Sequence[str]]:
    """The page with these regions, and its words' roles. Words that were rearranged get new rows after the others."""
    found, typesetter, regions = page.found, Typesetter(page), []
    words, line_starts = list[int](), list[int]()
    word_count, line_count = len(found.words.box), len(found.lines.first_word)
    for part in parts:
        if isinstance(part.words, range):
            regions.append(part.found)
            continue
        lines, first_word, first_line = page.lines(part.words), word_count + len(words), line_count + len(line_starts)
        for line in lines:
            line_starts.append(len(words))
            words += line
        text, styles = typesetter.set(lines)
        rows = slice(first_word, word_count + len(words)), slice(first_line, line_count + len(line_starts))
        regions.append(part.found._replace(text=text, styles=styles, words=rows[0], lines=rows[1]))
    if not words:
        return found._replace(regions=regions), roles
    old_lines = found.words.line[[words[start] for start in line_starts]]
    line_columns = LineColumns._make(np.concatenate([column, column[old_lines]]) for column in found.lines)
    line_columns.first_word[line_count:] = np.add(line_starts, word_count)
    word_columns = WordColumns._make(np.concatenate([column, column[words]]) for column in found.words)
    all_roles = [*roles, *(roles[word] for word in words)] if roles else ()
    return found._replace(regions=regions, lines=line_columns, words=word_columns), all_roles
