"""Vector charts with their labels. Each painter fills `width` by `height` from the canvas's origin."""

import itertools
import math
from collections.abc import Callable

from .canvas import Canvas

GRID_GREY = "#c8c8c8"

Painter = Callable[[Canvas, float, float], None]


def _ticks(canvas: Canvas, length: float, room_em: float) -> list[tuple[float, str]]:
    """Positions from 0 to 1, with their labels."""
    count = max(2, min(canvas.rng.randint(3, 9), int(length / (canvas.size * room_em))))
    step = canvas.rng.choice([0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200])
    first = canvas.rng.choice([0, 0, 0, -2, 1])
    pattern = canvas.rng.choice(["{:g}"] * 5 + ["{:g}%", "${:g}"])
    return [(index / count, pattern.format((first + index) * step)) for index in range(count + 1)]


def _legend(canvas: Canvas, x: float, y: float, colours: list[str], room: float, across: bool) -> None:
    size = canvas.size
    for index, colour in enumerate(colours):
        left, middle = (x + index * room, y) if across else (x, y + index * size * 1.35)
        canvas.rect(left, middle - size * 0.3, size * 0.8, size * 0.6, colour)
        canvas.text(left + size * 1.2, middle, canvas.writer.wording.label(1, 3), "start", room=room - size * 1.5)


def with_key(painter: Painter) -> Painter:
    """`painter` in less room, with a legend well clear of it at the right or below."""

    def paint(canvas: Canvas, width: float, height: float) -> None:
        rng, size = canvas.rng, canvas.size
        colours, gap = [canvas.some_colour() for _ in range(rng.randint(2, 5))], size * rng.uniform(1, 3)
        if rng.random() < 0.5:
            painter(canvas, width * 0.72 - gap, height)
            _legend(canvas, width * 0.72, height * rng.uniform(0.08, 0.35), colours, width * 0.28, across=False)
        else:
            painter(canvas, width, height - min(gap + size, height / 3))
            _legend(canvas, width * 0.05, height - size * 0.7, colours, width * 0.9 / len(colours), across=True)

    return paint


def plot(canvas: Canvas, width: float, height: float) -> None:
    rng, size, wording = canvas.rng, canvas.size, canvas.writer.wording
    titled, framed, gridded = rng.random() < 0.25, rng.random() < 0.65, rng.random() < 0.3
    left, top = min(size * rng.uniform(3.8, 6), width / 3), size * (2 if titled else 0.6)
    right, bottom = width - size, height - size * rng.uniform(2.8, 4.2)
    across, down = right - left, max(bottom - top, 4)
    if titled:
        canvas.text(left + across / 2, size * 0.7, wording.label(1, 7), bold=rng.random() < 0.5, room=across)
    if framed:
        canvas.rect(left, top, across, down, None, canvas.ink)
    elif rng.random() < 0.7:
        canvas.path([(left, top), (left, bottom), (right, bottom)], canvas.ink)
    for share, label in _ticks(canvas, down, 1.8):
        y = bottom - share * down
        canvas.line(left, y, right if gridded else left + 3, y, GRID_GREY if gridded else None)
        canvas.text(left - 2, y, label, "end")
    for share, label in _ticks(canvas, across, 3.5):
        canvas.line(left + share * across, bottom, left + share * across, bottom - 3)
        canvas.text(left + share * across, bottom + size * 0.9, label)
    canvas.text(left + across / 2, height - size * 0.7, wording.label(1, 3), room=across)
    canvas.text(size * 0.7, top + down / 2, wording.label(1, 3), upright=False, room=down)
    colours = [canvas.some_colour() for _ in range(rng.randint(1, 4))]
    for colour in colours:
        steps, noise = rng.choice([6, 12, 30]), rng.choice([0, 0.02, 0.1])
        phase, turns = rng.uniform(0, 6), rng.uniform(1, 7)
        values = [
            0.5 + 0.35 * math.sin(phase + turns * i / steps) + rng.uniform(-noise, noise) for i in range(steps + 1)
        ]
        points = [(left + across * i / steps, bottom - down * value) for i, value in enumerate(values)]
        dotted = rng.random() < 0.35
        if not dotted or rng.random() < 0.5:
            canvas.path(points, colour)
        for x, y in points * dotted:
            canvas.ellipse(x, y, 1.5, 1.5, colour)
    if rng.random() < 0.12:  # a cloud of points
        for _ in range(rng.randint(50, 250)):
            canvas.rect(left + across * rng.betavariate(3, 3), top + down * rng.betavariate(3, 3), 1, 1, colours[0])
    if rng.random() < 0.55 and down > size * 7:
        _legend(canvas, left + across * rng.uniform(0.05, 0.6), top + size, colours, across * 0.4, across=False)


