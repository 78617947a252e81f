"""Analyses the whole file once, for searching, and keeps the result in the user's cache folder.

That runs in a child process, which is this file as a script, so that it competes for neither the GIL nor PDFium.
"""

import hashlib
import os
import sys
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QStandardPaths, Signal

import edgelayout


def cache_path(pdf: Path) -> Path:
    status = pdf.stat()
    key = hashlib.sha256(repr((pdf.resolve(), status.st_size, status.st_mtime_ns, edgelayout.__version__)).encode())
    folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericCacheLocation)
    return Path(folder) / "edgelayout-reader" / f"{key.hexdigest()[:24]}.edgelayout"


class Analysis(QObject):
    progressed = Signal(int)  # the pages that are done
    saved = Signal()
    failed = Signal(str)

    def __init__(self, pdf: Path) -> None:
        super().__init__()
        self._pdf, self._result, self._child = pdf, cache_path(pdf), QProcess()
        self._is_stopped = False
        self._child.readyReadStandardOutput.connect(self._report_progress)
        self._child.finished.connect(self._report_end)

    def start(self) -> None:
        if self._result.exists():
            self.saved.emit()
        elif not self._is_stopped:
            self._child.start(sys.executable, [__file__, str(self._pdf), str(self._result)])

    def load(self) -> edgelayout.Document:
        """For a worker thread. A damaged result is deleted, so that the next start makes a new one."""
        try:
            return edgelayout.Document.load(self._result)
        except ValueError:
            self._result.unlink()
            raise

    def stop(self) -> None:
        self._is_stopped = True
        self._child.blockSignals(True)
        self._child.kill()
        self._child.waitForFinished()

    def _report_progress(self) -> None:
        if counts := bytes(self._child.readAllStandardOutput().data()).split():
            self.progressed.emit(int(counts[-1]))

    def _report_end(self, code: int) -> None:
        if code == 0:
            self.saved.emit()
        else:
            self.failed.emit(bytes(self._child.readAllStandardError().data()).decode(errors="replace").strip())


def main(pdf: str, result: str) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    try:
        Path(result).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        edgelayout.analyze(pdf, progress=lambda done, _: os.write(1, b"%d\n" % done)).save(result)
    except (edgelayout.EdgeLayoutError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main(*sys.argv[1:])
