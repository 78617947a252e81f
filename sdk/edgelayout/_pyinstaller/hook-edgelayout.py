"""The package's modules and files. A spec's `hooksconfig={"edgelayout": {"models": [...]}}` leaves out other models."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, get_hook_config

from edgelayout.models import HELPERS, WEIGHTS
from edgelayout.pdf.libraries import LIBRARY

# Back ends, formats and the larger models are imported by name, when they are first used.
# An app imports the loaders itself if it wants them, since they bring their frameworks.
hiddenimports = collect_submodules("edgelayout", lambda name: "._pyinstaller" not in name and ".loaders" not in name)
binaries = [(str(LIBRARY), "edgelayout")]
# Only RapidOCR's networks are used. Following its imports would bring in OpenCV, and any PyTorch that is installed.
excludedimports = ["rapidocr"]
RAPIDOCR_FILES = ["__init__.py", "utils/__init__.py", "utils/typings.py", "models/PP-OCR*.onnx"]


def hook(api: Any) -> None:
    shipped = {folder.name for folder in WEIGHTS.iterdir() if folder.is_dir()}
    wanted = set(get_hook_config(api, "edgelayout", "models") or shipped)
    if unknown := wanted - shipped:
        raise SystemExit(f"edgelayout has no model {min(unknown)!r} to bundle. Choose from {sorted(shipped)}.")
    # Every model needs GLAM and the helper networks, and the ensemble needs VGT too.
    wanted |= {"glam", *HELPERS} | ({"vgt"} if "ensemble" in wanted else set())
    left_out = [str(Path("weights", name)) for name in shipped - wanted]
    api.add_datas(collect_data_files("edgelayout", excludes=[LIBRARY.name, "*.pyi", *left_out]))
    if find_spec("rapidocr") and "rapidocr" not in api.analysis.excludes:
        api.add_datas(collect_data_files("rapidocr", include_py_files=True, includes=RAPIDOCR_FILES))
