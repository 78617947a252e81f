"""Build the sdist and a repaired manylinux wheel into dist/, and try each way of installing, outside the checkout."""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wheels.confined import run_confined

ROOT = Path(__file__).parents[1]
SMOKE_TEST, SAMPLE, SCAN = "smoke_test.py", "sample.pdf", "blank_and_scanned_pages.pdf"
# A spec as docs/guide/shipping.md has it.
SPEC = """
analysis = Analysis(["smoke_test.py"], hooksconfig={"edgelayout": {"models": %r}})
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="app")
COLLECT(program, analysis.binaries, analysis.datas, name="app")
"""


class Built(NamedTuple):
    sdist: Path
    wheel: Path


class Site:
    """A clean environment in a folder, beside the smoke test and its PDFs."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.python = folder, folder / "venv" / "bin" / "python"
        venv.create(folder / "venv")
        for file in ROOT / "wheels" / SMOKE_TEST, ROOT / "docs" / SAMPLE, ROOT / "tests" / "cases" / SCAN:
            shutil.copy(file, folder)

    def run(self, *command: str | Path) -> None:
        subprocess.run(command, check=True, cwd=self.folder)

    def install(self, *arguments: str | Path) -> None:
        pip = [sys.executable, "-I", "-m", "pip", "--python", str(self.python), "--disable-pip-version-check"]
        self.run(*pip, "install", "--quiet", *arguments)

    def smoke_test(self, *arguments: str) -> None:
        self.run(self.python, "-I", SMOKE_TEST, SAMPLE, *arguments)
        self.run(self.python.with_name("edgelayout"), "draw", SAMPLE)

    def freeze(self, models: list[str]) -> Path:
        """The environment is then deleted, so that the frozen program cannot lean on it."""
        self.install("pyinstaller")
        (self.folder / "app.spec").write_text(SPEC % models)
        self.run(self.python, "-I", "-m", "PyInstaller", "--log-level=ERROR", "app.spec")
        shutil.rmtree(self.folder / "venv")
        return self.folder / "dist" / "app" / "app"


def build() -> Built:
    dist = ROOT / "dist"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # `build` makes the wheel from the sdist, which proves that the sdist is whole.
        subprocess.run([sys.executable, "-m", "build", "--quiet", "--outdir", folder, ROOT], check=True)
        (sdist,), (plain,) = folder.glob("*.tar.gz"), folder.glob("*.whl")
        subprocess.run([sys.executable, "-m", "auditwheel", "repair", plain], check=True, cwd=folder)
        (wheel,) = folder.glob("wheelhouse/*.whl")
        dist.mkdir(exist_ok=True)
        return Built(Path(shutil.copy(sdist, dist)), Path(shutil.copy(wheel, dist)))


def try_wheel(site: Site, built: Built) -> None:
    """The base install, and an app frozen from it with the default model only."""
    site.install(built.wheel)
    site.smoke_test()
    site.run(site.freeze(["glam"]), SAMPLE, "--glam-only")


def try_sdist(site: Site, built: Built) -> None:
    site.install(built.sdist)
    site.smoke_test()


def try_git(site: Site, built: Built) -> None:
    """The last commit, leaving out the larger models as docs/guide/shipping.md says."""
    excluded = "-Cwheel.exclude=edgelayout/weights/*/*" + "".join(
        f";!edgelayout/weights/{name}/*" for name in ("glam", "tables", "structure", "running")
    )
    site.install(f"git+{ROOT.as_uri()}", excluded)
    site.smoke_test("--glam-only")


def try_extras(site: Site, built: Built) -> None:
    """Every extra, read-only and with no network: installed, and then frozen."""
    site.install(f"{built.wheel}[all]")
    run_confined(site.folder, [site.python, SMOKE_TEST, SAMPLE, "--extras", SCAN])
    app = site.freeze([])
    run_confined(site.folder, [app, SAMPLE, "--extras", SCAN])
    # Numba takes another path where it can write its cache.
    site.run("env", "--ignore-environment", f"HOME={site.folder}", app, SAMPLE, "--extras", SCAN)


TRIALS: dict[str, Callable[[Site, Built], None]] = {
    "wheel": try_wheel,
    "sdist": try_sdist,
    "git": try_git,
    "extras": try_extras,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=TRIALS, default=list(TRIALS), help="the trials to run")
    trials = parser.parse_args().only
    built = build()
    for file in built:
        print(f"{file.relative_to(ROOT)}: {file.stat().st_size / 1e6:.1f} MB", flush=True)
    for name in trials:
        start = time.monotonic()
        with tempfile.TemporaryDirectory() as folder:
            TRIALS[name](Site(Path(folder)), built)
        print(f"The trial {name!r} passed in {time.monotonic() - start:.0f} s", flush=True)


if __name__ == "__main__":
    main()
