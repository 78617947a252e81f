"""A bibliography, in one of the styles of `settings/citations.toml`."""

from dataclasses import replace
from string import Template
from typing import Any

from . import text
from .blocks import Block, Box, Span, height_of
from .settings import load
from .writer import Writer


def _entry(writer: Writer, style: dict[str, Any]) -> str:
    phrase, names = writer.wording.phrase, []
    if "real_reference" in writer.wording.corpus and writer.chance(writer.usual("real references", 0, 0, 0.9)):
        return phrase("real_reference")
    for _ in range(writer.rng.choice([1, 1, 2, 2, 3, 3, 4, 5, 6, 9])):
        initials = [phrase("initial") for _ in range(writer.rng.randint(1, 2))]
        dotted = writer.usual("initials", " ", "").join(f"{initial}." for initial in initials)
        parts = {"S": phrase("surname"), "G": phrase("given"), "I": dotted, "J": "".join(initials)}
        names.append(Template(style["name"]).substitute(parts))
    joint, most = style.get("joint", ", "), writer.usual("et al", 3, 6, 10)
    if len(names) > most:
        listed = joint.join(names[:most]) + " et al."
    else:
        listed = style["last"].join(filter(None, [joint.join(names[:-1]), names[-1]]))
    words = writer.wording.fill("$A, {other_reference}" if writer.chance(0.15) else style["entry"])
    link = f" {phrase('link')}" if writer.chance(writer.usual("links", 0, 0, 0.3, 0.9)) else ""
    return words.replace("$A", listed, 1).replace("..", ".") + link


def bibliography(writer: Writer, height: float, is_continued: bool) -> list[Block]:
    style, rng = load("citations")[writer.design["citing"]], writer.rng
    font, pattern = writer.font(rng.uniform(0.78, 1)), rng.choice(style["markers"])
    gap, leading = rng.choice([0, 0, 0, 2, 4, 8]), rng.choice([1.15, 1.2, writer.style.leading])
    number = rng.randint(5, 90) if is_continued else 1
    hang = font.size * (5.2 if pattern == "key" else 1.3 + 0.45 * len(pattern) if pattern else rng.uniform(0.9, 2.4))
    is_flush = gap > 2 and writer.chance(0.15)
    blocks: list[Block] = []
    if not is_continued and writer.chance(0.35 if writer.design["citing"] == "aps" else 0.96):
        blocks = text.heading(writer, 0, writer.wording.phrase("bibliography_label"), "fixed-heading")
    elif not is_continued:
        blocks = [Box([], 18, 14, writer.width * 0.25, writer.width * 0.25, rules="t")]
    while height > 0:
        mark = writer.wording.phrase("citation_key") if pattern == "key" else text.enumerator(pattern, number)
        words, region = _entry(writer, style), writer.region("reference", level=1)
        entry = writer.line(region, words, font, align=writer.style.align, leading=leading, after=gap)
        if is_continued and not blocks and writer.chance(0.4):
            entry = replace(entry, spans=entry.spans[-2:], left=0.0 if is_flush else hang)
        elif is_flush:
            entry = replace(entry, spans=[Span(f"{mark} ".lstrip(), font), *entry.spans])
        else:
            entry = replace(entry, hang=hang, marker=Span(mark, font) if mark else None)
        blocks.append(entry)
        number += 1
        height -= height_of([entry], writer.width)
    return blocks


def references(writer: Writer) -> list[Block]:
    blocks = bibliography(writer, writer.style.line * writer.rng.randint(15, 90), is_continued=writer.chance(0.4))
    return [Box(blocks, writer.style.line, writer.style.line)]
