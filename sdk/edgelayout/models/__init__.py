"""Finding and loading a model."""

import os
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from edgelayout.errors import MissingExtraError, ModelError
from edgelayout.models.base import Finder, Model
from edgelayout.models.glam import Glam
from edgelayout.models.manifest import MANIFEST_FILE, NETWORK_FILE, Manifest
from edgelayout.results import Label
from edgelayout.runtime import Engine, Network

WEIGHTS = Path(__file__).parents[1] / "weights"
NAMES = ("glam", "h-vila", "i-vila", "vgt", "ensemble")
# The networks that work on the regions of every model, and what each is for.
HELPERS = {
    "tables": "table cells",
    "structure": "a document's structure",
    "running": "running lines",
    "paper": "a paper's parts",
}
DEFAULT_ENGINE = Engine()


def load_model(model: str | os.PathLike[str] = "glam", engine: Engine = DEFAULT_ENGINE) -> Model:
    """A shipped model by name, or a model folder. Each is loaded once, and again if its manifest is rewritten."""
    if isinstance(model, str) and model in NAMES:
        return _load_shipped(model, engine)
    manifest = Path(model).absolute() / MANIFEST_FILE
    if not manifest.is_file():
        names = ", ".join(map(repr, NAMES))
        raise ModelError(f"There is no model {str(model)!r}. Use {names}, or a folder that holds {MANIFEST_FILE}.")
    return _load(manifest.parent, manifest.stat().st_mtime_ns, engine)


@cache
def load_helper(folder: Path) -> Network:
    """One of `HELPERS`. They are too small to gain from threads or a GPU, so the caller's engine does not apply."""
    if not folder.is_dir():
        raise ModelError(f"The network {folder.name!r} is needed, but it was left out: there is no {folder}.")
    Manifest.read(folder)  # checks that the network takes this release's features
    return DEFAULT_ENGINE.load(folder / NETWORK_FILE)


def finder_for_scans(chosen: Finder, engine: Engine, has_ocr: bool) -> Finder:
    """The best one that is installed. One with classes of its own is kept, so that all pages have the same ones."""
    if isinstance(chosen, Glam) and set(chosen.labels) == set(Label):
        # Half of the ensemble is GLAM, which sees nothing without words.
        for name in ("ensemble", "vgt") if has_ocr else ("vgt",):
            with suppress(ImportError, ModelError):  # an app may leave out the extra, or the weights
                return load_model(name, engine).finder
    return chosen


@lru_cache(16)
def _load_shipped(name: str, engine: Engine) -> Model:
    if not (WEIGHTS / name / MANIFEST_FILE).is_file():
        raise ModelError(f"The model {name!r} was left out of this installation: there is no {WEIGHTS / name}.")
    return _load(WEIGHTS / name, 0, engine)


@lru_cache(8)
def _load(folder: Path, version: int, engine: Engine) -> Model:
    """The modules of the larger models are imported here, since they need extras."""
    manifest = Manifest.read(folder)
    if job := HELPERS.get(manifest.architecture):
        raise ModelError(f"{folder} holds the network for {job}, which finds no regions. Choose another model.")
    if manifest.architecture == "glam":
        return Model(Glam.load(folder, manifest, engine))
    if manifest.architecture == "vila":
        from edgelayout.models.vila import Vila

        return Model(_load_shipped("glam", engine.on_cpu()).finder, Vila.load(folder, manifest, engine))
    try:
        from edgelayout.models.ensemble import Ensemble
        from edgelayout.models.vgt import Vgt
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"VGT needs {error.name}. Install edgelayout[vgt].") from error
    if manifest.architecture == "vgt":
        return Model(Vgt.load(folder, manifest, engine))
    glam, vgt = _load_shipped("glam", engine.on_cpu()).finder, _load_shipped("vgt", engine).finder
    assert isinstance(glam, Glam) and isinstance(vgt, Vgt)
    return Model(Ensemble.of(folder, manifest, engine.on_cpu(), glam, vgt))
