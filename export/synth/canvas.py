"""A small SVG surface whose every mark belongs to one region."""

import base64
import io
from collections.abc import Iterable
from html import escape

from PIL import Image

from .blocks import Drawing, text_width
from .marks import Mark, Region
from .style import colour
from .writer import Writer

Point = tuple[float, float]
JPEG_QUALITY = 45


class Canvas:
    """Marks are drawn relative to `origin`, so that one painter can fill any panel of a figure."""

    def __init__(self, writer: Writer, region: Region | None, width: float, height: float) -> None:
        self.writer = writer
        self.rng = rng = writer.rng
        self.region = region
        self.width, self.height = width, height
        self.origin = (0.0, 0.0)
        self.family = rng.choice([writer.style.families.body, writer.style.families.display])
        self.size = min(writer.style.body.size * rng.uniform(0.6, 1.05), max(4.5, width / 16))
        self.ink = writer.style.body.colour
        self.pen = rng.uniform(0.3, 1.1)
        self.lettered = True  # when false, text is drawn as if turned into outlines
        self._marks: list[str] = []

    def some_colour(self, lightness: float = 0.45) -> str:
        saturation = 0.0 if self.writer.kind.register == "patent" else 0.65
        hue = self.writer.style.hue + self.rng.choice([0, 0, 0.1, 0.33, 0.5, 0.66])
        return colour(hue, lightness + self.rng.uniform(-0.12, 0.12), saturation)

    def _paint(self, fill: str | None, stroke: str | None) -> str:
        ink, mark = self.writer.codes.ink, Mark(self.region)
        outline = f' stroke="{ink(mark, stroke)}" stroke-width="{self.pen:.2f}"' if stroke else ""
        return f'fill="{ink(mark, fill) if fill else "none"}"{outline}'

    def _at(self, x: float, y: float) -> Point:
        return round(x + self.origin[0], 1), round(y + self.origin[1], 1)

    def path(self, points: Iterable[Point], stroke: str | None, fill: str | None = None, closed: bool = False) -> None:
        steps = "L".join("{} {}".format(*self._at(x, y)) for x, y in points)
        self._marks.append(f'<path d="M{steps}{"Z" if closed or fill else ""}" {self._paint(fill, stroke)}/>')

    def line(self, x0: float, y0: float, x1: float, y1: float, stroke: str | None = None) -> None:
        self.path([(x0, y0), (x1, y1)], stroke or self.ink)

    def rect(
        self, x: float, y: float, width: float, height: float, fill: str | None, stroke: str | None = None
    ) -> None:
        self.path([(x, y), (x + width, y), (x + width, y + height), (x, y + height)], stroke, fill, closed=True)

    def ellipse(
        self, x: float, y: float, across: float, down: float, fill: str | None, stroke: str | None = None
    ) -> None:
        x, y = self._at(x, y)
        self._marks.append(
            f'<ellipse cx="{x}" cy="{y}" rx="{across:.1f}" ry="{down:.1f}" {self._paint(fill, stroke)}/>'
        )

    def text(
        self,
        x: float,
        y: float,
        text: str,
        anchor: str = "middle",
        *,
        scale: float = 1.0,
        bold: bool = False,
        upright: bool = True,
        room: float = 1e3,
        ink: str | None = None,
    ) -> None:
        """Text centred on the height `y`, cut to `room` and kept inside the canvas, which would clip it."""
        size = self.size * scale
        while len(text) > 1 and text_width(text, size) * 1.15 > min(room, self.width if upright else self.height):
            text = text[:-1]
        x, y = self._at(x, y)
        if upright:
            length = text_width(text, size) * 1.15
            share = {"start": 0, "middle": 0.5, "end": 1}[anchor]
            x = min(max(x, length * share), self.width - length * (1 - share))
            y = min(max(y, size * 0.6), self.height - size * 0.6)
        if not self.lettered:
            if upright:
                self._outlines(x - length * share - self.origin[0], y - self.origin[1], text, size)
            return
        self._marks.append(
            f'<text transform="translate({x:.1f} {y:.1f}){"" if upright else " rotate(-90)"}" y="{size * 0.33:.1f}" '
            f'font-family="\'{self.family}\'" font-size="{size:.1f}" font-weight="{700 if bold else 400}" '
            f'text-anchor="{anchor}" {self._paint(ink or self.ink, None)}>{escape(text)}</text>'
        )

    def _outlines(self, x: float, y: float, text: str, size: float) -> None:
        for index, character in enumerate(text):
            left = x + index * size / 2
            if not character.isspace():
                corners = [(left, y + size / 3), (left + size / 5, y - size / 3), (left + size * 0.4, y + size / 3)]
                self.path(corners, None, self.ink)

    def image(self, x: float, y: float, width: float, height: float, image: Image.Image) -> None:
        data = io.BytesIO()
        image.resize(self.writer.codes.image_size(self.region, *image.size)).save(data, "JPEG", quality=JPEG_QUALITY)
        x, y = self._at(x, y)
        self._marks.append(
            f'<image x="{x}" y="{y}" width="{width - 0.1:.1f}" height="{height - 0.1:.1f}" preserveAspectRatio="none" '
            f'href="data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"/>'
        )

    def drawing(self, align: str = "center") -> Drawing:
        svg = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width:.1f}pt" height="{self.height:.1f}pt" '
            f'viewBox="0 0 {self.width:.1f} {self.height:.1f}" direction="ltr">{"".join(self._marks)}</svg>'
        )
        return Drawing(svg, self.width, self.height, align)
