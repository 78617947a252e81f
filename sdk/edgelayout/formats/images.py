"""Pictures and formulas as image files, for Markdown, HTML and EPUB."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from html import escape
from pathlib import Path
from typing import Literal

import numpy as np

from edgelayout.paths import link_address, system_path
from edgelayout.pdf import POINTS_PER_INCH
from edgelayout.pdf.open_file import OpenFile
from edgelayout.regions.prose import has_prose
from edgelayout.results import Block, BlockKind, Page, Place
from edgelayout.results.markup import plain_text

DPI = 144
CSS_PIXELS_PER_POINT = 4 / 3
MAX_SIDE_PIXELS = 3000
# The box of a formula is that of its fonts, which its ink can leave.
RIM_POINTS = 2
HOW_TO_PASS = "Pass pdf=edgelayout.open(...)."

Folder = str | os.PathLike[str]
ImageWriter = Callable[[Place], str]


def holds_prose(block: Block) -> bool:
    """Whether a picture's words are sentences on artwork, which have to stay text, and not just a chart's labels."""
    return block.kind != BlockKind.FORMULA and has_prose(block.text)


def is_shown(block: Block, has_images: bool) -> bool:
    """A picture without words or a description is nothing but its image."""
    return has_images or bool(block.runs or block.alt_text)


def description(block: Block) -> str:
    """The alternative text of an image: its author's, or else the words in it, unless they are written beside it."""
    return (
        block.alt_text or ("" if holds_prose(block) else " ".join(plain_text(block.runs).split())) or block.kind.value
    )


def image_element(write_image: ImageWriter, place: Place, alt_text: str = "picture") -> str:
    width = round(place.bbox.width * CSS_PIXELS_PER_POINT)
    return f'<img src="{escape(write_image(place))}" alt="{escape(alt_text)}" width="{width}"/>'


def image_name(page: int, png: bytes) -> str:
    """By content, so that documents can share a folder and nothing is ever overwritten with something else."""
    from hashlib import sha256

    return f"page-{page + 1}-{sha256(png).hexdigest()[:12]}.png"


def draw(pdf: OpenFile, place: Place, angle: float = 0) -> bytes:
    """As a PNG. A picture of a scan that lies turned by `angle` is stood upright, like the text around it."""
    from edgelayout.formats.png import to_png

    page, (x0, y0, x1, y1) = place
    dpi = min(DPI, POINTS_PER_INCH * MAX_SIDE_PIXELS / max(x1 - x0, y1 - y0, 1))
    pixels = pdf.render(page, dpi, (x0 - RIM_POINTS, y0 - RIM_POINTS, x1 + RIM_POINTS, y1 + RIM_POINTS))
    return to_png(np.rot90(pixels, round(angle / 90)))


def write_from(pdf: OpenFile, angles: Mapping[int, float], folder: Folder | Literal[True], base: Folder) -> ImageWriter:
    """`True` for a folder embeds each image in its address. `angles` has `Page.angle` by the page's index."""
    from edgelayout.formats.png import data_address

    def write(place: Place) -> str:
        png = draw(pdf, place, angles.get(place.page, 0))
        if folder is True:
            return data_address(png)
        path = Path(folder) / image_name(place.page, png)
        system_path(folder).mkdir(parents=True, exist_ok=True)
        system_path(path).write_bytes(png)
        return link_address(path, base)

    return write


@contextmanager
def source_of(pages: Sequence[Page], pdf: OpenFile | None) -> Iterator[OpenFile | None]:
    """The file that the pages are from: the caller's, or else opened again, if it can be found."""
    if pdf is not None or not pages:
        yield pdf
        return
    from edgelayout.formats.preview import reopen

    reopened = reopen(pages[0])
    with nullcontext() if reopened is None else reopened:
        yield reopened


@contextmanager
def image_writer(
    pages: Sequence[Page], folder: Folder | Literal[True] | None, pdf: OpenFile | None, base: Folder
) -> Iterator[ImageWriter | None]:
    """Gives the function from a place to the address of its image, if there is a folder."""
    if folder is None or not pages:
        yield None
        return
    with source_of(pages, pdf) as source:
        if source is None:
            raise ValueError(f"Images are drawn from the PDF, which cannot be found again. {HOW_TO_PASS}")
        yield write_from(source, {page.index: page.angle for page in pages}, folder, base)
