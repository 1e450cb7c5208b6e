"""Choose the functions whose signatures can change, find their calls, and change them all."""

from __future__ import annotations

from ...ir import Aggregate, Constant, Expression, Function, GlobalVariable, Symbol
from ..storage.leaves import TOO_LARGE, Leaves
from . import obstacles
from .change import Change, rewrite_calls
from .x87 import X87

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, Module, Value
    from ...ir.function import Global
    from ..context import Context


def change_signatures(context: Context, functions: list[Function], whole_program: bool) -> None:
    changes = _wanted(context, functions, whole_program)
    if not changes:
        return
    mentions = context.module.decoder.source_mentions([each.function.ref for each in changes])
    callers = [place for places in mentions.values() for place in places if isinstance(place, Function)]
    # The input's text says nothing of what earlier passes have written.
    callers += [each for each in context.module.functions if each.changed]
    addresses = _addresses_in_edits(context.module)
    calls, as_read = _find_calls(list(dict.fromkeys(callers)), [each.function.name for each in changes])
    chosen: list[Change] = []
    edits: dict[Function, dict[Instruction, Change]] = {}
    for change in changes:
        function = change.function
        own = calls[function.name]
        reason = obstacles.in_mentions(mentions[function.ref], as_read[function.name]) or obstacles.in_calls(
            function, own
        )
        if not reason and function.ref in addresses:
            reason = obstacles.ADDRESS_TAKEN
        if not reason and not all(context.may_change(call.function) for call in own):
            reason = "an optnone function calls it"
        if reason:
            context.leave(function, reason)
            continue
        chosen.append(change)
        for call in own:
            edits.setdefault(call.function, {})[call] = change
    for caller, listed in edits.items():
        context.function = caller
        rewrite_calls(caller, listed)
    for change in chosen:
        context.function = change.function
        change.rewrite_definition()
        context.note_split_signature(change.function, [len(each.types) for each in change.parameters])
    context.count("signatures changed", len(chosen))


def _wanted(context: Context, functions: list[Function], whole_program: bool) -> list[Change]:
    leaves, x87, changes = Leaves(context), X87(context), []
    for function in functions:
        if not context.may_change(function):
            continue
        change, reason = Change(function, leaves, context.keep, x87), ""
        if change.is_needed:
            reason = obstacles.in_header(function, whole_program) or obstacles.in_new_signature(change)
            changes += [] if reason else [change]
        types = (function.type.result, *function.type.parameters)
        if reason or any(leaves.is_branch(type) and leaves.is_too_large(type) for type in types):
            context.leave(function, reason or TOO_LARGE)
    return changes


def _addresses_in_edits(module: Module) -> set[str]:
    """The symbols that changed functions and variables name, other than to call them."""
    values: list[Value] = []
    for owner in [each for each in module.symbols.values() if each.changed]:
        if isinstance(owner, Function):
            for instruction in owner.instructions:
                inputs = instruction.inputs[1:] if instruction.outline.callee else instruction.inputs
                values += [each for each in inputs if isinstance(each, Constant) and "@" in each.ref]
        elif isinstance(owner, GlobalVariable) and owner.definition.initializer is not None:
            values.append(owner.definition.initializer)
    for value in values:
        if isinstance(value, Expression):
            values += value.operands
        elif isinstance(value, Aggregate) and "@" in value.ref:
            values += value.members() or ()
    return {value.ref for value in values if isinstance(value, Symbol)}


def _find_calls(
    callers: list[Function], names: list[str]
) -> tuple[dict[str, list[Instruction]], dict[str, dict[Global | None, int]]]:
    """The direct calls of each function, and how many of them each caller had in the input."""
    calls: dict[str, list[Instruction]] = {name: [] for name in names}
    as_read: dict[str, dict[Global | None, int]] = {name: {} for name in names}
    for caller in callers:
        for instruction in caller.instructions:
            if instruction.outline.callee in calls:
                calls[instruction.outline.callee].append(instruction)
        for instruction in caller.as_read:
            counts = as_read.get(instruction.outline.callee)
            if counts is not None:
                counts[caller] = counts.get(caller, 0) + 1
    return calls, as_read
