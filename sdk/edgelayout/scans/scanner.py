"""Which model and which OCR a page without text gets, with whatever is installed."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from edgelayout import _core
from edgelayout.errors import ModelError
from edgelayout.models import load_model
from edgelayout.models.base import Finder, Model
from edgelayout.models.glam import Glam
from edgelayout.pdf import Parser
from edgelayout.results import Box, Label, Region
from edgelayout.runtime import Engine
from edgelayout.scans import Ocr
from edgelayout.scans.turning import displayed
from edgelayout.structure.regions import make_regions

if TYPE_CHECKING:
    from edgelayout.scans.upright import ReadImage

# The best first. Half of the ensemble is GLAM, which sees nothing without words.
WITH_OCR, WITHOUT_OCR = ("ensemble", "vgt"), ("vgt",)

# A page on which the model finds nothing, though it is not blank, is a photograph from edge to edge.
SCORE_BY_RULE = 0.5

INSTALL_OCR = "The text needs OCR: install edgelayout[ocr], which includes edgelayout[vgt]."
INSTALL_VGT = "The text needs OCR: install edgelayout[vgt] to use the engine that was given."
CANNOT_LOAD = "The networks of the built-in OCR are missing, or this runtime cannot load them."
OCR_IS_OFF = "The text needs OCR, which is turned off."
DOUBTFUL = "OCR could not read much of the text: the print is poor, or its script needs another OCR engine."


class Scan(NamedTuple):
    regions: tuple[Region, ...]
    notice: str | None
    angle: float


class Scanner:
    """Nothing is loaded before the first page that needs it."""

    def __init__(self, model: Model, engine: Engine, ocr: Ocr | bool) -> None:
        self._model, self._engine, self._ocr = model, engine, ocr

    @property
    def is_useful(self) -> bool:
        """Whether `scan` gives more than the chosen model would."""
        return self._ocr is not False and (self._reader[0] is not None or self._finder is not self._model.finder)

    @property
    def notice(self) -> str | None:
        """Why there is no OCR."""
        return self._reader[1]

    def scan(self, parser: Parser, index: int, content: _core.Content) -> Scan:
        from edgelayout.scans.upright import make_upright

        finder, tagger, (read, notice) = self._finder, self._model.tagger, self._reader
        page, motion, is_doubtful, is_blank = make_upright(parser, index, content, read, finder.pixels)
        found = finder.find([page])
        regions = make_regions(found[0], finder.label, [], tagger.tag([page], found, finder)[0] if tagger else [])
        width, height = round(content.width, 2), round(content.height, 2)
        regions = tuple(displayed(region, motion, width, height) for region in regions)
        if not (regions or is_blank) and Label.PICTURE in finder.labels:
            regions = (Region(Label.PICTURE, Box(0.0, 0.0, width, height), SCORE_BY_RULE, ""),)
        return Scan(regions, notice or (DOUBTFUL if is_doubtful else None), float(motion.angle))

    @cached_property
    def _finder(self) -> Finder:
        """A model with classes of its own is kept, so that all pages of a document have the same ones."""
        chosen = self._model.finder
        if not isinstance(chosen, Glam) or set(chosen.labels) != set(Label):
            return chosen
        for name in WITH_OCR if self._reader[0] else WITHOUT_OCR:
            with suppress(ImportError, ModelError):  # an app may leave out the extra, or the weights
                return load_model(name, self._engine).finder
        return chosen

    @cached_property
    def _reader(self) -> "tuple[ReadImage | None, str | None]":
        """The OCR, or why there is none."""
        if self._ocr is False:
            return None, OCR_IS_OFF
        try:
            if self._ocr is True:
                from edgelayout.scans.rapid import load_rapid_ocr

                return load_rapid_ocr(self._engine), None
            from edgelayout.scans.own_engine import OwnEngine

            return OwnEngine(self._ocr), None
        except ImportError:
            return None, INSTALL_OCR if self._ocr is True else INSTALL_VGT
        except ModelError:
            # The runtime's own words name paths on this machine, and a notice goes into every output.
            return None, f"{CANNOT_LOAD} {INSTALL_OCR}"
