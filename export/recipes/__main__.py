"""Make shipped models, or any of their steps, from the sources. Run the same command again to resume."""

import argparse
import shlex
from collections.abc import Sequence
from pathlib import Path

from export.recipes.book import Book
from export.recipes.runner import Runner


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m export.recipes", description=__doc__)
    add = parser.add_argument
    add("names", nargs="+", help="glam, vgt, ensemble, h-vila, i-vila, tables, structure, running, paper, or a step")
    add("--sources", type=Path, help="folder that holds each source of data.toml under its name")
    add("--work", type=Path, default=Path("runs"), help="gets a folder for each step; default: %(default)s")
    add("--device", default="cpu", help="such as cuda")
    add("--threads", default="1", help="for PyTorch")
    add("--fp32", action="store_true", help="for processors without bfloat16, where it is faster")
    add(
        "--tiny", action="store_true", help="a few pages and batches, in WORK/tiny; stand-ins if there are no --sources"
    )
    add("--list", action="store_true", help="only print the sources and the commands")
    options = parser.parse_args(arguments)
    if not (options.sources or options.tiny or options.list):
        parser.error("give --sources, or --tiny to try a recipe without them")
    book = Book.read(tiny=options.tiny, stand_ins=options.tiny and not options.sources)
    steps = book.plan(options.names)
    if options.list:
        for step in steps:
            print(f"{step.name}:", *([step.source] if step.source else map(shlex.join, step.commands)), sep="\n    ")
        return
    work = options.work / "tiny" if options.tiny else options.work
    machine = ["--device", options.device, "--threads", options.threads, *["--fp32"] * options.fp32]
    Runner(work, options.sources, machine).run(steps)
    print("Made", ", ".join(str(work / name) for name in options.names))


if __name__ == "__main__":
    main()
