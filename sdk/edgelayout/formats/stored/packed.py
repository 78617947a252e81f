"""The packed form of a result, which has its blocks too and opens quickly. See docs/reference/formats.md.

It is read in frames of a few milliseconds each, so that other threads keep running. It holds data only.
"""

import json
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from edgelayout.formats.preview import preview
from edgelayout.formats.stored import Malformed, Result
from edgelayout.formats.stored.codecs import records_of
from edgelayout.formats.stored.pages import deferred_pages
from edgelayout.results import Block, Bookmark, Heading, LeftOut, Metadata, Page, Paper
from edgelayout.results.collector import collector_paused, untracked

# As in PNG, the first byte is not text, and a transfer that changes line ends shows.
SIGNATURE = b"\x89edgelayout\r\n"
# Parts and fields that are not known are passed over, so new ones need no new version. The bits in `Styles.codes` are
# part of the format.
VERSION = 1
# A frame has about this many characters of text, counting each record as a few more.
FRAME_CHARACTERS, RECORD_CHARACTERS = 100_000, 40
# No frame unpacks to more than this many times its size, so a small file cannot fill the memory. Text gives about 4.
MAX_RATIO = 50
# Higher levels of compression take twice as long to write, and save little.
LEVEL = 4

_NUMBER = struct.Struct("<I")
_PARTS: dict[str, type] = {
    "metadata": Metadata,
    "bookmarks": Bookmark,
    "outline": Heading,
    "left_out": LeftOut,
    "paper": Paper,
    "blocks": Block,
    "pages": Page,
}


def _characters(record: Any) -> int:
    if isinstance(record, Page):
        return RECORD_CHARACTERS + sum(map(_characters, record.regions))
    cells = len(record.table.cells) if getattr(record, "table", None) else 0
    return len(getattr(record, "text", "")) + RECORD_CHARACTERS * (1 + cells)


def _batches(records: Iterable[Any]) -> Iterator[list[Any]]:
    batch, size = [], 0
    for record in records:
        batch.append(record)
        if (size := size + _characters(record)) >= FRAME_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _deflated(frame: dict[str, Any], level: int) -> bytes:
    """A line of JSON, and then the bytes that it refers to."""
    attached = bytearray()

    def attach(data: bytes) -> dict[str, list[int]]:
        attached.extend(data)
        return {"bytes": [len(attached) - len(data), len(attached)]}

    line = json.dumps(frame, ensure_ascii=False, separators=(",", ":"), default=attach)
    content = line.encode(errors="surrogatepass") + b"\n" + attached
    packed = zlib.compress(content, level=level)
    return zlib.compress(content, level=0) if len(content) > MAX_RATIO * len(packed) else packed


def _frame(part: str, records: list[Any]) -> bytes:
    """That of pages has them bare, and holds a frame of the whole ones. It is not compressed again."""
    to_column = records_of(_PARTS[part]).to_column
    packed = _deflated({"part": part, "columns": to_column(records)}, LEVEL)
    if part == "pages":
        bare = [replace(page, regions=(), links=()) for page in records]
        packed = _deflated({"part": part, "columns": to_column(bare), "whole": packed}, level=0)
    return _NUMBER.pack(len(packed)) + packed


def write_packed(result: Result) -> Iterator[bytes]:
    """The file, piece by piece."""
    yield SIGNATURE + _NUMBER.pack(VERSION)
    parts: dict[str, Any] = result._asdict()
    parts |= {"metadata": [result.metadata], "paper": [result.paper] if result.paper else []}
    for part in _PARTS:
        yield from (_frame(part, batch) for batch in _batches(parts[part] or ()))
    yield _NUMBER.pack(0)


def _inflated(packed: bytes) -> bytes:
    inflater = zlib.decompressobj()
    content = inflater.decompress(packed, MAX_RATIO * len(packed) + 1)
    if not inflater.eof:
        raise Malformed("a part of it does not unpack to a plausible size")
    return content


def _frames(read: Callable[[int], bytes]) -> Iterator[bytes]:
    while size := _NUMBER.unpack(read(_NUMBER.size))[0]:
        yield read(size)


def _parsed(content: bytes) -> Any:
    line, _, attached = content.partition(b"\n")
    end = 0

    def resolve(entry: dict[str, Any]) -> Any:
        """Each attachment follows the last, so that none is used twice."""
        nonlocal end
        match entry:
            case {"bytes": [int(start), int(stop)]} if end == start <= stop:
                end = stop
                return attached[start:stop]
        return entry

    return json.loads(line.decode(errors="surrogatepass"), object_hook=resolve)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except (Malformed, zlib.error, ValueError, RecursionError) as fault:
        raise ValueError(f"This saved result is damaged: {fault}. Analyse the file again.") from None


def _pages(columns: Any) -> tuple[Page, ...]:
    return tuple([replace(page, drawer=preview) for page in records_of(Page).from_column(columns)])


def _whole_pages(packed: bytes, bare: Sequence[Page]) -> tuple[Page, ...]:
    with _reporting_damage(), collector_paused():
        frame = _parsed(_inflated(packed))
        pages = _pages(frame.get("columns") if isinstance(frame, dict) else None)
        if [page.index for page in pages] != [page.index for page in bare]:
            raise Malformed("its pages are not those that it lists")
        return untracked(pages)


def _records(packed: bytes) -> tuple[str, tuple[Any, ...]]:
    """A frame's part, and its share of that."""
    match _parsed(_inflated(packed)):
        case {"part": "pages", "columns": columns, "whole": bytes(whole)} if len(whole) < len(packed):
            return "pages", deferred_pages(bare := _pages(columns), partial(_whole_pages, whole, bare))
        case {"part": "pages"}:
            raise Malformed("it lacks the regions of its pages")
        case {"part": str(part), "columns": columns}:
            return part, tuple(records_of(_PARTS[part]).from_column(columns) if part in _PARTS else ())
    raise Malformed("a part of it has no name")


def _parts(read: Callable[[int], bytes]) -> dict[str, tuple[Any, ...]]:
    parts: dict[str, list[Any]] = {part: [] for part in _PARTS}
    for packed in _frames(read):
        with collector_paused():
            part, records = untracked(_records(packed))
        parts.get(part, []).extend(records)
    indices = {page.index for page in parts["pages"]}
    if not indices.issuperset([place.page for block in parts["blocks"] for place in block.places]):
        raise Malformed("a block lies on a page that it does not have")
    return {part: untracked(tuple(records)) for part, records in parts.items()}


def read_packed(data: bytes) -> Result:
    """`data` begins with the signature."""
    position = len(SIGNATURE)

    def read(size: int) -> bytes:
        nonlocal position
        if (position := position + size) > len(data):
            raise Malformed("it is cut short")
        return data[position - size : position]

    with _reporting_damage():
        version = _NUMBER.unpack(read(_NUMBER.size))[0]
        parts = _parts(read) if version == VERSION else {}
    if version != VERSION:
        raise ValueError(f"This saved result has format version {version}. Upgrade edgelayout to read it.")
    metadata, paper = parts.pop("metadata") or [Metadata()], parts.pop("paper") or [None]
    return Result(**parts, metadata=metadata[0], paper=paper[0])
