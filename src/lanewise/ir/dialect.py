"""What the LLVM that will read our output can spell."""

from __future__ import annotations

from .constants import poison, undef
from .types import PointerType, pointer_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from .constants import Constant
    from .types import Type

OLDEST_VERSION: Final = 7
NEWEST_VERSION: Final = 23

# The first release with each intrinsic that a pass may introduce and LLVM 7 lacks.
_INTRINSICS: Final = {
    **dict.fromkeys(("uadd.sat", "usub.sat", "sadd.sat", "ssub.sat", "minimum", "maximum"), 8),
    **dict.fromkeys(("lrint", "llrint"), 9),
    "roundeven": 11,
    **dict.fromkeys(("umin", "umax", "smin", "smax", "abs", "fptosi.sat", "fptoui.sat"), 12),
}


class Dialect:
    """The oldest LLVM that could have written a module. Output must be right for it and each later one.

    The text is searched for signs of a version only when a question here needs the answer.
    """

    __slots__ = ("typed_pointers", "_shows_at_least", "_answers")

    def __init__(self, typed_pointers: bool, shows_at_least: Callable[[int], bool]) -> None:
        self.typed_pointers = typed_pointers
        self._shows_at_least = shows_at_least
        self._answers = {OLDEST_VERSION: True}

    def _at_least(self, version: int) -> bool:
        if version not in self._answers:
            self._answers[version] = self._shows_at_least(version)
        return self._answers[version]

    @property
    def version(self) -> int:
        return max(filter(self._at_least, range(OLDEST_VERSION, NEWEST_VERSION + 1)))

    @property
    def has_fneg(self) -> bool:
        return self._at_least(8)

    @property
    def has_freeze(self) -> bool:
        return self._at_least(10)

    @property
    def has_poison(self) -> bool:
        return self._at_least(12)

    @property
    def counts_of_zero_make_poison(self) -> bool:
        """Whether `ctlz` and `cttz` of 0, with their flag set, are sure to give poison and not undef."""
        return self._at_least(14)

    @property
    def shuffles_make_poison(self) -> bool:
        """Whether an undefined shuffle-mask lane is sure to give poison. If not, it may give undef."""
        return self._at_least(17)

    @property
    def has_disjoint(self) -> bool:
        return self._at_least(18)

    @property
    def has_three_lane_loads(self) -> bool:
        """Whether AMDGPU buffer loads and image reads may return three lanes."""
        return self._at_least(9)

    @property
    def allows_number_gaps(self) -> bool:
        return self._at_least(18)

    def has_intrinsic(self, base: str) -> bool:
        """Whether `llvm.<base>` exists, for a base such as "umin"."""
        return self._at_least(_INTRINSICS.get(base, OLDEST_VERSION))

    def unused(self, type: Type) -> Constant:
        """A filler for a value that is poison or that nothing reads."""
        return poison(type) if self.has_poison else undef(type)

    def pointer_like(self, pointer: Type, pointee: Type) -> PointerType:
        """A pointer to `pointee` in the address space of another pointer type."""
        return self.pointer_to(pointee, pointer.address_space if isinstance(pointer, PointerType) else 0)

    def pointer_to(self, pointee: Type, address_space: int = 0) -> PointerType:
        return pointer_type(address_space, pointee if self.typed_pointers else None)
