"""Divide the steps of each block among loops."""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...analysis.effects import is_removable, is_static_alloca
from ...analysis.pointers import Pointers, base_of
from ...ir import (
    I8,
    Builder,
    Instruction,
    IntType,
    Poison,
    Undef,
    Zero,
    array_type,
    int_type,
    undef,
    vector_type,
)
from ...splitting.halves import move_as_integers
from ...splitting.rules.bulk import MOST_STORED_PIECES
from ...splitting.table import has_place_after
from .emission import LoopWriter
from .steps import has_addresses, step_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Block, DataLayout, Function, Type, Value
    from ..context import Context
    from .steps import Step

_MOST_ACCESSES: Final = 32


def loop_over_lanes(
    context: Context, function: Function, layout: DataLayout, fewest: int, masked: bool
) -> int:
    """Returns how many instructions went into loops."""
    order = reverse_post_order(function)
    reloaded = _through_memory(function, order, layout, fewest)
    trace = context.trace(function)
    if trace is not None:
        trace.replacements.update(reloaded)
    found = [step_of(each, layout, fewest, masked) for block in order for each in block.instructions]
    steps: dict[Value, Step] = {
        step.instruction: step
        for step in found
        if step is not None and all(has_place_after(each) for each in step.instruction.inputs)
    }
    for copy in _copies(function, steps):
        del steps[copy]
    if not steps:
        return 0
    pointers = Pointers(function, layout)
    plans = {block: _plan(block, steps, pointers, layout) for block in order}
    writer = LoopWriter(
        function, layout, steps, [each for plan in plans.values() for each in plan if isinstance(each, list)]
    )
    writer.write(plans, trace)
    rewriter = function.rewriter
    rewriter.substitute({each: writer.results.get(each) or undef(each.type) for each in steps if each.ref})
    rewriter.remove_dead(is_removable)
    move_as_integers(function, trace)
    return len(steps)


def _copies(function: Function, steps: dict[Value, Step]) -> set[Value]:
    """The loads and stores that only copy or clear, and that the scalarizer makes a call or two of."""
    plain = {
        each: step for each, step in steps.items() if step.lanes > MOST_STORED_PIECES and step.mask is None
    }
    found: set[Value] = {each for each, step in plain.items() if isinstance(step.data, (Zero, Undef, Poison))}
    for load in [each for each, step in plain.items() if step.kind == "load"]:
        users = function.users(load)
        if all(each in plain and each.opcode == "store" for each in users):
            found.update([load, *users])
    return found


def _plan(
    block: Block, steps: dict[Value, Step], pointers: Pointers, layout: DataLayout
) -> list[Instruction | list[Step]]:
    """The block's instructions and loops in their new order. A loop is where its last step could be."""
    plan: list[Instruction | list[Step]] = []
    group: dict[Value, Step] = {}
    accesses: list[Step] = []
    records: list[Instruction] = []
    for instruction in block.instructions:
        step = steps.get(instruction)
        used = [group[each] for each in instruction.inputs if each in group]
        if (used or records) and instruction.opcode == "debug":
            records.append(instruction)
            continue
        if step is None:
            only_reads = (
                instruction.opcode == "load"
                and not instruction.flags
                and not any(e.kind == "store" for e in accesses)
            )
            can_pass = instruction.opcode == "debug" or (
                not used and (instruction.outline.computes or only_reads)
            )
        else:
            can_pass = (
                all(each.lanes == step.lanes for each in list(group.values())[:1])
                and not (used and (step.kind == "shuffle" or any(each.is_reduction for each in used)))
                and (step.pointer is None or len(accesses) < _MOST_ACCESSES)
                and not any(_conflict(each, step, pointers, layout) for each in accesses)
            )
        if group and not can_pass:
            plan += [list(group.values()), *records]
            group, accesses, records = {}, [], []
        if step is None:
            plan.append(instruction)
        else:
            group[instruction] = step
            accesses += [] if step.pointer is None else [step]
    return plan


def _conflict(one: Step, other: Step, pointers: Pointers, layout: DataLayout) -> bool:
    """Whether a lane of one may touch what another lane of the other stores."""
    if one.pointer is None or other.pointer is None or "store" not in (one.kind, other.kind):
        return False
    if one.pointer.type.lanes or other.pointer.type.lanes:
        return True
    (start, offset), (other_start, other_offset) = (
        pointers.start_of(one.pointer),
        pointers.start_of(other.pointer),
    )
    if start is not other_start:
        return not pointers.are_apart(base_of(start), base_of(other_start))
    size, other_size = layout.size(one.moves), layout.size(other.moves)
    is_apart = offset + size * one.lanes <= other_offset or other_offset + other_size * other.lanes <= offset
    return not (is_apart or (offset, size) == (other_offset, other_size))


def _through_memory(
    function: Function, order: list[Block], layout: DataLayout, fewest: int
) -> dict[Value, Value]:
    """Turn long PHIs, and bitcasts that change the number of lanes, into stores and loads.

    Returns what stands for each.
    """
    entry = function.blocks[0]
    rewriter = function.rewriter
    # A loop in the entry block must not come before any part of the frame.
    frame = dict.fromkeys([each for each in entry.instructions if is_static_alloca(each)])
    rewriter.set_instructions(entry, [*frame, *[each for each in entry.instructions if each not in frame]])
    results: dict[Value, Value] = {}
    for old in [each for block in order for each in block.instructions if each.opcode in ("phi", "bitcast")]:
        type = _in_memory(old.type, layout) if old.outline.mentions_vector and old.type.lanes else None
        source = old.operands[0].type if old.inputs else old.type
        if type is None or max(type.lanes, source.lanes) < fewest or old.block is None:
            continue
        is_phi = old.opcode == "phi"
        if is_phi and not _has_room_for_stores(old):
            continue
        if not is_phi and not (
            type is old.type and source.lanes not in (0, type.lanes) and has_addresses(source, layout)
        ):
            continue
        top, align = entry.instructions[0], max(layout.align(type.scalar), layout.align(source.scalar))
        room = Builder.before(top).alloca(
            array_type(I8, layout.store_size(type)), align, f"{old.stem}.room", layout.alloca_address_space
        )
        for value, block in dict.fromkeys(old.incoming) if is_phi else [(old.inputs[0], old.block)]:
            builder = Builder.before(block.terminator if is_phi else old)
            builder.store(builder.cast("zext", value, type if is_phi else source, old.stem), room, align)
        builder = Builder.after(old)
        results[old] = builder.cast("trunc", builder.load(type, room, align, old.stem), old.type, old.stem)
    rewriter.substitute(results)
    rewriter.erase_all([each for each in results if isinstance(each, Instruction)])
    return results


def _has_room_for_stores(phi: Instruction) -> bool:
    """Whether each incoming value can be stored at the end of the block that it comes from."""
    return has_place_after(phi) and all(
        has_place_after(value) and block.terminator.opcode != "catchswitch" for value, block in phi.incoming
    )


def _in_memory(vector: Type, layout: DataLayout) -> Type | None:
    """A vector that holds the same numbers, and whose lanes have addresses."""
    if has_addresses(vector, layout):
        return vector
    is_integer = isinstance(vector.scalar, IntType)
    return vector_type(int_type(8 * layout.size(vector.scalar)), vector.lanes) if is_integer else None
