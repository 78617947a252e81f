"""The real text that papers are recombined from."""

import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from pathlib import Path

from lxml import etree

from export.data.pageset import LabelledPage
from export.synth.prose import INVISIBLE, SECTION_NUMBER, SENTENCE_END

# Texts by the name of the slot that they fill in phrases.toml.
Stock = Mapping[str, list[str]]

JATS_SLOTS = {
    "real_title": "//article-title",
    "surname": "//surname",
    "real_journal": "//ref//source[../article-title]",
    "real_keyword": "//kwd",
    "real_heading": "//body//sec/title",
}
JATS_PROSE = {
    "prose": "//body//sec/p[not(.//table-wrap or .//fig)]",
    "abstract_prose": "//abstract//p",
    "caption_prose": "//caption/*",
}
DOCBANK_PROSE = {"paragraph": "prose", "abstract": "abstract_prose", "caption": "caption_prose"}
# Characters. Longer texts in these slots are mistakes in the source, or would take over a page.
MAX_LENGTHS = {"real_title": 190, "surname": 20, "real_journal": 60, "real_keyword": 45, "real_heading": 90}
SENTENCE_LENGTHS = range(30, 380)
# DocBank's prose holds broken-up mathematics. A sentence is kept if this share of its words are plain.
MIN_PLAIN_SHARE = 0.85
PLAIN_WORD = re.compile(r"[(\[]?([A-Za-z][a-z’-]+|a|[A-Z]{2,5}|[\d.]+)[)\]]?[.,;:]?")
# Most fonts have no more than these.
SETTABLE = re.compile("[ -~¡-ž‐-”αβγδμ−]+")
NOUN_PHRASE = re.compile(r"(?<=\b(?:the|ese) )((?:[A-Za-z-]{4,} ){1,2}[a-z]{4,})(?= (?:of|in|is|are|for|with) |[.,])")
INSTITUTION = re.compile(r"Univ|Institut|Hospital|Cent(er|re)|College|School|Department|Laborator|Faculty|Division")


def read_stock(articles: Iterable[Path], docbank: Iterable[LabelledPage]) -> dict[str, Stock]:
    """The stock of each field: `life` from JATS articles, and `exact` with DocBank's prose in place of theirs."""
    life: dict[str, list[str]] = defaultdict(list)
    for path in articles:
        _add_article(life, gzip.decompress(path.read_bytes()))
    exact: dict[str, list[str]] = defaultdict(list)
    for page in docbank:
        for role, words in groupby(page["words"], lambda word: word[5]):
            text = re.sub(r"(?<=[a-z])- (?=[a-z])", "", " ".join(word[0] for word in words))
            if role in DOCBANK_PROSE:
                exact[DOCBANK_PROSE[role]] += filter(_is_plain, _sentences(text))
            elif role == "section" and _is_plain(heading := re.sub(r"^([IVX]+\.|[A-Z]?[\d.]+) ", "", text)):
                exact["real_heading"].append(heading.capitalize() if heading.isupper() else heading)
    for texts in (life, exact):
        texts["topic"] = [topic for sentence in texts["prose"] for topic in NOUN_PHRASE.findall(sentence)]
    return {"life": _usable(life), "exact": _usable(life) | _usable(exact)}


def _add_article(stock: dict[str, list[str]], xml: bytes) -> None:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False))
    etree.strip_elements(root, "tex-math", "disp-formula", "label", "institution-id", "sub-article", with_tail=False)
    for slot, path in JATS_SLOTS.items():
        stock[slot] += (SECTION_NUMBER.sub("", text).rstrip(".") for text in _texts(root, path))
    for slot, path in JATS_PROSE.items():
        stock[slot] += (sentence for text in _texts(root, path) for sentence in _sentences(text))
    stock["given"] += (
        name for text in _texts(root, "//given-names") for name in text.split()[:1] if name[1:3].islower()
    )
    for address in _texts(root, "//aff"):
        parts = [part.strip(" .;") for part in re.sub(r"^[\d\W]+|;.*|\S+@\S+", "", address).split(",")]
        stock["real_institution"] += filter(INSTITUTION.search, parts)
        if len(parts) > 2 and not INSTITUTION.search(place := ", ".join(parts[-2:])):
            stock["place"].append(place)


def _texts(root: etree._Element, path: str) -> list[str]:
    return [" ".join(INVISIBLE.sub("", "".join(element.itertext())).split()) for element in root.xpath(path)]


def _sentences(text: str) -> list[str]:
    return [s for s in SENTENCE_END.split(text) if len(s) in SENTENCE_LENGTHS and s[0].isupper() and s[-1] == "."]


def _is_plain(text: str) -> bool:
    words = text.split()
    return sum(bool(PLAIN_WORD.fullmatch(word)) for word in words) >= MIN_PLAIN_SHARE * len(words)


def _usable(stock: Stock) -> dict[str, list[str]]:
    usable = {
        slot: [
            text
            for text in dict.fromkeys(texts)
            if SETTABLE.fullmatch(text) and len(text) <= MAX_LENGTHS.get(slot, SENTENCE_LENGTHS.stop)
        ]
        for slot, texts in stock.items()
    }
    return {slot: texts for slot, texts in usable.items() if texts}
