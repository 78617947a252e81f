"""Measure formulas: how many are read right, how many are false, whether KaTeX accepts them, and their cost."""

import argparse
import gzip
import json
import re
import shutil
import subprocess
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from unittest import mock

import lxml.etree

import edgelayout
from bench.random_formulas import comparable, pairs
from bench.record import record, run_name
from bench.typesetters import TYPESETTERS
from edgelayout import Document, Formula
from edgelayout.pdf import read_content

# The tests and the work on the rules use lower seeds.
SEEDS, PAIRS_IN_FILE = range(100, 105), 40
REPEATS = 5

_WRITTEN = re.compile(r"\$\$(.+?)\$\$|(?<!\\)\$(.+?)(?<!\\)\$")
_CODE = re.compile(r"^\s*(`{3,})\n.*?\1$|`[^`\n]+`|<table>.*?</table>", re.DOTALL | re.MULTILINE)
_KATEX = """const katex = require(process.argv[1]), rejected = [];
for (const [latex, displayMode] of JSON.parse(require("fs").readFileSync(0, "utf8")))
  try { katex.renderToString(latex, {displayMode, strict: "ignore"}); } catch { rejected.push(latex); }
console.log(JSON.stringify(rejected));"""
# Signs that look alike, and that publishers use for each other.
_ALIKE = str.maketrans("−–⋅∙∗‾∣∆", "--··*¯|Δ", "\u2061\u2062\u2063\u200b")


def formulas_of(document: Document) -> Iterator[Formula]:
    for region in (region for page in document.pages for region in page.regions):
        runs = [run for cell in region.table.cells for run in cell.runs] if region.table else region.runs
        yield from (run.formula for run in runs if run.formula)


def written_formulas(markdown: str) -> list[tuple[str, bool]]:
    """Each one's LaTeX, and whether it is displayed."""
    return [(shown or inline, bool(shown)) for shown, inline in _WRITTEN.findall(_CODE.sub("", markdown))]


def rejected_by_katex(formulas: Sequence[tuple[str, bool]]) -> list[str]:
    package = Path(shutil.which("katex") or "katex").resolve().parent
    command = ["node", "-e", _KATEX, str(package)]
    done = subprocess.run(command, input=json.dumps(formulas), capture_output=True, encoding="utf-8", check=True)
    return list(json.loads(done.stdout))


def typeset(name: str) -> dict[str, float]:
    """A formula that is neither right nor wrong has stayed plain symbols. Each piece of a cut one counts as wrong."""
    count = right = wrong = 0
    for seed in SEEDS:
        sources = pairs(seed, PAIRS_IN_FILE)
        wanted = {comparable(source.latex) for pair in sources for source in pair}
        found = {comparable(formula.latex) for formula in formulas_of(edgelayout.analyze(TYPESETTERS[name](sources)))}
        count, right, wrong = count + len(wanted), right + len(found & wanted), wrong + len(found - wanted)
    return {"formulas": count, "right": 100 * right / count, "wrong": wrong}


def _symbols(node: lxml.etree._Element) -> str:
    """The symbols of MathML and their nesting, without spacing and alphabets."""
    tag, parts = lxml.etree.QName(node).localname, [_symbols(child) for child in node.iterchildren("*")]
    signs = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
    if tag in signs:
        return parts[0] + "".join(f"{sign}{{{part}}}" for sign, part in zip(signs[tag], parts[1:], strict=False))
    if tag in ("mfrac", "mroot", "msqrt"):
        return f"{tag}{{{('' if tag == 'msqrt' else '}{').join(parts)}}}"
    if tag == "mfenced":
        return f"{node.get('open', '(')}{node.get('separators', ',').join(parts)}{node.get('close', ')')}"
    text = unicodedata.normalize("NFKC", (node.text or "").translate(_ALIKE)).translate(_ALIKE)
    return "" if tag.startswith("annotation") else "".join(text.split()) + "".join(parts)


