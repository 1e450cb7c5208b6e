"""The command's files, where `-` is standard input or output."""

from __future__ import annotations

import sys

from ..files import parse, read_bytes
from ..ir import Error
from ..writing import write_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..ir import Module


def shown_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def read_input(path: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if path == "-" else read_bytes(path)
    except OSError as error:
        raise Error(f"cannot read standard input: {error.strerror}") from None


def read_module(path: str, llvm_version: int | None = None, llvm_tools: str | None = None) -> Module:
    return parse(read_input(path), path=shown_name(path), llvm_version=llvm_version, llvm_tools=llvm_tools)


def write_output(path: str, data: Iterable[bytes]) -> None:
    if path != "-":
        write_bytes(path, data)
        return
    try:
        # What a user's pass has printed comes first.
        sys.stdout.flush()
        for piece in data:
            # One write may stop short when Python's output is unbuffered.
            rest = memoryview(piece)
            while rest:
                rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Error(f"cannot write standard output: {error.strerror}") from None
