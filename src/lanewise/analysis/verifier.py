"""Decode everything, and check types, block structure, PHIs and dominance."""

from __future__ import annotations

from ..ir import VOID, Argument, Block, Constant, DebugInfo, Instruction, Int, Poison, Undef
from ..ir.opcodes import PADS
from ..ir.types import compatible
from .control_flow import Dominators, predecessors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Module, Value


def verify_module(module: Module) -> None:
    """Raise InputError at the first fault."""
    module.read_everything()
    debug = DebugInfo(module)
    for function in module.functions:
        _Verifier(function, debug).run()


def verify_changed(module: Module) -> None:
    """As `verify_module`, for only the functions that have been edited."""
    debug = DebugInfo(module)
    for function in module.functions:
        if function.body_changed and function.is_read:
            _Verifier(function, debug).run()
    for function in module.declarations:
        if function.changed and function.linkage not in ("external", "extern_weak"):
            raise function.error(None, f"{function.ref} is {function.linkage}, so it needs a body")


class _Verifier:
    __slots__ = ("function", "debug", "sources", "dominators", "position", "arguments")

    def __init__(self, function: Function, debug: DebugInfo) -> None:
        self.function = function
        self.debug = debug
        self.position = {instruction: index for index, instruction in enumerate(function.instructions)}
        self.arguments = set(function.arguments)
        blocks = set(function.blocks)
        for block in function.blocks:
            self._check_structure(block, blocks)
        self.sources = predecessors(function)
        self.dominators = Dominators(function)

    def run(self) -> None:
        entry = self.function.blocks[0]
        if self.sources[entry]:
            raise self.function.error(
                self.sources[entry][0].terminator, "no branch may go to the entry block"
            )
        for block in self.function.blocks:
            for instruction in block.instructions:
                self._check(instruction, block)

    def _check_structure(self, block: Block, blocks: set[Block]) -> None:
        instructions = block.instructions
        if not instructions or not instructions[-1].is_terminator:
            raise self.function.error(block, f"the block {block.ref} has no terminator")
        previous = "phi"
        for instruction in instructions:
            opcode = instruction.opcode
            if (opcode == "phi" or opcode in PADS) and previous != "phi":
                raise self.function.error(instruction, f"only PHIs may come before a {opcode} in its block")
            if instruction.is_terminator and instruction is not instructions[-1]:
                raise self.function.error(instruction, "a terminator must be last in its block")
            if any(isinstance(value, Block) and value not in blocks for value in instruction.inputs):
                raise self.function.error(instruction, "this names a block that is not in the function")
            previous = opcode

    def _check(self, instruction: Instruction, block: Block) -> None:
        form, operands = instruction.form, instruction.inputs
        for value in operands:
            if (
                isinstance(value, (Instruction, Argument))
                and value not in self.position
                and value not in self.arguments
            ):
                raise self.function.error(instruction, f"{value.ref} is not in the function")
        if form.opcode == "debug":
            self.debug.record(instruction)
            return
        instruction.check_operands(form, operands)
        if form.opcode == "phi":
            self._check_phi(instruction, block)
            return
        problem = self._problem(instruction)
        if problem:
            raise self.function.error(instruction, problem)
        # Metadata may name a value anywhere.
        wrapped = form.call.argument_attributes if form.call else ()
        for index, value in enumerate(operands):
            if not (0 < index <= len(wrapped) and "metadata" in wrapped[index - 1]) and not self._reaches(
                value, block, instruction
            ):
                raise self._undominated(instruction, value)

    def _problem(self, instruction: Instruction) -> str:
        opcode, operands = instruction.opcode, instruction.operands
        if opcode == "ret":
            returned, declared = operands[0].type if operands else VOID, self.function.type.result
            if not compatible(returned, declared):
                return f"this returns {returned} from a function that returns {declared}"
        elif opcode == "switch" and len(set(operands[2::2])) < len(operands[2::2]):
            return "a switch has the same case twice"
        elif opcode == "shufflevector":
            mask, limit = operands[2], 2 * operands[0].type.lanes
            if limit and not _is_shuffle_mask(mask, limit):
                return f"a shuffle's mask must hold lane numbers below {limit}"
        return ""

    def _check_phi(self, phi: Instruction, block: Block) -> None:
        incoming: dict[Value, Value] = {}
        edges: dict[Value, int] = {}
        for source in self.sources[block]:
            edges[source] = edges.get(source, 0) + 1
        for value, label in zip(phi.inputs[::2], phi.inputs[1::2], strict=True):
            edges[label] = edges.get(label, 0) - 1
            earlier = incoming.setdefault(label, value)
            if earlier is not value and not (isinstance(value, Constant) and earlier.ref == value.ref):
                raise self.function.error(phi, f"this PHI has two different values for {label.ref}")
            on_own_edge = (
                isinstance(label, Block) and value is label.terminator and _is_defined_on(value, block)
            )
            if isinstance(label, Block) and not on_own_edge and not self._reaches(value, label, None):
                raise self._undominated(phi, value)
        for label, count in edges.items():
            if count:
                amount = "too few" if count > 0 else "too many"
                raise self.function.error(phi, f"this PHI has {amount} entries for {label.ref}")

    def _reaches(self, value: Value, block: Block, user: Instruction | None) -> bool:
        """Whether `value` is defined on every path to `user`, or else to the end of `block`."""
        if (
            not isinstance(value, Instruction)
            or value.block is None
            or not self.dominators.is_reachable(block)
        ):
            return True
        dominates, home = self.dominators.dominates, value.block
        if value.opcode == "invoke":
            normal = home.successors[0]
            others = [source for source in self.sources[normal] if not dominates(normal, source)]
            return others == [home] and dominates(normal, block)
        if home is block:
            return user is None or self.position[value] < self.position[user]
        return dominates(home, block)

    def _undominated(self, user: Instruction, value: Value) -> Exception:
        message = f"{value.ref} is not defined on every path to this use"
        return self.function.error(user, message, value.ref)


def _is_shuffle_mask(mask: Value, limit: int) -> bool:
    lanes = mask.members() if isinstance(mask, Constant) else None
    return lanes is not None and all(
        isinstance(lane, (Undef, Poison)) or (isinstance(lane, Int) and lane.value < limit) for lane in lanes
    )


def _is_defined_on(terminator: Value, successor: Block) -> bool:
    """Whether a terminator's result exists on its edge to `successor`."""
    if not isinstance(terminator, Instruction) or terminator.opcode != "invoke":
        return True
    return terminator.inputs[-2] is successor
