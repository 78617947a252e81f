"""Korean has spaces between its words, but a line may end within a word. Most files do not say which it did."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from edgelayout.models.found import FoundPage

BREAK = re.compile("(?<=[가-힣])\n(?=[가-힣])")
_LAST_WORD, _FIRST_WORD = re.compile("[가-힣]*$"), re.compile("[가-힣]*")
# A line that is shorter than its paragraph by this much had room for a space and a syllable.
LEAST_ROOM_EM = 2.0

# Particles and endings, which never begin a word.
_ENDING = re.compile(
    "[를는을습었았였겠됩렸졌냐]|니다|으[로며면므]|에[서게는도]|(?:합|입)니[다까]"
    "|(?:[은의에와과가로다며고도서게면까요야록터든던른지기]|들[은이의에과도]?|부터|까지|처럼|이[다며고나]|적[인으]|로[는서써도]|서[는도])$"
)
# Verbs that make one word with the noun before them, but can also stand alone.
_LIGHT_VERB = re.compile("[하되][는여고며면지기게어었였도거다]|[한된]다|[할한된될함됨해]$|했|시[키켜킨]")
# What a word of several syllables mostly ends in, and a noun seldom does.
WORD_ENDS = frozenset("을를은는의에과와가이며고서로게면도만다록여해한할된될인던른운든야또및터나히께")
SHORT_WORDS = frozenset(
    "이그저수것등및더안못잘또때한두세네첫각몇본새온전후중뒤위될할된볼줄쓸쓴큰좀꼭약총즉곧다왜데바뿐채내제년월일개명번시"
)


def _ends_word(last: str) -> bool:
    return last in SHORT_WORDS if len(last) == 1 else last[-1] in WORD_ENDS


def _is_surely_cut(last: str, rest: str) -> bool:
    return bool(_ENDING.match(rest)) and not (rest in SHORT_WORDS and _ends_word(last))


class KoreanBreaks:
    """The line breaks of one page. `texts` are its regions', with a line feed between lines."""

    def __init__(self, texts: Sequence[str], page: FoundPage | None = None) -> None:
        self._texts, self._page = texts, page

    def _lines(self) -> Iterator[tuple[str, str, bool, bool]]:
        """For each break: the words around it, whether the file has a space there, and whether the line had room."""
        for at, text in enumerate(self._texts):
            line, begin = 0, 0
            for found in BREAK.finditer(text):
                line, begin = line + text.count("\n", begin, found.end()), found.end()
                last, rest = _halves(text[max(found.start() - 20, 0) : found.start()], text[begin : begin + 20])
                if not self._page:
                    yield last, rest, False, False
                    continue
                region, lines = self._page.regions[at], self._page.lines
                end = self._page.words.box[lines.first_word[region.lines.start + line] - 1, 2]
                has_room = not region.angle and region.box[2] - end > LEAST_ROOM_EM * region.size
                yield last, rest, bool(lines.after_space[region.lines.start + line]), bool(has_room)

    @cached_property
    def _known(self) -> dict[tuple[str, str], bool]:
        """Whether a break is within a word, where the page shows it."""
        lines = list(self._lines())
        spaces = sum(has_space and not has_room for _, _, has_space, has_room in lines)
        cuts = sum(_is_surely_cut(last, rest) and not has_room for last, rest, _, has_room in lines)
        if spaces:  # its producer keeps the space at a line's end
            return {(last, rest): not (has_space or has_room) for last, rest, has_space, has_room in lines}
        ragged = sum(has_room for *_, has_room in lines)
        keeps_words = not cuts and (len(lines) > 8 or 3 * ragged > len(lines))
        return {(last, rest): False for last, rest, _, has_room in lines if has_room or keeps_words}

    @cached_property
    def _cuts_words(self) -> bool:
        return any(_is_surely_cut(last, rest) for last, rest, _, has_room in self._lines() if not has_room)

    @cached_property
    def _text(self) -> str:
        return " ".join(self._texts)[:20_000]

    def is_within_word(self, before: str, after: str) -> bool:
        """`before` ends and `after` begins with Hangul."""
        last, rest = _halves(before, after)
        if (last, rest) in self._known:
            return self._known[last, rest]
        if _is_surely_cut(last, rest):
            return True
        spaced, whole = (self._text.count(last[-2:] + space + rest[0]) for space in (" ", ""))
        if spaced != whole and len(last) > 1:
            return whole > spaced
        if any(len(word) == 1 and word not in SHORT_WORDS for word in (before.rpartition(" ")[2], rest)):
            return True
        if len(last) == 1:
            return self._cuts_words and f" {last}{rest[0]}" in self._text
        return not _ends_word(last) and (self._cuts_words or bool(_LIGHT_VERB.match(rest)))


def _halves(before: str, after: str) -> tuple[str, str]:
    last, rest = _LAST_WORD.search(before[-20:]), _FIRST_WORD.match(after[:20])
    return last[0] if last else "", rest[0] if rest else ""
