"""Bitcode to text and back, by the tools of the LLVM that wrote it, and by no newer one unless asked."""

from __future__ import annotations

import re

from ..ir import Error, Module
from ..ir.entities import Verbatim
from ..ir.releases import NEWEST_VERSION, OLDEST_VERSION
from .producer import modules_in, producer_of
from .tools import Refusal, Tool, installed, tool_in

__all__ = ["assemble", "disassemble", "release_of"]

_LAST_WITH_TYPED_POINTERS = 16
# Two releases before it read opaque pointers only under a flag.
_FIRST_WITH_OPAQUE_POINTERS = 15
# Apple's numbers are not LLVM's.
_CLANG = re.compile(r'!\{!"(?!Apple)[^"\n]{0,80}clang version ([0-9]{1,3})\.')


def release_of(data: bytes) -> int:
    """That of the LLVM that wrote bitcode; 0 if it does not say."""
    known = re.match(r"LLVM([0-9]{1,3})\.", producer_of(data))
    return int(known[1]) if known else 0


def disassemble(data: bytes, path: str, asked: int | None, folder: str | None) -> tuple[str, int]:
    """The text of bitcode, and the release that it is the text of."""
    # llvm-dis would print nothing, and write a file for each.
    if (count := modules_in(data)) > 1:
        raise Error(
            f"{path} holds {count} modules, as ThinLTO's split units do, and only one can be read; "
            "compile with -flto=full and without -funified-lto, or through lanewise cc"
        )
    written = release_of(data)
    if folder is not None:
        tool: Tool = tool_in(folder, "llvm-dis")
    else:
        # An LLVM reads the bitcode of those before it, and no later one's.
        found = _release("llvm-dis", asked) if asked and asked >= written else None
        found = found or _release("llvm-dis", written)
        if found is None:
            raise Error(f"{path} is bitcode {_no_reader(producer_of(data), written)}")
        tool = found
    try:
        return tool.disassemble(data), tool.release
    except Refusal as refusal:
        raise Error(f"{tool} cannot read the bitcode in {path}: {refusal}") from None


def assemble(module: Module, text: str, folder: str | None) -> tuple[bytes, int]:
    """The bitcode of a module's text, and the release that wrote it."""
    refusals, is_typed = [], module.dialect.typed_pointers
    # A summary describes the old code, so that of a module which has changed is made again.
    had_summary = any(isinstance(each, Verbatim) and each.ref[:1] == "^" for each in module.listed_entities())
    for tool in _writers(module, text) if folder is None else [tool_in(folder, "llvm-as")]:
        try:
            data = tool.assemble(text, is_typed)
            return tool.summarised(data, is_typed) if had_summary else data, tool.release
        except Refusal as refusal:
            refusals.append(f"{tool} cannot write the output for {module.path} as bitcode: {refusal}")
    raise Error(refusals[-1])


def _writers(module: Module, text: str) -> list[Tool]:
    """Text does not state its release. Unless it names its clang, the oldest that takes it is safest."""
    oldest = module.dialect.version
    clang = _CLANG.search(text)
    release = module.release or (int(clang[1]) if clang and int(clang[1]) >= oldest else 0)
    if release:
        tool = _release("llvm-as", release)
        tools = [tool] if tool else []
    else:
        # A module with no pointer at all has typed ones only by default.
        is_typed = module.dialect.typed_pointers and re.search(r"\*[\s,)*>\]]", text) is not None
        oldest = oldest if module.dialect.typed_pointers else max(oldest, _FIRST_WITH_OPAQUE_POINTERS)
        newest = _LAST_WITH_TYPED_POINTERS if is_typed else NEWEST_VERSION
        by_release = {tool.release: tool for tool in reversed(list(installed("llvm-as")))}
        tools = [by_release[each] for each in sorted(by_release) if oldest <= each <= newest]
    if not tools:
        wanted = release or oldest
        raise Error(
            f"bitcode for {module.path} needs the llvm-as of LLVM {wanted}; {_advice('llvm-as', wanted)}"
        )
    return tools


def _release(name: str, release: int) -> Tool | None:
    return next((tool for tool in installed(name) if tool.release == release), None)


def _no_reader(producer: str, written: int) -> str:
    if written:
        return f"of LLVM {written}, whose llvm-dis was not found; {_advice('llvm-dis', written)}"
    maker = f"from '{producer}'" if producer else "that is damaged, or too old to name its LLVM"
    return f"{maker}; choose the LLVM to read it with --llvm-tools DIR or --llvm-version N"


def _advice(name: str, release: int) -> str:
    advice = f"install it (the package llvm-{release} on Debian), or name its folder with --llvm-tools"
    first = max(release + 1, OLDEST_VERSION)
    newer = [tool.release for tool in installed(name) if first <= tool.release <= NEWEST_VERSION]
    return advice + (f", or move to a newer LLVM with --llvm-version {min(newer)}" if newer else "")
