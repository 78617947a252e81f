"""Finds the books under some folders, and draws passages from them."""

import random
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from export.synth.fonts import BY_LANGUAGE, can_set
from export.synth.style import draw

from .markup import Item, read_items

LANGUAGE_FOLDER = re.compile(r"[a-z]{2}([-_][A-Z]{2})?")
# Every family of the generator has the letters of these. Other languages need an entry in `fonts.toml`.
LATIN_LANGUAGES = ("ca", "da", "de", "en", "es", "fr", "id", "it", "nb", "nl", "pt", "sv")
# Other training sets have few pages in most of these scripts. A language that is not listed weighs 1.
LANGUAGE_WEIGHTS = {"en": 9.0, "ja": 8.0, "zh": 7.0, "ko": 5.0, "ru": 5.0, "ar": 5.0, "fa": 4.0}
RIGHTS = (
    "//*[local-name()='rights' or contains(@property,'rights') or contains(@property,'license')][not(@refines)]/text()"
    "|//*[contains(@rel,'license')]/@href"
)
OPEN_RIGHTS = re.compile(r"creative ?commons|CC.BY|public domain|free of known|GNU", re.IGNORECASE)
RESTRICTED_RIGHTS = re.compile(r"-N[CD]\b|noncommercial|all rights reserved", re.IGNORECASE)
# English prose has one of these in about 40 characters. A translation keeps the English of what is not translated.
ENGLISH_WORD = re.compile(r"\b(?:the|and|that|with|you|this|which)\b")
MIN_CHARS_PER_ENGLISH_WORD = 300
# How much an item draws a passage to itself. Paragraphs are so common that they come along anyway.
ATTRACTION = {"table": 90.0, "figure": 25.0, "list-item": 2.0, "term": 1.0, "heading": 1.0}
PARAGRAPH_ATTRACTION = 0.3
# A passage starts up to this many items before the one that drew it, so that this lands anywhere on a page.
MOST_LEAD_ITEMS = 8
# More than the pages of one document hold.
PASSAGE_ITEMS = 150


class Book(NamedTuple):
    language: str  # a two-letter code
    chapters: tuple[Path, ...]


def find_books(folder: Path) -> Iterator[Book]:
    """Unpacked EPUBs, and folders of HTML files that are named for their language, such as `ja` or `zh-CN`."""
    packages = sorted(folder.rglob("*.opf"))
    yield from filter(None, map(_epub, packages))
    for edition in sorted([folder, *folder.rglob("*")]):
        if LANGUAGE_FOLDER.fullmatch(edition.name) and not any(edition.is_relative_to(p.parent) for p in packages):
            yield Book(edition.name[:2], tuple(sorted(edition.glob("*.html"))))


def _epub(package: Path) -> Book | None:
    """None unless it states an open licence."""
    root = etree.parse(package, etree.XMLParser(recover=True, resolve_entities=False))
    rights = " ".join(root.xpath(RIGHTS))
    if RESTRICTED_RIGHTS.search(rights) or not OPEN_RIGHTS.search(rights):
        return None
    paths = {item.get("id"): package.parent / item.get("href", "") for item in root.iter("{*}item")}
    spine = (paths.get(reference.get("idref"), package) for reference in root.iter("{*}itemref"))
    chapters = tuple(path for path in spine if path.suffix in (".xhtml", ".html") and path.is_file())
    return Book(root.findtext(".//{*}language", "en")[:2].lower(), chapters)


def _is_translated(items: Sequence[Item]) -> bool:
    text = " ".join(inner.text for item in items for inner in item.items or [item] if inner.sort != "code")
    return len(ENGLISH_WORD.findall(text)) * MIN_CHARS_PER_ENGLISH_WORD <= len(text)


@cache
def _items_of(language: str, books: tuple[Book, ...]) -> list[Item]:
    """The chapters one after the other. One that several books share is there once."""
    chapters = (read_items(path) for book in books for path in book.chapters)
    distinct = {tuple(item.text for item in items): items for items in chapters}
    return [item for items in distinct.values() if language == "en" or _is_translated(items) for item in items]


class Shelf:
    """The books that `families` can set. A language's are read when it is first drawn."""

    def __init__(self, books: Sequence[Book], families: frozenset[str]) -> None:
        languages = sorted({book.language for book in books} & {*LATIN_LANGUAGES, *BY_LANGUAGE})
        self.books = {code: tuple(book for book in books if book.language == code) for code in languages}
        self.weights = {code: LANGUAGE_WEIGHTS.get(code, 1.0) for code in languages if can_set(code, families)}

    def passage(self, rng: random.Random) -> tuple[str, list[Item]]:
        """A language, and items that follow each other in its books."""
        while self.weights:
            language = draw(rng, self.weights)
            if items := _items_of(language, self.books[language]):
                weights = [ATTRACTION.get(item.sort, PARAGRAPH_ATTRACTION) for item in items]
                [drawn] = rng.choices(range(len(items)), weights)
                start = max(0, drawn - rng.randint(0, MOST_LEAD_ITEMS))
                return language, items[start : start + PASSAGE_ITEMS]
            del self.weights[language]
        raise NoBooksError


class NoBooksError(Exception):
    """No book has text that the fonts can set."""
