"""Apply the corrections on standard input, a line `SHEET: EDIT; EDIT` each, and keep them beside the sheets."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from export.data.pageset import LabelledPage
from export.labelling.edits import Editor
from export.labelling.sheet import Sheet, draw_overlay

UNCHANGED, SKIPPED = "ok", "skip"


def edited(sheet: Sheet, edits: str) -> Editor:
    editor = Editor(sheet)
    for edit in map(str.strip, edits.split(";")):
        if edit not in ("", UNCHANGED, SKIPPED):
            editor.apply(edit)
    return editor


def corrected_pages(folder: Path) -> Iterator[LabelledPage]:
    """Only sheets that have been looked at, and not skipped."""
    for path in sorted(folder.glob("*.txt")):
        if (edits := path.read_text(encoding="utf-8")) != SKIPPED:
            yield edited(Sheet.read(path.with_suffix(".json")), edits).result()


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sheets", type=Path, help="a folder that export.labelling.choose has written")
    parser.add_argument("--draw", action="store_true", help="write each result as SHEET-corrected.png")
    options = parser.parse_args(arguments)
    for line in filter(str.strip, sys.stdin):
        name, _, edits = map(str.strip, line.partition(":"))
        try:
            editor = edited(Sheet.read(options.sheets / f"{name}.json"), edits)
        except (OSError, ValueError) as error:
            print(f"{name}: not saved: {error}")
            continue
        (options.sheets / f"{name}.txt").write_text(edits, encoding="utf-8")
        if edits != SKIPPED and (doubts := editor.doubts()):
            print(f"{name}: saved, but", "; ".join(doubts[:4]))
        if options.draw:
            draw_overlay(editor.result(), options.sheets / f"{name}-corrected.png")


if __name__ == "__main__":
    main()
