"""The objects of a PDF, read without a parser's help, so that they can be looked at before a parser acts on them.

Dictionaries, arrays and numbers are Python's, a name is a `str`, and a reference is a tuple of its number. Strings and
arrays of plain numbers are not needed, and are `None`.
Objects are found by searching the file, so its cross-reference table does not matter.
"""

from functools import partial
from typing import Any, NamedTuple

from edgelayout import _core
from edgelayout.pdf.data import Data
from edgelayout.pdf.streams import EXPANDING, FLATE, ONLY_FLATE, SHORT_NAMES, Filter, Stream, whole_number

# Real ones have some tens of kilobytes, and PDFium makes up to 20 bytes of each of theirs.
MAX_CONTAINER_BYTES = 16_000_000
# For all those of a file that are packed unusually well.
MAX_SWOLLEN_BYTES = 100_000_000
FIRST_READ_BYTES, MAX_OBJECT_BYTES = 2048, 64_000_000
MAX_KEPT_OBJECTS = 2048
MAX_TREE_DEPTH = 1024  # as in PDFium

Dictionary = dict[str, Any]


class Unclear(Exception):
    """Only a parser can tell: the file is encrypted, defines an object twice, or has no proper tree of pages."""


class _ObjectStream(NamedTuple):
    stream: Stream
    first: int  # where its first object begins