def bars(canvas: Canvas, width: float, height: float) -> None:
    rng, size = canvas.rng, canvas.size
    colours = [canvas.some_colour() for _ in range(rng.choice([1, 1, 1, 2, 3]))]
    if len(colours) > 1:
        _legend(canvas, width * 0.1, height - size * 0.7, colours, width * 0.85 / len(colours), across=True)
        height -= size * 2
    if rng.random() < 0.25:
        _lying_bars(canvas, width, height, colours[0])
        return
    has_axis = rng.random() < 0.55
    left, top, bottom = size * 3 * has_axis, size * 1.3, height - size * 1.6
    gridded = rng.random() < 0.6
    for share, label in _ticks(canvas, bottom - top, 1.8) * has_axis:
        y = bottom - share * (bottom - top)
        canvas.line(left, y, width - 1 if gridded else left + 2, y, GRID_GREY)
        canvas.text(left - 2, y, label, "end")
    count = max(2, min(rng.choice([3, 5, 5, 5, 8, 12]), int((width - left) / (size * 2.8))))
    slot, fullness, stacked = (width - left - 1) / count, rng.uniform(0.45, 0.9), rng.random() < 0.5
    year, named = rng.randint(1998, 2018), rng.random() < 0.3
    for index in range(count):
        x, base = left + slot * (index + (1 - fullness) / 2), bottom
        for series, colour in enumerate(colours):
            tall = max(1, (bottom - top) * rng.uniform(0.3, 1) / (len(colours) if stacked else 1))
            wide = slot * fullness / (1 if stacked else len(colours))
            canvas.rect(x if stacked else x + series * wide, (base if stacked else bottom) - tall, wide, tall, colour)
            base = base - tall if stacked else min(base, bottom - tall)
        middle = left + slot * (index + 0.5)
        canvas.text(middle, bottom + size, canvas.writer.wording.word() if named else str(year + index), room=slot)
        if not has_axis or not gridded:
            canvas.text(middle, base - size * 0.7, f"{rng.uniform(1, 200):.1f}")
    if rng.random() < 0.7:
        canvas.line(left, bottom, width - 1, bottom)


def _lying_bars(canvas: Canvas, width: float, height: float, colour: str) -> None:
    rng = canvas.rng
    count = max(2, min(rng.randint(3, 12), int(height / (canvas.size * 1.5))))
    left, slot = width * rng.uniform(0.2, 0.4), height / count
    for index in range(count):
        length = (width * 0.85 - left) * rng.uniform(0.1, 1)
        canvas.text(left - 3, slot * (index + 0.5), canvas.writer.wording.label(1, 3), "end", room=left - 3)
        canvas.rect(left, slot * (index + 0.15), length, slot * 0.7, colour)
        canvas.text(left + length + 2, slot * (index + 0.5), f"{length:.0f}", "start")


def pie(canvas: Canvas, width: float, height: float) -> None:
    rng, size = canvas.rng, canvas.size
    keyed = rng.random() < 0.55
    radius = max(5, min(width * 0.25, height / 2 - (1 if keyed else size * 1.6)))
    x, y = radius + 1 if keyed else width / 2, height / 2
    cuts = [0.0, *sorted(rng.uniform(0.3, 6) for _ in range(rng.randint(1, 5))), math.tau]
    colours = [canvas.some_colour() for _ in cuts[1:]]
    hole = rng.choice([0.0, 0.0, 0.55])
    for (start, stop), colour in zip(itertools.pairwise(cuts), colours, strict=True):
        angles = [start + (stop - start) * step / 12 for step in range(13)]
        rims = ((radius, angles), (radius * hole, angles[::-1]))
        canvas.path([(x + r * math.cos(a), y + r * math.sin(a)) for r, arc in rims for a in arc], None, colour)
        dx, dy = math.cos(angles[6]), math.sin(angles[6])
        label = f"{(stop - start) / math.tau:.0%}"
        if keyed:
            canvas.text(x + dx * radius * 0.72, y + dy * radius * 0.72, label, ink="#ffffff")
        else:
            label = f"{canvas.writer.wording.word()} {label}"
            canvas.text(x + dx * (radius + size), y + dy * (radius + size), label, "start" if dx > 0 else "end")
    if keyed:
        colours = colours[: int(height / (size * 1.4))]
        top = y - (len(colours) - 1) * size * 0.67
        _legend(canvas, 2 * radius + size * 1.5, top, colours, width - 2 * radius - size * 1.5, across=False)
