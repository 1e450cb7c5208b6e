"""Replace a call by the body of its callee."""

from __future__ import annotations

from .. import attachments
from ..builder import Builder, mangle
from ..constants import Int, integer
from ..errors import IRError
from ..metadata import MetadataNode
from ..types import I1, I8, I64, VOID, PointerType
from .cloning import copy_blocks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..blocks import Block
    from ..function import Function
    from ..instructions import Instruction
    from ..values import Value

# Each says something of one activation of the callee, or of one of its loops.
_STALE_METADATA: Final = (
    "alias.scope",
    "noalias",
    "llvm.loop",
    "llvm.access.group",
    "llvm.mem.parallel_loop_access",
)
_REPLACEABLE: Final = ("weak", "linkonce", "extern_weak")
_MUST_MATCH: Final = (
    *("strictfp", "null_pointer_is_valid", "null-pointer-is-valid"),
    *("denormal-fp-math", "denormal-fp-math-f32", "denormal_fpenv"),
)
_TIED_TO_FRAME: Final = (
    *("llvm.va_start", "llvm.localescape", "llvm.icall.branch.funnel", "llvm.experimental.deoptimize"),
    *("llvm.experimental.convergence.", "llvm.coro.", "llvm.gcroot"),
)


def inline_call(call: Instruction) -> None:
    caller, site = call.function, call.form.call
    callee = caller.module.function(call.callee) if call.callee else None
    if site is None or callee is None or callee.is_declaration:
        raise IRError(f"this is no direct call of a function that the module defines: {call}")
    obstacle = _obstacle_in_call(call, callee) or _obstacle_in_callee(call, callee)
    if obstacle:
        raise IRError(f"cannot inline {callee.ref} into {caller.ref}: {obstacle}")
    locations = _InlinedLocations(call, callee)
    values: dict[Value, Value] = dict(zip(callee.arguments, call.arguments, strict=False))
    prologue, setup = Builder(caller.module), Builder(caller.module)
    setup.attachments = call.location
    _copy_byval_arguments(call, callee, values, prologue, setup)
    copies = copy_blocks(callee, caller, values, locations.ref_for)
    for _, made in copies:
        made[:] = [each for each in made if each.opcode != "debug" or locations.are_kept]
        for each in made:
            _adapt(each, call, locations.are_kept)
    first = copies[0][1]
    prologue.out += [each for each in first if each.opcode == "alloca"]
    first[:] = setup.out + [each for each in first if each.opcode != "alloca"]
    if callee.personality is not None:
        caller.personality = callee.personality
    _splice(call, copies, prologue.out)


def _splice(
    call: Instruction, copies: list[tuple[Block, list[Instruction]]], allocas: list[Instruction]
) -> None:
    caller, before = call.function, call.block
    assert before is not None
    rewriter, builder = caller.rewriter, Builder(caller.module)
    after, returned = before.split_before(call, f"{call.callee}.exit"), []
    for block, made in copies:
        if made[-1].opcode == "ret":
            ret = made.pop()
            returned += [(value, block) for value in ret.inputs]
            builder.attachments = ret.location
            made.append(builder.branch(after))
        rewriter.set_instructions(block, made)
    at = caller.blocks.index(after)
    rewriter.set_blocks([*caller.blocks[:at], *[block for block, _ in copies], *caller.blocks[at:]])
    before.terminator.set_operand(0, copies[0][0])
    builder = Builder(caller.module)
    builder.attachments, result = call.location, None
    if call.ref:
        result = returned[0][0] if len(returned) == 1 else builder.dialect.unused(call.type)
        result = builder.phi(call.type, returned, call.stem) if len(returned) > 1 else result
    if call.opcode == "invoke":
        normal, unwind = after.successors
        for phi in unwind.phis:
            phi.remove_incoming(after)
        builder.branch(normal)
    rewriter.set_instructions(after, [*builder.out, *after.instructions[1:]])
    rewriter.set_instructions(caller.blocks[0], [*allocas, *caller.blocks[0].instructions])
    if result is not None:
        rewriter.substitute({call: builder.dialect.unused(call.type) if result is call else result})


def _obstacle_in_call(call: Instruction, callee: Function) -> str:
    site = call.form.call
    assert site is not None
    if site.type is not callee.type or (site.convention or "ccc") != (callee.convention or "ccc"):
        return "the call has another type or calling convention"
    if site.bundles or "musttail" in call.form.flags or call.opcode == "callbr":
        return "the call has an operand bundle, or is a musttail call"
    if call.opcode == "invoke" and "nounwind" not in callee.attributes:
        return "it is invoked, and is not marked nounwind"
    for argument in callee.arguments:
        if any(name in argument.attributes for name in ("inalloca", "preallocated", "swifterror")):
            return f"{argument.ref} is passed in a way that only a call has"
        if "byval" in argument.attributes and callee.module.layout is None:
            return "the data layout is unknown, so a byval argument cannot be copied"
    return ""


