"""Footnotes, and the marks in the text that refer to them."""

import re
from collections.abc import Iterator, Sequence

from edgelayout.results import Block, BlockKind, Label, Region, Run, UprightPage
from edgelayout.results.runs import Styled, after
from edgelayout.structure.passage import Passage

_MARK = re.compile(r"(\d{1,3}|[*∗†‡§¶]{1,3})[.)]?(?:\s+|(?=[^\W\d]))")
_RAISED_DIGITS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹∗", "0123456789*")
# Signs that are raised by their design, in text that is not. A font's raised digits only cling to a word.
_RAISED = re.compile(
    r"(?<=\S)([⁰¹²³⁴⁵⁶⁷⁸⁹]+|[*∗†‡]{1,3}(?!\w)|(?:(?<=[a-z]{4})|(?<=[a-z]{2}[.,;?!]))\d{1,3}(?=[.,;]?(?: |$)))"
)


def split_mark(footnote: Region) -> tuple[str, int]:
    """The footnote's own mark, and where its text begins."""
    first = footnote.runs[0]
    if first.superscript and len(first.text) <= 3 and (rest := footnote.text[len(first.text) :].lstrip()):
        return first.text.translate(_RAISED_DIGITS), len(footnote.text) - len(rest)
    found = _MARK.match(footnote.text[:8].translate(_RAISED_DIGITS))
    return (found[1], found.end()) if found and found.end() < len(footnote.text) else ("", 0)


def _tie_marks(runs: Styled, notes: dict[str, str], tied: set[str]) -> Styled:
    """Sets `note` on each run that is one of the marks in `notes`, and adds that note to `tied`."""
    found: list[Run] = []
    # Most text has no character of any mark, and need not be searched.
    signs = set("".join(notes))
    signs |= {chr(raised) for raised, plain in _RAISED_DIGITS.items() if chr(plain) in signs}
    for run in runs:
        is_searched = not run.superscript and any(map(run.text.__contains__, signs))
        parts = _RAISED.split(run.text) if is_searched else [run.text]
        for at, part in enumerate(parts):
            is_raised = run.superscript or at % 2 == 1
            note = notes.get(part.translate(_RAISED_DIGITS)) if is_raised else None
            # The 2 of x² or m² follows a symbol or a unit, not a word.
            if note and found and len(found[-1].text.rpartition(" ")[2].lstrip("0123456789")) > 2:
                found.append(Run(part, superscript=run.superscript, note=note, struck=run.struck))
                tied.add(note)
            elif found and found[-1].style == run.style:
                found[-1] = run._replace(text=found[-1].text + part)
            elif part:
                found.append(run._replace(text=part) if len(parts) > 1 else run)
    return tuple(found)


def is_footnote(region: Region) -> bool:
    return region.label == Label.FOOTNOTE and bool(region.text)


class PageNotes:
    """The footnotes of one page. Each gets a name, which it keeps if its mark is found in the text."""

    def __init__(self, page: UprightPage, regions: Sequence[Region]) -> None:
        self._page = page
        notes = enumerate(filter(is_footnote, regions), 1)
        self._notes = [(f"{page.index + 1}-{number}", note, *split_mark(note)) for number, note in notes]
        self._names = {mark: name for name, _, mark, _ in self._notes if mark}
        self._tied: set[str] = set()

    def with_marks(self, region: Region) -> Styled:
        """The region's runs, with `note` set on its marks. A listing would not show them."""
        if self._names and "\n" not in region.text:
            return _tie_marks(region.runs, self._names, self._tied)
        return region.runs

    def passages(self) -> Iterator[Passage]:
        """For when all of the page's text has been through `with_marks`."""
        for name, note, mark, begin in self._notes:
            text, places = after(note.runs, begin), (self._page.place(note),)
            yield Passage(
                Block(BlockKind.FOOTNOTE, text, places, marker=mark, note=name if name in self._tied else None), note
            )
