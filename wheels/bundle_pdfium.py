"""Copy PDFium and the licences of all that is bundled into a folder, for the wheel. Run by CMake.

PDFium gets a name of its own, so that a host program which uses pypdfium2 has a separate copy with separate state.
"""

import shutil
import sys
import sysconfig
from importlib.metadata import files
from pathlib import Path

HERE = Path(__file__).parent
LIBRARY_NAMES = {"libpdfium.so", "libpdfium.dylib", "pdfium.dll"}
# The library keeps its platform's suffix, by which signing scripts and app bundlers find it. With the dot in this
# name, Python does not take it for a module.
PRIVATE_STEM = "edgelayout.pdfium"
# Linux also knows a loaded library by the name inside it, and would hand ours to a host that links to libpdfium.so.
SONAME, PRIVATE_SONAME = b"\0libpdfium.so\0", b"\0libedgepd.so\0"


def other_builds() -> set[str]:
    """pypdfium2 carries the licences of all its builds, each in a folder. These cover nothing that is bundled here."""
    is_musl = "musl" in (sysconfig.get_config_var("HOST_GNU_TYPE") or "")
    return {"android", "v8_xfa"} | (set() if is_musl else {"cibw_musl", "pbin_musl"})


def bundle(folder: Path) -> None:
    shutil.copytree(HERE / "licenses", folder / "licenses", dirs_exist_ok=True)
    shutil.copy(HERE.parent / "LICENSE", folder / "licenses" / "Apache-2.0.txt")
    (library,) = (file for file in files("pypdfium2") or () if file.name in LIBRARY_NAMES)
    private = folder / f"{PRIVATE_STEM}{library.suffix}"
    private.write_bytes(library.read_binary().replace(SONAME, PRIVATE_SONAME))
    shutil.copymode(library.locate(), private)
    for package in ("pypdfium2", "pybind11"):
        for file in files(package) or ():
            is_licence = file.parts[0].endswith(".dist-info") and file.parts[1] == "licenses"
            if is_licence and other_builds().isdisjoint(file.parts):
                target = folder.joinpath("licenses", package, *file.parts[2:])
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), target)


if __name__ == "__main__":
    bundle(Path(sys.argv[1]))
