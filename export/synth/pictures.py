"""Pictures of every sort but charts. Each painter fills `width` by `height` from the canvas's origin."""

import math
import random

from PIL import Image, ImageDraw, ImageEnhance

from .blocks import Drawing
from .canvas import Canvas, Point
from .charts import Painter, bars, pie, plot, with_key
from .style import WHITE
from .writer import Writer

# Images are kept this coarse, in pixels a point, so that a page stays at a few kilobytes.
IMAGE_SCALE = 0.35


def noise_image(rng: random.Random, width: float, height: float, flat: bool = False) -> Image.Image:
    """Blots of colour, like a blurred photograph, or lines on white if `flat`, like a scanned figure."""
    size = (max(8, round(width * IMAGE_SCALE)), max(8, round(height * IMAGE_SCALE)))
    grain = rng.randint(3, 12)
    if flat:
        image = Image.new("RGB", size, rng.choice([WHITE, WHITE, "#ececec"]))
    else:
        image = Image.frombytes("RGB", (grain, grain), rng.randbytes(3 * grain**2)).resize(
            size, Image.Resampling.BILINEAR
        )
    draw = ImageDraw.Draw(image)
    if flat:
        draw.rectangle((0, 0, size[0] - 1, size[1] - 1), outline="#444444")
    for _ in range(rng.randint(4, 14)):
        (x0, x1), (y0, y1) = (sorted(rng.sample(range(length), 2)) for length in size)
        shape = rng.choice([draw.rectangle, draw.ellipse])
        shape((x0, y0, x1, y1), fill=None if flat else tuple(rng.randbytes(3)), outline="#333333")
    return ImageEnhance.Color(image).enhance(rng.uniform(0, 0.8))


def photo(canvas: Canvas, width: float, height: float) -> None:
    canvas.image(0, 0, width, height, noise_image(canvas.rng, width, height))


def raster(canvas: Canvas, width: float, height: float) -> None:
    """A screenshot or a figure as an image, sometimes in the strips that some producers cut it into."""
    strips = canvas.rng.choice([1] * 8 + [2, 5])
    for strip in range(strips):
        tall = height / strips
        canvas.image(0, strip * tall, width, tall, noise_image(canvas.rng, width, tall, flat=True))


