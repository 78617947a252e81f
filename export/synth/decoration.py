"""Ink that is no region: backgrounds, bands, curves, tabs and change bars."""

import math
import random

from .blocks import Placed
from .canvas import Canvas
from .pictures import noise_image
from .settings import weights
from .style import WHITE, colour, draw
from .writer import Writer

SORTS = weights(
    "top:2 bottom side:1.5 tab:1.5 frame marks corner image:1.5 curves:2.5 gradient:1.5 column:1.5 banner rules"
)
PLAIN_SORTS = weights("change_bars:3 rules:2 frame marks")
# Enough straight steps for a curve or a gradient to look smooth.
SMOOTH_STEPS = 32


def _pale_image(canvas: Canvas, x: float, y: float, width: float, height: float) -> None:
    image = noise_image(canvas.rng, width / 3, height / 3).point(lambda value: 200 + value // 5)
    canvas.image(x, y, width, height, image)


def _curves(canvas: Canvas, habit: random.Random) -> None:
    """Wide pale arcs that sweep behind the text."""
    width, height = canvas.width, canvas.height
    for _ in range(habit.randint(1, 4)):
        x, y, radius = habit.choice([0, width]), height * habit.random(), width * habit.uniform(0.3, 1.1)
        angles = [math.tau * step / (2 * SMOOTH_STEPS) for step in range(2 * SMOOTH_STEPS + 1)]
        rims = ((radius, angles), (radius * habit.choice([0, 0.8, 0.93, 0.99]), angles[::-1]))
        points = [(x + r * math.cos(a), y + r * math.sin(a)) for r, arc in rims for a in arc]
        inside = [(min(max(px, 0), width), min(max(py, 0), height)) for px, py in points]
        canvas.path(inside, None, canvas.writer.style.tint)


def backdrop(writer: Writer, fill: str | None) -> Placed:
    """The whole page in one colour, or under a pale image if `fill` is None. Neither is a picture."""
    width, height = writer.style.width - 0.5, writer.style.height - 1.5  # any more would start a new page
    canvas = Canvas(writer, None, width, height)
    if fill:
        canvas.rect(0, 0, width, height, fill)
    else:
        _pale_image(canvas, 0, 0, width, height)
    return Placed(0, 0, width, [canvas.drawing()])


def artwork(writer: Writer, is_dark: bool) -> Placed:
    """A photograph or an illustration over the whole page, for text to be set on. It is no picture."""
    rng, style = writer.rng, writer.style
    width, height = style.width - 0.5, style.height - 1.5
    canvas, lightness = Canvas(writer, None, width, height), 0.25 if is_dark else 0.85
    sort = rng.choice(["photograph", "photograph", "shapes", "both"])
    if sort == "shapes":
        canvas.rect(0, 0, width, height, colour(style.hue, lightness, 0.6))
    else:
        image = noise_image(rng, width / 2, height / 2).point(lambda value: value // 2 + 127 * (not is_dark))
        inset = rng.choice([0, 0, min(style.margins) * 0.6])
        canvas.image(inset, inset, width - 2 * inset, height - 2 * inset, image)
    for _ in range(0 if sort == "photograph" else rng.choice([3, 8, 25, 60])):
        x, y, reach = width * rng.random(), height * rng.random(), width * rng.triangular(0.01, 0.35, 0.03)
        fill = canvas.some_colour(lightness)
        if writer.chance(0.4):
            canvas.ellipse(x, y, reach, reach, fill)
        else:
            corners = [(x + rng.uniform(-reach, reach), y + rng.uniform(-reach, reach)) for _ in range(4)]
            canvas.path(corners, None, fill)
    return Placed(0, 0, width, [canvas.drawing()])


def decorate(writer: Writer, page: int) -> list[Placed]:
    style, habit = writer.style, writer.style.habit("decoration")
    placed = [backdrop(writer, style.paper)] if style.paper else []
    if writer.kind.layout == "paper" or habit.random() > (0.6 if style.colourful else 0.12):
        return placed
    sorts = SORTS if style.colourful else PLAIN_SORTS
    sort = draw(habit, sorts)
    if sort == "image":
        return placed or [backdrop(writer, None)]
    width, height = style.width - 0.5, style.height - 1.5
    canvas = Canvas(writer, None, width, height)
    side = min(style.margins.left, style.margins.right)
    thick = min(habit.uniform(8, 26), side - 8)
    x = width - thick if page % 2 else 0
    match sort:
        case "top":
            canvas.rect(0, 0, width, style.margins.top - 8, style.tint)
        case "bottom":
            canvas.rect(0, height - style.foot_margin + 5, width, style.foot_margin - 5, style.tint)
        case "side":
            canvas.rect(x, 0, thick, height, habit.choice([style.accent, style.tint]))
        case "tab":
            canvas.rect(x, height * 0.2, thick, 130, style.accent)
        case "frame":
            canvas.rect(side / 3, 10, width - side * 2 / 3, height - 20, None, style.accent)
        case "corner":
            canvas.path([(width, 0), (width - side * 4, 0), (width, style.margins.top)], None, style.tint)
        case "curves":
            _curves(canvas, habit)
        case "gradient":
            for step in range(SMOOTH_STEPS):
                shade = colour(style.hue, 0.65 + 0.33 * step / SMOOTH_STEPS, 0.5)
                canvas.rect(width * step / SMOOTH_STEPS, 0, width / SMOOTH_STEPS, style.margins.top - 8, shade)
        case "banner":
            _pale_image(canvas, 0, 0, width, style.margins.top * habit.uniform(0.7, 2.5))
        case "column":
            wide = style.margins.left + style.text_width / max(style.columns, habit.choice([2, 3]))
            canvas.rect(habit.choice([0, width - wide]), 0, wide, height, style.tint)
        case "rules":
            for column in range(1 if style.columns > 1 else 0, style.columns):
                at = style.margins.left + (style.text_width + style.gutter) * column / style.columns - style.gutter / 2
                canvas.line(at, style.margins.top, at, height - style.margins.bottom, style.accent)
        case "change_bars":
            for _ in range(writer.rng.randint(1, 4)):
                y = style.margins.top + style.text_height * writer.rng.uniform(0, 0.85)
                canvas.rect(style.margins.left * 0.6, y, 1.5, style.line * writer.rng.randint(1, 7), canvas.ink)
        case "marks":
            for corner_x, corner_y in ((12, 12), (width - 12, 12), (12, height - 12), (width - 12, height - 12)):
                canvas.line(corner_x - 10, corner_y, corner_x + 10, corner_y)
                canvas.line(corner_x, corner_y - 10, corner_x, corner_y + 10)
    placed.append(Placed(0, 0, width, [canvas.drawing()]))
    if sort == "tab":
        font = writer.font(colour=style.paper or WHITE)._replace(size=min(9, thick * 0.6))
        name = writer.line("page-header", writer.wording.habitual("any_head", "tab")[:22], font, align="center")
        placed.append(Placed(x + thick / 2 + font.size * 0.6, height * 0.2, 130, [name], angle=90))
    return placed
