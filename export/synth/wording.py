"""The words of one document: real prose mixed with the phrase templates in `wording.toml`."""

import functools
import random
import re
import tomllib
from pathlib import Path

from .prose import Corpus, Library

SLOT = re.compile(r"\{([^{}]+)\}")
BRACKET = re.compile(r'[()\[\]“”"]')  # a run of words would leave these unpaired
UNSPACED_LANGUAGES = ("ja", "zh")
# In a script without spaces, about this many characters say what one word says.
CHARS_PER_UNSPACED_WORD = 2
# No one sentence may take over a page.
MAX_SENTENCE_CHARS = 420
# The range of the share of sentences that come from templates: low where the real prose is of the right kind.
TEMPLATE_SHARES = {"science": (0.05, 0.3), "financial": (0.4, 0.9)}


@functools.cache
def _templates() -> dict[str, list[str]]:
    entries = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {key: [phrase.strip() for phrase in re.split(r"[|\n]", text.strip())] for key, text in entries.items()}


class Wording:
    """`register` is financial, manual, science, legal, patent, tender or general."""

    def __init__(self, rng: random.Random, library: Library, language: str, register: str) -> None:
        self.rng = rng
        self.library = library
        self.language = language
        self.register = register
        self.joint = "" if language in UNSPACED_LANGUAGES else " "
        self.long_heading_share = rng.choice([0.02, 0.02, 0.1, 0.5 if register == "financial" else 0.15])
        self._habits: dict[str, str] = {}
        self.corpus = self._choose_corpus()
        self.template_share = 0.0 if language != "en" else rng.uniform(*TEMPLATE_SHARES.get(register, (0.1, 0.6)))

    def _choose_corpus(self) -> Corpus:
        handbook = self.library.handbook.get(self.language, Corpus())
        if self.language != "en" or self.register == "manual":
            return handbook
        if self.register in ("science", "patent"):
            return self.library.science
        if self.register in ("legal", "tender") and self.rng.random() < 0.7:
            return self.library.legal
        return self.rng.choice([handbook, self.library.science, self.library.legal])

    def phrase(self, key: str) -> str:
        """One of the templates under `key`, or under its translation `key_de` if there is one, filled in."""
        templates = _templates()
        return self.fill(self.rng.choice(templates.get(f"{key}_{self.language}") or templates[key]))

    def habitual(self, key: str, use: str = "") -> str:
        """A phrase that stays the same throughout the document, for each `use`."""
        return self._habits.setdefault(key + use, self.phrase(key))

    def fill(self, template: str) -> str:
        return SLOT.sub(lambda match: self._slot(match[1]), template).replace("¶", "\n").replace("¦", "|")

    def _slot(self, name: str) -> str:
        if name[0].isdigit():
            low, high = name.split("-")
            return str(self.rng.randint(int(low), int(high))).zfill(len(low))
        if name[0].isupper():
            text = self._slot(name.lower())
            return text.upper() if name.isupper() else text[:1].upper() + text[1:]
        if name == "words":
            return self.words(self.rng.randint(2, 6))
        if name == "clause":
            return self.words(self.rng.randint(6, 22))
        if name == "word":
            return self.word()
        return self.heading() if name == "heading" else self.phrase(name)

    def _pick(self, real: list[str], key: str) -> str:
        return self.rng.choice(real) if real and self.rng.random() >= self.template_share else self.phrase(key)

    def words(self, count: int) -> str:
        """A run of words from the middle of a sentence, with no mark at either end."""
        sentences = self.corpus.sentences or [self.phrase("filler")]
        sentence = max(self.rng.choices(sentences, k=1 + count // 8), key=len)
        units = sentence.split() if self.joint else list(sentence)
        count *= 1 if self.joint else CHARS_PER_UNSPACED_WORD
        start = self.rng.randint(0, max(0, len(units) - count))
        text = BRACKET.sub("", self.joint.join(units[start : start + count]))
        return text.strip(" .,;:。、，—–-") or self.phrase("noun")

    def word(self) -> str:
        return max(self.words(3).split(), key=len).strip(".,;:()")[:12] or "x"

    def label(self, low: int, high: int) -> str:
        text = self.words(self.rng.randint(low, high))
        return text[:1].upper() + text[1:]

    def sentences(self, count: int) -> str:
        real = self.corpus.sentences
        start = self.rng.randrange(len(real) or 1)
        chosen = (self._pick(real[at : at + 1], f"{self.register}_sentence") for at in range(start, start + count))
        return self.joint.join(text if len(text) < MAX_SENTENCE_CHARS else self.label(9, 40) + "." for text in chosen)

    def lead_in(self, key: str) -> str:
        """A sentence that announces a list, a table or a formula."""
        return self.phrase(key) if self.language == "en" and self.rng.random() < 0.6 else self.label(4, 24) + ":"

    def heading(self) -> str:
        if self.rng.random() < self.long_heading_share:
            return self.label(8, 32) + self.rng.choice(["", ".", "?"])
        if self.language == "en" and self.rng.random() < (0.25 if self.register in ("science", "manual") else 0.65):
            return self.phrase(f"{self.register}_heading")
        real = self.corpus.headings
        return self.rng.choice(real)[:110] if real and self.rng.random() < 0.75 else self.label(1, 8)

    def title(self) -> str:
        if self.register == "science" and self.corpus.titles:
            return self.rng.choice(self.corpus.titles)[:170]
        if self.language == "en" and self.rng.random() < 0.7:
            return self.phrase(f"{self.register}_title")
        return self.label(2, 12)

    def caption(self) -> str:
        if self.register == "science" and self.corpus.captions:
            return self.rng.choice(self.corpus.captions)[: self.rng.randint(200, 700)].rstrip(". ") + "."
        return self.sentences(self.rng.randint(1, 3)) if self.rng.random() < 0.35 else self.label(3, 14) + "."

    def reference(self) -> str:
        real = self.library.science.references
        return self.rng.choice(real)[:350] if real and self.rng.random() < 0.6 else self.phrase("reference")

    def code(self) -> list[str]:
        real = self.library.handbook.get("en", Corpus()).code
        if real and self.rng.random() < 0.6:
            return self.rng.choice(real).splitlines()[:40]
        lines = range(self.rng.choice([1, 1, 1, 2, 4, 8, 16, 30]))
        return ["  " * self.rng.randint(0, min(line, 3)) + self.phrase("code") for line in lines]
