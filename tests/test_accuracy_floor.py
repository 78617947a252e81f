"""The default model on generated pages. It was trained on pages of this kind, so this only shows what is broken."""

import pytest

from bench.accuracy import measure
from export.synth.__main__ import main as generate

# A few points under what the shipped model reaches. Measure again after a change to it or to the generator.
FLOORS = {"micro_f1": 94, "macro_f1": 93, "map": 76, "in_order": 86}


@pytest.mark.slow
def test_the_default_model_keeps_its_accuracy_on_generated_pages(tmp_path):
    generate([str(tmp_path), "--pages", "60", "--seed", "1000"])
    figures = measure(tmp_path, ocr=False)
    assert {name: figures[name] for name, floor in FLOORS.items() if figures[name] < floor} == {}
