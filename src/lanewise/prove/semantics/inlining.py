"""A copy of the source with the callees inlined that the target no longer calls.

The attributes of those callees and calls are dropped, and their allocas last for the whole function. Both
only make the source more defined.
"""

from __future__ import annotations

from ...ir import Argument, Block, Builder, Function, Instruction, Value, poison
from ...ir.rewriting.cloning import copy_blocks
from ..limits import check_limits
from .annotations import COPIES, SCOPES, WHOLE, linkage_of
from .callees import callee_of, fits
from .pair import ModulePair
from .reading import AnnotationReader

_MAX_INSTRUCTIONS = 4000
_MAX_DEPTH = 6
_SETTLED_LINKAGES = ("external", "internal", "private", "linkonce_odr", "weak_odr", "available_externally")
# What an instruction means depends on these, or they are about the function's own frame.
_MODES = (
    "strictfp",
    "null_pointer_is_valid",
    "denormal",
    '"denormal',
    "naked",
    "returns_twice",
    "gc",
    "pre",
    "pro",
)
_ABOUT_THE_FRAME = (
    "llvm.va_",
    "llvm.stack",
    "llvm.local",
    "llvm.frameaddress",
    "llvm.returnaddress",
    "llvm.addressof",
    "llvm.sponentry",
    "llvm.coro.",
)


def with_callees_inlined(before: Function, after: Function, modules: ModulePair) -> Function | None:
    """None if there is no such callee."""
    reader, kept = (
        modules.readers[0],
        {before.name, *[each.callee for each in after.instructions if each.form.call]},
    )

    def inlinable(function: Function) -> list[tuple[Instruction, Function]]:
        calls = [(each, callee_of(each)) for each in function.instructions if each.opcode == "call"]
        return [(x, y) for x, y in calls if y and y.name not in kept and _can_inline(reader, x, y, function)]

    if not inlinable(before) or before.module.syntax.has_block_addresses:
        return None
    arguments = tuple([Argument(each.type, each.ref, each.attributes) for each in before.arguments])
    copy = before.module.unlisted_function(before.signature.changed(arguments=arguments), before.ref)
    _append_body(copy, before, list(arguments))
    for _ in range(_MAX_DEPTH):
        for call, callee in inlinable(copy):
            check_limits()
            if copy.size + callee.size <= _MAX_INSTRUCTIONS:
                _inline(call, callee)
    return copy


def _can_inline(reader: AnnotationReader, call: Instruction, callee: Function, caller: Function) -> bool:
    assert call.form.call is not None
    if callee.is_declaration or callee.type.variadic or callee.personality or call.form.call.bundles:
        return False
    if reader.is_interposable(callee):
        return False
    header, said = reader.of_function(callee), reader.of_instruction(call)
    modes = [
        {x for x in each if x.position == WHOLE and x.name.startswith(_MODES)}
        for each in (header, reader.of_function(caller))
    ]
    if modes[0] != modes[1] or linkage_of(header) not in _SETTLED_LINKAGES or not fits(reader, call, callee):
        return False
    takes_pointers = any(not each.type.scalar.bits for each in callee.arguments)
    may_see_frame = takes_pointers or _has_frame(reader, caller)
    for each in callee.instructions:
        names = {found.name for found in reader.of_instruction(each)} if each.opcode != "debug" else set()
        # A scope is new in each call, and `tail` says nothing of the caller's allocas.
        is_tail = "tail" in names and may_see_frame and not _is_arithmetic(each)
        is_dynamic = each.opcode == "alloca" and (each.operands or each.block is not callee.blocks[0])
        if (
            names & SCOPES
            or "musttail" in names
            or is_tail
            or is_dynamic
            or each.callee.startswith(_ABOUT_THE_FRAME)
        ):
            return False
    return not any(each.name in COPIES or each.name == "musttail" for each in header + said)


def _has_frame(reader: AnnotationReader, function: Function) -> bool:
    has_copies = any(each.name in COPIES for each in reader.of_function(function))
    return has_copies or any(each.opcode == "alloca" for each in function.instructions)


def _is_arithmetic(call: Instruction) -> bool:
    return call.callee.startswith("llvm.") and all(each.type.scalar.bits for each in call.arguments)


def _append_body(function: Function, model: Function, arguments: list[Value]) -> list[Block]:
    copies = copy_blocks(
        model, function, dict(zip(model.arguments, arguments, strict=True)), lambda node: node
    )
    blocks = [block for block, _ in copies]
    function.rewriter.set_blocks([*function.blocks, *blocks])
    for block, made in copies:
        function.rewriter.set_instructions(block, [each for each in made if each.opcode != "debug"])
    return blocks


def _inline(call: Instruction, callee: Function) -> None:
    function, head = call.function, call.block
    assert head is not None
    rest, blocks = head.split_before(call), _append_body(function, callee, list(call.arguments))
    function.rewriter.set_inputs(head.terminator, [blocks[0]])
    for alloca in [each for each in blocks[0].instructions if each.opcode == "alloca"]:
        function.rewriter.move(alloca, function.blocks[0].instructions[0])
    results = []
    for block in [each for each in blocks if each.terminator.opcode == "ret"]:
        results += [(each, block) for each in block.terminator.operands]
        block.terminator.erase()
        Builder.at_end(block).branch(rest)
    if function.users(call):
        function.replace_uses(
            call, Builder.before(call).phi(call.type, results) if results else poison(call.type)
        )
    call.erase()
