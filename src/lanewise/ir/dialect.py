"""What the LLVM that will read our output can spell."""

from __future__ import annotations

from .constants import poison, undef
from .releases import (
    FIRST_WITH_NUMBER_GAPS,
    FIRST_WITH_NUMBERED_ARGUMENTS,
    NEWEST_VERSION,
    OLDEST_VERSION,
    WORDS,
    first_with_flag,
)
from .types import PointerType, pointer_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from .constants import Constant
    from .types import Type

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

    __slots__ = ("typed_pointers", "written_for", "_shows_at_least", "_answers")

    def __init__(self, typed_pointers: bool, shows_at_least: Callable[[int], bool]) -> None:
        self.typed_pointers = typed_pointers
        self.written_for = NEWEST_VERSION
        """An older release that it is being translated for, whose numbering the printer follows."""
        self._shows_at_least = shows_at_least
        self._answers = {OLDEST_VERSION: True}

    def _at_least(self, version: int) -> bool:
        if version not in self._answers:
            self._answers[version] = self._shows_at_least(version)
        return self._answers[version]

    def _is_written_with(self, version: int) -> bool:
        return self.written_for >= version and self._at_least(version)

    @property
    def version(self) -> int:
        """That release, from 7 on."""
        return max(filter(self._at_least, range(OLDEST_VERSION, NEWEST_VERSION + 1)))

    @property
    def has_fneg(self) -> bool:
        """From LLVM 8."""
        return self._at_least(WORDS["fneg"])

    @property
    def has_freeze(self) -> bool:
        """From LLVM 10."""
        return self._at_least(WORDS["freeze"])

    @property
    def has_poison(self) -> bool:
        """Whether it has the `poison` literal."""
        return self._at_least(WORDS["poison"])

    @property
    def counts_of_zero_make_poison(self) -> bool:
        """Whether `ctlz` and `cttz` of 0, with their flag set, are sure to give poison and not undef."""
        return self._at_least(14)

    @property
    def shuffles_make_poison(self) -> bool:
        """Whether an undefined shuffle-mask lane is sure to give poison. If not, it may give undef."""
        return self._at_least(17)

    def has_flag(self, opcode: str, flag: str) -> bool:
        """Whether an opcode may have a flag that it has in the newest LLVM."""
        return self._at_least(first_with_flag(opcode, flag))

    @property
    def numbers_arguments(self) -> bool:
        """Whether a header may spell the numbers of its unnamed arguments."""
        return self._is_written_with(FIRST_WITH_NUMBERED_ARGUMENTS)

    @property
    def has_three_lane_loads(self) -> bool:
        """Whether AMDGPU buffer loads and image reads may return three lanes."""
        return self._at_least(9)

    @property
    def allows_number_gaps(self) -> bool:
        """Whether unnamed values need not have consecutive numbers."""
        return self._is_written_with(FIRST_WITH_NUMBER_GAPS)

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
        """`ptr`, or a typed pointer if the module has those."""
        return pointer_type(address_space, pointee if self.typed_pointers else None)
