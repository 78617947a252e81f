"""A platform that is built for and emulated: its tools, its Python, and the packages that the tests need there."""

import io
import os
import select
import shutil
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import ClassVar

ROOT = Path(__file__).parents[2]
# The target gets this machine's version, so that this pip can choose its wheels and compile their bytecode.
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
BUILD_TOOLS = ["cmake", "ninja-build"]
POLL_SECONDS = 0.1

Command = Sequence[str | Path]


def install_from_debian(packages: Sequence[str]) -> None:
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", *packages]
    if subprocess.run(query, capture_output=True, text=True).stdout.split() == ["installed"] * len(packages):
        return
    print(f"Installing {', '.join(packages)} with apt-get", flush=True)
    apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], check=True)
    subprocess.run([*apt, "install", "--no-install-recommends", *packages], check=True, stdout=subprocess.DEVNULL)


def install_from_conda_forge(folder: Path, *arguments: str) -> None:
    if not shutil.which("micromamba"):
        raise SystemExit("This needs micromamba, for conda-forge's packages: https://mamba.readthedocs.io")
    # conda-forge's pip would go into a folder that only Linux's Python looks in.
    environment = os.environ | {"MAMBA_ADD_PIP_AS_PYTHON_DEPENDENCY": "false"}
    create = ["micromamba", "create", "--quiet", "--yes", "--override-channels", "--channel", "conda-forge"]
    subprocess.run([*create, "--prefix", folder, *arguments], check=True, env=environment)


def run_through_pipes(command: Command, cwd: Path, environment: Mapping[str, str]) -> int:
    """Python does not start under Wine if a standard stream is one of Linux's files.

    This ends with the program and not with its output, since a process that it leaves behind keeps the pipe open.
    """
    pipe, same = subprocess.PIPE, subprocess.STDOUT
    with subprocess.Popen(command, 0, cwd=cwd, env=environment, stdin=pipe, stdout=pipe, stderr=same) as child:
        while child.stdout:
            has_ended = child.poll() is not None
            if select.select([child.stdout], [], [], POLL_SECONDS)[0]:
                if not (output := child.stdout.read(io.DEFAULT_BUFFER_SIZE)):
                    break
                print(output.decode(errors="replace"), end="", flush=True)
            elif has_ended:
                break
    return child.returncode


class Target(ABC):
    name: ClassVar[str]
    debian_packages: ClassVar[Sequence[str]]
    conda_platform: ClassVar[str]
    wheel_tag: ClassVar[str]  # of the wheel that is built
    accepted_tags: ClassVar[Sequence[str]]  # of the wheels that it can install
    # pip judges a requirement's markers by this machine, so it would leave these out.
    own_requirements: ClassVar[Sequence[str]] = ()
    tests: ClassVar[Sequence[str]] = ()  # pytest's arguments, unless all tests run

    def __init__(self, cache: Path, is_quick: bool) -> None:
        self.folder, self.is_quick = cache / self.name, is_quick
        self.prefix, self.dist = self.folder / "python", self.folder / "dist"
        # Each form has its own, so that running one does not undo the other.
        ending = "-quick" if is_quick else ""
        self.packages, self.build = self.folder / f"packages{ending}", self.folder / f"build{ending}"

    @property
    @abstractmethod
    def site_packages(self) -> Path: ...

    @property
    @abstractmethod
    def python(self) -> Command:
        """Starts the target's Python."""

    @property
    @abstractmethod
    def command(self) -> Command:
        """Starts the `edgelayout` that the wheel installed."""

    @abstractmethod
    def cmake_settings(self) -> dict[str, str | Path]: ...

    @abstractmethod
    def set_up_emulator(self) -> None: ...

    def environment(self) -> dict[str, str]:
        """Nothing may lead its Python to this machine's packages, or to the checkout's."""
        kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PIP_"))}
        return kept | {"ORT_DISABLE_TELEMETRY": "1", "OPENVINO_TELEMETRY_OPTOUT": "1"}

    @contextmanager
    def running(self) -> Iterator[None]:
        """Encloses all use of the emulator."""
        yield

    def run(self, *command: str | Path, cwd: Path = ROOT) -> int:
        return run_through_pipes(command, cwd, self.environment())

    def once(self, step: str, inputs: object, make: Callable[[], object]) -> None:
        """Leaves out a step that an earlier run has finished with the same inputs."""
        stamp = self.folder / f"{step}.done"
        if not stamp.exists() or stamp.read_text() != repr(inputs):
            self.folder.mkdir(parents=True, exist_ok=True)
            stamp.unlink(missing_ok=True)
            make()
            stamp.write_text(repr(inputs))

    def install_packages(self, folder: Path, requirements: Sequence[str]) -> None:
        """The target's wheels, by this machine's pip, which is many times faster than an emulated one."""

        def install() -> None:
            shutil.rmtree(folder, ignore_errors=True)
            tags = [f"--platform={tag}" for tag in self.accepted_tags]
            settings = ["--only-binary=:all:", "--no-warn-conflicts", "--root-user-action=ignore", *tags]
            subprocess.run([*PIP, "install", "--target", folder, *settings, *requirements], check=True)

        self.once(folder.name, (PYTHON_VERSION, requirements), install)

    def prepare(self, requirements: Sequence[str]) -> None:
        def install_python() -> None:
            shutil.rmtree(self.prefix, ignore_errors=True)
            install_from_conda_forge(self.prefix, "--platform", self.conda_platform, f"python={PYTHON_VERSION}")

        install_from_debian([*BUILD_TOOLS, *self.debian_packages])
        self.once("python", PYTHON_VERSION, install_python)
        self.install_packages(self.packages, [*requirements, *self.own_requirements])
        path = Path(os.path.relpath(self.packages, self.site_packages))
        (self.site_packages / "packages.pth").write_text(f"{path}\n")
        self.set_up_emulator()
