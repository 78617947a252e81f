"""Which OCR a page without text gets, with whatever is installed."""

from functools import cache
from importlib.util import find_spec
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


class ChosenOcr(NamedTuple):
    read: "ReadImage | None"
    notice: str | None = None  # why there is none


@cache
def _is_installed() -> bool:
    try:
        return find_spec("rapidocr") is not None
    except (ImportError, ValueError):
        return False


def may_have_ocr(wanted: Ocr | bool) -> bool:
    """Without loading anything."""
    return wanted is not False and (wanted is not True or _is_installed())


def choose_ocr(wanted: Ocr | bool, engine: Engine) -> ChosenOcr:
    """`wanted` is the caller's argument `ocr`."""
    if wanted is False:
        return ChosenOcr(None, OCR_IS_OFF)
    try:
        if wanted is True:
            from edgelayout.scans.rapid import load_rapid_ocr

            return ChosenOcr(load_rapid_ocr(engine))
        from edgelayout.scans.own_engine import OwnEngine

        return ChosenOcr(OwnEngine(wanted))
    except ImportError:
        return ChosenOcr(None, INSTALL_OCR if wanted is True else INSTALL_VGT)
    except ModelError:
        # The runtime's own words name paths on this machine, and a notice goes into every output.
        return ChosenOcr(None, f"{CANNOT_LOAD} {INSTALL_OCR}")
