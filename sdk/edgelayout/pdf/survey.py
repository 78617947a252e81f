"""What a page would cost a parser, and whether its content is intact, found before the parser is given the page.

A form costs its own content each time that it is drawn, so a few nested ones can stand for millions of shapes.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from edgelayout import _core
from edgelayout.pdf import resources
from edgelayout.pdf.data import Data
from edgelayout.pdf.objects import Dictionary, Objects, Unclear
from edgelayout.pdf.streams import MAX_STREAM_BYTES, Stream

# A map of 100,000 shapes has 9 MB of content and 600,000 points. PDFium takes some 400 bytes for an object.
MAX_OBJECTS, MAX_PATH_POINTS = 1_000_000, 10_000_000
# Most fonts take one or two bytes for a glyph.
MAX_BYTES_PER_GLYPH = 2
# These are not kept, but each takes some microseconds to draw.
MAX_REDRAWN = 2_000_000
MAX_USER_UNIT = 75_000
MAX_KEPT = 4096
_INLINE_KEYS = {"F": "Filter", "DP": "DecodeParms"}


class Findings(NamedTuple):
    user_unit: float = 1.0
    is_damaged: bool = False  # some of its content is missing, ends early or fails its checksum
    lacks_object: bool = False  # it draws a form or an image that is not there
    may_have_annotations: bool = True
    has_only_links: bool = False  # it has annotations, and all are links that paint nothing


@dataclass(slots=True)
class _Cost:
    content_bytes: int = 0
    objects: int = 0
    path_points: int = 0
    text_bytes: int = 0
    redrawn: int = 0  # the objects of patterns, masks and Type 3 glyphs, for each use

    def add(self, other: "_Cost", times: int = 1) -> None:
        self.content_bytes += times * other.content_bytes
        self.objects += times * other.objects
        self.path_points += times * other.path_points
        self.text_bytes += times * other.text_bytes
        self.redrawn += times * other.redrawn
        self.check()

    def check(self) -> None:
        _core.check_glyphs(self.text_bytes / MAX_BYTES_PER_GLYPH)
        if self.content_bytes > MAX_STREAM_BYTES:
            raise _past(MAX_STREAM_BYTES // 10**6, "MB of content")
        if self.objects > MAX_OBJECTS:
            raise _past(MAX_OBJECTS, "shapes, strings, images and forms")
        if self.path_points > MAX_PATH_POINTS:
            raise _past(MAX_PATH_POINTS, "points in paths")
        if self.redrawn > MAX_REDRAWN:
            raise _past(MAX_REDRAWN, "shapes drawn by patterns, masks and Type 3 glyphs")


def _past(limit: int, unit: str) -> _core.OverLimit:
    return _core.OverLimit(f"it is past the limit of {limit:,} {unit}")


class _Content(NamedTuple):
    cost: _Cost  # without what it draws
    uses: list[tuple[str, str, int]]  # category, name and how often
    is_damaged: bool


class Surveyor:
    """Remembers what pages share. Threads may share one."""

    def __init__(self, objects: Objects) -> None:
        self.objects = objects
        self._contents: dict[tuple[int, ...], _Content] = {}
        self._weights: dict[tuple[int], int] = {}
        self.harmless: set[tuple[str, tuple[int]]] = set()  # resources that cost nothing, with their category

    def survey(self, reference: Any) -> Findings:
        """Raises `_core.OverLimit`, or `Unclear`."""
        if len(self._contents) + len(self._weights) > MAX_KEPT:
            self._contents, self._weights, self.harmless = {}, {}, set()
        objects = self.objects
        objects.forget()
        if "Kids" in (page := objects.dictionary(reference)):
            raise Unclear
        walk = _Walk(self, objects.dictionary(objects.inherited(page, "Resources")))
        parts = [objects.get(part) for part in objects.array(page.get("Contents"))]
        streams = [part for part in parts if type(part) is Stream]
        cost = walk.content(self.read(streams), walk.page_resources)
        annotations = [*map(objects.dictionary, objects.array(page.get("Annots")))]
        for annotation in annotations:
            if appearances := annotation.get("AP"):
                normal = objects.get(objects.dictionary(appearances).get("N"))
                for state in normal.values() if type(normal) is dict else [normal]:
                    cost.add(walk.form(state, walk.page_resources))
        unit = objects.get(page.get("UserUnit"))
        return Findings(
            user_unit=float(unit) if type(unit) in (int, float) and 0 < unit <= MAX_USER_UNIT else 1.0,
            is_damaged=walk.is_damaged or any(part is None for part in parts),
            lacks_object=walk.lacks_object,
            may_have_annotations=bool(annotations),
            has_only_links=bool(annotations) and all(a.get("Subtype") == "Link" and "AP" not in a for a in annotations),
        )

    def read(self, streams: list[Stream]) -> _Content:
        """The streams of a page are one content: an operator's operands may lie in the stream before."""
        key = tuple(stream.start for stream in streams)
        if not (content := self._contents.get(key)):
            content = self._contents[key] = self._count(streams)
        return content

    def weigh(self, resource: Any) -> int:
        if type(resource) is not tuple:
            return resources.weigh(self.objects, resource)
        if (weight := self._weights.get(resource)) is None:
            weight = self._weights[resource] = resources.weigh(self.objects, resource)
        return weight

    def _count(self, streams: list[Stream]) -> _Content:
        parts, size, is_damaged = [], 0, False
        for stream in streams:
            data, is_broken = stream.unpack(MAX_STREAM_BYTES - size)
            parts.append(data)
            size, is_damaged = size + len(data), is_damaged or is_broken
            if size > MAX_STREAM_BYTES:
                return _Content(_Cost(content_bytes=size), [], is_damaged)
        objects, path_points, text_bytes, uses, images = _core.count_operators(data := b" ".join(parts))
        for entries_at, begin, end in images:
            entries = _core.parse_object(b"<<%s>>" % data[entries_at:begin], 0)[0]
            entries = {_INLINE_KEYS.get(key, key): value for key, value in entries.items()}
            size += resources.unpacked_size(self.objects.stream(entries, Data(data), begin, end - begin))
            if size > MAX_STREAM_BYTES:
                break
        cost = _Cost(content_bytes=size, objects=objects, path_points=path_points, text_bytes=text_bytes)
        return _Content(cost, uses, is_damaged)


