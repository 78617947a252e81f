"""Real prose to fill pages with: JATS articles, the Debian Handbook's translations and plain legal texts."""

import gzip
import re
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree, html

# Shorter paragraphs are mostly labels and cross-references.
MIN_PARAGRAPH_CHARS = 40
# A language with fewer translated sentences would repeat itself on every page.
MIN_TRANSLATED_SENTENCES = 400
SENTENCE_END = re.compile(r"(?<=[.!?]) (?=[^a-z0-9])|(?<=。)")
SECTION_NUMBER = re.compile(r"^[A-Z]?[\d.]+\s*")
INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufeff]")


@dataclass
class Corpus:
    sentences: list[str] = field(default_factory=list)  # in their order, so that a slice reads as a paragraph
    headings: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    tables: list[list[list[str]]] = field(default_factory=list)

    def add_paragraph(self, text: str) -> None:
        if len(text) >= MIN_PARAGRAPH_CHARS:
            self.sentences += filter(None, map(str.strip, SENTENCE_END.split(text)))


@dataclass
class Library:
    """Any part may be empty; the phrase templates then stand in for it."""

    science: Corpus = field(default_factory=Corpus)
    legal: Corpus = field(default_factory=Corpus)
    handbook: dict[str, Corpus] = field(default_factory=dict)  # by two-letter language code


def read_library(jats: Path | None, handbook: Path | None, legal: Path | None) -> Library:
    return Library(
        _read_jats(jats) if jats else Corpus(),
        _read_plain(legal) if legal else Corpus(),
        _read_handbook(handbook) if handbook else {},
    )


def _text(element: etree._Element, joint: str = "") -> str:
    return " ".join(INVISIBLE.sub("", joint.join(element.itertext())).split())


def _read_jats(folder: Path) -> Corpus:
    corpus = Corpus()
    parser = etree.XMLParser(recover=True, resolve_entities=False)
    for path in sorted(folder.glob("*.xml*")):
        data = path.read_bytes()
        root = etree.fromstring(gzip.decompress(data) if path.suffix == ".gz" else data, parser)
        etree.strip_elements(root, "tex-math", "disp-formula", with_tail=False)
        for paragraph in root.xpath("//sec/p[not(.//table-wrap or .//fig)]"):
            corpus.add_paragraph(_text(paragraph))
        corpus.headings += filter(None, (SECTION_NUMBER.sub("", _text(title)) for title in root.xpath("//sec/title")))
        corpus.titles += filter(None, map(_text, root.iter("article-title")))
        corpus.captions += filter(None, (_text(caption, " ") for caption in root.iter("caption")))
        citations = root.iter("mixed-citation", "element-citation")
        corpus.references += filter(None, (re.sub(r" (?=[.,;:)])", "", _text(entry, " ")) for entry in citations))
        for table in root.iter("table"):
            rows = [[_text(cell) for cell in row.iter("td", "th")] for row in table.iter("tr")]
            columns = max(map(len, rows), default=0)
            full_rows = [row for row in rows if len(row) == columns]
            if columns > 1 and len(full_rows) > 2:
                corpus.tables.append(full_rows)
    return corpus


def _read_plain(folder: Path) -> Corpus:
    corpus = Corpus()
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        for paragraph in re.split(r"\n\s*\n", path.read_text(encoding="utf-8", errors="ignore")):
            if paragraph.rstrip().endswith(".") and not re.search(r"[*=_-]{3}", paragraph):
                corpus.add_paragraph(SECTION_NUMBER.sub("", " ".join(paragraph.split())))
    corpus.sentences = [sentence for sentence in corpus.sentences if len(sentence) >= MIN_PARAGRAPH_CHARS]
    return corpus


def _read_handbook(folder: Path) -> dict[str, Corpus]:
    corpora: dict[str, Corpus] = {}
    english: set[str] = set()  # translations keep the English of whatever is not yet translated
    for edition in sorted(folder.glob("??-??"), key=lambda path: (path.name != "en-US", path.name)):
        corpus = Corpus()
        language = edition.name[:2]
        for path in sorted(edition.glob("*.html")):
            for element in html.parse(path).xpath("//div[@class='para'][not(.//div or .//pre)]|//h2|//h3|//h4|//pre"):
                text = SECTION_NUMBER.sub("", _text(element))
                if not text or text in english:
                    continue
                if language == "en":
                    english.add(text)
                if element.tag == "pre":
                    corpus.code.append(element.text_content().strip().expandtabs(4))
                elif element.tag == "div":
                    corpus.add_paragraph(text)
                else:
                    corpus.headings.append(text)
        if len(corpus.sentences) >= MIN_TRANSLATED_SENTENCES:
            corpora.setdefault(language, corpus)
    return corpora
