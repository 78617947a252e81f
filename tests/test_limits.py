"""Files that would take the host down are refused before a parser acts on them."""

import base64
import io
import re
import subprocess
import sys
import zlib

import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pdfs import BACKENDS, PROSE, Maker, paragraph, text_of
from pikepdf import Name
from PIL import Image
from swelling import KINDS, deflated, saved, swelling, twice

import edgelayout
from edgelayout import _core

pytestmark = pytest.mark.slow

PACKED = {"object_stream_mode": pikepdf.ObjectStreamMode.generate}
ENCRYPTED = {"encryption": pikepdf.Encryption(owner="owner", user="")}
# In a process of its own with little memory, so that a page which gets past the guard fails only this test.
READER = """if True:
    import resource, sys, edgelayout
    edgelayout.open(sys.argv[3], backend=sys.argv[2])[0]
    size = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (size + 400_000_000,) * 2)
    with edgelayout.open(sys.argv[1], backend=sys.argv[2]) as pdf:
        print([len(page.words) or page.error[:20] for page in pdf.analyze().pages])
        try:
            pdf.render(1)
        except edgelayout.LimitError:
            print("refused")
"""
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")


def assert_only_its_page_is_refused(data, folder, backend="pdfium"):
    (folder / "swelling.pdf").write_bytes(data)
    (folder / "plain.pdf").write_bytes(Maker().page(paragraph(72, 100)).save())
    command = [sys.executable, "-c", READER, "swelling.pdf", backend, "plain.pdf"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=120)
    words = len(PROSE.split())
    assert (done.stdout, done.stderr) == (f"{[words, 'it is past the limit', words]}\nrefused\n", "")


@needs_linux
@pytest.mark.parametrize("kind", KINDS)
def test_a_page_that_swells_is_refused_and_costs_no_other(kind, tmp_path):
    assert_only_its_page_is_refused(swelling(kind), tmp_path)


@needs_linux
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("options", [PACKED, ENCRYPTED | PACKED], ids=["object streams", "encrypted"])
def test_neither_object_streams_nor_encryption_hide_it_from_any_back_end(options, backend, tmp_path):
    assert_only_its_page_is_refused(swelling("forms", **options), tmp_path, backend)


@needs_linux
def test_a_broken_table_or_an_unused_second_definition_does_not_hide_it(tmp_path):
    data = swelling("forms")
    assert_only_its_page_is_refused(data.replace(b"startxref", b"startxxxx"), tmp_path)
    with pikepdf.open(io.BytesIO(data)) as pdf:
        decoy = b"%d 0 obj <</Length 0>> stream\n\nendstream endobj\n" % pdf.pages[1].Contents.objgen[0]
    assert_only_its_page_is_refused(data.replace(b"startxref", decoy + b"startxref"), tmp_path)


@pytest.mark.parametrize("entries", [b"/Type/ObjStm/N 1/First 5", b"/Type/XRef/W[1 1 1]/Size 1"])
def test_a_file_whose_object_or_reference_stream_swells_is_refused(entries, backend):
    packed = twice(b" ", 200)[0]
    added = b"99 0 obj <<%s/Filter[/Fl/Fl]/Length %d>> stream\n%s\nendstream endobj\n" % (entries, len(packed), packed)
    with pytest.raises(edgelayout.LimitError, match="object stream"):
        edgelayout.open(Maker().page(paragraph(72, 100)).save() + added, backend=backend)


def test_a_file_whose_metadata_swells_is_refused():
    maker = Maker().page(paragraph(72, 100))
    maker.pdf.Root.Metadata = maker.pdf.make_stream(deflated(b" ", 200), Filter=Name.FlateDecode)
    with pytest.raises(edgelayout.LimitError, match="100 MB"):
        edgelayout.open(saved(maker))


def test_a_form_that_is_drawn_thousands_of_times_is_no_fault():
    maker = Maker()
    assert text_of(maker.page(paragraph(72, 100) + maker.form("9 9 1 1 re f") * 20_000).save()) == PROSE


@pytest.mark.parametrize("options", [{}, ENCRYPTED], ids=["plain", "encrypted"])
def test_a_false_count_of_pages_gives_the_real_ones(options, backend):
    maker = Maker().page(paragraph(72, 100)).page(paragraph(72, 100))
    data, found = re.subn(rb"/Count 2\b", b"/Count 100000", maker.save(**options))
    pages = edgelayout.analyze(data, backend=backend).pages
    assert (found, [len(page.words) for page in pages]) == (1, [len(PROSE.split())] * 2)


def test_pages_beyond_a_count_that_is_too_low_are_not_lost_in_silence():
    data = Maker().page(paragraph(72, 100)).page(paragraph(72, 100)).save().replace(b"/Count 2", b"/Count 1")
    assert [bool(page.error) for page in edgelayout.analyze(data).pages] == [False, True]


@given(
    st.lists(st.sampled_from([b"\0\0\0\0", b"ab", b"\xff"]) | st.binary(), min_size=1).map(b"".join), st.integers(1, 40)
)
def test_filters_undo_what_other_libraries_did(piece, times):
    data = (piece or b"a") * times
    assert _core.decode_ascii85(base64.a85encode(data, wrapcol=60) + b"~>", len(data)) == data
    assert _core.decode_ascii_hex(data.hex(" ").encode() + b">", len(data)) == data
    picture = Image.frombytes("L", (len(data), 1), data)
    for compression, decode in [
        ("packbits", _core.decode_run_length),
        ("tiff_lzw", lambda packed, most: _core.decode_lzw(packed, most, True)),
    ]:
        picture.save(buffer := io.BytesIO(), "TIFF", compression=compression)
        (start,), (size,) = (Image.open(buffer).tag_v2[tag] for tag in (273, 279))
        assert decode(buffer.getvalue()[start : start + size], len(data)) == data


def test_long_lzw_and_png_predictors_are_undone():
    picture = Image.radial_gradient("L").convert("RGB")
    picture.save(png := io.BytesIO(), "PNG")
    rows = zlib.decompressobj().decompress(png.getvalue().partition(b"IDAT")[2])
    assert _core.undo_png_predictor(rows, 3 * picture.width, 3) == picture.tobytes()
    picture.save(tiff := io.BytesIO(), "TIFF", compression="tiff_lzw", strip_size=1 << 30)
    assert _core.decode_lzw(tiff.getvalue()[8:], 1 << 30, True) == picture.tobytes()
