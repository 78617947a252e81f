import contextlib
import dataclasses
import io
import json
import pickle
import shutil
import sys
import threading

import pikepdf
import pymupdf
import pytest
from pdfs import CASES, PROSE, SAMPLE, Maker, one_page, paragraph, text, text_of

import edgelayout
from edgelayout import Label
from edgelayout.models import WEIGHTS

THREE_PAGES = CASES / "running_headers.pdf"


def test_the_sample_has_its_regions_in_reading_order():
    page = edgelayout.analyze(SAMPLE).pages[0]
    labels = [region.label for region in page.regions]
    assert (labels[0], labels[-1]) == (Label.PAGE_HEADER, Label.PAGE_FOOTER)
    assert set(labels) == set(Label)
    assert all(0 <= region.score <= 1 for region in page.regions)
    assert page.words[0].role is None


@pytest.mark.parametrize("name", ["with space [1] (2).pdf", "отчёт 報告 تقرير.pdf", "no-suffix"])
def test_a_path_may_have_any_name(name, tmp_path):
    shutil.copy(SAMPLE, tmp_path / name)
    assert edgelayout.analyze(tmp_path / name) == edgelayout.analyze(str(tmp_path / name)) == edgelayout.analyze(SAMPLE)


@pytest.mark.parametrize("kind", [bytes, bytearray, memoryview, io.BytesIO])
def test_bytes_and_streams_give_what_the_path_gives(kind):
    assert edgelayout.analyze(kind(SAMPLE.read_bytes())) == edgelayout.analyze(SAMPLE)


def test_a_stream_stays_open_and_where_it_was():
    with SAMPLE.open("rb") as stream:
        stream.seek(100)
        assert edgelayout.analyze(stream) == edgelayout.analyze(SAMPLE)
        assert stream.tell() == 100


@pytest.mark.parametrize("source", [None, 7, io.StringIO("%PDF-")])
def test_a_source_of_another_type_is_refused(source):
    with pytest.raises(TypeError, match="binary mode"):
        edgelayout.analyze(source)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.pdf"):
        edgelayout.analyze(tmp_path / "gone.pdf")


@pytest.mark.parametrize(
    ("name", "password", "message"),
    [
        ("empty.pdf", None, "is empty"),
        ("not_a_pdf.pdf", None, "is not a PDF"),
        ("truncated.pdf", None, "is cut short"),
        ("encrypted_no_password.pdf", None, "is encrypted. Pass password"),
        ("encrypted_no_password.pdf", "guess", "is wrong"),
    ],
)
def test_each_kind_of_bad_file_has_its_own_message(name, password, message, backend):
    with pytest.raises(edgelayout.PdfError, match=message):
        edgelayout.analyze(CASES / name, password=password, backend=backend)


@pytest.mark.parametrize("revision", [4, 6])
@pytest.mark.parametrize(("user", "given"), [("", None), ("", "needless"), ("süß", "süß")])
def test_encrypted_files_open(revision, user, given, backend):
    data = Maker().page(paragraph(72, 100)).save(encryption=pikepdf.Encryption(owner="owner", user=user, R=revision))
    assert text_of(data, password=given, backend=backend) == PROSE


@pytest.mark.parametrize(
    ("revision", "stored", "typed"),
    [
        *((revision, "5€ Œuvre", "5€ Œuvre") for revision in (2, 3, 4, 6)),
        *((revision, "café€", "cafe\u0301€") for revision in (3, 4, 6)),
        (6, "cafe\u0301", "café"),
        (6, "fine day", "ﬁne\u00a0d\u00aday"),
    ],
)
def test_a_right_password_opens_however_it_is_spelled(revision, stored, typed, backend):
    is_new = revision >= 4
    encryption = pikepdf.Encryption(owner="owner", user=stored, R=revision, aes=is_new, metadata=is_new)
    data = Maker().page(paragraph(72, 100)).save(encryption=encryption)
    with edgelayout.open(data, password=typed, backend=backend) as pdf:
        assert len(pdf.analyze().pages[0].words) == len(PROSE.split())
        assert pdf.render(0, dpi=20).min() < 255
    with pytest.raises(edgelayout.PasswordError, match="is wrong"):
        edgelayout.open(data, password="пароль€\x07", backend=backend)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"HTTP/1.1 200 OK\r\n" * 200 + data,
        lambda data: data + b"\0" * 5000,
        lambda data: data.replace(b"startxref", b"startxxxx"),
        lambda data: data.replace(b"00000 n", b"00000 x"),
        lambda data: data[: data.index(b"\nxref")],
    ],
    ids=["a long prefix", "padding", "no startxref", "a broken table", "no table or trailer"],
)
def test_files_that_viewers_repair_open(damage):
    assert text_of(damage(one_page(paragraph(72, 100)))) == PROSE


