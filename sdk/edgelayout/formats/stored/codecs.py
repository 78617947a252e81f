"""Results as plain data and back, by the annotations of their types. A new field with a default needs no code here.

A codec takes all values of one field at once, so that the loops run inside Python's built-in functions. The packed
form has columns: a list for each field. JSON has rows: an object for each record. Both are read with the same checks.
"""

import dataclasses
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from functools import cache, partial
from itertools import accumulate, chain, compress, repeat, starmap
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from edgelayout.formats.stored import Malformed
from edgelayout.formats.stored.checks import FIELD_CHECKS, MAX_NUMBER, OWN_CHECKS, TYPE_CHECKS
from edgelayout.results import Box, Cell, Page, Styles, Table, Words
from edgelayout.results.words import BOX

Values = list[Any]

SIDES = len(Box._fields)

_ABSENT: Any = object()
# A result keeps neither its file nor code.
_NOT_STORED = {(Page, "origin"), (Page, "drawer")}


def _typed(values: Any, *types: type) -> Values:
    """The list itself, if it holds only those types."""
    if type(values) is not list:
        raise Malformed(f"cannot be {values!r:.40}")
    if not set(map(type, values)).issubset(types):
        wrong = next(value for value in values if type(value) not in types)
        raise Malformed("is missing" if wrong is _ABSENT else f"cannot be {wrong!r:.40}")
    return values


def _part(column: Any, name: str, kind: type = object) -> Any:
    if type(column) is not dict or name not in column or not isinstance(column[name], kind):
        raise Malformed(f"lacks {name!r}")
    return column[name]


def _cut(whole: Sequence[Any], lengths: Iterable[int]) -> Values:
    starts = [0, *accumulate(lengths)]
    if starts[-1] != len(whole) or starts != sorted(starts):
        raise Malformed("has lengths that do not add up")
    return [*map(whole.__getitem__, map(slice, starts, starts[1:]))]


def _interleaved(kinds: Sequence[int], parts: Sequence[Iterable[Any]]) -> Values:
    """For each kind, the next value of that part."""
    if not set(kinds).issubset(range(len(parts))):
        raise Malformed("has a value of no known kind")
    values = [*map(next, map([*map(iter, parts)].__getitem__, kinds))]
    if len(values) < len(kinds):
        raise Malformed("has too few values")
    return values


def _checked(kind: type, values: Values) -> Values:
    return TYPE_CHECKS[kind](values) if kind in TYPE_CHECKS else values


def _instances(kind: type[Any], *columns: Values) -> Values:
    """Of a frozen data class with slots. Filling them field by field takes a third of the time of its constructor."""
    if hasattr(kind, "__post_init__"):
        return [*map(kind, *columns)]
    instances = [*map(object.__new__, repeat(kind, len(columns[0])))]
    for field, column in zip(dataclasses.fields(kind), columns, strict=True):
        deque(starmap(getattr(kind, field.name).__set__, zip(instances, column, strict=True)), maxlen=0)
    return instances


class Codec(ABC):
    @abstractmethod
    def to_column(self, values: Values) -> Any: ...

    @abstractmethod
    def from_column(self, column: Any) -> Values: ...

    def to_row(self, value: Any) -> Any:
        return value

    def from_rows(self, rows: Values) -> Values:
        return self.from_column(rows)


class _Scalars(Codec):
    def __init__(self, kind: type) -> None:
        self._kind = kind

    def to_column(self, values: Values) -> Any:
        return values

    def from_column(self, column: Any) -> Values:
        return _typed(column, self._kind)


class _Numbers(_Scalars):
    def from_column(self, column: Any) -> Values:
        numbers = _typed(column, self._kind, int)
        # A comparison with NaN is false, and a sum keeps it.
        if numbers and not (max(numbers) < MAX_NUMBER > -min(numbers) and sum(numbers) >= -MAX_NUMBER * len(numbers)):
            raise Malformed(f"cannot be {next(number for number in numbers if not abs(number) < MAX_NUMBER)!r:.40}")
        return [*map(float, numbers)] if self._kind is float else numbers


