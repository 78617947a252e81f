"""The command line's options."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from edgelayout import _core
from edgelayout.cli.outputs import STANDARD_STREAM
from edgelayout.cli.streams import is_open, write_error, write_output
from edgelayout.models import NAMES
from edgelayout.parallel import usable_cores
from edgelayout.paths import is_folder, system_path
from edgelayout.pdf import BACKENDS
from edgelayout.runtime import RUNTIMES

SUFFIXES = {
    "markdown": ".md",
    "json": ".json",
    "text": ".txt",
    "html": ".html",
    "epub": ".epub",
    "packed": ".edgelayout",
    "coco": ".coco.json",
    "paper": ".paper.json",
    "svg": ".svg",
}
BINARY_FORMATS = "epub", "packed"
# For the format `paper`, which needs the roles of words.
PAPER_MODEL = "h-vila"
# The slowest page that is within the limits takes some seconds, also with OCR. This leaves room for a busy machine.
TIMEOUT_SECONDS = 120
# A container sees all of its host's cores, but may have the memory for only a few workers.
MOST_DEFAULT_JOBS = 8
# About a sixth of a page's analysis holds the GIL, so more threads would only wait for it.
MOST_DEFAULT_THREADS = 6


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"edgelayout: {message}. See {self.prog} --help.\n")

    def _print_message(self, message: str, file: object = None) -> None:
        if file is sys.stderr:
            write_error(message)
        else:
            write_output(message.encode())


def page_ranges(text: str) -> list[tuple[int, int | None]]:
    """First and last page of each part of "1-3,7,10-". An open end is None."""
    ranges = []
    for part in text.split(","):
        match = re.fullmatch(r"\s*(\d{1,9})\s*(-\s*(\d{1,9})?\s*)?", part)
        if not match or not 1 <= int(match[1]) <= int(match[3] or match[1]):
            raise ArgumentTypeError(f"{part!r} is not a page or a rising range such as 1-3; pages count from 1")
        ranges.append((int(match[1]), None if match[2] and not match[3] else int(match[3] or match[1])))
    return ranges


def _count(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,3}", text):
        raise ArgumentTypeError(f"{text!r} is not a number from 1 to 9999")
    return int(text)


def _seconds(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text):
        raise ArgumentTypeError(f"{text!r} is not a number of seconds")
    return float(text)


def expand(argument: Path) -> list[Path]:
    """The files that match * and ?, since Windows's shells leave that to the program. Brackets are part of a name."""
    if not re.search("[*?]", str(argument)) or os.path.lexists(argument):
        return [argument]
    import glob

    matches = glob.glob(str(argument).replace("[", "[[]"), recursive=True)  # noqa: PTH207 (leaves out hidden files)
    return [*map(Path, sorted(matches))] or [argument]


