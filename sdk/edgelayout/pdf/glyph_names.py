"""Text for glyphs that have no ToUnicode entry and a name outside Adobe's list, which PDFium already knows."""

import re
from collections.abc import Container, Iterable
from functools import lru_cache

# The names of TeX's fonts for mathematics, without the suffix that gives a size.
TEX_NAMES = {
    "angbracketleft": "⟨",
    "angbracketright": "⟩",
    "bardbl": "‖",
    "braceleft": "{",
    "braceright": "}",
    "bracketleft": "[",
    "bracketright": "]",
    "ceilingleft": "⌈",
    "ceilingright": "⌉",
    "circledot": "⊙",
    "circlemultiply": "⊗",
    "circleplus": "⊕",
    "contintegral": "∮",
    "epsilon1": "ϵ",
    "floorleft": "⌊",
    "floorright": "⌋",
    "greatermuch": "≫",
    "hat": "ˆ",
    "integral": "∫",
    "intersection": "⋂",
    "lessmuch": "≪",
    "lscript": "ℓ",
    "negationslash": "\u0338",
    "parenleft": "(",
    "parenright": ")",
    "planckover2pi1": "ℏ",
    "prime": "′",
    "product": "∏",
    "radical": "√",
    "rho1": "ϱ",
    "similarequal": "≃",
    "slash": "/",
    "square": "□",
    "star": "⋆",
    "summation": "∑",
    "tilde": "˜",
    "union": "⋃",
    "vector": "\u20d7",
    "vextenddouble": "‖",
    "vextendsingle": "|",
}
# MathTime has two sets of Greek capitals, and variants of small letters.
_GREEK = "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega pi"
TEX_NAMES |= {f"{name}1": letter for name, letter in zip(_GREEK.split(), "ΓΔΘΛΞΠΣΥΦΨΩϖ", strict=True)}
# Linotype's pi fonts, which many journals use, number their glyphs, as in "H11001". A space stands for none.
_LINOTYPE_RUNS = {
    9003: "ΓΔ   Θ  Λ  Ξ Π Σ ΥΦ ΨΩ",
    9251: "αβγδεζηθικλμνξοπρσςτυφχψω  ϕ ϵ",
    11001: "+−×÷=±∓∝∞ ∼ ≡ ≈     <>         ′″°",
    11349: "≤≥",
    20648: "‖",
    20841: "|       ()[]{}⟨⟩",
}
_LINOTYPE_NAMES = {
    f"H{number}": sign for first, run in _LINOTYPE_RUNS.items() for number, sign in enumerate(run, first) if sign != " "
}
_SIZE = re.compile(r"(?:[bB]igg?|text|display|wide(?:r|st)?)$")
_PART = re.compile(r"([A-Za-z])|uni([0-9A-F]{4})")
_NUMBERED = re.compile(r"[Cac](\d{2,3}|(?<=C)\d)|G([0-9A-F]{2})")
_TYPE1_ENTRY = re.compile(rb"dup (\d{1,3}) ?/([\w.]+) put")

# A font's code, its text, and whether that is certain. Uncertain text is kept only if the page then reads as language.
Meaning = tuple[int, str, bool]


def meanings(names: Iterable[tuple[int, str]], codes: Container[int]) -> list[Meaning]:
    """For those of a font's codes that are in `codes`."""
    return [(code, *meaning) for code, name in names if code in codes and (meaning := _meaning(name))]


@lru_cache(1024)
def _meaning(name: str) -> tuple[str, bool] | None:
    stem = name.partition(".")[0]  # "f_i.alt" is a variant of the ligature of f and i
    parts = [_PART.fullmatch(part) for part in stem.split("_")]
    if all(parts):
        text = "".join(part[1] or chr(int(part[2], 16)) for part in parts if part)
        return text.encode(errors="replace").decode(), True
    if symbol := TEX_NAMES.get(_SIZE.sub("", stem)) or _LINOTYPE_NAMES.get(stem):
        return symbol, True
    if number := _NUMBERED.fullmatch(stem):
        return chr(int(number[1]) if number[1] else int(number[2], 16)), False
    return None


@lru_cache(64)
def built_in_names(type1_header: bytes) -> tuple[tuple[int, str], ...]:
    """The encoding that a Type 1 font program carries in plain text."""
    return tuple([(int(code), name.decode()) for code, name in _TYPE1_ENTRY.findall(type1_header)])
