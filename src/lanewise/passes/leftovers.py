"""Account for every vector that is still there, and that the user did not ask to keep.

With a consumer, so is all else that it rejects. Nothing is changed.
"""

from __future__ import annotations

from ..analysis.vector_uses import Reach
from ..consumers.keep import Keep, types_in
from ..intrinsics import row_of
from ..ir import (
    Constant,
    DebugInfo,
    Function,
    GlobalVariable,
    InlineAsm,
    Instruction,
    IntType,
    PointerType,
    StructType,
    VectorType,
)
from ..ir.opcodes import CALLS
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..ir import Attributes, Entity, Type, Value
    from .context import Context, Remark

# These only carry lanes to and from an instruction or a signature that stays, which is listed instead.
_CARRIERS = ("extractelement", "insertelement", "extractvalue", "insertvalue", "ret", "debug")
_OF_LIMBS = ("zext", "trunc", "shl", "lshr", "or")


class LeftoverListing(FunctionPass):
    """Fills `Result.left`: in the order of the symbols, then metadata, and the named types that these lead
    to."""

    __slots__ = ("keep", "reach", "debug", "by_function", "left", "types", "intrinsics", "called")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.keep = keep = context.keep
        self.reach = Reach(lambda vector: not keep.keeps_type(vector), lambda _: True)
        self.debug = DebugInfo(context.module)
        self.by_function: dict[Entity, list[Remark]] = {}
        self.left: list[Remark] = []
        self.types: dict[Type, None] = {}
        """Each type that was seen to lead to a vector that is left."""
        self.intrinsics: list[Function] = []
        self.called: set[str] = set()

    def run(self, function: Function) -> None:
        self._check_function(function)
        self._ask_consumer([function, *function.instructions] if self.keep.consumer else [], 0)
        if function.module.ported_from:
            from ..porting.foreign import foreign_code

            listed = {each.subject for each in self.left}
            self.left += [
                self.context.remark("lower", *each)
                for each in foreign_code(function)
                if each[0] not in listed
            ]
        if self.left:
            self.by_function[function], self.left = self.left, []

    def finish(self) -> None:
        module = self.context.module
        for symbol in module.symbols.values():
            start = len(self.left)
            if isinstance(symbol, GlobalVariable):
                self._check_variable(symbol)
                self._ask_consumer([symbol], start)
            elif isinstance(symbol, Function) and symbol.is_declaration:
                self._check_function(symbol)
                self._ask_consumer([symbol], start)
            else:
                self.left += self.by_function.get(symbol, ())
        for node in module.nodes_reaching_vectors():
            if self._has_left(node.types()):
                self._add(node, "metadata is not rewritten")
        for function in self.intrinsics:
            if function.name not in self.called:
                self._add(function, _signature_reason(function))
        self._check_types()
        if module.ported_from:
            from ..porting.foreign import foreign_entities

            self.left += [self.context.remark("lower", *each) for each in foreign_entities(module)]
        self.context.record_left(self.left)

    @property
    def _unwanted(self) -> str:
        return "a vector type" + " or an odd integer" * bool(self.keep.consumer)

    def _add(self, subject: Instruction | Entity, reason: str) -> None:
        self.left.append(self.context.remark("lower", subject, self.context.reason_for(subject) or reason))

    def _ask_consumer(self, subjects: Sequence[Instruction | Function | GlobalVariable], start: int) -> None:
        """What is listed from `start` on is not listed again."""
        consumer = self.keep.consumer
        if consumer is None:
            return
        from .refusals import refusal

        listed = {each.subject for each in self.left[start:]}
        for subject in subjects:
            if subject not in listed and (reason := refusal(consumer, subject)):
                earlier = self.context.reason_for(subject)
                self.left.append(
                    self.context.remark("lower", subject, f"{reason}: {earlier}" if earlier else reason)
                )

    def _has_left(self, types: Iterable[Type]) -> bool:
        leading = [type for type in types if self.reach.leads(type)]
        self.types.update(dict.fromkeys(leading))
        return bool(leading)

    def _check_variable(self, variable: GlobalVariable) -> None:
        if not self.keep.may_concern(variable):
            return
        value = variable.initializer
        if self._has_left([variable.value_type]):
            self._add(variable, "its type leads to the type of a function, or to another that stays")
        elif value is not None and self._has_left(value.inner_types()):
            self._add(variable, f"its initializer spells {self._unwanted}")

    def _check_function(self, function: Function) -> None:
        start = len(self.left)
        if self.keep.may_concern(function) and self._in_header(function):
            if function.name.startswith("llvm."):
                self.intrinsics.append(function)
            else:
                self._add(function, _signature_reason(function))
        carriers = []
        for instruction in [] if function.is_declaration else self.keep.concerned_instructions(function):
            if self._only_carries(instruction):
                carriers.append(instruction)
            else:
                self._check_instruction(instruction)
        for instruction in carriers if len(self.left) == start else []:
            self._check_instruction(instruction)

    def _check_instruction(self, instruction: Instruction) -> None:
        if self._in_instruction(instruction):
            self._add(instruction, self._reason(instruction))
            self.called.add(instruction.callee)

    def _in_header(self, function: Function) -> bool:
        types = _in_attributes([each.attributes for each in function.arguments])
        return self._has_left(
            [function.type, *types, *_in_values([each for _, each in function.signature.constants])]
        )

    def _in_instruction(self, instruction: Instruction) -> bool:
        if instruction.opcode == "debug":
            values = self.debug.locations(instruction)
            return self._has_left([*[each.type for each in values], *_in_values(values)])
        types, call = types_in(instruction), instruction.form.call
        operands = instruction.inputs[:2] if instruction.opcode == "shufflevector" else instruction.inputs
        if self._has_left(
            types + _in_values(operands) + _in_attributes(call.argument_attributes if call else ())
        ):
            return True
        # Its types may all stay, and yet not the operation.
        return any(map(self.keep.vectors_in, types)) and not self.keep.keeps(instruction)

    def _only_carries(self, instruction: Instruction) -> bool:
        opcode = instruction.outline.opcode
        carries = opcode in _CARRIERS or (opcode == "bitcast" and isinstance(instruction.type, PointerType))
        if opcode in _OF_LIMBS and self.keep.consumer is not None:
            carries = not instruction.type.lanes
        return carries and not self.context.reason_for(instruction)

    def _reason(self, instruction: Instruction) -> str:
        if instruction.opcode == "debug":
            return f"a debug record names {self._unwanted}"
        types = types_in(instruction)
        vectors = [vector for type in types for vector in self.keep.vectors_in(type)]
        if any(vector.scalable for vector in vectors):
            return "a scalable vector has no fixed lanes"
        if not vectors and any(map(self.keep.holds_odd_integer, types)):
            return _integer_reason(instruction)
        if instruction.opcode in CALLS and (vectors or not instruction.callee.startswith("llvm.")):
            return _call_reason(instruction)
        if vectors:
            return f"this {instruction.opcode} has no scalar form"
        if self.reach.any_leads(types):
            return "it uses a typed pointer or a target type that leads to a type which stays"
        return f"a constant expression or an attribute in it spells {self._unwanted}"

    def _check_types(self) -> None:
        types = list(self.types)
        for type in types:
            for inner in type.subtypes:
                if inner not in self.types and self.reach.leads(inner):
                    self.types[inner] = None
                    types.append(inner)
        named = {each.type: each for each in self.keep.concerned_types(self.context.module)}
        for type in types:
            if isinstance(type, StructType) and type in named and self._spells_vector(type):
                self._add(named[type], "something that stays names this type")

    def _spells_vector(self, struct: StructType) -> bool:
        waiting = list(struct.fields)
        for type in waiting:
            if isinstance(type, (VectorType, IntType)) and self.reach.leads(type):
                return True
            waiting += [] if isinstance(type, StructType) and type.named else type.subtypes
        return False