class _Names(_Scalars):
    """Members of an enumeration. An open one also has other names, such as the classes of a user's own model."""

    def __init__(self, kind: type[StrEnum], is_open: bool = False) -> None:
        super().__init__(str)
        self._members, self._is_open = {member.value: member for member in kind}, is_open

    def from_column(self, column: Any) -> Values:
        names = _typed(column, str)
        if not self._is_open and (unknown := set(names) - self._members.keys()):
            raise Malformed(f"cannot be {min(unknown)!r:.40}")
        return [*map(self._members.get, names, names)]


class _Boxes(Codec):
    def to_column(self, values: Values) -> Any:
        return _to_coordinates(np.fromiter(chain.from_iterable(values), np.float64))

    def from_column(self, column: Any) -> Values:
        return [*map(tuple.__new__, repeat(Box), BOX.iter_unpack(_from_coordinates(column)))]

    def from_rows(self, rows: Values) -> Values:
        sides = iter(box_sides(rows))
        return [*map(tuple.__new__, repeat(Box), zip(sides, sides, sides, sides, strict=True))]


def box_sides(rows: Values) -> list[float]:
    """Of boxes in JSON, one after the other."""
    if set(map(len, _typed(rows, list))) - {SIDES}:
        raise Malformed("does not have four numbers")
    return codec_of(float).from_rows([*chain.from_iterable(rows)])


def _to_coordinates(numbers: np.ndarray) -> dict[str, bytes]:
    """Boxes are rounded to hundredths of a point. Side by side, and as steps from the last box, they compress well."""
    hundredths = np.round(np.clip(numbers, -1e7, 1e7) * 100).astype(np.int32)
    if not np.array_equal(hundredths / 100, numbers):
        return {"doubles": numbers.astype("<f8").tobytes()}
    return {"steps": np.diff(hundredths.reshape(-1, SIDES).T, prepend=0).astype("<i4").tobytes()}


def _from_coordinates(column: Any) -> bytes:
    """Boxes as `Words` keeps them."""
    is_exact = type(column) is dict and "doubles" in column
    data, kind = _part(column, "doubles" if is_exact else "steps", bytes), np.dtype("<f8" if is_exact else "<i4")
    if len(data) % (SIDES * kind.itemsize):
        raise Malformed("does not have four numbers for each box")
    numbers = np.frombuffer(data, kind)
    if not is_exact:
        return bytes((numbers.reshape(SIDES, -1).cumsum(axis=1, dtype=np.int32).T / 100).tobytes())
    if not (np.abs(numbers) < MAX_NUMBER).all():
        raise Malformed("has a box that is not finite")
    return numbers.astype(np.float64).tobytes()


class _Choice(Codec):
    """Values of several types, such as `str | None`. In rows, only `None` and one other type can be told apart."""

    def __init__(self, types: Sequence[Any]) -> None:
        self._types: list[Any] = [NoneType, *(kind for kind in types if kind is not NoneType)]
        self._codecs = [*map(codec_of, self._types[1:])]

    def _kind(self, value: object) -> int:
        return next(kind for kind, known in enumerate(self._types) if isinstance(value, known))

    def to_column(self, values: Values) -> Any:
        kinds = [int(value is not None) for value in values] if len(self._codecs) == 1 else [*map(self._kind, values)]
        parts = ([*compress(values, map(kind.__eq__, kinds))] for kind in range(1, len(self._types)))
        return {
            "kinds": bytes(kinds),
            "parts": [codec.to_column(part) for codec, part in zip(self._codecs, parts, strict=True)],
        }

    def from_column(self, column: Any) -> Values:
        parts = [
            codec.from_column(part) for codec, part in zip(self._codecs, _part(column, "parts", list), strict=False)
        ]
        return _interleaved(_part(column, "kinds", bytes), [repeat(None), *parts])

    def to_row(self, value: Any) -> Any:
        return None if value is None else self._codecs[0].to_row(value)

    def from_rows(self, rows: Values) -> Values:
        kinds = [row is not None for row in rows]
        return _interleaved(kinds, [repeat(None), self._codecs[0].from_rows([*compress(rows, kinds)])])


