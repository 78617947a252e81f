"""Pages of prose with given formulas in it, as TeX, Typst and LibreOffice set them."""

import io
import random
import subprocess
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from pathlib import Path

import typst

from bench.random_formulas import Source

Pairs = Sequence[tuple[Source, Source]]  # a formula within a line, and a displayed one

OPENINGS = "The rows of the orchard are counted from the top of the slope", "On a clear night the cold air drains away"
# The words next to a formula are what a reader could take for a part of it.
BEFORE = "and we know that", "so we take the mean of", "and nothing is lost if", "as we saw for", "which leads to"
AFTER = (
    "holds on every night",
    "is true in spring",
    "at dawn",
    "in a dry year",
    "for a single tree",
    "of the last table",
)
CLOSING = "while the air is still, so that the yield of the whole field obeys"


def _paragraphs(pairs: Pairs) -> Iterator[tuple[str, Source, str, Source]]:
    choice = random.Random(len(pairs)).choice
    for inline, displayed in pairs:
        yield f"{choice(OPENINGS)}, {choice(BEFORE)} ", inline, f" {choice(AFTER)} {CLOSING}", displayed


def _converted(source: bytes, name: str, *commands: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(source)
        for command in commands:
            words = [word.format(folder=Path(folder).as_uri()) for word in command.split()]
            subprocess.run(words, cwd=folder, check=True, capture_output=True)
        return Path(folder, name).with_suffix(".pdf").read_bytes()


def with_typst(pairs: Pairs, font: str = "") -> bytes:
    """Its own font for mathematics, New Computer Modern, unless one of the system's is named."""
    head = '#set par(justify: true)\n#set math.equation(numbering: "(1)")\n'
    head += f'#show math.equation: set text(font: "{font}")\n' if font else ""
    body = "".join(f"{a}${inline.typst}${b}\n$ {shown.typst} $\n\n" for a, inline, b, shown in _paragraphs(pairs))
    return typst.compile(f"{head}{body}{OPENINGS[0]}.".encode(), ignore_system_fonts=not font)


def with_tex(pairs: Pairs, packages: str = "amssymb", commands: Sequence[str] = ("pdflatex page",)) -> bytes:
    head = rf"\batchmode\documentclass[11pt]{{article}}\usepackage{{amsmath,{packages}}}\sloppy"
    head += r"\addtolength\textwidth{6em}\addtolength\hoffset{-3em}\relpenalty=10000\binoppenalty=10000"
    body = "".join(
        f"{a}${inline.latex}${b}\n\\begin{{equation}}{shown.latex}\\end{{equation}}\n\n"
        for a, inline, b, shown in _paragraphs(pairs)
    )
    source = f"{head}\n\\begin{{document}}\n{body}{OPENINGS[0]}.\n\\end{{document}}\n"
    return _converted(source.encode(), "page.tex", *commands)


_ODF, _MEDIA = "urn:oasis:names:tc:opendocument:xmlns:", "application/vnd.oasis.opendocument."
_CONTENT = f"""<office:document-content xmlns:office="{_ODF}office:1.0" xmlns:text="{_ODF}text:1.0"
 xmlns:draw="{_ODF}drawing:1.0" xmlns:style="{_ODF}style:1.0" xmlns:fo="{_ODF}xsl-fo-compatible:1.0"
 xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:svg="{_ODF}svg-compatible:1.0"><office:automatic-styles>
<style:style style:name="centred" style:family="paragraph">
<style:paragraph-properties fo:text-align="center" fo:margin-top="8pt" fo:margin-bottom="8pt"/></style:style>
<style:style style:name="formula" style:family="graphic" style:parent-style-name="Formula">
<style:graphic-properties style:vertical-pos="middle" style:vertical-rel="text" draw:ole-draw-aspect="1"/></style:style>
</office:automatic-styles><office:body><office:text>{{}}</office:text></office:body></office:document-content>"""
_FRAME = """<draw:frame draw:style-name="formula" text:anchor-type="as-char">\
<draw:object xlink:href="{}" xlink:type="simple" xlink:show="embed" xlink:actuate="onLoad"/></draw:frame>"""
_MATH = """<math xmlns="http://www.w3.org/1998/Math/MathML"><semantics><mi>x</mi>\
<annotation encoding="StarMath 5.0">{}</annotation></semantics></math>"""
_SETTINGS = f"""<office:document-settings xmlns:office="{_ODF}office:1.0" xmlns:config="{_ODF}config:1.0"
 xmlns:ooo="http://openoffice.org/2004/office"><office:settings>
<config:config-item-set config:name="ooo:configuration-settings">
<config:config-item config:name="MathBaselineAlignment" config:type="boolean">true</config:config-item>
</config:config-item-set></office:settings></office:document-settings>"""


def with_libreoffice(pairs: Pairs) -> bytes:
    files = {"mimetype": f"{_MEDIA}text", "settings.xml": _SETTINGS}
    kinds = {"/": f"{_MEDIA}text", "content.xml": "text/xml", "settings.xml": "text/xml"}

    def frame(formula: Source) -> str:
        folder = f"formula-{len(kinds)}/"
        files[f"{folder}content.xml"], kinds[folder] = _MATH.format(escape(formula.starmath)), f"{_MEDIA}formula"
        return _FRAME.format(folder)

    body = "".join(
        f'<text:p>{a}{frame(inline)}{b}</text:p><text:p text:style-name="centred">{frame(shown)}</text:p>'
        for a, inline, b, shown in _paragraphs(pairs)
    )
    files["content.xml"] = _CONTENT.format(f"{body}<text:p>{OPENINGS[0]}.</text:p>")
    entries = "".join(f'<m:file-entry m:full-path="{path}" m:media-type="{kind}"/>' for path, kind in kinds.items())
    files["META-INF/manifest.xml"] = f'<m:manifest xmlns:m="{_ODF}manifest:1.0">{entries}</m:manifest>'
    with zipfile.ZipFile(package := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    command = "soffice -env:UserInstallation={folder}/profile --convert-to pdf page.odt"
    return _converted(package.getvalue(), "page.odt", command)


TYPESETTERS: dict[str, Callable[[Pairs], bytes]] = {
    "pdftex-computer-modern": with_tex,
    "pdftex-latin-modern": partial(with_tex, packages="amssymb,lmodern"),
    "pdftex-mathptmx": partial(with_tex, packages="amssymb,mathptmx"),
    "pdftex-txfonts": partial(with_tex, packages="txfonts"),
    "pdftex-newtx": partial(with_tex, packages="newtxtext,newtxmath"),
    "pdftex-mathpazo": partial(with_tex, packages="amssymb,mathpazo"),
    "dvips-computer-modern": partial(with_tex, commands=("latex page", "dvips page", "ps2pdf page.ps")),
    "luatex-latin-modern-math": partial(with_tex, packages="unicode-math", commands=("lualatex page",)),
    "typst-new-computer-modern": with_typst,
    "typst-termes": partial(with_typst, font="TeX Gyre Termes Math"),
    "libreoffice": with_libreoffice,
}
