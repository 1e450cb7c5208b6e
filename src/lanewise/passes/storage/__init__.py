"""Take the vectors out of storage, and out of the aggregates that are values.

    %s = alloca { i8, <3 x float> }    ->    %s = alloca { i8, [15 x i8], [4 x float] }, align 16

Sound because memory has no type: each new type has the size and the offsets of the old one, and what the
old type implied about alignment is written out. No named type is redefined, so no signature changes.
"""

from __future__ import annotations

from ...ir import ArrayType, Constant, PointerType, StructType
from ...splitting.leaves import ON_AGGREGATES, Leaves
from ..context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Expression, Form, Function, Instruction, Type
    from ..context import Context
    from .retyping import Retyping


class StorageLowering(FunctionPass):
    """`values` takes aggregates and constant expressions apart; `types` gives storage new types."""

    __slots__ = ("_values", "_types", "_leaves", "_retyping")

    def __init__(self, context: Context, values: bool, types: bool) -> None:
        super().__init__(context)
        self._values = values
        self._types = types
        self._leaves: Leaves | None = None
        self._retyping: Retyping | None = None
        if types and any(map(context.keep.may_concern, context.module.variables)):
            self._retyper()

    def _retyper(self) -> Retyping:
        if self._retyping is None:
            from .retyping import Retyping

            self._retyping = Retyping(self.context)
        return self._retyping

    def run(self, function: Function) -> None:
        if self._values:
            self._lower_values(function)
        if self._types:
            found = list(filter(_may_name_storage, self.context.keep.concerned_instructions(function)))
            if found and self.context.may_change(function):
                self._retyper().retype_function(function, found)

    def finish(self) -> None:
        context = self.context
        if self._retyping is not None or (self._types and context.keep.concerned_types(context.module)):
            self._retyper().finish()

    def _has_vectors(self, expression: Expression) -> bool:
        return not all(map(self.context.keep.keeps_type, (expression.type, *expression.form.operand_types)))

    def _lower_values(self, function: Function) -> None:
        context, found = self.context, function.summary.instructions_reaching_vectors()
        if not found or not context.may_change(function):
            return
        # Decoding also brings constant expressions to light.
        forms = {each.form for each in found if each.outline.opcode != "debug"}
        if context.module.has_typed_expressions:
            from ...splitting.expressions import unfold_expressions

            context.count("constant expressions unfolded", unfold_expressions(found, self._has_vectors))
        if any(_has_aggregate(form) for form in forms):
            from ...splitting.aggregates import split_aggregates
            from .copies import retype_copies

            self._leaves = self._leaves or Leaves(context.module, context.keep)
            count, large = split_aggregates(function, self._leaves, context.leave, context.trace(function))
            count += retype_copies(context, self._leaves, function, large)
            context.count("aggregate instructions split", count)


def _has_aggregate(form: Form) -> bool:
    types = (form.type, *form.operand_types[:1])
    return form.opcode in ON_AGGREGATES and any(isinstance(t, (ArrayType, StructType)) for t in types)


def _may_name_storage(instruction: Instruction) -> bool:
    """Most vector code that is left only moves lanes, and is of no concern here."""
    if instruction.outline.opcode in ("alloca", "getelementptr", "debug"):
        return True
    form = instruction.form
    if (
        form.call is not None
        or _may_hold_storage(form.type)
        or any(map(_may_hold_storage, form.operand_types))
    ):
        return True
    return any(isinstance(each, Constant) and each.holds_expression for each in instruction.inputs)


def _may_hold_storage(type: Type) -> bool:
    scalar = type.scalar
    return isinstance(scalar, (ArrayType, StructType)) or (
        isinstance(scalar, PointerType) and scalar.pointee is not None
    )
