"""The built-in OCR, on a few lines at a time."""

import json
import subprocess
import sys
import textwrap
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest
import rapidocr
from pdfs import CASES, HEIGHT, PROSE, first_page, lines, one_page, paragraph, text, text_of, words_of
from PIL import Image
from scanning import drawn, saved, scanned_pdf, turned, unmappable

from edgelayout import ModelError
from edgelayout.runtime import Engine
from edgelayout.scans import rapid
from edgelayout.scans.detection import _cores

pytestmark = pytest.mark.slow

NOTE = one_page(paragraph(20, 30, PROSE[:116], 45))
WORDS = PROSE[:116].split()
CORNER = (0, 0, 280, 110)
TO_CYRILLIC = {ord("a") + n: ord("а") + n for n in range(26)}


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 4, 352, 183])
def test_words_keep_their_spaces_and_order_however_the_page_lies(angle):
    page = first_page(saved(turned(drawn(NOTE, CORNER), angle)))
    assert [word.text for word in page.words] == WORDS
    assert (page.needs_ocr, page.notice, page.angle) == (True, None, pytest.approx(angle, abs=0.4))


def test_words_get_the_boxes_that_the_pdf_had():
    page, original = first_page(saved(drawn(NOTE, CORNER), "JPEG")), first_page(NOTE)
    assert np.abs(np.array([w.bbox for w in page.words]) - [w.bbox for w in original.words]).max() < 2.5


def test_typescript_stays_in_lines():
    source = one_page(paragraph(20, 30, PROSE[:116], 35, font="M"))
    assert " ".join(WORDS) in text_of(saved(drawn(source, CORNER).convert("1", dither=None), "TIFF"))


def test_light_print_on_dark_paper_is_read():
    assert words_of(saved(drawn(NOTE, CORNER).point(lambda level: 255 - level))) == WORDS


def test_a_line_across_the_others_is_read_too():
    margin = f"BT /R 11 Tf 0 1 -1 0 265 {HEIGHT - 100} Tm (Filed in October) Tj ET "
    found = " ".join(words_of(saved(drawn(one_page(paragraph(20, 30, PROSE[:116], 45) + margin), CORNER))))
    assert " ".join(WORDS) in found
    assert "Filed in October" in found


def test_a_typed_stamp_on_a_scan_upside_down_is_there_once():
    data = scanned_pdf(turned(drawn(NOTE), 180), text(72, 40, "Received on 12 May", 12))
    assert sorted(words_of(data)) == sorted([*WORDS, "Received", "on", "12", "May"])


def test_a_page_whose_font_cannot_be_mapped_is_read_from_its_pixels():
    data = unmappable(text(20, 60, "Report", 14, "B") + paragraph(20, 90, PROSE[:116], 45))
    assert set(words_of(data, ocr=False)) == {"Report", "\ufffd"}
    assert words_of(data) == ["Report", *WORDS]


def test_a_script_that_cannot_be_read_is_marked_and_not_guessed():
    hebrew = first_page(CASES / "rtl_hebrew.pdf").regions
    region = max(hebrew, key=lambda region: len(region.text)).bbox
    page = first_page(
        saved(drawn(CASES / "rtl_hebrew.pdf", (region.x0 - 9, region.y0 - 3, region.x1 + 9, region.y1 + 3)))
    )
    assert {word.text for word in page.words} == {"\ufffd"}
    assert "another OCR engine" in page.notice and "--ocr tesseract:" in page.notice


@pytest.mark.parametrize("font", "RSM")
def test_marks_that_the_alphabet_lacks_are_read_and_none_is_made_up(font):
    printed = [
        "„Wir kommen, rief sie: „Guten Morgen",
        "¡Hola! Dijo que sí, ¡qué isla!",
        "just a (joke), if in 1,5 or .5",
    ]
    assert (
        words_of(saved(drawn(one_page("".join(lines(20, 30, printed, font=font))), CORNER)))
        == " ".join(printed).split()
    )


def test_single_guillemets_are_not_read_as_signs():
    printed = "Il dit ‹salut› au roi, si a < b"
    assert words_of(saved(drawn(one_page(text(20, 30, printed, font="S")), CORNER))) == printed.split()


def test_a_network_that_cannot_be_loaded_puts_no_path_into_the_notice(tmp_path, monkeypatch):
    for name in (rapid.DETECTOR_FILE, rapid.RECOGNISER_FILE):
        (tmp_path / name).write_bytes(b"not a network")
    monkeypatch.setattr(rapid, "load_rapid_ocr", lambda engine: rapid.RapidOcr(tmp_path, engine))
    notice = first_page(saved(drawn(NOTE, CORNER))).notice
    assert "cannot load" in notice
    assert tmp_path.name not in notice


def test_japanese_is_read_without_spaces():
    region = max(first_page(CASES / "cjk_horizontal.pdf").regions, key=lambda region: len(region.text))
    x0, y0, x1, y1 = region.bbox
    assert region.text[:30] in text_of(saved(drawn(CASES / "cjk_horizontal.pdf", (x0 - 20, y0 - 4, x1 + 20, y1 + 4))))


