"""Which files a run reads, and where their outputs go."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..files import names_bitcode
from ..ir import Error
from ..prove.verdicts import Verdict

FilePath = str | os.PathLike[str]
_SUFFIXES = (".ll", ".bc")


@dataclass(frozen=True)
class Job:
    inputs: tuple[str, ...]
    output: str | None = None

    @property
    def wants_bitcode(self) -> bool:
        return names_bitcode(self.output or "")


@dataclass
class Outcome:
    """What became of one file. It is plain data, so that it can travel between machines."""

    path: str
    status: int = 0
    """The exit status that the command would give for this file alone."""
    error: str = ""
    """With status 2: the message."""
    output: str | None = None
    """The file that was written, if one was."""
    counts: dict[str, int] = field(default_factory=dict)
    remarks: list[dict[str, str | int]] = field(default_factory=list)
    """As in `--remarks=json`."""
    left: list[str] = field(default_factory=list)
    """After `lower`: each vector that is still there, with its place and the reason."""
    verdicts: list[Verdict] = field(default_factory=list)
    messages: str = ""
    """What the command has to say about this file besides."""


def rewriting_jobs(
    inputs: FilePath | Iterable[FilePath], folder: FilePath | None, suffix: str = ""
) -> list[Job]:
    """A file keeps its name in `folder`, or its path within the folder it was found in. `suffix` replaces
    its own."""
    given = [inputs] if isinstance(inputs, (str, os.PathLike)) else inputs
    target = None if folder is None else os.fspath(folder)
    if target is not None and os.path.exists(target) and not os.path.isdir(target):
        raise Error(f"the outputs need a folder, and {target} is a file")
    jobs: dict[str, Job] = {}
    for each in [os.fspath(path) for path in given]:
        for path, name in (
            _files_in(each, target) if os.path.isdir(each) else [(each, os.path.basename(each))]
        ):
            name = os.path.splitext(name)[0] + suffix if suffix else name
            job = Job((path,), None if target is None else os.path.join(target, name))
            other = jobs.setdefault(job.output or path, job).inputs[0]
            if os.path.realpath(other) != os.path.realpath(path):
                raise Error(f"{other} and {path} would both be written to {job.output}")
    readers = {os.path.realpath(job.inputs[0]): job for job in jobs.values()}
    for job in jobs.values():
        if job.output and readers.get(os.path.realpath(job.output), job) is not job:
            raise Error(f"the output for {job.inputs[0]} would replace another input, {job.output}")
    return list(jobs.values())


def proving_jobs(before: FilePath | Iterable[FilePath], after: FilePath) -> list[Job]:
    """Each input with the file that rewriting it into the folder `after` gives, as text or as bitcode."""
    if not os.path.isdir(after):
        raise Error(f"the rewritten files must be in a folder, and {os.fspath(after)} is none")
    return [Job((job.inputs[0], _existing(job.output or ""))) for job in rewriting_jobs(before, after)]


def _existing(path: str) -> str:
    others = [os.path.splitext(path)[0] + suffix for suffix in _SUFFIXES]
    return next(filter(os.path.exists, [path, *others]), path)


def _files_in(folder: str, outputs: str | None) -> list[tuple[str, str]]:
    """The folder of the outputs may be inside, and holds no inputs."""

    def fail(error: OSError) -> None:
        raise Error(f"cannot read {error.filename}: {error.strerror}")

    found, skipped = [], outputs and os.path.realpath(outputs)
    above = {folder: {os.path.realpath(folder), skipped}}
    for root, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        # A link to a folder that is being walked would never end.
        real = {each: os.path.realpath(os.path.join(root, each)) for each in folders}
        folders[:] = sorted([each for each in folders if real[each] not in above[root]])
        above.update({os.path.join(root, each): above[root] | {real[each]} for each in folders})
        found += [os.path.join(root, name) for name in sorted(names) if name.lower().endswith(_SUFFIXES)]
    if not found:
        raise Error(f"there is no .ll or .bc file in {folder}")
    return [(path, os.path.relpath(path, folder)) for path in found]
