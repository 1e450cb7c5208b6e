"""Objects and accesses to them.

Each private alloca has contents of its own, addressed by offset, so its layout is no concern of the other
side. All else lies in one memory addressed by number, in which any two pointers may meet.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from ...ir import PointerType, Type, Value
from ..limits import Undecided
from ..terms import bounds, contents
from ..terms.bits import (
    add,
    and_,
    concat,
    eq,
    is_zero,
    ite,
    linear,
    not_,
    ones,
    or_,
    plus,
    sub,
    upper_bound,
    zext,
)
from ..terms.contents import PLANES, POISON, SmtByte
from ..terms.provenance import PRIVATE, PROVENANCE_BITS, SHARED_STACK, no_provenance, provenance_of_number
from ..terms.table import FALSE, PLACEMENT, TRUE, UNDEF, SmtTerm, Substitution, apply, const, variable
from .annotations import COPIES, Annotation
from .behaviour import Behaviour, Footprint
from .encoding import decode, encode, is_padding
from .lanes import Lanes, SmtLane, pick
from .machine import Machine
from .origins import Origins
from .world import AllocatedObject, flat_address

PUBLIC = "memory"
JUNK = "?the contents of an alloca before it is written"
STORED_UNDEF = "stored undef"
_MAX_CASES = 64


def region_of(home: AllocatedObject | None) -> str:
    if home is None or not home.is_private:
        return PUBLIC
    return f"{contents.MAYBE_UNDEF * home.may_hold_undef}alloca {home.provenance.value}"


class PointerCase(NamedTuple):
    """Where a pointer points when `condition` holds. `home` is None if only its provenance is known."""

    condition: SmtTerm
    provenance: SmtTerm
    address: SmtTerm
    home: AllocatedObject | None
    space: int

    @property
    def region(self) -> str:
        return region_of(self.home)

    @property
    def position(self) -> SmtTerm:
        """In the contents of its region."""
        if self.home and self.home.is_private:
            return zext(sub(self.address, self.home.base), 64)
        return flat_address(self.address, self.space)


class MemoryAccess(NamedTuple):
    guard: SmtTerm
    region: str
    position: SmtTerm
    size: SmtTerm
    writes: bool = False
    may_be_in_frame: bool = False
    is_private: bool = False
    place: PointerCase | None = None


class SmtMemory:
    def __init__(self, machine: Machine, holds_undef: bool) -> None:
        self.machine = machine
        self.holds_undef = holds_undef
        """Whether all memory holds undef. If not, only the allocas that `may_hold_undef` do."""
        self.regions: dict[str, SmtTerm] = {PUBLIC: machine.world.outside_memory(PUBLIC)}
        self.read_constant: Callable[[AllocatedObject, SmtTerm], SmtByte | None] = lambda home, offset: None
        self.accesses: list[MemoryAccess] = []
        """Those that the instruction has made."""
        self.log: list[MemoryAccess] = []
        """Those that all have made."""
        self.is_volatile = False
        """Whether the access being made is volatile, so that its address need not be that of memory."""
        self._freeable: set[SmtTerm] = set()
        """The provenances of the allocas that `llvm.stackrestore` may free."""
        self.origins = Origins(machine)
        self.frame: dict[Value, AllocatedObject] = {}
        """The latest object of each alloca and `byval` argument whose address escapes."""
        self.shares_frame = bool(
            machine.escapes.escaping_allocas
            or machine.function.type.variadic
            or any(each.name in COPIES for each in machine.header)
        )
        """Whether a pointer of unknown provenance, or a callee, could get at the stack frame."""

    def allocate(self, alloca: Value, size: SmtTerm, align: int, space: int, name: str = "") -> SmtLane:
        """The two sides know an alloca by its own name, and a `byval` copy by `name`."""
        machine, private = self.machine, not self.machine.escapes.escapes(alloca)
        is_named = (
            (private and not alloca.ref[1:].isdigit())
            or bool(name)
            or alloca.ref in machine.world.alloca_names
        )
        key = (name or alloca.stem * is_named, size, align * private, private)
        kind = PRIVATE if private else SHARED_STACK
        home = machine.place_object((key, machine.occurrence(key)), alloca.ref, kind, size, align, space)
        if machine.side and (not self.holds_undef or (machine.world.makes_up_undef and not private)):
            home.may_hold_undef |= alloca in machine.world.allocas_read_undef()
        if not private:
            home.sides += 1
            self.frame[alloca] = home
            self._freeable.update([home.provenance] * (alloca in machine.escapes.freed))
            if not is_named and machine.occurrence(("unnamed", size)) > 1:
                machine.doubt("which escaping allocas correspond is not known")
        marked = machine.escapes.has_lifetime(alloca)
        home.has_lifetime |= marked
        machine.set_state(home.provenance, const(1, not marked))
        self._clear(PointerCase(TRUE, home.provenance, home.base, home, space), "dead" if marked else "fresh")
        return home.pointer

    def mark_lifetime(self, pointer: SmtLane, space: int, starts: bool) -> None:
        machine = self.machine
        if pointer.poison is TRUE or pointer.bits.taint & UNDEF:
            return
        for place in self.places(pointer, space):
            home = place.home
            if home is None or not home.is_on_stack or place.address is not home.base:
                raise Undecided("a lifetime marker on something other than a whole alloca is not modelled")
            machine.set_state(home.provenance, ite(place.condition, const(1, starts), self.alive(home)))
            if starts or not home.is_private:
                self._clear(place, "fresh" if starts else "dead")

    def _clear(self, place: PointerCase, state: str) -> None:
        assert place.home is not None
        region, guard = place.region, and_(self.machine.path.guard, place.condition)
        if region == PUBLIC:
            junk = contents.unknown_memory(f"{JUNK} ({state})")
            size, start = zext(place.home.size, 64), place.position
            self.regions[region] = contents.copy(
                self.regions[region], guard, start, size, junk, start, self.classes(place)
            )
        else:
            junk = (
                contents.blank() if self.holds_undef else contents.unknown_memory(contents.DEFINED + region)
            )
            before = self.regions.get(region, junk)
            self.regions[region] = junk if before is junk else contents.replace(before, guard, junk)

    def classes(self, place: PointerCase) -> int | None:
        """Those of the access that the instruction makes there. In a private alloca there are none."""
        return self.origins.classes([place.provenance]) if place.region == PUBLIC else None

    def visible(self, stored: SmtTerm, place: PointerCase) -> SmtTerm:
        return self.machine.world.aliasing.visible(stored, self.classes(place))

    def alive(self, home: AllocatedObject) -> SmtTerm:
        found = self.machine.state.get(home.provenance)
        return found[0].bits if found else TRUE

    def places(self, pointer: SmtLane, space: int, when: SmtTerm = TRUE) -> list[PointerCase]:
        """Split a pointer over the known objects that it may point into."""
        assert pointer.provenance is not None
        found, pending = [], [(when, pointer.provenance, pointer.bits)]
        while pending:
            condition, provenance, address = pending.pop()
            if condition is FALSE:
                continue
            if provenance.op == "ite" and _has_known_case(provenance):
                test = provenance.args[0]
                pending.append((and_(condition, not_(test)), provenance.args[2], _case(address, test, 2)))
                pending.append((and_(condition, test), provenance.args[1], _case(address, test, 1)))
            else:
                home = self.machine.world.objects.get(provenance.value)
                found.append(
                    PointerCase(
                        condition, provenance, address, home if home and home.space == space else None, space
                    )
                )
            if len(found) + len(pending) > _MAX_CASES:
                raise Undecided("a pointer may point into too many objects")
        return found

    def pointer_from(self, address: SmtTerm) -> SmtLane:
        """The pointer that `inttoptr` makes."""
        if not address.taint & PLACEMENT:
            return SmtLane(address, FALSE, provenance_of_number(address))
        for home in self.machine.world.objects.values():
            if home.is_private and home.base.width == address.width:
                offset = sub(address, home.base)
                if address.op == home.base.op == "concat" and address.args[0] is home.base.args[0]:
                    offset = zext(concat(address.args[1:]), address.width)
                if upper_bound(offset, 6) <= home.size.value:
                    return SmtLane(add(home.base, offset), FALSE, home.provenance)
        raise Undecided("a pointer made from the address of an alloca may be outside it")

    def holds(self, place: PointerCase, size: SmtTerm, offset: int = 0) -> SmtTerm:
        """Whether `size` bytes at an offset from a place are in its object."""
        home, address = place.home, plus(place.address, offset)
        if home is None and place.provenance.value in (0, no_provenance().value):
            return and_(is_zero(address), is_zero(size))
        known = FALSE if home is None else bounds.within(sub(address, home.base), size, home.size)
        if known is TRUE or (home and not home.is_open):
            return known
        null_is_valid = self.machine.null_is_valid or place.space != 0
        return or_(known, bounds.inside(place.provenance, address, size, place.space, null_is_valid))

    def in_bounds(self, pointer: SmtLane, space: int, offset: int, size: int) -> SmtTerm:
        extent = const(pointer.bits.width, size)
        return or_(*[and_(p.condition, self.holds(p, extent, offset)) for p in self.places(pointer, space)])

    def access(
        self,
        pointer: SmtLane,
        space: int,
        size: SmtTerm | int,
        align: int,
        writes: bool,
        when: SmtTerm = TRUE,
    ) -> list[PointerCase]:
        """Check an access that is made if `when` holds."""
        machine, width = self.machine, pointer.bits.width
        if width > 64 or width != machine.lane_types.layout.index_bits(space):
            raise Undecided(f"pointers of address space {space} are not modelled")
        pointer = machine.defined(pointer, "the address", when)
        extent = const(width, size) if isinstance(size, int) else zext(size, width)
        verb = "writes" if writes else "reads"
        places = self.places(pointer, space, when)
        for place in places:
            condition, home = place.condition, place.home
            if home or not self.is_volatile:
                outside = not_(self.holds(place, extent))
                machine.undefined_if(and_(condition, outside), f"it {verb} out of bounds")
                machine.undefined_if(
                    and_(condition, self.is_freed(place)), f"it {verb} an object that was freed"
                )
            self.require_alignment(place.address, align, condition)
            if home and writes and home.is_constant:
                machine.undefined_if(condition, "it writes to a constant")
            if writes:
                machine.undefined_if(and_(condition, self._is_dead(place)), "it writes to a dead alloca")
            self._record_access(place, zext(extent, 64), writes)
        return places

    def _is_dead(self, place: PointerCase) -> SmtTerm:
        homes = [place.home] if place.home else self.machine.world.shared_allocas
        return or_(*[and_(eq(place.provenance, each.provenance), not_(self.alive(each))) for each in homes])

    def is_freed(self, place: PointerCase) -> SmtTerm:
        events, lasts = self.machine.events, place.home and place.provenance not in self._freeable
        return FALSE if lasts or events.value == 0 else not_(apply("alive", 1, events, place.provenance))

    def require_alignment(self, address: SmtTerm, align: int, when: SmtTerm) -> None:
        misaligned = and_(when, not_(bounds.aligned(address, align)))
        self.machine.undefined_if(misaligned, f"the address is not aligned to {align}")

    def _record_access(self, place: PointerCase, size: SmtTerm, writes: bool) -> None:
        machine, home, position = self.machine, place.home, place.position
        assert machine.instruction is not None
        guard = and_(machine.guard, place.condition)
        in_frame = home.is_on_stack if home else self.shares_frame
        self.accesses.append(
            MemoryAccess(guard, place.region, position, size, writes, in_frame, place.region != PUBLIC, place)
        )
        self.log.append(self.accesses[-1])
        if home and (home.is_on_stack or home.is_constant):
            return
        if writes:
            machine.behaviour.footprints.append(
                Footprint((None, PUBLIC), guard, position, size, machine.instruction)
            )
        if machine.world.unaliased:
            # Under `noalias`, it matters which pointer a byte is reached through.
            guard = and_(guard, eq(place.provenance, variable("probe of the provenance", PROVENANCE_BITS)))
            label = Annotation("noalias"), PUBLIC
            machine.behaviour.footprints.append(Footprint(label, guard, position, size, machine.instruction))

    def read(self, places: list[PointerCase], count: int, provenances: bool = False) -> list[SmtByte]:
        """Bytes as one use sees them. Their provenances are read only if asked for."""
        result: list[SmtByte] = []
        for place in reversed(places):
            found = self._read_place(place, count, provenances)
            result = [
                SmtByte(*map(ite, [place.condition] * 3, x, y)) for x, y in zip(found, result, strict=False)
            ] or found
        if any(plane.taint & UNDEF for byte in result for plane in byte):
            again = self.machine.chooser()
            result = [SmtByte(*map(again, byte)) for byte in result]
        return result or [SmtByte(const(8, 0), const(8, 0), no_provenance())] * count

    def _read_place(self, place: PointerCase, count: int, provenances: bool) -> list[SmtByte]:
        machine, home, start = self.machine, place.home, place.position
        given = machine.given
        stored = self.visible(self.regions.get(place.region, contents.blank()), place)
        dead = not_(self.alive(home)) if home else FALSE
        guide = machine.guide if place.region == PUBLIC else None
        fully = place.region != PUBLIC and (self.holds_undef or bool(home and home.may_hold_undef))
        is_made_up = place.region == PUBLIC and self.may_hold_undef(home)
        found = []
        for at in range(count):
            byte = None
            if home and home.is_constant:
                byte = self.read_constant(home, plus(sub(place.address, home.base), at))
            if byte is None:
                position = plus(start, at)
                choice = machine.choose("blank", 8, position, taint=UNDEF) if fully or is_made_up else None
                read = partial(
                    contents.read,
                    stored,
                    position,
                    PLANES[: 2 + provenances],
                    given,
                    fully,
                    choice if fully else None,
                )
                planes = read()
                if guide and planes[0].op in ("read", "ite") and not guide.is_shared(planes[0]):
                    planes = read(guide.apart(machine.path.guard))
                if choice and is_made_up:
                    planes[0] = contents.maybe_undef(planes[0], position, choice)
                byte = SmtByte(planes[0], planes[1], planes[2] if provenances else no_provenance())
            found.append(byte if dead is FALSE else byte._replace(poison=ite(dead, ones(8), byte.poison)))
        return found

    def may_hold_undef(self, home: AllocatedObject | None) -> bool:
        """Of an object; or with None, of any that the instruction's operands may point into."""
        instruction, escapes = self.machine.instruction, self.machine.escapes
        if home or instruction is None:
            return bool(home and home.may_hold_undef)
        return any(
            each.may_hold_undef and escapes.may_access(instruction, instruction.operands, root)
            for root, each in self.frame.items()
        )

    def _settled(self, data: Sequence[SmtByte], place: PointerCase) -> list[SmtByte]:
        """Bytes with their undef chosen once, at the store."""
        kept, where = [], place.position
        settle = Substitution(UNDEF, lambda choice: self.machine.settle(STORED_UNDEF, choice, where))
        for at, byte in enumerate(data):
            where = plus(place.position, at)
            kept.append(SmtByte(*map(settle, byte)))
        return kept

    def write(self, places: list[PointerCase], data: Sequence[SmtByte]) -> None:
        is_kept = self.holds_undef or all(contents.MAYBE_UNDEF in place.region for place in places)
        if not is_kept and any(plane.taint & UNDEF for byte in data for plane in byte):
            data = self._settled(data, min(places, key=lambda place: place.region != PUBLIC))
        for place in places:
            guard, start = and_(self.machine.path.guard, place.condition), place.position
            stored, classes = self.regions.get(place.region, contents.blank()), self.classes(place)
            for at, byte in enumerate(data):
                stored = contents.write(stored, guard, plus(start, at), byte, classes)
            self.regions[place.region] = stored

    def copy(
        self, places: list[PointerCase], size: SmtTerm, source: SmtTerm, start: SmtTerm, when: SmtTerm = TRUE
    ) -> None:
        """Write a run of any length from other contents."""
        for place in places:
            guard = and_(self.machine.path.guard, place.condition, when)
            stored = self.regions.get(place.region, contents.blank())
            self.regions[place.region] = contents.copy(
                stored, guard, place.position, size, source, start, self.classes(place)
            )

    def forget(self, region: str, after: SmtTerm, classes: int | None = None) -> None:
        """Let unknown code replace all of a region that accesses of some classes can reach."""
        self.regions[region] = contents.replace(self.regions[region], self.machine.path.guard, after, classes)

    def load(self, pointer: SmtLane, space: int, type: Type, align: int, when: SmtTerm = TRUE) -> Lanes:
        lane_types = self.machine.lane_types
        scalars, size = lane_types.scalars(type), lane_types.layout.store_size(type)
        places = self.access(pointer, space, size, align, False, when) if size else []
        provenances = any(isinstance(scalar, PointerType) for scalar in scalars)
        cases = []
        for data in [self.read([place], size, provenances) for place in places] or [self.read([], size)]:
            cases.append(
                [
                    lane
                    for at, piece in lane_types.pieces(type)
                    for lane in decode(self.machine, data, at, piece)
                ]
            )
        lanes = cases.pop()
        for place, case in reversed(list(zip(places, cases, strict=False))):
            lanes = [pick(place.condition, x, y) for x, y in zip(case, lanes, strict=True)]
        return lanes

    def store(
        self, pointer: SmtLane, space: int, type: Type, lanes: Lanes, align: int, when: SmtTerm = TRUE
    ) -> None:
        size = self.machine.lane_types.layout.store_size(type)
        if size:
            places, data = (
                self.access(pointer, space, size, align, True, when),
                encode(self.machine, lanes, type),
            )
            for place in places if type.parts and not type.lanes else ():
                for at, byte in enumerate(data):
                    if is_padding(byte.bits):
                        position = plus(place.position, at)
                        (old,) = contents.read(
                            self.regions.get(place.region, contents.blank()), position, [POISON]
                        )
                        self.machine.doubt("poison under padding is not modelled", not_(is_zero(old)))
            self.write(places, data)


