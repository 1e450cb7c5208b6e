"""IR text in and out."""

from __future__ import annotations

from ..ir import Module
from .text import TextSyntax

__all__ = ["parse_text"]


def parse_text(text: str, *, path: str = "<text>", llvm_version: int | None = None) -> Module:
    """Read a module. Function bodies are read, and faults in them found, when first used.

    `path` is for messages. Output is written for `llvm_version`, or else for the oldest LLVM that could
    have written the text.
    """
    return Module(syntax=TextSyntax(text, path, llvm_version))
