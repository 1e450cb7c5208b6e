"""Carry out a plan."""

from __future__ import annotations

from ...analysis.known_bits.operations import OPAQUE
from ...ir import NO_ATTRIBUTES, Instruction, undef
from .changes import Changes
from .poison_flags import broken_flags, drop_call_annotations, set_flags

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Value
    from .planner import RoundPlan
    from .rules import Rewrite

    Dropped = dict[Instruction, tuple[str, ...]]


def carry_out(plan: RoundPlan, dead: list[Instruction], dropped: Dropped) -> None:
    """Make all edits and remove the dead. The flags that this drops are added to `dropped`."""
    function, changes = plan.known.function, Changes(plan)
    function.rewriter.drop_use_lists()
    _drop_annotations(plan, changes, dropped)
    for instruction, swaps in plan.swaps.items():
        inputs = instruction.inputs
        instruction.set_inputs([swaps[at].value if at in swaps else value for at, value in enumerate(inputs)])
    replaced: dict[Value, Value] = {}
    for instruction, rewrite in plan.rewrites.items():
        if not _rewrite_in_place(instruction, rewrite, dropped):
            replaced[instruction] = rewrite.value
    _shorten_chains(replaced)
    gone: set[Value] = {*dead, *replaced}
    for instruction in function.rewriter.users_of([*gone, *changes.values]):
        if instruction in gone:
            continue
        if instruction.outline.opcode == "debug":
            # A debug record may follow a value that stays the same in every bit, and no other.
            inputs = [
                undef(value.type)
                if value in changes.values or (value in gone and value not in replaced)
                else replaced.get(value, value)
                for value in instruction.inputs
            ]
        else:
            unused = function.module.dialect.unused
            inputs = [
                replaced.get(value) or unused(value.type) if value in gone else value
                for value in instruction.inputs
            ]
        if inputs != instruction.inputs:
            instruction.set_inputs(inputs)
    function.rewriter.erase_all([*dead, *[each for each in plan.rewrites if each in replaced]])


def _drop_annotations(plan: RoundPlan, changes: Changes, dropped: Dropped) -> None:
    for instruction, changed in changes.users.items():
        operation, demand = changes.operation(instruction), plan.demands[instruction]
        if operation is OPAQUE or operation.name == "phi":
            continue
        if operation.start:
            read = plan.plain_reads(instruction, operation, demand)[1:]
            drop_call_annotations(
                instruction, operation, demand, changes.values.get(instruction, 0), read, changed[1:]
            )
        elif broken := broken_flags(
            operation, demand, plan.known.of_operands(instruction, operation), changed
        ):
            set_flags(instruction, tuple([flag for flag in operation.flags if flag not in broken]))
            dropped[instruction] = dropped.get(instruction, ()) + broken


def _rewrite_in_place(instruction: Instruction, rewrite: Rewrite, dropped: Dropped) -> bool:
    """Place a rewrite's drafts. If its value is one, the instruction becomes that and keeps its name."""
    module, last = instruction.function.module, rewrite.value
    for draft in rewrite.drafts:
        if draft.form.call is not None:
            model = module.function(instruction.callee)
            module.declare(draft.callee, draft.form.call.type, model.attributes if model else NO_ATTRIBUTES)
        if draft is not last:
            instruction.insert_before(draft)
    if not isinstance(last, Instruction) or last not in rewrite.drafts:
        return False
    if last.opcode != instruction.opcode or last.opcode == "call":
        instruction.set_attachments(last.attachments_without(()))
    instruction.rewrite(last.form, last.inputs)
    dropped[instruction] = dropped.pop(last, ())
    return True


def _shorten_chains(replaced: dict[Value, Value]) -> None:
    """Make each replacement one that stays."""
    for start in replaced:
        path, value = {}, start
        while value in replaced and value not in path:
            path[value] = True
            value = replaced[value]
        for each in path:
            replaced[each] = value
