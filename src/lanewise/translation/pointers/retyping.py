"""Rewrite a module with typed pointers. Instructions keep their identity, and change their form."""

from __future__ import annotations

from ...analysis.control_flow import reverse_post_order
from ...ir import (
    Argument,
    Block,
    Builder,
    Constant,
    DebugInfo,
    Function,
    FunctionType,
    GlobalVariable,
    Instruction,
    StructType,
    function_type,
    undef,
)
from ...ir.types import METADATA, VOID
from ..nodes import may_hold_constant, with_constants
from ..refusals import Untranslatable
from .calls import CallRetyper
from .conversions import Pointer
from .evidence import Evidence, named_type
from .operations import Operations
from .places import Places, TypedPlace, is_pointer
from .pointees import Pointees

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Form, Module, Value
    from ..attributes import AttributeSpeller
    from ..intrinsic_calls import IntrinsicCalls


def type_pointers(module: Module, attributes: AttributeSpeller, calls: IntrinsicCalls) -> None:
    """All is read before the dialect changes."""
    places = Places(module)
    orders = {function: reverse_post_order(function) for function in module.functions}
    for function, order in orders.items():
        _isolate_unreachable(function, order)
    evidence = Evidence(module, places)
    evidence.gather(orders)
    nodes = module.syntax.nodes_of_shape(may_hold_constant)
    module.use_typed_pointers()
    pointees = Pointees(module, places)
    pointees.type_structs(
        [each for each in module.types.values() if isinstance(each, StructType) and each.named]
    )
    calls.forget_opaque()
    retyper = _ModuleRetyper(Operations(module, places, pointees, evidence), attributes, calls)
    for symbol in list(module.symbols.values()):
        if isinstance(symbol, GlobalVariable):
            retyper.variable(symbol)
        elif isinstance(symbol, Function) and symbol.ref in evidence.symbols:
            retyper.header(symbol)
            if symbol in orders:
                retyper.body(symbol, orders[symbol])
    for node in nodes:
        body = with_constants(module, node.body, retyper.natural_constant)
        if body != node.body:
            node.set_body(body, node.is_distinct)


def _isolate_unreachable(function: Function, order: list[Block]) -> None:
    """Code that never runs may use a value before its definition, so it is given no local pointers.

    This also decodes each instruction, which must be done while the types are the old ones.
    """
    reachable = set(order)
    for block in function.blocks:
        for each in block.instructions:
            old = each.operands
            if len(reachable) < len(function.blocks) and (block not in reachable or each.opcode == "phi"):
                new = list(old)
                for at, value in enumerate(old):
                    is_dead = block not in reachable or old[at | 1] not in reachable
                    if is_dead and isinstance(value, (Instruction, Argument)) and is_pointer(value.type):
                        new[at] = undef(value.type)
                each.set_inputs(new)


