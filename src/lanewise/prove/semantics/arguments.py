"""An argument as the function gets it, once its attributes have been applied."""

from __future__ import annotations

from ...ir import Argument
from ..terms.bits import zext
from ..terms.table import TRUE, const
from .annotations import named
from .behaviour import Footprint
from .constraints import constrain, constraints_at
from .lanes import Lanes, SmtLane
from .memory import PUBLIC, SmtMemory, space_of


def receive(memory: SmtMemory, argument: Argument, position: int, lanes: Lanes) -> Lanes:
    machine = memory.machine
    header, constraints = machine.header, constraints_at(machine.header, position)
    for each in named(header, "byval", position=position):
        if each.type is not None:
            aligns = [
                number
                for found in named(header, "align", position=position)
                for number in found.numbers or ()
            ]
            align = max(aligns, default=0) or machine.lane_types.layout.align(each.type)
            lanes = [_copy(memory, argument, lanes[0], machine.lane_types.size(each.type), align)]
    lanes = constrain(memory, lanes, argument.type, constraints, argument.ref)
    if not machine.side and named(header, "writable", position=position):
        # It is as if the function began by writing back what is there.
        sizes = [
            size
            for each in named(header, "dereferenceable", position=position)
            for size in each.numbers or ()
        ]
        sizes += [
            machine.lane_types.size(each.type)
            for each in named(header, "sret", position=position)
            if each.type
        ]
        for place in memory.places(lanes[0], space_of(argument.type)) if sizes else ():
            machine.behaviour.footprints.append(
                Footprint((None, PUBLIC), TRUE, place.position, const(64, max(sizes)), None)
            )
    return lanes


def _copy(memory: SmtMemory, argument: Argument, pointer: SmtLane, size: int, align: int) -> SmtLane:
    """A `byval` argument points to a copy, which is like an alloca."""
    space, extent = space_of(argument.type), const(pointer.bits.width, size)
    (source,) = memory.places(memory.machine.defined(pointer, argument.ref), space)
    before = memory.visible(memory.regions[PUBLIC], source)
    copy = memory.allocate(argument, extent, align, space, f"copy of {pointer.provenance}")
    memory.copy(memory.places(copy, space), zext(extent, 64), before, source.position)
    assert copy.provenance is not None
    memory.machine.copies[copy.provenance] = source.provenance
    return copy
