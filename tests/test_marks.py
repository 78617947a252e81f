"""What marked content and annotations say about the text."""

import pytest
from pdfs import Maker, text

from edgelayout import _core
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import File


@pytest.mark.parametrize("backend", ["pdfium", "pdfminer"])
@pytest.mark.parametrize("mark", ["/Artifact BMC", "/Artifact <</Type /Pagination>> BDC /Span <</Lang (en)>> BDC EMC"])
@pytest.mark.parametrize("in_form", [False, True])
def test_text_that_is_marked_as_an_artifact_is_flagged(mark, in_form, backend):
    maker = Maker()
    header = maker.form(text(72, 40, "Orchard")) if in_form else text(72, 40, "Orchard")
    data = maker.page(f"{mark} {header} EMC /ArtifactLike BMC {text(72, 100, 'Pears')} EMC").save()
    spans = open_parser(File(data=data, name="test"), None, backend).read(0).spans
    assert (spans["flags"] & _core.ARTIFACT).tolist() == [_core.ARTIFACT, 0]
