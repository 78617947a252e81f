"""The ways in which one password, as it is typed, can be stored in a file."""

import stringprep
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from edgelayout import _core

Opened = TypeVar("Opened")

# Where PDFDocEncoding differs from Latin-1 (ISO 32000, annex D).
_PDF_DOC = {
    **dict(zip(map(ord, "˘ˇˆ˙˝˛˚˜"), range(0x18, 0x20), strict=True)),
    **dict(zip(map(ord, "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž"), range(0x80, 0x9F), strict=True)),
    ord("€"): 0xA0,
}
MAX_PASSWORD_BYTES = 127


def _prepared(password: str) -> str:
    """SASLprep (RFC 4013), as revisions 5 and 6 of the encryption ask."""
    mapped = (" " if stringprep.in_table_c12(c) else c for c in password if not stringprep.in_table_b1(c))
    return unicodedata.normalize("NFKC", "".join(mapped)).encode()[:MAX_PASSWORD_BYTES].decode(errors="ignore")


def _spellings(password: str) -> Iterator[str]:
    """Writers differ from the standard, so several are tried. Parsers take Latin-1 as the bytes of revisions 2 to 4."""
    password = password.encode(errors="replace").decode()
    composed = unicodedata.normalize("NFC", password)
    yield from (password, composed, _prepared(password), unicodedata.normalize("NFD", password))
    yield composed.translate(_PDF_DOC)
    for encoding in ("cp1252", "utf-8"):
        with suppress(UnicodeEncodeError):
            yield composed.encode(encoding).decode("latin-1")


def unlock(open_with: Callable[[str], Opened], password: str) -> Opened:
    """A file that only has an owner's password opens without one, whatever was given for a batch of files."""
    for spelling in filter(None, dict.fromkeys(_spellings(password))):
        with suppress(_core.Locked):
            return open_with(spelling)
    return open_with("")
