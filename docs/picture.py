"""Make the README's picture, docs/sample.png: the sample page with its regions, beside its Markdown."""

import subprocess
import sys
import tempfile
from pathlib import Path

import typst

DOCS = Path(__file__).parent
LAYOUT = """
#set page(width: auto, height: auto, margin: 10pt, fill: white)
#set text(font: "DejaVu Sans Mono", size: 11pt)
#show raw: set text(size: 8.8pt)
#set par(leading: 0.42em)
#let panel(title, body) = stack(
  spacing: 8pt, strong(title), box(width: 550pt, height: 735pt, stroke: 0.6pt + gray, clip: true, body),
)
#let page-image = place(center + top, dy: -24pt, image("sample-1.svg", width: 612pt, height: 792pt))
#grid(
  columns: 2,
  gutter: 12pt,
  panel("$ edgelayout draw sample.pdf", page-image),
  panel("$ edgelayout sample.pdf", pad(12pt, raw(read("sample.md"), lang: "md", block: true))),
)
"""

with tempfile.TemporaryDirectory() as scratch:
    folder, command = Path(scratch), [sys.executable, "-m", "edgelayout"]
    subprocess.run([*command, "draw", DOCS / "sample.pdf", "-o", folder], check=True)
    subprocess.run([*command, DOCS / "sample.pdf", "-o", folder / "sample.md"], check=True)
    (folder / "picture.typ").write_text(LAYOUT, encoding="utf-8")
    typst.compile(folder / "picture.typ", output=DOCS / "sample.png", ppi=96)
