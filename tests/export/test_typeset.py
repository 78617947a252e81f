import random
import shutil
import sys
import time
import zipfile
from pathlib import Path

import pikepdf
import pytest
from PIL import Image

from export.data.pageset import read_pages
from export.typeset import books, office
from export.typeset.markup import read_items
from export.typeset.shelf import Book, Shelf, find_books

PROSE = "The keeper winds the clock that turns the lamp, and writes the weather in a book. "
CHAPTER = f"""<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"><body>
<nav><ol><li>Next chapter</li></ol></nav>
<h2>2.1. Lamps</h2>
<p>{PROSE}<em>Daily.</em><a href="#n1">1</a></p>
<ol><li><p>Trim the wick.</p><ul><li>Use shears.</li></ul></li><li>Fill the tank.</li></ol>
<figure><img src="lamp.png"/><figcaption>Figure 1. A lamp</figcaption></figure>
<table><caption>Table 1. Oil</caption><tr><th>Month</th><th>Litres</th></tr>
<tr><td rowspan="2">May</td><td>40</td></tr><tr><td>42</td></tr></table>
<pre>light --on</pre>
<aside epub:type="footnote" id="n1">1. Except in fog.</aside>
</body></html>"""
PACKAGE = """<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
<metadata><dc:language>en-GB</dc:language><dc:rights>{}</dc:rights></metadata>
<manifest><item id="a" href="one.xhtml"/></manifest><spine><itemref idref="a"/></spine></package>"""


def write_epub(folder, rights="CC BY-SA 3.0"):
    folder.mkdir()
    (folder / "book.opf").write_text(PACKAGE.format(rights))
    (folder / "one.xhtml").write_text(CHAPTER)
    Image.new("RGB", (120, 60), "teal").save(folder / "lamp.png")
    return folder


def write_odt(path, *paragraphs):
    namespaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text"))
    media = "application/vnd.oasis.opendocument.text"
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", media)
        archive.writestr(
            "META-INF/manifest.xml",
            '<m:manifest xmlns:m="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">'
            f'<m:file-entry m:full-path="/" m:media-type="{media}"/>'
            '<m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>',
        )
        archive.writestr(
            "content.xml",
            f"<office:document-content {namespaces}><office:body><office:text>"
            + "".join(f"<text:p>{paragraph}</text:p>" for paragraph in paragraphs)
            + "</office:text></office:body></office:document-content>",
        )


def test_a_chapter_is_read_as_its_markup_says(tmp_path):
    items = read_items(write_epub(tmp_path / "book") / "one.xhtml")
    assert [item.sort for item in items] == ["heading", "paragraph", *["list-item"] * 3, "figure", "table", "code"]
    assert [(item.level, item.number) for item in items[2:5]] == [(1, 1), (2, 0), (1, 2)]
    assert [run.note for run in items[1].runs if run.note] == ["Except in fog."]
    assert [item.text for item in items[5:7]] == ["Figure 1. A lamp", "Table 1. Oil"]
    assert items[6].rows == [["Month", "Litres"], ["May", "40"], ["", "42"]]


def test_a_note_that_is_laid_out_as_a_table_is_a_panel(tmp_path):
    (tmp_path / "a.html").write_text(
        '<div class="note"><table><tr><td rowspan="2"><img src="i.png"></td><th>Note</th></tr>'
        "<tr><td><p>Mind the step.</p></td></tr></table></div>"
    )
    [panel] = read_items(tmp_path / "a.html")
    assert [(item.sort, item.text) for item in panel.items] == [("heading", "Note"), ("paragraph", "Mind the step.")]


@pytest.mark.parametrize("rights", ["", "All rights reserved.", "Creative Commons (CC BY-NC-SA)"])
def test_an_epub_without_an_open_licence_is_left_out(tmp_path, rights):
    write_epub(tmp_path / "closed", rights)
    folder = write_epub(tmp_path / "open")
    assert list(find_books(tmp_path)) == [Book("en", (folder / "one.xhtml",))]


