"""Windows x86-64: built with MinGW, and run under Wine."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wheels.cross.target import PYTHON_VERSION, Command, Target

WINE, WINE_SERVER = "/usr/lib/wine/wine64", "/usr/lib/wine/wineserver"
COMPILER = "x86_64-w64-mingw32-g++-posix"
# No installers for .NET and HTML, no menu entries on this machine, and Microsoft's C runtime, which Python brings.
DLL_OVERRIDES = "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b"
# Python's `platform` asks WMI from 3.12 on, which aborts Wine 8.
WITHOUT_WMI = "import sys; sys.modules['_wmi'] = None\n"
# Wine 8 lacks this library, from which every extension that is written in Rust gets random numbers.
BCRYPT_PRIMITIVES = """
extern "C" unsigned char SystemFunction036(void* bytes, unsigned long count);  // RtlGenRandom
extern "C" __declspec(dllexport) int ProcessPrng(void* bytes, unsigned long long count) {
  return SystemFunction036(bytes, count);
}
"""


class Windows(Target):
    name = "windows"
    debian_packages = "wine", "wine64", "g++-mingw-w64-x86-64-posix"
    conda_platform = "win-64"
    wheel_tag = "win_amd64"
    accepted_tags = ("win_amd64",)
    own_requirements = "colorama", "tzdata"

    @property
    def site_packages(self) -> Path:
        return self.prefix / "Lib" / "site-packages"

    @property
    def python(self) -> Command:
        return WINE, self.prefix / "python.exe"

    @property
    def command(self) -> Command:
        return WINE, self.prefix / "Scripts" / "edgelayout.exe"

    def cmake_settings(self) -> dict[str, str | Path]:
        version = PYTHON_VERSION.replace(".", "")
        return {
            "CMAKE_SYSTEM_NAME": "Windows",
            "CMAKE_CXX_COMPILER": COMPILER,
            "CMAKE_MODULE_LINKER_FLAGS": "-static",  # Windows does not have GCC's runtime libraries
            "Python_INCLUDE_DIR": self.prefix / "include",
            "Python_LIBRARY": self.prefix / "libs" / f"python{version}.lib",
            "PYTHON_MODULE_EXTENSION": f".cp{version}-win_amd64.pyd",
        }

    def environment(self) -> dict[str, str]:
        return super().environment() | {
            "WINEPREFIX": str(self.folder / "wine"),
            "WINEDEBUG": os.environ.get("WINEDEBUG", "-all"),
            "WINEDLLOVERRIDES": DLL_OVERRIDES,
            "WINE_D3D_CONFIG": "renderer=no3d",  # ONNX Runtime lists the graphics cards, and complains if it cannot
            "WINEPATH": f"Z:{self.prefix / 'Library' / 'bin'}",
            "LC_ALL": "C.UTF-8",  # for the names of files. Windows programs still get the code page 1252
        }

    def set_up_emulator(self) -> None:
        def make_prefix() -> None:
            with self.running():
                subprocess.run([WINE, "winecfg", "-v", "win10"], check=True, env=self.environment())
            library = self.folder / "wine" / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
            if not library.exists():
                compile = [COMPILER, "-shared", "-static", "-x", "c++", "-", "-o", str(library), "-ladvapi32"]
                subprocess.run(compile, input=BCRYPT_PRIMITIVES, text=True, check=True)

        (self.site_packages / "without_wmi.pth").write_text(WITHOUT_WMI)
        self.once("wine", BCRYPT_PRIMITIVES, make_prefix)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Wine's services are started once, on no pipe of a program's, and end with all that the tests left running."""
        (self.folder / "wine").mkdir(exist_ok=True)
        nowhere, environment = subprocess.DEVNULL, self.environment()
        try:
            for command in [WINE_SERVER, "--persistent"], [WINE, "wineboot"]:
                subprocess.run(command, env=environment, stdin=nowhere, stdout=nowhere, stderr=nowhere)
            yield
        finally:
            for option in "--kill", "--wait":
                subprocess.run([WINE_SERVER, option], env=environment)
