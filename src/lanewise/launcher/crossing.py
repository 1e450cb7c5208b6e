"""A command for one target, restated for another."""

from __future__ import annotations

from collections.abc import Sequence

from ..ir import Error
from .driver import DriverJob, DriverPlan, compiler_of, with_response_files

# The flags that choose a target, a processor or one of their conventions.
_OF_OLD_TARGET = ("-m", "--target=", "-fcf-protection")
_OF_OLD_TARGET_WITH_VALUE = ("-target", "-arch")
# What follows one of these is no flag of the driver's, whatever it starts with.
_WITH_VALUE = ("-mllvm", "-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-o", "-MF", "-MT", "-MQ")


def for_target(command: Sequence[str], triple: str, flags: Sequence[str]) -> list[str]:
    """`flags` come last, so that they override those of the command."""
    kept = compiler_of(command)
    words = iter(with_response_files(command[len(kept) :]))
    for word in words:
        if word == "--":
            return [*kept, f"--target={triple}", *flags, word, *words]
        if word in _WITH_VALUE:
            kept += [word, next(words, "")]
        elif word in _OF_OLD_TARGET_WITH_VALUE:
            next(words, None)
        elif not word.startswith(_OF_OLD_TARGET):
            kept.append(word)
    return [*kept, f"--target={triple}", *flags]


def paired(reading: DriverPlan, making: DriverPlan) -> list[tuple[DriverJob | None, DriverJob]]:
    """Each job for the new target. One of the front end comes after that which reads its file instead."""
    readers, makers = ([job for job in plan.jobs if job.is_front_end] for plan in (reading, making))
    if len(readers) != len(makers):
        raise Error("the compiler takes other steps for the new target, so this command cannot be ported")
    if reading is not making and any(word.startswith("-flto") for job in makers for word in job.words):
        raise Error("-flto leaves it to the linker to make code, which cannot be ported; build without it")
    # Each plan names its temporary files differently.
    by_maker = {
        maker: reader.with_files(maker.input, maker.value("-o"))
        for reader, maker in zip(readers, makers, strict=True)
    }
    return [(by_maker.get(job), job) for job in making.jobs]