def _obstacle_in_callee(call: Instruction, callee: Function) -> str:
    caller, entry = call.function, callee.blocks[0]
    if callee.linkage in _REPLACEABLE or "naked" in callee.attributes:
        return "it is naked, or the linker may replace it"
    for name in _MUST_MATCH:
        if callee.attribute(name) != caller.attribute(name):
            return f"they differ in {name}"
    if not _features(callee) <= _features(caller):
        return "it uses target features that the caller lacks"
    if _collector(callee) not in ("", _collector(caller)):
        return "they have different garbage collectors"
    if None not in (caller.personality, callee.personality) and caller.personality is not callee.personality:
        return "they have different personalities"
    for each in callee.instructions:
        if each.opcode == "alloca" and (
            each.block is not entry or not all(isinstance(n, Int) for n in each.operands)
        ):
            return "it has a dynamic alloca"
        if each.opcode in ("catchswitch", "cleanuppad") or each.callee.startswith(_TIED_TO_FRAME):
            return f"this needs a frame of its own: {each}"
        if each.form.call is not None and ("musttail" in each.form.flags or _returns_twice(each)):
            return f"this needs a frame of its own: {each}"
    return ""


def _features(function: Function) -> set[str]:
    return {each for each in (function.attribute("target-features") or "").split(",") if each[:1] == "+"}


def _collector(function: Function) -> str:
    return next((each for each in function.signature.properties if each.startswith("gc ")), "")


def _returns_twice(call: Instruction) -> bool:
    callee = call.function.module.function(call.callee) if call.callee else None
    return "returns_twice" in call.attributes or (callee is not None and "returns_twice" in callee.attributes)


def _copy_byval_arguments(
    call: Instruction, callee: Function, values: dict[Value, Value], prologue: Builder, setup: Builder
) -> None:
    layout = callee.module.layout
    for argument in callee.arguments:
        byval, pointer = argument.attributes.find("byval"), argument.type
        if byval is not None and layout is not None and isinstance(pointer, PointerType):
            type = byval.type or pointer.pointee or I8
            align = max(argument.attributes.number("align"), layout.preferred_align(type))
            copy = prologue.alloca(type, align, argument.stem, pointer.address_space)
            target, source = setup.pointer_to(I8, copy), setup.pointer_to(I8, values[argument])
            name = f"llvm.memcpy.{mangle(target.type)}.{mangle(source.type)}.i64"
            setup.call(name, VOID, [target, source, integer(I64, layout.size(type)), integer(I1, 0)])
            values[argument] = copy


def _adapt(copy: Instruction, call: Instruction, keeps_locations: bool) -> None:
    if copy.opcode == "debug":
        return
    stale = _STALE_METADATA if keeps_locations else (*_STALE_METADATA, "dbg", "DIAssignID")
    copy.attached = attachments.without(copy.attached, stale)
    if not copy.location and copy.opcode != "alloca":
        copy.attached += call.location
    # `tail` says that the callee reads no alloca of the function that it is in.
    if "tail" in copy.form.flags:
        copy.rewrite(copy.form.changed(flags=tuple([flag for flag in copy.form.flags if flag != "tail"])))


class _InlinedLocations:
    """The callee's debug locations, as inlined at a call."""

    __slots__ = ("are_kept", "_call", "_site", "_refs")

    def __init__(self, call: Instruction, callee: Function) -> None:
        self.are_kept = "dbg" in call.metadata and "dbg" in callee.metadata
        self._call = call
        self._site: MetadataNode | None = None
        self._refs: dict[str, str] = {}

    def ref_for(self, ref: str) -> str:
        if self.are_kept and ref not in self._refs:
            node = self._call.function.module.metadata_node(ref)
            if node.kind == "DIAssignID":
                self._refs[ref] = _copy(node, True).ref
            elif node.kind == "DILocation":
                self._inline(node)
        return self._refs.get(ref, ref)

    def _inline(self, location: MetadataNode) -> None:
        chain, outer = [location], location.field("inlinedAt")
        while isinstance(outer, MetadataNode) and outer.ref not in self._refs:
            chain.append(outer)
            outer = outer.field("inlinedAt")
        # Distinct, so that two calls on one line stay apart.
        self._site = self._site or _copy(self._call.metadata["dbg"], True)
        module = location.module
        site = module.metadata_node(self._refs[outer.ref]) if isinstance(outer, MetadataNode) else self._site
        for node in reversed(chain):
            copy = _copy(node, node.is_distinct)
            copy.set_field("inlinedAt", site)
            self._refs[node.ref], site = copy.ref, copy


def _copy(node: MetadataNode, is_distinct: bool) -> MetadataNode:
    copy = node.module.add_metadata(())
    copy.set_body(node.body, is_distinct)
    return copy
