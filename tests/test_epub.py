import io
import shutil
import zipfile

import pytest
from lxml import etree
from pdfs import CASES, PROSE, SAMPLE

import edgelayout
from bench.epub import JAR, count_passed
from edgelayout import Block, BlockKind, Box, Destination, Metadata, Page, Place, Run
from edgelayout.cli import main
from edgelayout.formats.epub import to_epub
from edgelayout.formats.epub_chapters import MOST_CHAPTER_SIZE

EPUB_TYPE = "{http://www.idpf.org/2007/ops}type"


class Book:
    """Reading one checks that it is well-formed, and that all its links and pictures lead somewhere."""

    def __init__(self, file):
        archive = zipfile.ZipFile(file)
        assert (archive.filelist[0].filename, archive.filelist[0].compress_type) == ("mimetype", zipfile.ZIP_STORED)
        self.package = etree.fromstring(archive.read("EPUB/package.opf"))
        names = {item.get("id"): item.get("href") for item in self.package.iter("{*}item")}
        data = {name: archive.read(f"EPUB/{name}") for name in names.values()}
        self.files = {name: etree.fromstring(own) for name, own in data.items() if name.endswith(".xhtml")}
        self.chapters = [self.files[names[item.get("idref")]] for item in self.package.iter("{*}itemref")]
        for name, tree in self.files.items():
            assert set(tree.xpath("//@src")) <= data.keys()
            for link in tree.iter("{*}a"):
                assert link.get("href").startswith("http") or self.target(link, name) is not None

    def target(self, link, within=""):
        name, _, anchor = link.get("href").partition("#")
        tree = self.files[name or within]
        (element,) = tree.xpath("//*[@id=$anchor]", anchor=anchor) if anchor else [tree]
        return element

    def listed(self, kind):
        (nav,) = (nav for nav in self.files["navigation.xhtml"].iter("{*}nav") if nav.get(EPUB_TYPE) == kind)
        return list(nav.iter("{*}a"))


def block(kind, text, page=0, **fields):
    runs = (Run(text),) if isinstance(text, str) else tuple(text)
    return Block(kind, runs, (Place(page, Box(72, 100, 300, 124)),), **fields)


def written(blocks, labels=(None,), metadata=None):
    pages = [Page(index, 612, 792, (), label=label) for index, label in enumerate(labels)]
    to_epub(file := io.BytesIO(), pages, blocks, metadata or Metadata(), None)
    return file


def long_book():
    first = [Run("Soil"), Run("1", superscript=True, note="2-1"), Run(" and "), Run("trees", target=Destination(1))]
    blocks = [block(BlockKind.HEADING, "Soil", level=1), block(BlockKind.PARAGRAPH, first)]
    blocks += [block(BlockKind.HEADING, "Clay", level=3), *[block(BlockKind.PARAGRAPH, PROSE)] * 500]
    blocks += [
        block(BlockKind.HEADING, "Trees", 1, level=1),
        block(BlockKind.FOOTNOTE, "Wet", 1, marker="1", note="2-1"),
    ]
    return written(blocks, (None, None))


def odd_book():
    odd = "a\0b\x0b<&>\ud800\uffff]]>"
    kinds = BlockKind.HEADING, BlockKind.CODE, BlockKind.LIST_ITEM, BlockKind.CONTENTS_ENTRY
    blocks = [block(BlockKind.HEADING, "\x01"), *(block(kind, odd) for kind in kinds)]
    return written(blocks, [odd], Metadata(odd, (odd, "\x01")))


def test_the_sample_has_its_headings_picture_table_and_cover(tmp_path):
    document = edgelayout.analyze(SAMPLE)
    document.to_epub(tmp_path / "sample.epub")
    book = Book(tmp_path / "sample.epub")
    assert [link.text for link in book.listed("toc")] == [heading.text for heading in document.outline]
    assert all("".join(book.target(link).itertext()) == link.text for link in book.listed("toc"))
    assert all(book.chapters[0].find(f".//{{*}}{tag}") is not None for tag in ("img", "table", "figcaption"))
    assert "cover-image" in book.package.xpath("//@properties")