@pytest.mark.parametrize("linearize", [False, True])
def test_a_download_that_broke_off_never_loses_a_page_in_silence(linearize):
    maker = Maker()
    for _ in range(4):
        maker.page(paragraph(72, 100))
    data = maker.save(linearize=linearize)
    for end in range(20, len(data), 37):
        with contextlib.suppress(edgelayout.DamagedPdfError):
            pages = edgelayout.analyze(data[:end]).pages
            assert [bool(page.error) or len(page.words) == len(PROSE.split()) for page in pages] == [True] * 4


def test_a_page_is_the_same_however_it_is_asked_for():
    whole = edgelayout.analyze(THREE_PAGES).pages
    assert edgelayout.analyze(THREE_PAGES, pages=[2, 0]).pages == (whole[2], whole[0])
    with edgelayout.open(THREE_PAGES) as pdf:
        assert (len(pdf), pdf[-1], tuple(pdf)) == (3, whole[2], whole)


@pytest.mark.parametrize("index", [3, -4])
def test_a_page_out_of_range_is_refused_before_any_work(index):
    with pytest.raises(edgelayout.PageRangeError, match="from 0 to 2"):
        edgelayout.analyze(THREE_PAGES, pages=[0, index], progress=lambda *_: pytest.fail("a page was analysed"))


def test_progress_counts_pages():
    calls = []
    edgelayout.analyze(THREE_PAGES, progress=lambda *call: calls.append(call))
    assert calls == [(1, 3), (2, 3), (3, 3)]


def test_pages_arrive_as_they_are_ready_and_cancelling_stops_before_the_next():
    cancel, ready = threading.Event(), []
    with pytest.raises(edgelayout.CancelledError):
        edgelayout.analyze(THREE_PAGES, on_page=lambda page: (ready.append(page), cancel.set()), cancel=cancel)
    assert ready == [edgelayout.analyze(THREE_PAGES).pages[0]]


def test_a_point_leads_to_its_word_and_region():
    page = edgelayout.analyze(SAMPLE).pages[0]
    region = next(region for region in page.regions if region.text.startswith("Cold air"))
    x0, y0, x1, y1 = region.words[2].bbox
    assert page.word_at((x0 + x1) / 2, (y0 + y1) / 2) == region.words[2]
    assert page.region_at((x0 + x1) / 2, (y0 + y1) / 2) == region
    assert page.word_at(1, 1) is page.region_at(1, 1) is None


def test_a_part_of_a_page_renders_as_that_part_of_the_whole(backend):
    with edgelayout.open(CASES / "rotate_90.pdf", backend=backend) as pdf:
        part, whole = pdf.render(0, 144, (70, 80, 270, 180)), pdf.render(0, 144)
    assert abs(part.astype(int) - whole[160:360, 140:540]).mean() < 1


def test_results_are_immutable_picklable_and_outlive_the_file(backend):
    with edgelayout.open(SAMPLE, backend=backend) as pdf:
        page = pdf[0]
    with pytest.raises(ValueError, match="closed"):
        pdf[0]
    assert pickle.loads(pickle.dumps(page)) == page
    assert hash(page) == hash(pickle.loads(pickle.dumps(page)))
    words = page.regions[1].words
    assert [words[i] for i in range(len(words))] == list(words) == [*words[:-1], words[-1]]
    with pytest.raises(dataclasses.FrozenInstanceError):
        page.regions[0].text = ""


def damaged_in_the_middle(how):
    maker = Maker()
    for word in ("first", "second", "third"):
        maker.page(paragraph(72, 100, f"{word} {PROSE}"))
    if how == "content":
        maker.pdf.pages[1].Contents.write(b"not deflated at all", filter=pikepdf.Name.FlateDecode)
        return maker.save(stream_decode_level=pikepdf.StreamDecodeLevel.none, compress_streams=False)
    if how == "image":
        maker.pdf.pages[1].Contents.write(b"612 0 0 792 0 0 cm /Gone Do")
        maker.pdf.pages[1].Resources = pikepdf.Dictionary()
        return maker.save()
    data = maker.save()
    with pikepdf.open(io.BytesIO(data)) as saved:
        reference = b" %d 0 R" % saved.pages[1].objgen[0]
    return data.replace(reference, b" 0 0 R".ljust(len(reference)))


