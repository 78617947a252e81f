"""Pictures and formulas as image files, for Markdown and HTML."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from html import escape
from pathlib import Path
from typing import Literal
from urllib.parse import quote

import numpy as np

from edgelayout.pdf import POINTS_PER_INCH
from edgelayout.pdf.open_file import OpenFile
from edgelayout.results import Block, BlockKind, Page, Place
from edgelayout.results.markup import plain_text
from edgelayout.structure.prose import has_prose

DPI = 144
CSS_PIXELS_PER_POINT = 4 / 3
MAX_SIDE_PIXELS = 3000
# The box of a formula is that of its fonts, which its ink can leave.
RIM_POINTS = 2

Folder = str | os.PathLike[str]
ImageWriter = Callable[[Place], str]


def holds_prose(block: Block) -> bool:
    """Whether a picture's words are sentences on artwork, which have to stay text, and not just a chart's labels."""
    return block.kind != BlockKind.FORMULA and has_prose(block.text)


def description(block: Block) -> str:
    """The alternative text of an image: the words in it, unless they are written out beside it."""
    return block.kind.value if holds_prose(block) else " ".join(plain_text(block.runs).split()) or block.kind.value


def image_element(write_image: ImageWriter, place: Place, alt_text: str = "picture") -> str:
    width = round(place.bbox.width * CSS_PIXELS_PER_POINT)
    return f'<img src="{escape(write_image(place))}" alt="{escape(alt_text)}" width="{width}"/>'


@contextmanager
def image_writer(
    pages: Sequence[Page], folder: Folder | Literal[True] | None, pdf: OpenFile | None, base: Folder
) -> Iterator[ImageWriter | None]:
    """Gives the function from a place to the address of its image. `True` for a folder embeds the image there."""
    if folder is None or not pages:
        yield None
        return
    from hashlib import sha256

    from edgelayout.formats.png import data_address, to_png
    from edgelayout.formats.preview import reopen

    source = reopen(pages[0]) if pdf is None else pdf
    if source is None:
        raise ValueError("Images are drawn from the PDF, which cannot be found again. Pass pdf=edgelayout.open(...).")

    # The pictures of a scan that lies turned are stood upright, like the text around them.
    quarters = {page.index: round(page.angle / 90) for page in pages}

    def write(place: Place) -> str:
        page, (x0, y0, x1, y1) = place
        dpi = min(DPI, POINTS_PER_INCH * MAX_SIDE_PIXELS / max(x1 - x0, y1 - y0, 1))
        pixels = source.render(page, dpi, (x0 - RIM_POINTS, y0 - RIM_POINTS, x1 + RIM_POINTS, y1 + RIM_POINTS))
        png = to_png(np.rot90(pixels, quarters[page]))
        if folder is True:
            return data_address(png)
        # Named by content, so that documents can share a folder and nothing is ever overwritten with something else.
        path = Path(folder) / f"page-{page + 1}-{sha256(png).hexdigest()[:12]}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(png)
        return quote(Path(os.path.relpath(path, base)).as_posix())

    with ExitStack() as opened:
        if pdf is None:
            opened.enter_context(source)
        yield write
