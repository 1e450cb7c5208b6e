"""Choose the functions whose signatures can change, find their calls, and change them all."""

from __future__ import annotations

from ...ir import Function
from ..storage.leaves import TOO_LARGE, Leaves
from . import obstacles
from .change import Change, rewrite_calls

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction
    from ...ir.function import Global
    from ..context import Context


def change_signatures(context: Context, functions: list[Function], whole_program: bool) -> None:
    changes = _wanted(context, functions, whole_program)
    if not changes:
        return
    mentions = context.module.decoder.source_mentions([each.function.ref for each in changes])
    callers = [place for places in mentions.values() for place in places if isinstance(place, Function)]
    calls, as_read = _find_calls(list(dict.fromkeys(callers)), [each.function.name for each in changes])
    chosen: list[Change] = []
    edits: dict[Function, dict[Instruction, Change]] = {}
    for change in changes:
        function = change.function
        own = calls[function.name]
        reason = obstacles.in_mentions(mentions[function.ref], as_read[function.name]) or obstacles.in_calls(
            function, own
        )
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
    leaves, changes = Leaves(context), []
    for function in functions:
        if not context.may_change(function):
            continue
        change, types = (
            Change(function, leaves, context.keep),
            (function.type.result, *function.type.parameters),
        )
        reason = obstacles.in_header(function, whole_program) if change.is_needed else ""
        if change.is_needed and not reason:
            changes.append(change)
        if reason or any(leaves.is_branch(type) and leaves.is_too_large(type) for type in types):
            context.leave(function, reason or TOO_LARGE)
    return changes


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
