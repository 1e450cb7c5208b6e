"""What a function's Itanium name says that its pointers point to. OpenCL's built-ins need exactly that.

Only a free function with plain parameters is understood, such as `_Z6vload3mPU3AS1Kf`.
"""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, HALF, I8, I16, I32, I64, PointerType, pointer_type, vector_type
from ...patterns import pattern
from .handles import EVENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Type

# A name's length, a back reference, a vector, or a built-in type.
_TOKEN = r"(\d+)|S([0-9A-Z]?)_|Dv([1-9]\d?)_|Dh|DF16_|[a-z]"
_SCALARS: dict[str, Type] = {
    **dict.fromkeys("bach", I8),
    **dict.fromkeys("st", I16),
    **dict.fromkeys("ij", I32),
    **dict.fromkeys("lmxy", I64),
    **dict.fromkeys(("Dh", "DF16_"), HALF),
    "f": FLOAT,
    "d": DOUBLE,
}
_LONGEST = 200


def mangled_pointees(function: Function) -> dict[int, Type]:
    """By argument. `long` has 64 bits in OpenCL, so nothing is said for another target."""
    name = function.name
    if not (name.startswith("_Z") and function.module.triple.startswith("spir") and len(name) < _LONGEST):
        return {}
    reader, types = _NameReader(name), []
    try:
        reader.source_name()
        while reader.rest:
            types.append(reader.type())
    except (ValueError, IndexError):
        return {}
    if len(types) != len(function.arguments):
        return {}
    return {
        at: each.pointee for at, each in enumerate(types) if isinstance(each, PointerType) and each.pointee
    }


class _NameReader:
    """It raises ValueError or IndexError at what it does not understand."""

    __slots__ = ("rest", "_seen")

    def __init__(self, name: str) -> None:
        self.rest = name[2:]
        self._seen: list[Type | None] = []
        """What a back reference can stand for."""

    def source_name(self) -> str:
        text = self.rest.lstrip("0123456789")
        length = int(self.rest[: len(self.rest) - len(text)])
        self.rest = text[length:]
        return text[:length]

    def _remembered(self, type: Type | None) -> Type | None:
        self._seen.append(type)
        return type

    def type(self) -> Type | None:
        """None for a type that has a name of its own. Qualifiers are passed over."""
        if self.rest[0] == "P":
            self.rest = self.rest[1:]
            return self._remembered(pointer_type(0, self.type()))
        if self.rest[0] in "UKVr":
            while self.rest[0] == "U":
                self.rest = self.rest[1:]
                if self.source_name() == "_Atomic":
                    break
            self.rest = self.rest.lstrip("KVr")
            return self._remembered(self.type())
        token = pattern(_TOKEN).match(self.rest)
        if token is None:
            raise ValueError(self.rest)
        if token[1]:
            return self._remembered(EVENT if self.source_name() == "ocl_event" else None)
        self.rest = self.rest[token.end() :]
        if token[2] is not None:
            return self._seen[int(token[2], 36) + 1 if token[2] else 0]
        if token[3]:
            lane = self.type()
            return self._remembered(
                vector_type(lane, int(token[3])) if lane and lane.bits and not lane.lanes else None
            )
        return _SCALARS.get(token[0])
