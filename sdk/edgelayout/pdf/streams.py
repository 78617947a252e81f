"""Unpacking a stream, but no further than a limit, and noticing when it is damaged."""

import zlib
from typing import Any, NamedTuple

from edgelayout import _core
from edgelayout.pdf.data import Data

FLATE, LZW, RUN_LENGTH, ASCII85, ASCII_HEX = (
    f"{name}Decode" for name in ("Flate", "LZW", "RunLength", "ASCII85", "ASCIIHex")
)
SHORT_NAMES = {"Fl": FLATE, "LZW": LZW, "RL": RUN_LENGTH, "A85": ASCII85, "AHx": ASCII_HEX}
EXPANDING = (FLATE, LZW, RUN_LENGTH)
_SIMPLE = {RUN_LENGTH: _core.decode_run_length, ASCII85: _core.decode_ascii85, ASCII_HEX: _core.decode_ascii_hex}

# A whole font for Chinese has 20 MB. PDFium holds a stream twice while it unpacks it.
MAX_STREAM_BYTES = 100_000_000
# Real streams have up to three. Each one could take the time of a whole limit.
MAX_FILTERS = 8
FIRST_PNG_PREDICTOR = 10
# Flate packs a thousand to one at best, and only by writing one code over and over. So a few of the packed bytes
# tell: 64 ordinary ones have some 57 different values.
SAMPLE_BYTES, LEAST_VALUES, SAMPLE_STEP_BYTES = 64, 32, 32_768
HARMLESS_BYTES = 1000
ZLIB_HEADER_BYTES, CHECKSUM_BYTES = 2, 4
# What a writer leaves at the end if it flushes its compressor and never finishes it.
FLUSH_MARK = b"\0\0\xff\xff"


class Filter(NamedTuple):
    name: str
    parameters: dict[str, Any]


ONLY_FLATE = [Filter(FLATE, {})]


class Unpacked(NamedTuple):
    data: bytes
    is_damaged: bool


class Stream(NamedTuple):
    entries: dict[str, Any]
    filters: list[Filter]
    file: Data
    start: int
    size: int

    def unpack(self, most: int = MAX_STREAM_BYTES) -> Unpacked:
        """Past `most` bytes in any filter, it stops and gives those. An image's own compression stays."""
        data, is_damaged = self.file.read(self.start, min(self.size, most + 1)), False
        if len(self.filters) > MAX_FILTERS:
            raise _core.OverLimit(f"it is past the limit of {MAX_FILTERS} filters for a stream")
        for name, parameters in self.filters:
            if len(data) > most:
                break
            if name == FLATE:
                data, is_broken = _inflate(data, most)
                is_damaged |= is_broken
            elif name == LZW:
                data = _core.decode_lzw(data, most, parameters.get("EarlyChange") != 0)
            elif name in _SIMPLE:
                data = _SIMPLE[name](data, most)
            if parameters and len(data) <= most:
                data = _undo_predictor(data, parameters)
        return Unpacked(data, is_damaged)

    def head(self, count: int) -> bytes:
        """At least so many unpacked bytes, if there are as many."""
        if self.filters != ONLY_FLATE:
            return self.unpack().data
        return _inflate(self.file.read(self.start, self.size), count).data

    def may_swell(self) -> bool:
        """Whether it may unpack to hundreds of times its size. This costs next to nothing, unlike unpacking it."""
        if self.filters != ONLY_FLATE:
            expanding = [(at, name) for at, (name, _) in enumerate(self.filters) if name in EXPANDING]
            if expanding != [(0, FLATE)]:
                return bool(expanding)
        if self.size < HARMLESS_BYTES:
            return False
        step = min(self.size // 3, SAMPLE_STEP_BYTES)
        places = range(self.start + step, self.start + self.size - SAMPLE_BYTES, step)
        return any(_core.count_values(self.file.read(at, SAMPLE_BYTES)) < LEAST_VALUES for at in places)


def whole_number(value: object, default: int = 0) -> int:
    return int(value) if isinstance(value, (int, float)) and 0 <= value < 2**40 else default


def _undo_predictor(data: bytes, parameters: dict[str, Any]) -> bytes:
    if whole_number(parameters.get("Predictor")) < FIRST_PNG_PREDICTOR:
        return data
    pixel_bits = whole_number(parameters.get("Colors"), 1) * whole_number(parameters.get("BitsPerComponent"), 8)
    sizes = (pixel_bits * whole_number(parameters.get("Columns"), 1) + 7) // 8, (pixel_bits + 7) // 8
    return _core.undo_png_predictor(data, *(max(1, min(size, len(data))) for size in sizes))


def _inflate(packed: bytes, most: int) -> Unpacked:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(packed, most + 1)
        if inflater.eof or len(data) > most:
            return Unpacked(data, False)
        del data
    except zlib.error:
        pass
    return _inflate_unchecked(packed, most)


def _inflate_unchecked(packed: bytes, most: int) -> Unpacked:
    """Gives what lies before the damage, as parsers do. A stream that only lacks its checksum is not damaged."""
    if not packed.strip():
        return Unpacked(b"", False)
    inflater, body, data = zlib.decompressobj(-zlib.MAX_WBITS), memoryview(packed)[ZLIB_HEADER_BYTES:], bytearray()
    try:
        zlib.decompressobj().decompress(packed[:ZLIB_HEADER_BYTES])
        # An error loses the output of its call, so the calls are small.
        at = 0
        while at < len(body) and not inflater.eof and len(data) <= most:
            data += inflater.decompress(body[at : at + SAMPLE_BYTES])
            at += SAMPLE_BYTES
    except zlib.error:
        return Unpacked(bytes(data), True)
    if not inflater.eof:
        return Unpacked(bytes(data), not packed.rstrip(b"\r\n").endswith(FLUSH_MARK))
    stated = (inflater.unused_data + body[at:]).rstrip(b"\r\n")
    return Unpacked(bytes(data), not zlib.adler32(data).to_bytes(CHECKSUM_BYTES).startswith(stated))
