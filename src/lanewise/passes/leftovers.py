"""Account for every vector that is still there after `lower`, and that the user did not ask to keep."""

from __future__ import annotations

from ..intrinsics import row_of
from ..ir import Constant, Function, GlobalVariable, Instruction, PointerType, StructType, VectorType
from ..ir.opcodes import CALLS
from .context import Remark
from .keep import types_in
from .sightings import Reach, Sightings, spelled_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..ir import Type
    from ..ir.function import Global
    from .context import Result
    from .keep import Keep

# These only carry lanes to and from an instruction or a signature that stays, which is listed instead.
_CARRIERS = ("extractelement", "insertelement", "extractvalue", "insertvalue", "ret", "debug")


def find_leftovers(result: Result, keep: Keep) -> list[Remark]:
    """In the order of the symbols; then metadata, and the named types that any of these lead to."""
    ledger, module = _Ledger(result, keep), result.module
    for symbol in module.symbols.values():
        if ledger.sightings.in_global(symbol):
            if isinstance(symbol, GlobalVariable):
                ledger.check_variable(symbol)
            elif isinstance(symbol, Function):
                ledger.check_function(symbol)
    for node, text in module.decoder.source_notes():
        if ledger.has_left([], [text]):
            ledger.add(node, "metadata is not rewritten")
    return ledger.finish()


class _Ledger:
    __slots__ = ("module", "keep", "sightings", "reach", "reasons", "left", "types", "intrinsics")

    def __init__(self, result: Result, keep: Keep) -> None:
        self.module = result.module
        self.keep = keep
        self.sightings = Sightings(result.module)
        self.reach = Reach(lambda vector: not keep.keeps_type(vector), lambda _: True, self._inside)
        self.reasons: dict[Instruction | Global, str] = {
            remark.subject: remark.reason for remark in result.remarks if remark.pass_name != "split-structs"
        }
        self.left: list[Remark] = []
        self.types: dict[Type, None] = {}
        """Each type that was seen to lead to a vector that is left."""
        self.intrinsics: list[Function] = []

    def _inside(self, type: Type) -> Sequence[Type]:
        """A `target(...)` type is only text to the passes, but may have types among its parameters."""
        if type.text.startswith("target") and not spelled_in(type):
            return self.module.decoder.read_types(type.text.removeprefix("target"))
        return spelled_in(type)

    def add(self, subject: Instruction | Global, reason: str) -> None:
        self.left.append(Remark("lower", subject, self.reasons.get(subject, reason)))

    def has_left(self, types: list[Type], texts: Iterable[str]) -> bool:
        for text in texts:
            if self.sightings.in_text(text):
                types = types + self.module.decoder.read_types(text)
        leading = [type for type in types if self.reach.leads(type)]
        self.types.update(dict.fromkeys(leading))
        return bool(leading)

    def check_variable(self, variable: GlobalVariable) -> None:
        type, value = variable.definition.type, variable.definition.initializer
        if self.has_left([type], []):
            self.add(variable, "its type leads to the type of a function, or to another that stays")
        elif value is not None and self.has_left([value.type], [value.ref]):
            self.add(variable, "its initializer spells a vector type")

    def check_function(self, function: Function) -> None:
        start = len(self.left)
        if self.sightings.in_header(function) and self._in_header(function):
            if function.name.startswith("llvm."):
                self.intrinsics.append(function)
            else:
                self.add(function, _signature_reason(function))
        carriers = []
        for instruction in [] if function.is_declaration else self.sightings.instructions(function):
            if self._only_carries(instruction):
                carriers.append(instruction)
            else:
                self._check_instruction(instruction)
        for instruction in carriers if len(self.left) == start else []:
            self._check_instruction(instruction)

    def _check_instruction(self, instruction: Instruction) -> None:
        if self._in_instruction(instruction):
            self.add(instruction, self._reason(instruction))

    def _in_header(self, function: Function) -> bool:
        texts = [each for argument in function.arguments for each in argument.attributes]
        return self.has_left([function.type], texts + list(function.signature.attributes))

    def _in_instruction(self, instruction: Instruction) -> bool:
        if instruction.opcode == "debug":
            values = self.module.decoder.read_locations(instruction)
            return self.has_left([v.type for v in values], [v.ref for v in values if isinstance(v, Constant)])
        types, call = types_in(instruction), instruction.form.call
        operands = instruction.operands[:2] if instruction.opcode == "shufflevector" else instruction.operands
        texts = [each.ref for each in operands if isinstance(each, Constant) and "(" in each.ref]
        texts += [each for listed in call.argument_attributes for each in listed] if call else []
        if self.has_left(types, texts):
            return True
        # Its types may all stay, and yet not the operation.
        return any(map(self.keep.vectors_in, types)) and not self.keep.keeps(instruction)

    def _only_carries(self, instruction: Instruction) -> bool:
        opcode = instruction.outline.opcode
        carries = opcode in _CARRIERS or (opcode == "bitcast" and isinstance(instruction.type, PointerType))
        return carries and instruction not in self.reasons

    def _reason(self, instruction: Instruction) -> str:
        if instruction.opcode == "debug":
            return "a debug note names a vector"
        types = types_in(instruction)
        vectors = [vector for type in types for vector in self.keep.vectors_in(type)]
        if any(vector.scalable for vector in vectors):
            return "a scalable vector has no fixed lanes"
        if instruction.opcode in CALLS and (vectors or not instruction.callee.startswith("llvm.")):
            return _call_reason(instruction)
        if vectors:
            return f"this {instruction.opcode} has no scalar form"
        if self.reach.any_leads(types):
            return "it uses a typed pointer or a target type that leads to a type which stays"
        return "a constant expression or an attribute in it spells a vector type"

    def finish(self) -> list[Remark]:
        called = {each.subject.callee for each in self.left if isinstance(each.subject, Instruction)}
        for function in self.intrinsics:
            if function.name not in called:
                self.add(function, _signature_reason(function))
        types = list(self.types)
        for type in types:
            for inner in self._inside(type):
                if inner not in self.types and self.reach.leads(inner):
                    self.types[inner] = None
                    types.append(inner)
        for type in types:
            if isinstance(type, StructType) and type.named and self._spells_vector(type):
                place = self.module.decoder.source_of_type(type.text)
                self.add(place, "something that stays names this type")
        return self.left

    def _spells_vector(self, struct: StructType) -> bool:
        waiting = list(struct.fields)
        for type in waiting:
            if isinstance(type, VectorType) and self.reach.leads(type):
                return True
            waiting += [] if isinstance(type, StructType) and type.named else self._inside(type)
        return False


def _signature_reason(function: Function) -> str:
    if function.is_declaration:
        return "the signature of a declaration never changes"
    types = (function.type.result, *function.type.parameters)
    if any("vscale" in type.text for type in types):
        return "a scalable vector has no fixed lanes"
    return "its signature leads to the type of a function, or to another that stays"


def _call_reason(call: Instruction) -> str:
    if call.operands[0].ref.startswith("asm "):
        return "inline asm needs its vectors"
    if not call.callee:
        return "the signature of an indirect call never changes"
    if not call.callee.startswith("llvm."):
        return "the signature of the function that it calls has a vector"
    row = row_of(call)
    return (row.stays if row else "") or "no scalar form of this intrinsic is known"
