"""A page whose text is not what the file was meant to say tells so."""

import base64
import random
import zlib

import pikepdf
import pytest
from pdfs import PROSE, Maker, paragraph, text
from pikepdf import Dictionary, Name
from swelling import last_form, saved

import edgelayout
from edgelayout.cli import main

CONTENT = (paragraph(72, 100) + paragraph(72, 200)).encode()
PACKED = zlib.compress(CONTENT)
WAIT = "Please wait... If this message is not eventually replaced by the proper contents, your viewer cannot show it."


def with_content(packed, place="page", **options):
    maker = Maker().page(paragraph(72, 100))
    form = last_form(maker, "")
    maker.page("/Form1 Do" if place == "form" else "")
    stream = form if place == "form" else maker.pdf.pages[1].Contents
    if place == "ascii":
        stream.write(base64.a85encode(packed) + b"~>", filter=[Name.ASCII85Decode, Name.FlateDecode])
    else:
        stream.write(packed, filter=Name.FlateDecode)
    return saved(maker, **options)


def flipped(data, bit):
    return data[: bit // 8] + bytes([data[bit // 8] ^ 1 << bit % 8]) + data[bit // 8 + 1 :]


def assert_every_format_says(document, words):
    for output in (document.to_markdown(), document.to_text(), document.to_html(), document.to_json()):
        assert words in output
        assert "text layer" not in output
    assert edgelayout.Document.from_json(document.to_json()) == document


@pytest.mark.parametrize("place", ["page", "form", "ascii"])
def test_no_flipped_bit_changes_the_text_in_silence(place):
    whole = edgelayout.analyze(with_content(PACKED, place)).pages[1]
    for bit in random.Random(0).sample(range(8 * len(PACKED)), 40):
        first, second = edgelayout.analyze(with_content(flipped(PACKED, bit), place), ocr=False).pages
        assert second.error or "damaged" in (second.notice or "") or second == whole
        assert (first.error, first.notice) == (None, None)


@pytest.mark.parametrize("packed", [flipped(PACKED, 8 * len(PACKED) - 1), PACKED[:-30]], ids=["checksum", "cut"])
def test_damaged_content_gives_what_can_be_read_and_a_notice(packed):
    document = edgelayout.analyze(with_content(packed))
    assert [word.text for word in document.pages[1].words][:20] == PROSE.split()[:20]
    assert_every_format_says(document, "content is damaged")


def test_damage_is_reported_by_every_back_end_and_under_encryption(backend):
    data = with_content(flipped(PACKED, 8 * len(PACKED) - 1), encryption=pikepdf.Encryption(owner="owner", user=""))
    page = edgelayout.analyze(data, backend=backend).pages[1]
    assert "damaged" in (page.notice or page.error)


def flushed(data):
    packer = zlib.compressobj()
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


@pytest.mark.parametrize(
    "packed",
    [PACKED[:-4], PACKED[:-4] + b"\r\n", PACKED[:-1], PACKED + b"\n\0", flushed(CONTENT)],
    ids=["no checksum", "a line break for it", "part of it", "padding", "flushed but not finished"],
)
def test_the_habits_of_writers_are_not_damage(packed):
    page = edgelayout.analyze(with_content(packed)).pages[1]
    assert (page.notice, page.error, len(page.words)) == (None, None, 2 * len(PROSE.split()))


def document_with(string, options=None, *, xfa=False, **catalog):
    maker = Maker().page(text(72, 100, string, 8))
    maker.pdf.attachments["data.txt"] = b"12 baskets"
    if xfa:
        catalog["AcroForm"] = Dictionary(Fields=[], XFA=maker.pdf.make_stream(b"<xdp:xdp/>"))
    for key, value in catalog.items():
        maker.pdf.Root[f"/{key}"] = value
    return maker.save(object_stream_mode=pikepdf.ObjectStreamMode.generate, **(options or {}))


@pytest.mark.parametrize("options", [{}, {"encryption": pikepdf.Encryption(owner="owner", user="")}])
@pytest.mark.parametrize(
    ("string", "entries", "words"),
    [
        ("Bitte warten", {"xfa": True, "NeedsRendering": True}, "XFA form, whose content was not read"),
        (WAIT, {"xfa": True}, "XFA form, whose content was not read"),
        ("Open this in Acrobat", {"Collection": Dictionary()}, "portfolio, whose documents were not read"),
    ],
)
def test_a_page_that_stands_in_for_the_document_says_so(string, entries, words, options, backend):
    assert_every_format_says(edgelayout.analyze(document_with(string, options, **entries), backend=backend), words)


@pytest.mark.parametrize("entries", [{}, {"xfa": True}, {"xfa": True, "NeedsRendering": False}])
def test_attachments_and_static_forms_get_no_notice(entries):
    assert edgelayout.analyze(document_with("Please wait to be seated", **entries)).pages[0].notice is None


def test_the_command_gives_the_notice_on_standard_error(tmp_path, capfd):
    (path := tmp_path / "form.pdf").write_bytes(document_with(WAIT, xfa=True, NeedsRendering=True))
    assert main([str(path)]) == 0
    assert ["XFA form" in stream for stream in capfd.readouterr()] == [True, True]
