"""Seeded damage to our own files. `.ci/run` repeats this under ASan and UBSan; MUTATIONS sets the length."""

import contextlib
import io
import os
import random
import re
import statistics
from collections import Counter

import numpy as np
import pikepdf
import pytest
from numpy.lib.recfunctions import structured_to_unstructured
from pdfs import CASES, SAMPLE

import edgelayout
from edgelayout import _core
from edgelayout.models import load_model
from edgelayout.pdf import open_parser
from edgelayout.pdf.source import read_source

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("MUTATIONS", "8"))
SEEDS = max(3, ROUNDS // 3)  # for each kind of damage
UNREADABLE = ("empty", "not_a_pdf", "truncated", "encrypted")
FILES = [SAMPLE, *sorted(path for path in CASES.glob("*.pdf") if not path.name.startswith(UNREADABLE))]
NUMBERS = [b"0", b"-1", b"0.00001", b"2147483647", b"-99999999", b"340000000000000000000000000000000000000.0"]
FLOATS = [0, -1, 1e-30, 1e30, -1e30, np.inf, -np.inf, np.nan]


def uncompressed(path):
    with pikepdf.open(path) as pdf:
        pdf.save(
            buffer := io.BytesIO(), compress_streams=False, stream_decode_level=pikepdf.StreamDecodeLevel.generalized
        )
    return buffer.getvalue()


def scrambled(data, rng):
    return bytes(rng.randrange(256) if rng.random() < 0.002 else byte for byte in data)


def renumbered(data, rng):
    chance = rng.choice([0.01, 0.1])
    numbers = rb"(?<=[ \[])-?[\d.]+(?= )(?! 0 R| obj|\d| R)"
    return re.sub(numbers, lambda number: rng.choice(NUMBERS) if rng.random() < chance else number[0], data)


def count_words(document):
    return Counter(word.text for page in document.pages for word in page.words)


def assert_sound(document):
    assert edgelayout.Document.from_json(document.to_json().encode()) == document
    assert "<main>" in document.to_html() + document.to_markdown()
    for page in document.pages:
        for x0, y0, x1, y1 in (part.bbox for part in (*page.regions, *page.words)):
            assert 0 <= x0 <= x1 <= page.width + 0.02
            assert 0 <= y0 <= y1 <= page.height + 0.02


@pytest.mark.parametrize("damage", [scrambled, renumbered])
def test_most_damaged_files_are_read_soundly_and_keep_much_of_their_text(damage):
    shares = []  # of its words, for each file that is read
    for path in FILES:
        data = uncompressed(path)
        words = count_words(edgelayout.analyze(data, ocr=False))
        for seed in range(SEEDS):
            with contextlib.suppress(edgelayout.PdfError):
                assert_sound(document := edgelayout.analyze(damage(data, random.Random(seed)), ocr=False))
                shares.append((count_words(document) & words).total() / max(words.total(), 1))
    assert len(shares) > 0.75 * len(FILES) * SEEDS
    assert statistics.median(shares) > 0.5


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_file_that_is_cut_short_is_refused_or_gives_whole_pages(path):
    data = uncompressed(path)
    whole = edgelayout.analyze(data, ocr=False).pages
    rng = random.Random(0)
    for end in rng.sample(range(20, len(data)), SEEDS):
        with contextlib.suppress(edgelayout.DamagedPdfError):
            pages = edgelayout.analyze(data[:end], ocr=False).pages
            assert all(page.error or page == original for page, original in zip(pages, whole, strict=True))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_any_numbers_from_a_parser_give_finite_features_and_boxes(path):
    content = open_parser(read_source(path), None).read(0)
    for seed in range(ROUNDS):
        rng = np.random.default_rng(seed)
        glyphs, spans, shapes = content.glyphs, content.spans, content.shapes
        fields = (glyphs["box"], glyphs["origin"], shapes["box"])
        for values in (*(structured_to_unstructured(field, copy=False) for field in fields), spans["size"]):
            chosen = rng.random(values.shape) < 0.03
            values[chosen] = rng.choice(FLOATS, chosen.sum())
        for values, limit in ((glyphs["code"], 0x2400), (glyphs["flags"], 32), (spans["angle"], 720)):
            chosen = rng.random(len(values)) < 0.1
            values[chosen] = rng.integers(limit, size=chosen.sum())
        damaged = _core.Content(content.width, content.height, glyphs, spans, shapes)
        damaged.drop_unseen()
        layout = _core.Layout(damaged)
        assert all(np.isfinite(values).all() for values in layout.inputs().values())
        for region in load_model().finder.find_regions(layout).regions:
            assert np.isfinite(region.box).all()
            assert len(region.text.split()) == region.words.stop - region.words.start
