"""Where a stored result goes to and comes from: a path, or a file that is open in binary mode."""

import os
from pathlib import Path
from typing import BinaryIO

File = str | os.PathLike[str] | BinaryIO


def write_file(file: File, data: bytes) -> None:
    """A reader of the path sees the old file or the new one, never a part."""
    if not isinstance(file, str | os.PathLike):
        file.write(data)
        return
    path = Path(file)
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        path.write_bytes(data)
        return
    path = path.resolve()
    unfinished = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        unfinished.write_bytes(data)
        if path.exists():
            unfinished.chmod(path.stat().st_mode)
        unfinished.replace(path)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(file)) from None
    finally:
        unfinished.unlink(missing_ok=True)


def read_file(file: File | bytes) -> bytes:
    if isinstance(file, str | os.PathLike):
        return Path(file).read_bytes()
    data = file.read() if hasattr(file, "read") else file
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"A saved result is a path, bytes or a file in binary mode, not {type(file).__name__}.")
    return bytes(data)
