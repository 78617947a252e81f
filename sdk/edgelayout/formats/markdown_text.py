"""Styled text as Markdown, in which nothing from the PDF acts as markup."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from urllib.parse import quote

from edgelayout._core import escape_markdown
from edgelayout.results import Run
from edgelayout.results.formula import Formula

_ENTITY = re.compile(r"&#?\w+;")
_BLOCK_START = re.compile(r"[#>]|[-+](?=\s|$)|[-=:][-=:\s]*$|\[(?=[ xX]\]|!)|\d{1,9}([.)])(?=\s|$)")
# GitHub makes a link of a bare address, up to the next space or "<" and without the punctuation at its end. It takes
# the backslashes in it, and any markup that follows it, for part of the address.
_ADDRESS = re.compile(r"""(?<![^\W_])(?:(https?|ftp)://|www\.)[^\s<]*""", re.IGNORECASE)
_UNLINKABLE = r"\s<>|\\`\[\]\0-\x1f"
_LINKABLE = re.compile(rf"""(?:https?://|www\.)[^{_UNLINKABLE}]*[^{_UNLINKABLE}.,:;!?'"”’)*]""", re.IGNORECASE)
_LINK_SIGN = re.compile(r"://|(?<=www)\.", re.IGNORECASE)


def _with_backslash(sign: re.Match[str]) -> str:
    return "\\" + sign[0]


def escape(text: str) -> str:
    return escape_markdown(text, False)


def _address(found: re.Match[str], is_followed: bool) -> str:
    """As it stands if GitHub would read it right, else as an explicit link, else so that it makes no link."""
    address = found[0]
    if escape_with_brackets(address) == address and not is_followed:
        return address
    link = _LINKABLE.match(address)
    if not link or (rest := address[link.end() :]).strip(".,:;!?'\"”’)"):
        return _LINK_SIGN.sub(_with_backslash, escape_with_brackets(address))
    if found[1] and not _ENTITY.search(link[0]):
        return f"<{link[0]}>{rest}"
    target = quote(link[0] if found[1] else f"http://{link[0]}", safe="%/:?#@!$&*+,;=~").replace("&", "&amp;")
    return f"[{escape_with_brackets(link[0])}]({target}){rest}"


def escape_prose(text: str, is_followed: bool = False, escape: Callable[[str], str] = escape) -> str:
    """For text outside a link, where addresses need care. `is_followed` says that markup comes right after it."""
    if "://" not in text and "www." not in text:
        return escape(text)
    parts: list[str] = []
    done = 0
    for found in _ADDRESS.finditer(text):
        before = escape(text[done : found.start()])
        touches_more = is_followed if found.end() == len(text) else text[found.end()] == "<"
        address = _address(found, touches_more)
        # Before a link, "!" would make it an image and "^" a note.
        if address[0] == "[" and before.endswith(("!", "^", "[")) and not before.endswith("\\["):
            before = f"{before[:-1]}\\{before[-1]}"
        parts += before, address
        done = found.end()
    return "".join([*parts, escape(text[done:])])


def escape_with_brackets(text: str) -> str:
    """For the text of a link or an image."""
    return escape_markdown(text, True)


def as_line(markdown: str) -> str:
    """Keeps the start of a line from opening a heading, a list or a quotation."""
    if start := _BLOCK_START.match(markdown):
        at = start.start(1) if start[1] else 0
        return f"{markdown[:at]}\\{markdown[at:]}"
    return markdown


def _styled(core: str, runs: Sequence[Run], at: int) -> str:
    """`core` is the run's text without the spaces at its ends."""
    run = runs[at]
    bold, italic, code = run.bold, run.italic, run.code
    stands_free = (bold or italic or code or run.struck) and _stands_free(runs, at)
    is_simple = run.link or core.isalnum()  # so there is no bare address in it
    text = escape_with_brackets(core) if is_simple else escape_prose(core, True, escape_with_brackets)
    if code:
        # Renderers disagree on a backtick or a bracket inside backticks, and a bar would end a table's cell.
        text = f"`{core}`" if stands_free and set("`]|").isdisjoint(core) else f"<code>{text}</code>"
    if stands_free:
        # Asterisks only count as emphasis at the edge of a word.
        marks = "*" * (2 * bold + italic)
        text = f"{marks}{text}{marks}"
    elif bold or italic:
        text = f"{'<b>' * bold}{'<i>' * italic}{text}{'</i>' * italic}{'</b>' * bold}"
    if run.struck:
        text = f"~~{text}~~" if stands_free else f"<del>{text}</del>"
    return f"<sup>{text}</sup>" if run.superscript else f"<sub>{text}</sub>" if run.subscript else text


def _stands_free(runs: Sequence[Run], at: int) -> bool:
    """Whether a run has a space, or plain punctuation, on both sides."""
    text, last = runs[at].text, len(runs) - 1
    before = " " if at == 0 or text[0] == " " else runs[at - 1].text[-1]
    after = " " if at == last or text[-1] == " " else runs[at + 1].text[0]
    opens = before == " " or (before == "(" and runs[at - 1].is_plain)
    return opens and (after == " " or (after in ".,;:)" and runs[at + 1].is_plain))


def _numbered(formula: Formula) -> str:
    number = formula.number.replace("*", "∗").replace("_", r"\_")
    if not number:
        return formula.latex
    return rf"{formula.latex} \tag{{{number[1:-1]}}}" if number[0] == "(" else rf"{formula.latex} \tag*{{{number}}}"


def displayed(runs: Sequence[Run]) -> str:
    """The formulas among the runs, each as a paragraph."""
    return "\n\n".join([f"$${_numbered(run.formula)}$$" for run in runs if run.formula])


def in_cell(runs: Sequence[Run]) -> str:
    """As `inline`. A bar would end the cell, even within a formula."""
    return inline([_without_bars(run, run.formula) if run.formula else run for run in runs])


def _without_bars(run: Run, formula: Formula) -> Run:
    latex = formula.latex.replace(r"\|", r"\Vert ").replace("|", r"\vert ").rstrip()
    return run._replace(formula=formula._replace(latex=latex))


def _run(runs: Sequence[Run], at: int) -> str:
    run = runs[at]
    text, head, tail = run.text, "", ""
    if formula := run.formula:
        return f"${formula.latex}$ {escape(formula.number)}" if formula.number else f"${formula.latex}$"
    if run.note:
        return f"[^{run.note}]"
    if any(run[1:]) and (core := text.strip()):
        return text.replace(core, _styled(core, runs, at), 1)
    # At its ends, plain text could join the brackets of a footnote or a link.
    if at and text[0] in "(:[" and runs[at - 1].note:
        head, text = "\\" + text[0], text[1:]
    if text.endswith(("!", "[", "^")) and at + 1 < len(runs) and (runs[at + 1].link or runs[at + 1].note):
        text, tail = text[:-1], "\\" + text[-1]
    return head + escape_prose(text, is_followed=at + 1 < len(runs) and runs[at + 1].text[0] != " ") + tail


def inline(runs: Sequence[Run]) -> str:
    """One line."""
    if len(runs) == 1 and runs[0].is_plain:
        return escape_prose(runs[0].text)
    parts, links = [], [run.link for run in runs]
    if not any(links):
        return "".join([_run(runs, at) for at in range(len(runs))])
    for link, positions in groupby(range(len(runs)), links.__getitem__):
        text = "".join([_run(runs, at) for at in positions])
        if link and (core := text.strip()):
            # A link's text must not begin as a footnote does.
            guarded = f"\\{core}" if core[0] == "^" else core
            text = text.replace(core, f"[{guarded}]({link.replace('&', '&amp;')})", 1)
        parts.append(text)
    return "".join(parts)