def test_a_long_book_is_cut_into_chapters_that_links_cross():
    book = Book(long_book())
    assert len(book.chapters) == 3
    assert all(len(etree.tostring(chapter)) < 1.1 * MOST_CHAPTER_SIZE for chapter in book.chapters)
    assert book.target(book.chapters[0].xpath("//*[text()='trees']")[0]).getroottree().getroot() is book.chapters[2]
    assert [len(list(link.iterancestors("{*}ol"))) for link in book.listed("toc")] == [1, 2, 1]


def test_a_note_pops_up_from_the_chapter_of_its_mark_and_leads_back():
    book = Book(long_book())
    (mark,) = (link for link in book.chapters[0].iter("{*}a") if link.get(EPUB_TYPE) == "noteref")
    note = book.target(mark, "chapter-1.xhtml")
    assert (note.get(EPUB_TYPE), "".join(note.itertext())) == ("footnote", "1 Wet")
    assert book.target(note.find(".//{*}a"), "chapter-1.xhtml") is mark


def test_each_page_is_listed_and_begins_where_it_does_within_a_paragraph():
    one = block(BlockKind.PARAGRAPH, "It runs over")
    book = Book(
        written([one._replace(places=(*one.places, one.places[0]._replace(page=1)), starts=(8,))], ["ix", "x", None])
    )
    assert [link.text for link in book.listed("page-list")] == ["ix", "x", "3"]
    assert [book.target(link).tail.strip() for link in book.listed("page-list")] == ["It runs", "over", ""]


def test_the_package_has_the_metadata():
    package = Book(written([], metadata=Metadata("Äpfel & Birnen", ("Ada", "Bo"), "de"))).package
    said = [[element.text for element in package.iter(f"{{*}}{tag}")] for tag in ("title", "creator", "language")]
    assert said == [["Äpfel & Birnen"], ["Ada", "Bo"], ["de"]]


def test_characters_that_xml_forbids_are_left_out_and_markup_stays_text():
    assert Book(odd_book()).chapters[0].findtext(".//{*}pre") == "ab<&>]]>"


def test_a_right_to_left_book_turns_its_pages_from_the_right():
    edgelayout.analyze(CASES / "rtl_hebrew.pdf").to_epub(file := io.BytesIO())
    assert Book(file).package.find("{*}spine").get("page-progression-direction") == "rtl"


def test_without_the_pdf_a_book_has_the_words_of_its_pictures_and_a_warning():
    with pytest.warns(UserWarning, match="Pass pdf="):
        edgelayout.analyze(SAMPLE.read_bytes()).to_epub(file := io.BytesIO())
    assert "2019 2020" in "".join(Book(file).chapters[0].itertext())


def test_the_command_writes_the_same_book_by_the_suffix(tmp_path):
    assert main([str(SAMPLE), "-o", str(tmp_path / "sample.epub")]) == 0
    edgelayout.analyze(SAMPLE).to_epub(file := io.BytesIO())
    assert (tmp_path / "sample.epub").read_bytes() == file.getvalue()


def test_several_books_need_a_folder(capsys):
    with pytest.raises(SystemExit):
        main([str(SAMPLE), str(SAMPLE), "-f", "epub"])
    assert "needs -o FOLDER" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(not (JAR.exists() and shutil.which("javac")), reason="needs epubcheck and a JDK")
def test_epubcheck_finds_no_fault(tmp_path):
    edgelayout.analyze(SAMPLE).to_epub(tmp_path / "sample.epub")
    for name, file in {"long": long_book(), "odd": odd_book(), "empty": written([]), "none": written([], ())}.items():
        (tmp_path / f"{name}.epub").write_bytes(file.getvalue())
    assert count_passed(sorted(tmp_path.iterdir()), JAR) == 5
