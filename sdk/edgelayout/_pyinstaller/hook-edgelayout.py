"""The package's modules and files. A spec's `hooksconfig={"edgelayout": {"models": [...]}}` leaves out other models."""

from pathlib import Path
from typing import Any

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, get_hook_config

from edgelayout.models import WEIGHTS
from edgelayout.pdf.pdfium import LIBRARY

# Back ends, formats and the larger models are imported by name, when they are first used.
hiddenimports = collect_submodules("edgelayout", lambda name: "._" not in name or name == "edgelayout._core")
binaries = [(str(LIBRARY), "edgelayout")]


def hook(api: Any) -> None:
    shipped = {folder.name for folder in WEIGHTS.iterdir() if folder.is_dir()}
    wanted = set(get_hook_config(api, "edgelayout", "models") or shipped)
    if unknown := wanted - shipped:
        raise SystemExit(f"edgelayout has no model {min(unknown)!r} to bundle. Choose from {sorted(shipped)}.")
    # The other models all build on GLAM.
    left_out = [Path("weights", name) for name in shipped - wanted - {"glam"}]
    api.add_datas(collect_data_files("edgelayout", excludes=[LIBRARY.name, "*.pyi", *map(str, left_out)]))