def _callouts(canvas: Canvas, width: float, height: float, numerals: bool) -> None:
    rng, size = canvas.rng, canvas.size
    boxed = not numerals and rng.random() < 0.4
    for slot in rng.sample(range(12), rng.randint(2, 10)):
        x, y = width * (0.11, 0.89)[slot % 2], height * (slot // 2 + rng.uniform(0.3, 0.7)) / 6
        canvas.line(x + (width / 2 - x) * 0.2, y, width * rng.uniform(0.3, 0.7), height * rng.uniform(0.25, 0.75))
        if boxed:
            canvas.rect(x - width * 0.1, max(0, y - size * 0.7), width * 0.2, size * 1.4, canvas.writer.style.tint)
        canvas.text(
            x, y, str(rng.randint(1, 300)) if numerals else canvas.writer.wording.label(1, 3), room=width * 0.22
        )


def annotated(canvas: Canvas, width: float, height: float) -> None:
    inset = width * canvas.rng.choice([0, 0.22])
    image = noise_image(canvas.rng, width - 2 * inset, height, flat=canvas.rng.random() < 0.5)
    canvas.image(inset, 0, width - 2 * inset, height, image)
    _callouts(canvas, width, height, numerals=canvas.rng.random() < 0.2)


def _blob(rng: random.Random, x: float, y: float, across: float, down: float, corners: int) -> list[Point]:
    reach = [(math.tau * corner / corners, rng.uniform(0.55, 1)) for corner in range(corners)]
    return [(x + across * share * math.cos(angle), y + down * share * math.sin(angle)) for angle, share in reach]


def sketch(canvas: Canvas, width: float, height: float) -> None:
    """A technical drawing."""
    rng = canvas.rng
    is_patent = canvas.writer.kind.register == "patent"
    shaded = not is_patent and rng.random() < 0.5
    for _ in range(rng.randint(6, 45)):
        x, y = width * rng.uniform(0.3, 0.7), height * rng.uniform(0.22, 0.78)
        across, down = width * rng.uniform(0.01, 0.18), height * rng.uniform(0.01, 0.2)
        fill = canvas.some_colour(0.7) if shaded else None
        match rng.randrange(4):
            case 0:
                canvas.ellipse(x, y, across, down, fill, canvas.ink)
            case 1:
                canvas.rect(x - across, y - down, 2 * across, 2 * down, fill, canvas.ink)
            case 2:
                canvas.path(_blob(rng, x, y, across, down, rng.randint(3, 7)), canvas.ink, fill)
            case _:
                canvas.line(x - across, y, x + across, y + rng.choice([0, down]))
    _callouts(canvas, width, height, numerals=is_patent or rng.random() < 0.3)


def diagram(canvas: Canvas, width: float, height: float) -> None:
    """Boxes of text, joined by arrows."""
    rng, size = canvas.rng, canvas.size
    columns = max(1, min(rng.randint(1, 5), int(width / (size * 7))))
    rows = max(1, min(rng.randint(2, 6), int(height / (size * 3.2))))
    step_x, step_y = width / columns, height / rows
    half_x, half_y = step_x * rng.uniform(0.3, 0.44), step_y * rng.uniform(0.25, 0.38)
    fill, round_share = rng.choice([None, canvas.some_colour(0.8)]), rng.choice([0, 0, 0.3, 1])
    centres = [(step_x * (column + 0.5), step_y * (row + 0.5)) for row in range(rows) for column in range(columns)]
    for index, (x, y) in enumerate(centres):
        if index and columns > 2 and rng.random() < 0.2:
            continue
        if rng.random() < round_share:
            canvas.ellipse(x, y, half_x, half_y, fill, canvas.ink)
        else:
            canvas.rect(x - half_x, y - half_y, 2 * half_x, 2 * half_y, fill, canvas.ink)
        lines = rng.randint(1, max(1, min(3, int(half_y * 1.5 / size))))
        for line in range(lines):
            canvas.text(
                x, y + (line - (lines - 1) / 2) * size * 1.2, canvas.writer.wording.label(1, 5), room=2 * half_x
            )
        if y > step_y:
            canvas.line(x, y - step_y + half_y, x, y - half_y)
            canvas.path([(x - 2, y - half_y - 4), (x + 2, y - half_y - 4), (x, y - half_y)], None, canvas.ink)
        if x > step_x and (rows == 1 or rng.random() < 0.5):
            canvas.line(x - step_x + half_x, y, x - half_x, y)


def land_map(canvas: Canvas, width: float, height: float) -> None:
    rng = canvas.rng
    places = [(width * rng.uniform(0.25, 0.75), height * rng.uniform(0.25, 0.75)) for _ in range(rng.randint(4, 14))]
    for x, y in places:
        canvas.path(_blob(rng, x, y, width / 4, height / 4, 24), WHITE, canvas.some_colour(0.7))
    for x, y in places:
        canvas.ellipse(x, y, 1.5, 1.5, canvas.ink)
        canvas.text(x + 3, y, canvas.writer.wording.phrase("name"), "start")


def molecule(canvas: Canvas, width: float, height: float) -> None:
    """Rings and atoms that branch off one another along the directions of a honeycomb."""
    rng = canvas.rng
    bond = min(rng.uniform(8, 13), height / 3.4, width / 3.4)
    canvas.size = min(canvas.size, bond * 0.75)
    parts = [(width / 2, height / 2, bond)]  # centres, each with the radius that bonds stop at
    for _ in range(rng.choice([15, 40, 90])):
        x, y, radius = rng.choice(parts[-4:])
        angle, new_radius = rng.randrange(6) * math.tau / 6, rng.choice([bond, bond, bond * 0.45, 0])
        dx, dy, reach = math.cos(angle), math.sin(angle), radius + bond * 0.9 + new_radius
        new_x, new_y = x + dx * reach, y + dy * reach
        is_inside = bond < new_x < width - bond and bond < new_y < height - bond
        if is_inside and all(math.hypot(new_x - px, new_y - py) > r + new_radius + bond * 0.6 for px, py, r in parts):
            canvas.line(x + dx * radius, y + dy * radius, new_x - dx * new_radius, new_y - dy * new_radius)
            parts.append((new_x, new_y, new_radius))
    for x, y, radius in parts:
        if radius == bond:
            outer, inner = (
                [(x + r * math.cos(k * math.tau / 6), y + r * math.sin(k * math.tau / 6)) for k in range(6)]
                for r in (bond, bond * 0.76)
            )
            for corner in range(6):
                canvas.line(*outer[corner - 1], *outer[corner])
            for corner in range(0, 6 * (rng.random() < 0.7), 2):
                canvas.line(*inner[corner - 1], *inner[corner])
        elif radius:
            canvas.text(x, y, rng.choice(["O", "N", "S", "NH", "OH", "R1", "CH3", "Cl", "F"]))


def specimen(canvas: Canvas, width: float, height: float) -> None:
    """A photograph with a table of its data as one figure."""
    step = canvas.size * canvas.rng.uniform(1.4, 2)
    count = min(canvas.rng.randint(2, 6), int(height / 2 / step))
    top, split, tint = height - count * step, width * canvas.rng.uniform(0.3, 0.45), canvas.writer.style.tint
    photo(canvas, width, top)
    for y in (top + row * step for row in range(count)):
        for x, wide in ((0, split), (split, width - split)):
            canvas.rect(x, y, wide - 1, step - 1, tint)
            canvas.text(x + 3, y + step / 2, canvas.writer.wording.label(1, 4), "start", bold=not x, room=wide - 6)


def heat_map(canvas: Canvas, width: float, height: float) -> None:
    """An image between axes, with a colour scale at its side."""
    size = canvas.size
    left, wide, tall = size * 2.5, max(width - size * 6.5, 4), max(height - size * 2, 4)
    canvas.image(left, 0, wide, tall, noise_image(canvas.rng, wide, tall))
    canvas.image(left + wide + size / 2, 0, size, tall, noise_image(canvas.rng, size, tall))
    for step in range(4):
        canvas.text(left - 2, tall * (1 - step / 3), str(step * 10), "end")
        canvas.text(left + wide * step / 3, tall + size, str(step * 20))
        canvas.text(left + wide + size * 1.8, tall * (1 - step / 3), f"{step / 4:g}", "start")


def panels(canvas: Canvas, width: float, height: float) -> None:
    rng = canvas.rng
    columns = max(1, min(rng.randint(1, 4), int(width / 85)))
    rows = max(1 if columns > 1 else 2, min(rng.randint(1, 4), int(height / 70)))
    canvas.size = min(canvas.size, max(4.5, min(width / columns, height / rows) / 14))
    painters = rng.sample([plot, plot, plot, bars, photo, raster, heat_map], rng.choice([1, 1, 2]))
    pattern, gap = rng.choice(["({})", "{}", "{})", ""]), rng.triangular(1, 28, 4)
    head, below = canvas.size * 1.6 * bool(pattern), rng.random() < 0.3
    first, (left, top) = ord(rng.choice("aaA")), canvas.origin
    wide, tall = (width - gap * (columns - 1)) / columns, (height - gap * (rows - 1)) / rows - head
    for index in range(rows * columns):
        row, column = divmod(index, columns)
        canvas.origin = (left + column * (wide + gap), top + row * (tall + head + gap) + head * (not below))
        rng.choice(painters)(canvas, wide, max(tall, 8))
        x, y = (wide / 2, tall + head / 2) if below else (canvas.size, -head / 2)
        canvas.text(x, y, pattern.format(chr(first + index)), scale=1.15, bold=not below)


def logo(canvas: Canvas, width: float, height: float) -> None:
    rng = canvas.rng
    if rng.random() < 0.45:
        photo(canvas, width, height)
        return
    for _ in range(rng.randint(1, 5)):
        canvas.path(
            _blob(rng, height / 2, height / 2, height / 2, height / 2, rng.randint(3, 9)), None, canvas.some_colour()
        )
    if rng.random() < 0.5:
        name, scale = canvas.writer.wording.phrase("name"), height * 0.5 / canvas.size
        canvas.text(height * 1.1, height / 2, name, "start", scale=scale, bold=True, room=width - height * 1.1)
        return
    for letter in range(int((width - height * 1.1) / (height * 0.45))):  # lettering turned into outlines
        canvas.path(
            _blob(rng, height * (1.3 + letter * 0.45), height / 2, height * 0.2, height * 0.3, 9), None, canvas.ink
        )


def icon(canvas: Canvas, width: float, height: float) -> None:
    """A few strokes, mostly on a disc or a square."""
    rng, ink = canvas.rng, canvas.some_colour()
    x, y = width / 2, height / 2
    ground = canvas.writer.usual("icon", "disc", "disc", "square", "ring")
    if ground == "square":
        canvas.rect(0.5, 0.5, width - 1, height - 1, ink)
    else:
        canvas.ellipse(x, y, x - 0.6, y - 0.6, ink if ground == "disc" else None, ink)
    for _ in range(rng.randint(1, 5)):
        canvas.path(_blob(rng, x, y, x * 0.65, y * 0.65, rng.randint(3, 7)), ink if ground == "ring" else WHITE)


def barcode(canvas: Canvas, width: float, height: float) -> None:
    if canvas.rng.random() < 0.6:
        raster(canvas, width, height)
        return
    x = 0.0
    while x < width - 3:
        bar = canvas.rng.choice([0.7, 0.7, 2])
        canvas.rect(x, 0, bar, height, canvas.ink)
        x += bar + canvas.rng.choice([0.8, 2])


def scrawl(canvas: Canvas, width: float, height: float) -> None:
    if canvas.rng.random() < 0.5:
        canvas.image(0, 0, width, height, noise_image(canvas.rng, width, height, flat=True))
        return
    shares = [(step / 30 + canvas.rng.uniform(0, 0.15), canvas.rng.uniform(0.1, 0.9)) for step in range(25)]
    canvas.path([(width * x + 1, height * y) for x, y in shares], canvas.ink)


PAINTERS: dict[str, Painter] = {
    "plot": plot,
    "bars": bars,
    "pie": pie,
    "photo": photo,
    "raster": raster,
    "annotated": annotated,
    "sketch": sketch,
    "diagram": diagram,
    "map": land_map,
    "molecule": molecule,
    "panels": panels,
    "specimen": specimen,
    "heat_map": heat_map,
    "logo": logo,
    "icon": icon,
    "barcode": barcode,
    "scrawl": scrawl,
}
KEYED = ("plot", "bars", "map", "sketch")
# A lower picture, in points, has no room for a key outside it.
MIN_KEYED_HEIGHT = 90
NEVER_FRAMED = ("photo", "raster", "logo", "icon", "barcode", "scrawl", "molecule", "specimen")


def picture(writer: Writer, sort: str, width: float, height: float, align: str = "center") -> Drawing:
    canvas = Canvas(writer, writer.region("picture"), width, height)
    canvas.lettered = writer.chance(0.92)
    habit = writer.style.habit("picture frame")
    inset = 0.0
    if sort not in NEVER_FRAMED and habit.random() < 0.25:
        inset = min(habit.uniform(3, 10), height / 10)
        fill, stroke = habit.choice([(None, canvas.ink), (None, "#999999"), (writer.style.tint, None)])
        canvas.rect(0.6, 0.6, width - 1.2, height - 1.2, fill, stroke)
        canvas.origin = (inset, inset)
    has_key = sort in KEYED and min(width / 2, height) > MIN_KEYED_HEIGHT and writer.chance(0.3)
    painter = with_key(PAINTERS[sort]) if has_key else PAINTERS[sort]
    painter(canvas, width - 2 * inset, height - 2 * inset)
    return canvas.drawing(align)
