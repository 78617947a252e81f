"""Joining the lines of a paragraph: with a space, without one, or across a hyphen."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from edgelayout.characters import CJK, THAI
from edgelayout.models.found import FoundPage, FoundRegion
from edgelayout.results import Region

if TYPE_CHECKING:
    from edgelayout.regions.korean import KoreanBreaks

# Chinese, Japanese and Thai have no spaces between words.
_UNSPACED = f"[{THAI}{CJK}]"
_LETTERS = re.compile(r"[^\W\d_]+")
HYPHENS = "-\u2010"
# A line break that may not stand for a space, and the word after it. Most do, and need no closer look.
_UNUSUAL_BREAK = re.compile("\n(?:(?<=[-/]\n)|(?<=[^\0-\xff]\n)|(?=[^\0-\xff]))(?=([^ \n]*))")
_ANY_BREAK = re.compile("\n(?=([^ \n]*))")

# The start of a web address, a DOI or an e-mail address, within a word.
_ADDRESS = re.compile(
    r"\b(?:https?|ftp):|\b[a-z]+://|\bwww\.|(?<![\d.])10\.\d{4,5}/|\w@|\b[a-z-]+\.(?:com|org|net|gov|edu)(?:\.\w\w)?/"
)
# What no word of prose has: a leading or inner sign of an address, a path, or the ending of a file or a host.
_ADDRESS_REST = re.compile(
    r"[/.?&#_=~%@]+[\w/]|\S*(?:\w[_=&%?#]\w|\w/\S*[/\d-]|\w{2}\.(?:html?|pdf|php|aspx?|com|org|net|gov|edu)\b)"
)
# After a full stop: "net/minutes", "2016.90" or "Main_Page", but not the first word of a sentence, or a year.
_AFTER_DOT = re.compile(r"[a-z]|\S*\w[./]\w")
# Words that follow a whole address that ends in a slash.
_PROSE_WORD = re.compile(r"[(\[].*|(?:[A-Z][a-z]*|and|or|for|to|in|on|at|is|as|by|if|of|the|with|which|where|from),?")

# "pre- and post-war"
CONJUNCTIONS = frozenset({"and", "or", "und", "oder", "bzw", "och", "og", "eller"})
# Halves that English writes with a hyphen far more often than not. The page's own spelling overrules them.
FIRST_HALVES = frozenset(
    "self well long short high low half cross full real large small open first second third two three four five "
    "twenty thirty forty fifty sixty seventy eighty ninety".split()
)
SECOND_HALVES = frozenset(
    "based related specific dependent independent induced driven oriented mediated associated derived free "
    "making effective dimensional known defined level scale friendly owned".split()
)
# Endings, which make one word with any first half: "high-est", "short-age".
ENDINGS = frozenset(
    "er ers est ly ing ings ed en ened ening ness age ages ish less ity ary arily teen teenth fold light lights "
    "lighted lighting way ways land lands hand cut cuts fall coming comings pox road roads word over ized ize ism "
    "istic ization itude evity".split()
)


def line_spans(region: Region) -> list[tuple[int, int]]:
    """Where in the region's text each printed line begins and ends."""
    text, words, begins, at = region.text, region.words.text.split(" "), [0], 0
    for first, end in pairwise([0, *region.words.line_starts, len(words)]):
        line = " ".join(words[first:end]).rstrip(HYPHENS)  # the hyphen may have gone when the lines were joined
        if line and (found := text.find(line, at)) >= 0:
            begins += [found] if found else []
            at = found + len(line)
    return [(begin, begin + len(text[begin:end].rstrip())) for begin, end in pairwise([*begins, len(text)])]


