"""Tesseract behind `ocr=`. Each image in scripts/ is the text beside it, set in a Noto or Nanum font."""

import shutil
from difflib import SequenceMatcher
from pathlib import Path

import pytest
from pdfs import first_page
from PIL import Image
from scanning import saved, turned

import edgelayout
from edgelayout import ModelError
from edgelayout.cli import main
from edgelayout.scans.tesseract import Tesseract, _words

SCRIPTS = Path(__file__).with_name("scripts")
needs_tesseract = pytest.mark.skipif(not shutil.which("tesseract"), reason="Tesseract is not installed")


def engine_for(language):
    try:
        return Tesseract(language)
    except ModelError:
        pytest.skip(f"Tesseract or its data for {language} is not installed")


def printed(language):
    return (SCRIPTS / f"{language}.txt").read_text(encoding="utf-8").split()


@pytest.mark.slow
@pytest.mark.parametrize("language", ["rus", "kor", "ara", "ell", "tha", "hin"])
def test_a_paragraph_is_read_in_its_words_and_their_order(language):
    page = first_page(SCRIPTS / f"{language}.png", ocr=engine_for(language))
    words = [word.text for word in page.words]
    assert (len(words), len(page.regions), page.notice) == (len(printed(language)), 1, None)
    assert SequenceMatcher(None, " ".join(words), " ".join(printed(language)), autojunk=False).ratio() > 0.98


@pytest.mark.slow
@pytest.mark.parametrize("angle", [180, 90, 3])
def test_a_turned_page_is_read_upright(angle):
    page = first_page(saved(turned(Image.open(SCRIPTS / "rus.png"), angle)), ocr=engine_for("rus"))
    assert [word.text for word in page.words] == printed("rus")
    assert page.angle == pytest.approx(angle, abs=0.4)


@pytest.mark.slow
def test_the_command_takes_the_engine_by_name(tmp_path):
    engine_for("ell+eng")
    assert main([str(SCRIPTS / "ell.png"), "--ocr", "tesseract:ell+eng", "-o", str(tmp_path / "out.txt")]) == 0
    assert "βόρεια πλαγιά" in (tmp_path / "out.txt").read_text(encoding="utf-8")


@needs_tesseract
def test_a_missing_language_is_named_before_any_page_is_read():
    with pytest.raises(ModelError, match="no data for the language 'xyz'"):
        edgelayout.open(SCRIPTS / "rus.png", ocr="tesseract:xyz")


def test_a_missing_program_says_what_to_install(tmp_path):
    with pytest.raises(ModelError, match="Install Tesseract"):
        Tesseract(program=tmp_path / "tesseract")


def test_syllables_are_joined_where_the_text_has_no_space():
    rows = (f"5\t1\t1\t1\t1\t{n}\t{30 * n}\t10\t28\t30\t90\t{piece}" for n, piece in enumerate("나무는봄"))
    words = [(word.text, word.box) for word in _words("\n".join([*rows, "나무는 봄"]))]
    assert words == [("나무는", (0, 10, 88, 40)), ("봄", (90, 10, 118, 40))]
