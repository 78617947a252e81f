"""Drawing a result over the page that it came from."""

from pathlib import Path

from edgelayout.errors import MissingExtraError, PdfError
from edgelayout.formats.svg import to_svg
from edgelayout.pdf import POINTS_PER_INCH
from edgelayout.pdf.source import Origin
from edgelayout.reader import Pdf
from edgelayout.results import Page

LONG_SIDE_PIXELS = 1600


def reopen(page: Page) -> Pdf | None:
    """A result keeps neither the file's bytes nor its password, so this needs the file unchanged on disk."""
    origin = page._origin
    try:
        return Pdf(origin.path) if origin and Origin.of(Path(origin.path)) == origin else None
    except (OSError, PdfError, MissingExtraError):
        return None


def draw(page: Page, pdf: Pdf) -> str:
    dpi = POINTS_PER_INCH * LONG_SIDE_PIXELS / max(page.width, page.height, 1)
    return to_svg(page, None if page.error else pdf.render_png(page.index, dpi))


def preview(page: Page) -> str:
    if (pdf := reopen(page)) is None:
        return to_svg(page, None)
    with pdf:
        return draw(page, pdf)
