"""Where a stored result goes to and comes from: a path, or a file that is open in binary mode."""

import os
from typing import BinaryIO

from edgelayout.paths import real_path, system_path, write_whole

File = str | os.PathLike[str] | BinaryIO


def write_file(file: File, data: bytes) -> None:
    """A reader of the path sees the old file or the new one, never a part."""
    if not isinstance(file, str | os.PathLike):
        file.write(data)
        return
    path = system_path(file)
    if path.exists() and not path.is_file():  # a device or a pipe must not be replaced
        path.write_bytes(data)
        return
    try:
        write_whole(system_path(real_path(path)), data, f".{os.urandom(8).hex()}.part")
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(file)) from None


def read_file(file: File | bytes) -> bytes:
    if isinstance(file, str | os.PathLike):
        return system_path(file).read_bytes()
    data = file.read() if hasattr(file, "read") else file
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"A saved result is a path, bytes or a file in binary mode, not {type(file).__name__}.")
    return bytes(data)
