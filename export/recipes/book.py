"""Reading the recipes. All files share one set of names; docs/training/recipes.md describes their format."""

import re
import shlex
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple, Self

REFERENCE, VALUE = re.compile(r"@([\w-]+)"), re.compile(r"\$([\w-]+)")
FOLD = re.compile(r"(?<=-)\d$")  # what the % in a step's name stands for
BUILT_IN = {"out", "machine"}  # the step's own folder, and the options that suit the machine
TABLES = "sources", "values", "steps", "tiny", "stand-ins"


class Step(NamedTuple):
    name: str
    commands: list[list[str]]  # each a module of `export`, and its arguments
    source: str = ""  # for a step that is a source: where it is published, and in which version

    @property
    def inputs(self) -> list[str]:
        names = (name for command in self.commands for word in command for name in REFERENCE.findall(word))
        return [name for name in dict.fromkeys(names) if name not in BUILT_IN]


class Book(NamedTuple):
    sources: dict[str, dict[str, str]]
    texts: dict[str, str | list[str]]  # steps and values
    endings: dict[str, str]  # by module, more arguments, which override the earlier ones

    @classmethod
    def read(cls, folder: Path = Path(__file__).parent, *, tiny: bool = False, stand_ins: bool = False) -> Self:
        tables: dict[str, dict[str, Any]] = {name: {} for name in TABLES}
        for file in sorted(folder.glob("*.toml")):
            for table, entries in tomllib.loads(file.read_text(encoding="utf-8")).items():
                if repeated := tables[table].keys() & entries:
                    raise SystemExit(f"{file} defines {min(repeated)!r}, which another recipe has too.")
                tables[table] |= entries
        texts = tables["values"] | tables["steps"] | (tables["stand-ins"] if stand_ins else {})
        return cls(tables["sources"], texts, tables["tiny"] if tiny else {})

    def step(self, name: str) -> Step:
        texts = self.texts.get(name) or self.texts.get(FOLD.sub("%", name))
        if texts:
            return Step(
                name, [self._command(text, name[-1]) for text in ([texts] if isinstance(texts, str) else texts)]
            )
        if name not in self.sources:
            raise SystemExit(f"No recipe has a step or a source {name!r}.")
        return Step(name, [], "{holds}; {url}, {version}".format_map(self.sources[name]))

    def _command(self, text: str, fold: str) -> list[str]:
        words = shlex.split(VALUE.sub(lambda match: str(self.texts[match[1]]), text).replace("%", fold))
        return words + shlex.split(self.endings.get(words[0], ""))

    def plan(self, names: Iterable[str]) -> list[Step]:
        """The named steps and all that they need, each after its inputs."""
        steps = {step.name: step for own in map(self.step, names) for step in [*self.plan(own.inputs), own]}
        return list(steps.values())
