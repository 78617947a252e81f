"""Turn DOCX, ODT, PPTX and ODP files into tagged PDFs with LibreOffice. `export.data.tags` reads their labels."""

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lxml import etree


class Application(NamedTuple):
    suffixes: tuple[str, ...]
    export_filter: str
    pages: str  # to export; those that a file lacks are passed over


# A few pages of many files teach more than many of a few. Decks start alike, so their slides are spread out.
APPLICATIONS = (
    Application((".docx", ".odt"), "writer_pdf_Export", "1-14"),
    Application((".pptx", ".odp"), "impress_pdf_Export", "1,4,5,8,11,15,20"),
)
TEXT_PARTS = ("word/document.xml", "ppt/slides/slide", "content.xml")
# LibreOffice loads a whole file however few pages are exported, and larger files take many seconds.
MAX_FILE_BYTES = 6_000_000
MAX_XML_BYTES = 3_000_000
# With a smaller share of new text, a file is another version of an earlier one.
MIN_NEW_SHARE = 0.4
# Starting LibreOffice costs about as much as converting three files.
BATCH_FILES = 25
# A file takes about a second. LibreOffice never finishes a few.
STALL_SECONDS = 40
# Images are most of a PDF's size, and the page model sees only their boxes.
IMAGE_DPI = 75
# Images that a file links to, and does not hold, are not fetched.
SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop></item></oor:items>"""


class Job(NamedTuple):
    source: Path
    pdf: Path


def find_jobs(folders: Sequence[Path], out: Path) -> list[Job]:
    """FOLDER/PATH becomes OUT/FOLDER/PATH.pdf."""
    suffixes = {suffix for application in APPLICATIONS for suffix in application.suffixes}
    return [
        Job(path, out / folder.absolute().name / f"{path.relative_to(folder)}.pdf")
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in suffixes and path.is_file() and path.stat().st_size <= MAX_FILE_BYTES
    ]


def read_paragraphs(path: Path) -> set[str]:
    """Empty for a file that is damaged, encrypted or too long."""
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if part.filename.startswith(TEXT_PARTS)]
            if sum(part.file_size for part in parts) > MAX_XML_BYTES:
                return set()
            roots = [etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False)) for part in parts]
    except (zipfile.BadZipFile, etree.XMLSyntaxError):
        return set()
    return {"".join(paragraph.itertext()).strip() for root in roots for paragraph in root.iter("{*}p")} - {""}


def without_repeats(jobs: Iterable[Job]) -> Iterator[Job]:
    """Leave out copies and other versions of earlier files, and files without text."""
    seen: set[str] = set()
    for job in jobs:
        paragraphs = read_paragraphs(job.source)
        if sum(map(len, paragraphs - seen)) > MIN_NEW_SHARE * sum(map(len, paragraphs)):
            seen |= paragraphs
            yield job


def _export_options(application: Application) -> str:
    options = {
        "UseTaggedPDF": {"type": "boolean", "value": "true"},
        "PageRange": {"type": "string", "value": application.pages},
        "ReduceImageResolution": {"type": "boolean", "value": "true"},
        "MaxImageResolution": {"type": "long", "value": str(IMAGE_DPI)},
    }
    return f"pdf:{application.export_filter}:{json.dumps(options)}"


def _run_until_stalled(command: Sequence[str | Path], folder: Path) -> None:
    """Stop the command if it adds no PDF to `folder` in `STALL_SECONDS`."""
    # `soffice` is a script that starts the real program, so the whole group must be stopped.
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        written = -1
        while process.poll() is None and written < (written := len(list(folder.glob("*.pdf")))):
            with suppress(subprocess.TimeoutExpired):
                process.wait(STALL_SECONDS)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _convert_batch(program: str, profile: Path, application: Application, jobs: Sequence[Job]) -> list[Job]:
    """Convert in one process, and return the jobs that failed or were not reached."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Files of different folders share names, and LibreOffice writes a lock file beside what it opens.
        copies = [folder / f"{number}{job.source.suffix}" for number, job in enumerate(jobs)]
        for job, copy in zip(jobs, copies, strict=True):
            shutil.copyfile(job.source, copy)
        flags = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore", "--outdir", name]
        _run_until_stalled([program, "--convert-to", _export_options(application), *flags, *copies], folder)
        left = []
        for job, copy in zip(jobs, copies, strict=True):
            if (pdf := copy.with_suffix(".pdf")).exists():
                job.pdf.parent.mkdir(parents=True, exist_ok=True)
                shutil.move(pdf, job.pdf)
            else:
                left.append(job)
        return left


def convert(program: str, jobs: Sequence[Job]) -> Iterator[Job]:
    """Write the PDFs, and yield the jobs that fail."""
    with tempfile.TemporaryDirectory() as name:
        profile = Path(name)
        (profile / "user").mkdir()
        (profile / "user/registrymodifications.xcu").write_text(SETTINGS, encoding="utf-8")
        for application in APPLICATIONS:
            waiting = [job for job in jobs if job.source.suffix.lower() in application.suffixes]
            while waiting:
                left = _convert_batch(program, profile, application, waiting[:BATCH_FILES])
                # The first that is left has failed. It may have crashed the program, so the others get another turn.
                yield from left[:1]
                waiting = left[1:] + waiting[BATCH_FILES:]


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m export.typeset.office", description=__doc__)
    parser.add_argument("out", type=Path, help="the folder to write; PDFs that it already has are kept")
    parser.add_argument("folders", type=Path, nargs="+", metavar="folder", help="searched at any depth")
    parser.add_argument("--files", type=int, help="at most this many, drawn at random")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--soffice", default="soffice", help="LibreOffice's name on PATH, or its path")
    arguments = parser.parse_args(argv)
    for folder in arguments.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder.")
    if arguments.files is not None and arguments.files < 1:
        parser.error("--files must be at least 1.")
    program = shutil.which(arguments.soffice)
    if not program:
        parser.error(f"{arguments.soffice} was not found. Install LibreOffice 7.4 or later, or see --soffice.")

    found = find_jobs(arguments.folders, arguments.out)
    random.Random(arguments.seed).shuffle(found)
    jobs = list(islice(without_repeats(found), arguments.files))
    print(f"Converting {len(jobs)} of {len(found)} files.", flush=True)
    for job in convert(program, [job for job in jobs if not job.pdf.exists()]):
        print(f"LibreOffice could not convert {job.source}.", flush=True)
    if not any(job.pdf.exists() for job in jobs):
        parser.exit(1, "No PDF was written. The folders need DOCX, ODT, PPTX or ODP files with text.\n")


if __name__ == "__main__":
    main()
