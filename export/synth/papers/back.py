"""The end of a paper: closing statements, the bibliography, and what may follow it."""

import functools
import tomllib
from dataclasses import replace
from pathlib import Path
from string import Template
from typing import Any

from export.synth.blocks import Block, Box, Span, height_of
from export.synth.text import enumerator

from . import body, front
from .house import Pen


@functools.cache
def _styles() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("citing.toml").read_text(encoding="utf-8"))


def closing(pen: Pen) -> list[Block]:
    blocks: list[Block] = []
    font = pen.font(pen.rng.choice([0.85, 1, 1]))
    level, runs_in = pen.rng.randrange(3), pen.chance(0.25)
    count = pen.rng.randint(0, 1 if pen.house["field"] == "exact" else 5)
    for name, text in dict(pen.wording.phrase("closing").split("~", 1) for _ in range(count)).items():
        if not runs_in:
            blocks.append(body.heading(pen, name, level))
        text = f"<b>{name}:</b> {text}" if runs_in else text
        blocks.append(pen.text("paragraph", text, font, align=pen.style.align, before=6 * runs_in))
    return blocks


def _entry(pen: Pen, style: dict[str, Any]) -> str:
    phrase, names = pen.wording.phrase, []
    for _ in range(pen.rng.choice([1, 1, 2, 2, 3, 3, 4, 5, 6, 9])):
        initials = [phrase("initial") for _ in range(pen.rng.randint(1, 2))]
        dotted = pen.habit("initials", " ", "").join(f"{initial}." for initial in initials)
        names.append(
            Template(style["name"]).substitute(S=phrase("surname"), G=phrase("given"), I=dotted, J="".join(initials))
        )
    joint, most = style.get("joint", ", "), pen.habit("et al", 3, 6, 10)
    if len(names) > most:
        listed = joint.join(names[:most]) + " et al."
    else:
        listed = style["last"].join(filter(None, [joint.join(names[:-1]), names[-1]]))
    text = pen.wording.fill("$A, {other_reference}" if pen.chance(0.15) else style["entry"])
    link = f" {phrase('link')}" if pen.chance(pen.habit("links", 0, 0, 0.3, 0.9)) else ""
    return text.replace("$A", listed, 1).replace("..", ".") + link


def bibliography(pen: Pen, height: float, is_continued: bool) -> list[Block]:
    """DocBank has the heading as `paragraph` or `reference` about equally often. Here it is `paragraph`."""
    style, rng = _styles()[pen.house["citing"]], pen.rng
    font, pattern = pen.font(rng.uniform(0.78, 1)), rng.choice(style["markers"])
    gap, leading = rng.choice([0, 0, 0, 2, 4, 8]), rng.choice([1.15, 1.2, pen.style.leading])
    number = rng.randint(5, 90) if is_continued else 1
    hang = font.size * (5.2 if pattern == "key" else 1.3 + 0.45 * len(pattern) if pattern else rng.uniform(0.9, 2.4))
    is_flush = gap > 2 and pen.chance(0.15)
    blocks: list[Block] = []
    if not is_continued:
        has_heading = pen.chance(0.35 if pen.house["citing"] == "aps" else 0.96)
        rule = Box([], 18, 14, pen.width * 0.25, pen.width * 0.25, rules="t")
        blocks.append(
            body.heading(pen, pen.wording.phrase("bibliography_label"), role="paragraph") if has_heading else rule
        )
    while height > 0:
        text = _entry(pen, style)
        mark = pen.wording.fill("[{initial}{initial}{00-99}]") if pattern == "key" else enumerator(pattern, number)
        entry = pen.text("reference", text, font, align=pen.style.align, leading=leading, after=gap)
        if is_continued and not blocks and pen.chance(0.4):
            entry = replace(entry, spans=entry.spans[-2:], left=0.0 if is_flush else hang)
        elif is_flush:
            entry = replace(entry, spans=[Span(f"{mark} ".lstrip(), font), *entry.spans])
        else:
            entry = replace(entry, hang=hang, marker=Span(mark, font) if mark else None)
        blocks.append(entry)
        number += 1
        height -= height_of([entry], pen.width)
    return blocks


def _addresses(pen: Pen) -> list[Block]:
    font, who = pen.font(pen.rng.uniform(0.78, 0.95)), front.people(pen)
    if pen.house["family"] == "journal":
        name = body.heading(pen, pen.wording.phrase("addresses_label"), pen.rng.randrange(3))
        return [name, *front.affiliations(pen, who, font, "left", runs_on=pen.chance(0.5))]
    blocks: list[Block] = []
    for address in who.affiliations:
        blocks.append(pen.text("affiliation", address, font, before=pen.style.line, indent=12))
        blocks.append(pen.text("paragraph", pen.wording.fill("<i>Email address</i>: {email}"), font, indent=12))
    return blocks


def afterword(pen: Pen) -> list[Block]:
    font = pen.font(0.85)
    match pen.rng.randrange(8):
        case 0:
            return [body.heading(pen, pen.wording.fill("Appendix A. {heading}")), *body.running_text(pen, pen.room / 2)]
        case 1:
            return [
                pen.phrase("paragraph", "biography", font, before=pen.em(1.5, 3), align="justify") for _ in range(2)
            ]
        case 2:
            return [pen.phrase("paragraph", key, font, before=pen.em(1, 2)) for key in ("citation", "licence")]
        case 3:
            return closing(pen)
        case 4 | 5:
            return _addresses(pen)
    return []
