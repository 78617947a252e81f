import copy
import gc
import io
import json
import pickle
import struct
import sys
import zlib
from dataclasses import replace
from functools import partial
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import CASES, PROSE, SAMPLE
from regions import document_of, region

import edgelayout
from edgelayout import Bookmark, Box, Cell, Document, Label, Page, Place, Run, Table
from edgelayout.formats.formulas import is_safe
from edgelayout.formats.stored import packed
from edgelayout.results import Destination, Link, Metadata, Tag
from edgelayout.results.formula import Formula
from edgelayout.structure import body

STORED = Path(__file__).parent / "stored"
HEAD = packed.SIGNATURE + struct.pack("<I", packed.VERSION)
SQUARE = Formula("x²", "x^{2}", "<math><msup><mi>x</mi><mn>2</mn></msup></math>")


def with_everything():
    box = Box(72.0, 500.0, 90.0, 510.0)
    styles = [Run(f"{name} ", **{name: True}) for name in ("bold", "italic", "code", "subscript", "struck")]
    links = [Run("web ", link="https://example.org/"), Run("here ", target=Destination(1, None, 80.5))]
    runs = [*styles, *links, Run(SQUARE.text, formula=SQUARE), Run(" and frost"), Run("1", superscript=True)]
    cells = [
        Cell(0, 0, "Steps", box, is_header=True, page=0),
        Cell(1, 0, "• Wash\n• Mill", box, styled=(Run("• Wash\n• Mill", bold=True),), page=0, depths=(1, 1)),
        Cell(2, 0, "", page=0, pictures=(Place(0, box),)),
    ]
    regions = [
        replace(region(Label.SECTION_HEADER, "Soil", y=100), tag=Tag(Label.SECTION_HEADER, 2, 5)),
        replace(region(Label.TEXT, runs, lines=2), panel=1, corrected=True, in_image=True),
        replace(region(Label.PICTURE, "", y=400), alt_text="A pear"),
        region(Label.TABLE, "Steps\n• Wash\n• Mill", y=500, lines=3, table=Table(cells)),
        region(Label.FOOTNOTE, [Run("1", superscript=True), Run(" In May.")], y=700, size=8),
        region(Label.PAGE_FOOTER, "7", y=760),
    ]
    first = Page(
        0, 612, 792, tuple(regions), label="vii", links=(Link(box, "mailto:a@b.org"), Link(box, None, 1, 0, 9))
    )
    scan = Page(1, 612, 792, (region("stamp", "Paid 😀"),), needs_ocr=True, notice="It is faint.", angle=1.5)
    metadata = Metadata("Orchard", ("A. Smith",), "en-GB")
    return Document(
        (first, scan, Page(2, 0, 0, (), error="it is damaged")), [Bookmark("Soil", 2, 0)], metadata=metadata
    )


def parsed(content):
    line, _, attached = content.partition(b"\n")
    return json.loads(line), attached


def deflated(frame, attached):
    return zlib.compress(json.dumps(frame).encode() + b"\n" + attached, 0)


def frames_of(data):
    """Each frame's JSON, and the bytes after it. Of pages, it is the inner frame, which has them whole."""
    frames = []
    for content in map(packed._inflated, packed._frames(io.BytesIO(data[len(HEAD) :]).read)):
        whole = packed._parsed(content).get("whole")
        frames.append(parsed(packed._inflated(whole) if whole else content))
    return frames


def file_of(frames):
    """An edited frame of whole pages serves as the outer one too."""
    contents = []
    for frame, attached in frames:
        if frame["part"] == "pages":
            whole = deflated(frame, attached)
            frame = frame | {"whole": {"bytes": [len(attached), len(attached) + len(whole)]}}
            attached += whole
        contents.append(deflated(frame, attached))
    return HEAD + b"".join(struct.pack("<I", len(content)) + content for content in [*contents, b""])


@pytest.fixture(scope="module")
def everything():
    return with_everything()


