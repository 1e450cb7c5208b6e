"""IR text in and out."""

from __future__ import annotations

import os

from ..ir import Error, Module
from .text_decoder import TextDecoder

__all__ = ["parse", "load", "decode"]


def parse(text: str, *, path: str = "<text>", llvm_version: int | None = None) -> Module:
    """Read a module. Function bodies are read, and faults in them found, when first used.

    `path` is for messages. Output is written for `llvm_version`, or else for the oldest LLVM that could
    have written the text.
    """
    return TextDecoder(text, path, llvm_version).module


def load(path: str | os.PathLike[str], *, llvm_version: int | None = None) -> Module:
    """Read a module from a file, as `parse` does."""
    try:
        with open(path, "rb") as file:
            text = decode(file.read())
    except OSError as error:
        raise Error(f"cannot read {os.fspath(path)}: {error.strerror}") from None
    return parse(text, path=os.fspath(path), llvm_version=llvm_version)


def decode(data: bytes) -> str:
    """Bytes as text. Those that are not UTF-8 survive if the output is encoded with `surrogateescape`."""
    return data.decode("utf-8-sig", "surrogateescape")
