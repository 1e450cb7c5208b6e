"""What the two sides of a proof share: the arguments, and the objects whose address and size are known."""

from __future__ import annotations

from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from ...assumptions import NO_POISON
from ...ir import Argument, Function, Instruction, PointerType, Type, Value
from ..limits import Undecided
from ..terms.bits import add, and_, concat, eq, is_zero, ne, not_, or_, sub, ule, ult, zext
from ..terms.bounds import aligned, limits
from ..terms.contents import DEFINED, unknown_memory
from ..terms.provenance import PRIVATE, PROVENANCE_BITS, SHARED_STACK
from ..terms.table import FALSE, PLACEMENT, TRUE, SmtTerm, apply, const, variable, walk
from .aliasing import Aliasing
from .annotations import ALIAS_METADATA, named
from .behaviour import Doubt
from .callees import Callees
from .escapes import Escapes
from .lanes import Lanes, LaneTypes, SmtLane
from .memory_effects import ADDRESS, ANY_CAPTURE
from .pair import ModulePair
from .scratch import scratch_loads
from .signatures import regroup
from .unwritten import allocas_read_undef

_MAX_OBJECTS = 48


@dataclass
class AllocatedObject:
    """A global, a function or an alloca."""

    name: str
    provenance: SmtTerm
    base: SmtTerm
    size: SmtTerm
    align: int
    space: int
    is_open: bool = False
    """Whether it may be larger, as a global defined elsewhere may."""
    is_constant: bool = False
    is_code: bool = False
    is_unnamed: bool = False
    """Whether its address means nothing, so that a constant may be merged with another."""
    is_local: bool = False
    """Whether it is a global that only its module can name, so that an optimiser sees all its uses."""
    has_lifetime: bool = False
    """Whether markers limit its life, so that another alloca may have its place."""
    may_hold_undef: bool = False
    """Of an alloca: whether undef that is read from it must be made up, as its contents cannot show that."""
    sides: int = 0
    """Of an alloca whose address escapes: how many of the two functions have it."""

    @property
    def is_private(self) -> bool:
        return self.provenance.value >= PRIVATE

    @property
    def is_on_stack(self) -> bool:
        return self.provenance.value >= SHARED_STACK

    def may_merge_with(self, other: AllocatedObject) -> bool:
        is_alike = (self.is_constant and other.is_constant) or (self.is_code and other.is_code)
        return is_alike and (self.is_unnamed or other.is_unnamed)

    @property
    def pointer(self) -> SmtLane:
        return SmtLane(self.base, FALSE, self.provenance)


