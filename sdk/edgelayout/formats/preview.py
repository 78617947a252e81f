"""Drawing a result over the page that it came from."""

from pathlib import Path

from edgelayout.errors import MissingExtraError, PdfError
from edgelayout.formats.png import to_png
from edgelayout.formats.svg import to_svg
from edgelayout.pdf import POINTS_PER_INCH
from edgelayout.pdf.open_file import OpenFile
from edgelayout.results import Origin, Page

LONG_SIDE_PIXELS = 1600


def reopen(page: Page) -> OpenFile | None:
    """A result keeps neither the file's bytes nor its password, so this needs the file unchanged on disk."""
    origin = page.origin
    try:
        return OpenFile(origin.path) if origin and Origin.of(Path(origin.path)) == origin else None
    except (OSError, PdfError, MissingExtraError):
        return None


def draw(page: Page, pdf: OpenFile) -> str:
    dpi = POINTS_PER_INCH * LONG_SIDE_PIXELS / max(page.width, page.height, 1)
    return to_svg(page, None if page.error else to_png(pdf.render(page.index, dpi)))


def preview(page: Page) -> str:
    if (pdf := reopen(page)) is None:
        return to_svg(page, None)
    with pdf:
        return draw(page, pdf)
