"""Scans for tests: pages drawn as images, and an OCR engine that needs no network."""

import io

import numpy as np
from pdfs import HEIGHT, WIDTH, Maker, image
from PIL import Image

import edgelayout

DPI = 144


def drawn(source, box=None, dpi=DPI):
    with edgelayout.open(source) as pdf:
        return Image.fromarray(pdf.render(0, dpi, box))


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **{"dpi": (DPI, DPI)} | options)
    return file.getvalue()


def turned(picture, degrees):
    """Clockwise."""
    return picture.rotate(-degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def scanned_pdf(picture, over="", maker=None):
    """A page that shows the picture, with the operators `over` it."""
    maker = maker or Maker()
    maker.image("Scan", picture.convert("L").tobytes(), picture.width)
    return maker.page(image(0, 0, WIDTH, HEIGHT, "Scan") + over).save()


class Copyist:
    """An engine that knows one PDF page by heart, and like many can read it only upright."""

    def __init__(self, source):
        self.page, self.calls = edgelayout.analyze(source).pages[0], 0
        self._looks = self._thumbnail(drawn(source))

    def __call__(self, pixels):
        self.calls += 1
        picture = Image.fromarray(pixels)
        # Turning leaves a rim around the page.
        left, top = (picture.width - WIDTH * DPI / 72) / 2, (picture.height - HEIGHT * DPI / 72) / 2
        looks = self._thumbnail(picture.crop((left, top, picture.width - left, picture.height - top)))
        if not looks.any() or np.corrcoef(looks, self._looks)[0, 1] < 0.9:
            return []
        return [(word.text, np.multiply(word.bbox, DPI / 72) + [left, top] * 2) for word in self.page.words]

    @staticmethod
    def _thumbnail(picture):
        return 255 - np.asarray(picture.convert("L").resize((60, 80), Image.Resampling.BOX), float).ravel()


def unmappable(content):
    """A page on which the font R looks as always, but has no meaning."""
    maker = Maker()
    cmap = b"begincmap 1 begincodespacerange <00> <ff> endcodespacerange 94 beginbfchar "
    cmap += b"".join(b"<%02x> <fffd> " % code for code in range(33, 127)) + b"endbfchar endcmap"
    maker.resources.Font.R.ToUnicode = maker.pdf.make_stream(cmap)
    return maker.page(content).save()
