"""How often `document.paper` agrees with the publisher's JATS XML.

FOLDER holds pdfs/NAME.pdf and xml/NAME.xml.gz. Texts are compared by letters and digits, without case and accents.
"""

import argparse
import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from lxml import etree
from rapidfuzz.distance import Levenshtein

import edgelayout
from bench.record import record, run_name
from edgelayout import Paper
from edgelayout.structure.names import name_of
from export.data.jats import articles
from export.data.jats_blocks import UNPRINTED
from export.data.jats_roles import MAIN_ABSTRACT_TYPES
from export.data.lines import letters
from export.data.pageset import read_pages

# One minus the edit distance over the longer text. A sentence that is lost or added in an abstract is about 0.1.
LEAST_SIMILARITY = 0.95
MOST_COUNT_ERROR = 0.05
# Some XML files hold these in the abstract. The page prints them elsewhere.
NOT_ABSTRACT = re.compile(
    r"\s*(?:key ?words|electronic supplementary material|supplementary information)", re.IGNORECASE
)
EDITS = "contains(@content-type, 'editor') or contains(@content-type, 'review')"


class Truth(NamedTuple):
    titles: set[str]  # without and with the subtitle
    authors: list[str]
    abstract: str
    keywords: set[str]
    headings: list[str]
    references: int


def _text(*elements: etree._Element | None) -> str:
    return " ".join("".join(map(str, element.itertext())) for element in elements if element is not None)


def _person(name: str) -> str:
    """Given name and surname in either order."""
    return " ".join(sorted(filter(None, map(letters, name.replace(".", " ").split()))))


def read_truth(xml: bytes) -> Truth:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True))
    etree.strip_elements(root, *UNPRINTED, "sub-article", "object-id", "fn", with_tail=False)
    meta = next(root.iter("article-meta"))
    for unprinted in ("title-group//xref", "abstract/title", "abstract/label"):
        for element in meta.iterfind(unprinted):
            element.clear(keep_tail=True)
    for part in meta.xpath("abstract//sec | abstract/p"):
        if NOT_ABSTRACT.match(_text(part)):
            part.clear()
    title, subtitle = meta.find("title-group/article-title"), meta.find("title-group/subtitle")
    people = meta.xpath(f"contrib-group[not({EDITS})]/contrib[@contrib-type='author' or not(@contrib-type)]")
    names = (_text(*map(person.find, (".//given-names", ".//surname", ".//suffix", "collab"))) for person in people)
    abstracts = meta.findall("abstract")
    main = [abstract for abstract in abstracts if abstract.get("abstract-type") in MAIN_ABSTRACT_TYPES]
    # Other groups are subject codes, abbreviations and translations.
    groups = meta.xpath("kwd-group[not(contains(@kwd-group-type, 'abbr') or contains(@kwd-group-type, 'subject'))]")
    return Truth(
        {letters(_text(title)), letters(_text(title, subtitle))},
        [_person(name) for name in names if name.strip()],
        letters(_text(*main[:1])),
        {letters(_text(keyword)) for group in groups[:1] for keyword in group.iter("kwd")},
        [name_of(_text(heading)) for heading in root.xpath(".//body//sec/title") if _text(heading).strip()],
        len(root.findall(".//ref-list/ref")),
    )


def score(paper: Paper, truth: Truth) -> dict[str, float]:
    """From 0 to 1, for each part that the XML has."""
    headings = Counter(name_of(section.heading) for section in paper.sections)
    similarity = Levenshtein.normalized_similarity(letters(paper.abstract), truth.abstract)
    count_error = abs(len(paper.references) - truth.references)
    found = (headings & Counter(truth.headings)).total() / max(len(truth.headings), 1)
    verdicts = {
        "the title is exact, with or without its subtitle": (truth.titles, letters(paper.title) in truth.titles),
        "the abstract is within 5% by edit distance": (truth.abstract, similarity >= LEAST_SIMILARITY),
        "the number of references is within 5%": (truth.references, count_error <= MOST_COUNT_ERROR * truth.references),
        "the number of references is exact": (truth.references, not count_error),
        "all authors are exact and in order": (truth.authors, [*map(_person, paper.authors)] == truth.authors),
        "all keywords are exact": (truth.keywords, {*map(letters, paper.keywords)} == truth.keywords),
        "a heading of the XML is found (mean share)": (truth.headings, found),
    }
    return {name: float(verdict) for name, (known, verdict) in verdicts.items() if known}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", type=Path, help="a word set, such as that of the publishers held out of training")
    parser.add_argument("--model", default="h-vila")
    parser.add_argument("--list", action="store_true", help="name the articles that are wrong")
    options = parser.parse_args()
    chosen = options.only and {page["document"] for page in read_pages(options.only)}
    truths = {pdf: read_truth(xml) for pdf, xml in articles(options.folder) if not chosen or pdf.stem in chosen}
    verdicts = dict[str, list[float]]()
    for pdf, truth in truths.items():
        for name, verdict in score(edgelayout.analyze(pdf, model=options.model).paper or Paper(), truth).items():
            verdicts.setdefault(name, []).append(verdict)
            if options.list and not verdict:
                print(f"{pdf.stem}: {name}")
    right = {name: round(100 * sum(values) / len(values), 1) for name, values in verdicts.items()}
    record("papers", run_name(options.only or options.folder, options.model), {"articles": len(truths), "right": right})


if __name__ == "__main__":
    main()
