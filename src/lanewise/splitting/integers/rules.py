"""What each instruction on an odd integer becomes. Poison-generating flags are dropped, which refines."""

from __future__ import annotations

from ...intrinsics.steadiness import NO_UNDEF, may_be_undef
from ...ir import I32, LABEL, Form, integer
from ...ir.opcodes import DIVISIONS
from ..table import NO_ROOM, has_room
from .arithmetic import LimbArithmetic
from .memory import split_access

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...ir import Instruction, Type, Value
    from .limbs import LimbTable

_SHIFTS = ("shl", "lshr", "ashr")
_WITH_INDEX = ("getelementptr", "alloca", "extractelement", "insertelement", "inttoptr", "uitofp", "sitofp")
_SIGNED = ("sext", "sdiv", "srem", "getelementptr", "sitofp")


class LimbRules:
    """An instruction with no rule stays, as a call does, and the table joins and cuts limbs around it."""

    __slots__ = ("table", "limbs", "leave", "_settled")

    def __init__(self, table: LimbTable, leave: Callable[[Instruction, str], None]) -> None:
        self.table = table
        self.limbs = table.limbs
        self.leave = leave
        self._settled: set[Value] = set()
        """Old values that were computed from frozen limbs, and so are not undef."""

    def visit(self, instruction: Instruction) -> None:
        opcode, is_single = instruction.opcode, self.limbs.count(instruction.type) == 1
        if opcode in ("and", "or", "xor", "freeze", "select"):
            self._limb_by_limb(instruction)
        elif opcode in ("add", "sub", "mul", "icmp", *_SHIFTS):
            self._arithmetic(instruction)
        elif opcode in ("trunc", "zext", "sext") and not instruction.type.lanes:
            self._resize(instruction)
        elif opcode in DIVISIONS and is_single and self.limbs.is_odd(instruction.type):
            self._divide(instruction)
        elif opcode == "phi":
            self._phi(instruction)
        elif opcode == "switch":
            self._switch(instruction)
        elif opcode in ("load", "store"):
            if reason := split_access(self.table, instruction):
                self.leave(instruction, reason)
        elif opcode == "ptrtoint" or (opcode in ("fptoui", "fptosi") and is_single):
            self._convert(instruction)
        elif opcode in _WITH_INDEX:
            self._narrow_operands(instruction)

    def _start(self, instruction: Instruction) -> LimbArithmetic:
        return LimbArithmetic(self.table.replace(instruction), instruction.stem)

    def _steady(self, value: Value) -> list[Value]:
        """Limbs that may be used twice. The old value is asked, since a new PHI may have no entries yet."""
        parts, is_assumed = self.table.parts(value), NO_UNDEF in self.table.function.module.answers
        if value in self._settled or not may_be_undef(value, is_assumed):
            return parts
        frozen = {each: self.table.builder.frozen(each) for each in dict.fromkeys(parts)}
        return [frozen[each] for each in parts]

    def _limb_by_limb(self, instruction: Instruction) -> None:
        table, operands, opcode = self.table, instruction.operands, instruction.opcode
        code = self._start(instruction)
        builder, name = code.builder, code.name
        if opcode == "freeze":
            # The limbs of poison may have any bits.
            parts = [builder.frozen(each) for each in table.parts(operands[0])]
            table.define(instruction, code.cleared(parts, instruction.type.bits))
            return
        pairs = list(zip(table.parts(operands[-2]), table.parts(operands[-1]), strict=True))
        if opcode == "select":
            (condition,) = self._steady(operands[0]) if len(pairs) > 1 else table.parts(operands[0])
            table.define(instruction, [builder.select(condition, *pair, name) for pair in pairs])
        else:
            table.define(instruction, [builder.binary(opcode, *pair, name) for pair in pairs])

    def _arithmetic(self, instruction: Instruction) -> None:
        code, opcode, operands = self._start(instruction), instruction.opcode, instruction.operands
        bits, predicate = operands[0].type.bits, instruction.form.predicate
        uses_once = self.limbs.count(operands[0].type) == 1 or predicate in ("eq", "ne")
        left, right = [self.table.parts(each) if uses_once else self._steady(each) for each in operands]
        if opcode == "icmp":
            made = [code.compared(predicate, left, right, bits)]
        elif opcode in _SHIFTS:
            made = code.shifted(opcode, left, right[0], bits)
        else:
            made = code.product(left, right, bits) if opcode == "mul" else code.sum(opcode, left, right, bits)
        self.table.define(instruction, made)
        self._settled.update([] if uses_once else [instruction])

    def _resize(self, cast: Instruction) -> None:
        code, value, signed = self._start(cast), cast.operands[0], cast.opcode == "sext"
        types = self.limbs.types(cast.type)
        parts = self._steady(value) if signed and len(types) > 1 else self.table.parts(value)
        self.table.define(cast, code.resized(parts, value.type.bits, types, cast.type.bits, signed))

    def _only_limb(self, code: LimbArithmetic, value: Value, signed: bool) -> Value:
        """The first limb, extended if it is the only one."""
        parts = self.table.parts(value)
        return (code.extended(parts, value.type.bits) if signed else parts)[0]

    def _divide(self, division: Instruction) -> None:
        code, signed = self._start(division), division.opcode in _SIGNED
        left, right = [self._only_limb(code, each, signed) for each in division.operands]
        made = [code.builder.binary(division.opcode, left, right, code.name)]
        self.table.define(division, code.cleared(made, division.type.bits) if signed else made)

    def _phi(self, phi: Instruction) -> None:
        if not has_room(phi):
            self.leave(phi, NO_ROOM)
        elif phi.inputs:
            types, count = self.limbs.types(phi.type), len(phi.inputs) // 2
            forms = [Form("phi", (types[0], LABEL) * count, types[0])] * len(types)
            names = [f"{phi.stem}.{at}" for at in range(len(types))]
            self.table.define(phi, self.table.split_phi(phi, forms, names))

    def _switch(self, switch: Instruction) -> None:
        """On several limbs, the switch is on the number of the case that matches. No edge changes."""
        table, operands = self.table, list(switch.operands)
        code, parts = self._start(switch), table.parts(operands[0])
        chosen = parts[0] if len(parts) == 1 else integer(I32, 0)
        for number, at in enumerate(range(2, len(operands), 2), 1):
            case = table.parts(operands[at])
            operands[at] = case[0] if len(parts) == 1 else integer(I32, number)
            if len(parts) > 1:
                matches = code.compared("eq", parts, case, operands[0].type.bits)
                chosen = code.builder.select(matches, operands[at], chosen, "case")
        operands[0] = chosen
        table.effects.append(self._with_operands(switch, operands, switch.type))

    def _with_operands(self, old: Instruction, operands: list[Value], type: Type) -> Instruction:
        form = old.form.changed(operand_types=tuple([each.type for each in operands]), type=type)
        new = self.table.builder.emit(form, operands, old.stem)
        new.set_attachments(old.attachments_without(()))
        return new

    def _holds_address(self, pointer: Type) -> bool:
        """Whether one limb has all the bits of a pointer."""
        layout = self.table.function.module.layout
        return layout is not None and layout.bits(pointer.scalar) <= self.limbs.widest.bits

    def _convert(self, cast: Instruction) -> None:
        """The result is made in its first limb. A float that does not fit it gives poison."""
        types, value = self.limbs.types(cast.type), cast.operands[0]
        if len(types) > 1 and not self._holds_address(value.type):
            self.leave(cast, "a pointer does not fit the consumer's widest integer")
            return
        code = self._start(cast)
        first = code.builder.cast(cast.opcode, self.table.scalar(value), types[0], code.name)
        self.table.define(cast, code.resized([first], types[0].bits, types, cast.type.bits, False))

    def _narrow_operands(self, user: Instruction) -> None:
        """These extend or truncate an integer themselves, so its first limb will do if that loses nothing."""
        opcode, operands = user.opcode, user.operands
        places = [at for at, each in enumerate(operands) if self.limbs.is_odd(each.type)]
        if self.limbs.is_odd(user.type) or (opcode == "insertelement" and 1 in places):
            return
        # An index past a vector's end gives poison, so its upper limbs do not matter.
        is_low_enough = opcode.endswith("element") or (
            not opcode.endswith("fp") and self._holds_address(user.type)
        )
        if not is_low_enough and any(self.limbs.count(operands[at].type) > 1 for at in places):
            return
        code, narrowed = self._start(user), list(operands)
        for at in places:
            narrowed[at] = self._only_limb(code, operands[at], opcode in _SIGNED)
        self.table.define(user, [self._with_operands(user, narrowed, user.type)])
