"""Styled text as HTML, in which nothing from the PDF acts as markup."""

from collections.abc import Sequence
from functools import cache
from html import escape
from itertools import compress

from edgelayout.results import Run


@cache
def _tags(style: tuple[bool, ...]) -> tuple[str, str]:
    """What opens and what closes text in a run's style."""
    names = list(compress(("b", "i", "code", "sup", "sub", "del"), style))
    return "".join(f"<{name}>" for name in reversed(names)), "".join(f"</{name}>" for name in names)


def inline(runs: Sequence[Run]) -> str:
    if len(runs) == 1 and not any(runs[0][1:]):
        return escape(runs[0].text, quote=False)
    parts = []
    for run in runs:
        opening, closing = _tags((*run[1:6], run.struck))
        text = opening + escape(run.text, quote=False) + closing
        if run.note:
            text = f'<a href="#note-{run.note}" role="doc-noteref">{text}</a>'
        elif run.link:
            text = f'<a href="{escape(run.link)}" rel="noreferrer">{text}</a>'
        parts.append(text)
    return "".join(parts)