class World:
    """With `is_thorough`, alias metadata and what callees cannot reach are used, at the cost of shared
    terms."""

    def __init__(
        self,
        before: Function,
        after: Function,
        modules: ModulePair | None = None,
        is_thorough: bool = False,
        undef_arguments: frozenset[int] = frozenset(),
        example: Mapping[int, int] | None = None,
    ) -> None:
        """`undef_arguments` are the positions of those that may be undef. `example` gives some a value."""
        self.undef_arguments = undef_arguments
        self.example = example or {}
        self.lane_types = LaneTypes(before.module.layout)
        self.source = before
        self.target = after
        self.is_thorough = is_thorough
        names = [{i.ref for i in each.instructions if i.opcode == "alloca"} for each in (before, after)]
        self.alloca_names = {ref for ref in names[0] & names[1] if not ref[1:].isdigit()}
        self.counted: list[SmtTerm] = []
        """The mask lanes on which the addresses of other lanes depend."""
        self.modules = modules or ModulePair(before.module, after.module)
        self.callees = Callees(self.modules, before)
        self.escapes = Escapes(before, self.callees), Escapes(after, self.callees)
        self._read_undef: set[Value] | None = None
        self.aliasing = Aliasing()
        self.objects: dict[int, AllocatedObject] = {}
        """By provenance."""
        self._aligns: dict[object, dict[bool, int]] = {}
        self._named: dict[object, AllocatedObject] = {}
        self.arguments = [self._argument(index, each.type) for index, each in enumerate(before.arguments)]
        self.given = {lane.provenance for lanes in self.arguments for lane in lanes if lane.provenance}
        """The provenances of the arguments."""
        header = self.modules.readers[0].of_function(before)
        self.unaliased = [
            lanes[0].provenance
            for at, lanes in enumerate(self.arguments, 1)
            if len(lanes) == 1 and lanes[0].provenance and named(header, "noalias", position=at)
        ]
        """Those of the arguments that the source says are `noalias`."""
        self.never_unwinds = bool(named(header, "nounwind"))
        """Whether the source says so."""
        self.passed: dict[object, list[Lanes]] = {}
        """By callee and bits, the arguments of the target's calls that only compute."""
        self.has_alias_metadata = False
        self.makes_up_undef = False
        """Whether an unrolled run gives `may_hold_undef` to allocas that escape. It then finds no bugs."""
        self.idle_freezes: Container[Instruction] = ()
        """Those of the target that let poison through. That only makes it less defined."""
        self.handed_back: dict[SmtTerm, list[AllocatedObject]] = {}
        """By the provenance of what a call returns, the allocas that the call was given."""

    def afresh(self, is_thorough: bool = False, example: Mapping[int, int] | None = None) -> World:
        """For another run of the same functions."""
        is_thorough |= self.is_thorough
        world = World(self.source, self.target, self.modules, is_thorough, self.undef_arguments, example)
        world._read_undef, world.idle_freezes = self._read_undef, self.idle_freezes
        return world

    @cached_property
    def scratch_loads(self) -> dict[Instruction, Value]:
        return scratch_loads(self.source, self.target, self.escapes[1])

    def allocas_read_undef(self) -> set[Value]:
        """Those of the target. It only takes freedom from the source to read its undef as one value."""
        if self._read_undef is None:
            is_regrouped = self.undef_arguments and len(self.source.arguments) != len(self.target.arguments)
            given = [
                x for at, x in enumerate(self.target.arguments) if is_regrouped or at in self.undef_arguments
            ]
            self._read_undef = allocas_read_undef(
                self.target, self.escapes[1], self.modules.readers[1].digests, given, self.scratch_loads
            )
        return self._read_undef

    @cached_property
    def has_more_to_model(self) -> bool:
        """Whether to be thorough would make a difference."""
        said = (
            self.modules.readers[0].of_instruction(each)
            for each in self.source.instructions
            if each.has_metadata and each.opcode != "debug"
        )
        return any(each.escaping_allocas for each in self.escapes) or any(
            named(each, *ALIAS_METADATA) for each in said
        )

    def undef_flags(self) -> dict[SmtLane, SmtTerm]:
        """For each lane of an argument that may be undef, whether it is."""
        return {
            lane: variable(f"argument {index}.{at} (undef)", 1)
            for index in sorted(self.undef_arguments.difference(self.example))
            for at, lane in enumerate(self.arguments[index])
        }

    def argument_with(self, provenance: SmtTerm, side: int) -> Argument:
        """The argument of one side that holds a pointer with this provenance."""
        function = (self.source, self.target)[side]
        grouped = zip(function.arguments, regroup(self.lane_types, self.arguments, function), strict=True)
        return next(each for each, lanes in grouped if any(lane.provenance is provenance for lane in lanes))

    @cached_property
    def captured_unaliased(self) -> set[SmtTerm]:
        """Those of `unaliased` that a callee or a pointer in memory may be based on."""
        return {
            each
            for each in self.unaliased
            for side, escapes in enumerate(self.escapes)
            if escapes.uses(self.argument_with(each, side)).captured & ANY_CAPTURE & ~ADDRESS
        }

    @cached_property
    def may_set_rounding(self) -> bool:
        """A `strictfp` function may be called in any mode, whatever its own module does."""
        sides = zip(self.modules.readers, (self.source, self.target), strict=True)
        is_strict = any(named(reader.of_function(function), "strictfp") for reader, function in sides)
        return is_strict or self.modules.may_set_rounding

    def _argument(self, index: int, type: Type) -> Lanes:
        lanes = []
        for at, scalar in enumerate(self.lane_types.scalars(type)):
            name, provenance = f"argument {index}.{at}", None
            if isinstance(scalar, PointerType):
                provenance = zext(variable(f"{name} (provenance)", PROVENANCE_BITS - 2), PROVENANCE_BITS)
            poison = FALSE if NO_POISON in self.modules.assumed else variable(f"{name} (poison)", 1)
            bits = variable(name, self.lane_types.width(scalar))
            if index in self.example:
                bits, poison = const(bits.width, self.example[index]), FALSE
            lanes.append(SmtLane(bits, poison, provenance))
        return lanes

    def outside_memory(self, name: str, *args: SmtTerm) -> SmtTerm:
        """Contents that the function is handed: on entry, or after a call."""
        return unknown_memory(DEFINED * (NO_POISON in self.modules.assumed) + name, *args)

    def outside_value(self, name: str, type: Type, *args: SmtTerm, taint: int = 0) -> Lanes:
        """A value that the function is handed, which depends on `args` alone."""
        lanes = []
        for at, scalar in enumerate(self.lane_types.scalars(type)):
            label, provenance = f"{name} [{at}]", None
            if isinstance(scalar, PointerType):
                provenance = zext(
                    apply(f"{label} (provenance)", PROVENANCE_BITS - 1, *args, taint=taint), PROVENANCE_BITS
                )
            bits = apply(label, self.lane_types.width(scalar), *args, taint=taint)
            lanes.append(SmtLane(bits, apply(f"{label} (poison)", 1, *args, taint=taint), provenance))
        return lanes

    def place_object(
        self, key: object, name: str, kind: int, size: SmtTerm, align: int, space: int, is_target: bool
    ) -> AllocatedObject:
        """The object that both sides know by `key`. `kind` is 0, SHARED_STACK or PRIVATE."""
        found = self._named.get(key)
        if found is None:
            number = kind + len(self._named) + 1
            zeros = align.bit_length() - 1
            if len(self._named) + 2 >= SHARED_STACK or zeros >= size.width:
                raise Undecided("the function has too many objects, or one that is too aligned")
            high = variable(f"address of {number}", size.width - zeros, PLACEMENT if kind == PRIVATE else 0)
            base = concat([high, const(zeros, 0)]) if zeros else high
            found = AllocatedObject(name, const(PROVENANCE_BITS, number), base, size, align, space)
            self._named[key] = self.objects[number] = found
        elif found.size is not size or found.space != space:
            raise Undecided(f"{name} has another size after the rewrite")
        aligns = self._aligns.setdefault(key, {})
        aligns[is_target] = align
        if aligns.get(True, align) < aligns.get(False, align):
            raise Undecided(f"{name} is less aligned after the rewrite")
        return found

    def layout_rules(self, roots: list[SmtTerm], compares: bool = True) -> tuple[list[SmtTerm], list[Doubt]]:
        """For the objects that `roots` speak of: what always holds, and what a counterexample must avoid.

        Without `compares`, they are about one side alone.
        """
        terms = walk(roots)
        present = set(terms)
        known = [each for each in self.objects.values() if (each.base.args or [each.base])[0] in present]
        places = {(t.args[0], t.args[1].width, t.detail[0]): None for t in terms if t.op == "inside"}
        doubts = [
            Doubt(not_(term), "whether a call frees an object is not modelled")
            for term in terms
            if term.op == "apply" and term.detail == "alive"
        ]
        doubts += [
            Doubt(ne(term, const(64, 0)), "how address spaces overlap is not modelled")
            for term in terms
            if term.op == "var" and str(term.detail).startswith("address space")
        ]
        if any(each.sides == 1 for each in self.objects.values()):
            reason = "an alloca whose address escapes has no counterpart of its size"
            doubts += [Doubt(TRUE, reason)] * compares
        if len(known) + len(places) > _MAX_OBJECTS:
            return [], [Doubt(TRUE, "the function uses too many objects to look for a counterexample")]
        facts = []
        for each in known:
            facts.append(ule(each.base, add(each.base, each.size)))
            facts.append(aligned(each.base, each.align))
            if each.space == 0:
                facts.append(not_(is_zero(each.base)))
        for one, other in combinations(known, 2):
            if one.space == other.space:
                apart = _apart(_extent(one), _extent(other))
                if one.has_lifetime and other.has_lifetime:
                    doubts.append(Doubt(not_(apart), "allocas with lifetime markers may share an address"))
                elif one.may_merge_with(other):
                    doubts.append(Doubt(not_(apart), "unnamed_addr globals may share an address"))
                else:
                    facts.append(apart)
        for provenance, width, space in places:
            start, end = limits(provenance, width, space)
            for each in known:
                if each.space == space and not each.is_open:
                    same = eq(provenance, each.provenance)
                    facts.append(or_(same, _apart((start, end), _extent(each))))
                    facts.append(
                        or_(not_(same), and_(eq(start, each.base), eq(end, add(each.base, each.size))))
                    )
        return facts, doubts + self._aliasing_doubts(list(places), known)

    def _aliasing_doubts(
        self, places: list[tuple[SmtTerm, int, int]], known: list[AllocatedObject]
    ) -> list[Doubt]:
        doubts = []
        for provenance, width, space in places:
            start, end = limits(provenance, width, space)
            is_handed = or_(
                *[eq(provenance, each.provenance) for each in self.handed_back.get(provenance, ())]
            )
            unreal = [and_(ule(const(PROVENANCE_BITS, SHARED_STACK), provenance), not_(is_handed))]
            for each in known:
                same = eq(provenance, each.provenance)
                if (
                    each.is_constant
                    or each.is_local
                    or provenance in self.unaliased
                    or self.has_alias_metadata
                ):
                    unreal.append(same if provenance.value < 0 else FALSE)
                if each.is_open and each.space == space:
                    unreal.append(and_(same, or_(ne(start, each.base), ne(end, add(each.base, each.size)))))
                    unreal.append(and_(not_(same), not_(_apart((start, end), _extent(each)))))
            doubts.append(
                Doubt(or_(*unreal), "which globals and allocas a pointer may reach is not modelled")
            )
        for one, other in combinations(places, 2):
            overlap = not_(_apart(_flat_limits(*one), _flat_limits(*other)))
            if self.has_alias_metadata or one[0] in self.unaliased or other[0] in self.unaliased:
                doubts.append(Doubt(overlap, "it may rest on noalias or on alias metadata"))
            else:
                doubts.append(Doubt(and_(ne(one[0], other[0]), overlap), "freed objects are not modelled"))
        return doubts

    @property
    def shared_allocas(self) -> list[AllocatedObject]:
        """Those whose address escapes."""
        return [each for each in self.objects.values() if each.is_on_stack and not each.is_private]

    def on_stack(self, address: SmtTerm) -> SmtTerm:
        """Whether an address in the memory that the world sees belongs to an alloca."""
        shared = self.shared_allocas
        return or_(*[ult(sub(address, flat_address(e.base, e.space)), zext(e.size, 64)) for e in shared])


def flat_address(address: SmtTerm, space: int) -> SmtTerm:
    """All address spaces lie in one memory, each at an unknown place, since they may overlap."""
    wide = zext(address, 64)
    return add(wide, variable(f"address space {space}", 64)) if space else wide


def _flat_limits(provenance: SmtTerm, width: int, space: int) -> tuple[SmtTerm, SmtTerm]:
    start, end = limits(provenance, width, space)
    return flat_address(start, space), flat_address(end, space)


def _extent(each: AllocatedObject) -> tuple[SmtTerm, SmtTerm]:
    return each.base, add(each.base, each.size)


def _apart(one: tuple[SmtTerm, SmtTerm], other: tuple[SmtTerm, SmtTerm]) -> SmtTerm:
    return or_(ule(one[1], other[0]), ule(other[1], one[0]))
