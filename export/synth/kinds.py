"""What sets one kind of document apart from another. `settings/kinds.toml` has the kinds, and their mixes."""

from dataclasses import dataclass
from typing import Any

from .settings import load, weights

Weights = dict[str, float]


@dataclass(frozen=True)
class Kind:
    """A number from 0 to 1 is the share of documents, or of figures, that have that trait."""

    category: str
    share: float  # its weight in the mix
    register: str  # of its wording: financial, manual, science, legal, patent, tender or general
    field: str  # of a scientific text: life or exact
    designs: str  # the family of `designs.toml` that its front matter is drawn from
    layout: str  # flow, bands, slides, paper or patent
    office: str  # of a patent: its form in `offices.toml`
    language: str  # of every document of the kind; if empty, English or now and then a `foreign` one
    parts: Weights  # of the body; see layouts.PARTS
    openings: Weights  # see compose.OPENINGS
    pictures: Weights  # see pictures.PAINTERS
    columns: Weights
    numberings: Weights  # of headings
    sizes: Weights  # WIDTHxHEIGHT in points
    edges: Weights  # HEAD/FOOT; see Style.head
    page_counts: Weights
    font_size: list[float]  # least and most, in points
    footnote_counts: list[int]  # on one page, to choose from
    serif: float
    colourful: float
    captioned: float
    footnotes: float
    scanned: float
    foreign: float
    short_pages: float  # filings printed from HTML have narrow margins and end well above the foot of the sheet


def _settings(mix: str, name: str) -> dict[str, Any]:
    table = load("kinds")
    own = table["mixes"][mix][name]
    base = _settings(*own["like"].split(".")) if "like" in own else table["defaults"] | {"category": name}
    settings: dict[str, Any] = base | table["overrides"].get(mix, {}) | own
    # Parts are added to those of the kind that this one is like.
    return settings | {"parts": f"{base['parts']} {own.get('parts', '')}"}


def _kind(mix: str, name: str) -> Kind:
    settings, named = _settings(mix, name), load("kinds")["named"]
    settings.pop("like", None)
    for key in (key for key, sort in Kind.__annotations__.items() if sort == Weights):
        settings[key] = weights(settings[key].format_map(named))
    return Kind(**settings)


MIXES = {mix: [_kind(mix, name) for name in kinds] for mix, kinds in load("kinds")["mixes"].items()}
