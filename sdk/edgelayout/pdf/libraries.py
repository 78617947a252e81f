"""Copies of PDFium in memory. Each serves one thread at a time, so several cores need several copies.

A loader gives one copy for each file, however often it is asked. So each further copy comes from a file of its own.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

from edgelayout import _core

_SUFFIX = {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so")
LIBRARY = Path(_core.__file__).with_name(f"edgelayout.pdfium{_SUFFIX}")
_FOLDER_PREFIX = "edgelayout-pdfium-"

_loaded: dict[int, _core.Pdfium] = {}


def library(number: int = 0) -> _core.Pdfium:
    """Copy 0 is the installed file. It also stands in for any other that the system does not let us make."""
    if number not in _loaded:
        _loaded.setdefault(number, _load_copy() if number else _core.load_pdfium(LIBRARY))
    return _loaded[number]


def _load_copy() -> _core.Pdfium:
    for load in _load_from_memory, _load_from_folder:
        with suppress(OSError, RuntimeError):
            return load()
    return library()


def _load_from_memory() -> _core.Pdfium:
    if sys.platform != "linux" or not hasattr(os, "memfd_create"):
        raise OSError("only Linux can load a library from memory")
    # The loader knows a library by its path, so the descriptor is kept open and its number is not used again.
    descriptor = os.memfd_create(LIBRARY.name)
    try:
        with open(descriptor, "wb", closefd=False) as copy:
            copy.write(LIBRARY.read_bytes())
        return _core.load_pdfium(f"/proc/self/fd/{descriptor}")
    except BaseException:
        os.close(descriptor)
        raise


def _load_from_folder() -> _core.Pdfium:
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(prefix=_FOLDER_PREFIX))
    try:
        return _core.load_pdfium(shutil.copy(LIBRARY, folder))
    finally:
        # Windows does not delete a library that is in use. There, this clears what ended processes have left.
        for old in folder.parent.glob(f"{_FOLDER_PREFIX}*") if sys.platform == "win32" else [folder]:
            shutil.rmtree(old, ignore_errors=True)
