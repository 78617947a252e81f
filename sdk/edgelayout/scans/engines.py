"""Which OCR a page without text gets, with whatever is installed."""

import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from edgelayout.errors import ModelError
from edgelayout.runtime import Engine
from edgelayout.scans import Ocr

if TYPE_CHECKING:
    from edgelayout.scans.upright import ReadImage

INSTALL_OCR = "The text needs OCR: install edgelayout[ocr], which includes edgelayout[vgt]."
INSTALL_VGT = "The text needs OCR: install edgelayout[vgt] to use the engine that was given."
CANNOT_LOAD = "The networks of the built-in OCR are missing, or this runtime cannot load them."
OCR_IS_OFF = "The text needs OCR, which is turned off."
TESSERACT = "tesseract"

Wanted = Ocr | Path | bool  # a path is a folder with a PP-OCR recogniser


class ChosenOcr(NamedTuple):
    read: "ReadImage | None"
    notice: str | None = None  # why there is none


@cache
def _is_installed() -> bool:
    try:
        return find_spec("rapidocr") is not None
    except (ImportError, ValueError):
        return False


def check_ocr(ocr: Ocr | str | os.PathLike[str] | bool) -> Wanted:
    """What the caller's argument `ocr` stands for. No network is loaded yet."""
    if isinstance(ocr, bool) or callable(ocr):
        return ocr
    if not isinstance(ocr, str | os.PathLike):
        raise TypeError(f"ocr must be True, False, 'tesseract:LANGUAGES', a folder or an OCR engine, not {ocr!r}.")
    if isinstance(ocr, str) and ocr.partition(":")[0] == TESSERACT:
        from edgelayout.scans.tesseract import Tesseract

        return Tesseract(ocr.partition(":")[2] or "eng")
    if len([*Path(ocr).glob("*.onnx")]) != 1:
        raise ModelError(
            f"There is no OCR {os.fspath(ocr)!r}. Use 'tesseract:LANGUAGES', or a folder that holds one PP-OCR "
            "recogniser as an ONNX file."
        )
    return Path(ocr).absolute()


def may_have_ocr(wanted: Wanted) -> bool:
    """Without loading anything."""
    return wanted is not False and (callable(wanted) or _is_installed())


def choose_ocr(wanted: Wanted, engine: Engine) -> ChosenOcr:
    if wanted is False:
        return ChosenOcr(None, OCR_IS_OFF)
    try:
        if callable(wanted):
            from edgelayout.scans.own_engine import OwnEngine

            return ChosenOcr(OwnEngine(wanted))
        from edgelayout.scans.rapid import load_rapid_ocr

        return ChosenOcr(load_rapid_ocr(engine) if wanted is True else load_rapid_ocr(engine, wanted))
    except ImportError:
        return ChosenOcr(None, INSTALL_VGT if callable(wanted) else INSTALL_OCR)
    except ModelError:
        if wanted is not True:  # the caller's own folder
            raise
        # The runtime's own words name paths on this machine, and a notice goes into every output.
        return ChosenOcr(None, f"{CANNOT_LOAD} {INSTALL_OCR}")