@pytest.mark.parametrize("how", ["content", "image", "page object"])
def test_one_unreadable_page_costs_no_other_and_is_reported_in_every_output(how):
    data = damaged_in_the_middle(how)
    document = edgelayout.analyze(data)
    assert [bool(page.error) for page in document.pages] == [False, True, False]
    for output in (document.to_text(), document.to_markdown()):
        assert output.index("first") < output.index("Page 2 cannot be read") < output.index("third")
    assert "Page 2 cannot be read" in document.pages[1]._repr_svg_()
    assert json.loads(document.to_json())["pages"][1]["error"]
    with pytest.raises(edgelayout.DamagedPdfError, match="Page 2"):
        edgelayout.analyze(data, pages=[1])


@pytest.mark.parametrize("backend", ["pdfium", "pdfminer"])
def test_forms_are_read_up_to_the_stated_depth_and_refused_past_it(backend):
    def nested(depth):
        maker, content = Maker(), paragraph(72, 100)
        for _ in range(depth):
            content = maker.form(content)
        return maker.page(content).save()

    assert text_of(nested(32), backend=backend) == PROSE
    with pytest.raises(edgelayout.LimitError, match="32 forms"):
        edgelayout.analyze(nested(33), backend=backend)


def test_too_many_glyphs_or_shapes_are_refused():
    row = "x " * 250
    with pytest.raises(edgelayout.LimitError, match="1,000,000 glyphs"):
        edgelayout.analyze(one_page("".join(text(5, 5 + n / 6, row, 0.15) for n in range(4010))))
    with pytest.raises(edgelayout.LimitError, match="1,000,000 shapes"):
        edgelayout.analyze(one_page(("9 9 m 20 9 l " * 1001 + "S ") * 1000))


def test_too_many_pixels_are_refused(backend):
    with edgelayout.open(SAMPLE, backend=backend) as pdf, pytest.raises(edgelayout.LimitError, match="pixels"):
        pdf.render(0, dpi=2000)


@pytest.mark.parametrize("option", [{"model": "nothing"}, {"runtime": "nothing"}, {"device": "nothing"}])
def test_an_unknown_model_runtime_or_device_is_an_error(option):
    with pytest.raises(edgelayout.ModelError, match="nothing"):
        edgelayout.analyze(SAMPLE, **option)


@pytest.mark.parametrize(
    ("file", "change", "message"),
    [
        (
            "manifest.json",
            lambda data: data.replace(b'"feature_version": ', b'"feature_version": 9'),
            "feature_version",
        ),
        ("manifest.json", lambda data: data.replace(b'"caption",', b""), "does not fit"),
        ("manifest.json", lambda data: b"[]", "not a model manifest"),
        ("model.onnx", lambda data: data[:1000], "cannot be loaded"),
    ],
)
def test_a_model_folder_is_checked_on_load(file, change, message, tmp_path):
    folder = shutil.copytree(WEIGHTS / "glam", tmp_path / "model")
    (folder / file).write_bytes(change((folder / file).read_bytes()))
    with pytest.raises(edgelayout.ModelError, match=message):
        edgelayout.analyze(SAMPLE, model=folder)


def test_a_model_folder_stored_in_format_version_1_runs():
    data = one_page(
        text(72, 230, "Harvest", 15, "B") + paragraph(72, 255) + text(72, 340, "Harvest", 15, "B") + paragraph(72, 365)
    )
    page = edgelayout.analyze(data, model=CASES.parent / "stored" / "model-1").pages[0]
    assert [region.label for region in page.regions] == ["section-header", "prose"] * 2


def test_a_missing_back_end_names_its_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "edgelayout.pdf.pymupdf", raising=False)
    monkeypatch.setitem(sys.modules, "pymupdf", None)
    with pytest.raises(edgelayout.MissingExtraError, match=r"edgelayout\[pymupdf\]"):
        edgelayout.analyze(SAMPLE, backend="pymupdf")


@pytest.mark.parametrize("name", ["plain.pdf", "rotate_90.pdf", "form_fields.pdf", "ocr_layer.pdf"])
def test_an_open_pymupdf_document_is_read_and_left_unchanged(name):
    with pymupdf.open(CASES / name) as document:
        assert edgelayout.analyze(document, backend="pymupdf") == edgelayout.analyze(CASES / name, backend="pymupdf")
        assert not document.is_closed
        assert not document.is_dirty


def test_a_cancelled_analysis_reads_no_further_page_of_its_batch(monkeypatch):
    maker, cancel, read = Maker(), threading.Event(), []
    for _ in range(5):
        maker.page(text(72, 100, "Harvest"))

    def read_and_cancel(parser, index):
        read.append(index)
        cancel.set()
        return parser.read(index)

    monkeypatch.setattr(edgelayout.pipeline, "read_content", read_and_cancel)
    with pytest.raises(edgelayout.CancelledError):
        edgelayout.analyze(maker.save(), cancel=cancel)
    assert read == [0]
