"""The intrinsics that each release knows, from `tables/FAMILY.intrinsics`.

A line there has a history, then the names that share it. A history is `RELEASE:SIGNATURE` for each change,
with `;` between. A signature is `any` if it has no overloading and no pointer, and has never changed. Else it
is `RESULTS<PARAMETERS`, each a list of these:

    i32, v4f32   that type                    *X   a pointer to X, or to i8, where pointers are typed
    ?            any type, in the name too    ?*X  such a pointer or a vector of them, in the name too
    =K           the Kth of the name          eK   the element of the Kth of the name
    _            derived from the others      ...  more arguments
"""

from __future__ import annotations

import os

from ..ir import VOID, PointerType, StructType, mangle
from ..ir.types import compatible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import FunctionType, Type

_GENERIC = "generic"
_tables: dict[str, str] = {}


def read_table(name: str) -> str:
    """ "" if there is none."""
    # A compiled module's own `__file__` is not reliable.
    from .. import version

    path = os.path.join(os.path.dirname(version.__file__), "translation", "tables", name)
    if not os.path.isfile(path):
        return ""
    with open(path, encoding="ascii") as file:
        return file.read()


def _table(family: str) -> str:
    if family not in _tables and family.isalnum():
        found = read_table(f"{family}.intrinsics")
        _tables.update({family: found} if found else {})
    return _tables.get(family, "")


class IntrinsicSignature:
    """The signature of an intrinsic, from one release on."""

    __slots__ = ("base", "since", "results", "parameters", "variadic", "is_open")

    def __init__(self, base: str, entry: str) -> None:
        release, _, signature = entry.partition(":")
        results, _, parameters = signature.partition("<")
        self.base = base
        self.since = int(release)
        self.is_open = signature == "any"
        self.results = [each for each in results.split(",") if each]
        self.parameters = [each for each in parameters.split(",") if each not in ("", "...")]
        self.variadic = parameters.endswith("...")

    def slots(self, type: FunctionType) -> list[tuple[str, Type]] | None:
        """Each entry with the type that it stands for; None if they are not as many."""
        result = type.result
        results = result.fields if isinstance(result, StructType) and len(self.results) > 1 else (result,)
        types = [each for each in (*results, *type.parameters) if each is not VOID]
        if len(type.parameters) != len(self.parameters) or len(types) != len(self.results + self.parameters):
            return None
        return list(zip(self.results + self.parameters, types, strict=True))

    def overloads(self, type: FunctionType) -> list[Type]:
        """The types that the name spells."""
        found: list[Type] = []
        for entry, each in self.slots(type) or ():
            if entry[0] == "?":
                found.append(each)
        return found

    def accepts(self, type: FunctionType) -> bool:
        slots = self.slots(type)
        if self.is_open or slots is None or type.variadic != self.variadic:
            return self.is_open
        overloads = self.overloads(type)
        return all(self._fits(entry, each, overloads) for entry, each in slots)

    def _fits(self, entry: str, type: Type, overloads: list[Type]) -> bool:
        if entry[0] == "*":
            # The tables do not say which address space a target's intrinsic takes.
            return isinstance(type, PointerType) and not (type.address_space and is_generic(self.base))
        if entry[0] == "=":
            return int(entry[1:]) >= len(overloads) or compatible(type, overloads[int(entry[1:])])
        return entry[0] in "?_" or entry == mangle(type)

    def name(self, type: FunctionType) -> str:
        return ".".join(["llvm", self.base, *[mangle(each) for each in self.overloads(type)]])


def is_generic(base: str) -> bool:
    return not _table(base.partition(".")[0])


def history_of(name: str) -> list[IntrinsicSignature]:
    """Oldest first; empty for an intrinsic that no release has."""
    words = name.split(".")[1:]
    family = "" if is_generic(words[0]) else words.pop(0) + "."
    table = _table(family[:-1] or _GENERIC)
    while words:
        base = ".".join(words)
        at = table.find(f" {base} ", table.find("\n"))
        if at >= 0 and " " not in base:
            history = table[table.rfind("\n", 0, at) + 1 : at].partition(" ")[0]
            found = [IntrinsicSignature(family + base, each) for each in history.split(";")]
            is_exact = len(name) == len("llvm." + family + base)
            if is_exact or any("?" in each for each in history.split(";")):
                return found
        words.pop()
    return []


def is_of_llvm(name: str) -> bool:
    """Whether a name starts as those of LLVM's own intrinsics do, and not as a vendor's."""
    first = name.split(".")[1]
    return not is_generic(first) or f" {first}." in _table(_GENERIC)
