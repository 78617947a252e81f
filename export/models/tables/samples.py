"""Write what the table network trains on: the lattices of tables, or of new ones typeset from their text."""

import argparse
import os
import random
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

import numpy as np

from export.models.tables import kinds, variations
from export.models.tables.batches import Samples
from export.models.tables.contents import Contents, Writer
from export.models.tables.examples import TrueTable, read_tables
from export.models.tables.targets import make_sample
from export.models.tables.typeset import Style, typeset

# The shares of tables that are varied so.
CUT_SHARE, PLAIN_SHARE, SCANNED_SHARE, STACKED_SHARE = 0.12, 0.1, 0.06, 0.035
TABLES_PER_JOB = 250
MAX_SITES = 1200  # a larger table would take much of a batch, and teach no more


@cache
def _tables(folders: tuple[Path, ...]) -> list[TrueTable]:
    return [table for folder in folders for table in read_tables(folder)]


@cache
def _writer(folders: tuple[Path, ...]) -> Writer:
    return Writer(_tables(folders))


def made_table(writer: Writer, rng: random.Random) -> TrueTable:
    def write(needs_header: bool = False) -> Contents:
        while True:
            contents = kinds.write(writer, rng)
            rows = max((entry.row + 1 for entry in contents.entries), default=0)
            if rows > (contents.header_rows or 0) and (contents.header_rows or not needs_header):
                return contents

    contents = write()
    style = Style(contents, rng)
    table = typeset(contents, style, rng)
    if rng.random() < STACKED_SHARE:
        others = [write(needs_header=True) for _ in range(rng.choice([1, 1, 1, 2]))]
        others = [other for other in others if not other.rulings or style.ruling in other.rulings]
        return variations.stacked([table, *(typeset(other, style, rng) for other in others)], rng)
    table = variations.cut(table, rng) if rng.random() < CUT_SHARE else table
    table = variations.scanned(table, rng) if rng.random() < SCANNED_SHARE else table
    return variations.plain(table) if rng.random() < PLAIN_SHARE else table


def _varied(table: TrueTable, copies: int, rng: random.Random) -> Iterator[TrueTable]:
    yield table
    for _ in range(copies):
        varied = variations.stretched(table, rng)
        varied = variations.cut(varied, rng) if rng.random() < 2 * CUT_SHARE else varied
        varied = variations.scanned(varied, rng) if rng.random() < SCANNED_SHARE else varied
        yield variations.plain(varied) if rng.random() < PLAIN_SHARE else varied


def _job(folders: tuple[Path, ...], made: int, copies: int, seed: int, first: int) -> Samples | None:
    """Depends on nothing but the seed and its first table, so the number of workers makes no difference."""
    rng = random.Random(f"{seed} {first}")
    if made:
        tables = [made_table(_writer(folders), rng) for _ in range(min(TABLES_PER_JOB, made - first))]
    else:
        tables = [
            varied
            for table in _tables(folders)[first : first + TABLES_PER_JOB]
            for varied in _varied(table, copies, rng)
        ]
    samples = [sample for table in tables if (sample := make_sample(table)) and len(sample.sites) <= MAX_SITES]
    return Samples.of(samples) if samples else None


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", metavar="IN", type=Path, nargs="+", help="folders of tables, from `examples`")
    parser.add_argument("--out", type=Path, required=True, help="folder to write")
    parser.add_argument("--typeset", type=int, default=0, help="make this many tables, in place of the given ones")
    parser.add_argument("--copies", type=int, default=1, help="varied copies of each given table")
    parser.add_argument("--workers", type=int, default=os.cpu_count() or 1, help="number of processes")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args(arguments)
    folders = tuple(options.sources)
    job = partial(_job, folders, options.typeset, options.copies, options.seed)
    firsts = range(0, options.typeset or len(_tables(folders)), TABLES_PER_JOB)
    with ProcessPoolExecutor(options.workers) as pool:
        parts = [part for part in (pool.map if min(options.workers, len(firsts)) > 1 else map)(job, firsts) if part]
    if not parts:
        parser.error("There is no table whose cells fit its words.")
    samples = Samples.joined(parts)
    samples.write(options.out)
    print(f"{len(samples)} samples of {np.mean(samples.heights * samples.widths):.0f} sites on average")


if __name__ == "__main__":
    main()
