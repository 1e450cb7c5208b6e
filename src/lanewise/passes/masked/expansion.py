"""Replace each planned call of a function, and handle the masks that need no work by lane."""

from __future__ import annotations

from ...analysis.effects import is_static_alloca
from ...ir import I1, I32, I64, Constant, IRError, integer, zero
from .access import CallExpansion
from .branches import branch_by_lane
from .flow import MaskedFlow
from .frame import Frame
from .loops import loop_over_lanes
from .plan import HISTORY_LANES, MOST_UNROLLED_LANES
from .selects import redirect_lanes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Block, Function, Instruction, Value
    from .plan import MaskedPlan


def expand_calls(function: Function, plans: dict[Instruction, MaskedPlan]) -> None:
    layout = function.module.layout
    if layout is None:
        raise IRError("masked calls cannot be expanded without a data layout")
    sizes = [
        p.call.mask.type.lanes * layout.size(p.call.data.type.scalar)
        for p in plans.values()
        if p.is_redirected
    ]
    flow, frame = MaskedFlow(function), Frame(function, layout, max(sizes, default=0))
    entry = function.blocks[0]
    # Read before any block is rewritten, since decoding needs each instruction to be in the function.
    hoisted = _allocas_after_first_call(entry, plans)
    accesses = {instruction: CallExpansion(plan, flow, frame, layout) for instruction, plan in plans.items()}
    results: dict[Value, Value] = {}
    moved: dict[Block, Block] = {}
    for block in function.blocks:
        instructions = block.instructions
        flow.open(block)
        flow.masks.clear()
        if plans.keys().isdisjoint(instructions):
            continue
        for instruction in instructions:
            if instruction in accesses:
                flow.builder.attachments = instruction.location
                result = _expand(accesses.pop(instruction))
                if instruction.ref:
                    _record(results, instruction, result)
            elif instruction not in hoisted:
                flow.builder.out.append(instruction)
        if flow.close() is not block:
            moved[block] = flow.block
    function.rewriter.set_instructions(entry, [*hoisted, *frame.prologue(), *entry.instructions])
    function.rewriter.set_blocks(flow.blocks)
    function.rewriter.redirect_phis(moved)
    function.rewriter.substitute(results)


def _allocas_after_first_call(entry: Block, plans: dict[Instruction, MaskedPlan]) -> dict[Instruction, None]:
    """Splitting the entry block would make these dynamic."""
    instructions = entry.instructions
    first = next(
        (at for at, instruction in enumerate(instructions) if instruction in plans), len(instructions)
    )
    return dict.fromkeys(filter(is_static_alloca, instructions[first:]))


def _record(results: dict[Value, Value], call: Instruction, result: Value) -> None:
    while result in results:
        result = results[result]
    # In unreachable code a call can be its own pass-through.
    results[call] = zero(result.type) if result is call else result


def _expand(access: CallExpansion) -> Value:
    plan = access.plan
    if plan.call.update:
        from ...intrinsics.steadiness import steady

        # All lanes get the same operand.
        access.data = steady(access.builder, access.data)
    if plan.known is not None:
        return _with_known_mask(access, plan.known)
    if plan.splat is not None:
        flow = access.flow
        enabled, done = flow.new_block("all.on"), flow.new_block("masked.done")
        skipped = flow.fork(access.builder.frozen(plan.splat), enabled, done)
        result = _with_known_mask(access, [True] * access.lanes)
        return _merge(access, [(access.data, skipped), (result, flow.jump(done))])
    access.fix_mask(as_integer=plan.strategy != "loop")
    if plan.strategy == "loop":
        return loop_over_lanes(access)
    if plan.strategy == "branch":
        return branch_by_lane(access)
    if plan.tests_uniform and access.bits is not None:
        return _with_uniform_tests(access, access.bits)
    return redirect_lanes(access)


def _with_known_mask(access: CallExpansion, known: list[bool]) -> Value:
    call, builder = access.call, access.builder
    if all(known) and not call.is_scattered:
        if call.reads:
            return builder.load(access.data.type, call.pointer, call.align, access.stem, access.metadata)
        builder.store(access.data, call.pointer, call.align, access.metadata)
        return access.data
    enabled = [lane for lane, is_on in enumerate(known) if is_on]
    if access.plan.strategy == "loop" and len(enabled) > MOST_UNROLLED_LANES:
        access.mask = builder.vector(call.mask.type, [integer(I1, int(is_on)) for is_on in known])
        return loop_over_lanes(access)
    result = builder.dialect.unused(access.data.type) if all(known) else access.data
    for position, lane in enumerate(enabled):
        address = access.address(position if call.is_packed else lane)
        value = access.touch(lane, address, access.align, access.metadata)
        if call.reads:
            result = builder.insert(result, value, lane, f"{access.stem}.upto{lane}")
    return result


def _with_uniform_tests(access: CallExpansion, bits: Value) -> Value:
    """Go round the work by lane if no lane is on, or all are."""
    flow, builder, lanes = access.flow, access.builder, access.lanes
    some, every, mixed, done = map(flow.new_block, ("some.on", "all.on", "mixed", "masked.done"))
    word = I32 if lanes <= I32.bits else I64
    bits, ones, align = builder.resize(bits, word, "mask"), (1 << lanes) - 1, access.layout.align(word)
    history = access.frame.variable("history", word) if access.plan.keeps_history else None
    doubt = builder.load(word, history, align, "doubt") if history else integer(word, 0)

    data, pointer = access.padded(access.data), access.padded(access.pointer)
    # Only a select reads the mask as a vector.
    blends = access.call.reads and access.call.operation != "load"
    mask = access.padded(access.mask) if blends else access.mask

    skipped = flow.fork(builder.icmp("ne", builder.binary("or", bits, doubt, "on"), 0, "any"), some, done)
    off = builder.binary("or", builder.binary("xor", bits, ones, "off"), doubt, "off")
    flow.fork(builder.icmp("eq", off, 0, "all"), every, mixed)
    access.pointer = access.unpadded(pointer)
    if not access.call.reads:
        access.data = access.unpadded(data)
    whole = (_carried(access, _with_known_mask(access, [True] * lanes)), flow.jump(done, mixed))
    if history:
        # Two or more changes between neighbouring lanes raise the doubt, and each mask shifts some out.
        edges = builder.binary("xor", bits, builder.binary("lshr", bits, 1, "edges"), "edges")
        edges = builder.binary("and", edges, ones >> 1, "edges")
        speckles = builder.binary("and", edges, builder.binary("add", edges, -1, "speckles"), "speckles")
        older = builder.binary("shl", doubt, max(1, lanes * word.bits // HISTORY_LANES), "older")
        builder.store(builder.binary("add", older, speckles, "doubt"), history, align)
    access.pointer, access.mask = access.unpadded(pointer), access.unpadded(mask)
    access.data = access.call.data if isinstance(access.call.data, Constant) else access.unpadded(data)
    partial = (_carried(access, redirect_lanes(access)), flow.jump(done))
    if not access.call.reads:
        return access.data
    return access.unpadded(
        builder.phi(data.type, [(data, skipped), whole, partial], access.stem), access.stem
    )


def _carried(access: CallExpansion, result: Value) -> Value:
    return access.padded(result) if access.call.reads else result


def _merge(access: CallExpansion, incoming: list[tuple[Value, Block]]) -> Value:
    return access.builder.phi(access.data.type, incoming, access.stem) if access.call.reads else access.data
