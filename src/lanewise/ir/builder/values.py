"""Instructions that only compute a value."""

from __future__ import annotations

from .. import attachments
from ..compiling import mypyc_attr
from ..constants import Constant, Float, Int, Null, aggregate, float_of_bits, integer, splat, undef
from ..instructions import Instruction
from ..names import reference, stem_of
from ..types import I32, vector_type
from ..values import Argument
from .core import BuilderCore, as_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..types import Type
    from ..values import Value


@mypyc_attr(allow_interpreted_subclasses=True)
class ValueBuilder(BuilderCore):
    __slots__ = ()

    def binary(
        self, opcode: str, left: Value, right: Value | int, name: str = "", flags: tuple[str, ...] = ()
    ) -> Value:
        """`add`, `fmul`, `shl` and so on.

        Here and below, a Python integer stands for a constant of the type that is needed.
        """
        operands = [left, as_value(right, left.type)]
        return self.apply(self.form(opcode, operands, flags=flags), operands, name)

    def icmp(self, predicate: str, left: Value, right: Value | int, name: str = "") -> Value:
        """Compare integers or pointers, by a predicate such as "eq" or "slt"."""
        operands = [left, as_value(right, left.type)]
        return self.apply(self.form("icmp", operands, predicate=predicate), operands, name)

    def fcmp(
        self, predicate: str, left: Value, right: Value, name: str = "", flags: tuple[str, ...] = ()
    ) -> Value:
        """Compare floats, by a predicate such as "olt"."""
        return self.apply(self.form("fcmp", (left, right), None, flags, predicate), [left, right], name)

    def fneg(self, value: Value, name: str = "", flags: tuple[str, ...] = ()) -> Value:
        """Flip the sign. LLVM 7 gets an `fsub`."""
        if self.dialect.has_fneg:
            return self.apply(self.form("fneg", (value,), flags=flags), [value], name)
        negative_zero = float_of_bits(value.type.scalar, 1 << value.type.scalar.bits - 1)
        return self.binary("fsub", splat(value.type, negative_zero), value, name, flags)

    def cast(
        self, opcode: str, value: Value, type: Type, name: str = "", flags: tuple[str, ...] = ()
    ) -> Value:
        """`zext`, `bitcast` and so on; `value` itself if it has the type already."""
        if value.type is type:
            return value
        operands = [value]
        return self.apply(self.form(opcode, operands, type, flags), operands, name)

    def resize(self, value: Value, type: Type, name: str = "", signed: bool = False) -> Value:
        """Truncate or extend an integer."""
        grows = type.scalar.bits > value.type.scalar.bits
        return self.cast(("sext" if signed else "zext") if grows else "trunc", value, type, name)

    def select(self, condition: Value, if_true: Value, if_false: Value, name: str = "") -> Value:
        """`select`."""
        operands = [condition, if_true, if_false]
        return self.apply(self.form("select", operands), operands, name)

    def unpredictable_select(
        self, condition: Value, if_true: Value, if_false: Value, name: str = ""
    ) -> Value:
        """A select that a back end is asked not to turn into a branch."""
        operands = [condition, if_true, if_false]
        select = self.emit(self.form("select", operands), operands, name)
        select.set_attachments(attachments.with_node(select.attached, "unpredictable", "!{}"))
        return select

    def frozen(self, value: Value) -> Value:
        """A value that is not poison, and is the same at each use.

        For an LLVM that has no `freeze`, it goes through a volatile store and load.
        """
        if is_defined(value):
            return value
        if not self.dialect.has_freeze:
            block = self.block if self.anchor is None else self.anchor.block
            if block is not None and self.module.checks_edits:
                from ..rewriting.freezes import freeze_in_place

                return freeze_in_place(block, self.anchor, value, self.attachments)
            self.module.has_unspelled_freezes = True
        return self.emit(self.form("freeze", (value,)), [value], f"{value.stem}.fr")

    def extract(self, vector: Value, lane: Value | int, name: str = "") -> Value:
        """`extractelement`."""
        if isinstance(vector, Constant) and isinstance(lane, int) and (known := vector.member(lane)):
            return known
        operands = [vector, as_value(lane, I32)]
        return self.emit(self.form("extractelement", operands), operands, name)

    def insert(self, vector: Value, value: Value, lane: Value | int, name: str = "") -> Value:
        """`insertelement`."""
        operands = [vector, value, as_value(lane, I32)]
        return self.emit(self.form("insertelement", operands), operands, name)

    def shuffle(self, first: Value, second: Value | None, lanes: Sequence[int], name: str = "") -> Value:
        """A lane of -1 is one that nothing may read: it is undef or poison, depending on the LLVM."""
        indices = [undef(I32) if lane < 0 else integer(I32, lane) for lane in lanes]
        mask = aggregate(vector_type(I32, len(lanes)), indices)
        operands = [first, second or self.dialect.unused(first.type), mask]
        return self.emit(self.form("shufflevector", operands), operands, name)

    def vector(self, type: Type, lanes: Sequence[Value], stem: str = "vector") -> Value:
        """A vector of these lanes. Constant lanes cost nothing."""
        filler = self.dialect.unused(type.scalar)
        known = [lane if isinstance(lane, Constant) else filler for lane in lanes]
        result: Value = (
            aggregate(type, known) if known.count(filler) < len(known) else self.dialect.unused(type)
        )
        form, stem = (
            self.form("insertelement", (result, filler, integer(I32, 0))),
            stem_of(reference("%", stem)),
        )
        for index, lane in enumerate(lanes):
            if not isinstance(lane, Constant):
                result = self.add(form, [result, lane, integer(I32, index)], f"%{stem}.upto{index}")
        return result

    def extract_value(self, outer: Value, indices: tuple[int, ...], name: str = "") -> Value:
        """`extractvalue`."""
        return self.emit(self.form("extractvalue", (outer,), indices=indices), [outer], name)

    def insert_value(self, outer: Value, value: Value, indices: tuple[int, ...], name: str = "") -> Value:
        """`insertvalue`."""
        return self.emit(self.form("insertvalue", (outer, value), indices=indices), [outer, value], name)


def is_defined(value: Value) -> bool:
    """Whether a value is plainly neither undef nor poison."""
    if isinstance(value, Instruction):
        return value.opcode == "freeze"
    if isinstance(value, Argument):
        return "noundef" in value.attributes
    return isinstance(value, (Int, Float, Null))
