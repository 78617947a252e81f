"""Program text, which keeps its lines and its indentation."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import compress, pairwise

from edgelayout.regions.markers import split_marker
from edgelayout.results import Label, Words
from edgelayout.results.styles import CODE, FIRST_LINK, ITALIC, STRUCK, SUPERSCRIPT

LEAST_MONOSPACE_SHARE = 0.9
_PROSE_STYLES = "".join(chr(style) for style in range(FIRST_LINK) if not style & CODE)
# Prose has almost none of these; code has one in every ten or twenty characters.
_CODE_SIGNS = re.compile(r"[{}\[\]<>=_\\#|]|\w\(")
_NUMBERED_LINES = re.compile(r"\d+:?(?: .*)?(?:\n\d+:?(?: .*)?)+")
_PROMPT = re.compile(r"(?:[\w@:~/.\-]*[$#%>]|>>>) [^\s\d]")
_RULES = re.compile(r"[_=|#]{3,}|\|")
_CODE_OF_LINE = r"(?!#|%|//|/\*|--|[⇒→⊣�])(.+?)(?: (?:#+|%+|//|/\*|--|;+|[⇒⊣]) .*)?$"
_STATEMENT, _NUMBERED_STATEMENT = re.compile(f"(?m)^{_CODE_OF_LINE}"), re.compile(rf"(?m)^\d+:? {_CODE_OF_LINE}")
LEAST_SIGN_SHARE = 0.02
# The rest of a listing's letters can be placeholders in italics.
LEAST_TYPED_SHARE = 0.35
# Chinese, Japanese and Korean have the same font in a listing as in prose.
_IDEOGRAPHS = re.compile("[\u2e80-\U0010ffff]")
MAX_INDENT, MAX_BLANK_LINES = 120, 2


def _monospace_share(styles: str) -> float:
    return sum(styles.count(style) for style in set(styles[::7]) if ord(style) & CODE) / max(len(styles), 1)


def _has_monospace(styles: str) -> bool:
    """Most text is plain, and most other text has no style but its fonts'."""
    return bool(rest := styles.strip(_PROSE_STYLES)) and any(ord(style) & CODE for style in rest)


def _has_signs(text: str) -> bool:
    return len(_CODE_SIGNS.findall(text)) >= LEAST_SIGN_SHARE * len(text) or bool(_PROMPT.match(text))


def _statements(text: str, styles: str) -> list[tuple[str, str]]:
    """The text and styles of each line, without its number and its comment, which are often in another font."""
    pattern = _NUMBERED_STATEMENT if text[:1].isdigit() and _NUMBERED_LINES.fullmatch(text) else _STATEMENT
    return [(line[1], styles[line.start(1) : line.end(1)]) for line in pattern.finditer(text)]


def _is_mixed_listing(text: str, statements: Sequence[tuple[str, str]]) -> bool:
    """Manuals set a listing's comments in roman and its placeholders in italics. Prose has other words among them."""
    starts = sum(bool(ord(codes[0]) & CODE) for _, codes in statements)
    if not starts or 2 * starts < len(statements) or ("://" in text and not _PROMPT.match(text)):
        return False
    signs, codes = map("".join, zip(*statements, strict=True))
    letters = Counter(compress(codes, map(str.isalnum, _IDEOGRAPHS.sub(" ", signs))))  # by their style
    typed = sum(count for code, count in letters.items() if ord(code) & CODE)
    roman = sum(count for code, count in letters.items() if not ord(code) & (CODE | ITALIC))
    return typed > LEAST_TYPED_SHARE * letters.total() and roman <= (1 - LEAST_MONOSPACE_SHARE) * letters.total()


def is_code(text: str, styles: str, typewritten: bool) -> bool:
    if not _has_monospace(styles[:: 1 + len(styles) // 12]):
        return False
    # A listing has no styles, so it could not show what is deleted or raised, nor a link.
    statements = _statements(text, styles)
    kept = "".join([codes for _, codes in statements])
    if any(ord(style) & (STRUCK | SUPERSCRIPT) for style in set(kept)):
        return False
    if _monospace_share(styles) < LEAST_MONOSPACE_SHARE and not (
        ("\n" in text or _PROMPT.match(text)) and _is_mixed_listing(text, statements)
    ):
        return False
    is_plain = not typewritten and ord(max(styles)) < FIRST_LINK
    return _has_signs(text) or (is_plain and ("\n" in text or (" " in text and not text.endswith((".", ":")))))


class Listings:
    """Finds the code of one page, from the text and styles of each of its regions."""

    def __init__(self, printed: Sequence[tuple[str, str]]) -> None:
        sample = "".join([styles[::16] for _, styles in printed])
        # On a page of prose that is set wholly in a monospaced font, that font says nothing.
        self.is_typewritten = _monospace_share(sample) >= LEAST_MONOSPACE_SHARE and not _is_program(
            [text for text, _ in printed]
        )

    def holds(self, label: str, text: str, styles: str) -> bool:
        """The page model has no class for code. It takes a prompt for a bullet, and a short line for anything."""
        if label in (Label.TABLE, Label.PICTURE) or not is_code(text, styles, self.is_typewritten):
            return False
        if label == Label.LIST_ITEM:
            return not split_marker(text)[0] or bool(_NUMBERED_LINES.fullmatch(text))
        is_sure = bool(_PROMPT.match(text)) or (text.count("\n") > 1 and _has_signs(text))
        return is_sure or label in (Label.TEXT, Label.FORMULA)


def _is_program(texts: Sequence[str]) -> bool:
    """Forms and tables on a typewriter have signs too, but in long rows."""
    return 2 * sum(len(text) for text in texts if _has_signs(_RULES.sub("", text))) > sum(map(len, texts))


def without_monospace(styles: str) -> str:
    return styles.translate({ord(style): ord(style) & ~CODE for style in set(styles)})


def pitch_of(pairs: Sequence[tuple[str, tuple[float, ...]]]) -> float:
    """The width of a character."""
    return sorted((box[2] - box[0]) / max(len(word), 1) for word, box in pairs)[len(pairs) // 2] or 1


def line_breaks(step: float, leading: float) -> str:
    return "\n" * min(max(round(step / leading), 1), MAX_BLANK_LINES + 1)


def with_spacing(text: str, words: Words) -> str:
    """Each word in the column and on the line that its position gives."""
    pairs = list(words.pairs())
    pitch, left, placed = pitch_of(pairs), min(box[0] for _, box in pairs), iter(pairs)
    lines, tops = [], []
    for line in text.split("\n"):
        parts, end = [], None
        for _, (word, box) in zip(line.split(" "), placed, strict=False):
            spaces = round((box[0] - left) / pitch) if end is None else max(1, round((box[0] - end) / pitch))
            parts.append(" " * min(spaces, MAX_INDENT) + word)
            end = box[2]
        lines.append("".join(parts))
        tops.append(box[1])
    steps = [below - above for above, below in pairwise(tops)]
    leading = max(min(steps, default=0), 1.5 * pitch)
    breaks = (line_breaks(step, leading) for step in steps)
    return lines[0] + "".join(gap + line for gap, line in zip(breaks, lines[1:], strict=True))
