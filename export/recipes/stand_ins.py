"""Write a small stand-in for a source, so that a recipe can be tried with nothing but a checkout."""

import argparse
import string
from pathlib import Path
from typing import cast

import torch
import transformers
from reportlab.pdfgen.canvas import Canvas
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from edgelayout import Label
from export.data.pageset import LabelledCell, LabelledPage, LabelledRegion, write_pages

DOCUMENTS, WIDTH, HEIGHT = 6, 612, 792
LINE = 14  # points from one line to the next
COLUMNS = 72, 230, 330  # where each begins, in points
# A cell of two lines, since the table network has to tell those from two rows.
ROWS = [
    ["Orchard", "Trees", "Tonnes"],
    ["North slope and\nthe old walled garden", "120", "14.5"],
    ["Meadow", "85", "9.1"],
]
# Each part of a page: its label, the role of its words, and its text.
PARTS = [
    (Label.PAGE_HEADER, "header", "Orchard Review"),
    (Label.TITLE, "title", "Harvest of the Hills"),
    (Label.SECTION_HEADER, "section", "1 Yields"),
    (Label.TEXT, "paragraph", "The orchard gave more fruit than in any year\nsince the trees were planted."),
    (Label.LIST_ITEM, "list", "- Apples are picked first."),
    (Label.FORMULA, "equation", "y = 2 x + 1"),
    (Label.TABLE, "table", ""),
    (Label.PICTURE, "figure", ""),
    (Label.CAPTION, "caption", "Figure 1: The north slope."),
    (Label.FOOTNOTE, "footnote", "1 Weighed at the gate."),
    (Label.PAGE_FOOTER, "footer", "Page 1"),
]
CHARACTERS = string.ascii_lowercase + string.digits + ".,[]"
VOCABULARY = ["[PAD]", "[UNK]", "[SEP]", *CHARACTERS, *(f"##{sign}" for sign in CHARACTERS), "zebra", "harvest"]


def _draw(canvas: Canvas, label: Label, text: str, top: float) -> LabelledRegion:
    region: LabelledRegion = {"label": label, "bbox": [72, top, 272, top + 80]}
    if label == Label.PICTURE:
        canvas.ellipse(72, HEIGHT - top, 272, HEIGHT - top - 80, fill=1)
        return region
    canvas.setFont("Helvetica-Bold" if label in (Label.TITLE, Label.SECTION_HEADER) else "Helvetica", 11)
    right, bottom, cells = 0, top, list[LabelledCell]()
    for row, texts in enumerate(ROWS if label == Label.TABLE else [[text]]):
        for column, cell in enumerate(texts):
            cells.append({"row": row, "last_row": row, "column": column, "last_column": column, "text": cell})
            for number, line in enumerate(cell.split("\n"), 1):
                canvas.drawString(COLUMNS[column], HEIGHT - bottom - number * LINE + 3, line)
                right = max(right, COLUMNS[column] + canvas.stringWidth(line))
        bottom += LINE * (1 + texts[0].count("\n"))
    region["bbox"] = [72, top, right, bottom]
    return {**region, "cells": cells} if label == Label.TABLE else region


def write_page_set(out: Path) -> None:
    """Each page has a region of every class, word roles, and a table with cells."""
    pages: list[LabelledPage] = []
    for number in range(DOCUMENTS):
        name, top, regions = f"sample-{number}", 40.0 + 20 * number, []
        canvas = Canvas(str(pdf := out.absolute() / f"{name}.pdf"), (WIDTH, HEIGHT), invariant=True)
        for label, _, text in PARTS:
            regions.append(_draw(canvas, label, text, top))
            top = regions[-1]["bbox"][3] + 2 * LINE
        canvas.save()
        words = [("", *region["bbox"], role) for region, (_, role, _) in zip(regions, PARTS, strict=True)]
        page = {"id": name, "document": name, "publisher": name, "pdf": str(pdf), "page": 0}
        pages.append(cast(LabelledPage, page | {"width": WIDTH, "height": HEIGHT, "regions": regions, "words": words}))
    write_pages(out, pages)


def write_encoder(out: Path, kind: str, vocabulary: int = len(VOCABULARY)) -> torch.nn.Module:
    """A Hugging Face encoder of that kind with random weights, and with a head, as most published ones have."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 72, "num_hidden_layers": 2, "num_attention_heads": 4}
    sizes["hidden_dim" if kind == "distilbert" else "intermediate_size"] = 192
    config = transformers.AutoConfig.for_model(kind, vocab_size=vocabulary, initializer_range=0.1, **sizes)
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()  # type: ignore[no-untyped-call]
    model.save_pretrained(out)
    tokenizer = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(VOCABULARY)}, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    tokenizer.save(str(out / "tokenizer.json"))
    return cast(torch.nn.Module, model.base_model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["pages", "bert", "layoutlm"])
    parser.add_argument("out", type=Path, help="an existing folder")
    parser.add_argument("--vocabulary", type=int, default=len(VOCABULARY), help="rows of an encoder's embeddings")
    options = parser.parse_args()
    if options.kind == "pages":
        write_page_set(options.out)
    else:
        write_encoder(options.out, options.kind, options.vocabulary)


if __name__ == "__main__":
    main()
