"""Seeded damage to our own files. `.ci/run` repeats this under ASan and UBSan; MUTATIONS sets the length."""

import contextlib
import io
import os
import random
import re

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

ROUNDS = int(os.environ.get("MUTATIONS", "8"))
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


def mutated(data, rng):
    kind = rng.randrange(4)
    if kind == 0:
        return data[: rng.randrange(len(data))]
    if kind == 1:
        return bytes(rng.randrange(256) if rng.random() < 0.002 else byte for byte in data)
    chance = rng.choice([0.01, 0.1])
    numbers = rb"(?<=[ \[])-?[\d.]+(?= )(?! 0 R| obj|\d| R)"
    return re.sub(numbers, lambda number: rng.choice(NUMBERS) if rng.random() < chance else number[0], data)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_damaged_file_gives_a_sound_result_or_a_pdf_error(path):
    data = uncompressed(path)
    for seed in range(ROUNDS):
        with contextlib.suppress(edgelayout.PdfError):
            document = edgelayout.analyze(mutated(data, random.Random(seed)))
            assert edgelayout.Document.from_json(document.to_json().encode()) == document
            assert "<main>" in document.to_html() + document.to_markdown()
            for page in document.pages:
                for x0, y0, x1, y1 in (part.bbox for part in (*page.regions, *page.words)):
                    assert 0 <= x0 <= x1 <= page.width + 0.02
                    assert 0 <= y0 <= y1 <= page.height + 0.02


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
        for _, _, box, text, boxes, *_ in load_model().finder.find_regions(layout):
            assert np.isfinite(box).all()
            assert len(text.split()) == len(boxes) // 32
