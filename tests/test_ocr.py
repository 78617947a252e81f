"""The built-in OCR, on a few lines at a time."""

import json
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from pdfs import CASES, HEIGHT, PROSE, first_page, lines, one_page, paragraph, text, text_of, words_of
from PIL import Image
from scanning import drawn, saved, scanned_pdf, turned, unmappable

from edgelayout.scans import rapid
from edgelayout.scans.detection import _cores

pytestmark = pytest.mark.slow

NOTE = one_page(paragraph(20, 30, PROSE[:116], 45))
WORDS = PROSE[:116].split()
CORNER = (0, 0, 280, 110)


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
    assert "another OCR engine" in page.notice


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
