import contextlib
import copy
import gc
import pickle
import random
import re
import weakref

import pikepdf
import pymupdf
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import BACKENDS, HEIGHT, Maker, annotation, paragraph, text
from pikepdf import Array, Dictionary, Name, String

import edgelayout
from edgelayout import Destination, Metadata, _core
from edgelayout.pdf.links import page_links
from edgelayout.pdf.metadata import language_tag, split_authors
from edgelayout.pdf.navigation import PdfNavigation
from edgelayout.pdf.open_file import OpenFile

SAVED = {
    "plain": {},
    "object streams": {"object_stream_mode": pikepdf.ObjectStreamMode.generate},
    "linearized": {"linearize": True},
    "encrypted": {"encryption": pikepdf.Encryption(owner="owner")},
}
BOOKMARKS = ("Soil", 1, 0), ("Clay – 粘土", 2, 1), ("Trees", 1, 2)
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:title><rdf:Alt><rdf:li xml:lang="de">Obst</rdf:li><rdf:li xml:lang="x-default">Fruit &amp; Frost</rdf:li></rdf:Alt>
</dc:title><dc:creator><rdf:Seq><rdf:li>Ada Reed</rdf:li><rdf:li>Bo Lund</rdf:li></rdf:Seq></dc:creator>
<dc:language><rdf:Bag><rdf:li>en-GB</rdf:li></rdf:Bag></dc:language></rdf:Description></rdf:RDF></x:xmpmeta>"""


def pages(count=3, **entries):
    maker = Maker()
    for _ in range(count):
        maker.page(text(72, 100, "See clay and more") + paragraph(72, 300), **entries)
    return maker


def to(maker, index, *view):
    return Array([maker.pdf.pages[index].obj, *(view or [Name.Fit])])


def add_bookmarks(maker, *entries, parent=None):
    """Each entry is a bookmark's own keys, with its children under `Kids`."""
    if parent is None:
        parent = maker.pdf.Root.Outlines = maker.pdf.make_indirect(Dictionary())
    items = [maker.pdf.make_indirect(Dictionary(Parent=parent)) for _ in entries]
    for at, (item, entry) in enumerate(zip(items, entries, strict=True)):
        for key, value in entry.items():
            if key == "Kids":
                add_bookmarks(maker, *value, parent=item)
            else:
                item[f"/{key}"] = value
        if at:
            item.Prev, items[at - 1].Next = items[at - 1], item
    parent.First, parent.Last = items[0], items[-1]
    return items


def add_link(maker, box=(90, 90, 111, 103), **entries):
    maker.pdf.pages[0].Annots = Array(
        [*maker.pdf.pages[0].get("/Annots", []), annotation(maker, "Link", box, **entries)]
    )


def book():
    maker = pages()
    names = pikepdf.NameTree.new(maker.pdf)
    for number in range(200):
        names[f"name.{number}"] = maker.pdf.make_indirect(Dictionary(D=to(maker, 1, Name.XYZ, 72, HEIGHT - 280, None)))
    maker.pdf.Root.Names = Dictionary(Dests=names.obj)
    clay = {"Title": "Clay – 粘土\r", "A": Dictionary(S=Name.GoTo, D=String("name.150"))}
    add_bookmarks(
        maker, {"Title": "Soil", "Dest": to(maker, 0), "Kids": [clay]}, {"Title": "Trees", "Dest": to(maker, 2)}
    )
    add_link(maker, Dest=String("name.7"))
    add_link(maker, (131, 90, 160, 103), A=Dictionary(S=Name.URI, URI="https://example.org/"))
    add_link(maker, (72, 290, 90, 303), A=Dictionary(S=Name.URI, URI="javascript:alert(1)"))
    maker.pdf.Root.PageLabels = Dictionary(Nums=[0, Dictionary(S=Name.r, St=12), 2, Dictionary(S=Name.D, P="A-")])
    maker.pdf.Root.Lang = "de_CH"
    maker.pdf.docinfo.Title, maker.pdf.docinfo.Author = "Äpfel", "Ada Reed; Bo Lund"
    return maker


def assert_is_the_book(pdf):
    assert pdf.bookmarks == BOOKMARKS
    assert pdf.metadata == pdf.analyze([1]).metadata == ("Äpfel", ("Ada Reed", "Bo Lund"), "de-CH")
    assert pdf.page_labels == tuple(page.label for page in pdf) == ("xii", "xiii", "A-1")
    assert pdf[0].links == (
        ((90, 90, 111, 103), None, 1, 72, 280),
        ((131, 90, 160, 103), "https://example.org/", None, None, None),
    )
    assert [(run.text, run.target) for run in pdf[0].regions[0].runs if run.target] == [
        ("clay", Destination(1, 72, 280))
    ]


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("backend", BACKENDS)
def test_every_back_end_tells_the_same_of_a_file_however_it_is_saved(backend, saved):
    with edgelayout.open(book().save(**SAVED[saved]), backend=backend) as pdf:
        assert_is_the_book(pdf)


