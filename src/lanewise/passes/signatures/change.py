"""One function's new signature, and the edits to its body and to its calls."""

from __future__ import annotations

from ...ir import Argument, Block, Builder, CallSite, Form, Instruction, Symbol, function_type
from ...ir.function import Signature
from ...ir.names import is_numbered
from . import attributes
from .passing import Passing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Value
    from ..keep import Keep
    from ..storage.leaves import Leaves
    from .x87 import X87

# What a call may say of itself, as opposed to its result.
_CALL_METADATA = (
    "dbg",
    "prof",
    "srcloc",
    "annotation",
    "nosanitize",
    "alias.scope",
    "noalias",
    "llvm.access.group",
)
_FLAGS_OF_ANY_CALL = ("tail", "notail")


class Change:
    __slots__ = ("function", "result", "parameters", "type", "_forms")

    def __init__(self, function: Function, leaves: Leaves, keep: Keep, x87: X87) -> None:
        self.function = function
        self.result = Passing(function.type.result, True, leaves, keep, x87)
        self.parameters = [Passing(type, False, leaves, keep, x87) for type in function.type.parameters]
        self.type = function_type(self.result.types[0], [t for each in self.parameters for t in each.types])
        self._forms: dict[Form, Form] = {}

    @property
    def is_needed(self) -> bool:
        given = [argument.attributes for argument in self.function.arguments]
        return self.type is not self.function.type or self._argument_attributes(given) != given

    def _argument_attributes(self, given: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        found = []
        for passing, old in zip(self.parameters, given, strict=True):
            if self.result.changes:
                old = tuple([each for each in old if each != "returned"])
            found += [passing.attributes(self.function.module, old)] * len(passing.types)
        return found

    def _function_attributes(self, old: tuple[str, ...]) -> tuple[str, ...]:
        if not any(each.is_split for each in self.parameters):
            return old
        moves_pointers = any(each.moves_pointers for each in self.parameters)
        return attributes.of_function(self.function.module, old, moves_pointers)

    def _before_result(self, words: tuple[str, ...]) -> tuple[str, ...]:
        return attributes.without_result(words) if self.result.is_split else words

    def rewrite_definition(self) -> None:
        function, old = self.function, self.function.signature
        names = _Names(function)
        listed = iter(self._argument_attributes([argument.attributes for argument in old.arguments]))
        builder, arguments = Builder(function.module), []
        replacements: dict[Value, Value] = {}
        for passing, argument in zip(self.parameters, old.arguments, strict=True):
            if not passing.changes and not is_numbered(argument.ref):
                # Its users stay as they are written.
                argument.attributes = next(listed)
                arguments.append(argument)
                continue
            keeps_name = not passing.is_split and not is_numbered(argument.ref)
            refs = (
                [argument.ref] if keeps_name else [names.fresh(name) for name in passing.names(argument.stem)]
            )
            new = [Argument(type, ref, next(listed)) for type, ref in zip(passing.types, refs, strict=True)]
            replacements[argument] = passing.receive(builder, new, argument.stem)
            arguments += new
        for block in function.blocks if self.result.changes else ():
            if block.terminator.opcode == "ret":
                self._rewrite_return(block)
        entry = function.blocks[0]
        entry.set_instructions(builder.out + entry.instructions)
        function.substitute(replacements)
        prefix, rest = self._before_result(old.prefix), self._function_attributes(old.attributes)
        function.set_signature(Signature(self.type, arguments, prefix, rest, old.address_space))

    def _rewrite_return(self, block: Block) -> None:
        *code, ret = block.instructions
        builder = Builder(self.function.module)
        builder.attached = ret.location
        sent = self.result.send(builder, ret.operands[0])
        builder.emit(builder.form("ret", sent), sent)
        block.set_instructions(code + builder.out)

    def rewrite_call(self, call: Instruction, before: Builder, after: Builder) -> Value:
        """Write the new call to `before`, and to `after` what makes the old result of its own."""
        form = self._call_form(call.form)
        callee = self.function.module.interned(Symbol(form.operand_types[0], self.function.ref))
        pairs = zip(self.parameters, call.arguments, strict=True)
        sent = [value for passing, argument in pairs for value in passing.send(before, argument)]
        new = before.emit(form, [callee, *sent, *call.operands[1 + len(self.parameters) :]], call.stem)
        new.attached = call.metadata_among(_CALL_METADATA) if self.result.is_split else call.attached
        return self.result.receive(after, [new], call.stem) if self.result.changes else new

    def _call_form(self, form: Form) -> Form:
        if form not in self._forms:
            old = form.call
            assert old is not None
            site = CallSite(
                self.type,
                tuple(self._argument_attributes(list(old.argument_attributes))),
                self._before_result(old.result_attributes),
                self._function_attributes(old.attributes),
                old.convention,
                old.bundles,
            )
            callee = self.function.module.dialect.pointer_like(form.operand_types[0], self.type)
            types = (callee, *self.type.parameters, *form.operand_types[1 + len(self.parameters) :])
            flags = tuple([f for f in form.flags if f in _FLAGS_OF_ANY_CALL or not self.result.is_split])
            self._forms[form] = form.changed(operand_types=types, flags=flags, call=site)
        return self._forms[form]


def rewrite_calls(caller: Function, calls: dict[Instruction, Change]) -> None:
    results: dict[Value, Value] = {}
    blocks: list[Block] = []
    detours: dict[Block, Block] = {}
    for block in caller.blocks:
        blocks.append(block)
        if calls.keys().isdisjoint(block.instructions):
            continue
        builder = Builder(caller.module)
        for instruction in block.instructions:
            if instruction not in calls:
                builder.out.append(instruction)
                continue
            after = Builder(caller.module) if instruction.is_terminator else builder
            builder.attached = after.attached = instruction.location
            results[instruction] = calls[instruction].rewrite_call(instruction, builder, after)
            if after is not builder and after.out:
                blocks.append(_detour(caller, builder.out[-1], after))
                detours[block] = blocks[-1]
        block.set_instructions(builder.out)
    caller.set_blocks(blocks)
    caller.redirect_phis(detours)
    caller.substitute(results)


def _detour(caller: Function, invoke: Instruction, code: Builder) -> Block:
    """A block for code on an invoke's normal edge, which is the only place where its result exists."""
    detour, normal = Block(caller, f"%{invoke.stem}.returned"), invoke.inputs[-2]
    assert isinstance(normal, Block)
    code.branch(normal)
    detour.set_instructions(code.out)
    invoke.inputs[-2] = detour
    return detour


class _Names:
    """Names for arguments. The printer finds its own for new instructions and blocks only."""

    __slots__ = ("_taken",)

    def __init__(self, function: Function) -> None:
        self._taken = {each.ref for each in (*function.arguments, *function.blocks, *function.instructions)}

    def fresh(self, wish: str) -> str:
        ref, attempt = f"%{wish}", 0
        while ref in self._taken:
            attempt += 1
            ref = f"%{wish}.{attempt}"
        self._taken.add(ref)
        return ref