def _in_values(values: Sequence[Value]) -> list[Type]:
    """The types inside constant expressions."""
    return [
        type
        for each in values
        if isinstance(each, Constant) and each.holds_expression
        for type in each.inner_types()
    ]


def _in_attributes(groups: Sequence[Attributes]) -> list[Type]:
    return [each.type for group in groups for each in group.members() if each.type is not None]


def _signature_reason(function: Function) -> str:
    if function.is_declaration:
        return "the signature of a declaration never changes"
    types = (function.type.result, *function.type.parameters)
    if any(vector.scalable for type in types for vector in Keep().vectors_in(type)):
        return "a scalable vector has no fixed lanes"
    return "its signature leads to the type of a function, or to another that stays"


def _integer_reason(instruction: Instruction) -> str:
    if instruction.opcode in CALLS and not instruction.callee.startswith("llvm."):
        return "what it calls has an integer of an odd width in its signature"
    return f"this {instruction.opcode} has no form without its integer of an odd width"


def _call_reason(call: Instruction) -> str:
    if isinstance(call.operands[0], InlineAsm):
        return "inline asm needs its vectors"
    if not call.callee:
        return "the signature of an indirect call never changes"
    if not call.callee.startswith("llvm."):
        return "the signature of the function that it calls has a vector"
    row = row_of(call)
    return (row.stays if row else "") or "no scalar form of this intrinsic is known"
