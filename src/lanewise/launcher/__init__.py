"""Run a Clang command with a rewrite of the IR between its optimiser and its code generator.

driver     what Clang's driver would run for a command
stages     one such job cut in two, with IR between the halves
crossing   the same command for another target
"""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ..files import read_bytes
from ..ir import Error
from ..writing import write_bytes
from .crossing import for_target, paired
from .driver import DriverJob, DriverPlan, ask_driver
from .stages import back_half, front_half, without_fat_bitcode

__all__ = ["TranslationUnit", "launch"]


class TranslationUnit(NamedTuple):
    """The optimised IR of one source file, and the job that will make code of it."""

    source: str
    ir: bytes
    job: DriverJob


Lowering = Callable[[list[TranslationUnit], DriverPlan], list[bytes] | None]


def launch(
    command: Sequence[str],
    lower: Lowering,
    triple: str | None = None,
    target_flags: Sequence[str] = (),
    vectorizes: bool = False,
) -> int:
    """The exit status. `lower` gives the new IR of each translation, or None to stop with 1.

    With a `triple`, sources are read as the command says, and all later steps are for that target.
    """
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(prefix="lanewise-") as scratch:
            reading = making = ask_driver(command, scratch)
            if triple is not None and not reading.has_errors and not reading.only_reads:
                making = ask_driver(for_target(command, triple, target_flags), scratch)
            if reading.only_reads or not any(job.is_front_end for job in making.jobs):
                status = _run(making.command)
                if making.has_errors and not (status or reading.only_reads):
                    raise Error(f"{command[0]} does not say what it runs under -###, so nothing was lowered")
                return status
            sys.stderr.write(making.messages if making.has_errors else reading.messages)
            if making.has_errors:
                return 1
            return _Build(reading, making, scratch, vectorizes).run(lower)
    finally:
        signal.signal(signal.SIGTERM, handler)


class _Build:
    def __init__(self, reading: DriverPlan, making: DriverPlan, scratch: str, vectorizes: bool) -> None:
        self.reading = reading
        self.making = making
        self.scratch = scratch
        self.vectorizes = vectorizes

    def run(self, lower: Lowering) -> int:
        """All sources are read before any code is made, so that they can be lowered as one program."""
        translations: list[TranslationUnit] = []
        later = []
        for reader, maker in paired(self.reading, self.making):
            if reader is None:
                later.append(maker.words)
            elif not self.making.ends_ir(maker):
                if status := self._run(reader.words):
                    return status
            else:
                path = self._path(len(translations))
                if status := self._run(front_half(reader, path, self.vectorizes)):
                    return status
                ir = without_fat_bitcode(reader, read_bytes(path))
                translations.append(TranslationUnit(reader.input, ir, maker))
                later.append(back_half(maker, path))
        lowered = lower(translations, self.making) if translations else []
        if lowered is None:
            return 1
        for at, ir in enumerate(lowered):
            write_bytes(self._path(at), [ir])
        return next(filter(None, map(self._run, later)), 0)

    def _path(self, number: int) -> str:
        return os.path.join(self.scratch, f"module-{number}.ll")

    def _run(self, words: Sequence[str]) -> int:
        if self.reading.is_verbose:
            print("", *words, file=sys.stderr)
        return _run(words)


def _run(words: Sequence[str]) -> int:
    sys.stderr.flush()
    try:
        # A linker may share the job server of `make`, and any file may be named as /dev/fd/N.
        status = subprocess.run(words, close_fds=False).returncode
    except OSError as error:
        raise Error(f"cannot run {words[0]}: {error.strerror}") from None
    if status < 0 and status != -signal.SIGINT:
        print(f"lanewise: {words[0]} died: {signal.strsignal(-status)}", file=sys.stderr)
    return 128 - status if status < 0 else status
