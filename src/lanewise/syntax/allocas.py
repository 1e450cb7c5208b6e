"""Cheap questions about the allocas in a function's text, which save reading its body."""

from __future__ import annotations

from ..patterns import pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

# Any alloca but those that plainly hold numbers or pointers, or arrays or vectors of them.
_STRUCT_ALLOCA: Final = pattern(r"alloca(?! (?:[\[<][0-9]++ x )*+(?:i[0-9]|ptr|float|double|half)|[a-z.,])")
# A direct call, up to the end of its arguments. The bound keeps a long line of indirect calls linear.
_CALL: Final = pattern(r'call [^@\n;]{0,200}+@(?!"?llvm\.)[^(\n;]++\((?:[^()\n;]++|\([^()\n;]*+\))*+\)')
_ARGUMENT: Final = pattern(r"(?<= )%[-\w$.]++(?=[,)])")


def may_allocate_struct(text: str, start: int, end: int) -> bool:
    return _STRUCT_ALLOCA.search(text, start, end) is not None


def calls_given_structs(text: str, start: int, end: int) -> dict[str, str] | None:
    """For each struct alloca, the line of a call that is given it; None unless each plainly has one."""
    calls: dict[str, str] = {}
    for match in _STRUCT_ALLOCA.finditer(text, start, end):
        words = text[text.rfind("\n", 0, match.start()) + 1 : match.start()].split()
        if len(words) != 2 or words[1] != "=":
            return None
        calls[words[0]] = ""
    waiting = len(calls)
    for match in _CALL.finditer(text, start, end):
        for name in _ARGUMENT.findall(match[0]):
            if calls.get(name) == "":
                line = text[text.rfind("\n", 0, match.start()) + 1 : match.end()]
                if ";" not in line:
                    calls[name] = " ".join(line.split())
                    waiting -= 1
        if not waiting:
            return calls
    return None