class _Tuples(Codec):
    def __init__(self, item: Codec) -> None:
        self._item = item

    def to_column(self, values: Values) -> Any:
        return {"lengths": [*map(len, values)], "items": self._item.to_column([*chain.from_iterable(values)])}

    def from_column(self, column: Any) -> Values:
        return _cut(tuple(self._item.from_column(_part(column, "items"))), _typed(_part(column, "lengths"), int))

    def to_row(self, value: Any) -> Any:
        return [*map(self._item.to_row, value)]

    def from_rows(self, rows: Values) -> Values:
        return _cut(tuple(self._item.from_rows([*chain.from_iterable(_typed(rows, list))])), map(len, rows))


class _Shared(Codec):
    """Stores once what is the same object many times, as a page's links are in the styles of each of its regions."""

    def __init__(self, codec: Codec) -> None:
        self._codec = codec

    def to_column(self, values: Values) -> Any:
        distinct = {id(value): value for value in values}
        positions = {key: at for at, key in enumerate(distinct)}
        return {"at": [positions[id(value)] for value in values], "values": self._codec.to_column([*distinct.values()])}

    def from_column(self, column: Any) -> Values:
        values, positions = self._codec.from_column(_part(column, "values")), _typed(_part(column, "at"), int)
        if not set(positions).issubset(range(len(values))):
            raise Malformed("refers to a value that it lacks")
        return [*map(values.__getitem__, positions)]


class _StyleCodes(Codec):
    """Most are control characters, which would take six bytes each in JSON."""

    def to_column(self, values: Values) -> Any:
        return {"lengths": [*map(len, values)], "utf8": "".join(values).encode(errors="surrogatepass")}

    def from_column(self, column: Any) -> Values:
        codes = _part(column, "utf8", bytes).decode(errors="surrogatepass")
        return _cut(codes, _typed(_part(column, "lengths"), int))


class _Tables(Codec):
    def __init__(self) -> None:
        self._cells = codec_of(tuple[Cell, ...])

    def to_column(self, values: Values) -> Any:
        return self._cells.to_column([table.cells for table in values])

    def from_column(self, column: Any) -> Values:
        return _checked(Table, [*map(Table, self._cells.from_column(column))])


class _AllWords(Codec):
    def __init__(self) -> None:
        types = get_type_hints(Words)
        self._roles, self._line_starts = codec_of(types["roles"]), codec_of(types["line_starts"])

    def to_column(self, values: Values) -> Any:
        return {
            "text": [words.text for words in values],
            "lengths": [*map(len, values)],
            "boxes": _to_coordinates(np.frombuffer(b"".join([words.packed_boxes for words in values]))),
            "roles": self._roles.to_column([words.roles for words in values]),
            "line_starts": self._line_starts.to_column([words.line_starts for words in values]),
        }

    def from_column(self, column: Any) -> Values:
        sizes = map(BOX.size.__mul__, _typed(_part(column, "lengths"), int))
        fields = (
            _typed(_part(column, "text"), str),
            _cut(_from_coordinates(_part(column, "boxes")), sizes),
            self._roles.from_column(_part(column, "roles")),
            self._line_starts.from_column(_part(column, "line_starts")),
        )
        if len(set(map(len, fields))) > 1:
            raise Malformed("has columns of different lengths")
        return _checked(Words, _instances(Words, *fields))


