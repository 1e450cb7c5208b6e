"""Remove instructions that have no effect and that nothing with an effect needs.

    %i = phi i32 [ 0, %entry ], [ %next, %loop ]    ->    (gone)
    %next = add i32 %i, 1

Liveness spreads from the effects, so a dead cycle goes too.
"""

from __future__ import annotations

from ..analysis.control_flow import reverse_post_order
from ..intrinsics import row_of
from ..intrinsics.generic import has_no_effect, split_name
from ..ir import Function, Instruction, undef
from ..ir.opcodes import COMPUTATIONS, PADS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i32

    from ..ir import Module, Value
    from .context import Context

_PURE = COMPUTATIONS | {"phi", "alloca"}


def remove_dead_code(context: Context) -> None:
    """As a step of `lower`, this keeps to the functions that had vectors, and also removes vector code
    that never runs and the declarations of vector intrinsics that nothing calls."""
    called: set[str] = set()
    for function in context.module.functions:
        if context.lowering and function.may_spell_vector():
            _remove_unreachable_vectors(function)
            if function.changed:
                context.count("dead instructions removed", sweep(function))
            called.update([each.callee for each in function.outlines()])
        elif not context.lowering and context.may_change(function):
            context.count("dead instructions removed", sweep(function))
    if context.lowering:
        _remove_vector_intrinsics(context.module, called)


def _remove_vector_intrinsics(module: Module, called: set[str]) -> None:
    uncalled = [
        each for each in module.symbols.values() if each.name.startswith("llvm.") and each.name not in called
    ]
    for function in uncalled:
        if isinstance(function, Function) and function.is_declaration and function.may_spell_vector():
            module.remove_declaration(function)


def _remove_unreachable_vectors(function: Function) -> None:
    reachable = set(reverse_post_order(function))
    doomed: dict[Value, Value] = {}
    for block in function.blocks:
        if block not in reachable:
            for each in block.instructions:
                # Nothing can stand in for a token, and a lifetime marker takes poison but not undef.
                is_free = each.outline.mentions_vector and not each.is_terminator and each.opcode not in PADS
                if is_free and each.type.text != "token":
                    doomed[each] = function.module.dialect.unused(each.type)
    if doomed:
        function.substitute(doomed)
        _remove(function, function.marked(doomed))


def _remove(function: Function, mark: i32) -> None:
    for block in function.blocks:
        if any(each.mark == mark for each in block.instructions):
            block.set_instructions([each for each in block.instructions if each.mark != mark])


def sweep(function: Function) -> int:
    """Remove a function's dead instructions, and return how many."""
    live, dead = function.module.new_mark(), function.module.new_mark()
    unused: list[Instruction] = []
    # Backwards, most instructions are known to be live by the time that they are reached.
    for block in reversed(function.blocks):
        for instruction in reversed(block.instructions):
            if instruction.mark == live or _plainly_has_effect(instruction):
                _revive(instruction, live, dead)
            elif instruction.outline.opcode != "debug":
                instruction.mark = dead
                unused.append(instruction)
    # A load or call is only decoded if it turns out to be unused.
    for instruction in unused:
        if instruction.mark == dead and not is_removable(instruction):
            _revive(instruction, live, dead)
    count = sum(each.mark == dead for each in unused)
    if count:
        for note in function.users_of_marked(dead):
            if note.outline.opcode == "debug":
                note.set_inputs(
                    [
                        undef(v.type) if isinstance(v, Instruction) and v.mark == dead else v
                        for v in note.inputs
                    ]
                )
        _remove(function, dead)
    return count


def _plainly_has_effect(instruction: Instruction) -> bool:
    outline = instruction.outline
    if outline.computes or outline.opcode in ("debug", "phi", "alloca"):
        return False
    return not (instruction.ref and outline.opcode in ("load", "call"))


def _revive(instruction: Instruction, live: i32, dead: i32) -> None:
    """Mark an instruction and its inputs as live. Go on from those that have been passed as dead."""
    instruction.mark = live
    waiting: list[Instruction] | None = None
    while True:
        for value in instruction.inputs:
            if isinstance(value, Instruction):
                if value.mark == dead:
                    waiting = waiting or []
                    waiting.append(value)
                value.mark = live
        if not waiting:
            return
        instruction = waiting.pop()


def is_removable(instruction: Instruction) -> bool:
    """Whether an instruction can go once it has no users."""
    if instruction.opcode == "load":
        return instruction.form.is_simple_access
    if instruction.opcode != "call":
        return instruction.opcode in _PURE
    call, module = instruction.form.call, instruction.function.module
    if call is None or call.bundles or "musttail" in instruction.form.flags:
        return False
    if has_no_effect(split_name(instruction.callee)[0]):
        return True
    row = row_of(instruction)
    if row is not None:
        return row.pure
    callee = module.function(instruction.callee) if instruction.callee else None
    attributes = module.resolve_attributes(call.attributes) + (callee.attributes if callee else ())
    only_reads = any(
        each in ("readnone", "readonly") or (each.startswith("memory(") and "write" not in each)
        for each in attributes
    )
    is_asm = instruction.operands[0].ref.startswith("asm")
    return only_reads and "nounwind" in attributes and "willreturn" in attributes and not is_asm
