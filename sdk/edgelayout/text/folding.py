"""Text without what a search is blind to: case, accents, ligatures, and the shapes of quotation marks and dashes."""

import re
import unicodedata

DASH = "–"

# Accents, the vowel points of Hebrew and Arabic, and what is invisible. In other scripts a mark makes another letter.
_DROPPED = re.compile(
    "[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u1ab0-\u1aff\u1dc0-\u1dff"
    "\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe00-\ufe0f\ufeff]"
)
# What Unicode does not take apart.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ȷ": "j", "⁄": "/", "∗": "*"}
    | dict.fromkeys("‘’‚‛ʼ′", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("\u2010־", "-")
    | dict.fromkeys("‒—―−", DASH)
)
# A stretch that begins with a character beyond ASCII. In another script it is a whole text, so it takes one call.
_BEYOND_ASCII = re.compile(r"[^\0-\x7f][^a-z]*")


class _Folded(dict[int, str]):
    def __missing__(self, code: int) -> str:
        parts = _DROPPED.sub("", unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", chr(code)).casefold()))
        # Putting it together again keeps a Korean syllable, or a voiced kana, from matching a part of itself.
        self[code] = folded = unicodedata.normalize("NFC", parts).translate(_PLAIN)
        return folded


_FOLDED = _Folded()


def fold(text: str) -> str:
    """Each character becomes none, one or several, whatever stands beside it."""
    if text.isascii():
        return text.lower()
    return _BEYOND_ASCII.sub(lambda found: found[0].translate(_FOLDED), text.lower())


def folded_lengths(text: str) -> list[int]:
    """How many characters each one becomes."""
    return [len(_FOLDED[code]) for code in map(ord, text)]
