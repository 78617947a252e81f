"""Telling sentences from labels, names and titles, in any script."""

import re

from edgelayout.characters import CJK, THAI

# "Keep away from children." is a sentence, and "Acme Inc." is not.
LEAST_SENTENCE_WORDS = 4
# A title or a running line is seldom longer, so this many words are prose with or without a full stop.
LEAST_PASSAGE_WORDS = 20
# A line of running text has at least this many words, even in a narrow column.
LEAST_LINE_WORDS = 5
# German capitalises a third of its words, and English titles two thirds or more.
MOST_CAPITALISED_SHARE = 0.6

_SPACED_WORD = re.compile(r"(?<![^\s(“\"])[^\W\d_][^\s/@]*(?!\S)")
# Chinese, Japanese and Thai have no spaces, so about a word's worth of their characters counts as one.
_ANY_WORD = f"[{CJK}]{{1,2}}|[{THAI}]{{1,5}}|{_SPACED_WORD.pattern}"
_SENTENCE_END = re.compile(r"""[.!?;。！？；؟।]["'”’)\]」』]*$""")
_MENTION = re.compile(r"(?:Figure|Fig\.|Table) \d+[a-z]? [a-z]+s ")


def _running_words(text: str) -> int:
    """How many words there are, or 0 if they are capitalised as a title's or an address's are."""
    words = re.findall(_ANY_WORD, text) if not text.isascii() and max(text) >= THAI[0] else _SPACED_WORD.findall(text)
    capitalised = sum(word.istitle() for word in words[1:])
    return len(words) if capitalised <= MOST_CAPITALISED_SHARE * (len(words) - 1) else 0


def is_sentence(text: str) -> bool:
    """Or several, or a passage that is too long to be anything else."""
    least = LEAST_SENTENCE_WORDS if _SENTENCE_END.search(text[-8:]) else LEAST_PASSAGE_WORDS
    return len(text) >= least and _running_words(text) >= least


def mentions_figure(text: str) -> bool:
    """Whether it is a sentence of the body that begins as a caption does: "Figure 1 shows the crop"."""
    return bool(_MENTION.match(text)) and is_sentence(text)


def ends_sentence(text: str) -> bool:
    """A note's mark may follow the full stop."""
    return bool(_SENTENCE_END.search(text[-12:].rstrip("0123456789"))) and not text.endswith((";", " p.", " pp."))


def has_prose(lines: str) -> bool:
    """Whether there is running text among lines that may also be labels and numbers."""
    return is_sentence(lines) or any(
        _running_words(line) >= LEAST_LINE_WORDS or (line[:1].islower() and _SENTENCE_END.search(line) and " " in line)
        for line in lines.split("\n")
    )
