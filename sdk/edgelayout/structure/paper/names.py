"""The authors' names, without marks, degrees and addresses."""

import re
from collections.abc import Sequence
from itertools import pairwise

from edgelayout.regions.lines import HYPHENS
from edgelayout.results import Role
from edgelayout.structure.paper.labels import INSTITUTION
from edgelayout.structure.paper.lines import TaggedLine, is_below

# Names that only white space divides are this far apart, and this many times as far as the words of a name.
LEAST_GAP_EM, LEAST_GAP_RATIO = 0.7, 1.8
MAX_NAME_WORDS = 7

_DEGREE = re.compile(
    r"(?:Ph\.? ?D|D\.?Phil|Pharm\.?D|Psy\.?D|Ed\.?D|Sc\.?D|D\.?Sc|Dr\.?PH|[BM]\.?(?:Sc|Eng|Phil|Med|Tech|Ed)|M\.?D"
    r"|[BM]\.?[AS]|MM|MB|MPH|MBA|MBBS|MBChB|MHS|MSN|BSN|RN|DDS|DMD|DVM|[FM](?:RC|AC|AH|ES)[A-Z]{1,3})\.?"
)
_SEPARATOR = re.compile(
    r"[,;，、&|·•∙⋅\t*∗⋆†‡§¶#‖✉\d¹²³⁰⁴-⁹\ufffd\ue000-\uf8ff\u2600-\u27bf]"
    r"|\s\.(?:\s|$)|(?<!\S)(?:and|AND|And|und|et(?! al))(?!\S)"
)
_NOISE = re.compile(
    r"(?:[{\[][^}\]]*[}\]])?\S*@\S*|(?:https?://|www\.|orcid\.)\S+|\bet\.? al\b\.?|\([^()]*\)"
    r"|\b(?:on behalf of|for)(?= the )"
    r"|\b(?:(?:Life|Senior|Student|Graduate|Associate) )*(?:Member|Fellow),? IEEE|\b(?:Prof|Dr|Mrs?|Ms)\.(?= )"
    r"|^(?:[Bb]y|BY|Authors?|AUTHORS?)\b:?|\biD\b|\bID\b|\bORCID\b:?|\b[Ee]-?mail\b:?"
)
_IN_CAPITALS = re.compile(r"[^,]+(?:,[^,a-z]*(?: and [^,a-z]+)?)*?[*∗†‡]?, (?=[^,]*[a-z]{3})")
_INITIALS = re.compile(r"(?:[^\W\d_]\.[ -]?)+")
_SUFFIX = re.compile(r"(?:Jr|Sr|JR)\.?|I{2,3}|IV")
_GROUP = re.compile(r"collaborat|consortium|\bgroup\b|\bteam\b|investigators|\bnetwork\b", re.IGNORECASE)
_PARTICLES = frozenset(
    "van von der den de del della di da das dos do du la le el al bin binti ben ter ten zu y e i".split()
)


def address_start(line: TaggedLine) -> int:
    """Where "ADA SAMPLE, Valley College" goes on with the address, or 0."""
    found = _IN_CAPITALS.match(line.text)
    return found.end() if found and found[0].replace(" and ", "").isupper() and " " in found[0][:-2] else 0


def _marked(line: TaggedLine) -> str:
    """The line with a tab for each raised mark, each wide gap and each word that is about something else."""
    words = line.text.split(" ")
    gaps = [right[0] - left[2] for left, right in pairwise(line.boxes)]
    wide = max(LEAST_GAP_EM * line.size, LEAST_GAP_RATIO * min(gaps, default=0))
    text, at = "", 0
    for word, gap, role in zip(words, [0, *gaps], line.roles, strict=True):
        # The c of McKay can be raised too.
        letters = (
            "\t" if line.is_raised(at + n) and word[: n + 1] != "Mc" else letter for n, letter in enumerate(word)
        )
        text += ("\t" if gap > wide else " ") + ("\t" if role == Role.AFFILIATION != line.role else "".join(letters))
        at += len(word) + 1
    if end := address_start(line):
        return f"{line.text[:end]}\t"
    return _NOISE.sub("\t", text[1:])


def _is_broken(rest: str, first: str, above: TaggedLine, line: TaggedLine) -> bool:
    """A name goes on in the next line where its list does, or where either half could not stand alone."""
    if not (rest and first and is_below(line, above, 1.5)) or (rest + first).upper() == (rest + first).lower():
        return False
    is_list = above.region is line.region and "," in above.text and above.box.width > 0.8 * line.region.bbox.width
    return is_list or " " not in rest or " " not in first or rest.endswith(".")


def _pieces(lines: Sequence[TaggedLine]) -> list[str]:
    pieces = [""]
    for above, line in pairwise([*lines[:1], *lines]):
        first, *others = (piece.strip() for piece in _SEPARATOR.split(_marked(line)))
        if not _is_broken(rest := pieces[-1], first, above, line):
            pieces.append(first)
        elif rest[-1] in HYPHENS:
            pieces[-1] = (rest[:-1] if first[0].islower() else rest) + first
        else:
            pieces[-1] = f"{rest} {first}"
        pieces += others
    return pieces


def _is_appendage(words: Sequence[str]) -> bool:
    """Whether the last word is a mark or a degree. In a name in capitals, "MA" is a surname."""
    last = words[-1]
    return (len(last) == 1 and last.islower()) or (bool(_DEGREE.fullmatch(last)) and not "".join(words).isupper())


def _name(piece: str) -> str | None:
    words = piece.strip(" :()[]{}+~^-–—").split()
    while len(words) > 2 and _is_appendage(words):
        words.pop()
    name = re.sub(r"(?<=[a-z]{3})\.$", "", " ".join(words))
    if _GROUP.search(name) and len(words) > 1 and not INSTITUTION.search(name):
        return name.removeprefix("the ")
    if not name[:1].isalpha() or ":" in name or INSTITUTION.search(name) or len(words) > MAX_NAME_WORDS:
        return None
    if name.upper() == name.lower():  # a script without case, which may have no spaces either
        return name if len(name) > 1 else None
    small = [word for word in words if word.islower() and word not in _PARTICLES]
    if 2 * len(small) >= len(words) or all(_DEGREE.fullmatch(word) for word in words):
        return None
    return name if len(words) > 1 or re.match(r"\w\.\w", name) else None


def split_names(lines: Sequence[TaggedLine]) -> tuple[str, ...]:
    pieces: list[str] = []
    for piece in filter(None, _pieces(lines)):
        is_given = (
            bool(pieces) and _INITIALS.fullmatch(piece) and " " not in pieces[-1] and not _DEGREE.match(pieces[-1])
        )
        if is_given or (pieces and _SUFFIX.fullmatch(piece)):
            pieces[-1] += f", {piece}"
        else:
            pieces.append(piece)
    return tuple(filter(None, map(_name, pieces)))
