"""Volatile and atomic accesses, and fences. Each is an event, as a call is."""

from __future__ import annotations

from ...ir import Instruction
from ..limits import Undecided
from ..terms import contents
from ..terms.bits import and_, not_
from ..terms.table import FALSE, apply
from .annotations import ALIAS_METADATA, named
from .header_claims import HeaderClaims
from .lanes import Lanes
from .machine import ANSWER, MEMORY_AFTER, RUNNING
from .memory import PUBLIC, space_of


def special_access(claims: HeaderClaims, instruction: Instruction, operands: list[Lanes]) -> Lanes:
    memory, machine, form = claims.memory, claims.machine, instruction.form
    opcode, is_atomic = form.opcode, form.opcode not in ("load", "store") or form.flags != ("volatile",)
    align, manner, space, size = form.align, "", 0, 0
    found: Lanes = []
    if opcode != "fence":
        at = int(opcode == "store")
        type = form.type if opcode == "load" else form.operand_types[1 - at]
        space, layout = space_of(form.operand_types[at]), machine.lane_types.layout
        size = layout.store_size(type)
        is_aggregate = bool(type.parts and not type.lanes)
        manner = type.text if opcode == "atomicrmw" and type.scalar.bits else "by members" * is_aggregate
        align = align or (layout.align(type) if opcode in ("load", "store") else size)
        operands[at] = [machine.defined(operands[at][0], "the address")]
        (pointer,) = operands[at]
        private = [place.region != PUBLIC for place in memory.places(pointer, space)]
        memory.is_volatile = "volatile" in form.flags
        if opcode == "store":
            memory.store(pointer, space, type, operands[0], align)
        elif not (is_atomic or any(private)):
            # What a volatile load gives may depend on what was last written there.
            found = memory.load(pointer, space, type, align)
            if machine.world.unaliased or named(machine.annotations, *ALIAS_METADATA):
                machine.doubt("it may rest on noalias or on alias metadata", kinds=("loaded",))
        elif not any(private):
            memory.access(pointer, space, size, align, opcode != "load")
        memory.is_volatile = False
        if any(private):
            if not all(private):
                raise Undecided("a volatile access that may be to an alloca or not is not modelled")
            # Where an alloca lies is the compiler's choice, and nothing else writes to it.
            claims.at_special_access(FALSE)
            machine.event((opcode, size, "alloca"), operands[0] if at else [], None)
            return [] if at else memory.load(pointer, space, type, align)
    widths = tuple(map(machine.lane_types.width, machine.lane_types.scalars(form.type)))
    label = (opcode, form.flags, form.predicate, widths, manner, space, is_atomic and align < size)
    arguments = [lane for each in operands for lane in each] + found
    index = machine.event(label, arguments, memory.regions[PUBLIC] if is_atomic else None)
    # The LangRef lets a volatile store, alone among accesses, end the execution.
    stops = apply("never returns", 1, index) if opcode == "store" and "volatile" in form.flags else FALSE
    claims.at_special_access(stops)
    machine.set_state(RUNNING, and_(machine.state[RUNNING][0].bits, not_(stops)))
    if is_atomic:
        machine.doubt("the ordering of atomic accesses is not modelled")
        memory.forget(PUBLIC, contents.unknown_memory(MEMORY_AFTER, index))
    return machine.world.outside_value(ANSWER, form.type, index)
