"""What can be held without a build. `./dev wheel` tries the built package."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from pdfs import CASES, SAMPLE

from wheels.confined import UNSHARE, run_confined

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
can_confine = shutil.which("strace") and shutil.which("unshare") and not subprocess.call([*UNSHARE, "true"])
confined = pytest.mark.skipif(not can_confine, reason="needs strace, and namespaces")


@confined
def test_every_model_runtime_and_extra_works_read_only_and_attempts_no_connection(tmp_path):
    # The editable install lies outside the read-only folder, so Python and Numba are told to keep their caches inside.
    program = "import sys, smoke_test; smoke_test.check_extras(*sys.argv[1:])"
    settings = [f"PYTHONPATH={ROOT / 'wheels'}", "NUMBA_CACHE_LOCATOR_CLASSES=UserWideCacheLocator"]
    command = [shutil.which("env"), *settings, sys.executable, "-B", "-c", program]
    run_confined(tmp_path, [*command, SAMPLE, CASES / "blank_and_scanned_pages.pdf"])


@confined
def test_confinement_notices_a_connection_and_a_new_file(tmp_path):
    (home := tmp_path / "home").mkdir()
    program = """if True:
        import os, socket, sys
        assert not os.access(".", os.W_OK) and [name for _, name in socket.if_nameindex()] == ["lo"]
        socket.socket(socket.AF_UNIX).connect(sys.argv[1])
        open(sys.argv[1] + ".txt", "w")
    """
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(tmp_path / "s"))
        server.listen()
        with pytest.raises(SystemExit, match=r"(?s)connect\(.*s\.txt"):
            run_confined(home, [sys.executable, "-B", "-c", program, tmp_path / "s"])