def _make_parser(drawing: bool) -> _Parser:
    if drawing:
        parser = _Parser("edgelayout draw", description="Draw regions, labels and reading order on each page, as SVG.")
    else:
        parser = _Parser(
            "edgelayout",
            description="Convert PDFs to Markdown, HTML, EPUB, text or JSON, in reading order.",
            epilog="To see the regions drawn on the pages: edgelayout draw FILE...",
        )
    add = parser.add_argument
    add("files", metavar="FILE", type=Path, nargs="+", help="a PDF or an image, a folder, or - for standard input")
    if drawing:
        add("-o", "--output", metavar="FOLDER", default="./", help="for NAME-PAGE.svg (default: the current folder)")
    else:
        add(
            "-f",
            "--format",
            choices=[name for name in SUFFIXES if name != "svg"],
            help="default: by the suffix of -o, else markdown",
        )
        add("-o", "--output", metavar="PATH", help="a file, or a folder for several inputs (default: standard output)")
        add("--images", metavar="FOLDER", type=Path, help="write pictures and formulas there; for coco, the pages")
        add("--no-latex", dest="latex", action="store_false", help="write the formulas of Markdown as plain symbols")
        add("--running-lines", action="store_true", help="keep headers, footers, page numbers and watermarks")
    add("-p", "--pages", type=page_ranges, help="such as 1-3,7 or 10-, counted from 1 (default: all)")
    add("--password", help="for an encrypted file")
    add("--model", help=f"{', '.join(NAMES)} or a folder (default: glam; for paper, {PAPER_MODEL})")
    add(
        "--ocr", default=True, metavar="ENGINE", help="for other scripts: tesseract:LANGUAGES, or a recogniser's folder"
    )
    add("--no-ocr", dest="ocr", action="store_false", help="leave scanned pages unread")
    add("--runtime", choices=RUNTIMES, default="onnxruntime", help="default: onnxruntime")
    add("--device", default="cpu", help="cpu or cuda (default: cpu)")
    add(
        "--threads",
        metavar="N",
        type=_count,
        help=f"for each file (default: one a core, at most {MOST_DEFAULT_THREADS}; 1 in a corpus)",
    )
    add("--backend", choices=BACKENDS, default="pdfium", help="the PDF parser (default: pdfium)")
    add("--version", action="version", version=f"edgelayout {_core.VERSION}")
    add = parser.add_argument_group(
        "corpora", "With a folder or one of these options, worker processes convert what is not finished in -o."
    ).add_argument
    add("-j", "--jobs", metavar="N", type=_count, help=f"workers (default: one a core, at most {MOST_DEFAULT_JOBS})")
    add(
        "--timeout",
        metavar="SECONDS",
        type=_seconds,
        help=f"give a file up when one page takes longer (default: {TIMEOUT_SECONDS}; 0 for never)",
    )
    add("--force", action="store_true", help="convert finished files again")
    add("--pdf-only", action="store_true", help="leave out the PNG, JPEG and TIFF files in folders")
    return parser


def _check_corpus(parser: _Parser, options: Namespace) -> None:
    if STANDARD_STREAM in options.files:
        parser.error("standard input cannot be part of a corpus")
    if options.output in (None, "-"):
        parser.error("a folder, --jobs, --timeout, --force and --pdf-only need -o FOLDER")
    place = Path(options.output)
    is_named_like_file = options.output.lower().endswith((".pdf", *SUFFIXES.values()))
    if not is_folder(place) and (system_path(place).exists() or is_named_like_file):
        parser.error(f"for a corpus, -o needs a folder, not {place}")


def _check_binary_output(parser: _Parser, options: Namespace) -> None:
    if len(options.files) > 1:
        parser.error(f"with several files, the format {options.format} needs -o FOLDER")
    if is_open(sys.stdout) and sys.stdout.isatty():
        parser.error(f"the format {options.format} cannot be shown on a terminal; write it to a file with -o")


def parse_arguments(arguments: Sequence[str]) -> Namespace:
    drawing = list(arguments[:1]) == ["draw"]
    parser = _make_parser(drawing)
    options = parser.parse_intermixed_args(arguments[drawing:])
    options.files = [file for argument in options.files for file in expand(argument)]
    if drawing:
        options.format, options.output, options.images = "svg", f"{options.output or '.'}/", None
        options.running_lines, options.latex = False, True
    elif not options.format:
        name = re.sub(r"\.htm$", ".html", (options.output or "").lower())
        options.format = next(
            (f for f in ("coco", "paper", "json", "text", "html", "epub", "packed") if name.endswith(SUFFIXES[f])),
            "markdown",
        )
    if options.images and options.format in ("text", "json", "paper", "epub", "packed"):
        parser.error(f"--images has no use with {options.format}")
    if options.format in BINARY_FORMATS and options.output in (None, "-"):
        _check_binary_output(parser, options)
    if options.model is None:
        options.model = PAPER_MODEL if options.format == "paper" else "glam"
    asks_for_workers = options.jobs or options.timeout is not None or options.force or options.pdf_only
    options.is_corpus = bool(asks_for_workers) or any(map(is_folder, options.files))
    if options.is_corpus:
        _check_corpus(parser, options)
    if options.threads is None:
        options.threads = 1 if options.is_corpus else min(usable_cores(), MOST_DEFAULT_THREADS)
    return options
