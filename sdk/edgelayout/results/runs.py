"""Cutting and joining runs of styled text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from operator import itemgetter

from edgelayout.results.navigation import Destination
from edgelayout.results.styles import Run

Styled = tuple[Run, ...]

_LINK = Run._fields.index("link")
_STYLE = itemgetter(slice(1, None))
_AFTER_FONTS = itemgetter(slice(Run._fields.index("superscript"), None))


def with_text(run: Run, text: str) -> Run:
    """As `_replace`, which takes three times as long. A formula that is cut or lengthened is only text."""
    if run.formula and text != run.text:
        return Run(text)
    return tuple.__new__(Run, (text, *run[1:]))


def with_target(run: Run, target: Destination | None) -> Run:
    """As `_replace`. The target is a run's last field."""
    return run if run.target is target else tuple.__new__(Run, (*run[:-1], target))


def with_link(run: Run, address: str | None) -> Run:
    """With that `link` in place of its `target`."""
    return tuple.__new__(Run, (*run[:_LINK], address, *run[_LINK + 1 : -1], None))


def within(runs: Styled, spans: Iterable[tuple[int, int]]) -> Iterator[Styled]:
    """The runs of each range of characters, in a time that does not grow with the runs before it."""
    starts = [0, *accumulate([len(run.text) for run in runs])]
    for begin, end in spans:
        own = range(bisect_right(starts, begin) - 1, min(bisect_left(starts, end), len(runs)))
        yield tuple([with_text(runs[at], runs[at].text[max(begin - starts[at], 0) : end - starts[at]]) for at in own])


def after(runs: Styled, count: int) -> Styled:
    """Without the first `count` characters."""
    for at, run in enumerate(runs):
        if count < len(run.text):
            return (with_text(run, run.text[count:]), *runs[at + 1 :])
        count -= len(run.text)
    return ()


def before(runs: Styled, count: int) -> Styled:
    """The first `count` characters."""
    for at, run in enumerate(runs):
        if count <= len(run.text):
            return (*runs[:at], with_text(run, run.text[:count]))
        count -= len(run.text)
    return runs


def split_lines(runs: Sequence[Run]) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    for run in runs:
        if "\n" not in run.text or run.formula:
            lines[-1].append(run)
            continue
        first, *others = ([with_text(run, text)] if text else [] for text in run.text.split("\n"))
        lines[-1] += first
        lines += others
    return lines


def joined(first: Styled, cut: int, glue: str, second: Styled) -> Styled:
    """`cut` characters go from the end of `first`, and `glue` comes between the two."""
    last = with_text(first[-1], first[-1].text[: len(first[-1].text) - cut])
    if last.style == second[0].style and not last.formula:
        return (*first[:-1], with_text(last, last.text + glue + second[0].text), *second[1:])
    return (*first[:-1], *(run for run in (last, Run(glue)) if run.text), *second)


def without_overall_emphasis(runs: Styled) -> Styled:
    """A heading is bold anyway; what matters is what stands out within it."""
    if len(runs) == 1:
        run = runs[0]
        return (tuple.__new__(Run, (run.text, False, False, *run[3:])),) if run.bold or run.italic else runs
    is_italic = 2 * sum(len(run.text) for run in runs if run.italic) > sum(len(run.text) for run in runs)
    plain: Styled = ()
    for run in runs:
        run = tuple.__new__(Run, (run.text, False, run.italic and not is_italic, *run[3:]))
        plain = joined(plain, 0, "", (run,)) if plain else (run,)
    return plain


def without_formulas(runs: Styled) -> Styled:
    """Each formula as its readable Unicode, in one run with the plain text around it."""
    if not any(run.formula for run in runs):
        return runs
    plain = (Run(run.text) if run.formula else run for run in runs)
    return tuple(Run("".join([run.text for run in alike]), *style) for style, alike in groupby(plain, _STYLE))


def without_fonts(runs: Sequence[Run]) -> list[Run]:
    """Without bold, italic and code. What is raised, lowered, linked or struck out stays so."""
    return [
        tuple.__new__(Run, ("".join([run.text for run in alike]), False, False, False, *rest))
        for rest, alike in groupby(runs, _AFTER_FONTS)
    ]
