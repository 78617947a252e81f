"""The few facts that PDFium has no call for, read from the bytes of a file."""

import re
import zlib
from collections.abc import Iterator

from edgelayout import _core

# Object streams inflate to some tens of kilobytes. A larger one is not searched, and counts as "may have".
MAX_INFLATED_BYTES = 16_000_000
MAX_USER_UNIT = 75_000

_KEY_NAMES = b"ObjStm", b"OCProperties", b"UserUnit"
_KEYS = re.compile(rb"/(?:(ObjStm)|(OCProperties)|(UserUnit)(?!\s*1(?:\.0*)?\s*[/>]))")
_STREAM = re.compile(rb"stream\r?\n")
_NUMBER = rb"\s*(\d+\.?\d*|\.\d+)"


def may_have_user_unit_and_layers(data: bytes) -> tuple[bool, bool]:
    """Never wrongly false. It spares nearly all files the slow, exact ways of finding out."""
    found = {key.lastindex for key in _keys(data)}
    return bool(found & {1, 3}), bool(found & {1, 2})


def _keys(data: bytes) -> Iterator[re.Match[bytes]]:
    """Keys in the file and in its object streams. A stream that cannot be searched is yielded itself."""
    done = 0
    for key in _plain_keys(data):
        if key.lastindex != 1:
            yield key
        elif key.start() >= done:
            inflated, done = _inflate(data, key.end())
            if inflated is None:
                yield key
                return
            yield from _plain_keys(inflated)


def _plain_keys(data: bytes) -> Iterator[re.Match[bytes]]:
    at = -1
    while (at := _core.find_name(data, _KEY_NAMES, at + 1)) >= 0:
        if key := _KEYS.match(data, at):
            yield key


def _inflate(data: bytes, position: int) -> tuple[bytes | None, int]:
    """The next stream, if it can be inflated whole, and where it ends."""
    start = _STREAM.search(data, position)
    if not start or (end := data.find(b"endstream", start.end())) < 0:
        return None, len(data)
    inflater = zlib.decompressobj()
    try:
        inflated = inflater.decompress(memoryview(data)[start.end() : end], MAX_INFLATED_BYTES)
    except zlib.error:
        return None, end
    return inflated if inflater.eof else None, end


def is_cut_short(data: bytes) -> bool:
    return b"%%EOF" not in data.rstrip(b"\0")[-2048:]


def missing_trailer(data: bytes) -> bytes | None:
    """A trailer for a file that has lost its own but none of its objects. Any greater loss would lose text unseen."""
    objects = list(re.finditer(rb"(?<!\d)(\d{1,9}) 0 obj", data))
    catalog = re.search(rb"/Type\s*/Catalog", data)
    is_whole = set(re.findall(rb"(?<!\d)(\d{1,9}) 0 R", data)) <= {found[1] for found in objects}
    is_encrypted = re.search(rb"/Filter\s*/Standard", data)
    if not (catalog and objects and is_whole) or is_encrypted or data.rfind(b"endobj") < objects[-1].end():
        return None
    root = max((found for found in objects if found.start() < catalog.start()), key=re.Match.start, default=None)
    return root and b"\ntrailer\n<< /Root %s 0 R >>\n%%%%EOF\n" % root[1]


# The rest reads a single page as PDFium writes it: decrypted, and with no object streams.


def find_object(page: bytes, number: bytes) -> int:
    """Where the body of an object begins, or the end of the file."""
    found = re.search(rb"[\r\n]" + number + rb" 0 obj", page)
    return found.end() if found else len(page)


def user_unit(page: bytes) -> float:
    found = re.search(rb"/UserUnit" + _NUMBER + rb"( 0 R)?", page)
    if found and found[2]:
        found = re.compile(_NUMBER).match(page, find_object(page, found[1]))
    return float(found[1]) if found and 0 < float(found[1]) <= MAX_USER_UNIT else 1.0


def has_broken_content(page: bytes) -> bool:
    contents = re.search(rb"/Contents\s*(\[[^\]]*|\d+ 0 R)", page)
    if not contents and re.search(rb"/Contents\b", page.partition(b"/Type/Page>>")[0]) and b"/Annots" not in page:
        return True
    for number in re.findall(rb"(\d+) 0 R", contents[1]) if contents else ():
        at = find_object(page, number)
        head = page[at : at + 256].partition(b"stream")[0]
        is_deflated = re.search(rb"/Filter\s*\[?\s*/FlateDecode", head) and not re.search(rb"/Length 0\b", head)
        if is_deflated and b"endobj" not in head:
            content = _inflate(page, at)[0]
            if content is None or (re.search(rb"\sDo\b", content) and not re.search(rb"/Subtype/(?:Image|Form)", page)):
                return True
    return False
