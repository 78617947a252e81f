"""Running a program as a locked-down machine would, and watching what it attempts. Linux, with unshare and strace."""

import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

# In namespaces of its own, where the only network device is down and the first argument is mounted read-only.
UNSHARE = ["unshare", "--map-root-user", "--net", "--mount", "sh", "-c"]
READ_ONLY = 'mount --bind -o ro "$0" "$0" && cd "$0" && exec "$@"'
STRACE = ["strace", "--follow-forks", "--seccomp-bpf", "--quiet=all", "--trace=%network,openat,mkdir,mkdirat"]
# Name look-ups show too: they connect to a resolver or to a local daemon.
CONNECTION = re.compile(r"\b(connect|bind|sendto|sendmsg|sendmmsg)\(")
NEW_FILE = re.compile(r"(\bmkdir|O_CREAT).* = \d+$")


def run_confined(folder: Path, command: Sequence[str | Path]) -> None:
    """`folder` is also its home, and it has no PATH. It must succeed, attempt no connection, and create no file."""
    with tempfile.NamedTemporaryFile("r") as log:
        bare = ["env", "--ignore-environment", f"HOME={folder}", "PATH=/nonexistent"]
        subprocess.run([*UNSHARE, READ_ONLY, folder, *STRACE, "--output", log.name, *bare, *command], check=True)
        attempts = [line for line in log.read().splitlines() if CONNECTION.search(line) or NEW_FILE.search(line)]
    if attempts:
        raise SystemExit("\n".join([f"{command[0]} did not keep to itself:", *attempts]))
