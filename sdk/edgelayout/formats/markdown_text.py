"""Styled text as Markdown, in which nothing from the PDF acts as markup."""

import re
from collections.abc import Sequence
from itertools import groupby

from edgelayout.results import Run

# "$" starts mathematics on GitHub. Brackets are harmless unless "(", ":" or "^" makes them a link or a footnote, so
# citations stay readable.
_INLINE = re.compile(
    # Starting with the set of all candidates lets the engine skip over ordinary text.
    r"""[\\`*<~|$_&(:^\[] (?:
        (?<=[\\`*<~|$])
      | (?<=_) (?: (?<![^\W_]_) | (?![^\W_]) )  # not inside a word
      | (?<=&) (?=\#?\w+;)
      | (?<=\][(:]) | (?<=\[\^) | (?<=\^\[)
    )""",
    re.VERBOSE,
)
_INLINE_AND_BRACKETS = re.compile(_INLINE.pattern + r"|[\[\]]", re.VERBOSE)
_BLOCK_START = re.compile(r"[#>]|[-+](?=\s|$)|[-=:][-=:\s]*$|\[(?=[ xX]\]|!)|\d{1,9}([.)])(?=\s|$)")


def _with_backslash(sign: re.Match[str]) -> str:
    return "\\" + sign[0]


def escape(text: str) -> str:
    return _INLINE.sub(_with_backslash, text)


def escape_with_brackets(text: str) -> str:
    """For the text of a link or an image."""
    return text if text.isalnum() else _INLINE_AND_BRACKETS.sub(_with_backslash, text)


def as_line(markdown: str) -> str:
    """Keeps the start of a line from opening a heading, a list or a quotation."""
    if start := _BLOCK_START.match(markdown):
        at = start.start(1) if start[1] else 0
        return f"{markdown[:at]}\\{markdown[at:]}"
    return markdown


def _styled(core: str, runs: Sequence[Run], at: int) -> str:
    """`core` is the run's text without the spaces at its ends."""
    _, bold, italic, code, superscript, subscript, *_ = runs[at]
    text, stands_free = escape_with_brackets(core), (bold or italic or code) and _stands_free(runs, at)
    if code:
        # Renderers disagree on a backtick or a bracket inside backticks.
        text = f"`{core}`" if stands_free and "`" not in core and "]" not in core else f"<code>{text}</code>"
    if stands_free:
        # Asterisks only count as emphasis at the edge of a word.
        marks = "*" * (2 * bold + italic)
        text = f"{marks}{text}{marks}"
    elif bold or italic:
        text = f"{'<b>' * bold}{'<i>' * italic}{text}{'</i>' * italic}{'</b>' * bold}"
    return f"<sup>{text}</sup>" if superscript else f"<sub>{text}</sub>" if subscript else text


def _stands_free(runs: Sequence[Run], at: int) -> bool:
    """Whether a run has a space, or plain punctuation, on both sides."""
    text, last = runs[at].text, len(runs) - 1
    before = " " if at == 0 or text[0] == " " else runs[at - 1].text[-1]
    after = " " if at == last or text[-1] == " " else runs[at + 1].text[0]
    opens = before == " " or (before == "(" and not any(runs[at - 1][1:]))
    return opens and (after == " " or (after in ".,;:)" and not any(runs[at + 1][1:])))


def _run(runs: Sequence[Run], at: int) -> str:
    run = runs[at]
    text, head, tail = run.text, "", ""
    if any(run[1:]):
        if run.note:
            return f"[^{run.note}]"
        if core := text.strip():
            return text.replace(core, _styled(core, runs, at), 1)
    # At its ends, plain text could join the brackets of a footnote or a link.
    if at and text[0] in "(:[" and runs[at - 1].note:
        head, text = "\\" + text[0], text[1:]
    if text.endswith(("!", "[", "^")) and at + 1 < len(runs) and (runs[at + 1].link or runs[at + 1].note):
        text, tail = text[:-1], "\\" + text[-1]
    return head + escape(text) + tail


def inline(runs: Sequence[Run]) -> str:
    """One line."""
    if len(runs) == 1 and not any(runs[0][1:]):
        return escape(runs[0].text)
    parts, links = [], [run.link for run in runs]
    for link, positions in groupby(range(len(runs)), links.__getitem__):
        text = "".join([_run(runs, at) for at in positions])
        if link and (core := text.strip()):
            # A link's text must not begin as a footnote does.
            guarded = f"\\{core}" if core[0] == "^" else core
            text = text.replace(core, f"[{guarded}]({link.replace('&', '&amp;')})", 1)
        parts.append(text)
    return "".join(parts)