@pytest.mark.parametrize(
    "name", [SAMPLE, "blank_and_scanned_pages.pdf", "astral_characters.pdf", "running_headers.pdf"]
)
def test_a_saved_result_reopens_equal_without_finding_its_structure_again(name, tmp_path, monkeypatch):
    document = edgelayout.analyze(CASES / name, ocr=False)
    document.save(path := tmp_path / "result.edgelayout")
    monkeypatch.setattr(body.Body, "flowing", property(lambda _: pytest.fail("the structure was found again")))
    loaded = Document.load(path)
    assert (loaded, loaded.blocks, loaded.to_text()) == (document, document.blocks, document.to_text())
    assert loaded.to_json() == document.to_json()
    assert [*tmp_path.iterdir()] == [path]


def test_everything_survives_both_forms_and_is_in_the_schema(everything):
    for loaded in (Document.load(everything.to_bytes()), Document.load(everything.to_json().encode())):
        assert (loaded, loaded.blocks, loaded.metadata) == (everything, everything.blocks, everything.metadata)
    schema = json.loads((files("edgelayout") / "schema.json").read_bytes())
    for kind in (schema, *schema["$defs"].values()):
        kind["additionalProperties"] = False
    jsonschema.validate(json.loads(everything.to_json()), schema)


def test_a_result_packed_in_version_1_opens_whole():
    loaded, twin = Document.load(STORED / "packed-1.edgelayout"), Document.load(STORED / "packed-1.json")
    assert loaded == twin
    assert loaded.pages[0].regions[1].runs == with_everything().pages[0].regions[1].runs
    assert (loaded.metadata.language, loaded.pages[0].label, loaded.outline[0].level) == ("en-GB", "vii", 2)
    assert loaded.blocks[3].table.cells[1].depths == (1, 1)
    assert loaded.blocks[1].runs[-1].note == loaded.blocks[4].note is not None


@pytest.mark.parametrize("name", ["result-1.json", "result-1-paper.json"])
def test_older_json_can_be_packed(name):
    document = Document.load(STORED / name)
    assert Document.load(document.to_bytes()) == document


def test_json_may_have_any_layout_and_encoding(everything):
    text = json.dumps(json.loads(everything.to_json()), indent=2, sort_keys=True)
    assert Document.from_json(f" {text}\n") == Document.from_json(text.encode("utf-16")) == everything
    for broken in (text[:-1], text + "{}", text.replace('"pages": [', '"pages": [,')):
        with pytest.raises(ValueError, match="not a result"):
            Document.from_json(broken)


def test_a_file_object_is_written_and_read(everything):
    everything.save(stream := io.BytesIO())
    stream.seek(0)
    assert Document.load(stream) == everything
    with pytest.raises(TypeError, match="binary mode"):
        Document.load(io.StringIO("{}"))


def test_a_folder_that_is_missing_is_named(everything, tmp_path):
    with pytest.raises(FileNotFoundError, match=r"result\.edgelayout"):
        everything.save(tmp_path / "gone" / "result.edgelayout")


def test_a_long_document_that_repeats_itself_reopens_unseen_by_the_collector():
    document = document_of(*[[region(Label.TEXT, PROSE * 5)]] * 150)
    data = document.to_bytes()
    Document.load(data)
    gc.collect()
    before = len(gc.get_objects())
    loaded = Document.load(data)
    assert len(loaded.blocks) == 150
    gc.collect()
    assert len(gc.get_objects()) - before < 50 + 5 * len(loaded.pages)
    assert loaded == document


def test_only_the_pages_that_are_used_are_unpacked(monkeypatch):
    document = document_of(*[[region(Label.TEXT, f"{PROSE * 5} Row{number}.")] for number in range(150)])
    data, unpacked, unpack = document.to_bytes(), [], packed._whole_pages
    monkeypatch.setattr(packed, "_whole_pages", lambda whole, bare: unpacked.extend(bare) or unpack(whole, bare))
    loaded = Document.load(data)
    assert (loaded.to_markdown(), loaded.outline, loaded.pages[149].width) == (document.to_markdown(), (), 612)
    assert not unpacked
    assert loaded.search("Row149")[0].places == document.search("Row149")[0].places
    assert 0 < len(unpacked) < 75


def test_a_reopened_page_behaves_as_any_other():
    document = edgelayout.analyze(SAMPLE)
    page, data = document.pages[0], document.to_bytes()
    for use in (repr, hash, copy.deepcopy, lambda own: pickle.loads(pickle.dumps(own)), partial(replace, label="x")):
        assert use(Document.load(data).pages[0]) == use(page)
    loaded = Document.load(data).pages[0]
    assert page == loaded == Document.load(data).pages[0] != replace(page, regions=())
    assert not hasattr(loaded, "region")