class _ModuleRetyper:
    __slots__ = ("_operations", "_attributes", "_calls", "_debug", "_is_concerned")

    def __init__(self, operations: Operations, attributes: AttributeSpeller, calls: IntrinsicCalls) -> None:
        self._operations = operations
        self._attributes = attributes
        self._calls = CallRetyper(operations, attributes, calls)
        self._debug = DebugInfo(operations.module)
        self._is_concerned: dict[Form, bool] = {}

    def natural_constant(self, constant: Constant) -> Constant:
        made = self._operations.natural(constant)
        assert isinstance(made, Constant)
        return made

    def variable(self, variable: GlobalVariable) -> None:
        operations, old = self._operations, variable.definition
        place, value = operations.evidence.symbols[variable.ref], old.initializer
        made: Value | None = None
        if value is not None and old.kind == "ifunc":
            result, resolver = TypedPlace(value.type), TypedPlace(function_type(value.type, ()))
            operations.places.fix(result, place)
            resolver.members = [result]
            made = operations.pointing_to(value, resolver)
            if made.ref[0] != "@":
                raise Untranslatable(f"a cast of the resolver of {variable.ref}")
        elif value is not None:
            made = (
                operations.pointing_to(value, place)
                if old.kind == "alias"
                else operations.constant(value, place)
            )
        assert made is None or isinstance(made, Constant)
        type = operations.pointees.typed(place)
        if type is not old.type or made is not value:
            variable.redefine(old.changed(type=type, initializer=made))

    def header(self, function: Function) -> None:
        operations, old = self._operations, function.signature
        places, pointees, place = (
            operations.places,
            operations.pointees,
            operations.evidence.symbols[function.ref],
        )
        type, arguments = pointees.typed(place), list(old.arguments)
        assert isinstance(type, FunctionType)
        for at, each in enumerate(old.arguments):
            if type.parameters[at] is each.type:
                continue
            stated = named_type(each.attributes)
            attributes = (
                self._attributes.with_pointee(each.attributes, pointees.typed(places.plain(stated)))
                if stated
                else each.attributes
            )
            new = arguments[at] = Argument(type.parameters[at], each.ref, attributes, each.is_new)
            if is_pointer(each.type):
                operations.pointers[each] = Pointer(new, pointees.pointee(places.members(place)[at + 1]), new)
            else:
                operations.renamed[each] = new
        constants = tuple(
            [(word, operations.constant(each, places.plain(each.type))) for word, each in old.constants]
        )
        if type is not old.type or constants != old.constants:
            function.rewriter.set_signature(
                old.changed(type=type, arguments=tuple(arguments), constants=constants)
            )

    def _concerns(self, instruction: Instruction) -> bool:
        form = instruction.form
        found = self._is_concerned.get(form)
        if found is None:
            has_pointers = self._operations.places.has_pointers
            found = has_pointers(form.type) or any(map(has_pointers, form.operand_types))
            if form.call is None:
                self._is_concerned[form] = found
        if not found:
            for each in instruction.inputs:
                if isinstance(each, Constant) and each.ref[-1] in ")]}>" and ("ptr" in each.ref):
                    return True
        return found

    def body(self, function: Function, order: list[Block]) -> None:
        operations, rewriter = self._operations, function.rewriter
        result = operations.places.members(operations.evidence.symbols[function.ref])[0]
        # No cast can stand in the block of a `catchswitch`, so no PHI there may need one.
        has_no_room = any(block.terminator.opcode == "catchswitch" for block in function.blocks)
        phis: list[tuple[Instruction, TypedPlace]] = []
        records: list[Instruction] = []
        late: list[Instruction] = []
        reachable = set(order)
        for block in order + [each for each in function.blocks if each not in reachable]:
            for each in block.instructions:
                form = each.form
                if form.opcode == "debug":
                    records.append(each)
                elif not self._concerns(each):
                    continue
                elif form.opcode == "phi":
                    phis.append((each, self._phi(each, has_no_room)))
                elif form.call is not None and form.type is VOID and METADATA in form.call.type.parameters:
                    # Metadata may name a value that comes later.
                    late.append(each)
                elif form.opcode == "ret":
                    value = operations.held_in(each.inputs[0], result)
                    rewriter.retype(each, operations.converter.builder.form("ret", (value,)), [value])
                else:
                    new = (
                        self._calls.retyped(each)
                        if form.call
                        else operations.retyped(each, form, each.inputs)
                    )
                    rewriter.retype(each, new.form, new.operands)
                    if new.place is not None:
                        operations.pointers[each] = Pointer(each, new.place, each)
        for each in late:
            new = self._calls.retyped(each)
            rewriter.retype(each, new.form, new.operands)
        for phi, place in phis:
            self._entries(phi, place)
        self._place_conversions(function, self._records(records))
        if has_no_room:
            _sink_conversions(function)

    def _phi(self, phi: Instruction, as_bytes: bool) -> TypedPlace:
        """Its entries are typed when all values are."""
        operations, type = self._operations, phi.type
        place = operations.places.plain(type)
        if is_pointer(type):
            pointee = operations.places.bytes if as_bytes else operations.chosen(phi)
            place = TypedPlace(type)
            operations.places.fix(place, pointee)
            operations.pointers[phi] = Pointer(phi, pointee, phi)
        typed = operations.pointees.typed(place)
        types = tuple([each if at % 2 else typed for at, each in enumerate(phi.form.operand_types)])
        phi.function.rewriter.retype(phi, phi.form.changed(operand_types=types, type=typed), phi.inputs)
        return place

    def _entries(self, phi: Instruction, place: TypedPlace) -> None:
        operations, block = self._operations, phi.block
        for at in range(0, len(phi.inputs), 2):
            value, source = phi.inputs[at], phi.inputs[at + 1]
            is_on_edge = isinstance(value, Instruction) and value.is_terminator and value.block is source
            if is_on_edge and value.type is not phi.type:
                assert isinstance(value, Instruction) and block is not None
                _split_edge(value, block)
        inputs = [each if at % 2 else operations.held_in(each, place) for at, each in enumerate(phi.inputs)]
        phi.set_inputs(inputs)

    def _records(self, records: list[Instruction]) -> dict[Instruction, Instruction]:
        replaced = {}
        for record in records:
            text = record.outline.skeleton
            if (
                "ptr" in text
                or "target(" in text
                or any(isinstance(each, Constant) for each in record.inputs)
            ):
                values = [self._operations.natural(each) for each in self._debug.locations(record)]
                replaced[record] = self._debug.with_locations(record, values)
        return replaced

    def _place_conversions(self, function: Function, replaced: dict[Instruction, Instruction]) -> None:
        following, entry = self._operations.converter.following, function.blocks[0]
        first = next(each for each in entry.instructions if each.opcode != "alloca")
        leading, before = (
            set(entry.instructions[: entry.instructions.index(first)]),
            dict[Instruction, list[Instruction]](),
        )
        for origin in list(following):
            anchor: Instruction | None = None
            if not isinstance(origin, Instruction) or origin in leading:
                anchor = first
            elif origin.opcode == "phi" or origin.is_terminator:
                anchor = _first_place(origin)
            if anchor is not None:
                before.setdefault(anchor, []).extend(following.pop(origin))
        for block in function.blocks if following or before or replaced else ():
            listed: list[Instruction] = []
            for each in block.instructions:
                listed += before.get(each, ())
                listed.append(replaced.get(each, each))
                listed += following.get(each, ())
            function.rewriter.set_instructions(block, listed)
        following.clear()