def test_so_does_the_callers_own_pymupdf_document():
    assert_is_the_book(edgelayout.open(pymupdf.open(stream=book().save()), backend="pymupdf"))


@pytest.mark.parametrize("has_note", [False, True])
def test_a_relative_address_has_the_files_base_whatever_other_annotations_the_page_has(has_note):
    maker = pages()
    maker.pdf.Root.URI = Dictionary(Base="https://example.org/")
    add_link(maker, A=Dictionary(S=Name.URI, URI="clay.html"))
    if has_note:
        maker.pdf.pages[0].Annots.append(annotation(maker, "Text", (400, 90, 420, 110)))
    assert [link.url for link in edgelayout.analyze(maker.save()).pages[0].links] == ["https://example.org/clay.html"]


def test_a_file_that_says_nothing_has_nothing():
    with edgelayout.open(pages(1).save()) as pdf:
        assert (pdf.bookmarks, pdf.metadata, pdf.page_labels, pdf[0].links) == ((), Metadata(), (None,), ())


def test_the_newest_bookmarks_of_an_updated_file_count(tmp_path):
    book().pdf.save(path := tmp_path / "book.pdf")
    with pymupdf.open(path) as document:
        document.set_toc_item(0, title="Earth")
        document.saveIncr()
    assert OpenFile(path).bookmarks == (("Earth", 1, 0), *BOOKMARKS[1:])


def test_a_pdf_inside_the_file_lends_it_no_bookmarks():
    inner, outer = book(), book()
    inner.pdf.Root.Outlines.First.Title = "Inner"
    outer.pdf.Root.Zzz = Array([Array([outer.pdf.make_stream(inner.save())])])
    assert OpenFile(outer.save(compress_streams=False)).bookmarks == BOOKMARKS


@pytest.mark.parametrize("saved", ["plain", "encrypted"])
def test_bookmarks_that_loop_or_lead_nowhere_are_passed_over(saved):
    maker = pages()
    elsewhere = Dictionary(S=Name.GoToR, F="other.pdf", D=[1, Name.Fit])
    entries = [{"A": elsewhere}, {"Dest": String("missing")}, {"Dest": Array([99, Name.Fit])}, {"Dest": to(maker, 1)}]
    items = add_bookmarks(maker, *({"Title": "Soil", **entry} for entry in entries))
    items[-1].Next = items[-1].First = items[0]
    assert OpenFile(maker.save(**SAVED[saved])).bookmarks == (("Soil", 1, 1),)


def test_a_name_is_found_in_a_tree_that_is_unsorted_and_holds_itself_or_in_the_old_dictionary():
    maker = pages()
    root = maker.pdf.make_indirect(Dictionary())
    leaves = [Dictionary(Limits=["a", "b"], Names=[name, to(maker, 2)]) for name in ("z", "y")]
    root.Kids = [root, *map(maker.pdf.make_indirect, leaves)]
    maker.pdf.Root.Names = Dictionary(Dests=root)
    maker.pdf.Root.Dests = Dictionary(old=to(maker, 1))
    add_bookmarks(maker, {"Title": "Soil", "Dest": String("y")}, {"Title": "Clay", "Dest": Name.old})
    assert OpenFile(maker.save()).bookmarks == (("Soil", 1, 2), ("Clay", 1, 1))


@settings(max_examples=60)
@given(
    st.sampled_from([b"", b"\xfe\xff", b"\xff\xfe"]),
    st.lists(st.sampled_from(b"a(\\)\n\x01\x18\x80\x93\xa0\xe9"), max_size=8),
)
def test_a_title_is_decoded_as_pdfium_decodes_it(mark, codes):
    maker = pages(1)
    add_bookmarks(maker, {"Title": String(mark + bytes(codes)), "Dest": to(maker, 0)})
    assert OpenFile(maker.save()).bookmarks == OpenFile(maker.save(**SAVED["encrypted"])).bookmarks


@pytest.mark.parametrize(
    ("entries", "view", "expected"),
    [
        ({}, (Name.FitH, 692), (None, 100)),
        ({}, (Name.FitR, 10, 20, 30, 692), (10, 100)),
        ({}, (Name.XYZ, None, 9000, 0), (None, 0)),
        ({"CropBox": [50, 50, 600, 700]}, (Name.XYZ, 60, 600, 0), (10, 100)),
        ({"Rotate": 90}, (Name.FitH, 692), (692, None)),
        ({"UserUnit": 2}, (Name.XYZ, 10, 692, 0), (20, 200)),
    ],
)
def test_a_destination_is_on_the_displayed_page(entries, view, expected):
    maker = pages(1).page("", **entries)
    add_link(maker, Dest=to(maker, 1, *view))
    (link,) = edgelayout.open(maker.save())[0].links
    assert (link.page, link.x, link.y) == (1, *expected)


