"""Read the input, and write the output whole or not at all. `-` is standard input or output."""

from __future__ import annotations

import os
import stat
import sys

from ..ir import Error
from ..syntax import decode, load, parse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Module


def read_module(path: str, llvm_version: int | None = None) -> Module:
    if path == "-":
        return parse(decode(sys.stdin.buffer.read()), path="<stdin>", llvm_version=llvm_version)
    return load(path, llvm_version=llvm_version)


def write_text(path: str, text: str) -> None:
    data = text.encode("utf-8", "surrogateescape")
    try:
        if path == "-":
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        elif os.path.exists(path) and not os.path.isfile(path):
            # A device or a pipe cannot be replaced.
            with open(path, "wb") as file:
                file.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot write {'standard output' if path == '-' else path}: {error.strerror}") from None


def _replace(path: str, data: bytes) -> None:
    temporary = os.path.join(os.path.dirname(path), f".lanewise-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(path):
                os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
            file.write(data)
        os.replace(temporary, path)
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)