class _Walk:
    """Through all that one page draws."""

    def __init__(self, surveyor: Surveyor, page_resources: Dictionary) -> None:
        self._surveyor, self._objects, self.page_resources = surveyor, surveyor.objects, page_resources
        self.is_damaged = self.lacks_object = False
        # Each holds on to the resources whose id is in its key.
        self._forms: dict[tuple[int, int], tuple[_Cost, Dictionary]] = {}
        self._redrawn: dict[int, tuple[int, Dictionary]] = {}
        self._weighed: set[object] = set()
        self._depth = self._unpacked = 0
        self._once = _Cost()  # of what is parsed once, however often it is drawn

    def content(self, content: _Content, own_resources: Dictionary) -> _Cost:
        objects, cost = self._objects, _Cost()
        cost.add(content.cost)
        self.is_damaged |= content.is_damaged
        for category, name, times in content.uses:
            holder = own_resources if category in own_resources else self.page_resources
            reference = objects.dictionary(holder.get(category)).get(name)
            if type(reference) is tuple and (category, reference) in self._surveyor.harmless:
                continue
            entries = objects.dictionary(reference)
            if category == "XObject" and objects.get(entries.get("Subtype")) == "Form":
                cost.objects += times  # a form takes the memory of two objects
                cost.add(self.form(reference, own_resources), times)
                continue
            self.lacks_object |= category == "XObject" and not entries
            weight = self._weigh(reference)
            if "CharProcs" in entries or "SMask" in entries or category == "Pattern":
                cost.add(_Cost(redrawn=self._redraw(reference, entries, own_resources)), times)
            elif entries and not weight and type(reference) is tuple:
                self._surveyor.harmless.add((category, reference))
        return cost

    def form(self, reference: Any, outer_resources: Dictionary) -> _Cost:
        if type(stream := self._objects.get(reference)) is not Stream:
            return _Cost()
        own_resources = self._objects.dictionary(stream.entries.get("Resources")) or outer_resources
        if (key := (stream.start, id(own_resources))) not in self._forms:
            self._depth += 1
            _core.check_form_depth(self._depth)
            self._forms[key] = self.content(self._surveyor.read([stream]), own_resources), own_resources
            self._depth -= 1
        return self._forms[key][0]

    def _weigh(self, reference: Any) -> int:
        weight = self._surveyor.weigh(reference)
        if weight and (key := reference if type(reference) is tuple else id(reference)) not in self._weighed:
            self._weighed.add(key)
            self._unpacked += weight
            resources.check_unpacked(self._unpacked)
        return weight

    def _redraw(self, reference: Any, entries: Dictionary, outer_resources: Dictionary) -> int:
        """The objects that one use of a pattern, a soft mask or a Type 3 font draws at most."""
        if id(entries) not in self._redrawn:
            self._redrawn[id(entries)] = 0, entries  # parsers do not follow one that uses itself
            objects, most = self._objects, 0
            own_resources = objects.dictionary(entries.get("Resources")) or outer_resources
            glyphs = list(objects.dictionary(entries.get("CharProcs")).values())
            if glyphs and not {"XObject", "Font", "Pattern"}.intersection(own_resources):
                # Glyphs that can draw nothing else are many, and small.
                glyphs = [g for g in map(objects.get, glyphs) if type(g) is Stream and g.may_swell()]
            for part in (
                *glyphs,
                objects.dictionary(entries.get("SMask")).get("G"),
                "PaintType" in entries and reference,
            ):
                self._once.add(cost := self.form(part, own_resources))
                most = max(most, cost.objects + cost.redrawn)
            self._redrawn[id(entries)] = most, entries
        return self._redrawn[id(entries)][0]
