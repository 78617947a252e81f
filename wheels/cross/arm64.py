"""Linux on arm64: built with GCC's cross compiler, and run under QEMU."""

import os
import shlex
from pathlib import Path

from wheels.cross.target import PYTHON_VERSION, Command, Target

LIBRARIES = Path("/usr/aarch64-linux-gnu/lib")
NEWEST_GLIBC_MINOR = 36  # Debian 12's
# A Neoverse N1 has the dot-product instructions that int8 networks use on today's Arm laptops and servers.
PROCESSOR = "neoverse-n1"
# ONNX Runtime reads /proc/cpuinfo, and crashes on this machine's.
CPUINFO = """processor\t: {number}
Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm lrcpc dcpop asimddp
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x4
CPU part\t: 0xd0c
CPU revision\t: 1

"""


class Arm64(Target):
    name = "arm64"
    debian_packages = "qemu-user-static", "g++-aarch64-linux-gnu"
    conda_platform = "linux-aarch64"
    wheel_tag = "linux_aarch64"
    accepted_tags = ("manylinux2014_aarch64", *(f"manylinux_2_{n}_aarch64" for n in range(17, NEWEST_GLIBC_MINOR + 1)))
    tests = "-m", "not slow"  # QEMU is some ten times slower than the machine

    @property
    def site_packages(self) -> Path:
        return self.prefix / "lib" / f"python{PYTHON_VERSION}" / "site-packages"

    @property
    def python(self) -> Command:
        return (self.prefix / "bin" / "emulated-python",)

    @property
    def command(self) -> Command:
        return (self.prefix / "bin" / "edgelayout",)

    def cmake_settings(self) -> dict[str, str | Path]:
        return {
            "CMAKE_SYSTEM_NAME": "Linux",
            "CMAKE_SYSTEM_PROCESSOR": "aarch64",
            "CMAKE_CXX_COMPILER": "aarch64-linux-gnu-g++",
            "Python_INCLUDE_DIR": self.prefix / "include" / f"python{PYTHON_VERSION}",
            "PYTHON_MODULE_EXTENSION": f".cpython-{PYTHON_VERSION.replace('.', '')}-aarch64-linux-gnu.so",
        }

    def set_up_emulator(self) -> None:
        """QEMU looks for each file in `root` first. Python takes the script for its own program, and so starts its
        child processes through QEMU too, with no help from the kernel."""
        root = self.folder / "root"
        (root / "proc").mkdir(parents=True, exist_ok=True)
        (root / "proc" / "cpuinfo").write_text("".join(CPUINFO.format(number=n) for n in range(os.cpu_count() or 1)))
        if not (root / "lib").is_symlink():
            (root / "lib").symlink_to(LIBRARIES)
        script, python = Path(self.python[0]), self.prefix / "bin" / f"python{PYTHON_VERSION}"
        qemu = shlex.join(map(str, ["qemu-aarch64-static", "-cpu", PROCESSOR, "-L", root, "-0", script, python]))
        script.write_text(f'#!/bin/sh\nexec {qemu} "$@"\n')
        script.chmod(0o755)
