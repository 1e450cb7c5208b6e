"""Write a file whole or not at all, and keep what a user expects a file to keep."""

from __future__ import annotations

import os
import stat

from .ir import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TypeVar

    Result = TypeVar("Result")

_BUFFER = 1 << 18
_MOST_LINKS = 40
_OPEN = "/proc/self/fd"


def write_bytes(path: str, data: Iterable[bytes]) -> None:
    try:
        descriptor = _descriptor(path)
        if descriptor is not None or (os.path.exists(path) and not os.path.isfile(path)):
            # A device or a pipe cannot be replaced, and others go on writing to an open file.
            with open(path if descriptor is None else os.dup(descriptor), "wb") as file:
                file.writelines(data)
        else:
            _write(os.path.realpath(path), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot write {path}: {error.strerror}") from None


def _descriptor(path: str) -> int | None:
    """The open file that a path such as /dev/stdout stands for."""
    for _ in range(_MOST_LINKS):
        folder, name = os.path.split(path)
        if name.isdecimal() and os.path.realpath(folder) == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None


def _uninterrupted(action: Callable[[], Result]) -> Result:
    """A signal that would end the process waits until no temporary or half-written file is there."""
    import signal

    if not hasattr(signal, "pthread_sigmask"):
        return action()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGTERM, signal.SIGHUP, signal.SIGINT))
    try:
        return action()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _write(path: str, data: Iterable[bytes]) -> None:
    old = os.stat(path) if os.path.exists(path) else None
    if old is not None:
        # This fails for a read-only file, which a rename would replace.
        os.close(os.open(path, os.O_WRONLY))
    is_done = False
    if old is None or (old.st_nlink == 1 and os.access(os.path.dirname(path), os.W_OK)):
        unnamed = _unnamed_file(os.path.dirname(path))
        if unnamed is None:
            is_done = _uninterrupted(lambda: _replace(path, data, old, None))
        else:
            is_done = _replace(path, data, old, unnamed)
    if not is_done:
        _uninterrupted(lambda: _overwrite(path, b"".join(data)))


def _unnamed_file(folder: str) -> int | None:
    """Linux has files that get a name only once they are whole, so that not even a kill leaves one behind."""
    try:
        return (
            os.open(folder, getattr(os, "O_TMPFILE", 0) | os.O_WRONLY, 0o666)
            if os.path.isdir(_OPEN)
            else None
        )
    except OSError:
        return None


def _replace(path: str, data: Iterable[bytes], old: os.stat_result | None, unnamed: int | None) -> bool:
    """False, with `data` unread, if the new file cannot have the old one's owner."""
    temporary = os.path.join(os.path.dirname(path), f".lanewise-{os.urandom(6).hex()}")
    try:
        with open(temporary if unnamed is None else unnamed, "xb", _BUFFER) as file:
            made = temporary if unnamed is None else f"{_OPEN}/{unnamed}"
            if old is not None:
                new = os.stat(made)
                try:
                    if (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                        os.chown(made, old.st_uid, old.st_gid)
                except PermissionError:
                    return False
                os.chmod(made, stat.S_IMODE(old.st_mode))
            file.writelines(data)
            file.flush()
            if unnamed is not None:
                # Only with a descriptor does Python follow the link.
                os.link(made, temporary, src_dir_fd=unnamed)
        os.replace(temporary, path)
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)
    return True


def _overwrite(path: str, data: bytes) -> None:
    """The part past the old end goes first, so that a full disk leaves the old contents."""
    size = os.path.getsize(path)
    try:
        with open(path, "ab") as file:
            file.write(memoryview(data)[size:])
    except OSError:
        os.truncate(path, size)
        raise
    with open(path, "r+b") as file:
        file.write(memoryview(data)[:size])
        file.truncate(len(data))
