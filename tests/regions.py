"""Results made by hand, to test what comes after the model without it."""

from itertools import accumulate

from edgelayout import Bookmark, Box, Document, Page, Region, Run, Word
from edgelayout.results import Styles, Words


def region(label, text, x=72, y=300, width=220, lines=1, size=10, last_line=1.0, indent=0, table=None):
    """`text` is a string or runs. The last word ends at `last_line` of the width; the others start the first line."""
    runs = [Run(text)] if isinstance(text, str) else text
    text = "".join(run.text for run in runs)
    box = Box(x, y, x + width, y + 1.2 * size * lines)
    words = [Word(word, Box(x + indent, y, x + indent + 9, y + size)) for word in text.split()]
    if len(words) > 1:
        words[-1] = Word(words[-1].text, Box(x + last_line * width - 9, box.y1 - size, x + last_line * width, box.y1))
    counts = [len(line.split()) for line in text.split("\n")]
    starts = (
        accumulate(counts[:-1]) if len(counts) > 1 else sorted({len(words) * n // lines for n in range(lines)} - {0})
    )
    return Region(label, box, 1.0, text, Words.pack(words, starts), size, table, Styles.pack(runs))


def document_of(*pages, bookmarks=()):
    return Document(
        tuple(Page(index, 612, 792, tuple(regions)) for index, regions in enumerate(pages)),
        [Bookmark(*entry) for entry in bookmarks],
    )
