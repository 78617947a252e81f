"""From whatever the caller passed to the bytes of a PDF or an image."""

import io
import os
import re
import stat
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from edgelayout.errors import NotPdfError
from edgelayout.paths import system_path
from edgelayout.pdf.data import Data, DiskData
from edgelayout.results import Origin

# A larger file is read from the disk as it is needed, which costs a system call for each object.
MAX_HELD_BYTES = 32_000_000
# Downloads and mail gateways leave their own headers in front of the file's.
HEADER_REACH = 65_536
_HEADER = re.compile(rb"\A\s*%PDF-|%PDF-\d\.\d[^\r\n]{0,32}[\r\n]")
_IMAGE_HEADERS = {
    "PNG": (b"\x89PNG\r\n\x1a\n",),
    "JPEG": (b"\xff\xd8\xff",),
    "TIFF": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
}


class BinaryFile(Protocol):
    def read(self) -> bytes: ...


class PyMuPdfDocument(Protocol):
    def load_page(self, page_id: int) -> Any: ...


Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryFile | PyMuPdfDocument


class File(NamedTuple):
    name: str  # for messages
    data: Data
    origin: Origin | None = None
    document: Any = None  # the caller's open PyMuPDF document, in place of `data`
    image_format: str = ""  # of a file that is not a PDF


def read_source(source: Source, backend: str = "pdfium") -> File:
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        file = File(str(path), _read_path(path), Origin.of(path))
    elif isinstance(source, bytes | bytearray | memoryview):
        file = File("<bytes>", Data(bytes(source)))
    elif hasattr(source, "load_page"):
        if backend != "pymupdf":
            raise TypeError('An open PyMuPDF document needs backend="pymupdf".')
        return File(getattr(source, "name", None) or "<document>", Data(b""), document=source)
    elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        name = getattr(source, "name", None)
        file = File(name if isinstance(name, str) else "<stream>", Data(_read_stream(source)))
    else:
        raise TypeError(f"Expected a path, bytes or a file opened in binary mode, not {type(source).__name__}.")
    if not (head := file.data.read(0, HEADER_REACH)):
        raise NotPdfError(f"{file.name} is empty.")
    for image_format, headers in _IMAGE_HEADERS.items():
        if head.startswith(headers):
            return file._replace(image_format=image_format)
    header = _HEADER.search(head)
    if not header or head.startswith(b"PK\x03\x04"):  # an archive can hold a PDF uncompressed
        raise NotPdfError(f"{file.name} is not a PDF, or a PNG, JPEG or TIFF image: it begins with {head[:16]!r}.")
    return file._replace(data=file.data.after(header.start())) if header.start() else file


def _read_path(path: Path) -> Data:
    with system_path(path).open("rb") as opened:
        status = os.fstat(opened.fileno())
        is_large = stat.S_ISREG(status.st_mode) and status.st_size > MAX_HELD_BYTES
        return DiskData(opened.fileno()) if is_large else Data(opened.read())


def _read_stream(stream: Any) -> bytes:
    """A stream that can seek is read from its start, as one that was just written needs, and is put back."""
    if not (hasattr(stream, "seekable") and stream.seekable()):
        return bytes(stream.read())
    position = stream.tell()
    stream.seek(0)
    data = bytes(stream.read())
    stream.seek(position)
    return data
