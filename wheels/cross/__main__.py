"""Build the wheel for Windows or for Linux on arm64, install it under Wine or QEMU, and test it there."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from wheels.cross import results
from wheels.cross.arm64 import Arm64
from wheels.cross.build import PYPROJECT, build_wheel
from wheels.cross.target import ROOT, Target
from wheels.cross.windows import Windows

TARGETS: dict[str, type[Target]] = {"windows": Windows, "arm64": Arm64}
STEPS = "build", "install", "smoke", "command", "results", "tests"
MODELS = "glam", "h-vila", "i-vila", "vgt", "ensemble"

QUICK_TESTS = ["tests/test_platforms.py"]
QUICK_REQUIREMENTS = ["pip", "pytest", "hypothesis", "pikepdf", "reportlab"]
EXTRAS = "pymupdf", "pdfminer", "pandas", "vila", "vgt", "ocr", "openvino"
TEST_TOOLS = "cmarkgfm jsonschema markdown-it-py mdit-py-plugins pycocotools pypdfium2 python-bidi typst".split()
# These test training, benchmarks, packaging on Linux, and programs on top of the SDK that need large frameworks.
NOT_OF_THE_SDK = "export", "test_accuracy_floor.py", "*bench.py", "test_packaging.py", "test_loaders.py", "*_example.py"


def requirements(is_quick: bool) -> list[str]:
    project = PYPROJECT["project"]
    extras = [name for extra in EXTRAS for name in project["optional-dependencies"][extra]]
    further = [] if is_quick else [name for name in (*extras, *TEST_TOOLS) if not re.match(r"edgelayout\[", name)]
    return [*project["dependencies"], *QUICK_REQUIREMENTS, *dict.fromkeys(further)]


class Trial:
    """Each step returns whether it passed. Paths are relative, which both systems understand."""

    def __init__(self, target: Target, test_arguments: Sequence[str]) -> None:
        self._target, self._test_arguments = target, test_arguments

    def _python(self, *arguments: str | Path) -> bool:
        relative = (os.path.relpath(word, ROOT) if isinstance(word, Path) else word for word in arguments)
        return not self._target.run(*self._target.python, *relative)

    def build(self) -> bool:
        wheel = build_wheel(self._target)
        print(f"{os.path.relpath(wheel)}: {wheel.stat().st_size / 1e6:.1f} MB")
        return True

    def install(self) -> bool:
        """With the target's own pip, which checks the wheel's tag and makes the command's launcher."""
        (wheel,) = self._target.dist.glob("*.whl")
        options = "--quiet --no-index --no-deps --no-compile --force-reinstall --no-warn-script-location"
        if not self._python("-m", "pip", "--isolated", "install", "--root-user-action=ignore", *options.split(), wheel):
            return False
        package = self._target.site_packages / "edgelayout"
        return not subprocess.run([sys.executable, "-m", "compileall", "-q", package]).returncode

    def smoke(self) -> bool:
        return self._python(ROOT / "wheels" / "smoke_test.py", results.SAMPLE)

    def command(self) -> bool:
        """The installed command, on a pattern, with worker processes. It must write what Python gives there."""
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            for copy in "one.pdf", "дві 二.pdf":
                shutil.copy(results.SAMPLE, folder / copy)
            program = (
                "import edgelayout as e; open('expected', 'wb').write(e.analyze('one.pdf').to_markdown().encode())"
            )
            commands = [*self._target.python, "-c", program], [*self._target.command, "*.pdf", "-o", "out", "-j", "2"]
            if any(self._target.run(*command, cwd=folder) for command in commands):
                return False
            return [file.read_bytes() for file in folder.glob("out/*.md")] == [(folder / "expected").read_bytes()] * 2

    def results(self) -> bool:
        script, models = Path(results.__file__), MODELS[:1] if self._target.is_quick else MODELS
        ours, theirs = (self._target.folder / f"results-{name}.json" for name in ("here", "there"))
        subprocess.run([sys.executable, "-P", script, ours, *models], check=True)
        if not self._python("-P", script, theirs, *models):
            return False
        print(comparison := results.compare(json.loads(ours.read_bytes()), json.loads(theirs.read_bytes())))
        return comparison.is_within_tolerance

    def tests(self) -> bool:
        ignored = [f"--ignore-glob=tests/{pattern}" for pattern in NOT_OF_THE_SDK]
        names_tests = any(argument.startswith("tests") for argument in self._test_arguments)
        default = QUICK_TESTS if self._target.is_quick else self._target.tests
        chosen = [*(() if names_tests else default), *self._test_arguments]
        return self._python("-m", "pytest", "-q", "-p", "no:cacheprovider", *ignored, *chosen)


def main() -> None:
    parser = argparse.ArgumentParser("./dev cross", description=__doc__, epilog="Further arguments go to pytest.")
    parser.add_argument("platform", choices=TARGETS)
    parser.add_argument("--quick", action="store_true", help="an unoptimised build, no extras, and a few tests")
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS, help="the steps to run")
    parser.add_argument("--cache", type=Path, default=ROOT / "build" / "cross", help="default: build/cross")
    options, test_arguments = parser.parse_known_args()
    target = TARGETS[options.platform](options.cache.resolve(), options.quick)
    start = time.monotonic()

    def report(message: str) -> None:
        print(f"[{target.name}, {time.monotonic() - start:.0f} s] {message}", flush=True)

    target.prepare(requirements(options.quick))
    report("The tools and packages are installed")
    trial, failed = Trial(target, test_arguments), []
    with target.running():
        for step in options.only:
            has_passed = getattr(trial, step)()
            report(f"The step {step!r} {'passed' if has_passed else 'FAILED'}")
            failed += [] if has_passed else [step]
            if "install" in failed:
                break
    if failed:
        raise SystemExit(f"Failed on {target.name}: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
