"""The PDF that is kept: true colours in place of the codes and, for a scan, an image over hidden text."""

import io
import random
import re
from collections.abc import Sequence

import pikepdf
import pypdfium2 as pdfium

from export.data.content import PageContent
from export.data.pageset import LabelledPage

from .marks import ColourCodes
from .scanning import scan

SET_COLOUR = re.compile(rb"(?<![\w.])([\d.]+) ([\d.]+) ([\d.]+) (rg|RG|scn|SCN)\b")


def finish(
    coded: bytes,
    codes: ColourCodes,
    contents: Sequence[PageContent],
    kept: Sequence[LabelledPage],
    scanner: random.Random | None,
) -> bytes:
    """The kept pages, with no trace of their labels. A `scanner` makes scans of them.

    A dropped page before a kept one becomes blank, so that every page keeps its number.
    """

    def true_colour(match: re.Match[bytes]) -> bytes:
        entry = codes.entries.get(tuple(round(float(value) * 255) for value in match.groups()[:3]))
        if entry is None:
            return match[0]
        return b"".join(b"%.3f " % (value / 255) for value in bytes.fromhex(entry[1][1:])) + match[4]

    regions = {page["page"]: page["regions"] for page in kept}
    with pikepdf.open(io.BytesIO(coded)) as pdf:
        del pdf.pages[max(regions) + 1 :]
        for index, page in enumerate(pdf.pages):
            if index not in regions:
                page.Contents, page.Resources = pdf.make_stream(b""), pikepdf.Dictionary()
            forms = (item for item in page.Resources.get("/XObject", {}).values() if item.Subtype == "/Form")
            for stream in (page.Contents, *forms):
                stream.write(SET_COLOUR.sub(true_colour, stream.read_bytes()))
        if scanner:
            with pdfium.PdfDocument(_saved(pdf)) as printed:
                for index in regions:
                    scan(pdf, pdf.pages[index], printed[index], contents[index].words, regions[index], scanner)
        return _saved(pdf)


def _saved(pdf: pikepdf.Pdf) -> bytes:
    output = io.BytesIO()
    pdf.save(output, deterministic_id=True, fix_metadata_version=False)
    return output.getvalue()
