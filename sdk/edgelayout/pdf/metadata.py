"""A file's title, authors and language, from its Info dictionary, its catalog and its XMP packet."""

import re

from edgelayout.results.navigation import Metadata

# Larger packets hold thumbnails and the histories of images, which take milliseconds to parse.
MAX_XMP_BYTES = 2_000_000
_DC, _RDF = "{http://purl.org/dc/elements/1.1/}", "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_XMP_KEYS = "title", "creator", "language"
# With lone surrogates, which cannot be written as UTF-8.
_BLANKS = re.compile(r"[\0- \x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]+")
# The usual form of a BCP 47 tag: language, script, region and variants.
_LANGUAGE = re.compile(
    r"[a-z]{2,3}(?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?(?:-(?:[a-z\d]{5,8}|\d[a-z\d]{3}))*(?=-|$)", re.I | re.ASCII
)
_BETWEEN_NAMES = re.compile(r", (?:and |& )?| and | & ")
# These are in the names of institutions, and not of people.
_CONNECTIVES = frozenset({"of", "for", "the", "on"})
# The signs that PDFDocEncoding has from 0x80 on. It has none at 0x9F, which is read as a space.
_PDF_DOC_BYTES = str.maketrans("•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž€", "".join(map(chr, [*range(0x80, 0x9F), 0xA0])))
_LOST_BYTE = re.compile(r"(?<=[\xc2-\xef]) |(?<=[\xe0-\xef][\x80-\xbf]) ")
# The start of a letter in UTF-8, in a script that is in common use. "NESTLÉ®" would be a phonetic sign.
_MISREAD = re.compile(r"[\xc2-\xc5\xce-\xd1\xd7-\xd9][\x80-\xbf]|[\xe0-\xf0][\x80-\xbf]{2}")
LEAST_NAME_WORDS, MOST_NAME_WORDS = 2, 4


def _as_utf8(text: str) -> str:
    """Some writers put UTF-8 into a string without saying so, and it is read as PDFDocEncoding: "PrÃ©cis"."""
    if not _MISREAD.search(own := text.translate(_PDF_DOC_BYTES)):
        return text
    try:
        return _LOST_BYTE.sub("\x9f", own).encode("latin-1").decode()
    except UnicodeError:
        return text


def one_line(text: str) -> str:
    text = text if text.isascii() else _as_utf8(text)
    return (text if text.isprintable() and "  " not in text else _BLANKS.sub(" ", text)).strip()


def language_tag(text: str) -> str | None:
    """`None` for what names no language, such as "x-unknown"."""
    found = _LANGUAGE.match(one_line(text).replace("_", "-"))
    return found[0] if found and found[0].lower() != "und" else None


def _is_name(text: str) -> bool:
    words = text.split()
    return LEAST_NAME_WORDS <= len(words) <= MOST_NAME_WORDS and _CONNECTIVES.isdisjoint(words)


def split_authors(text: str) -> tuple[str, ...]:
    """At semicolons, or at commas that stand between whole names: "Lovelace, Ada" is one author."""
    names = _BETWEEN_NAMES.split(text)
    if ";" in text or "," not in text or not all(map(_is_name, names)):
        names = text.split(";")
    return tuple(filter(None, map(str.strip, names)))


def _read_xmp(packet: bytes) -> dict[str, list[str]]:
    """The values of each key, with the one in the default language first."""
    # XMP has no entities of its own, and those could swell.
    if b"purl.org/dc/elements" not in packet or b"<!DOCTYPE" in packet or len(packet) > MAX_XMP_BYTES:
        return {}
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(packet[packet.find(b"<") : packet.rfind(b">") + 1])
    except (ElementTree.ParseError, ValueError, LookupError):  # the last two are for an unknown encoding
        return {}
    found: dict[str, list[str]] = {}
    # Deeper descriptions are of the images that were placed in the document.
    for description in next(root.iter(f"{_RDF}RDF"), ()):
        for key in _XMP_KEYS:
            texts = [description.get(_DC + key)]
            for element in description.findall(_DC + key):
                items = sorted(element.iter(f"{_RDF}li"), key=lambda item: item.get(_XML_LANGUAGE) != "x-default")
                texts += [item.text for item in items or [element]]
            found.setdefault(key, []).extend(filter(None, (one_line(text or "") for text in texts)))
    return found


def read_metadata(title: str, author: str, language: str, xmp: bytes) -> Metadata:
    """Some editors change Info and leave the XMP as it was, so Info counts first. But only XMP lists the authors."""
    said, author = _read_xmp(xmp), one_line(author)
    creators = said.get("creator", [])
    is_listed = len(creators) > 1 and (not author or creators[0] in author)
    return Metadata(
        title=one_line(title) or next(iter(said.get("title", ())), None),
        authors=tuple(creators) if is_listed else split_authors(author or "".join(creators)),
        language=next(filter(None, map(language_tag, [language, *said.get("language", ())])), None),
    )
