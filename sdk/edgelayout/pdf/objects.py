"""The objects of a PDF, read without a parser's help, so that they can be looked at before a parser acts on them.

Dictionaries, arrays and numbers are Python's, a name is a `str`, and a reference is a tuple of its number. Strings and
arrays of plain numbers are not needed, and are `None`.
Objects are found by searching the file, so its cross-reference table does not matter.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from typing import Any

from edgelayout import _core
from edgelayout.pdf.data import Data
from edgelayout.pdf.streams import EXPANDING, FLATE, ONLY_FLATE, SHORT_NAMES, Filter, Stream, whole_number

# Real ones have some tens of kilobytes, and PDFium makes up to 20 bytes of each of theirs.
MAX_CONTAINER_BYTES = 16_000_000
# For all those of a file that are packed unusually well.
MAX_SWOLLEN_BYTES = 100_000_000
FIRST_READ_BYTES, MAX_OBJECT_BYTES = 2048, 64_000_000
MAX_KEPT_OBJECTS, MAX_KEPT_CONTAINERS = 2048, 8
MAX_TREE_DEPTH = 1024  # as in PDFium

Dictionary = dict[str, Any]


class Unclear(Exception):
    """Only a parser can tell: the file is encrypted, defines an object twice, or has no proper tree of pages."""


class Objects:
    """With `is_strict` off, the last definition of an object counts. Threads may share one."""

    def __init__(self, data: Data) -> None:
        self._data, self.is_strict = data, False
        self._kept: dict[int, Any] = {}
        self._unpacked: dict[int, tuple[bytes, dict[int, int]]] = {}
        self._containers: dict[int, tuple[Stream, int]] = {}  # with where its first object begins
        numbers, offsets, containers, trailers = _core.find_landmarks(data.native)
        # Each object's own offset, or that of the object stream which holds it.
        self._places = dict(zip(numbers, offsets, strict=True))
        self._rivals: dict[int, list[int]] = {}
        found = {at: value for at in (*containers, *trailers) if (value := self._parse(at))}
        streams = {at: value for at, value in found.items() if isinstance(value, Stream)}
        self._trailers = [entries for at in sorted(found) if "Root" in (entries := self.dictionary(found[at]))]
        self.is_encrypted = any("Encrypt" in trailer for trailer in self._trailers)
        self._check_containers(list(streams.values()))
        self._containers = {
            at: (stream, min(whole_number(self.get(stream.entries["First"])), MAX_CONTAINER_BYTES))
            for at, stream in streams.items()
            if "First" in stream.entries
        }
        for at, (stream, first) in () if self.is_encrypted else self._containers.items():
            members = _index(stream.head(first), first)[::2]
            numbers += members
            offsets += [at] * len(members)
        self._settle(numbers, offsets)

    def get(self, value: Any) -> Any:
        """Follows a reference. A missing object is `None`."""
        if type(value) is not tuple:
            return value
        number = value[0]
        if self.is_strict and number in self._rivals:
            raise Unclear
        if (found := self._kept.get(number)) is None and number in self._places:
            found = self._kept[number] = self._load(number, self._places[number])
        return found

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
        if not self._versions(waiting[0]) or (self.is_encrypted and self._containers):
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
        if type(value) is not tuple:
            return value
        return self._load(value[0], self._places[value[0]], may_be_stream=False) if value[0] in self._places else None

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

    def _settle(self, numbers: list[int], offsets: list[int]) -> None:
        self._places, self._kept = dict(zip(numbers, offsets, strict=True)), {}
        if len(self._places) < len(numbers):
            counts, rivals = Counter(numbers), defaultdict(list)
            for number, offset in zip(numbers, offsets, strict=True):
                if counts[number] > 1:
                    rivals[number].append(offset)
            self._rivals = {number: sorted(places) for number, places in rivals.items()}
            self._places |= {number: places[-1] for number, places in self._rivals.items()}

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
        if place not in self._containers or self.is_encrypted:
            return self._parse(place, may_be_stream)
        if not (unpacked := self._unpacked.get(place)):
            stream, first = self._containers[place]
            index = _index(data := stream.unpack(MAX_CONTAINER_BYTES).data, first)
            unpacked = data, dict(zip(index[::2], [first + offset for offset in index[1::2]], strict=False))
            self._unpacked = dict([*self._unpacked.items()][-MAX_KEPT_CONTAINERS:]) | {place: unpacked}
        data, starts = unpacked
        return _core.parse_object(data, min(starts.get(number, len(data)), len(data)))[0]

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


def _index(data: bytes, first: int) -> list[int]:
    """The number and the offset of each object in an object stream, in turn."""
    with suppress(ValueError):
        return list(map(abs, map(int, data[:first].split())))
    return []
