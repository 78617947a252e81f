"""The options of every command that typesets pages."""

import argparse
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .typesetters import Typesetter, chromium_typesetter, find_fonts, typst_typesetter


def make_parser(command: str, description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {command}", description=description)
    parser.add_argument("out", type=Path, help="the folder to write")
    parser.add_argument("--pages", type=int, default=1000, help="at least this many; the last document stays whole")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fonts", type=Path, action="append", default=[], help="a folder of fonts; may be repeated")
    parser.add_argument("--chromium-share", type=float, default=0.0, help="of the documents; Typst sets the rest")
    parser.add_argument("--chromium", default="chromium", help="the browser's name on PATH, or its path")
    return parser


def check(parser: argparse.ArgumentParser, arguments: argparse.Namespace, *folders: Path | None) -> None:
    """`folders` are the command's own inputs."""
    for folder in (*arguments.fonts, *folders):
        if folder and not folder.is_dir():
            parser.error(f"{folder} is not a folder.")
    if not 0 <= arguments.chromium_share <= 1:
        parser.error("--chromium-share must be from 0 to 1.")
    if arguments.chromium_share and not (shutil.which(arguments.chromium) and arguments.fonts):
        parser.error("--chromium-share needs Chromium (see --chromium) and --fonts with the system's font folder.")


@contextmanager
def open_typesetters(arguments: argparse.Namespace) -> Iterator[dict[Typesetter, float]]:
    """Each with its share of the documents."""
    fonts = find_fonts(arguments.fonts)
    with ExitStack() as stack:
        typesetters = {typst_typesetter(fonts): 1 - arguments.chromium_share}
        if arguments.chromium_share and (browser := shutil.which(arguments.chromium)):
            typesetters[stack.enter_context(chromium_typesetter(browser, fonts))] = arguments.chromium_share
        yield typesetters
