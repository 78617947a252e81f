"""A PNG, JPEG or TIFF file in place of a PDF: each of its images is a page that shows nothing else."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageFile, JpegImagePlugin, PngImagePlugin, TiffImagePlugin

from edgelayout import _core
from edgelayout.pdf import POINTS_PER_INCH
from edgelayout.pdf.builder import EVERYWHERE, UNKNOWN_COLOR, ContentBuilder, pack_color
from edgelayout.pdf.navigation import Navigation
from edgelayout.pdf.source import File

# A3 at 600 dpi has 70 million. Pillow warns of a decompression bomb from 89 million.
MAX_PIXELS = 80_000_000
# Pillow's search for the next image of a TIFF file is quadratic.
MAX_PAGES = 10_000
# Programs write 0, 1 or worse for a resolution that they do not know. Then a pixel is a point.
LEAST_DPI, MOST_DPI = 20, 10_000
THUMBNAIL_OR_MASK = 0b101  # in a TIFF image's NewSubfileType

# `Image.open` would try formats that were not asked for, and apply the host's limit on pixels.
_KINDS: dict[str, Callable[[BinaryIO], ImageFile.ImageFile]] = {
    "PNG": PngImagePlugin.PngImageFile,
    "JPEG": JpegImagePlugin.JpegImageFile,
    "TIFF": TiffImagePlugin.TiffImageFile,
}
_TURNS = dict(enumerate([Image.Transpose(method) for method in (0, 3, 1, 5, 4, 6, 2)], 2))  # by EXIF orientation


class _Page(NamedTuple):
    number: int
    image: Image.Image  # grey or RGB, as a viewer shows it
    across: float  # pixels for each point
    down: float


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except Image.DecompressionBombError as error:
        raise _core.OverLimit("it is past the limit that this program set in PIL.Image.MAX_IMAGE_PIXELS") from error
    except (_core.OverLimit, MemoryError):
        raise
    except Exception as error:  # Pillow's errors for a bad file have no common base
        raise _core.Damaged(
            f"its image cannot be decoded ({str(error).rstrip('.') or type(error).__name__})"
        ) from error


def _frames(file: ImageFile.ImageFile) -> list[int]:
    """An image that cannot be found ends the list, so that it is reported as a damaged page."""
    if not isinstance(file, TiffImagePlugin.TiffImageFile):
        return [0]
    frames: list[int] = []
    for frame in range(MAX_PAGES + 1):
        try:
            file.seek(frame)
        except EOFError:
            return frames or [0]
        except Exception:
            return [*frames, frame]
        if not file.tag_v2.get(ExifTags.Base.NewSubfileType, 0) & THUMBNAIL_OR_MASK:
            frames.append(frame)
    raise _core.OverLimit(f"it is past the limit of {MAX_PAGES:,} images")


def _on_paper(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        levels = np.nan_to_num(np.asarray(image, np.float32), posinf=0)
        # Scanners put 12 bits into 16, and floats go up to 1 or to 255. Paper is the lightest thing either way.
        image = Image.fromarray((levels.clip(0) * (255 / (levels.max() or 1))).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("L" if image.mode in ("1", "L") else "RGB")
    paper, image = Image.new("RGB", image.size, "white"), image.convert("RGBA")
    paper.paste(image, mask=image)
    return paper


class Parser:
    def __init__(self, file: File) -> None:
        self._file, self.navigation = file, Navigation()
        self._lock = threading.Lock()
        self._last: _Page | None = None
        with _decoding():
            self._frames = _frames(self._open())
        self.page_count = len(self._frames)

    def look_ahead(self, indices: Sequence[int]) -> None:
        """There is nothing to prepare."""

    def read(self, index: int) -> _core.Content:
        _, image, across, down = self._page(index)
        builder = ContentBuilder(image.width / across, image.height / down)
        if any(low < high for low, high in np.reshape(image.getextrema(), (-1, 2))):
            builder.add_shape(EVERYWHERE, pack_color(UNKNOWN_COLOR, 1), 0, _core.IMAGE, EVERYWHERE)
        return builder.finish()

    def own_scale(self, index: int) -> float:
        """The scale at which `render` loses nothing."""
        return max(self._page(index)[2:])

    def render(self, index: int, scale: float, box: Sequence[float] | None = None) -> NDArray[np.uint8]:
        _, image, across, down = self._page(index)
        width, height = image.width / across, image.height / down
        x0, y0, x1, y1 = box or (0, 0, width, height)
        _core.check_pixels(max((x1 - x0) * scale, 1) * max((y1 - y0) * scale, 1))
        # Rounding first keeps a size that is whole but for the error of a float.
        columns, rows = (max(1, math.ceil(round(side * scale, 3))) for side in (x1 - x0, y1 - y0))
        canvas = Image.new("RGB", (columns, rows), "white")
        left, top, right, bottom = max(x0, 0), max(y0, 0), min(x1, width), min(y1, height)
        if left < right and top < bottom:
            at = round((left - x0) * scale), round((top - y0) * scale)
            end = columns - round((x1 - right) * scale), rows - round((y1 - bottom) * scale)
            part = left * across, top * down, min(right * across, image.width), min(bottom * down, image.height)
            size = max(1, end[0] - at[0]), max(1, end[1] - at[1])
            canvas.paste(image.resize(size, Image.Resampling.BICUBIC, part), at)
        return np.array(canvas)

    def notice(self, index: int, content: _core.Content) -> str | None:
        return None

    def close(self) -> None:
        with self._lock:
            self._last = None
            self._file.data.close()

    def _open(self) -> ImageFile.ImageFile:
        return _KINDS[self._file.image_format](self._file.data.stream())

    def _page(self, index: int) -> _Page:
        """The last one is kept, since a page is read and then drawn."""
        with self._lock:
            self._file.data.check()
            if not self._last or self._last.number != index:
                try:
                    with _decoding():
                        page = self._decode(index)
                finally:
                    self._file.data.check()
                self._last = page
            return self._last

    def _decode(self, index: int) -> _Page:
        file = self._open()
        file.seek(self._frames[index])
        if file.width * file.height > MAX_PIXELS:
            raise _core.OverLimit(f"it is past the limit of {MAX_PIXELS:,} pixels")
        dpi = [float(number) for number in file.info.get("dpi", (0, 0))]
        # PNG counts whole pixels to the metre, which makes 150 dpi 150.01.
        is_known = all(LEAST_DPI <= number <= MOST_DPI for number in dpi)
        across, down = (round(number, 1) / POINTS_PER_INCH if is_known else 1.0 for number in dpi)
        orientation = file.getexif().get(ExifTags.Base.Orientation, 1)
        image = _on_paper(file)
        # Pillow turns a TIFF image as it loads it.
        if orientation in _TURNS and file.format != "TIFF":
            image = image.transpose(_TURNS[orientation])
        return _Page(index, image, *((down, across) if orientation in range(5, 9) else (across, down)))
