"""Roles for the lines of an article's first page that the XML holds in another form, or not at all."""

import re
from collections.abc import Mapping, Sequence
from statistics import median

from export.data.content import PageContent
from export.data.jats_align import word_share
from export.data.jats_blocks import Block
from export.data.lines import TIGHT_LINE_GAP, Line, box_of, column_pieces, letters

Roles = dict[Line, str]

# A publisher's cover sheet may come before the first page.
FRONT_PAGES = 2
# After the first page, a title is at least this many times as high as the body; a running head is not.
LATER_TITLE_SCALE = 1.3
# Fewer words of the title can be together by chance.
MIN_TITLE_WORDS = 3
# Line heights between the lines of a title.
MAX_TITLE_GAP = 0.8
# A title's last line may end in a version note that the XML lacks.
MIN_TITLE_SHARE = 0.3
# A title that was not found whole has gone to a citation of the article, or to its running head.
MISTAKEN_FOR_TITLE = (None, "title", "header", "paragraph")
# Share by which the heights of two lines in one size differ, between an italic and a roman.
SAME_SIZE = 0.1
# Share of a line's letters that must be in words of the title, the byline, the affiliations or the keywords.
MIN_VOCABULARY_SHARE = 0.75
# Share of the page's height below which a line that nothing explains is the page's footer.
FOOTER_BAND = 0.9
MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = (
    rf"(\d\d?(th|st|nd|rd)?[ -]{MONTH},?[ -]\d{{4}}|{MONTH},? (\d\d?, ?)?\d{{4}}"
    rf"|\d+[-./]\d+[-./]\d+|\d{{4}} {MONTH} \d+)"
)
EVENT = r"received|accepted|revised|published|submitted|available online|reviewed"
DATE = re.compile(rf"^.{{0,24}}({EVENT}).{{0,22}}{DAY}|^\W*({DAY}|{EVENT})\W*$", re.IGNORECASE)
KEYWORDS = re.compile(r"keywords?|indexterms")
CITATION = re.compile(r"citation|howtocite|tocitethis|citethis|pleasecite|citeas|forcitation")
CONTACT = re.compile(r"correspond|e-?mail|@|contributed equally", re.IGNORECASE)


def label_front(
    role_of: Mapping[Block, str], lines: Sequence[Line], contents: Sequence[PageContent], roles: Roles
) -> None:
    """Add to `roles`, and correct it, on the pages that print the title."""
    # A later match is a conclusion that repeats the abstract, or a list of contributions.
    for line in lines:
        if line.page >= FRONT_PAGES and roles.get(line) in ("abstract", "author"):
            del roles[line]
    vocabularies = {
        role: {token for block in role_of if role_of[block] == role for token in _tokens(block.text)}
        for role in ("title", "author", "affiliation", "keywords")
    }
    body_height = median([line.height for line in lines if roles.get(line) == "paragraph"] or [0])
    for number, content in enumerate(contents[:FRONT_PAGES]):
        page = [line for line in lines if line.page == number]
        _find_title(page, body_height * (LATER_TITLE_SCALE if number else 1), vocabularies["title"], roles)
        title = [line for line in page if roles.get(line) == "title"]
        if title:
            _label_page(page, min(line.box.y0 for line in title), content.box.height, vocabularies, roles)


def _find_title(page: Sequence[Line], least_height: float, vocabulary: set[str], roles: Roles) -> None:
    """Find a title that the page spells differently from the XML, or prints again after a cover sheet."""
    free = [line for line in page if line.height >= least_height and roles.get(line) in MISTAKEN_FOR_TITLE]
    seeds = [line for line in free if len(_tokens(line.text)) >= MIN_TITLE_WORDS and _is_from(line, vocabulary)]
    if seeds:
        seed = max(seeds, key=lambda line: line.height)
        alike = [line for line in free if abs(line.height / seed.height - 1) < SAME_SIZE]
        title, title_letters = [seed], " ".join(vocabulary)
        for line in sorted(alike, key=lambda line: line.box.gap(seed.box)):
            is_beside = line.box.shares_line_with(seed.box) or line.is_near(box_of(title), MAX_TITLE_GAP)
            if is_beside and word_share(line, title_letters) >= MIN_TITLE_SHARE:
                title.append(line)
        roles.update(dict.fromkeys(title, "title"))


def _label_page(
    page: Sequence[Line], title_top: float, height: float, vocabularies: Mapping[str, set[str]], roles: Roles
) -> None:
    for piece in column_pieces(page, TIGHT_LINE_GAP):
        context = None  # the role of the line above, or "citation" in a note on how to cite
        for line in piece:
            known = roles.get(line)
            if known in (None, "paragraph", "author") and CITATION.match(line.letters):
                context = "citation"
            if context == "citation" and known in (None, "paragraph", "author") and not DATE.search(line.text):
                roles[line] = "paragraph"
                continue
            if (
                known in (None, "paragraph")
                and DATE.search(line.text)
                and (line.box.y1 > title_top or ":" in line.text)
            ):
                roles[line] = "date"
            elif KEYWORDS.match(line.letters) and not line.text[0].islower():
                roles[line] = "keywords"
            elif known in (None, "abstract") and line.text.startswith("©") and context == "abstract":
                roles[line] = "paragraph"
            elif known is None:
                roles[line] = _guess(line, context, title_top, height, vocabularies)
            context = roles[line]


def _guess(line: Line, above: str | None, title_top: float, height: float, vocabularies: Mapping[str, set[str]]) -> str:
    if line.box.y1 <= title_top:
        return "header"
    if CONTACT.search(line.text):
        return "footnote"
    if above in ("footnote", "paragraph", "abstract"):
        return above
    if above and above in vocabularies and (_is_from(line, vocabularies[above]) or not _tokens(line.text)):
        return above
    if line.box.y0 > FOOTER_BAND * height:
        return "footer"
    return next((role for role in ("author", "affiliation") if _is_from(line, vocabularies[role])), "paragraph")


def _tokens(text: str) -> list[str]:
    """Without the single letters and the digits that tie authors to affiliations."""
    return [token for token in map(letters, re.findall(r"[^\W\d]{2,}", text)) if token != "and"]


def _is_from(line: Line, vocabulary: set[str]) -> bool:
    tokens = _tokens(line.text)
    known = sum(len(token) for token in tokens if token in vocabulary or token[:-1] in vocabulary)
    return known > MIN_VOCABULARY_SHARE * sum(map(len, tokens))
