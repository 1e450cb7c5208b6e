"""Take the vectors out of storage, and out of the aggregates that are values.

    %s = alloca { i8, <3 x float> }    ->    %s = alloca { i8, [15 x i8], [4 x float] }, align 16

Sound because memory has no type: each new type has the size and the offsets of the old one, and what the
old type implied about alignment is written out. No named type is redefined, so no signature changes.
"""

from __future__ import annotations

from ...ir import ArrayType, GlobalVariable, StructType
from ..sightings import Sightings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Form, Function, Instruction
    from ..context import Context

ON_AGGREGATES = frozenset(("extractvalue", "insertvalue", "load", "store", "phi", "select", "freeze"))


def lower_storage(context: Context, values: bool, types: bool) -> None:
    """`values` takes aggregates and constant expressions apart; `types` gives storage new types."""
    if values:
        _lower_values(context, Sightings(context.module))
    if types:
        _lower_types(context, Sightings(context.module))


def _lower_values(context: Context, sightings: Sightings) -> None:
    leaves = None
    for function in context.module.functions:
        found = sightings.instructions(function)
        if not found or not context.may_change(function):
            continue
        samples = {each.outline: each for each in found if each.outline.opcode != "debug"}
        has_aggregates = [_has_aggregate(each.form) for each in samples.values() if _needs_decoding(each)]
        if sightings.expressions():
            from .expressions import unfold_expressions

            context.count("constant expressions unfolded", unfold_expressions(function, context.keep))
        if any(has_aggregates):
            from .aggregates import split_aggregates
            from .leaves import Leaves

            leaves = leaves or Leaves(context)
            context.count("aggregate instructions split", split_aggregates(context, function, leaves))


def _needs_decoding(instruction: Instruction) -> bool:
    """Decoding also brings constant expressions to light."""
    outline = instruction.outline
    return outline.opcode in ON_AGGREGATES or "(" in outline.skeleton


def _has_aggregate(form: Form) -> bool:
    types = (form.type, *form.operand_types[:1])
    return form.opcode in ON_AGGREGATES and any(isinstance(t, (ArrayType, StructType)) for t in types)


def _lower_types(context: Context, sightings: Sightings) -> None:
    module = context.module
    variables = [
        each
        for each in module.symbols.values()
        if isinstance(each, GlobalVariable) and sightings.in_global(each)
    ]
    bodies = {function: _naming_storage(sightings, function) for function in module.functions}
    if variables or sightings.named or any(bodies.values()):
        from .retyping import retype_module

        retype_module(context, sightings, variables, {f: found for f, found in bodies.items() if found})


def _naming_storage(sightings: Sightings, function: Function) -> list[Instruction]:
    """Most vector code that is left only moves lanes, and is of no concern here."""
    found = sightings.instructions(function)
    samples = {each.outline: each for each in found}
    chosen = {outline for outline, each in samples.items() if _may_name_storage(each)}
    if sightings.expressions():
        return [each for each in found if each.outline in chosen or any("(" in v.ref for v in each.inputs)]
    return [each for each in found if each.outline in chosen] if chosen else []


def _may_name_storage(instruction: Instruction) -> bool:
    outline = instruction.outline
    if outline.opcode in ("alloca", "getelementptr", "debug") or "(" in outline.skeleton:
        return True
    # Asking for the type reads the form, and leaves the instruction under the outline that it shares.
    types = (instruction.type, *(outline.form.operand_types if outline.form else ()))
    has_expression = any("(" in constant.ref for _, constant in outline.constants)
    return has_expression or any("*" in type.text or "%" in type.text for type in types)