@pytest.mark.parametrize("size", [(1, 2), (3, 900), (900, 3), (400_000, 2), (300, 200)])
def test_an_image_without_print_has_no_words_and_no_notice(size):
    page = first_page(saved(Image.linear_gradient("L").resize(size)))
    assert (page.words, page.notice, page.angle) == ((), None, 0)


def test_marks_that_meet_further_down_are_one_core():
    chances = np.zeros((9, 12), np.float32)
    chances[1:6, [1, 3, 5]] = chances[6, 1:6] = chances[2:4, 8:] = 1
    chances[8, :4] = 0.4
    assert sorted((ends - begins).sum() for _, begins, ends in _cores(chances)) == [8, 20]


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_ocr_is_silent_and_starts_no_thread_and_no_socket(tmp_path):
    (path := tmp_path / "note.png").write_bytes(saved(drawn(NOTE, CORNER)))
    code = """
        import json, os, sys, edgelayout, onnxruntime
        events, threads = [], len(os.listdir("/proc/self/task"))
        sys.addaudithook(lambda event, _: event.startswith("socket.") and events.append(event))
        words = len(edgelayout.analyze(sys.argv[1]).pages[0].words)
        print(json.dumps([words, events, len(os.listdir("/proc/self/task")) - threads]))
    """
    done = subprocess.run([sys.executable, "-c", textwrap.dedent(code), path], capture_output=True, text=True)
    assert (done.stderr, json.loads(done.stdout)) == ("", [len(WORDS), [], 0])


def test_threads_and_the_runtime_do_not_change_the_text():
    data = saved(drawn(NOTE, CORNER))
    assert words_of(data, threads=2) == words_of(data, runtime="openvino") == WORDS


def test_print_that_is_too_poor_for_the_quick_network_is_read_as_well_as_without_it(monkeypatch):
    small = drawn(one_page(paragraph(20, 30, PROSE, 90, size=7)), (0, 0, 330, 110), dpi=100).convert("L")
    noisy = np.asarray(small) * 0.7 + 40 + np.random.default_rng(0).normal(0, 12, small.size[::-1])
    data = saved(Image.fromarray(noisy.clip(0, 255).astype(np.uint8)), "JPEG", quality=35)
    with_quick = Counter(words_of(data))
    monkeypatch.setattr(rapid.load_rapid_ocr(Engine())._recogniser, "_quick", None)
    printed = Counter(PROSE.split())
    assert (with_quick & printed).total() >= (Counter(words_of(data)) & printed).total() - 1 > printed.total() / 2


def test_without_onnx_the_recogniser_runs_as_it_is(monkeypatch):
    monkeypatch.setitem(sys.modules, "edgelayout.scans.tuning", None)
    monkeypatch.setattr(rapid, "load_rapid_ocr", rapid.load_rapid_ocr.__wrapped__)
    assert words_of(saved(drawn(NOTE, CORNER))) == WORDS


def test_lines_far_apart_keep_their_places_though_the_detector_is_not_shown_the_blank_between():
    source = one_page(text(60, 80, "North slope") + text(430, 700, "Valley floor"))
    page, original = first_page(saved(drawn(source))), first_page(source)
    assert np.abs(np.array([w.bbox for w in page.words]) - [w.bbox for w in original.words]).max() < 2.5


@pytest.fixture
def other_recogniser(tmp_path):
    """The built-in network without its alphabet, and a dictionary in which the small letters are Cyrillic."""
    network = onnx.load(Path(rapidocr.__file__).with_name("models") / rapid.RECOGNISER_FILE)
    [alphabet] = [entry.value for entry in network.metadata_props if entry.key == "character"]
    network.ClearField("metadata_props")
    onnx.save(network, tmp_path / "rec.onnx")
    (tmp_path / "dict.txt").write_text(alphabet.translate(TO_CYRILLIC), encoding="utf-8")
    return tmp_path


def test_a_folder_gives_another_recogniser_and_its_alphabet(other_recogniser):
    found = words_of(saved(drawn(NOTE, CORNER)), ocr=other_recogniser)
    assert found == [word.translate(TO_CYRILLIC) for word in WORDS]


def test_a_recogniser_of_a_right_to_left_script_gives_words_in_logical_order(other_recogniser):
    dictionary = other_recogniser / "dict.txt"
    dictionary.write_text(dictionary.read_text("utf-8").translate(str.maketrans("абвг", "אבגד")), encoding="utf-8")
    assert words_of(saved(drawn(one_page(text(20, 30, "dab cad", 14)), CORNER)), ocr=other_recogniser) == ["דאג", "באד"]


def test_a_recogniser_whose_dictionary_does_not_fit_is_an_error(other_recogniser):
    (other_recogniser / "dict.txt").write_text("a\nb\n")
    with pytest.raises(ModelError, match="dictionary"):
        first_page(saved(drawn(NOTE, CORNER)), ocr=other_recogniser)
