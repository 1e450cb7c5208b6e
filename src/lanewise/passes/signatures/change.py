"""One function's new signature, and the edits to its body and to its calls."""

from __future__ import annotations

from ...ir import NO_ATTRIBUTES, VOID, Argument, Block, Builder, Symbol, function_type
from ...ir.names import is_numbered, stem_of
from ...splitting.growth import check_growth
from . import attributes
from .passing import Passing
from .spilling import Spill, SpillRooms, copied_type, copy_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...consumers.keep import Keep
    from ...ir import Attributes, Form, Function, Instruction, Value
    from ...splitting.leaves import Leaves
    from .x87 import X87

# What a call may say of itself, as opposed to its result.
_CALL_METADATA = ("dbg", "prof", "srcloc", "annotation", "nosanitize")
_MEMORY_METADATA = ("alias.scope", "noalias", "llvm.access.group")
_FLAGS_OF_ANY_CALL = ("tail", "notail")


class Change:
    __slots__ = (
        "function",
        "result",
        "parameters",
        "type",
        "keeps_abi",
        "_spill",
        "_copies",
        "_keeps_marks",
        "_forms",
    )

    def __init__(self, function: Function, leaves: Leaves, keep: Keep, x87: X87) -> None:
        self.function, consumer = function, keep.consumer
        self.result = Passing(function.type.result, True, leaves, keep, x87)
        self.parameters = [Passing(type, False, leaves, keep, x87) for type in function.type.parameters]
        copied = [each for each in function.arguments if "byval" in each.attributes]
        self._keeps_marks = consumer is None or consumer.memory_arguments or not all(map(copied_type, copied))
        """Whether `byval` and `sret` stay."""
        self._copies = not self._keeps_marks and bool(copied)
        types = [type for each in self.parameters for type in each.types]
        listed = self._split_attributes([argument.attributes for argument in function.arguments])
        self._spill = spill = Spill(
            function.module, consumer, types, listed, self.result.types * self.result.in_memory
        )
        result = VOID if self.result.in_memory else self.result.types[0]
        self.type = function_type(result, spill.passed(types) + spill.pointer, function.type.variadic)
        is_regrouped = bool(spill.pointer) or any(each.is_split for each in (self.result, *self.parameters))
        self.keeps_abi = (
            consumer is not None and self._keeps_marks and not (is_regrouped or self.type.variadic)
        )
        """Whether only the types of pointees change, for a consumer that rejects even those."""
        self._forms: dict[Form, Form] = {}

    @property
    def is_needed(self) -> bool:
        given = [argument.attributes for argument in self.function.arguments]
        return self.type is not self.function.type or self._argument_attributes(given) != given

    @property
    def is_seen_outside(self) -> bool:
        """Whether the modules that call it must change too. Most attributes only make claims."""
        marked = any(
            "byval" in each.attributes or "sret" in each.attributes for each in self.function.arguments
        )
        return self.type is not self.function.type or (marked and not self._keeps_marks)

    @property
    def keeps_scalars(self) -> bool:
        """Whether nothing goes through memory that did not."""
        return not (self._spill.pointer or self._copies)

    @property
    def growth(self) -> int:
        """About how many instructions a call takes."""
        return 2 * sum([each.lanes for each in (self.result, *self.parameters)])

    def _split_attributes(self, given: list[Attributes]) -> list[Attributes]:
        found = []
        for passing, old in zip(self.parameters, given, strict=True):
            if self.result.changes:
                old = old.without("returned")
            if not self._keeps_marks:
                # All else that is said of a `byval` pointer is said of the copy.
                old = NO_ATTRIBUTES if "byval" in old else old.without("sret")
            found += [passing.attributes(self.function.module, old)] * len(passing.types)
        return found

    def _argument_attributes(self, given: list[Attributes]) -> list[Attributes]:
        return self._spill.passed(self._split_attributes(given)) + [NO_ATTRIBUTES] * len(self._spill.pointer)

    def _function_attributes(self, old: Attributes) -> Attributes:
        if not self.keeps_scalars:
            return attributes.of_function_through_memory(old)
        if not any(each.is_split for each in self.parameters):
            return old
        moves_pointers = any(each.moves_pointers for each in self.parameters)
        return attributes.of_function(old, moves_pointers)

    def _result_attributes(self, old: Attributes) -> Attributes:
        if self.result.in_memory:
            return old.without(*attributes.ABOUT_RESULT)
        return attributes.of_split_result(old) if self.result.is_split else old

    def rewrite_definition(self) -> None:
        function, old, spill = self.function, self.function.signature, self._spill
        returns = sum([block.terminator.opcode == "ret" for block in function.blocks])
        check_growth(function, self.growth + 2 * returns * self.result.lanes)
        rewriter = function.rewriter
        listed = iter(enumerate(self._split_attributes([argument.attributes for argument in old.arguments])))
        builder, arguments = Builder(function.module), []
        room = [Argument(each, "%spilled") for each in spill.pointer]
        replacements: dict[Value, Value] = {}
        for passing, argument in zip(self.parameters, old.arguments, strict=True):
            places = [next(listed) for _ in passing.types]
            is_copied = self._copies and "byval" in argument.attributes
            if not (
                passing.changes or is_copied or places[0][0] in spill.places or is_numbered(argument.ref)
            ):
                # Its users stay as they are written.
                rewriter.set_argument_attributes(argument, places[0][1])
                arguments.append(argument)
                continue
            keeps_name = not passing.is_split and not is_numbered(argument.ref)
            refs = [argument.ref] if keeps_name else [f"%{name}" for name in passing.names(argument.stem)]
            new: list[Value] = []
            for type, ref, (at, held) in zip(passing.types, refs, places, strict=True):
                if at in spill.places:
                    new.append(spill.receive_argument(builder, room[0], at, stem_of(ref)))
                else:
                    arguments.append(Argument(type, ref, held))
                    new.append(arguments[-1])
            received = passing.receive(builder, new, argument.stem)
            replacements[argument] = copy_of(builder, received, argument) if is_copied else received
        arguments += room
        for block in function.blocks if self.result.changes else ():
            if block.terminator.opcode == "ret":
                self._rewrite_return(block, room)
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

    def _rewrite_return(self, block: Block, room: list[Argument]) -> None:
        *code, ret = block.instructions
        builder = Builder(self.function.module)
        builder.attachments = ret.location
        sent = self.result.send(builder, ret.operands[0])
        if self.result.in_memory and room:
            self._spill.send_results(builder, room[0], sent)
        builder.ret(None if self.result.in_memory else sent[0])
        self.function.rewriter.set_instructions(block, code + builder.out)

    def rewrite_call(self, call: Instruction, before: Builder, after: Builder, rooms: SpillRooms) -> Value:
        """Write the new call to `before`, and to `after` what makes the old result of its own."""
        form, spill = self._call_form(call.form), self._spill
        callee = self.function.module.interned(Symbol(form.operand_types[0], self.function.ref))
        pairs = zip(self.parameters, call.arguments, strict=True)
        sent = [value for passing, argument in pairs for value in passing.send(before, argument)]
        room = rooms.room_for(spill) if spill.pointer else None
        sent = sent if room is None else spill.send_arguments(before, room, sent)
        new = before.emit(form, [callee, *sent, *call.operands[1 + len(self.parameters) :]], call.stem)
        if self.keeps_scalars and not self.result.is_split:
            new.set_attachments(call.attachments_without(()))
        else:
            new.set_attachments(
                call.attachments_among(_CALL_METADATA + _MEMORY_METADATA * self.keeps_scalars)
            )
        if not self.result.in_memory:
            return self.result.receive(after, [new], call.stem) if self.result.changes else new
        loaded = [] if room is None else spill.receive_results(after, room, call.stem)
        return self.result.receive(after, loaded, call.stem)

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
            is_other = self.result.is_split or self.result.in_memory
            flags = tuple([f for f in form.flags if f in _FLAGS_OF_ANY_CALL or not is_other])
            # `tail` says that the callee keeps out of the caller's frame.
            flags = tuple([f for f in flags if f != "tail" or self.keeps_scalars])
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
    rooms = SpillRooms(caller.module)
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
            results[instruction] = calls[instruction].rewrite_call(instruction, builder, after, rooms)
            if after is not builder and after.out:
                blocks.append(_detour(caller, builder.out[-1], after))
                detours[block] = blocks[-1]
        rewriter.set_instructions(block, builder.out)
    if rooms.builder.out:
        rewriter.set_instructions(blocks[0], [*rooms.builder.out, *blocks[0].instructions])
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