def against_jats(folder: Path, why: bool) -> dict[str, float]:
    """A formula is right if one of its article's has the same symbols in the same nesting, or holds them."""
    counts = dict.fromkeys(["displayed", "displayed_right", "inline", "inline_right"], 0)
    for path in sorted(folder.glob("xml/*.xml.gz")):
        parser = lxml.etree.XMLParser(recover=True, resolve_entities=False)
        wanted = list(lxml.etree.fromstring(gzip.decompress(path.read_bytes()), parser).iter("{*}math"))
        if not wanted:
            continue
        document = edgelayout.analyze(folder / "pdfs" / path.name.replace(".xml.gz", ".pdf"), ocr=False)
        found = [_symbols(lxml.etree.fromstring(formula.mathml)) for formula in formulas_of(document)]
        for math in wanted:
            kind = "displayed" if list(math.iterancestors("disp-formula")) else "inline"
            symbols = _symbols(math).rstrip(".,")
            is_right = any(symbols in other for other in found)
            counts[kind] += 1
            counts[f"{kind}_right"] += is_right
            if why and not is_right:
                print(path.name, kind, symbols)
    right, count = counts["displayed_right"] + counts["inline_right"], counts["displayed"] + counts["inline"]
    return {**counts, "right": 100 * right / count}


def of_files(folder: Path, why: bool) -> dict[str, float]:
    """In a set without mathematics, every formula is a false one. KaTeX gets them as they are and as in Markdown."""
    pages, count, written = 0, 0, set()
    for path in sorted(folder.rglob("*.pdf")):
        document = edgelayout.analyze(path, ocr=False)
        formulas = list(formulas_of(document))
        pages, count = pages + len(document.pages), count + len(formulas)
        written |= {*written_formulas(document.to_markdown()), *((f.latex, f.is_displayed) for f in formulas)}
        if why and formulas:
            print(path.name, *(formula.latex for formula in formulas), sep="\n  ")
    rejected = rejected_by_katex(sorted(written))
    print(*rejected, sep="\n", end="\n" * bool(rejected))
    return {"pages": pages, "formulas": count, "rejected_by_katex": len(rejected)}


def cost(folder: Path) -> dict[str, float]:
    """CPU ms a page with formulas and without, in turns. Each file counts with the least of its times."""

    def without_inks(*arguments: Any) -> Any:
        content = read_content(*arguments)
        content.has_inks = False
        return content

    totals: Counter[str] = Counter()
    for path in sorted(folder.rglob("*.pdf")):
        times = defaultdict(list)
        for name, reader in [("with", read_content), ("without", without_inks)] * REPEATS:
            with mock.patch("edgelayout.pipeline.read_content", reader):
                start = time.process_time()
                document = edgelayout.analyze(path, ocr=False)
                times[f"analysis_{name}_ms"].append(time.process_time() - start)
                document.to_markdown()
                times[f"markdown_{name}_ms"].append(time.process_time() - start)
        totals.update({name: 1000 * min(values) for name, values in times.items()}, pages=len(document.pages))
    pages = totals.pop("pages")
    return {name: total / pages for name, total in totals.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    setters = commands.add_parser("typeset", help="typeset random formulas, and read them back")
    setters.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(TYPESETTERS)}; by default all")
    for name, task in ("jats", "compare with the MathML of articles"), ("files", "count, and check with KaTeX"):
        command = commands.add_parser(name, help=task)
        command.add_argument("folder", type=Path)
        command.add_argument("--why", action="store_true", help="list the formulas behind the figures")
    commands.add_parser("time", help="what formulas add to a page").add_argument("folder", type=Path)
    options = parser.parse_args()
    if options.command == "typeset":
        for name in options.names or TYPESETTERS:
            record("formulas", f"typeset {name}", typeset(name))
    elif options.command == "time":
        record("formulas", run_name(options.folder, "time"), cost(options.folder))
    else:
        measure = against_jats if options.command == "jats" else of_files
        record("formulas", run_name(options.folder, options.command), measure(options.folder, options.why))


if __name__ == "__main__":
    main()
