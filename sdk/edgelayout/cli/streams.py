"""The standard streams, any of which may be closed, full, unbuffered, or `None`, as in a windowed app."""

import errno
import os
import stat
import sys
from contextlib import suppress
from typing import BinaryIO, TextIO

LAST_STANDARD_DESCRIPTOR = 2


def reserve_descriptors() -> None:
    """A file or a worker's pipe would take the number of a closed stream, and get what was meant for that stream."""
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= LAST_STANDARD_DESCRIPTOR:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)


def is_open(stream: TextIO | None) -> bool:
    return stream is not None and not stream.closed


def _binary(stream: TextIO, name: str) -> BinaryIO:
    if not is_open(stream):
        raise OSError(errno.EBADF, "It is closed", name)
    return stream.buffer


def standard_input() -> BinaryIO:
    return _binary(sys.stdin, "standard input")


def _discard(stream: TextIO) -> None:
    """Drops what could not be written, which Python would otherwise complain of when it exits."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        kept = os.dup(stream.fileno())
        os.dup2(nowhere.fileno(), stream.fileno())
        stream.flush()
        os.dup2(kept, stream.fileno())
        os.close(kept)


def write_output(data: bytes) -> None:
    """All of it, or `OSError`. An unbuffered stream may take only a part at a time."""
    if is_open(sys.stdout) and not hasattr(sys.stdout, "buffer"):  # such as a windowed app's log pane
        try:
            sys.stdout.write(data.decode())
        except UnicodeDecodeError:
            raise OSError(errno.EILSEQ, "It takes only text", "standard output") from None
        return
    output, rest = _binary(sys.stdout, "standard output"), memoryview(data)
    try:
        while rest:
            if not (count := output.write(rest)):
                raise BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))
            rest = rest[count:]
        output.flush()
    except OSError as error:
        _discard(sys.stdout)
        # This is how Windows tells that a pipe's reader has gone.
        if error.errno == errno.EINVAL and stat.S_ISFIFO(os.fstat(output.fileno()).st_mode):
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE), "standard output") from error
        error.filename = "standard output"
        raise


def write_error(text: str) -> None:
    """If standard error cannot be written, the exit status still tells."""
    if is_open(sys.stderr):
        try:
            sys.stderr.write(text)
            sys.stderr.flush()
        except OSError:
            _discard(sys.stderr)
