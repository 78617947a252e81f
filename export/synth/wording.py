"""The words of one document: real prose mixed with the phrase templates in `settings/`."""

import functools
import random
import re
import unicodedata

from .prose import Corpus, Library
from .settings import load

SLOT = re.compile(r"\{([^{}]+)\}")
BRACKET = re.compile(r'[()\[\]“”"]')  # a run of words would leave these unpaired
UNSPACED_LANGUAGES = ("ja", "zh")
# In a script without spaces, about this many characters say what one word says.
CHARS_PER_UNSPACED_WORD = 2
# No one sentence may take over a page.
MAX_SENTENCE_CHARS = 420
# The range of the share of sentences that come from templates: low where the real prose is of the right kind.
TEMPLATE_SHARES = {"science": (0.05, 0.3), "financial": (0.4, 0.9), "patent": (0.5, 0.95)}
JOINT = re.compile(r" (?:of|in|and|for|with|on|to|by|from|that|the) ")
MINOR_WORDS = frozenset("a an and as at by for from in of on or the to with".split())
# In a scientific text these are spliced, so that a model of word roles cannot learn real ones by heart.
SPLICED_SLOTS = ("real_title", "prose", "abstract_prose", "caption_prose")
# Texts to try when looking for one with the same joint. Common joints are found within a few.
SPLICE_TRIES = 12


@functools.cache
def _templates() -> dict[str, list[str]]:
    entries = load("wording") | load("paper_wording") | load("patent_wording")
    return {key: [phrase.strip() for phrase in re.split(r"[|\n]", text.strip())] for key, text in entries.items()}


def title_case(text: str) -> str:
    return " ".join(word if word in MINOR_WORDS else word[:1].upper() + word[1:] for word in text.split(" "))


class Wording:
    """`register` and `field` are as in `Kind`."""

    def __init__(self, rng: random.Random, library: Library, language: str, register: str, field: str) -> None:
        self.rng = rng
        self.library = library
        self.language = language
        self.register = register
        self.field = field
        self.joint = "" if language in UNSPACED_LANGUAGES else " "
        self.long_heading_share = rng.choice([0.02, 0.02, 0.1, 0.5 if register == "financial" else 0.15])
        self._habits: dict[str, str] = {}
        self.corpus = self._choose_corpus()
        has_templates = language == "en" or f"{register}_sentence_{language}" in _templates()
        self.template_share = rng.uniform(*TEMPLATE_SHARES.get(register, (0.1, 0.6))) if has_templates else 0.0

    def _choose_corpus(self) -> Corpus:
        library = self.library
        handbook, science = library.handbook.get(self.language, {}), library.science.get(self.field, {})
        if self.language != "en" or self.register == "manual":
            return handbook
        if self.register in ("science", "patent"):
            return science
        if self.register in ("legal", "tender") and self.rng.random() < 0.7:
            return library.legal
        return self.rng.choice([handbook, science, library.legal])

    def phrase(self, key: str) -> str:
        """A real text for the slot `key`, or else one of its templates, filled in. See `wording.toml` for prefixes."""
        prefix, _, rest = key.partition("_")
        if prefix == "the":
            return self.habitual(rest)
        if prefix == "cased":
            return title_case(self.phrase(rest))
        if prefix == "ascii":
            return re.sub("[^a-z]", "", unicodedata.normalize("NFKD", self.phrase(rest).lower()))
        if real := self.corpus.get(key):
            return self._spliced(real) if key in SPLICED_SLOTS else self.rng.choice(real)
        return self.fill(self.template(key))

    def template(self, key: str) -> str:
        templates = _templates()
        variants = templates.get(f"{key}_{self.language}") or templates.get(f"{key}_{self.field}")
        return self.rng.choice(variants or templates[key])

    def habitual(self, key: str, use: str = "") -> str:
        """A phrase that stays the same throughout the document, for each `use`."""
        if key + use not in self._habits:
            self._habits[key + use] = self.phrase(key)
        return self._habits[key + use]

    def passage(self, key: str, count: int) -> str:
        return " ".join(self.phrase(key) for _ in range(count))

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

    def _spliced(self, texts: list[str]) -> str:
        """The start of one text and the end of another, joined at a word that they share."""
        start = self.rng.choice(texts)
        if joints := list(JOINT.finditer(start)):
            joint = self.rng.choice(joints)
            for other in self.rng.choices(texts, k=SPLICE_TRIES):
                if other != start and joint[0] in other:
                    return start[: joint.end()] + other.split(joint[0], 1)[1]
        return start

    def words(self, count: int) -> str:
        """A run of words from the middle of a sentence, with no mark at either end."""
        sentences = self.corpus.get("prose") or [self.phrase("filler")]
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
        real = self.corpus.get("prose", [])
        start = self.rng.randrange(len(real) or 1)

        def sentence(at: int) -> str:
            if at >= len(real) or self.rng.random() < self.template_share:
                return self.phrase(f"{self.register}_sentence")
            return self.phrase("body_sentence") if self.register == "science" else real[at]

        chosen = map(sentence, range(start, start + count))
        return self.joint.join(text if len(text) < MAX_SENTENCE_CHARS else self.label(9, 40) + "." for text in chosen)

    def lead_in(self, key: str) -> str:
        """A sentence that announces a list, a table or a formula."""
        return self.phrase(key) if self.language == "en" and self.rng.random() < 0.6 else self.label(4, 24) + ":"

    def heading(self) -> str:
        if self.rng.random() < self.long_heading_share:
            return self.label(8, 32) + self.rng.choice(["", ".", "?"])
        if self.language == "en" and self.rng.random() < (0.25 if self.register in ("science", "manual") else 0.65):
            return self.phrase(f"{self.register}_heading")
        real = self.corpus.get("real_heading")
        return self.rng.choice(real)[:110] if real and self.rng.random() < 0.75 else self.label(1, 8)

    def title(self) -> str:
        if self.register == "science":
            return self.habitual("paper_title")
        if self.language == "en" and self.rng.random() < 0.7:
            return self.phrase(f"{self.register}_title")
        return self.label(2, 12)

    def caption(self) -> str:
        if self.register == "science":
            return self.passage("caption_prose", self.rng.randint(1, 4))
        return self.sentences(self.rng.randint(1, 3)) if self.rng.random() < 0.35 else self.label(3, 14) + "."

    def code(self) -> list[str]:
        real = self.library.handbook.get("en", {}).get("real_code")
        if real and self.rng.random() < 0.6:
            return self.rng.choice(real).splitlines()[:40]
        lines = range(self.rng.choice([1, 1, 1, 2, 4, 8, 16, 30]))
        return ["  " * self.rng.randint(0, min(line, 3)) + self.phrase("code") for line in lines]
