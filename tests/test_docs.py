"""The docs' examples run and print what the docs show, and their links lead somewhere.

A `text` block right after a `python` block is that code's output. A `console` block has commands after `$ `, each with
its output. In both, `...` stands for any text. With `--update`, an output that differs is rewritten.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from edgelayout import MissingExtraError

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*/*.md"), *ROOT.glob("sdk/edgelayout/weights/*/*.md")])
PYTHON = re.compile(r"^```python\n(?P<code>.*?)^```\n(?:\n```text\n(?P<output>.*?)^```)?", re.DOTALL | re.MULTILINE)
CONSOLE = re.compile(r"^```console\n(.*?)^```", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^\$ (?P<code>.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)


def read(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.fixture
def check_outputs(request, tmp_path, monkeypatch):
    """Runs a page's examples in turn, in a folder that has only docs/sample.pdf."""
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs/sample.pdf", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)

    def check(page, examples, run):
        text, wrong = read(page), []
        for example in examples:
            printed = "".join(line.rstrip() + "\n" for line in run(example["code"]).splitlines())
            shown = example["output"]
            if shown is not None and not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
                wrong.append((example, printed))
        for example, printed in reversed(wrong):
            text = text[: example.start("output")] + printed + text[example.end("output") :]
        if wrong and request.config.getoption("--update"):
            page.write_text(text, encoding="utf-8", newline="\n")
        assert text == read(page)

    return check


@pytest.mark.parametrize("page", [page for page in PAGES if PYTHON.search(read(page))], ids=name_of)
def test_the_code_prints_what_the_page_shows(page, check_outputs, capsys):
    names = {}

    def run(code):
        try:
            exec(code, names)
        except MissingExtraError as error:  # the runs on other platforms install no loaders
            pytest.skip(str(error))
        return capsys.readouterr().out

    check_outputs(page, PYTHON.finditer(read(page)), run)


@pytest.mark.skipif(os.name != "posix", reason="The commands are for a POSIX shell.")
@pytest.mark.parametrize("page", [page for page in PAGES if CONSOLE.search(read(page))], ids=name_of)
def test_the_commands_print_what_the_page_shows(page, check_outputs):
    def run(command):
        script = f'edgelayout() {{ "$0" -m edgelayout "$@"; }}; exec 2>&1; {command}'
        return subprocess.run(["sh", "-c", script, sys.executable], capture_output=True, encoding="utf-8").stdout

    text = read(page)
    commands = [command for block in CONSOLE.finditer(text) for command in COMMAND.finditer(text, *block.span(1))]
    check_outputs(page, commands, run)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings_that_exist(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]+`", "", read(page), flags=re.DOTALL | re.MULTILINE)
    broken = []
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE) if anchor and target.exists() else []
        anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        if not target.exists() or (anchor and anchor not in anchors):
            broken.append(f"{path}#{anchor}")
    assert not broken


def test_the_pages_that_the_source_names_exist():
    folders, suffixes = ("sdk", "csrc", "export", "bench", "wheels"), (".py", ".h", ".cpp", ".toml", ".md")
    sources = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in suffixes]
    named = {
        name for path in [ROOT / "pyproject.toml", *sources] for name in re.findall(r"docs/[\w/-]+\.md", read(path))
    }
    assert named
    assert [name for name in sorted(named) if not (ROOT / name).exists()] == []


def test_the_readme_links_to_every_page():
    readme = read(ROOT / "README.md")
    assert [name_of(page) for page in ROOT.glob("docs/*/*.md") if f"({name_of(page)})" not in readme] == []
