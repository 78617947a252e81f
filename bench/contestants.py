"""Ways from a PDF to a result. Run as a script, this times one of them on each path that it reads from its input.

Ours are named by what differs from the defaults, joined by "+": `markdown`, `vgt+openvino+json`, `i-vila+threads=2`.
The floor and the quick peers read no scans, so ours only do if their name has `ocr`.
"""

import io
import os
import re
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

FORMATS = ("markdown", "html", "text", "json", "coco", "epub")
CHOICES = {
    "output": ("regions", "pages", "chunks", "search", *FORMATS),
    "model": ("glam", "h-vila", "i-vila", "vgt", "ensemble"),
    "runtime": ("onnxruntime", "openvino"),
    "device": ("cpu", "cuda"),
    "backend": ("pdfium", "pymupdf", "pdfminer"),
}


def floor(path: str) -> None:
    """PDFium loading each page's text, and nothing else."""
    import pypdfium2

    with pypdfium2.PdfDocument(path) as document:
        for page in document:
            page.get_textpage().close()
            page.close()


def ours(path: str, output: str = "regions", **options: Any) -> object:
    """The output `pages` reads them one by one and keeps none. `search` is the first, which builds the index."""
    import edgelayout

    with edgelayout.open(path, **options) as pdf:
        if output == "pages":
            return sum(1 for _ in pdf)
        document = pdf.analyze()
        if output == "epub":
            document.to_epub(book := io.BytesIO(), pdf=pdf)
            return book
    if output == "search":
        return document.search("the")
    return document if output == "regions" else getattr(document, f"to_{output}" if output in FORMATS else output)()


def liteparse(path: str) -> object:
    from liteparse import LiteParse

    return LiteParse(ocr_enabled=False, quiet=True, output_format="markdown").parse(path).text


def pdf_oxide(path: str) -> object:
    from pdf_oxide import PdfDocument

    return PdfDocument(path).to_markdown_all()


def pdf_inspector(path: str) -> object:
    import pdf_inspector

    return pdf_inspector.process_pdf(path).markdown


def pymupdf4llm(path: str) -> object:
    import pymupdf4llm

    return pymupdf4llm.to_markdown(path)


def imports_only(path: str) -> None:
    import numpy  # noqa: F401
    import onnxruntime  # noqa: F401


OTHERS: dict[str, Callable[[str], object]] = {
    "floor": floor,
    "liteparse": liteparse,
    "pdf-oxide": pdf_oxide,
    "pdf-inspector": pdf_inspector,
    "pymupdf4llm": pymupdf4llm,
    "import-numpy-onnxruntime": imports_only,
}


def options_of(name: str) -> dict[str, Any]:
    """The arguments of `ours` that a name stands for."""
    words = name.split("+")
    options: dict[str, Any] = {"ocr": "ocr" in words}
    for word in (word for word in words if word != "ocr"):
        key, _, value = word.rpartition("=")
        if not (key := key or next((key for key, values in CHOICES.items() if value in values), "")):
            known = ", ".join(value for values in CHOICES.values() for value in values)
            raise ValueError(f"{word!r} is not NAME=VALUE, nor one of ocr, {known}.")
        options[key] = int(value) if value.isdecimal() else value
    return options


def command_of(name: str, path: Path) -> list[str] | None:
    """The command line that does the same, if there is one."""
    options = {} if name in OTHERS else options_of(name)
    if name in OTHERS or (output := options.pop("output", "markdown")) not in FORMATS:
        return None
    flags = [] if options.pop("ocr") else ["--no-ocr"]
    flags += [f"--{key}={value}" for key, value in options.items()]
    return [sys.executable, "-m", "edgelayout", str(path), f"--format={output}", *flags]


def peak_megabytes() -> float:
    """Linux only. getrusage would also count the parent's memory at the time of the fork."""
    status = Path("/proc/self/status")
    found = re.search(r"VmHWM:\s*(\d+) kB", status.read_text()) if status.exists() else None
    return int(found[1]) / 1024 if found else float("nan")


def serve(name: str) -> None:
    """Answers each line of tab-separated paths with the peak memory so far, and the CPU and clock seconds of each."""
    run: Callable[..., object] = OTHERS.get(name) or partial(ours, **options_of(name))
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # peers print
    for line in sys.stdin:
        seconds = []
        for path in line.rstrip("\n").split("\t"):
            cpu, clock = time.process_time(), time.perf_counter()
            run(path)
            seconds += [time.process_time() - cpu, time.perf_counter() - clock]
        print(peak_megabytes(), *seconds, file=answers, flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
