"""One function's new signature, and the edits to its body and to its calls."""

from __future__ import annotations

from ...ir import Argument, Block, Builder, Symbol, function_type
from ...ir.names import is_numbered
from ...splitting.growth import check_growth
from . import attributes
from .passing import Passing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...consumers.keep import Keep
    from ...ir import Attributes, Form, Function, Instruction, Value
    from ...splitting.leaves import Leaves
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

    @property
    def growth(self) -> int:
        """About how many instructions a call takes."""
        return 2 * sum([each.lanes for each in (self.result, *self.parameters)])

    def _argument_attributes(self, given: list[Attributes]) -> list[Attributes]:
        found = []
        for passing, old in zip(self.parameters, given, strict=True):
            if self.result.changes:
                old = old.without("returned")
            found += [passing.attributes(self.function.module, old)] * len(passing.types)
        return found

    def _function_attributes(self, old: Attributes) -> Attributes:
        if not any(each.is_split for each in self.parameters):
            return old
        moves_pointers = any(each.moves_pointers for each in self.parameters)
        return attributes.of_function(old, moves_pointers)

    def _result_attributes(self, old: Attributes) -> Attributes:
        return attributes.of_split_result(old) if self.result.is_split else old

    def rewrite_definition(self) -> None:
        function, old = self.function, self.function.signature
        returns = sum([block.terminator.opcode == "ret" for block in function.blocks])
        check_growth(function, self.growth + 2 * returns * self.result.lanes)
        rewriter = function.rewriter
        listed = iter(self._argument_attributes([argument.attributes for argument in old.arguments]))
        builder, arguments = Builder(function.module), []
        replacements: dict[Value, Value] = {}
        for passing, argument in zip(self.parameters, old.arguments, strict=True):
            if not passing.changes and not is_numbered(argument.ref):
                # Its users stay as they are written.
                rewriter.set_argument_attributes(argument, next(listed))
                arguments.append(argument)
                continue
            keeps_name = not passing.is_split and not is_numbered(argument.ref)
            refs = [argument.ref] if keeps_name else [f"%{name}" for name in passing.names(argument.stem)]
            new = [Argument(type, ref, next(listed)) for type, ref in zip(passing.types, refs, strict=True)]
            replacements[argument] = passing.receive(builder, new, argument.stem)
            arguments += new
        for block in function.blocks if self.result.changes else ():
            if block.terminator.opcode == "ret":
                self._rewrite_return(block)
        entry = function.blocks[0]
        rewriter.set_instructions(entry, [*builder.out, *entry.instructions])
        rewriter.substitute(replacements)
        self._rewrite_header(arguments)

    def rewrite_declaration(self) -> None:
        listed = self._argument_attributes([argument.attributes for argument in self.function.arguments])
        self._rewrite_header(
            [Argument(type, f"%{at}", listed[at]) for at, type in enumerate(self.type.parameters)]
        )

    def _rewrite_header(self, arguments: list[Argument]) -> None:
        old = self.function.signature
        result, rest = (
            self._result_attributes(old.result_attributes),
            self._function_attributes(old.attributes),
        )
        self.function.rewriter.set_signature(
            old.changed(type=self.type, arguments=tuple(arguments), result_attributes=result, attributes=rest)
        )

    def _rewrite_return(self, block: Block) -> None:
        *code, ret = block.instructions
        builder = Builder(self.function.module)
        builder.attachments = ret.location
        builder.ret(self.result.send(builder, ret.operands[0])[0])
        self.function.rewriter.set_instructions(block, code + builder.out)

    def rewrite_call(self, call: Instruction, before: Builder, after: Builder) -> Value:
        """Write the new call to `before`, and to `after` what makes the old result of its own."""
        form = self._call_form(call.form)
        callee = self.function.module.interned(Symbol(form.operand_types[0], self.function.ref))
        pairs = zip(self.parameters, call.arguments, strict=True)
        sent = [value for passing, argument in pairs for value in passing.send(before, argument)]
        new = before.emit(form, [callee, *sent, *call.operands[1 + len(self.parameters) :]], call.stem)
        new.set_attachments(
            call.attachments_among(_CALL_METADATA) if self.result.is_split else call.attachments_without(())
        )
        return self.result.receive(after, [new], call.stem) if self.result.changes else new

    def _call_form(self, form: Form) -> Form:
        if form not in self._forms:
            old = form.call
            assert old is not None
            site = old.changed(
                type=self.type,
                argument_attributes=tuple(self._argument_attributes(list(old.argument_attributes))),
                result_attributes=self._result_attributes(old.result_attributes),
                attributes=self._function_attributes(old.attributes),
            )
            callee = self.function.module.dialect.pointer_like(form.operand_types[0], self.type)
            types = (callee, *self.type.parameters, *form.operand_types[1 + len(self.parameters) :])
            flags = tuple([f for f in form.flags if f in _FLAGS_OF_ANY_CALL or not self.result.is_split])
            self._forms[form] = form.changed(operand_types=types, flags=flags, call=site)
        return self._forms[form]


def rewrite_calls(caller: Function, changes: dict[str, Change]) -> None:
    """`changes` are by the name of the function."""
    calls = {each: changes[each.callee] for each in caller.instructions if each.outline.callee in changes}
    check_growth(caller, sum([change.growth for change in calls.values()]))
    rewriter = caller.rewriter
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
            builder.attachments = after.attachments = instruction.location
            results[instruction] = calls[instruction].rewrite_call(instruction, builder, after)
            if after is not builder and after.out:
                blocks.append(_detour(caller, builder.out[-1], after))
                detours[block] = blocks[-1]
        rewriter.set_instructions(block, builder.out)
    rewriter.set_blocks(blocks)
    rewriter.redirect_phis(detours)
    rewriter.substitute(results)


def _detour(caller: Function, invoke: Instruction, code: Builder) -> Block:
    """A block for code on an invoke's normal edge, which is the only place where its result exists."""
    detour, normal = Block(caller, f"%{invoke.stem}.returned"), invoke.inputs[-2]
    assert isinstance(normal, Block)
    code.branch(normal)
    caller.rewriter.set_instructions(detour, code.out)
    invoke.set_inputs([*invoke.inputs[:-2], detour, invoke.inputs[-1]])
    return detour
