"""Ask Clang's driver what it would run. So only the driver reads a user's flags, and we read its jobs."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
from collections.abc import Sequence
from itertools import takewhile

from ..files import read_bytes
from ..ir import Error

_WORD = r'"((?:[^"\\]|\\.)*+)"'
_JOB = re.compile(rf"(?ms)^((?: {_WORD})++)\r?\n")
_VERSION = re.compile(r"(?m)^(.*?)\bclang version ([0-9]{1,3})\.")
_BANNER = re.compile(
    r"(?m)^(?:.*\bclang version |Target: |Thread model: |InstalledDir: |Build config: | \(in-process\)"
    r"|\w*.?[Cc]onfiguration file).*\n"
)
_ERROR = re.compile(r"(?m)^\S+: (?:\x1b\[[0-9;]*m)*(?:fatal )?error: ")
_MAKES_IR = ("-emit-llvm", "-emit-llvm-bc")
# What tells a linker to make no program, or one whose functions the libraries that it loads may call.
_NO_PROGRAM = frozenset(
    "shared Bshareable dylib bundle dll r relocatable E export-dynamic export_dynamic".split()
)
_MOST_NESTED = 20
CODE_ACTIONS = ("-emit-obj", "-S", *_MAKES_IR)


class DriverJob:
    """One program with its arguments. That of the front end ends with `-x LANGUAGE INPUT`."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)

    @property
    def is_front_end(self) -> bool:
        return self.words[1:2] == ["-cc1"]

    @property
    def makes_code(self) -> bool:
        return self.is_front_end and any(action in self.words for action in CODE_ACTIONS)

    @property
    def makes_ir(self) -> bool:
        return any(action in self.words for action in _MAKES_IR)

    @property
    def input(self) -> str:
        return self.words[-1]

    def values(self, flag: str) -> list[str]:
        return [value for word, value in zip(self.words, self.words[1:], strict=False) if word == flag]

    def value(self, flag: str) -> str:
        return ["", *self.values(flag)][-1]

    def with_files(self, input: str, output: str) -> DriverJob:
        words = [*self.words[:-1], input]
        if "-o" in words:
            words[len(words) - words[::-1].index("-o")] = output
        return DriverJob(words)


class DriverPlan:
    """What the driver says of a command."""

    def __init__(self, command: Sequence[str], said: str, failed: bool) -> None:
        self.command = list(command)
        self.jobs = [
            DriverJob([re.sub(r"(?s)\\(.)", r"\1", word) for word in re.findall(f"(?s){_WORD}", line[0])])
            for line in _JOB.finditer(said)
        ]
        self.is_verbose = any("-v" in job.words for job in self.jobs if job.is_front_end)
        rest = _JOB.sub("", said)
        self.messages = rest if self.is_verbose else _BANNER.sub("", rest)
        """Its own warnings and errors."""
        self.has_errors = failed or not said or '"-cc1"' in rest or bool(_ERROR.search(rest))
        version = _VERSION.search(rest)
        self.release = int(version[2]) if version and "Apple" not in version[1] else 0
        """That of its LLVM, if it tells. Apple's numbers are not LLVM's."""

    @property
    def only_reads(self) -> bool:
        """Whether it preprocesses, checks or answers a question, and makes no code for any target."""
        if "-###" in self.command or self.has_errors:
            return "-###" in self.command
        if not self.jobs:
            return not any(word.startswith(("-print-", "--print-")) for word in self.command)
        return all(job.is_front_end and not job.makes_code for job in self.jobs)

    @property
    def builds_whole_program(self) -> bool:
        """Whether it links a program, and is given no code but source files for the front end."""
        if not any(map(self.ends_ir, self.jobs)) or not all(job.makes_code for job in self.jobs[:-1]):
            return False
        link, said = self.jobs[-1], with_response_files(self.command[1:])
        words = with_response_files(link.words[1:])
        if link.is_front_end or "-c" in said or any(each.lstrip("-") in _NO_PROGRAM for each in words):
            return False
        # Only the user's own words: the driver adds the system's files and folders.
        own = {part for word in said for part in (word.split(",") if word.startswith("-Wl,") else [word])}
        own.update(with_response_files(list(own)))
        files = [word for word in words if word in own and word != link.value("-o")]
        folders = [folder for folder in _attached(words, "-L") if own & {folder, f"-L{folder}"}]
        for name in _attached(words, "-l"):
            names = [name[1:]] if name[:1] == ":" else [f"lib{name}{end}" for end in (".a", ".so", ".dylib")]
            files += [os.path.join(folder, each) for folder in folders for each in names]
        return not any(map(os.path.isfile, files))

    def ends_ir(self, job: DriverJob) -> bool:
        """Whether a job makes code, and hands no IR on to another, as one does under `-save-temps`."""
        inputs = [each.input for each in self.jobs if each.is_front_end and each is not job]
        return job.makes_code and not (job.makes_ir and job.value("-o") != "-" and job.value("-o") in inputs)


def _attached(words: Sequence[str], flag: str) -> list[str]:
    """The values of a flag, in its word or in the next."""
    pairs = zip(words, [*words[1:], ""], strict=False)
    return [word[len(flag) :] or following for word, following in pairs if word.startswith(flag)]


def with_response_files(words: Sequence[str], depth: int = 0) -> list[str]:
    found = []
    for word in words:
        if word.startswith("@") and os.path.isfile(word[1:]) and depth < _MOST_NESTED:
            try:
                found += with_response_files(shlex.split(os.fsdecode(read_bytes(word[1:]))), depth + 1)
            except ValueError as error:
                raise Error(f"cannot read the arguments in {word[1:]}: {error}") from None
        else:
            found.append(word)
    return found


def compiler_of(command: Sequence[str]) -> list[str]:
    """The words before the first flag, which may start with another launcher."""
    return list(takewhile(lambda word: not word.startswith(("-", "@")), command))


def ask_driver(command: Sequence[str], scratch: str) -> DriverPlan:
    """The files that pass between its jobs are named in `scratch`."""
    compiler = compiler_of(command)
    status, said = _output([*compiler, "-###", *command[len(compiler) :]], scratch)
    if not (_VERSION.search(said) or _VERSION.search(_output([*compiler, "--version"], scratch)[1])):
        raise Error(f"{command[0]} is not Clang, so it has no LLVM IR to lower")
    plan = DriverPlan(command, said, status != 0)
    for job in plan.jobs:
        if job.is_front_end and job.words[-3:-2] != ["-x"] and job.makes_code:
            raise Error(f"cannot tell which file {command[0]} would compile")
    return plan


def _output(words: Sequence[str], scratch: str) -> tuple[int, str]:
    try:
        done = subprocess.run(
            words,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env={**os.environ, "TMPDIR": scratch, "TMP": scratch},
            close_fds=False,
        )
    except OSError as error:
        raise Error(f"cannot run {words[0]}: {error.strerror}") from None
    return done.returncode, os.fsdecode(done.stdout)
