"""The bytes of a file: in memory if they are few, and otherwise read from the disk as they are needed."""

import io
import os
import sys
import weakref
from typing import Any, BinaryIO

from edgelayout import _core


class Data:
    """Threads and forked processes may share it."""

    def __init__(self, memory: bytes) -> None:
        self._memory, self.size = memory, len(memory)
        self.native, self._is_closed = _core.Bytes(memory), False

    def read(self, offset: int, count: int) -> bytes:
        return self._memory[offset : offset + count]

    def whole(self) -> bytes:
        return self._memory

    def stream(self) -> BinaryIO:
        return io.BytesIO(self._memory)

    def after(self, offset: int) -> "Data":
        return Data(self._memory[offset:])

    def check(self) -> None:
        """Raises if what has been read cannot be trusted."""
        if self._is_closed:
            raise ValueError("the file is closed")

    def close(self) -> None:
        self._memory, self.native, self._is_closed = b"", _core.Bytes(b""), True


def _system_handle(descriptor: int) -> int:
    """On Windows a descriptor belongs to one C runtime, and the native code may be linked to another."""
    if sys.platform == "win32":
        import msvcrt

        return msvcrt.get_osfhandle(descriptor)
    return descriptor


class DiskData(Data):
    """Keeps the file open, so it can be read after another one has taken its name."""

    def __init__(self, descriptor: int, start: int = 0) -> None:
        super().__init__(b"")
        self._descriptor, self.start = os.dup(descriptor), start
        self._release = weakref.finalize(self, os.close, self._descriptor)
        self._first_state = self._state()
        self.size = self._first_state[0] - start
        self.native = _core.Bytes(_system_handle(self._descriptor), start, self.size)

    def _state(self) -> tuple[int, int]:
        status = os.fstat(self._descriptor)
        return status.st_size, status.st_mtime_ns

    def read(self, offset: int, count: int) -> bytes:
        return self.native.read(offset, count)

    def whole(self) -> bytes:
        return self.read(0, self.size)

    def stream(self) -> BinaryIO:
        return io.BufferedReader(_Cursor(self))

    def after(self, offset: int) -> Data:
        return DiskData(self._descriptor, self.start + offset)

    def check(self) -> None:
        super().check()
        if self._state() != self._first_state:
            raise _core.Damaged("the file was changed while it was open")
        if self.native.has_failed:
            raise _core.Damaged("reading from the disk failed")

    def close(self) -> None:
        super().close()
        self._release()


class _Cursor(io.RawIOBase):
    def __init__(self, data: Data) -> None:
        self._data, self._position = data, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._data.size}[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        part = self._data.read(self._position, len(buffer))
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)