def check_stored_undef(source: Behaviour, target: Behaviour) -> None:
    """Where memory holds no undef, a store of one chooses a value. That is sound only if both sides store
    it."""
    places = {each.detail[:-1] for each in source.choices if each.detail[0] == STORED_UNDEF}
    if not all(each.detail[:-1] in places for each in target.choices if each.detail[0] == STORED_UNDEF):
        raise Undecided("the target stores an undef where the source does not")


def space_of(type: Type) -> int:
    scalar = type.scalar
    if not isinstance(scalar, PointerType):
        raise Undecided(f"{type} is used as a pointer")
    return scalar.address_space


def _has_known_case(provenance: SmtTerm) -> bool:
    seen, pending = set(), [provenance]
    while pending:
        term = pending.pop()
        if term.value >= 0:
            return True
        if term.op == "ite" and term not in seen:
            seen.add(term)
            pending += term.args[1:]
    return False


def _case(address: SmtTerm, test: SmtTerm, arm: int) -> SmtTerm:
    """An address where `test` is known: true for arm 1, false for arm 2."""
    if address.op == "sum":
        parts = [_case(part, test, arm) if part.op == "ite" else part for part in address.args]
        return linear(address.width, zip(parts, address.detail[0], strict=True), address.detail[1])
    return address.args[arm] if address.op == "ite" and address.args[0] is test else address
