"""The PDF that is kept: true colours in place of the codes and, for a scan, an image over hidden text."""

import io
import random
import re
from collections.abc import Mapping, Sequence

import pikepdf
import pypdfium2 as pdfium

from export.data.pageset import LabelledRegion

from .ledger import Ledger
from .scanning import scan

SET_COLOUR = re.compile(rb"(?<![\w.])([\d.]+) ([\d.]+) ([\d.]+) (rg|RG|scn|SCN)\b")


def finish(
    coded: bytes, ledger: Ledger, keep: Mapping[int, Sequence[LabelledRegion]], scanner: random.Random | None
) -> bytes:
    """The pages at the positions in `keep`, with no trace of their labels. A `scanner` makes scans of them."""

    def true_colour(match: re.Match[bytes]) -> bytes:
        entry = ledger.decode(tuple(round(float(value) * 255) for value in match.groups()[:3]))
        if entry is None:
            return match[0]
        return b"".join(b"%.3f " % (value / 255) for value in bytes.fromhex(entry[1][1:])) + match[4]

    with pikepdf.open(io.BytesIO(coded)) as pdf:
        for index in reversed(range(len(pdf.pages))):
            if index not in keep:
                del pdf.pages[index]
        for page in pdf.pages:
            page.Contents.write(SET_COLOUR.sub(true_colour, page.Contents.read_bytes()))
        if scanner:
            with pdfium.PdfDocument(_saved(pdf)) as printed:
                for page, printed_page, index in zip(pdf.pages, printed, sorted(keep), strict=True):
                    scan(pdf, page, printed_page, keep[index], scanner)
        return _saved(pdf)


def _saved(pdf: pikepdf.Pdf) -> bytes:
    output = io.BytesIO()
    pdf.save(output, deterministic_id=True, fix_metadata_version=False)
    return output.getvalue()
