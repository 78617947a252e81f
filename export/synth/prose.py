"""Real text to fill pages with: JATS articles, DocBank, the Debian Handbook's translations and plain legal texts."""

import gzip
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from lxml import etree, html

from export.data.pageset import TRUTH_FILE, read_pages

# Texts by the name of the slot that they fill in the wording's templates. Sentences keep their order.
Corpus = dict[str, list[str]]

# Shorter paragraphs are mostly labels and cross-references.
MIN_PARAGRAPH_CHARS = 40
# A language with fewer translated sentences would repeat itself on every page.
MIN_TRANSLATED_SENTENCES = 400
# In these languages, a sentence with a greater share of ASCII was left in English, but for a word or two.
CJK = ("ja", "ko", "zh")
MAX_ASCII_SHARE = 0.7
# Each slot's place in an article, and its most characters: a longer text is a mistake, or would take over a page.
JATS_SLOTS = {
    "real_title": ("//article-title", 190),
    "real_heading": ("//sec/title", 90),
    "real_journal": ("//ref//source[../article-title]", 60),
    "real_keyword": ("//kwd", 45),
    "surname": ("//surname", 20),
}
JATS_PROSE = {
    "prose": "//sec/p[not(.//table-wrap or .//fig)]",
    "abstract_prose": "//abstract//p",
    "caption_prose": "//caption/*",
}
NOT_PROSE = ("tex-math", "disp-formula", "label", "institution-id", "sub-article")
DOCBANK_PROSE = {"paragraph": "prose", "abstract": "abstract_prose", "caption": "caption_prose"}
SENTENCE_CHARS = range(30, 380)
# DocBank's prose holds broken-up mathematics. A sentence is kept if this share of its words are plain.
MIN_PLAIN_SHARE = 0.85
PLAIN_WORD = re.compile(r"[(\[]?([A-Za-z][a-z’-]+|a|[A-Z]{2,5}|[\d.]+)[)\]]?[.,;:]?")
# Most fonts have no more than these.
SETTABLE = re.compile("[ -~¡-ž‐-”α-ω−≤≥]+")
SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[^a-z0-9])|(?<=。)")
SECTION_NUMBER = re.compile(r"^[A-Z]?[\d.]+\s*")
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")
NOUN_PHRASE = re.compile(r"(?<=\b(?:the|ese) )((?:[A-Za-z-]{4,} ){1,2}[a-z]{4,})(?= (?:of|in|is|are|for|with) |[.,])")
INSTITUTION = re.compile(r"Univ|Institut|Hospital|Cent(er|re)|College|School|Department|Laborator|Faculty|Division")


@dataclass
class Library:
    """Any part may be empty; the wording's templates then stand in for it."""

    science: dict[str, Corpus] = field(default_factory=dict)  # by field: life or exact
    legal: Corpus = field(default_factory=dict)
    handbook: dict[str, Corpus] = field(default_factory=dict)  # by two-letter language code
    tables: list[list[list[str]]] = field(default_factory=list)  # each as rows of cells


def read_library(
    jats: Path | None = None, docbank: Path | None = None, handbook: Path | None = None, legal: Path | None = None
) -> Library:
    life: Corpus = defaultdict(list)
    tables = []
    for path in _articles(jats) if jats else []:
        xml = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        root = etree.fromstring(xml, etree.XMLParser(recover=True, resolve_entities=False))
        etree.strip_elements(root, *NOT_PROSE, with_tail=False)
        tables += _tables(root)
        _add_article(life, root)
    life = _usable(life)
    science = {"life": life, "exact": life | (_usable(_read_docbank(docbank)) if docbank else {})}
    return Library(science, _read_plain(legal) if legal else {}, _read_handbook(handbook) if handbook else {}, tables)


def _articles(folder: Path) -> list[Path]:
    """The XML files in the folder or, if it is a page set, those of its own articles."""
    if not (folder / TRUTH_FILE).exists():
        return sorted(folder.glob("*.xml*"))
    pdfs = {folder / page["pdf"] for page in read_pages(folder)}
    return [pdf.parent.parent / "xml" / f"{pdf.stem}.xml.gz" for pdf in sorted(pdfs)]


def _text(element: etree._Element, joint: str = "") -> str:
    return " ".join(INVISIBLE.sub("", joint.join(element.itertext())).split())


def _sentences(paragraph: str) -> list[str]:
    return [*filter(None, map(str.strip, SENTENCE_END.split(paragraph)))] * (len(paragraph) >= MIN_PARAGRAPH_CHARS)


def _whole_sentences(paragraph: str) -> list[str]:
    return [s for s in _sentences(paragraph) if len(s) in SENTENCE_CHARS and s[0].isupper() and s[-1] == "."]


