"""Value numbering within a block, with loads taken from earlier accesses."""

from __future__ import annotations

from ...analysis.effects import is_limited_load
from ...analysis.pointers import Pointers
from ...ir import Builder, Constant, Instruction, IntType
from ...ir.folding import fold
from ...ir.names import split_intrinsic_name
from .facts import ARITHMETIC, RangeFacts
from .selects import as_select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Block, DataLayout, Form, Function, Type, Value


class Sweep:
    __slots__ = (
        "function",
        "replaced",
        "builder",
        "facts",
        "_pointers",
        "_only_new",
        "_pins_selects",
        "_numbered",
        "_memory",
        "_bases",
        "_kinds",
    )

    def __init__(self, function: Function, layout: DataLayout, only_new: bool, pins_selects: bool) -> None:
        self.function = function
        self.replaced: dict[Value, Value] = {}
        self.builder = Builder(function.module)
        self.facts = RangeFacts(self.builder)
        self._pointers = Pointers(function, layout)
        self._only_new = only_new
        self._pins_selects = pins_selects
        self._numbered: dict[tuple[object, Value, Value, Value], Value] = {}
        self._memory: dict[tuple[Value, int, Type], Value] = {}
        self._kinds: dict[object, Form] = {}
        self._bases: dict[str, str] = {}

    def visit(self, block: Block) -> None:
        out: list[Instruction] = []
        self._numbered, self._memory, self.builder.out = {}, {}, out
        replaced, count = self.replaced, len(self.replaced)
        for instruction in block.instructions:
            if instruction.is_new or not self._only_new:
                if replaced and any(each in replaced for each in instruction.inputs):
                    instruction.set_inputs([replaced.get(each, each) for each in instruction.inputs])
                found = self._simpler(instruction)
                if found is not None:
                    replaced[instruction] = found
            elif self._memory and not _leaves_memory(instruction):
                self._memory = {}
            out.append(instruction)
        if len(replaced) > count:
            self.function.rewriter.set_instructions(block, out)

    def _simpler(self, instruction: Instruction) -> Value | None:
        opcode = instruction.outline.opcode
        if opcode == "call":
            opcode = self._base(instruction.outline.callee)
        if not (instruction.outline.computes or opcode in ARITHMETIC):
            return None if opcode in ("debug", "phi") else self._access(instruction)
        form, inputs = instruction.form, instruction.inputs
        if len(inputs) > 3:
            return None
        key = (self._kind(form), inputs[0], inputs[len(inputs) // 2], inputs[-1])
        found = self._numbered.get(key) or fold(form, inputs)
        if found is None and isinstance(form.type, IntType) and form.type.bits <= 64:
            self.builder.attachments = instruction.location
            found = self.facts.simpler(instruction, opcode)
            if found is None and self._pins_selects:
                found = as_select(self.builder, self.facts, instruction, opcode)
                found = None if found is None else self.facts.copy(instruction, found)
        if not (instruction.has_metadata and instruction.attachments_without(("dbg", "unpredictable"))):
            self._numbered[key] = found or instruction
        return found

    def _kind(self, form: Form) -> Form:
        """One of the forms that say the same."""
        found = self._kinds.get(form)
        if found is None:
            site = form.call
            key = (
                form.opcode,
                form.type,
                form.flags,
                form.predicate,
                form.element,
                form.indices,
                len(form.operand_types),
            )
            marks = site and (
                form.callee,
                site.result_attributes,
                site.attributes,
                site.argument_attributes,
                site.bundles,
            )
            found = self._kinds[form] = self._kinds.setdefault((key, marks), form)
        return found

    def _base(self, callee: str) -> str:
        if callee not in self._bases:
            self._bases[callee] = split_intrinsic_name(callee)[0]
        return self._bases[callee]

    def _access(self, access: Instruction) -> Value | None:
        """Whatever may write memory makes all but its own value unknown."""
        opcode = access.outline.opcode
        if opcode not in ("load", "store") or not access.form.is_simple_access:
            self._memory = {}
            return None
        start, offset = self._pointers.start_of(access.inputs[-1])
        if opcode == "store":
            stored = access.inputs[0]
            self._memory = {} if isinstance(stored, Constant) else {(start, offset, stored.type): stored}
            return None
        found = self._memory.setdefault((start, offset, access.type), access)
        # Its metadata may make the earlier load poison where this one is not.
        is_alike = not (isinstance(found, Instruction) and is_limited_load(found))
        return found if found is not access and is_alike else None


def _leaves_memory(instruction: Instruction) -> bool:
    """After an atomic load, what another thread has stored may be seen."""
    if instruction.opcode == "load":
        return instruction.form.is_simple_access
    return instruction.outline.computes or instruction.opcode == "debug"
