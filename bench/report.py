"""Make the measured tables of the README and the docs, and the chart, from the figures in bench/results/.

A table stands between `<!-- measured: NAME -->` and `<!-- end -->`, where NAME is a key of `TABLES`.
"""

import bisect
import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bench.chart import Point, draw
from bench.record import recorded

ROOT = Path(__file__).parents[1]
MARKED = re.compile(r"(<!-- measured: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
MODELS, PEERS = ("glam", "vgt", "ensemble"), ("YOLOv8n", "pymupdf4llm", "liteparse")
ACCURACY = {"macro F1": "macro_f1", "micro F1": "micro_f1", "mAP": "map"}
# The names of `bench.latency` for our models, and what the tables call them.
TIMED = {"regions": "`glam`"} | {model: f"`{model}`" for model in ("h-vila", "i-vila", "vgt", "ensemble")}
COMPARED_SETS = ("documents-dev", "filings-dev", "docbank-dev", "doclaynet-dev", "dpbench-dev")
QUICK_PEERS = ("liteparse", "pdf-oxide", "pdf-inspector")
SETS = ["`doclaynet-dev`: `glam`", "`vgt`", "`ensemble`", "Held-out: `glam`", "`vgt`", "`ensemble`"]
SETS += ["Cross-validation: `glam`"]
# Where the bands of scores of `export.metrics` begin, in percent.
SCORE_BANDS = (0, 30, 50, 70, 85, 95)

Rows = Iterator[list[Any]]  # the header first
TABLES: dict[str, Callable[[], Rows]] = {}


def table(rows: Callable[[], Rows]) -> Callable[[], Rows]:
    TABLES[rows.__name__] = rows
    return rows


def run(command: str, name: str) -> dict[str, Any]:
    if name not in recorded(command):
        raise SystemExit(f"bench/results/{command}.json has no run {name!r}. See docs/internals/benchmarks.md.")
    return recorded(command)[name]


def digits(value: float | None, count: int = 2) -> str:
    """With so many significant digits, or all those before the point."""
    return f"{value:,.{max(0, count - 1 - math.floor(math.log10(value)))}f}" if value else ""


def _point(tool: str) -> Point:
    figures = run("peers" if tool in PEERS else "accuracy", f"doclaynet-dev {tool}")
    timed = figures if "p50" in figures else run("latency", f"doclaynet-dev {'regions' if tool == 'glam' else tool}")
    return Point(tool, is_ours=tool in MODELS, ms=timed["p50"], figures=figures)


def _on_each_set() -> list[dict[str, Any]]:
    runs = [run("accuracy", f"{data} {model}") for data in ("doclaynet-dev", "labelled-held") for model in MODELS]
    return [*runs, run("crossvalidation", "doclaynet-train glam")]


def _on_whole_documents() -> dict[str, dict[str, dict[str, Any]]]:
    """The scores of each tool's Markdown, by set."""
    sets, peers = (
        ("documents-dev", "filings-dev", "formulas-dev"),
        ("pymupdf4llm", "liteparse", "pdf-inspector", "pdf-oxide"),
    )
    ours = {data: run("checks", f"{data} glam") for data in sets}
    return {"edgelayout": ours} | {peer: {data: run("peers", f"{data} {peer}") for data in sets} for peer in peers}


@table
def headline_quality() -> Rows:
    measures = {
        "Structure, in office documents": ("documents-dev", "structure"),
        "Figures in the right table row, in financial reports": ("filings-dev", "figures_in_their_row"),
        "Formulas as LaTeX, in papers": ("formulas-dev", "formulas"),
    }
    yield ["", *measures]
    for tool, runs in _on_whole_documents().items():
        yield [tool, *(f"{runs[data][key]:.1f}" for data, key in measures.values())]


@table
def headline_speed() -> Rows:
    yield [
        "",
        "Office documents",
        "Financial reports",
        "Papers",
        "Single pages of DocLayNet",
        "Single pages of DP-Bench",
    ]
    for tool, name in ({"markdown": "edgelayout"} | {peer: peer for peer in QUICK_PEERS}).items():
        yield [name, *(digits(timed["p50"]) for timed in _compared(tool))]
    sets = zip(*map(_compared, ("markdown", *QUICK_PEERS)), strict=True)
    ratios = (own["p50"] / min(peer["p50"] for peer in peers) for own, *peers in sets)
    yield ["edgelayout's time ÷ the fastest peer's", *(f"{ratio:.2f}" for ratio in ratios)]


@table
def headline_layout() -> Rows:
    yield ["", "Macro F1", "mAP"]
    names = {"glam": "edgelayout", "pymupdf4llm": "pymupdf4llm", "liteparse": "liteparse"}
    names |= {"YOLOv8n": "YOLOv8n, a detector on page images"}
    for point in map(_point, names):
        yield [names[point.name], point.figures["macro_f1"], point.figures["map"]]


@table
def regions() -> Rows:
    yield ["Tool", "`doclaynet-dev`: macro F1", "micro F1", "mAP", "ms", "Held-out: macro F1", "micro F1", "mAP"]
    for point in map(_point, MODELS + PEERS):
        held = run("accuracy", f"labelled-held {point.name}") if point.is_ours else {}
        name = f"`{point.name}`" if point.is_ours else point.name
        yield [name, *map(point.figures.get, ACCURACY.values()), digits(point.ms), *map(held.get, ACCURACY.values())]


@table
def crossvalidation() -> Rows:
    yield ["Cross-validation", *ACCURACY]
    yield ["`glam`", *map(run("crossvalidation", "doclaynet-train glam").get, ACCURACY.values())]


@table
def whole_documents() -> Rows:
    measures = {
        "documents-dev": {
            "structure": "Structure",
            "paragraphs_whole": "Paragraphs that are whole",
            "items_whole": "List items that are whole",
            "headings_found": "True headings that are found",
            "headings_sound": "Found headings that are not junk",
            "levels": "Headings at the right level relative to the one before",
            "cell_neighbours": "Table cells with the right neighbour",
            "footnotes_linked": "Footnotes that are linked",
            "running_lines_dropped": "Headers and footers that are removed",
            "lost_per_100_pages": "Passages lost, in 100 pages",
        },
        "filings-dev": {"figures_in_their_row": "Lines of figures that are one table row"},
        "formulas-dev": {"formulas": "Formulas with the right LaTeX"},
    }
    tools = _on_whole_documents()
    yield ["Set", "Measure", *tools]
    for data, names in measures.items():
        for at, (key, name) in enumerate(names.items()):
            scores = (runs[data].get(key) for runs in tools.values())
            yield ["" if at else f"`{data}`", name, *(None if score is None else float(score) for score in scores)]


@table
def classes() -> Rows:
    yield ["F1", *SETS]
    for label in _on_each_set()[0]["f1"]:
        yield [label, *(figures["f1"][label] for figures in _on_each_set())]


@table
def other_sets() -> Rows:
    yield ["Set", "Measure", *(f"`{model}`" for model in MODELS), "pymupdf4llm"]
    runs = [*(run("accuracy", f"dpbench-dev {model}") for model in MODELS), run("peers", "dpbench-dev pymupdf4llm")]
    yield ["`dpbench-dev`", "pages in order, %", *(figures["in_order"] for figures in runs)]
    yield ["", "macro F1", *(figures["macro_f1"] for figures in runs)]
    yield from (["", f"{label} F1", *(figures["f1"][label] for figures in runs)] for label in ("picture", "table"))
    ours, peer = run("checks", "olmocr-dev glam"), run("peers", "olmocr-dev pymupdf4llm")
    checks = {"headers_footers": "running lines left out", "multi_column": "columns in order", "tables": "table cells"}
    for at, (key, name) in enumerate(checks.items()):
        yield ["" if at else "`olmocr-dev`", f"{name}, % of checks", ours[key], "", "", peer[key]]


@table
def calibration() -> Rows:
    yield ["Scores from", *SETS]
    runs = [
        {bisect.bisect(SCORE_BANDS, s or 0): f"{right:.0f}" for _, s, right in r["calibration"]} for r in _on_each_set()
    ]
    for band, start in enumerate(SCORE_BANDS, 1):
        yield [f"{start / 100:g}", *(right.get(band) for right in runs)]


@table
def teds() -> Rows:
    cells = run("tables", "dpbench-dev glam")
    yield ["`dpbench-dev`", "Mean TEDS"]
    yield [f"All {cells['tables']} tables", f"{cells['teds']:.3f}"]
    yield [f"The {cells['found']} that are found", f"{cells['found_teds']:.3f}"]


@table
def header_rows() -> Rows:
    yield ["Held out", "Found tables that mark a header", "Header rows exactly right, %"]
    for name, key in ("Tagged PDFs", "tagged glam files=/(sac|fedramp|alexi)/"), ("JATS", "jats-pages-held glam"):
        figures = run("tables", key)
        yield [name, figures["with_header"], f"{figures['header_rows']:.1f}"]


@table
def long_tables() -> Rows:
    figures = run("long_tables", "office")
    yield ["", "In the tags", "Precision", "Recall"]
    names = {
        "joins": "Tables over a page break",
        "cut_rows": "Rows cut by it",
        "paragraphs": "Paragraph breaks in cells",
    }
    for key, name in names.items():
        yield [name, figures[key], *(f"{figures[f'{key}_{part}']:.2f}" for part in ("precision", "recall"))]


@table
def typeset_formulas() -> Rows:
    yield ["Typeset with", "Formulas", "Right, %", "Wrong formulas or pieces"]
    for name, figures in recorded("formulas").items():
        if name.startswith("typeset "):
            yield [f"`{name.split()[1]}`", figures["formulas"], f"{figures['right']:.1f}", str(figures["wrong"])]


@table
def jats_formulas() -> Rows:
    figures = run("formulas", "jats-train jats")
    yield ["`jats-train`", "In the XML", "Read right"]
    for kind in ("displayed", "inline"):
        yield [kind.capitalize(), figures[kind], figures[f"{kind}_right"]]


@table
def found_formulas() -> Rows:
    yield ["Set", "Pages", "Formulas", "Rejected by KaTeX", "Added to analysis, ms a page", "With Markdown"]
    for name in ("formulas-dev", "docbank-dev", "documents-dev", "filings-dev"):
        found, timed = run("formulas", f"{name} files"), run("formulas", f"{name} time")
        added = [timed[f"{step}_with_ms"] - timed[f"{step}_without_ms"] for step in ("analysis", "markdown")]
        counts = [f"{found[key]:,}" for key in ("pages", "formulas", "rejected_by_katex")]
        yield [f"`{name}`", *counts, *(f"{ms:.2f}" for ms in added)]


@table
def outline() -> Rows:
    figures = run("outline", "jats-pages-held glam")
    yield [f"Of {figures['headings']} headings", "Found, %", "Of those, at the right level, %"]
    yield ["Without the files' bookmarks", figures["unaided_found"], figures["unaided_level"]]
    yield ["With them", figures["aided_found"], figures["aided_level"]]


@table
def outline_of_manuals() -> Rows:
    figures = run("outline", "manuals glam")
    yield [f"{figures['files']} manuals with {figures['bookmarks']:,} bookmarks", "%"]
    measures = {
        "found": "Bookmarks that are found as headings, when they are hidden",
        "found_with_bookmarks": "The same, when they are not hidden",
        "junk": "Headings in the top two levels that no bookmark names",
        "steps": "Headings at the right level relative to the one before",
    }
    yield from ([name, figures[key]] for key, name in measures.items())


@table
def tags() -> Rows:
    figures = run("tags", "labelled-held")
    yield ["", "With tags", "Without"]
    measures = {
        "whole": "Regions that are in one block, %",
        "apart": "Regions that are not merged with another, %",
        "kind": "Regions in the right kind of block, %",
        "left_out": "Headers and footers left out, and nothing else, %",
    }
    yield from ([name, figures[f"{key}_tagged"], figures[f"{key}_stripped"]] for key, name in measures.items())
    files = sum(figures[f"files_{outcome}"] for outcome in ("better", "same", "worse"))
    yield [f"Of {files} files, those with fewer faults this way", figures["files_better"], figures["files_worse"]]


@table
def dropped() -> Rows:
    yield ["Set", "Body words", "Lost", "Lost in 10,000", "Words of headers and footers", "Kept"]
    for data in ("doclaynet-dev", "doclaynet-train"):
        words = run("dropped", data)
        share = f"{1e4 * words['body_dropped'] / words['body_words']:.1f}"
        body = f"{words['body_words']:,}", words["body_dropped"], share
        yield [f"`{data}`", *body, f"{words['running_words']:,}", words["running_kept"]]


def _compared(name: str) -> list[dict[str, Any]]:
    return [run("comparison", f"{data} {name}") for data in COMPARED_SETS]


@table
def comparison() -> Rows:
    sizes = zip(COMPARED_SETS, _compared("floor"), strict=True)
    yield ["To Markdown", *(f"`{data}`, {timed['pages']} pages" for data, timed in sizes)]
    names = {"markdown": "edgelayout", **{peer: peer for peer in QUICK_PEERS}, "floor": "PDFium's parsing alone"}
    for tool, name in names.items():
        yield [name, *(f"{digits(timed['p50'], 3)} / {digits(timed['mean'], 3)}" for timed in _compared(tool))]
    sets = list(zip(*map(_compared, ("markdown", *QUICK_PEERS)), strict=True))
    ratios = ([own[key] / min(peer[key] for peer in peers) for key in ("p50", "mean")] for own, *peers in sets)
    yield ["edgelayout ÷ the fastest peer", *(f"{median:.2f} / {mean:.2f}" for median, mean in ratios)]


@table
def clock() -> Rows:
    yield ["To Markdown", *(f"`{data}`" for data in COMPARED_SETS)]
    names = {"markdown": "edgelayout", "markdown+threads=2": "with `threads=2`", **{peer: peer for peer in QUICK_PEERS}}
    yield from ([name, *(digits(timed["clock_p50"], 3) for timed in _compared(tool))] for tool, name in names.items())


@table
def outputs() -> Rows:
    yield ["From the file to", *(f"`{data}`" for data in COMPARED_SETS), "The command, seconds"]
    names = {"regions": "regions", "markdown": "Markdown", "html": "HTML", "json": "JSON", "epub": "EPUB, with images"}
    for tool, name in (names | {"chunks": "chunks", "search": "the first search"}).items():
        command_ms = tool != "regions" and run("comparison", f"filings-dev {tool}").get("command_ms")
        yield [name, *(digits(timed["p50"], 3) for timed in _compared(tool)), command_ms and f"{command_ms / 1e3:.2f}"]


@table
def latency() -> Rows:
    yield ["Set", "Model", "Median", "p95", "Mean", "Median ÷ floor", "Peak MB"]
    for data in ("docbank-dev", "doclaynet-dev"):
        for tool, name in TIMED.items():
            timed = run("latency", f"{data} {tool}")
            first = f"`{data}`, {timed['pages']} pages, floor {digits(timed['floor'])}" if tool == "regions" else ""
            times = (digits(timed[key], 3) for key in ("p50", "p95", "mean"))
            yield [first, name, *times, digits(timed["times_floor"]), digits(timed["peak_mb"])]


@table
def stages() -> Rows:
    medians = run("stages", "docbank-dev")["p50"]
    yield ["", *medians]
    yield ["ms", *(f"{ms:.2f}" for ms in medians.values())]


@table
def cold_start() -> Rows:
    yield ["From a new process to the first page", "ms", "Peak MB"]
    names = TIMED | {"markdown": "the command, to Markdown", "liteparse": "liteparse"}
    names["import-numpy-onnxruntime"] = "importing NumPy and ONNX Runtime alone"
    for tool in names:
        timed = run("latency", f"cold-start {tool}")
        yield [names[tool], digits(timed["command_ms" if tool == "markdown" else "ms"]), digits(timed["peak_mb"])]


@table
def corpus() -> Rows:
    timed = run("corpus", "docbank-train")
    yield ["", *(f"`--jobs {jobs}`" for jobs in timed["seconds"]), "A rerun"]
    yield [f"Seconds for {timed['files']} papers", *(f"{s:.2f}" for s in (*timed["seconds"].values(), timed["rerun"]))]


@table
def growth() -> Rows:
    yield ["Input", "Usual size", "× 10", "× 100"]
    inputs = {"prose": "a page of prose", "table": "a table", "chart": "a chart", "pages": "20 pages, read one by one"}
    for key, name in inputs.items():
        runs = (run("scaling", f"{key} x{factor}") for factor in (1, 10, 100))
        yield [name, *(f"{digits(timed['ms'])} ms, {digits(timed['peak_mb'])} MB" for timed in runs)]


@table
def reading() -> Rows:
    figures = run("reading", "fullrefman.pdf")
    yield ["Task", "ms", "Size"]
    tasks = {
        "open": "open the file and the model",
        "bookmarks": f"read its {figures['bookmarks']:,} bookmarks",
        "first_screen_cold": "the first screen of text in a new process",
        "first_screen_median": "a later screen, at the median page",
        "first_screen_worst": "a later screen, at the slowest page",
        "stream": "stream all blocks",
        "analyze": "analyse all pages",
        "structure": "find their outline and blocks",
        "search_first": "the first search, which builds the index",
        "search_worst_later": "the slowest later search",
        "save": "`save`",
        "reopen": "`load`, with outline and blocks",
        "reopen_longest_hold": "the longest that `load` holds the GIL",
        "unpack_pages": "unpack all loaded pages",
        "to_json": "`to_json`",
        "from_json": "`from_json`",
        "example_start": "the example, from its start until page and text show",
        "example_longest_stall": "the longest stall of its window",
    }
    sizes = {"stream": f"{figures['stream_peak_mb']:.0f} MB of memory at most"}
    sizes |= {"save": f"{figures['saved_mb']:.0f} MB", "to_json": f"{figures['json_mb']:.0f} MB"}
    yield from ([name, digits(figures[f"{key}_ms"]), sizes.get(key)] for key, name in tasks.items())


@table
def navigation() -> Rows:
    steps = {"open": "`open`", "analyze": "`analyze([7])`", "close": "`close`", "text": "`to_text()`"}
    yield ["Bookmarks", *(f"{name}, ms" for name in steps.values())]
    for count in (0, 20_000):
        figures = run("navigation", f"one-page bookmarks={count}")
        yield [f"{count:,}", *(digits(figures[f"{key}_ms"]) for key in steps)]


@table
def epub() -> Rows:
    figures = run("epub", "documents-dev")
    steps = {"analysis": "ms a page: analysis and blocks", "markdown": "Markdown", "html": "HTML", "epub": "EPUB"}
    yield ["Books that pass epubcheck", *steps.values()]
    yield [f"{figures['passed']} of {figures['files']}", *(digits(figures[f"{key}_ms"]) for key in steps)]


@table
def parsers() -> Rows:
    yield ["Parser", *ACCURACY, "Median ms", "Peak MB"]
    for name in ("PyMuPDF", "pdfminer"):
        figures = run("accuracy", f"doclaynet-dev glam backend={name.lower()}")
        timed = run("latency", f"doclaynet-dev {name.lower()}")
        yield [name, *map(figures.get, ACCURACY.values()), digits(timed["p50"], 3), digits(timed["peak_mb"])]


@table
def scans() -> Rows:
    yield ["`doclaynet-dev`", "Pages", "micro F1", "mAP", "Word recall, %", "On the median page", "Median CPU seconds"]
    keys = "pages", "micro_f1", "map", "word_recall", "median_word_recall", "median_cpu_seconds"
    trials = {"": "upright", " every=4": "every fourth page, upright"}
    for options, name in (
        trials | {" every=4 angles=[90.0, 180.0, 270.0, 2.0, 357.0]": "the same, turned or skewed"}
    ).items():
        yield [name, *map(run("scans", f"doclaynet-dev glam{options}").get, keys)]


@table
def papers() -> Rows:
    runs = [run("papers", name) for name in ("jats-held h-vila", "jats-held i-vila", "jats-kept h-vila")]
    held, kept = runs[0]["articles"], runs[2]["articles"]
    first = f"{held} articles of held-out publishers: `h-vila`"
    yield ["Right if", first, "`i-vila`", f"{kept} training articles: `h-vila`"]
    yield from ([name, *(figures["right"][name] for figures in runs)] for name in runs[0]["right"])


@table
def roles() -> Rows:
    yield ["Model", "DocBank macro F1", "H(G)", "JATS macro F1", "H(G)"]
    for model, name in {"glam": "GLAM's regions as roles", "i-vila": "`i-vila`", "h-vila": "`h-vila`"}.items():
        runs = (run("roles", f"{data} {model}") for data in ("docbank-dev", "jats-held"))
        yield [name, *(cell for figures in runs for cell in (figures["macro_f1"], f"{figures['inconsistency']:.2f}"))]


@table
def runtimes() -> Rows:
    yield ["Model", "Measure", "ONNX Runtime", "OpenVINO", "OpenVINO's time", "OpenVINO's growth, MB"]
    for model in (*MODELS, "h-vila", "i-vila"):
        data, measure = ("doclaynet-dev", "mAP") if model in MODELS else ("docbank-dev", "macro F1")
        first, second = (run("runtimes", f"{data} {model} {runtime}") for runtime in ("onnxruntime", "openvino"))
        cells = (f"{r[ACCURACY[measure]]:.1f}, {digits(r['ms'])} ms" for r in (first, second))
        yield [f"`{model}`", measure, *cells, f"{second['ms'] / first['ms']:.2f}", round(second["grown_mb"])]


def _markdown(rows: Rows) -> str:
    header, *body = ([f"{cell:.1f}" if isinstance(cell, float) else str(cell or "") for cell in row] for row in rows)
    return "".join(re.sub(" +", " ", f"| {' | '.join(row)} |\n") for row in (header, ["---"] * len(header), *body))


def documents() -> dict[Path, str]:
    """What each file with measured figures should hold."""
    texts = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *ROOT.glob("docs/*/*.md"))}
    return {ROOT / "docs/chart.svg": draw([*map(_point, MODELS + PEERS)])} | {
        path: MARKED.sub(lambda match: f"{match[1]}{_markdown(TABLES[match[2]]())}{match[3]}", text)
        for path, text in texts.items()
        if MARKED.search(text)
    }


if __name__ == "__main__":
    for path, text in documents().items():
        path.write_text(text, encoding="utf-8", newline="\n")