class LineJoiner:
    """Only the page itself is consulted, so that its text is the same however it was asked for."""

    def __init__(
        self, page_texts: Sequence[str], links: Sequence[str | None] = (), page: FoundPage | None = None
    ) -> None:
        self._page_texts, self._links, self._found = page_texts, links, page

    @cached_property
    def _page(self) -> str:
        # Searching a dense sheet for each of its hyphens would be quadratic, and this much is evidence enough.
        return " ".join(self._page_texts)[:20_000].lower()

    @cached_property
    def _korean(self) -> "KoreanBreaks":
        from edgelayout.regions.korean import KoreanBreaks  # loaded with the first Korean text

        return KoreanBreaks(self._page_texts, self._found)

    def join(self, text: str, styles: str, region: FoundRegion | None = None) -> tuple[str, str]:
        """`styles` has one character for each of `text`, before and after."""
        if "\n" not in text:
            return text, styles
        parts, kept, begin = [], [], 0
        word_start = 0  # of the word that the line ends with, which can have begun several lines before
        has_address = "://" in text or "www." in text or "@" in text or "doi" in text or "DOI" in text or "http" in text
        for found in (_ANY_BREAK if has_address else _UNUSUAL_BREAK).finditer(text):
            at = found.start()
            line_start = text.rfind("\n", 0, at) + 1
            if line_start != begin or " " in text[line_start:at] or not has_address:
                word_start = max(line_start, text.rfind(" ", line_start, at) + 1)
            cut, glue = self.seam(text[word_start:at].replace("\n", ""), found[1])
            if not glue:
                parts.append(text[begin : at - cut])
                kept.append(styles[begin : at - cut])
                begin = at + 1
        return "".join([*parts, text[begin:]]).replace("\n", " "), "".join([*kept, styles[begin:]])

    def seam(self, last: str, line: str) -> tuple[int, str]:
        """How many characters go from the end of `last`, and what then comes before `line`: a space or nothing."""
        end, before, after = last[-1:], last.rpartition(" ")[2], line.partition(" ")[0]
        if address := _ADDRESS.search(before):
            return 0, "" if self._continues_address(before[address.start() :], after) else " "
        if end in HYPHENS and last[-2:-1].strip():
            between = self._hyphen(before[:-1], end, after)
            return int(not between), between[1:]
        if end in "—–/" and last[-2:-1].strip():
            return 0, ""
        if "가" <= end <= "힣" and "가" <= line[:1] <= "힣":
            return 0, "" if self._korean.is_within_word(before, after) else " "
        return 0, "" if max(end, line[:1]) >= THAI[0] and re.search(_UNSPACED, end + line[:1]) else " "

    def _continues_address(self, address: str, word: str) -> bool:
        """A link on the page that has both parts settles it. Otherwise it goes by the signs at the break."""
        end, rest = address[-1], word.rstrip(".,;:)]>")
        if rest and any(link and address + rest in link for link in self._links):
            return True
        if _ADDRESS.match(word) and end != "/":
            return False
        if end == "/":
            return address.endswith(("://", "doi.org/")) or not (
                _PROSE_WORD.fullmatch(word) or word.startswith(("http", "www."))
            )
        if end == ".":
            return address == "www." or bool(_AFTER_DOT.match(rest) or _ADDRESS_REST.match(rest))
        return end in "-‐_=&#~%@+" or (end not in ",;)]>" and bool(_ADDRESS_REST.match(rest)))

    def _hyphen(self, before: str, hyphen: str, after: str) -> str:
        """What stands between the two halves of a word that a line break divides."""
        left, right = _LETTERS.match(before[::-1]), _LETTERS.match(after)
        if not left or not right or "@" in after:
            return hyphen
        head, tail = left[0][::-1], right[0]
        if tail in CONJUNCTIONS and tail == after:
            return hyphen + " "
        # Scripts without case do not break words; a capital after a small letter begins a name.
        if not (tail[0].islower() or (tail.isupper() and head.isupper() and len(tail) > 1)):
            return hyphen
        is_acronym = head.isupper() and not tail.isupper()
        head, tail = head.lower(), tail.lower()
        if head + tail in self._page:
            return ""
        if head + hyphen + tail in self._page or is_acronym or len(head) == 1:
            return hyphen
        is_chain = hyphen in before and head in {"of", "the", "to", "by", "and", "in", "on", "at"}
        is_chain |= after.startswith(("of-", "the-", "to-", "by-", "and-"))
        is_compound = (head in FIRST_HALVES and tail not in ENDINGS) or (tail in SECOND_HALVES and len(head) > 3)
        return hyphen if is_chain or is_compound else ""