@pytest.mark.parametrize(
    "mathml",
    [
        "<math><mi>x</math>",
        "<math><mi>x</mo></math>",
        "<math></math></math>",
        "<math/><math/>",
        "<math>&nbsp;</math>",
        "<math><a>x</a></math>",
        '<math onload="run()"></math>',
        '<math display="block" display="block"></math>',
        '<math xmlns="http://www.w3.org/1999/xhtml"></math>',
        "<math>",
        "",
    ],
)
def test_mathml_that_is_not_plain_and_well_formed_is_not_safe(mathml):
    assert is_safe(SQUARE)
    assert not is_safe(SQUARE._replace(mathml=mathml))


def test_a_reopened_result_is_freed(everything):
    data = everything.to_bytes()
    Document.load(data)
    gc.collect()
    before = sys.getallocatedblocks()
    for _ in range(30):
        Document.load(data)
    gc.collect()
    assert sys.getallocatedblocks() - before < 500


def test_each_kind_of_bad_file_has_its_own_message(everything):
    data, bomb = everything.to_bytes(), zlib.compress(bytes(10_000_000))
    for bad, message in [
        (SAMPLE.read_bytes(), "is a PDF"),
        (b"", "not a result"),
        (b"\x80\x04pickle", "not a result"),
        *((data[:end], "cut short") for end in range(len(packed.SIGNATURE), len(data), 97)),
        (data[:-4], "cut short"),
        (data[:-40] + bytes(8) + data[-32:], "damaged"),
        (packed.SIGNATURE + struct.pack("<I", 2), "version 2. Upgrade"),
        (HEAD + struct.pack("<I", len(bomb)) + bomb, "plausible size"),
    ]:
        with pytest.raises(ValueError, match=message):
            Document.load(bad)


def test_parts_and_fields_from_a_later_release_are_passed_over(everything):
    frames = frames_of(everything.to_bytes())
    for frame, _ in frames:
        frame["columns"]["added_later"] = [{"any": "thing"}]
    assert Document.load(file_of([({"part": "added_later", "columns": 7}, b""), *frames])) == everything


@pytest.mark.parametrize("form", ["packed", "json"])
def test_an_edited_link_or_formula_cannot_bring_in_a_script(everything, form):
    def edit(text):
        edits = {"https://example.org/": "javascript:run()", "mailto:a@b.org": "javascript:run()", "<mi>": "<script>"}
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new)
        return text

    if form == "json":
        loaded = Document.from_json(edit(everything.to_json()))
    else:
        frames, attached = zip(*frames_of(everything.to_bytes()), strict=True)
        loaded = Document.load(file_of(zip(json.loads(edit(json.dumps(frames))), attached, strict=True)))
    for result in (loaded, loaded.relabel(loaded.pages[0].regions[1], "text")):
        assert "script" not in result.to_html().partition("<body>")[2].replace("subscript", "")
        assert "x²" in result.to_text()
    assert [link.url for link in loaded.pages[0].links] == [None]


def values_of(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from values_of(value)


WRONG = [None, True, -1, 0, 3, 10**9, 10**40, float("nan"), "", '"><script>', "table", "heading", [], [0], {}]


@given(st.data())
@settings(max_examples=300)
def test_an_edited_file_is_refused_or_works_in_every_format(everything, data):
    frames = frames_of(everything.to_bytes())
    values = [value for frame, _ in frames for value in values_of(frame)]
    holder, key = values[data.draw(st.integers(0, len(values) - 1))]
    holder[key] = data.draw(st.sampled_from(WRONG))
    try:
        loaded = Document.load(file_of(frames))
    except ValueError as error:
        assert "is damaged" in str(error)
        return
    assert "<script" not in loaded.to_html(running_lines=True)
    assert len(loaded.to_markdown()) + len(loaded.to_text()) + len(loaded.to_json()) < 100_000
    assert all(chunk.places for chunk in loaded.chunks(30))
    assert all(hit.places for hit in loaded.search("i"))
    assert all(sentence.text for sentence in loaded.sentences())
