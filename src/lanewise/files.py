"""Modules from and to text, bitcode, llvmlite and files."""

from __future__ import annotations

import os

from .formats import ARCHIVE_START, ARCHIVE_STARTS, OBJECT_SUFFIXES, is_bitcode, is_machine_code
from .ir import Error, Module
from .ir.releases import NEWEST_VERSION, OLDEST_VERSION
from .syntax import parse_text
from .writing import write_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Protocol

    FilePath = str | os.PathLike[str]

    class LlvmliteModule(Protocol):
        """An `llvmlite.ir.Module` or an `llvmlite.binding.ModuleRef`."""

        triple: str
        data_layout: str


# The mark that Windows PowerShell puts at the start of a file made with `>`.
_UTF16_STARTS = (b"\xff\xfe", b"\xfe\xff")


def parse(
    source: str | bytes | Module | LlvmliteModule,
    *,
    path: str = "<text>",
    llvm_version: int | None = None,
    llvm_tools: FilePath | None = None,
) -> Module:
    """Read text, bitcode or a module of llvmlite's, or copy a module. `path` is for messages.

    Function bodies are read, and faults in them found, when first used. `lower`, `run` and `save` translate
    for `llvm_version`. Without it they write for the LLVM that wrote the input, or the oldest that could
    have. `llvm_tools` is a folder whose llvm-dis is to read bitcode.
    """
    release = 0
    if isinstance(source, str):
        text = source.removeprefix("\ufeff")
    elif isinstance(source, bytes) and is_bitcode(source):
        from .bitcode import disassemble

        text, release = disassemble(source, path, llvm_version, _folder(llvm_tools))
    elif isinstance(source, bytes):
        if source.startswith(_UTF16_STARTS):
            raise Error(f"{path} is in UTF-16, which no LLVM reads; save it as UTF-8")
        if source.startswith(ARCHIVE_STARTS):
            raise Error(f"{path} is an archive, not one module; `lower` and `opt` take it as a named file")
        if is_machine_code(source):
            raise Error(f"{path} is machine code, not IR; compile with -flto to get objects of bitcode")
        text = source.decode("utf-8", "surrogateescape").removeprefix("\ufeff")
    elif isinstance(source, Module):
        text, release = str(source), source.release
        llvm_version = llvm_version or source.llvm_version
        path = source.path if path == "<text>" else path
    else:
        text, release = str(source), _llvmlite_release(source)
    nearest = max(OLDEST_VERSION, min(release, NEWEST_VERSION)) if release else None
    module = parse_text(text, path=path, llvm_version=nearest if llvm_version is None else llvm_version)
    module.release, module.llvm_version = release, llvm_version
    if isinstance(source, Module):
        module.cpu, module.features, module.ported_from = source.cpu, source.features, source.ported_from
        module.program = source.program
    return module


def _llvmlite_release(source: object) -> int:
    """That of the LLVM that prints a `ModuleRef`. An `ir.Module` prints itself, for no one release."""
    classes = {(each.__module__, each.__name__) for each in type(source).__mro__}
    if ("llvmlite.binding.module", "ModuleRef") in classes:
        return int(__import__("llvmlite.binding").binding.llvm_version_info[0])
    if ("llvmlite.ir.module", "Module") in classes:
        return 0
    hint = "; `load` reads a file" if isinstance(source, os.PathLike) else ""
    raise TypeError(f"expected IR as str or bytes, or a module, not {type(source).__name__}{hint}")


def load(path: FilePath, *, llvm_version: int | None = None, llvm_tools: FilePath | None = None) -> Module:
    """Read a file of text or bitcode, whatever its suffix, as `parse` does."""
    name = os.fspath(path)
    return parse(read_bytes(name), path=name, llvm_version=llvm_version, llvm_tools=llvm_tools)


def save(module: Module, path: FilePath, *, llvm_tools: FilePath | None = None) -> None:
    """Write bitcode if `path` ends in `.bc`, `.o` or `.obj`, and else text."""
    name = os.fspath(path)
    if module.llvm_version not in (None, module.release):
        from .passes import run

        module = run(parse(module), ()).module
    write_bytes(name, encode(module, module.text_in_pieces(), names_bitcode(name), llvm_tools)[0])


def names_bitcode(path: str) -> bool:
    return path.lower().endswith((".bc", *OBJECT_SUFFIXES))


def is_archive(path: str) -> bool:
    """A pipe is never taken for one, since to look would be to consume it."""
    return os.path.isfile(path) and read_part(path, 0, len(ARCHIVE_START)) in ARCHIVE_STARTS


def encode(
    module: Module, text: Iterable[str], as_bitcode: bool, llvm_tools: FilePath | None
) -> tuple[Iterable[bytes], int]:
    """A module's text as a file's contents, and the release that wrote them if they are bitcode."""
    if not as_bitcode:
        return (piece.encode("utf-8", "surrogateescape") for piece in text), 0
    from .bitcode import assemble

    data, release = assemble(module, "".join(text), _folder(llvm_tools))
    return [data], release


def _folder(llvm_tools: FilePath | None) -> str | None:
    return None if llvm_tools is None else os.path.abspath(llvm_tools)


def read_bytes(path: str) -> bytes:
    return read_part(path, 0, -1)


def read_part(path: str, start: int, size: int) -> bytes:
    try:
        with open(path, "rb") as file:
            if start:
                file.seek(start)
            return file.read(size)
    except OSError as error:
        raise Error(f"cannot read {path}: {error.strerror}") from None