def test_the_untranslated_chapters_of_a_translation_are_left_out(tmp_path):
    (tmp_path / "de-DE").mkdir()
    (tmp_path / "de-DE/a.html").write_text(f"<p>{PROSE}</p>")
    (tmp_path / "de-DE/b.html").write_text("<p>Der Wärter zieht die Uhr auf.</p>", encoding="utf-8")
    language, passage = Shelf(list(find_books(tmp_path)), frozenset({"Any"})).passage(random.Random(0))
    assert (language, [item.text for item in passage]) == ("de", ["Der Wärter zieht die Uhr auf."])


def test_a_book_becomes_the_same_labelled_pages_each_time(tmp_path):
    folder = write_epub(tmp_path / "book")
    for out in ("first", "second"):
        books.main([str(tmp_path / out), str(folder), "--pages", "6"])
    pages = read_pages(tmp_path / "first")
    assert pages == read_pages(tmp_path / "second")
    regions = [region for page in pages for region in page["regions"]]
    assert {"section-header", "text", "list-item", "picture", "caption", "table"} <= {r["label"] for r in regions}
    cells = {(cell["text"], cell["header"]) for region in regions for cell in region.get("cells", [])}
    assert cells == {("Month", True), ("Litres", True), ("May", False), ("40", False), ("42", False)}


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_chromium_sets_a_book(tmp_path):
    pytest.importorskip("playwright")
    fonts = Path("/usr/share/fonts/truetype/liberation")
    if not fonts.is_dir():
        pytest.skip("needs the Liberation fonts")
    options = ["--pages", "2", "--chromium-share", "1", "--fonts", str(fonts)]
    books.main([str(tmp_path / "out"), str(write_epub(tmp_path / "book")), *options])
    pages = read_pages(tmp_path / "out")
    assert all("chromium" in page["pdf"] for page in pages)
    assert {"picture", "table"} <= {region["label"] for page in pages for region in page["regions"]}


def test_a_folder_without_books_is_an_error(tmp_path, capsys):
    with pytest.raises(SystemExit):
        books.main([str(tmp_path / "out"), str(tmp_path)])
    assert "no open book" in capsys.readouterr().err


def test_other_versions_of_an_office_file_and_damaged_files_are_left_out(tmp_path):
    write_odt(tmp_path / "a.odt", PROSE, "Draft")
    write_odt(tmp_path / "b.odt", PROSE, "Final")
    write_odt(tmp_path / "c.odt", "Another text.")
    (tmp_path / "d.docx").write_text("not an archive")
    jobs = office.without_repeats(office.find_jobs([tmp_path], tmp_path / "out"))
    assert [job.source.name for job in jobs] == ["a.odt", "c.odt"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell")
def test_a_file_that_stalls_libreoffice_costs_no_other_file(tmp_path, monkeypatch):
    program = tmp_path / "soffice"
    program.write_text(
        '#!/bin/sh\nfor f; do case "$f" in *.odt) grep -q stall "$f" && sleep 60; touch "${f%.odt}.pdf";; esac; done\n'
    )
    program.chmod(0o755)
    for name in ("before", "stall", "then"):
        (tmp_path / f"{name}.odt").write_text(name)
    monkeypatch.setattr(office, "STALL_SECONDS", 0.5)
    jobs, start = office.find_jobs([tmp_path], tmp_path / "out"), time.monotonic()
    assert list(office.convert(str(program), jobs)) == [jobs[1]]
    assert [job.pdf.exists() for job in jobs] == [True, False, True]
    assert time.monotonic() - start < 30


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_office_files_of_one_name_become_tagged_pdfs_under_their_paths(tmp_path):
    write_odt(tmp_path / "in/a/note.odt", PROSE)
    write_odt(tmp_path / "in/b/note.odt", "Another text.")
    office.main([str(tmp_path / "out"), str(tmp_path / "in")])
    for folder in "ab":
        with pikepdf.open(tmp_path / "out/in" / folder / "note.odt.pdf") as pdf:
            assert "/StructTreeRoot" in pdf.Root
