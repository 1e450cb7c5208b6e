"""Keep floats out of x87 registers, where a signalling NaN turns quiet. No vector register does that.

32-bit x86 returns floats there, and may copy arguments that way. x86-64 returns the third and fourth there.
Many targets pass a `half` or `bfloat` as a `float`, to the same effect.
"""

from __future__ import annotations

from ...ir import BFLOAT, DOUBLE, FLOAT, HALF, ArrayType, StructType, int_type
from ...ir.triples import Triple
from ...ir.types import inner_types_first
from ...splitting.leaves import Leaves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Type
    from ..context import Context


class X87:
    __slots__ = ("_in_arguments", "_in_results", "_floats")

    def __init__(self, context: Context) -> None:
        self._floats = _FloatLeaves(context)
        architecture = Triple(context.module.triple).architecture
        self._in_arguments = architecture == "x86"
        # A module that names no target is compiled for the machine at hand.
        self._in_results = architecture in ("x86", "x86_64", "", "unknown")

    def safe_lane(self, lane: Type, is_result: bool) -> Type:
        """The type in which a lane keeps all its bits on the way."""
        is_exposed = lane in (FLOAT, DOUBLE) and (self._in_results if is_result else self._in_arguments)
        return int_type(lane.bits) if is_exposed or lane in (HALF, BFLOAT) else lane

    def leaves_of_result(self, result: Type) -> Leaves | None:
        """A finer way to take a result apart, if the floats beside its vectors would go there too."""
        if self._in_results and self._floats.count(result) in (3, 4) and self._floats.splits(result):
            return self._floats
        return None


class _FloatLeaves(Leaves):
    """Each scalar float is a leaf of its own."""

    __slots__ = ("_counts",)

    def __init__(self, context: Context) -> None:
        super().__init__(context.module, context.keep)
        self._counts: dict[Type, int] = {}

    def is_branch(self, type: Type) -> bool:
        return super().is_branch(type) or (isinstance(type, (ArrayType, StructType)) and self.count(type) > 0)

    def count(self, type: Type) -> int:
        """The floats outside vectors, up to five. That many are returned through memory."""
        counts = self._counts
        for inner in () if type in counts else inner_types_first(type, counts.__contains__):
            held = sum([counts[part] for part in inner.parts]) if inner.scalar is inner else 0
            repeats = inner.count if isinstance(inner, ArrayType) else 1
            counts[inner] = 1 if inner in (FLOAT, DOUBLE) else min(5, repeats * held)
        return counts[type]