class Records(Codec):
    """Named tuples and data classes. A field that has its default is left out, and an unknown one is passed over."""

    def __init__(self, kind: type[Any], own: Mapping[str, Codec] = {}) -> None:
        self._kind, types = kind, get_type_hints(kind)
        if dataclasses.is_dataclass(kind):
            fields = dataclasses.fields(kind)
            self._defaults = {field.name: field.default for field in fields if field.default is not dataclasses.MISSING}
            self._make: Callable[..., Iterable[Any]] = partial(_instances, kind)
        else:
            self._defaults = kind._field_defaults
            self._make = lambda *columns: map(tuple.__new__, repeat(kind), zip(*columns, strict=True))
        self._names, self._writers = [*types], cache(self._find_writers)
        self._codecs = {
            name: own.get(name) or codec_of(types[name]) for name in types if (kind, name) not in _NOT_STORED
        }

    def to_column(self, values: Values) -> Any:
        columns: dict[str, Any] = {}
        for name, codec in self._codecs.items():
            column, default = [*map(attrgetter(name), values)], self._defaults.get(name, _ABSENT)
            # The first field is always there, and tells how many records there are.
            if not columns or default is _ABSENT or column.count(default) < len(column):
                columns[name] = codec.to_column(column)
        return columns

    def from_column(self, column: Any) -> Values:
        _part(column, self._names[0])
        read = (
            self._field(name, codec.from_column, column[name]) for name, codec in self._codecs.items() if name in column
        )
        columns = dict(read)
        return self._records(columns, len(columns[self._names[0]]))

    def to_row(self, value: Any, given: Mapping[str, Any] = {}, without: Iterable[str] = ()) -> dict[str, Any]:
        """`given` has keys that the caller has written, and `without` names the fields that it stores in other ways."""
        row = dict(given)
        for name, default, write in self._writers(*given, *without):
            if (own := getattr(value, name)) != default:
                row[name] = write(own)
        return row

    def _find_writers(self, *skipped: str) -> list[tuple[str, Any, Callable[[Any], Any]]]:
        names = (name for name in self._codecs if name not in skipped)
        return [(name, self._defaults.get(name, _ABSENT), self._codecs[name].to_row) for name in names]

    def from_rows(self, rows: Values, **given: Values) -> Values:
        """`given` has the columns that the caller has read."""
        present = set().union(*_typed(rows, dict))
        for name, codec in self._codecs.items():
            if name in present and name not in given:
                given.update([self._field(name, partial(self._from_keys, codec, name), rows)])
        return self._records(given, len(rows)) if rows else []

    def _from_keys(self, codec: Codec, name: str, rows: Values) -> Values:
        values = [row[name] for row in rows if name in row]
        if len(values) == len(rows):
            return codec.from_rows(values)
        if name not in self._defaults:
            raise Malformed("is missing")
        return _interleaved([name in row for row in rows], [repeat(self._defaults[name]), codec.from_rows(values)])

    def _field(self, name: str, read: Callable[[Any], Values], stored: Any) -> tuple[str, Values]:
        check = OWN_CHECKS.get((self._kind.__name__, name)) or FIELD_CHECKS.get(name)
        try:
            return name, check(read(stored)) if check else read(stored)
        except Malformed as fault:
            raise Malformed(f"{name!r} {fault}") from None

    def _records(self, columns: Mapping[str, Values], count: int) -> Values:
        for name in self._names:
            if name not in columns and name not in self._defaults:
                raise Malformed(f"{name!r} is missing")
            if name in columns and len(columns[name]) != count:
                raise Malformed(f"{name!r} has {len(columns[name])} values, not {count}")
        fields = (columns[name] if name in columns else [self._defaults[name]] * count for name in self._names)
        return _checked(self._kind, [*self._make(*fields)])


def _is_names(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, StrEnum)


@cache
def records_of(kind: type) -> Records:
    if kind is Styles:
        shared = {name: _Shared(codec_of(listed)) for name, listed in get_type_hints(Styles).items() if name != "codes"}
        return Records(Styles, {"codes": _StyleCodes(), **shared})
    return Records(kind)


@cache
def codec_of(kind: Any) -> Codec:
    """For a type as an annotation gives it."""
    first, *others = get_args(kind) or [kind]
    if get_origin(kind) is tuple:
        return _Tuples(codec_of(first))
    if isinstance(kind, UnionType):
        return _Names(first, is_open=True) if _is_names(first) and others == [str] else _Choice(get_args(kind))
    if kind in (int, float):
        return _Numbers(kind)
    if kind in (str, bool):
        return _Scalars(kind)
    if _is_names(kind):
        return _Names(kind)
    special: dict[type, Callable[[], Codec]] = {Box: _Boxes, Table: _Tables, Words: _AllWords}
    return special[kind]() if kind in special else records_of(kind)
