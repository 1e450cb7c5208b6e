"""Which files a run reads, and where their outputs go."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from ..files import is_archive, names_bitcode, read_bytes, read_part
from ..formats import OBJECT_SUFFIXES, is_bitcode
from ..ir import Error
from ..prove.verdicts import Verdict

FilePath = str | os.PathLike[str]
BAD_INPUT = 2
_SUFFIXES = (".ll", ".bc")
_ARCHIVE_SUFFIXES = (".a", ".lib", ".rlib")


@dataclass(frozen=True)
class MemberPlace:
    archive: str
    start: int
    size: int


@dataclass(eq=False)
class Job:
    """One module. The jobs for the members of an archive all have that archive's output."""

    inputs: tuple[str, ...]
    """Paths, or names such as `lib.a(x.o)`."""
    output: str | None = None
    members: tuple[MemberPlace, ...] = ()
    """Where each input lies, if they are in archives."""
    program: dict[str, str] | None = None
    """As `Module.program`."""

    @property
    def wants_bitcode(self) -> bool:
        return bool(self.members) or names_bitcode(self.output or "")

    def read(self) -> list[bytes]:
        parts = [read_part(each.archive, each.start, each.size) for each in self.members]
        return parts or [read_bytes(path) for path in self.inputs]

    def is_copied(self, contents: list[bytes]) -> bool:
        """Whether it is a member of an archive that holds no IR."""
        return bool(self.members) and not is_bitcode(contents[0])


@dataclass(eq=False)
class BadJob(Job):
    """An archive that cannot be taken apart. It fails in its turn, as any bad file does."""

    error: Error = field(kw_only=True)

    def read(self) -> list[bytes]:
        raise self.error


@dataclass
class Outcome:
    """What became of one file or member of an archive. It is plain data, so that it can travel."""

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
    its own, but for an archive's."""
    return [each for job in _file_jobs(inputs, folder, suffix) for each in member_jobs(job)]


def member_jobs(job: Job) -> list[Job]:
    """One for each member if its input is an archive, or else the job itself."""
    path = job.inputs[0]
    try:
        return _members(path, job.output) if is_archive(path) else [job]
    except Error as error:
        return [BadJob(job.inputs, job.output, error=error)]


def _members(path: str, output: str | None) -> list[Job]:
    from ..bitcode.archives import members_of

    data, found, counts = read_bytes(path), [], Counter[bytes]()
    members = members_of(data, path)
    if members and not any(is_bitcode(data[each.start : each.start + 4]) for each in members):
        raise Error(f"the archive {path} holds no bitcode; compile with -flto to get objects of bitcode")
    if not members:
        raise Error(f"the archive {path} is empty")
    for each in members:
        counts[each.name] += 1
        name = os.fsdecode(each.name) + f" #{counts[each.name]}" * (counts[each.name] > 1)
        found.append(
            Job((f"{path}({name})",), output, (MemberPlace(path, each.start, each.end - each.start),))
        )
    return found


def _file_jobs(inputs: FilePath | Iterable[FilePath], folder: FilePath | None, suffix: str) -> list[Job]:
    given = [inputs] if isinstance(inputs, (str, os.PathLike)) else inputs
    target = None if folder is None else os.fspath(folder)
    if target is not None and os.path.exists(target) and not os.path.isdir(target):
        raise Error(f"the outputs need a folder, and {target} is a file")
    jobs: dict[str, Job] = {}
    for each in [os.fspath(path) for path in given]:
        for path, name in (
            _files_in(each, target) if os.path.isdir(each) else [(each, os.path.basename(each))]
        ):
            is_renamed = suffix and not name.lower().endswith(_ARCHIVE_SUFFIXES)
            name = os.path.splitext(name)[0] + suffix if is_renamed else name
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
    return [each for job in _file_jobs(before, after, "") for each in _pairs(job)]


def _pairs(job: Job) -> list[Job]:
    path = _existing(job.output or "")
    olds, news = member_jobs(job), member_jobs(Job((path,)))
    if bad := [each for each in olds + news if isinstance(each, BadJob)]:
        return [BadJob(job.inputs, error=bad[0].error)]
    if [len(each.members) for each in olds] != [len(each.members) for each in news]:
        return [BadJob(job.inputs, error=Error(f"{job.inputs[0]} and {path} do not have the same members"))]
    return [Job(a.inputs + b.inputs, None, a.members + b.members) for a, b in zip(olds, news, strict=True)]


def _existing(path: str) -> str:
    others = [os.path.splitext(path)[0] + suffix for suffix in _SUFFIXES]
    return next(filter(os.path.exists, [path, *others]), path)


def _files_in(folder: str, outputs: str | None) -> list[tuple[str, str]]:
    """The folder of the outputs may be inside, and holds no inputs."""

    def fail(error: OSError) -> None:
        raise Error(f"cannot read {error.filename}: {error.strerror}")

    found: list[str] = []
    skipped = outputs and os.path.realpath(outputs)
    above = {folder: {os.path.realpath(folder), skipped}}
    for root, folders, names in os.walk(folder, onerror=fail, followlinks=True):
        # A link to a folder that is being walked would never end.
        real = {each: os.path.realpath(os.path.join(root, each)) for each in folders}
        folders[:] = sorted([each for each in folders if real[each] not in above[root]])
        above.update({os.path.join(root, each): above[root] | {real[each]} for each in folders})
        found += filter(_holds_ir, [os.path.join(root, name) for name in sorted(names)])
    if not found:
        raise Error(f"there is no .ll or .bc file in {folder}, nor an object or an archive of bitcode")
    return [(path, os.path.relpath(path, folder)) for path in found]


def _holds_ir(path: str) -> bool:
    """Objects and archives of machine code alone are passed over. One that cannot be read is not."""
    name = path.lower()
    try:
        if name.endswith(OBJECT_SUFFIXES) and os.path.isfile(path):
            return is_bitcode(read_part(path, 0, 4))
        if name.endswith(_ARCHIVE_SUFFIXES) and is_archive(path):
            from ..bitcode.archives import members_of

            data = read_bytes(path)
            return any(is_bitcode(data[each.start : each.start + 4]) for each in members_of(data, path))
    except Error:
        return True
    return name.endswith(_SUFFIXES)
