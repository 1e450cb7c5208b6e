"""A PHI that only saves a load: it holds what the next iteration would find in memory.

At the top of an iteration it is then described as that read. Each arrival there must show it to be so.
"""

from __future__ import annotations

from typing import NamedTuple

from ...ir import FloatType, Instruction, IntType, PointerType, Type
from ..semantics.encoding import decode
from ..semantics.lanes import Lanes, SmtLane
from ..semantics.machine import Machine
from ..semantics.memory import PUBLIC
from ..terms import contents
from ..terms.bits import plus, sub
from ..terms.contents import PLANES, SmtByte
from ..terms.paths import Given
from ..terms.table import CHOICE, Replacement, SmtTerm
from .iterations import Carried, Probe, is_invariant

_MAX_ACCESSES = 64


class CachedLoad(NamedTuple):
    type: Type
    address: SmtTerm
    tops: list[SmtTerm]
    """The variables that stand for the carried lanes in the address."""

    def read(self, machine: Machine, lanes: Lanes, stored: SmtTerm, guard: SmtTerm) -> SmtLane:
        """For the iteration that starts with some lanes and some memory."""
        address = Replacement({old: new.bits for old, new in zip(self.tops, lanes, strict=True)})(
            self.address
        )
        return _read(machine, self.type, stored, address, guard)


def cached_loads(machine: Machine, carried: list[Carried], probe: Probe) -> dict[int, CachedLoad]:
    """By lane, those that an iteration leaves equal to the bytes of one of its accesses."""
    rows = list(zip(probe.top, probe.back, probe.steps, strict=True))
    places = [each.position for each in probe.accesses[-_MAX_ACCESSES:] if each.region == PUBLIC]
    found: dict[int, tuple[Type, SmtTerm]] = {}
    for at, (old, new, step) in enumerate(rows):
        phi = carried[at].key
        if isinstance(phi, Instruction) and _is_scalar(phi.type) and step is None:
            for place in places if not (old.taint & CHOICE or new.bits.width % 8) else ():
                if _read(machine, phi.type, probe.memory, place, probe.guard).bits is new.bits:
                    found[at] = phi.type, place
    if not found or any(old.bits.op != "var" for old in probe.top):
        return {}
    rows = [each for at, each in enumerate(rows) if at not in found]
    earlier = Replacement(
        {new.bits: old.bits for old, new, step in rows if not step and new.bits.value < 0}
        | {old.bits: sub(old.bits, step) for old, _, step in rows if step}
    )
    others, tops = {old.bits for old, _, _ in rows}, [each.bits for each in probe.top]
    loads = {at: CachedLoad(type, earlier(place), tops) for at, (type, place) in found.items()}
    return {at: each for at, each in loads.items() if is_invariant(each.address, probe.number, but=others)}


def _is_scalar(type: Type) -> bool:
    return isinstance(type, (IntType, FloatType, PointerType))


def _read(machine: Machine, type: Type, stored: SmtTerm, address: SmtTerm, guard: SmtTerm) -> SmtLane:
    given, size = Given(guard), machine.lane_types.layout.store_size(type)
    data = [SmtByte(*contents.read(stored, plus(address, at), PLANES, given)) for at in range(size)]
    return decode(machine, data, 0, type)[0]
