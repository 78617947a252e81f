"""The packed form of a result, which has its blocks too and opens quickly. docs/stored.md describes the layout.

It is read in frames of a few milliseconds each, so that other threads keep running. It holds data only.
"""

import json
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from edgelayout.formats.preview import preview
from edgelayout.formats.stored import Malformed, Result
from edgelayout.formats.stored.codecs import records_of
from edgelayout.results import Block, Bookmark, Heading, LeftOut, Metadata, Page, Paper, Place, Table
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


def _frame(part: str, columns: Any) -> bytes:
    """A line of JSON, and then the bytes that it refers to."""
    attached = bytearray()

    def attach(data: bytes) -> dict[str, list[int]]:
        attached.extend(data)
        return {"bytes": [len(attached) - len(data), len(attached)]}

    line = json.dumps({"part": part, "columns": columns}, ensure_ascii=False, separators=(",", ":"), default=attach)
    content = line.encode(errors="surrogatepass") + b"\n" + attached
    packed = zlib.compress(content, level=LEVEL)
    if len(content) > MAX_RATIO * len(packed):
        packed = zlib.compress(content, level=0)
    return _NUMBER.pack(len(packed)) + packed


def _tables(pages: Iterable[Page]) -> dict[Place, Table]:
    return {Place(page.index, region.bbox): region.table for page in pages for region in page.regions if region.table}


def _without_tables(blocks: Iterable[Block], pages: Iterable[Page]) -> list[Block]:
    """Most blocks have the table of their region. An empty one stands for that, so the cells are stored once."""
    tables = _tables(pages)
    return [
        block._replace(table=Table(())) if block.table and block.table == tables.get(block.places[0]) else block
        for block in blocks
    ]


def _with_tables(blocks: Iterable[Block], pages: Iterable[Page]) -> tuple[Block, ...]:
    tables = _tables(pages)
    return tuple(
        block._replace(table=tables.get(block.places[0])) if block.table and not block.table.cells else block
        for block in blocks
    )


def write_packed(result: Result) -> Iterator[bytes]:
    """The file, piece by piece."""
    yield SIGNATURE + _NUMBER.pack(VERSION)
    parts: dict[str, Any] = result._asdict() | {
        "metadata": [result.metadata],
        "paper": [result.paper] if result.paper else [],
        "blocks": _without_tables(result.blocks or (), result.pages),
    }
    for part, kind in _PARTS.items():
        for batch in _batches(parts[part]):
            yield _frame(part, records_of(kind).to_column(batch))
    yield _NUMBER.pack(0)


def _frames(read: Callable[[int], bytes]) -> Iterator[bytes]:
    while size := _NUMBER.unpack(read(_NUMBER.size))[0]:
        inflater = zlib.decompressobj()
        content = inflater.decompress(read(size), MAX_RATIO * size + 1)
        if not inflater.eof:
            raise Malformed("a part of it does not unpack to a plausible size")
        yield content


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


def _records(content: bytes) -> tuple[str, tuple[Any, ...]]:
    """A frame's part, and its share of that."""
    match _parsed(content):
        case {"part": "pages", "columns": columns}:
            return "pages", tuple([replace(page, drawer=preview) for page in records_of(Page).from_column(columns)])
        case {"part": str(part), "columns": columns}:
            return part, tuple(records_of(_PARTS[part]).from_column(columns) if part in _PARTS else ())
    raise Malformed("a part of it has no name")


def _parts(read: Callable[[int], bytes]) -> dict[str, tuple[Any, ...]]:
    parts: dict[str, list[Any]] = {part: [] for part in _PARTS}
    for content in _frames(read):
        with collector_paused():
            part, records = untracked(_records(content))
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

    try:
        version = _NUMBER.unpack(read(_NUMBER.size))[0]
        parts = _parts(read) if version == VERSION else {}
    except (Malformed, zlib.error, ValueError, RecursionError) as fault:
        raise ValueError(f"This saved result is damaged: {fault}. Analyse the file again.") from None
    if version != VERSION:
        raise ValueError(f"This saved result has format version {version}. Upgrade edgelayout to read it.")
    metadata, paper = parts.pop("metadata") or [Metadata()], parts.pop("paper") or [None]
    parts["blocks"] = untracked(_with_tables(parts["blocks"], parts["pages"]))
    return Result(**parts, metadata=metadata[0], paper=paper[0])