def test_a_page_is_analysed_without_reading_all_bookmarks(monkeypatch):
    counts, read = [], PdfNavigation._read_outline
    monkeypatch.setattr(PdfNavigation, "_read_outline", lambda self, count: counts.append(count) or read(self, count))
    with edgelayout.open(book().save()) as pdf:
        pdf.analyze([1])
    assert counts == [1]


@pytest.mark.parametrize("backend", BACKENDS)
def test_a_result_keeps_the_bookmarks_and_not_the_file(backend):
    maker = Maker().page("").page(text(72, 100, "Clay", 16, "B") + paragraph(72, 130))
    add_bookmarks(maker, {"Title": "Soil", "Kids": [{"Title": "Clay", "Dest": to(maker, 1)}]})
    with edgelayout.open(maker.save(), backend=backend) as pdf:
        document, navigator = pdf.analyze([1]), weakref.ref(pdf._parser.navigation._navigator)
    gc.collect()
    assert navigator() is None
    for kept in pickle.loads(pickle.dumps(document)), copy.deepcopy(document), document:
        assert [(heading.text, heading.level) for heading in kept.outline] == [("Clay", 2)]


def with_xmp(packet, **info):
    maker = pages(1)
    maker.pdf.Root.Metadata = maker.pdf.make_stream(packet.encode())
    for key, value in info.items():
        maker.pdf.docinfo[f"/{key}"] = value
    return OpenFile(maker.save(fix_metadata_version=False)).metadata


def test_xmp_says_what_info_does_not():
    assert with_xmp(XMP) == ("Fruit & Frost", ("Ada Reed", "Bo Lund"), "en-GB")
    assert with_xmp(XMP, Title="Newer", Author="Ada Reed") == ("Newer", ("Ada Reed", "Bo Lund"), "en-GB")
    assert with_xmp(XMP, Author="Cy Moss").authors == ("Cy Moss",)


@pytest.mark.parametrize(
    "packet", [XMP[:-40], f'<!DOCTYPE x [<!ENTITY a "b">]>{XMP}', f'<?xml version="1.0" encoding="none"?>{XMP}']
)
def test_xmp_that_is_broken_or_has_entities_says_nothing(packet):
    assert with_xmp(packet) == Metadata()


@pytest.mark.parametrize(
    ("author", "count"),
    [
        ("Ada Reed, Bo Lund and Cy Moss", 3),
        ("Reed, Ada", 1),
        ("Reed, Ada; Lund, Bo", 2),
        ("Ministry of Law, New Zealand", 1),
        (" ", 0),
    ],
)
def test_authors_are_split_only_between_whole_names(author, count):
    assert len(split_authors(author)) == count


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("title", ["Précis", "Увод и Подршка", "粘土の話"])
def test_utf8_without_a_mark_is_read_as_utf8(title, saved):
    maker = pages(1)
    maker.pdf.docinfo.Title = String(title.encode())
    add_bookmarks(maker, *({"Title": own, "Dest": to(maker, 0)} for own in (String(title.encode()), "NESTLÉ® IRMÃ É")))
    file = OpenFile(maker.save(**SAVED[saved]))
    assert [file.metadata.title, *(mark.text for mark in file.bookmarks)] == [title, title, "NESTLÉ® IRMÃ É"]


def test_only_a_language_tag_is_a_language():
    said = "zh-Hant-TW", "en-US\0", "x-unknown", "English", 'en"><script>', "und"
    assert [*map(language_tag, said)] == ["zh-Hant-TW", "en-US", None, None, None, None]


@pytest.mark.parametrize("saved", ["plain", "object streams"])
def test_links_that_share_a_huge_object_cost_the_page_none_of_its_text(saved):
    maker = pages()
    huge = maker.pdf.make_indirect(Array([maker.pdf.pages[1].obj, Name.Fit, *[Array()] * 100_000]))
    maker.pdf.pages[0].Annots = Array([annotation(maker, "Link", (90, 90, 111, 103), Dest=huge)] * 20_000)
    page = edgelayout.open(maker.save(**SAVED[saved]))[0]
    assert page.regions[0].text == "See clay and more"
    assert 0 < len(page.links) < 100


@pytest.mark.slow
def test_damaged_bookmarks_and_links_lead_only_to_pages_that_exist():
    data, found = book().save(compress_streams=False), 0
    pieces = list(re.finditer(rb"\d+ 0 R|[\[\]()]|<<|>>|/\w+|[\d.]+(?= [^0o])", data))
    for seed in range(150):
        rng, damaged = random.Random(seed), bytearray(data)
        for piece in rng.sample(pieces, 40):
            damaged[piece.start() : piece.end()] = rng.choice(pieces)[0].ljust(len(piece[0]))[: len(piece[0])]
        with contextlib.suppress(edgelayout.PdfError), OpenFile(damaged) as pdf, contextlib.suppress(_core.Damaged):
            targets = [target.page for target in (*pdf.bookmarks, *page_links(pdf._parser.read(0)))]
            assert all(page is None or 0 <= page < len(pdf) for page in targets)
            found += len(targets)
    assert found > 150
