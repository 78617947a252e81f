"""Parsers: each turns a page into the same flat arrays, and everything after that is shared."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from edgelayout import _core
from edgelayout.errors import DamagedPdfError, LimitError, MissingExtraError, PasswordError
from edgelayout.pdf import syntax
from edgelayout.pdf.data import Data
from edgelayout.pdf.navigation import Navigation
from edgelayout.pdf.passwords import unlock
from edgelayout.pdf.source import File

POINTS_PER_INCH = 72
BACKENDS = ("pdfium", "pymupdf", "pdfminer")


class Parser(Protocol):
    """Reports trouble with `_core.Damaged`, `_core.Locked` and `_core.OverLimit`, as the native one does."""

    page_count: int

    @property
    def navigation(self) -> Navigation: ...

    def look_ahead(self, indices: Sequence[int]) -> None:
        """These pages will be read next."""

    def read(self, index: int) -> _core.Content: ...
    def render(self, index: int, scale: float, box: Sequence[float] | None = None) -> NDArray[np.uint8]: ...
    def notice(self, index: int, content: _core.Content) -> str | None:
        """Why `content`, as `read` gave it, may not be what the page should say."""

    def close(self) -> None: ...


def _open(kind: Callable[[File, str], Parser], file: File, password: str) -> Parser:
    try:
        return unlock(partial(kind, file), password)
    except _core.Damaged:
        if not (trailer := syntax.missing_trailer(whole := file.data.whole())):
            raise
        return kind(file._replace(data=Data(whole + trailer)), password)


def _open_image(file: File) -> Parser:
    try:
        from edgelayout.pdf import image
    except ImportError as error:
        raise MissingExtraError(
            f"{file.name} is a {file.image_format} image. Install edgelayout[ocr], which includes edgelayout[vgt]."
        ) from error
    try:
        return image.Parser(file)
    except _core.Damaged as reason:
        raise DamagedPdfError(f"{file.name} is damaged: {reason}.") from None
    except _core.OverLimit as reason:
        raise LimitError(f"{file.name} cannot be read: {reason}.") from None


def open_parser(file: File, password: str | None, backend: str = "pdfium") -> Parser:
    if backend not in BACKENDS:
        raise ValueError(f"There is no back end {backend!r}. Choose one of {', '.join(BACKENDS)}.")
    if file.image_format:
        return _open_image(file)
    try:
        module = import_module(f"edgelayout.pdf.{backend}")
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"The {backend} back end is not installed. Install edgelayout[{backend}].") from error
    try:
        parser = _open(module.Parser, file, password or "")
        if not parser.page_count:
            raise _core.Damaged("it has no pages")
    except _core.Locked as reason:
        if str(reason) == "scheme":
            raise PasswordError(f"{file.name} is encrypted with a certificate or DRM, not a password.") from None
        if password:
            raise PasswordError(f"{file.name} is encrypted, and the password is wrong.") from None
        raise PasswordError(f"{file.name} is encrypted. Pass password=... to open it.") from None
    except _core.Damaged as reason:
        if syntax.is_cut_short(file.data):
            raise DamagedPdfError(f"{file.name} is cut short. Download or copy it again.") from None
        raise DamagedPdfError(f"{file.name} is damaged: {reason}.") from None
    except _core.OverLimit as reason:
        raise LimitError(f"{file.name} cannot be read: {reason}.") from None
    return parser


def read_content(parser: Parser, index: int) -> _core.Content:
    """What the model is shown of a page. Only what may be a scan, and has some text, is rendered for that."""
    content = parser.read(index)
    if content.may_be_scan:
        content.add_ink(render_page(parser, index, content, _core.INK_PIXELS))
    return content


def render_page(parser: Parser, index: int, content: _core.Content, pixels: int) -> NDArray[np.uint8]:
    """With that many pixels along its longer side."""
    return parser.render(index, pixels / max(content.width, content.height))
