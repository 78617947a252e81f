"""The descriptions that authors give their pictures."""

import re
from collections.abc import Sequence

from edgelayout.regions.tags.parts import Part
from edgelayout.regions.tags.tree import TaggedPage, overlap
from edgelayout.results import Box, Label

# What programs put there when the author writes nothing: a file's name or address, a shape's, or Office's own guess.
_NO_DESCRIPTION = re.compile(
    r"\S*[\\/]\S*$|[a-z]:\\|.*\.(?:png|jpe?g|gif|bmp|tiff?|[ew]mf|svg|eps|pdf)$|cid:"
    r"|(?:picture|image|figure|graphic|shape|object|img|図|画像)?[\W\d_]*$"
    r"|.*(?:description automatically generated|ai-generated content may be incorrect|自動的に生成された説明)",
    re.IGNORECASE,
)
# A description, unlike a document that was pasted into the field, is no longer than this.
MAX_CHARACTERS = 2000
# A figure describes a picture if each covers this share of the other. A smaller one is an arrow or a label within it.
LEAST_SHARE = 0.3


def describe_pictures(page: TaggedPage, parts: Sequence[Part]) -> None:
    figures = [
        (Box(*block.box), text)
        for block in page.blocks
        if block.box and not _NO_DESCRIPTION.match(text := " ".join(block.alt_text[:MAX_CHARACTERS].split()))
    ]
    for part in parts if figures else ():
        if part.found.label == Label.PICTURE:
            own = Box(*part.found.box)
            texts = (
                text
                for box, text in figures
                if overlap(box, own) > LEAST_SHARE * max(box.width * box.height, own.width * own.height)
            )
            part.alt_text = " ".join(dict.fromkeys(texts))
