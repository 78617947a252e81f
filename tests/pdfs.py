"""Small PDFs for tests, written operator by operator. Positions are in points from the top left."""

import io
import textwrap
import zlib
from pathlib import Path

import pikepdf
from pikepdf import Array, Dictionary, Name
from reportlab.pdfbase.pdfmetrics import stringWidth

import edgelayout

CASES = Path(__file__).parent / "cases"
SAMPLE = Path(__file__).parents[1] / "docs" / "sample.pdf"
BACKENDS = ["pdfium", "pymupdf", "pdfminer"]
WIDTH, HEIGHT = 612, 792
FONTS = {"R": "Times-Roman", "B": "Helvetica-Bold", "S": "Helvetica", "M": "Courier"}
PROSE = (
    "The orchard on the north slope was planted in a wet spring, and its trees have leaned towards the valley ever "
    "since. Pickers start at the top row and work downhill, so that full baskets never have to be carried up. "
    "Most of the crop goes to the press behind the barn, where it is washed, milled and left to settle overnight."
)


def width_of(string, size=11, font="R"):
    return stringWidth(string, FONTS[font], size)


def text(x, y, string, size=11, font="R", before=""):
    codes = string if isinstance(string, bytes) else string.encode("cp1252")
    return f"q {before} BT /{font} {size} Tf 1 0 0 1 {x:.3f} {HEIGHT - y:.3f} Tm <{codes.hex()}> Tj ET Q\n"


def lines(x, y, strings, size=11, font="R", before=""):
    return [text(x, y + 1.25 * size * n, string, size, font, before) for n, string in enumerate(strings)]


def paragraph(x, y, string=PROSE, columns=95, **style):
    return "".join(lines(x, y, textwrap.wrap(string, columns), **style))


def rectangle(x0, y0, x1, y1):
    return f"{x0} {HEIGHT - y1} {x1 - x0} {y1 - y0} re"


def fill(x0, y0, x1, y1, color="1 g"):
    return f"q {color} {rectangle(x0, y0, x1, y1)} f Q\n"


def image(x0, y0, x1, y1, name="Photo"):
    return f"q {x1 - x0} 0 0 {y1 - y0} {x0} {HEIGHT - y1} cm /{name} Do Q\n"


class Maker:
    def __init__(self):
        self.pdf = pikepdf.new()
        fonts = {
            key: Dictionary(
                Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{name}"), Encoding=Name.WinAnsiEncoding
            )
            for key, name in FONTS.items()
        }
        self.resources = self.pdf.make_indirect(
            Dictionary(
                Font=Dictionary(**{key: self.pdf.make_indirect(font) for key, font in fonts.items()}),
                XObject=Dictionary(),
                Properties=Dictionary(),
                ExtGState=Dictionary(
                    Faint=Dictionary(ca=0.3), Clear=Dictionary(ca=0), Tint=Dictionary(BM=Name.Multiply)
                ),
            )
        )
        self.image("Photo", bytes([90, 120, 150, 180]), 2)

    def image(self, name, grey, columns, **entries):
        self.resources.XObject[f"/{name}"] = stream = self.pdf.make_stream(
            zlib.compress(grey),
            Subtype=Name.Image,
            Width=columns,
            Height=len(grey) // columns,
            ColorSpace=Name.DeviceGray,
            BitsPerComponent=8,
            Filter=Name.FlateDecode,
            **entries,
        )
        return stream

    def form(self, content, box=(0, 0, WIDTH, HEIGHT), **entries):
        """Returns the operator that draws it."""
        name = f"/Form{len(self.resources.XObject)}"
        self.resources.XObject[name] = self.pdf.make_stream(
            content.encode(), Type=Name.XObject, Subtype=Name.Form, BBox=Array(box), Resources=self.resources, **entries
        )
        return f" {name} Do\n"

    def font(self, key, advance, **entries):
        """A font of equal advances, whose glyphs are Helvetica's whatever it says that they mean."""
        self.resources.Font[f"/{key}"] = self.pdf.make_indirect(
            Dictionary(
                Type=Name.Font,
                Subtype=Name.Type1,
                BaseFont=Name(f"/Test{key}"),
                FirstChar=0,
                LastChar=255,
                Widths=Array([advance] * 256),
                FontDescriptor=Dictionary(
                    FontName=Name(f"/Test{key}"), Flags=32, Ascent=800, Descent=-200, FontBBox=[0, -200, 1000, 800]
                ),
                **entries,
            )
        )

    def unicode_font(self, glyphs, advance=500):
        """Adds the font U for these strings, and returns the function that encodes a sequence of them."""
        codes = dict(zip(sorted(set(glyphs) - {" "}), [*range(48, 127), *range(161, 256)], strict=False)) | {" ": 32}
        entries = "".join(
            f"1 beginbfchar <{n:02x}> <{g.encode('utf-16-be').hex()}> endbfchar\n" for g, n in codes.items()
        )
        cmap = f"begincmap 1 begincodespacerange <00> <ff> endcodespacerange\n{entries}endcmap"
        self.font("U", advance, Encoding=Name.WinAnsiEncoding, ToUnicode=self.pdf.make_stream(cmap.encode()))
        return lambda sequence: bytes(codes[glyph] for glyph in sequence)

    def layer(self, key, on):
        group = self.pdf.make_indirect(Dictionary(Type=Name.OCG, Name="Layer"))
        self.resources.Properties[f"/{key}"] = group
        if "/OCProperties" not in self.pdf.Root:
            self.pdf.Root.OCProperties = Dictionary(OCGs=[], D=Dictionary(OFF=[]))
        self.pdf.Root.OCProperties.OCGs.append(group)
        if not on:
            self.pdf.Root.OCProperties.D.OFF.append(group)
        return group

    def page(self, content, **entries):
        page = self.pdf.add_blank_page(page_size=(WIDTH, HEIGHT))
        page.Contents, page.Resources = self.pdf.make_stream(content.encode()), self.resources
        for key, value in entries.items():
            page.obj[f"/{key}"] = value
        return self

    def save(self, **options):
        self.pdf.save(buffer := io.BytesIO(), **options)
        return buffer.getvalue()


def one_page(content, **entries):
    return Maker().page(content, **entries).save()


def first_page(data, **options):
    return edgelayout.analyze(data, **options).pages[0]


def words_of(data, **options):
    return [word.text for word in first_page(data, **options).words]


def text_of(data, **options):
    """The body text, on one line."""
    return " ".join(edgelayout.analyze(data, **options).to_text().split())


def annotation(maker, subtype, box, appearance=None, **entries):
    """Its appearance is drawn in the page's coordinates."""
    rect = [box[0], HEIGHT - box[3], box[2], HEIGHT - box[1]]
    if appearance:
        stream = maker.pdf.make_stream(appearance.encode(), Subtype=Name.Form, BBox=rect, Resources=maker.resources)
        entries["AP"] = Dictionary(N=stream)
    return maker.pdf.make_indirect(Dictionary(Type=Name.Annot, Subtype=Name(f"/{subtype}"), Rect=rect, **entries))
