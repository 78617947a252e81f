"""What marked content and links say about the text."""

import pytest
from pdfs import HEIGHT, Maker, annotation, first_page, text, text_of, width_of
from pikepdf import Dictionary, Name

from edgelayout import _core
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source


@pytest.mark.parametrize("backend", ["pdfium", "pdfminer"])
@pytest.mark.parametrize("mark", ["/Artifact BMC", "/Artifact <</Type /Pagination>> BDC /Span <</Lang (en)>> BDC EMC"])
@pytest.mark.parametrize("in_form", [False, True])
def test_text_that_is_marked_as_an_artifact_is_flagged(mark, in_form, backend):
    maker = Maker()
    header = maker.form(text(72, 40, "Orchard")) if in_form else text(72, 40, "Orchard")
    data = maker.page(f"{mark} {header} EMC /ArtifactLike BMC {text(72, 100, 'Pears')} EMC").save()
    spans = open_parser(read_source(data), None, backend).read(0).spans
    assert (spans["flags"] & _core.ARTIFACT).tolist() == [_core.ARTIFACT, 0]


@pytest.mark.parametrize(
    ("encoded", "expected"),
    [
        (b"\xa0", "€"),
        (b"\x95\xf3d\x9e", "Łódž"),
        (b"\x8dx\x84y\x8e", "“x—y”"),
        ("\ufeff€𝄞é".encode(), "€𝄞é"),
        ("\ufeff€".encode("utf-16-be"), "€"),
        ("\ufeff€".encode("utf-16-le"), "€"),
        (b"\xfe\xff\x00\x1bde\x00\x1b\x20\xac", "€"),
        (b"\xef\xbb\xbf\xe2\x82", "E"),
    ],
)
def test_actual_text_is_read_in_every_encoding(encoded, expected):
    content = f"BT /R 11 Tf 72 500 Td (fee 40 ) Tj /Span <</ActualText <{encoded.hex()}>>> BDC (E) Tj EMC ( due) Tj ET"
    assert text_of(Maker().page(content).save()) == f"fee 40 {expected} due"


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize(("shift", "linked"), [(0, "annual report"), (300, "Read it in the annual report before the")])
def test_a_wrapped_link_covers_its_quadrilaterals_if_they_are_in_its_rectangle(shift, linked, rotate, backend):
    start, end = 72 + width_of("Read it in the "), 72 + width_of("Read it in the annual")
    boxes = [(start, 290, end, 303), (72, 303, 72 + width_of("report"), 316)]
    quads = [n for x0, y0, x1, y1 in boxes for y in (y0, y1) for x in (x0, x1) for n in (x, HEIGHT - y - shift)]
    maker = Maker()
    action = Dictionary(S=Name.URI, URI="https://example.org/")
    link = annotation(maker, "Link", (72, 290, end, 316), QuadPoints=quads, A=action)
    content = text(72, 300, "Read it in the annual") + text(72, 313, "report before the")
    data = maker.page(content, Annots=[link], Rotate=rotate, CropBox=[20, 30, 600, 700]).save()
    runs = [run for region in first_page(data, backend=backend).regions for run in region.runs]
    assert [run.text for run in runs if run.link] == [linked]