def _tables(root: etree._Element) -> list[list[list[str]]]:
    tables = []
    for table in root.iter("table"):
        rows = [[_text(cell) for cell in row.iter("td", "th")] for row in table.iter("tr")]
        columns = max(map(len, rows), default=0)
        full_rows = [row for row in rows if len(row) == columns]
        if columns > 1 and len(full_rows) > 2:
            tables.append(full_rows)
    return tables


def _add_article(corpus: Corpus, root: etree._Element) -> None:
    for slot, (path, most_chars) in JATS_SLOTS.items():
        texts = (SECTION_NUMBER.sub("", _text(element)).rstrip(".") for element in root.xpath(path))
        corpus[slot] += (text for text in texts if len(text) <= most_chars)
    for slot, path in JATS_PROSE.items():
        corpus[slot] += (sentence for element in root.xpath(path) for sentence in _whole_sentences(_text(element)))
    citations = root.iter("mixed-citation", "element-citation")
    corpus["real_reference"] += (re.sub(r" (?=[.,;:)])", "", _text(entry, " "))[:350] for entry in citations)
    names = (_text(element).partition(" ")[0] for element in root.iter("given-names"))
    corpus["given"] += (name for name in names if name[1:3].islower())
    for address in map(_text, root.iter("aff")):
        parts = [part.strip(" .;") for part in re.sub(r"^[\d\W]+|;.*|\S+@\S+", "", address).split(",")]
        corpus["real_institution"] += filter(INSTITUTION.search, parts)
        if len(parts) > 2 and not INSTITUTION.search(place := ", ".join(parts[-2:])):
            corpus["place"].append(place)


def _read_docbank(folder: Path) -> Corpus:
    corpus: Corpus = defaultdict(list)
    for page in read_pages(folder):
        for role, words in groupby(page["words"], lambda word: word[5]):
            text = re.sub(r"(?<=[a-z])- (?=[a-z])", "", " ".join(word[0] for word in words))
            if role in DOCBANK_PROSE:
                corpus[DOCBANK_PROSE[role]] += filter(_is_plain, _whole_sentences(text))
            elif role == "section" and _is_plain(heading := re.sub(r"^([IVX]+\.|[A-Z]?[\d.]+) ", "", text)):
                corpus["real_heading"].append((heading.capitalize() if heading.isupper() else heading)[:90])
    return corpus


def _is_plain(text: str) -> bool:
    words = text.split()
    return sum(bool(PLAIN_WORD.fullmatch(word)) for word in words) >= MIN_PLAIN_SHARE * len(words)


def _usable(corpus: Corpus) -> Corpus:
    """With its topics, and without repeats, rare characters and empty slots."""
    corpus["topic"] = [topic for sentence in corpus["prose"] for topic in NOUN_PHRASE.findall(sentence)]
    usable = {slot: [*filter(SETTABLE.fullmatch, dict.fromkeys(texts))] for slot, texts in corpus.items()}
    return {slot: texts for slot, texts in usable.items() if texts}


def _read_plain(folder: Path) -> Corpus:
    sentences = []
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        for paragraph in re.split(r"\n\s*\n", path.read_text(encoding="utf-8", errors="ignore")):
            if paragraph.rstrip().endswith(".") and not re.search(r"[*=_-]{3}", paragraph):
                sentences += _sentences(SECTION_NUMBER.sub("", " ".join(paragraph.split())))
    return {"prose": [sentence for sentence in sentences if len(sentence) >= MIN_PARAGRAPH_CHARS]}


def _read_handbook(folder: Path) -> dict[str, Corpus]:
    corpora: dict[str, Corpus] = {}
    english: set[str] = set()  # translations keep the English of whatever is not yet translated
    for edition in sorted(folder.glob("??-??"), key=lambda path: (path.name != "en-US", path.name)):
        corpus: Corpus = defaultdict(list)
        language = edition.name[:2]
        for path in sorted(edition.glob("*.html")):
            for element in html.parse(path).xpath("//div[@class='para'][not(.//div or .//pre)]|//h2|//h3|//h4|//pre"):
                text = SECTION_NUMBER.sub("", _text(element))
                if not text or text in english:
                    continue
                if language == "en":
                    english.add(text)
                if element.tag == "pre":
                    corpus["real_code"].append(element.text_content().strip().expandtabs(4))
                elif element.tag == "div":
                    corpus["prose"] += _sentences(text)
                else:
                    corpus["real_heading"].append(text)
        if len(corpus["prose"]) >= MIN_TRANSLATED_SENTENCES:
            if language in CJK:
                corpus["prose"] = [s for s in corpus["prose"] if sum(map(str.isascii, s)) < MAX_ASCII_SHARE * len(s)]
            corpora.setdefault(language, corpus)
    return corpora
