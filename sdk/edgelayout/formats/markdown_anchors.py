"""Links within a Markdown document. A renderer names each heading itself, so only other blocks need an anchor."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import compress

from edgelayout.formats.anchors import Targets, has_links, with_links
from edgelayout.formats.images import is_shown
from edgelayout.results import Block, BlockKind

# Markdown has no links in these, or only in the words that an image replaces.
_UNLINKED = BlockKind.CODE, BlockKind.PICTURE, BlockKind.FORMULA
_UNUSUAL = re.compile(r"[^a-z0-9 _-]")


def _slug(text: str) -> str:
    """As GitHub and Pandoc make it."""
    return _UNUSUAL.sub(_letter_or_digit, text.strip().lower()).replace(" ", "-")


def _letter_or_digit(found: re.Match[str]) -> str:
    return found[0] if found[0].isdecimal() or unicodedata.category(found[0])[0] in "LM" else ""


class _Names:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._blocks = blocks
        self.anchors: dict[int, str] = {}

    @cached_property
    def _slugs(self) -> dict[int, str]:
        slugs: dict[int, str] = {}
        repeats: dict[str, int] = {}
        for at, block in enumerate(self._blocks):
            if block.kind == BlockKind.HEADING:
                slug = first = _slug(block.text)
                while slug in repeats:
                    repeats[first] += 1
                    slug = f"{first}-{repeats[first]}"
                # Renderers differ in what they make of these.
                if any(run.formula or run.note for run in block.runs) or not first.strip("-"):
                    continue
                slugs[at], repeats[slug] = slug, 0
        return slugs

    def of(self, at: int) -> str:
        if self._blocks[at].kind == BlockKind.HEADING and at in self._slugs:
            return self._slugs[at]
        # No slug has a full stop.
        name = f"p{self._blocks[at].places[0].page + 1}.{at}"
        self.anchors[at] = f'<a id="{name}"></a>'
        return name


def with_anchors(blocks: Sequence[Block], has_images: bool) -> tuple[list[Block], dict[int, str]]:
    """The blocks with their links, and by position the anchor to write for each block that a link needs one on."""
    targets, names = Targets(blocks, partial(is_shown, has_images=has_images)), _Names(blocks)
    linked = list(blocks)
    for at, block in compress(enumerate(blocks), map(has_links, blocks)):
        linked[at] = with_links(block, lambda *_: None) if block.kind in _UNLINKED else targets.linked(at, names.of)
    return linked, names.anchors
