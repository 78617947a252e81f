"""Running the steps of a recipe that are not done yet."""

import json
import runpy
import shlex
import shutil
import sys
import uuid
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from export.recipes.book import REFERENCE, Step


class Runner(NamedTuple):
    work: Path
    sources: Path
    machine: Sequence[str] = ()  # options for each training command

    def run(self, steps: Sequence[Step]) -> None:
        places = {step.name: str((self.sources if step.source else self.work) / step.name) for step in steps}
        lacking = [step for step in steps if step.source and not Path(places[step.name]).is_dir()]
        if lacking:
            raise SystemExit(
                "\n".join(f"{places[step.name]} is missing. It must hold {step.source}." for step in lacking)
            )
        versions: dict[str, str] = {}
        for step in steps:
            versions[step.name] = step.source or self._update(step, places, [versions[name] for name in step.inputs])

    def _update(self, step: Step, places: dict[str, str], inputs: list[str]) -> str:
        """Returns the version of the step's folder, which is new whenever the step has started afresh."""
        out, file = self.work / step.name, self.work / f"{step.name}.json"
        plan = {"commands": step.commands, "inputs": inputs}
        if out.exists() and not file.exists():
            raise SystemExit(f"{out} was not made by a recipe. Move it, or choose another --work.")
        record = json.loads(file.read_bytes()) if out.exists() else None
        if not record or record["plan"] != plan:
            if record:
                shutil.rmtree(out)
            record = {"plan": plan, "version": uuid.uuid4().hex, "finished": False}
            _write(file, record)
            out.mkdir()
        if not record["finished"]:
            names = places | {"out": str(out)}
            for command in step.commands:
                words = (part for word in command for part in (self.machine if word == "@machine" else [word]))
                _execute(*(REFERENCE.sub(lambda match: names[match[1]], word) for word in words))
            _write(file, record | {"finished": True})
        return str(record["version"])


def _write(file: Path, record: object) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.with_suffix(".part").write_text(json.dumps(record), encoding="utf-8")
    file.with_suffix(".part").replace(file)


def _execute(module: str, *arguments: str) -> None:
    """As `python -m` would, but in this process, since importing PyTorch takes longer than many a step."""
    print(f"python -m export.{module} {shlex.join(arguments)}", flush=True)
    before, sys.argv = sys.argv, [module, *arguments]
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="runpy")  # that an earlier step has imported the module
            runpy.run_module(f"export.{module}", run_name="__main__", alter_sys=True)
    finally:
        sys.argv = before