def _first_place(value: Instruction) -> Instruction | None:
    """Where a PHI's block, or the block that an `invoke` goes on in, has room."""
    block = (
        value.block
        if value.opcode == "phi"
        else next(each for each in value.inputs if isinstance(each, Block))
    )
    return None if block is None else block.insertion_point


def _split_edge(invoke: Instruction, target: Block) -> None:
    source = invoke.block
    assert source is not None
    edge = source.function.add_block(f"{invoke.stem}.edge", source)
    Builder.at_end(edge).branch(target)
    at = invoke.inputs.index(target)
    invoke.set_inputs([edge if index == at else each for index, each in enumerate(invoke.inputs)])
    for phi in target.phis:
        phi.set_inputs([edge if each is source else each for each in phi.inputs])


def _sink_conversions(function: Function) -> None:
    """Those of the PHIs before a `catchswitch` are made anew before each user."""
    stranded = {
        each: None
        for block in function.blocks
        if block.terminator.opcode == "catchswitch"
        for each in block.instructions
        if each.opcode in ("bitcast", "getelementptr")
    }

    def copied(value: Value, builder: Builder) -> Value:
        if not isinstance(value, Instruction) or value not in stranded:
            return value
        return builder.emit(value.form, [copied(each, builder) for each in value.inputs], value.stem)

    for user in function.rewriter.users_of(stranded):
        if user not in stranded:
            user.set_inputs([copied(each, Builder.before(user)) for each in user.inputs])
    function.rewriter.erase_all(stranded)
