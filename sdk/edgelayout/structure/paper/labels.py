"""The words that announce the parts of a paper, in the languages that journals print most."""

import re

from edgelayout.results import Role
from edgelayout.structure.paper.lines import TaggedLine


def _label(names: str) -> re.Pattern[str]:
    """One of the names at the start of a text, also numbered or letter-spaced, with the punctuation that follows it."""
    longest_first = sorted(names.replace(" ", "").split("|"), key=len, reverse=True)
    spaced = "|".join(r"[\s‐-]{0,3}".join(name) for name in longest_first)
    number, stop = r"(?:\d{1,2}|[IVX]{1,4})[.)]?\s+(?:\|\s*)?", r"[:.：—–|\]】]|-+\s"
    return re.compile(rf"(?:{number}|\W{{0,2}})(?P<name>{spaced})(?![a-zß-ÿа-я])\s*(?P<stop>{stop})?\s*", re.IGNORECASE)


ABSTRACT = _label(
    "abstract|structured abstract|summary|résumé|resume|resumen|resumo|resum|zusammenfassung|kurzfassung|riassunto|"
    "sommario|samenvatting|streszczenie|abstrakt|abstrak|özet|öz|sažetak|rezumat|аннотация|резюме|анотація|περίληψη|"
    "摘要|要旨|概要|초록|요약"
)
# Texts beside the abstract that a tagger takes for it.
DIGEST = _label(
    "highlights|graphical abstract|video abstract|author summary|authors summary|plain language summary|"
    "plain english summary|lay summary|lay abstract|simple summary|significance|significance statement|"
    "impact statement|key points|key messages|in brief|research in context|what is already known|what this study adds|"
    "strengths and limitations of this study|ccs concepts|acm reference format|contents|table of contents"
)
KEYWORDS = _label(
    "keywords|keyword|keywords and phrases|additional keywords and phrases|index terms|indexing terms|key terms|"
    "author keywords|mots clés|mots clefs|palabras clave|palabras claves|palavras chave|schlüsselwörter|schlagwörter|"
    "parole chiave|trefwoorden|słowa kluczowe|kata kunci|anahtar kelimeler|anahtar sözcükler|ключевые слова|"
    "ключові слова|关键词|關鍵詞|キーワード|주제어"
)
# The few forms that are believed in the middle of a paragraph, as a part of a pattern.
RUN_IN_KEYWORDS = r"(?:Key ?words?|KEY ?WORDS|Key Words|Index Terms)\s?[:—]"
REFERENCES = _label(
    "references|reference|references and notes|notes and references|references cited|reference list|"
    "list of references|bibliography|literature|literature cited|cited literature|works cited|références|"
    "références bibliographiques|bibliographie|referencias|referencias bibliográficas|bibliografía|referências|"
    "referências bibliográficas|bibliografia|literatur|literaturverzeichnis|literatura|literatuur|kaynaklar|kaynakça|"
    "piśmiennictwo|daftar pustaka|литература|список литературы|参考文献|參考文獻|참고문헌"
)
INSTITUTION = re.compile(
    r"univers|\binstit|\bistitut|\bd[eé]part[ae]?ment|\bdept\b|dipartiment|\blaborat|\bschool\b|college|facult|hospital"
    r"|\bcent(?:er|re|ro)\b|\bacadem|\bdivision\b|\bresearch\b|\bobservato|\b(?:inc|ltd|gmbh|corp)\b|大学|研究",
    re.IGNORECASE,
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# What a publisher prints about the article. A paragraph can open with "Correspondence analysis" or "MSC" too, so the
# word alone is not enough.
_NOTE = re.compile(
    rf"\W{{0,2}}(?:(?:manuscript )?(?:received|accepted|published(?: online)?)(?::| on)? (?:\d|{_MONTH}\S* \d)"
    r"|citation:|(?:how )?to cite\b|cite this|please cite|corresponding authors?\b"
    r"|(?:address for )?correspondence(?: ?:|$| to\b| should| and req)"
    r"|copyright ?(?:[:©(]|\d{4}|$)|doi ?[:\d]|https?://(?:dx\.)?doi|e-?mails?(?: \w+)? ?:"
    r"|(?:pacs|jel|msc|ams) ?(?::|\(?\d{4}|class|codes?\b|numbers?\b|nos?\.|subject)|(?:\d{4} )?mathematics subject"
    r"|abbreviations?:|article (?:history|info)|subject (?:areas?|category):|this is an open.access"
    r"|electronic supplementary|(?:academic |handling )?editors?:|edited by|reviewed by)|\W?[©Ⓒⓒ]",
    re.IGNORECASE,
)
# Of a reference: "[12]", "(12)", "12.", "12)", "12-", a bare number, "[Ab99]" or a bullet, but not the "12(3):" or the
# "12, 345" of a volume.
MARKER = re.compile(
    r"[*•]{0,2}(\[ ?\d{1,4} ?\]\.?|\(\d{1,3}\)|\d{1,3}(?: ?[.)]|-(?=\s?\D)|(?=\s|$|[A-Z][a-z.]))"
    r"|\[[^\W\d_][^\[\]]{0,30}\]|[•▪■●◦])\s*(?!\d{0,3}[,;:)–])"
)


def label_end(label: re.Pattern[str], line: TaggedLine) -> int:
    """Where the line goes on after the label, or 0. "Abstract art is" and "summary of" have no label."""
    found = label.match(line.text)
    if not found:
        return 0
    name, end = found["name"], found.end()
    if end == len(line.text):
        return end if not name.islower() or found["stop"] != "." else 0
    stands_out = line.styles[found.start("name")] != line.styles[end] or name.isupper() or not name.isascii()
    stands_out = stands_out or (label is KEYWORDS and line.role == Role.KEYWORDS)
    return end if not name[0].islower() and (found["stop"] or stands_out or line.text[end].isupper()) else 0


def is_note(text: str) -> bool:
    """In small letters, "published in 2015" is the middle of a sentence."""
    return bool(_NOTE.match(text)) and (not text[0].islower() or text.startswith(("doi", "http", "e-mail", "email")))