class Objects:
    """With `is_strict` off, the last definition of an object counts. Threads may share one."""

    def __init__(self, data: Data) -> None:
        self._data, self.is_strict = data, False
        self._kept: dict[int, Any] = {}
        self._rivals: dict[int, list[int]] = {}
        # The store must not refer to `self`: the garbage collector could not see that cycle.
        object_streams: dict[int, _ObjectStream] = {}
        self._store = _core.Store(data.native, partial(_unpack, object_streams))
        containers, trailers = self._store.find_objects()
        found = {at: value for at in (*containers, *trailers) if (value := self._parse(at))}
        streams = {at: value for at, value in found.items() if isinstance(value, Stream)}
        self._trailers = [entries for at in sorted(found) if "Root" in (entries := self.dictionary(found[at]))]
        self.is_encrypted = any("Encrypt" in trailer for trailer in self._trailers)
        self._check_containers(list(streams.values()))
        object_streams |= {
            at: _ObjectStream(stream, min(whole_number(self.get(stream.entries["First"])), MAX_CONTAINER_BYTES))
            for at, stream in streams.items()
            if "First" in stream.entries
        }
        self._has_object_streams = bool(object_streams)
        for at, (stream, first) in () if self.is_encrypted else object_streams.items():
            self._store.add_container(at, stream.head(first)[:first])
        self._kept, self._rivals = {}, {number: sorted(places) for number, places in self._store.rivals().items()}

    def get(self, value: Any) -> Any:
        """Follows a reference. A missing object is `None`."""
        if type(value) is not tuple:
            return value
        number = value[0]
        if self.is_strict and number in self._rivals:
            raise Unclear
        if (found := self._kept.get(number)) is None and (place := self._store.place(number)):
            found = self._kept[number] = self._load(number, place)
        return found

    def newest(self, value: Any, may_be_stream: bool = True) -> Any:
        """As `get`, but it takes the last definition, and keeps nothing."""
        if type(value) is not tuple:
            return value
        return self._load(value[0], place, may_be_stream) if (place := self._store.place(value[0])) else None

    def forget(self) -> None:
        """Bounds the memory. Until this is called, a reference always gives the very same object."""
        if len(self._kept) > MAX_KEPT_OBJECTS:
            self._kept = {}

    def dictionary(self, value: Any) -> Dictionary:
        """Empty for anything but a dictionary or a stream."""
        if type(value) is tuple:
            value = self.get(value)
        return value if type(value) is dict else value.entries if type(value) is Stream else {}

    def array(self, value: Any) -> list[Any]:
        """A single value counts as an array of one."""
        found = self.get(value)
        return found if type(found) is list else [] if value is None else [value]

    def stream(self, entries: Dictionary, file: Data, start: int, size: int) -> Stream:
        if entries.get("Filter") == FLATE and "DecodeParms" not in entries:
            return Stream(entries, ONLY_FLATE, file, start, size)
        names, parameters = self._plain(entries.get("Filter")), self._plain(entries.get("DecodeParms"))
        if type(names) is not list:
            names, parameters = [names] if names else [], parameters if type(parameters) is list else [parameters]
        filters = []
        for at, name in enumerate(map(str, map(self._plain, names))):
            own = self._plain(parameters[at]) if type(parameters) is list and at < len(parameters) else None
            own = {key: self._plain(value) for key, value in own.items()} if type(own) is dict else {}
            filters.append(Filter(SHORT_NAMES.get(name, name), own))
        return Stream(entries, filters, file, start, size)

    def catalogs(self) -> list[Dictionary]:
        """Each version of it, the newest last."""
        roots = {root: None for trailer in self._trailers if type(root := trailer["Root"]) is tuple}
        return [version for root in roots for version in self._versions(root)]

    def pages(self) -> list[Any]:
        """As PDFium finds them: a kid that is missing is a page, and counts are not believed."""
        pages: list[Any] = []
        waiting, seen = [self._undisputed(self.catalogs(), "Pages")], set()
        if not self._versions(waiting[0]) or (self.is_encrypted and self._has_object_streams):
            raise Unclear
        while waiting:
            versions = self._versions(node := waiting.pop())
            if not any("Kids" in version for version in versions):
                pages.append(node)
                continue
            if type(node) is not tuple or node in seen:
                raise Unclear
            seen.add(node)
            kids = self.array(self._undisputed(versions, "Kids"))
            if versions[-1].get("Count") == len(kids):  # which spares reading each page of a long file
                pages += kids
            else:
                waiting += reversed(kids)
        return pages

    def navigator(self, pages: list[Any]) -> _core.Navigator | None:
        """It takes the last definition of each object. That is right for a file that was updated, but not for one with
        another PDF inside it, which shows as a second trailer that continues none.
        """
        if self._rivals and sum("Prev" not in trailer for trailer in self._trailers) > 1:
            return None
        numbers = [self._trailers[-1]["Root"], *pages]
        if not all(type(reference) is tuple and reference[0] > 0 for reference in numbers):
            return None
        return _core.Navigator(self._store, numbers[0][0], [number for (number,) in pages])

    def inherited(self, page: Any, key: str) -> Any:
        for _ in range(MAX_TREE_DEPTH):
            if not (versions := self._versions(page)):
                break
            if (value := self._undisputed(versions, key)) is not None:
                return value
            page = self._undisputed(versions, "Parent")
        return None

    def _plain(self, value: Any) -> Any:
        """As `get`, for the entries that describe a stream, which could lead back to that stream."""
        return self.newest(value, may_be_stream=False)

    def _versions(self, value: Any) -> list[Dictionary]:
        if type(value) is tuple and value[0] in self._rivals:
            return [self.dictionary(self._load(value[0], place)) for place in self._rivals[value[0]]]
        return [found] if (found := self.dictionary(value)) else []

    def _undisputed(self, versions: list[Dictionary], key: str) -> Any:
        """An update of a file often writes a dictionary again with few changes."""
        if not versions:
            raise Unclear
        value = versions[-1].get(key)
        if len(versions) > 1 and self.is_strict and any(other.get(key) != value for other in versions):
            raise Unclear
        return value

    def _check_containers(self, streams: list[Stream]) -> None:
        """Parsers unpack these as they open the file."""
        swollen = 0
        for stream in streams:
            if self.is_encrypted and "First" in stream.entries:
                if sum(name in EXPANDING for name, _ in stream.filters) > 1:
                    raise _core.OverLimit("it has an encrypted object stream that is compressed twice")
            elif stream.may_swell():
                most = MAX_CONTAINER_BYTES if "First" in stream.entries else MAX_SWOLLEN_BYTES
                swollen += (size := len(stream.unpack(most).data))
                if size > most or swollen > MAX_SWOLLEN_BYTES:
                    raise _core.OverLimit("it is past the limit of 16 MB for an object stream, or 100 MB for all")

    def _load(self, number: int, place: int, may_be_stream: bool = True) -> Any:
        if self._store.is_container(place):
            return self._store.parse_member(number, place)
        return self._parse(place, may_be_stream)

    def _parse(self, offset: int, may_be_stream: bool = True) -> Any:
        count = FIRST_READ_BYTES
        while True:
            value, is_stream, end = _core.parse_object(self._data.read(offset, count), 0)
            if end < count or count > MAX_OBJECT_BYTES:
                break
            count *= 8
        if not (is_stream and may_be_stream):
            return value
        size = self._stream_size(value.get("Length"), offset + end)
        return None if size is None else self.stream(value, self._data, offset + end, size)

    def _stream_size(self, length: Any, start: int) -> int | None:
        """The stated length counts if the stream does end there."""
        size = whole_number(self._plain(length))
        if self._data.read(start + size, 32).lstrip().startswith(b"endstream"):
            return size
        step = 65_536
        for at in range(start, self._data.size, step):
            part = self._data.read(at, step + len(b"endstream"))
            if ends := [end for word in (b"endstream", b"endobj") if (end := part.find(word)) >= 0]:
                return at + min(ends) - start
        return None


def _unpack(object_streams: dict[int, _ObjectStream], place: int) -> tuple[bytes, int]:
    stream, first = object_streams[place]
    return stream.unpack(MAX_CONTAINER_BYTES).data, first
