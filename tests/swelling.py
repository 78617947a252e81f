"""Small files whose second page unpacks to far more than a host can hold. Their first and last pages are ordinary."""

import struct
import zlib
from functools import cache

import pikepdf
from pdfs import Maker, image, paragraph, text
from pikepdf import Array, Dictionary, Name

SQUARE = b"9 9 1 1 re f\n"
FLATE = Name.FlateDecode


@cache
def deflated(piece, megabytes):
    """Made by repeating one megabyte's blocks, which is quick."""
    packer, plain = zlib.compressobj(), piece * (1_000_000 // len(piece))
    first, again = (packer.compress(plain) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2))
    return first + again * (megabytes - 1)


def lzw(megabytes):
    """Spaces. Each code is one longer than the last, and then the longest is repeated."""
    codes = [256, 32, *range(258, 4095), *[4094] * (megabytes * 260)]
    bits = "".join(f"{code:0{min(12, max(9, (257 + at).bit_length()))}b}" for at, code in enumerate(codes))
    return int(bits + "0" * (-len(bits) % 8), 2).to_bytes(-(-len(bits) // 8))


def stream(maker, data, filters=FLATE, **entries):
    return maker.pdf.make_stream(data, Filter=filters, **entries)


def multiplied(maker, content="9 9 1 1 re f", spelling=lambda operator: operator):
    for _ in range(8):
        content = spelling(maker.form(content)) * 10
    return content


def contents(maker, *streams):
    maker.page("", Contents=Array(streams))


def font_with(maker, content=b"", **entries):
    maker.font("F", 500, **entries)
    if content:
        maker.resources.Font.F.FontDescriptor.FontFile = stream(maker, content)
    maker.page(text(72, 100, "a", font="F"))


def type3(maker, name, glyph):
    maker.resources.Font[f"/{name}"] = maker.pdf.make_indirect(
        Dictionary(
            Type=Name.Font,
            Subtype=Name.Type3,
            FontBBox=[0, 0, 1, 1],
            FontMatrix=[1, 0, 0, 1, 0, 0],
            FirstChar=97,
            LastChar=97,
            Widths=[0],
            Encoding=Dictionary(Differences=[97, Name.a]),
            CharProcs=Dictionary(a=maker.pdf.make_stream(f"0 0 d0 {glyph}".encode())),
            Resources=maker.resources,
        )
    )
    return f"BT /{name} 1 Tf ({'a' * 300}) Tj ET"


def pattern(maker, name, cell):
    maker.resources.Pattern = maker.resources.get("/Pattern", Dictionary())
    maker.resources.Pattern[f"/{name}"] = maker.pdf.make_stream(
        cell.encode(),
        PatternType=1,
        PaintType=1,
        TilingType=1,
        BBox=[0, 0, 99, 99],
        XStep=99,
        YStep=99,
        Resources=maker.resources,
    )
    return f"/Pattern cs /{name} scn " + "0 0 99 99 re f " * 300


def nested(maker, kind):
    content = "0 0 1 1 re f"
    for name in "ABCD":
        content = kind(maker, name, content)
    maker.page(content)


def last_form(maker, content):
    return maker.resources.XObject[maker.form(content).split()[0]]


def appearance(maker):
    looks = Dictionary(N=last_form(maker, multiplied(maker)))
    maker.page("", Annots=[Dictionary(Subtype=Name.Stamp, Rect=[0, 0, 99, 99], AP=looks)])


def soft_mask(maker):
    maker.resources.ExtGState.Masked = Dictionary(SMask=Dictionary(S=Name.Alpha, G=last_form(maker, multiplied(maker))))
    maker.page("/Masked gs 0 0 99 99 re f")


def picture(maker, data, filters=FLATE, side=2, space=Name.DeviceGray):
    maker.resources.XObject.Large = stream(
        maker, data, filters, Subtype=Name.Image, Width=side, Height=side, BitsPerComponent=8, ColorSpace=space
    )
    maker.page(image(0, 0, 612, 792, "Large"))


def twice(piece, megabytes):
    return zlib.compress(deflated(piece, megabytes)), [FLATE, FLATE]


RANGES = b"100 beginbfrange " + b"<0000> <ffff> <0000> " * 100 + b"endbfrange "
JPX = b"\xff\x4f\xff\x51" + struct.pack(">HH8IH", 41, 0, 40_000, 40_000, 0, 0, 40_000, 40_000, 0, 0, 1) + bytes(20)
INLINE = b"BI /W 1 /H 1 /BPC 8 /CS /G /F /Fl ID %s EI"

KINDS = {
    "chained filters": lambda m: contents(m, stream(m, *twice(SQUARE, 900))),
    "flate": lambda m: contents(m, stream(m, deflated(b" ", 900))),
    "many shapes": lambda m: contents(m, stream(m, deflated(SQUARE, 60))),
    "one long path": lambda m: contents(m, stream(m, deflated(b"re ", 30))),
    "saved states": lambda m: contents(m, stream(m, deflated(b"q ", 30))),
    "nested clips": lambda m: m.page("0 0 m 600 1 l 9 700 l W n 9 9 1 1 re f " * 12_000),
    "nested marks": lambda m: contents(m, stream(m, deflated(b"/A BMC ", 1))),
    "one long array": lambda m: contents(m, m.pdf.make_stream(b"["), stream(m, deflated(b"0 ", 60))),
    "long strings": lambda m: contents(m, stream(m, deflated(b"(%s) Tj " % (b"a" * 9999), 60))),
    "lzw": lambda m: contents(m, stream(m, lzw(900), Name.LZWDecode)),
    "run length": lambda m: contents(m, stream(m, b"\x81 " * 1_000_000, Name.RunLengthDecode)),
    "one stream many times": lambda m: contents(m, *[stream(m, deflated(SQUARE, 1))] * 5000),
    "forms": lambda m: m.page(multiplied(m)),
    "empty forms": lambda m: m.page(multiplied(m, "")),
    "forms by other spellings": lambda m: m.page(
        multiplied(m, spelling=lambda s: s.replace("/F", "/#46").replace(" Do", "%\nDo"))
    ),
    "appearance": appearance,
    "soft mask": soft_mask,
    "forms in a pattern": lambda m: m.page(pattern(m, "P", multiplied(m))),
    "forms in a glyph": lambda m: m.page(type3(m, "T", multiplied(m))),
    "patterns in patterns": lambda m: nested(m, pattern),
    "glyphs in glyphs": lambda m: nested(m, type3),
    "font": lambda m: font_with(m, deflated(b"\0", 900)),
    "to unicode": lambda m: font_with(m, ToUnicode=stream(m, *twice(b" ", 900))),
    "ranges": lambda m: font_with(m, ToUnicode=m.pdf.make_stream(RANGES * 50)),
    "image": lambda m: picture(m, deflated(b"\0", 900), side=30_000),
    "chained image": lambda m: picture(m, twice(b"\0", 900)[0], [FLATE, FLATE, Name.DCTDecode]),
    "jpeg 2000": lambda m: picture(m, JPX, Name.JPXDecode),
    "profile": lambda m: picture(m, zlib.compress(bytes(4)), space=[Name.ICCBased, stream(m, *twice(b"\0", 900), N=1)]),
    "inline image": lambda m: contents(m, m.pdf.make_stream(INLINE % deflated(b"\0", 900))),
}


def saved(maker, **options):
    """With each stream as it was given."""
    if "encryption" not in options:
        options["stream_decode_level"] = pikepdf.StreamDecodeLevel.none
    return maker.save(compress_streams=False, fix_metadata_version=False, **options)


def swelling(kind, **options):
    maker = Maker().page(paragraph(72, 100))
    KINDS[kind](maker)
    return saved(maker.page(paragraph(72, 100)), **options)
