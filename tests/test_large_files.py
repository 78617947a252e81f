"""A file that is too large to hold is read from the disk as it is needed."""

import os
import subprocess
import sys

import pytest
from pdfs import CASES, PROSE, SAMPLE, Maker, image, paragraph
from scanning import drawn, saved

import edgelayout
from edgelayout.pdf import source

pytestmark = pytest.mark.slow

THREE_PAGES = (CASES / "running_headers.pdf").read_bytes()


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "MAX_HELD_BYTES", 0)
    (path := tmp_path / "large.pdf").write_bytes(THREE_PAGES)
    return path


@pytest.mark.parametrize("prefix", [b"", b"HTTP/1.1 200 OK\r\n" * 200])
def test_it_reads_the_same_as_from_memory(prefix, path, backend):
    path.write_bytes(prefix + THREE_PAGES)
    assert edgelayout.analyze(path, backend=backend) == edgelayout.analyze(THREE_PAGES, backend=backend)


def test_an_image_file_is_read_from_the_disk_too(path):
    path.write_bytes(data := saved(drawn(SAMPLE, (0, 0, 200, 100)), "TIFF"))
    assert (edgelayout.open(path).render(0) == edgelayout.open(data).render(0)).all()


@pytest.mark.parametrize("other", [b"", THREE_PAGES[:900], SAMPLE.read_bytes(), THREE_PAGES[::-1]], ids=len)
def test_a_file_that_is_changed_while_it_is_open_gives_an_error_and_no_text(other, path, backend):
    os.utime(path, (0, 0))
    with edgelayout.open(path, backend=backend) as pdf:
        assert pdf[0].words
        path.write_bytes(other)
        assert pdf[1].error == "the file was changed while it was open"
        for action in (pdf.analyze, lambda: pdf.render(0)):
            with pytest.raises(edgelayout.DamagedPdfError, match="was changed"):
                action()


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced")
def test_a_file_whose_name_another_takes_is_still_read(path, backend):
    with edgelayout.open(path, backend=backend) as pdf:
        path.unlink()
        path.write_bytes(SAMPLE.read_bytes())
        assert pdf.analyze() == edgelayout.analyze(THREE_PAGES, backend=backend)


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    """Of 240 MB."""
    maker, noise = Maker(), os.urandom(2_000_000)
    photo = maker.image("Noise", noise, 2000)
    for number in range(120):
        maker.resources.XObject[f"/P{number}"] = maker.pdf.make_stream(photo.read_raw_bytes(), photo.stream_dict)
        maker.page(paragraph(72, 100) + image(72, 300, 372, 450, f"P{number}"))
    maker.pdf.save(path := tmp_path_factory.mktemp("album") / "album.pdf")
    yield path
    path.unlink()


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_stays_under_the_size_of_the_file_and_is_given_back(album, backend):
    program = """if True:
        import re, sys, edgelayout
        def megabytes(key):
            return int(re.search(key + r":\\s*(\\d+)", open("/proc/self/status").read())[1]) // 1000
        edgelayout.analyze(sys.argv[1], backend=sys.argv[3])
        before = megabytes("VmRSS")
        with edgelayout.open(sys.argv[2], backend=sys.argv[3]) as pdf:
            words, most = zip(*((len(page.words), megabytes("VmRSS")) for page in pdf))
        print(sum(words), max(most) - before, megabytes("VmRSS") - before)
    """
    done = subprocess.run([sys.executable, "-c", program, SAMPLE, album, backend], capture_output=True, check=True)
    words, peak, kept = map(int, done.stdout.split())
    assert words == 120 * len(PROSE.split())
    assert peak < 120  # half of the file
    assert kept < 40
