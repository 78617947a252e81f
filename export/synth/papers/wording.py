"""The words of one paper: `phrases.toml` filled from the stock, spliced so that no real text comes back whole."""

import functools
import random
import re
import tomllib
import unicodedata
from pathlib import Path

from export.synth.prose import Corpus, Library
from export.synth.wording import Wording

from .stock import Stock

JOINT = re.compile(r" (?:of|in|and|for|with|on|to|by|from|that|the) ")
MINOR_WORDS = frozenset(
    ["a", "an", "and", "as", "at", "by", "for", "from", "in", "of", "on", "or", "the", "to", "with"]
)
# Texts to try when looking for one with the same joint. Common joints are found within a few.
SPLICE_TRIES = 12
SPLICED_SLOTS = ("real_title", "prose", "abstract_prose", "caption_prose")


@functools.cache
def _phrases() -> dict[str, list[str]]:
    entries = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text(encoding="utf-8"))
    return {key: [phrase.strip() for phrase in re.split(r"[|\n]", text.strip())] for key, text in entries.items()}


def title_case(text: str) -> str:
    return " ".join(word if word in MINOR_WORDS else word[:1].upper() + word[1:] for word in text.split(" "))


class PaperWording(Wording):
    """`field` is life or exact. A slot `{the_x}` is an `{x}` that stays the same throughout the paper."""

    def __init__(self, rng: random.Random, stock: Stock, field: str) -> None:
        super().__init__(rng, Library(Corpus(sentences=stock.get("prose", []))), "en", "science")
        self.stock = stock
        self.field = field

    def phrase(self, key: str) -> str:
        if key.startswith("the_"):
            if key not in self._habits:
                self._habits[key] = self.phrase(key.removeprefix("the_"))
            return self._habits[key]
        if key.startswith("cased_"):
            return title_case(self.phrase(key.removeprefix("cased_")))
        if key.startswith("ascii_"):
            return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", self.phrase(key.removeprefix("ascii_")).lower()))
        if key in self.stock:
            return self._spliced(self.stock[key]) if key in SPLICED_SLOTS else self.rng.choice(self.stock[key])
        return self.fill(self.template(key)) if self._templates(key) else super().phrase(key)

    def template(self, key: str, rng: random.Random | None = None) -> str:
        return (rng or self.rng).choice(self._templates(key))

    def _templates(self, key: str) -> list[str]:
        return _phrases().get(f"{key}_{self.field}") or _phrases().get(key, [])

    def passage(self, key: str, count: int) -> str:
        return " ".join(self.phrase(key) for _ in range(count))

    def _spliced(self, texts: list[str]) -> str:
        """The start of one text and the end of another, joined at a word that they share."""
        start = self.rng.choice(texts)
        if joints := list(JOINT.finditer(start)):
            joint = self.rng.choice(joints)
            for other in self.rng.choices(texts, k=SPLICE_TRIES):
                if other != start and joint[0] in other:
                    return start[: joint.end()] + other.split(joint[0], 1)[1]
        return start
