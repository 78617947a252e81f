"""Count the body words that reach no block, and the words of running lines that do, by a page set's labels."""

import argparse
from collections import Counter
from pathlib import Path

import edgelayout
from bench.record import record, run_name
from edgelayout import Box, Document
from edgelayout.results import RUNNING_LABELS
from export.data.pageset import LabelledPage, read_pages


def count_words(truth: LabelledPage, document: Document) -> Counter[tuple[bool, bool]]:
    """By whether a word is labelled as body text, and whether it is in a block. Unlabelled words are not counted."""
    (page,), counts = document.pages, Counter[tuple[bool, bool]]()
    labelled = [(Box(*region["bbox"]), region["label"] not in RUNNING_LABELS) for region in truth["regions"]]
    for region in page.regions:
        is_kept = document.block_index(page.index, region.bbox) is not None
        for _, (x0, y0, x1, y1) in region.words.pairs():
            if kinds := [is_body for box, is_body in labelled if box.contains((x0 + x1) / 2, (y0 + y1) / 2)]:
                counts[any(kinds), is_kept] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a page set with DocLayNet's classes")
    folder, counts = parser.parse_args().folder, Counter[tuple[bool, bool]]()
    for truth in read_pages(folder):
        counts += count_words(truth, edgelayout.analyze(folder / truth["pdf"], pages=[truth["page"]]))
    body, running = (counts[is_body, True] + counts[is_body, False] for is_body in (True, False))
    figures = {"body_words": body, "body_dropped": counts[True, False], "running_words": running}
    record("dropped", run_name(folder), figures | {"running_kept": counts[False, True]})


if __name__ == "__main__":
    main()
