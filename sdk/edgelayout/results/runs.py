"""Cutting and joining runs of styled text."""

from collections.abc import Sequence

from edgelayout.results.styles import Run

Styled = tuple[Run, ...]


def after(runs: Styled, count: int) -> Styled:
    """Without the first `count` characters."""
    for at, run in enumerate(runs):
        if count < len(run.text):
            return (run._replace(text=run.text[count:]), *runs[at + 1 :])
        count -= len(run.text)
    return ()


def before(runs: Styled, count: int) -> Styled:
    """The first `count` characters."""
    for at, run in enumerate(runs):
        if count <= len(run.text):
            return (*runs[:at], run._replace(text=run.text[:count]))
        count -= len(run.text)
    return runs


def split_lines(runs: Sequence[Run]) -> list[Styled]:
    lines: list[Styled] = [()]
    for run in runs:
        for at, text in enumerate(run.text.split("\n")):
            if at:
                lines.append(())
            if text:
                part = (run._replace(text=text),)
                lines[-1] = joined(lines[-1], 0, "", part) if lines[-1] else part
    return lines


def joined(first: Styled, cut: int, glue: str, second: Styled) -> Styled:
    """`cut` characters go from the end of `first`, and `glue` comes between the two."""
    last = first[-1]._replace(text=first[-1].text[: len(first[-1].text) - cut])
    if last.style == second[0].style:
        return (*first[:-1], last._replace(text=last.text + glue + second[0].text), *second[1:])
    return (*first[:-1], *(run for run in (last, Run(glue)) if run.text), *second)


def without_overall_emphasis(runs: Styled) -> Styled:
    """A heading is bold anyway; what matters is what stands out within it."""
    is_italic = 2 * sum(len(run.text) for run in runs if run.italic) > sum(len(run.text) for run in runs)
    plain: Styled = ()
    for run in runs:
        run = run._replace(bold=False, italic=run.italic and not is_italic)
        plain = joined(plain, 0, "", (run,)) if plain else (run,)
    return plain
