"""The operations of `atomicrmw` that a release lacks, as a loop around `cmpxchg`."""

from __future__ import annotations

from ..intrinsics.steadiness import steady
from ..ir import Builder, FloatType, Form, IntType, PointerType, int_type, undef, zero
from ..ir.releases import UNKNOWN, by_word
from ..ir.rewriting.flow import Flow
from .refusals import Untranslatable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Block, Function, Instruction, Value

_OPERATIONS: Final = by_word(
    {
        7: "xchg add sub and nand or xor max min umax umin",
        9: "fadd fsub",
        15: "fmax fmin",
        16: "uinc_wrap udec_wrap",
        20: "usub_cond usub_sat",
        21: "fmaximum fminimum",
        23: "fmaximumnum fminimumnum",
    }
)
_INTRINSICS: Final = {
    "fmax": "maxnum",
    "fmin": "minnum",
    "fmaximum": "maximum",
    "fminimum": "minimum",
    "fmaximumnum": "maximumnum",
    "fminimumnum": "minimumnum",
    "usub_sat": "usub.sat",
}
_ON_FAILURE: Final = {"release": "monotonic", "acq_rel": "acquire"}


def is_too_new(form: Form, version: int) -> bool:
    type, since = form.type, _OPERATIONS.get(form.predicate, UNKNOWN)
    by_type = (
        19 if type.lanes else 15 if isinstance(type, PointerType) else 9 if isinstance(type, FloatType) else 0
    )
    return version < max(since, by_type)


def can_expand(update: Instruction) -> bool:
    """One that is `elementwise` may be too wide, or too little aligned, for one `cmpxchg`."""
    is_known = update.form.predicate in _OPERATIONS and "elementwise" not in update.flags
    return is_known and update.function.module.layout is not None


def check_update(update: Instruction) -> None:
    if not can_expand(update):
        what = "elementwise" if "elementwise" in update.flags else update.form.predicate
        raise Untranslatable(f"atomicrmw {what} on {update.type}")


def expand_updates(function: Function, updates: set[Instruction]) -> None:
    flow = Flow(function)
    results: dict[Value, Value] = {}
    moved: dict[Block, Block] = {}
    for block, instructions in [(each, each.instructions) for each in function.blocks]:
        function.rewriter.set_instructions(block, ())
        flow.open(block)
        for each in instructions:
            if each in updates:
                flow.builder.attachments = each.location
                results[each] = _expand(flow, each)
            else:
                flow.builder.out.append(each)
        moved.update({block: flow.block} if flow.close() is not block else {})
    function.rewriter.set_blocks(flow.blocks)
    function.rewriter.redirect_phis(moved)
    function.rewriter.substitute(results)


def _expand(flow: Flow, update: Instruction) -> Value:
    builder, form, layout = flow.builder, update.form, flow.function.module.layout
    assert layout is not None
    type, word = form.type, int_type(layout.bits(form.type))
    is_pointer, pointer = isinstance(type, PointerType), builder.pointer_to(word, update.operands[0])
    into, back = ("ptrtoint", "inttoptr") if is_pointer else ("bitcast", "bitcast")
    if form.predicate == "xchg":
        exchange = form.changed(operand_types=(pointer.type, word))
        old = builder.emit(exchange, [pointer, builder.cast(into, update.operands[1], word)], update.stem)
        return builder.cast(back, old, type, update.stem)
    operand = steady(builder, update.operands[1])
    again, done = flow.new_block("atomic.try"), flow.new_block("atomic.done")
    before = flow.jump(again)
    # The first guess is zero. A wrong one costs one round, which reads what is there.
    guess = builder.phi(word, [(zero(word), before), (undef(word), again)], "expected")
    value = builder.cast(back, guess, type, update.stem)
    new = builder.cast(into, _updated(builder, form.predicate, value, operand), word, "new")
    flags = (*form.flags, _ON_FAILURE.get(form.flags[-1], form.flags[-1]))
    pair = builder.emit(
        Form("cmpxchg", (pointer.type, word, word), None, flags, align=form.align),
        [pointer, guess, new],
        "pair",
    )
    guess.set_inputs([zero(word), before, builder.extract_value(pair, (0,), "found"), again])
    flow.fork(builder.extract_value(pair, (1,), "stored"), done, again)
    return value


def _updated(builder: Builder, operation: str, old: Value, operand: Value) -> Value:
    if operation in _INTRINSICS:
        return builder.intrinsic(_INTRINSICS[operation], [old, operand])
    if not isinstance(old.type, IntType):
        return builder.binary(operation, old, operand, "new")
    if operation == "uinc_wrap":
        return builder.select(
            builder.icmp("uge", old, operand), zero(old.type), builder.binary("add", old, 1), "new"
        )
    if operation == "udec_wrap":
        less = builder.binary("sub", old, 1)
        return builder.select(builder.icmp("uge", less, operand), operand, less, "new")
    return builder.select(builder.icmp("uge", old, operand), builder.binary("sub", old, operand), old, "new")
