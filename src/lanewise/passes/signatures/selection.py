"""Choose the functions whose signatures can change, and find those that call them."""

from __future__ import annotations

from ...analysis.tail_calls import on_cycles, tail_calls
from ...ir import Error, Function
from ...ir.symbol_uses import keys_of, uses_in
from ...splitting.leaves import TOO_LARGE, Leaves
from . import inlines, obstacles
from .change import Change
from .x87 import X87

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

    from ...ir import Entity
    from ..context import Context


def choose_changes(
    context: Context,
    functions: list[Function],
    whole_program: bool,
    own_inlines: bool,
    callers: set[Function],
) -> dict[str, Change]:
    """By name. The functions that call one of them are added to `callers`.

    A module that is one of several in a whole program does as they have agreed, in declarations too.
    """
    program = context.module.program if whole_program else None
    if program is None:
        owned = inlines.own_copies(functions) if own_inlines and not whole_program else set()
        changes = examine(context, functions, whole_program, callers, owned)
        for change in [each for each in changes if each.function in owned]:
            inlines.make_internal(change.function)
        return {each.function.name: each for each in changes}
    declared = [
        each
        for each in context.module.declarations
        if each.name in program and context.keep.may_concern(each)
    ]
    chosen = {}
    for change in examine(context, functions + declared, True, callers):
        function = change.function
        reason = program.get(function.name, "") if change.is_seen_outside else ""
        if reason:
            context.leave(function, reason)
        else:
            chosen[function.name] = change
    for name in [name for name, reason in program.items() if not reason and name not in chosen]:
        raise Error(f"an earlier pass keeps @{name} in {context.module.path} from changing as in other files")
    return chosen


def examine(
    context: Context,
    functions: list[Function],
    whole_program: bool,
    callers: set[Function],
    owned: Container[Function] = (),
) -> list[Change]:
    """The changes that nothing in this module stands in the way of. `owned` functions count as local."""
    changes, chosen = _wanted(context, functions), []
    reasons, calling, jumped_to = _examine_uses(context, changes)
    if jumped_to:
        candidates = [each for each in jumped_to if each not in reasons and not each.is_declaration]
        reasons.update(
            dict.fromkeys(on_cycles(context.module, candidates, whole_program), obstacles.TAIL_CYCLE)
        )
    for change in changes:
        function = change.function
        is_ours = whole_program or function in owned or change.keeps_abi
        reason = reasons.get(function) or obstacles.in_linkage(function, is_ours)
        if reason:
            context.leave(function, reason)
        else:
            chosen.append(change)
            callers.update(calling.get(function, ()))
    return chosen


def _wanted(context: Context, functions: list[Function]) -> list[Change]:
    leaves, x87, changes = Leaves(context.module, context.keep), X87(context), []
    for function in functions:
        if not context.may_change(function):
            continue
        change, reason = Change(function, leaves, context.keep, x87), ""
        if change.is_needed:
            reason = (
                obstacles.in_header(function, change.keeps_abi)
                or obstacles.in_new_signature(change)
                or ("" if function.is_declaration else obstacles.in_body(function))
            )
            changes += [] if reason else [change]
        types = (function.type.result, *function.type.parameters)
        if reason or any(leaves.is_branch(type) and leaves.is_too_large(type) for type in types):
            context.leave(function, reason or TOO_LARGE)
    return changes


def _examine_uses(
    context: Context, changes: list[Change]
) -> tuple[dict[Function, str], dict[Function, set[Function]], dict[Function, None]]:
    """The obstacle that each function's uses hold, if any; its callers; and those that tail calls reach."""
    by_key = {key: each.function for each in changes for key in keys_of(each.function)}
    places: dict[Entity, None] = {}
    for change in changes:
        places.update(dict.fromkeys(context.module.entities_naming(change.function)))
    reasons: dict[Function, str] = {}
    callers: dict[Function, set[Function]] = {}
    jumped_to: dict[Function, None] = {}
    for entity in places:
        jumps = set(tail_calls(entity)) if isinstance(entity, Function) else set()
        for use in uses_in(entity, by_key):
            function = by_key[use.key]
            reason = obstacles.in_use(function, use)
            if isinstance(entity, Function) and not reason:
                callers.setdefault(function, set()).add(entity)
                reason = "" if context.may_change(entity) else "an optnone function calls it"
            if reason:
                reasons.setdefault(function, reason)
            elif use.instruction in jumps:
                jumped_to[function] = None
        if isinstance(entity, Function):
            context.done_with(entity)
    return reasons, callers, jumped_to
