"""The target's wheel, made by the project's own build back end with a cross compiler."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from wheels.cross.target import ROOT, Target

PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
BACK_END = """
import sys
from scikit_build_core.build import build_wheel
build_wheel(sys.argv[1], dict(setting.split("=", 1) for setting in sys.argv[2:]))
"""


def build_wheel(target: Target) -> Path:
    """The build folder is kept, so a later run compiles only what has changed."""
    # The build imports nothing of pypdfium2, and copies PDFium from the first one on its path: the target's.
    tools, dist = target.folder / "build-tools", target.dist
    target.install_packages(tools, PYPROJECT["build-system"]["requires"])
    defines = target.cmake_settings() | {
        "Python_EXECUTABLE": sys.executable,
        "PYTHON_MODULE_DEBUG_POSTFIX": "",
        "pybind11_DIR": tools / "pybind11" / "share" / "cmake" / "pybind11",
    }
    if target.is_quick:
        defines["CMAKE_PROJECT_INCLUDE"] = Path(__file__).with_name("quick.cmake")
    elif shutil.which("ccache"):
        defines["CMAKE_CXX_COMPILER_LAUNCHER"] = "ccache"
    settings = [
        f"build-dir={target.build}",
        "cmake.python-hints=false",  # they would describe this machine's Python
        "build.tool-args=--quiet",
        *(f"cmake.define.{name}={value}" for name, value in defines.items()),
    ]
    shutil.rmtree(dist, ignore_errors=True)
    environment = os.environ | {"PYTHONPATH": str(tools), "_PYTHON_HOST_PLATFORM": target.wheel_tag}
    command = [sys.executable, "-c", BACK_END, str(dist), *settings]
    done = subprocess.run(command, cwd=ROOT, env=environment, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        raise SystemExit(f"{done.stdout}\nThe wheel for {target.name} cannot be built.")
    (wheel,) = dist.glob("*.whl")
    return wheel
