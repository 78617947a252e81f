"""How much the fonts, images and colour profiles of a page unpack to, beyond what their size in the file suggests."""

import struct
from typing import Any

from edgelayout import _core
from edgelayout.pdf.objects import Objects
from edgelayout.pdf.streams import FLATE, MAX_STREAM_BYTES, RUN_LENGTH, Stream, whole_number

# For a page. An A2 sheet in colour at 400 dpi has 185 MB.
MAX_UNPACKED_BYTES = 250_000_000
# An image that is packed less well than this is as large as its file leads one to expect.
MAX_ORDINARY_RATIO = 200
# The decoders of JPEG 2000 and of progressive JPEG keep up to an integer for each sample.
BYTES_PER_COEFFICIENT = 4
# PDFium makes an entry of this size for each code in each range of a ToUnicode.
BYTES_PER_CODE, ALL_CODES = 100, 65_536
MAX_MAP_BYTES = 10_000_000
HEADER_BYTES = 1 << 16

# The keys that lead from a resource to the streams that are unpacked with it.
_PARTS = frozenset(
    "DescendantFonts FontDescriptor FontFile FontFile2 FontFile3 Encoding CIDToGIDMap ToUnicode UseCMap Font "
    "ColorSpace Alternate Shading Function Functions TR TR2 SMask Mask DecodeParms JBIG2Globals".split()
)


def check_unpacked(count: int) -> None:
    if count > MAX_UNPACKED_BYTES:
        raise _core.OverLimit("it is past the limit of 250 MB that its fonts and images may unpack to")


def unpacked_size(stream: Stream) -> int:
    """0 for an ordinary stream, which is not unpacked to find out."""
    size = len(stream.unpack().data) if stream.may_swell() else 0
    if size > MAX_STREAM_BYTES:
        raise _core.OverLimit("it is past the limit of 100 MB that a stream may unpack to")
    return size


def weigh(objects: Objects, resource: Any) -> int:
    """In bytes, with all its parts."""
    if type(resource) is dict and _PARTS.isdisjoint(resource):
        return 0
    total, waiting, seen = 0, [("", resource)], set()
    while waiting:
        key, value = waiting.pop()
        if type(value) is tuple:
            if value in seen:
                continue
            seen.add(value)
            value = objects.get(value)
        if type(value) is Stream:
            is_image = objects.get(value.entries.get("Subtype")) == "Image" or key in ("SMask", "Mask")
            total += (
                weigh_image(objects, value)
                if is_image
                else _weigh_map(value)
                if key == "ToUnicode"
                else unpacked_size(value)
            )
            check_unpacked(total)
            value = value.entries
        if type(value) is dict:
            for key in _PARTS.intersection(value):
                # The encoding of a simple font is a long list of names, and only a composite font's is a stream.
                if type(value[key]) is not str and (key != "Encoding" or "DescendantFonts" in value):
                    waiting.append((key, value[key]))
        elif type(value) is list:
            waiting += [(key, part) for part in value if type(part) in (tuple, list, dict)]
    return total


def _weigh_map(stream: Stream) -> int:
    data = stream.unpack(MAX_MAP_BYTES).data
    if len(data) > MAX_MAP_BYTES:
        raise _core.OverLimit("it is past the limit of 10 MB for a font's ToUnicode")
    return BYTES_PER_CODE * max(0, _core.count_mapped_codes(data) - ALL_CODES)


def weigh_image(objects: Objects, image: Stream) -> int:
    width, height, bits = (
        whole_number(objects.get(image.entries.get(key))) for key in ("Width", "Height", "BitsPerComponent")
    )
    is_grey = bits <= 1 or objects.get(image.entries.get("ColorSpace")) == "DeviceGray"
    size = width * height * max(bits, 1) * (1 if is_grey else 3) // 8
    last = image.filters[-1].name if image.filters else ""
    # These two are unpacked row by row, and only as far as the image goes.
    packed = unpacked_size(image._replace(filters=image.filters[:-1]) if last in (FLATE, RUN_LENGTH) else image)
    if last in ("DCTDecode", "DCT", "JPXDecode"):
        head = (
            image.file.read(image.start, min(image.size, HEADER_BYTES))
            if len(image.filters) == 1
            else image.unpack().data
        )
        size = max(size, BYTES_PER_COEFFICIENT * (_jpx_samples(head) if last == "JPXDecode" else _jpeg_samples(head)))
    return packed + (size if size > MAX_ORDINARY_RATIO * image.size else 0)


def _jpx_samples(head: bytes) -> int:
    """Decoders go by the size in the image's own header, whatever the PDF says."""
    at = head.find(b"\xff\x4f\xff\x51")
    if not 0 <= at < len(head) - 42:
        return 0
    right, bottom, left, top, components = struct.unpack_from(">8x4I16xH", head, at)
    return int((right - left) * (bottom - top) * components)


def _jpeg_samples(head: bytes) -> int:
    """Only of a progressive image: others are decoded row by row."""
    at = head.find(b"\xff\xd8") + 2
    while 2 <= at < len(head) - 10:
        marker, length, height, width, components = struct.unpack_from(">HHxHHB", head, at)
        if marker in (0xFFC0, 0xFFC2):
            return int(height * width * components) if marker == 0xFFC2 else 0
        at += 2 + length
    return 0
