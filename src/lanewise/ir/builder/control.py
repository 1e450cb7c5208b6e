"""Terminators, PHIs and exception handling, which complete the builder."""

from __future__ import annotations

from ..compiling import mypyc_attr
from ..constants import Constant
from ..types import TOKEN, ArrayType
from .calls import CallBuilder
from .core import as_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..blocks import Block
    from ..instructions import Instruction
    from ..types import Type
    from ..values import Value


@mypyc_attr(allow_interpreted_subclasses=True)
class Builder(CallBuilder):
    """Makes instructions. Each method returns the new one, or an existing value if it folds to one.

    Get one from `Builder.before`, `Builder.after` or `Builder.at_end`. `Builder(module)` places nothing, and
    collects its instructions in `out` for a bulk edit. All carry the metadata in `attachments`. A type error
    raises IRError, and a flag that the module's LLVM lacks is left out.
    """

    __slots__ = ()

    def _plain(
        self, opcode: str, operands: list[Value], flags: tuple[str, ...] = (), name: str = ""
    ) -> Instruction:
        return self.emit(self.form(opcode, operands, None, flags), operands, name)

    def phi(self, type: Type, incoming: Sequence[tuple[Value, Block]] = (), name: str = "") -> Instruction:
        """A PHI. `add_incoming` gives it more entries."""
        operands: list[Value] = [each for pair in incoming for each in pair]
        return self.emit(self.form("phi", operands, type), operands, name)

    def ret(self, value: Value | None = None) -> Instruction:
        """Return a value, or nothing."""
        return self._plain("ret", [] if value is None else [value])

    def branch(self, target: Block) -> Instruction:
        """`br label`."""
        return self._plain("br", [target])

    def branch_if(self, condition: Value, if_true: Block, if_false: Block) -> Instruction:
        """`br i1`."""
        return self._plain("br", [condition, if_true, if_false])

    def switch(self, value: Value, default: Block, cases: Sequence[tuple[Value | int, Block]]) -> Instruction:
        """Go to the block of the case that equals `value`, or else to `default`."""
        listed = [each for number, block in cases for each in (as_value(number, value.type), block)]
        return self._plain("switch", [value, default, *listed])

    def indirect_branch(self, address: Value, targets: Sequence[Block]) -> Instruction:
        """`indirectbr`."""
        return self._plain("indirectbr", [address, *targets])

    def unreachable(self) -> Instruction:
        """`unreachable`."""
        return self._plain("unreachable", [])

    def landing_pad(
        self, type: Type, clauses: Sequence[Constant] = (), cleanup: bool = False, name: str = ""
    ) -> Instruction:
        """`landingpad`.

        A clause that is an array is a filter, and any other a catch. With none, it cleans up.
        """
        kinds = ["filter" if isinstance(each.type, ArrayType) else "catch" for each in clauses]
        flags = ("cleanup", *kinds) if cleanup or not clauses else tuple(kinds)
        return self.emit(self.form("landingpad", clauses, type, flags), list(clauses), name)

    def resume(self, exception: Value) -> Instruction:
        """`resume`."""
        return self._plain("resume", [exception])

    def _parent(self, parent: Value | None) -> Value:
        return parent or self.module.interned(Constant(TOKEN, "none"))

    def catch_switch(
        self,
        handlers: Sequence[Block],
        unwind: Block | None = None,
        parent: Value | None = None,
        name: str = "",
    ) -> Instruction:
        """`catchswitch`. Without `unwind` it unwinds to the caller."""
        operands = [self._parent(parent), *handlers, *([unwind] if unwind else [])]
        return self._plain("catchswitch", operands, () if unwind else ("to caller",), name)

    def catch_pad(self, switch: Value, arguments: Sequence[Value] = (), name: str = "") -> Instruction:
        """`catchpad`."""
        return self._plain("catchpad", [switch, *arguments], (), name)

    def cleanup_pad(
        self, parent: Value | None = None, arguments: Sequence[Value] = (), name: str = ""
    ) -> Instruction:
        """`cleanuppad`."""
        return self._plain("cleanuppad", [self._parent(parent), *arguments], (), name)

    def catch_return(self, pad: Value, target: Block) -> Instruction:
        """`catchret`."""
        return self._plain("catchret", [pad, target])

    def cleanup_return(self, pad: Value, unwind: Block | None = None) -> Instruction:
        """`cleanupret`. Without `unwind` it unwinds to the caller."""
        return self._plain("cleanupret", [pad, unwind] if unwind else [pad], () if unwind else ("to caller",))
