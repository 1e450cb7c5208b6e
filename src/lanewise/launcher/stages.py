"""Cut a job of Clang's front end in two: source to optimised IR, and IR to what the job was to make."""

from __future__ import annotations

import re

from .driver import CODE_ACTIONS, DriverJob

_VECTORIZERS = ("-vectorize-loops", "-vectorize-slp")
# Each names a file that the first half has written or read.
_FIRST_HALF_ONLY = (
    "-dependency-file",
    "-dependency-dot",
    "-header-include-file",
    "-serialize-diagnostic-file",
    "-opt-record-file",
    "-opt-record-format",
    "-opt-record-passes",
    "-mlink-builtin-bitcode",
    "-mlink-bitcode-file",
)
# Text cannot be read without its names, and the rest would bring in code that has not been lowered.
_NOT_FOR_IR = ("-discard-value-names", "-fthinlto-index=", "-fmodule-output")
_FAT_BITCODE = re.compile(rb'(?m)^(@llvm\.embedded\.object\S* = private constant ).*, section "\.llvm\.lto"')


def front_half(job: DriverJob, path: str, vectorizes: bool) -> list[str]:
    """It writes the IR to `path`. Vectors that the optimiser would make are of no use unless they stay."""
    words = job.with_files(job.input, path).words
    kept = [word for word in words if vectorizes or word not in _VECTORIZERS]
    return ["-emit-llvm" if word in CODE_ACTIONS else word for word in kept]


def without_fat_bitcode(job: DriverJob, ir: bytes) -> bytes:
    """With `-ffat-lto-objects`, the IR holds a copy of itself, which a linker would take unlowered."""
    return _FAT_BITCODE.sub(rb"\1i8 0", ir) if "-ffat-lto-objects" in job.words else ir


def back_half(job: DriverJob, path: str) -> list[str]:
    """It reads the IR at `path`. A second run of the optimiser would make vectors again, and instrument
    twice for sanitizers and profiles."""
    words, kept = iter(job.words[:-3]), []
    for word in words:
        if word in _FIRST_HALF_ONLY:
            next(words, None)
        elif not word.startswith(_NOT_FOR_IR):
            kept.append(word)
    return [*kept, "-disable-llvm-passes", "-x", "ir", path]
