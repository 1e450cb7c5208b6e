"""Signed division by unsigned division, and unsigned division of several limbs by a loop."""

from __future__ import annotations

from ...analysis.effects import is_static_alloca
from ...intrinsics.generic import PINNED
from ...intrinsics.steadiness import steady
from ...ir import I32, Int, integer, zero
from ...ir.rewriting.flow import Flow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...ir import Block, Builder, Function, Instruction, Value


def sign_of(builder: Builder, value: Value) -> Value:
    """All ones if `value` is negative, and else zero."""
    return builder.binary("ashr", value, value.type.bits - 1, "sign")


def with_sign(builder: Builder, value: Value, sign: Value, name: str) -> Value:
    """`value`, negated if `sign` is all ones."""
    return builder.binary("sub", builder.binary("xor", value, sign, name), sign, name)


def divide_magnitudes(division: Instruction, builder: Builder) -> Value:
    """A quotient is negative if the signs differ, and a remainder has the dividend's sign."""
    operands = [steady(builder, each) for each in division.operands]
    signs = [sign_of(builder, each) for each in operands]
    left, right = [with_sign(builder, *pair, "magnitude") for pair in zip(operands, signs, strict=True)]
    magnitude = builder.binary(f"u{division.opcode[1:]}", left, right, "magnitude")
    sign = builder.binary("xor", signs[0], signs[1], "sign") if division.opcode == "sdiv" else signs[0]
    return with_sign(builder, magnitude, sign, division.stem)


def divide_in_loops(
    function: Function, divisions: list[Instruction], leave: Callable[[Instruction, str], None]
) -> int:
    """Replace each `udiv` and `urem` that is given, and return how many were."""
    wanted = set(divisions)
    for block in dict.fromkeys([each.block for each in divisions if each.block]):
        if any(each.callee in PINNED for each in block.instructions):
            for division in filter(wanted.__contains__, block.instructions):
                leave(division, "a loop here would move a call that must stay in its block")
            wanted.difference_update(block.instructions)
    if not wanted:
        return 0
    flow, rewriter, entry = Flow(function), function.rewriter, function.blocks[0]
    results: dict[Value, Value] = {}
    moved: dict[Block, Block] = {}
    for block in function.blocks:
        code = block.instructions
        if wanted.isdisjoint(code):
            flow.blocks.append(block)
            continue
        flow.open(block)
        # An alloca is a part of the fixed frame only in the entry block.
        for each in sorted(code, key=lambda each: block is entry and not is_static_alloca(each)):
            if each in wanted:
                flow.builder.attachments = each.location
                results[each] = _divided(flow, each)
            else:
                flow.builder.out.append(each)
        moved[block] = flow.close()
    rewriter.set_blocks(flow.blocks)
    rewriter.redirect_phis(moved)
    rewriter.substitute(results)
    return len(results)


def _divided(flow: Flow, division: Instruction) -> Value:
    """Long division, a bit in each round. The dividend leaves `bits` at the top as the quotient enters.

    The remainder is never more than the bits that have left, so doubling it cannot overflow.
    """
    builder, type, name = flow.builder, division.type, division.stem
    dividend, divisor = steady(builder, division.operands[0]), division.operands[1]
    if isinstance(divisor, Int) and divisor.value.bit_count() == 1:
        if division.opcode == "urem":
            return builder.binary("and", dividend, divisor.value - 1, name)
        return builder.binary("lshr", dividend, divisor.value.bit_length() - 1, name)
    divisor = steady(builder, divisor)
    # This is 0. It divides by zero exactly if the original did, so that a checker still finds that.
    is_valid = builder.cast("zext", builder.icmp("ne", divisor, 0, "valid"), I32, "valid")
    start = builder.resize(builder.binary("urem", integer(I32, 1), is_valid, "checked"), type, "checked")
    loop, done = flow.new_block(f"{name}.divide"), flow.new_block(f"{name}.divided")
    before = flow.jump(loop)
    firsts = {"round": zero(I32), "bits": dividend, "rest": start}
    phis = [builder.phi(each.type, [(each, before)] * 2, label) for label, each in firsts.items()]
    count, bits, rest = phis
    entering = builder.binary("lshr", bits, type.bits - 1, "rest")
    doubled = builder.binary("or", builder.binary("shl", rest, 1, "rest"), entering, "rest")
    fits = builder.icmp("uge", doubled, divisor, "fits")
    nexts = [
        builder.binary("add", count, 1, "round"),
        builder.binary(
            "or", builder.binary("shl", bits, 1, "bits"), builder.resize(fits, type, "fits"), name
        ),
        builder.select(fits, builder.binary("sub", doubled, divisor, "rest"), doubled, name),
    ]
    for phi, following in zip(phis, nexts, strict=True):
        phi.set_inputs([*phi.inputs[:2], following, loop])
    flow.fork(builder.icmp("eq", nexts[0], type.bits, "done"), done, loop)
    return nexts[1 if division.opcode == "udiv" else 2]
