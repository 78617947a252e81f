"""Paths and files where Windows differs: long paths, the names of devices, drives, and files that are in use."""

import ntpath
import os
import re
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

ON_WINDOWS = sys.platform == "win32"
# Windows refuses a folder's path from 248 characters on. The rest is room for the names that we add to a folder.
LONGEST_PLAIN_PATH = 200
# In any folder and with any suffix, these names mean a device. Windows 11 has freed most of them.
_DEVICE_NAME = re.compile(r"(?i)(CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(COM|LPT)[1-9¹²³]) *(?=\.|\Z)")
# Windows cannot replace a file that is open. A virus scanner, or a worker that writes the same image, soon closes it.
RETRY_SECONDS = 0.01, 0.02, 0.05, 0.1, 0.3, 0.5


def system_path(path: str | os.PathLike[str]) -> Path:
    """The path to give to the operating system. It is the same, unless Windows would refuse or misread it."""
    return Path(windows_path(os.fspath(path)) if ON_WINDOWS else path)


def windows_path(path: str) -> str:
    r"""A long path, or one through a name like `aux.pdf`, gets the prefix \\?\. A bare `nul` stays the device."""
    if path.startswith(("\\\\?\\", "\\\\.\\")) or _DEVICE_NAME.fullmatch(path):
        return path
    # The further name keeps `abspath` from turning the last one into a device.
    absolute = ntpath.dirname(ntpath.abspath(ntpath.join(path, "x")))
    # Windows counts in UTF-16.
    length = len(absolute.encode("utf-16-le", "surrogatepass")) // 2
    if length <= LONGEST_PLAIN_PATH and not any(map(_DEVICE_NAME.match, absolute.split("\\"))):
        return path
    return f"\\\\?\\UNC{absolute[1:]}" if absolute.startswith("\\\\") else f"\\\\?\\{absolute}"


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, it does not raise for a path that may not be read."""
    return os.path.isdir(system_path(path))  # noqa: PTH112


def real_path(path: Path) -> Path:
    """With links followed, where the drive can tell. RAM disks and some other drivers on Windows cannot."""
    try:
        return path.resolve()
    except OSError:
        return Path(os.path.abspath(path))  # noqa: PTH100


def usable_name(name: str) -> str:
    """For a file whose name we choose. On Windows, `aux.md` becomes `aux_.md`, which other programs can open."""
    return f"{device[1]}_{name[device.end(1) :]}" if ON_WINDOWS and (device := _DEVICE_NAME.match(name)) else name


def link_address(path: Path, base: str | os.PathLike[str]) -> str:
    """The URL of a file, from a document in the folder `base`. No relative one leads to another drive."""
    from urllib.parse import quote

    try:
        return quote(os.fsencode(Path(os.path.relpath(path, base)).as_posix()))
    except ValueError:
        return Path(os.path.abspath(path)).as_uri()  # noqa: PTH100 (a mapped drive keeps its letter)


def move_over(draft: Path, target: Path) -> None:
    for seconds in RETRY_SECONDS if ON_WINDOWS else ():
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    draft.replace(target)


def write_whole(target: Path, data: bytes, draft_name: str) -> None:
    """Writes beside `target` and renames, so that a reader sees the old file or the new one, never a part."""
    draft = target.with_name(draft_name)
    try:
        draft.write_bytes(data)
        # On Windows the mode only says "read-only", and such a draft could not be deleted.
        if not ON_WINDOWS and target.exists():
            shutil.copymode(target, draft)
        move_over(draft, target)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise
