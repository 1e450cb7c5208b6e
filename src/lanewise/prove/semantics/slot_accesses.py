"""Run the instructions that use a slot. Its value, and whether it is alive, are in the machine's state."""

from __future__ import annotations

from ...ir import Instruction
from ..terms.bits import not_
from ..terms.table import FALSE, TRUE, UNDEF
from .lanes import Lanes
from .machine import Machine
from .slots import FREEZE

VALUE, ALIVE = "value", "alive"
"""With a slot, these are its keys in the state."""
_TRUE_OF_MARKERS = (
    "nonnull",
    "noundef",
    "captures",
    "nounwind",
    "nofree",
    "nosync",
    "willreturn",
    "nocallback",
)


def use_slot(machine: Machine, instruction: Instruction, slot: Instruction, stored: Lanes) -> Lanes:
    opcode, alive = instruction.opcode, machine.state.get((ALIVE, slot))
    is_dead = not_(alive[0].bits) if alive else FALSE
    machine.model_named("!tbaa", f"!{FREEZE}")
    if opcode == "load":
        return [lane.poisoned(is_dead) for lane in machine.anew(machine.state[VALUE, slot])]
    if opcode == "store":
        machine.undefined_if(is_dead, "it writes to a dead alloca")
        machine.state = {
            **machine.state,
            (VALUE, slot): machine.freeze(stored) if instruction.flags else stored,
        }
        return []
    machine.model(each for each in machine.annotations if each.name in _TRUE_OF_MARKERS)
    starts = instruction.callee.startswith("llvm.lifetime.start")
    if opcode == "call" or machine.escapes.has_lifetime(slot):
        machine.set_state((ALIVE, slot), TRUE if starts else FALSE)
    elif any(each.opcode == "call" for each in machine.function.users(slot)):
        machine.set_state((ALIVE, slot), TRUE)
    if starts or opcode == "alloca":
        assert slot.form.element is not None
        scalars = machine.lane_types.scalars(slot.form.element)
        machine.state = {**machine.state, (VALUE, slot): [machine.any_lane(each, UNDEF) for each in scalars]}
    return []
