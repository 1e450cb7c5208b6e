"""Find and run what converts bitcode: the llvm-dis, llvm-as and llvm-ar of any release, and llvmlite."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from functools import cache
from glob import escape, glob
from importlib import import_module

from ..ir import Error

# Where Debian, Arch, Fedora and Homebrew put the releases that are not on the PATH.
_FOLDERS = (
    "/usr/lib/llvm*/bin",
    "/usr/lib64/llvm*/bin",
    "/opt/homebrew/opt/llvm*/bin",
    "/usr/local/opt/llvm*/bin",
)
# For the releases that have both kinds of pointer: the flag for typed ones, and that for opaque ones.
_POINTER_FLAGS = {
    13: ("-force-opaque-pointers=0", "-force-opaque-pointers"),
    **dict.fromkeys((14, 15, 16), ("-opaque-pointers=0", "-opaque-pointers")),
}


class Refusal(Exception):
    """A tool's own reason for failing."""


class Tool:
    release: int

    def disassemble(self, data: bytes) -> str:
        raise NotImplementedError

    def assemble(self, text: str, typed_pointers: bool) -> bytes:
        raise NotImplementedError

    def summarised(self, data: bytes, typed_pointers: bool) -> bytes:
        """With the summary that ThinLTO goes by, if one can be made. A linker can do without."""
        return data


class _Program(Tool):
    def __init__(self, path: str, release: int) -> None:
        self.path = path
        self.release = release

    def __str__(self) -> str:
        return self.path

    def disassemble(self, data: bytes) -> str:
        # Typed pointers first, since the other flag would turn them into opaque ones.
        try:
            text = self._run(data, typed_pointers=True)
        except Refusal:
            if self.release not in _POINTER_FLAGS:
                raise
            text = self._run(data, typed_pointers=False)
        return text.decode("utf-8", "surrogateescape")

    def assemble(self, text: str, typed_pointers: bool) -> bytes:
        return self._run(text.encode("utf-8", "surrogateescape"), typed_pointers)

    def summarised(self, data: bytes, typed_pointers: bool) -> bytes:
        folder, name = os.path.split(self.path)
        opt = _Program(os.path.join(folder, name.replace("llvm-as", "opt")), self.release)
        if not os.access(opt.path, os.X_OK):
            return data
        return opt._run(data, typed_pointers, "-module-summary", "-module-hash")

    def _run(self, given: bytes, typed_pointers: bool, *options: str) -> bytes:
        flags = [_POINTER_FLAGS[self.release][not typed_pointers]] if self.release in _POINTER_FLAGS else []
        return self.run([*flags, *options, "-o", "-"], given)

    def run(self, arguments: list[str], given: bytes) -> bytes:
        try:
            done = subprocess.run([self.path, *arguments], input=given, capture_output=True)
        except OSError as error:
            raise Refusal(error.strerror) from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise Refusal(said.removeprefix(f"{self.path}: ") or f"exit status {done.returncode}")
        return done.stdout


class _Llvmlite(Tool):
    def __init__(self) -> None:
        self._binding = import_module("llvmlite.binding")
        self.release = self._binding.llvm_version_info[0]

    def __str__(self) -> str:
        return f"llvmlite (LLVM {self.release})"

    def disassemble(self, data: bytes) -> str:
        try:
            return str(self._binding.parse_bitcode(data, self._binding.create_context()))
        except RuntimeError as error:
            raise Refusal(" ".join(str(error).split())) from None

    def assemble(self, text: str, typed_pointers: bool) -> bytes:
        try:
            module = self._binding.parse_assembly(text, self._binding.create_context())
            module.verify()
        except (RuntimeError, UnicodeError) as error:
            raise Refusal(" ".join(str(error).splitlines()[:2])) from None
        return bytes(module.as_bitcode())


def installed(name: str) -> Iterator[Tool]:
    """Each llvm-dis or llvm-as, those that cost nothing to identify first, and then llvmlite."""
    yield from _programs(_usual_folders(), name)
    try:
        yield _Llvmlite()
    except (ImportError, OSError):
        return


def _usual_folders() -> list[str]:
    return [*filter(None, os.get_exec_path()), *[each for p in _FOLDERS for each in sorted(glob(p))]]


def archiver(release: int, folder: str | None, path: str) -> _Program:
    """The oldest llvm-ar that reads the bitcode of a release, or the newest if that is unknown."""
    if folder is not None:
        return tool_in(folder, "llvm-ar")
    found = sorted(_programs(_usual_folders(), "llvm-ar"), key=lambda tool: tool.release)
    able = [tool for tool in found if tool.release >= release] if release else found[-1:]
    if not able:
        raise Error(
            f"the index of {path} needs llvm-ar, of LLVM {release or 7} or later; "
            "install it, or name its folder with --llvm-tools"
        )
    return able[0]


def tool_in(folder: str, name: str) -> _Program:
    """The plainly named program in a folder, or else the newest one with a number."""
    found = list(_programs([folder], name))
    if not found:
        raise Error(f"there is no working {name} in {folder}")
    return found[-1]


def _programs(folders: list[str], name: str) -> Iterator[_Program]:
    seen = set()
    for folder in folders:
        paths = glob(os.path.join(escape(folder), f"{name}*[0-9]"))
        numbered = [re.fullmatch(rf".*{name}-?([0-9]+)", path) for path in paths]
        for release, path in sorted([(int(match[1]), match[0]) for match in numbered if match]):
            if os.access(path, os.X_OK):
                seen.add(os.path.realpath(path))
                yield _Program(path, release)
    for folder in folders:
        plain = shutil.which(name, path=folder)
        if plain and os.path.realpath(plain) not in seen and (release := _ask_release(plain)):
            yield _Program(plain, release)


@cache
def _ask_release(path: str) -> int:
    try:
        said = subprocess.run([path, "--version"], stdin=subprocess.DEVNULL, capture_output=True).stdout
    except OSError:
        return 0
    found = re.search(rb"(?<!Apple )LLVM version ([0-9]+)", said)
    return int(found[1]) if found else 0
