"""What the pointers of the instruction that is being run are based on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property

from ...ir import Argument, PointerType
from ..terms.bits import ite
from ..terms.table import FALSE, TRUE, SmtTerm, unknown
from .alias_metadata import AliasClaims
from .aliasing import ALLOCA, ARGUMENT, GLOBAL, NOALIAS, OUTSIDE, PointerOrigin
from .annotations import ALIAS_METADATA
from .machine import Machine
from .memory_effects import ADDRESS, ANY_CAPTURE


def _cases(provenance: SmtTerm) -> list[SmtTerm]:
    """A provenance with all that it is chosen from, each before what chooses it."""
    found, pending = {provenance}, [provenance]
    for term in pending:
        fresh = [each for each in term.args[1:] if each not in found] if term.op == "ite" else []
        found.update(fresh)
        pending += fresh
    return sorted(found, key=lambda term: term.number)


class Origins:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine

    def classes(self, provenances: Iterable[SmtTerm], is_callee: bool = False) -> int:
        """Of an access through one of these; with `is_callee`, also through all that unknown code can
        reach."""
        world, origins = self.machine.world, []
        for leaf in [leaf for each in provenances for leaf in _cases(each) if leaf.op != "ite"]:
            home = world.objects.get(leaf.value)
            if home is not None:
                origins.append(PointerOrigin(ALLOCA if home.is_on_stack else GLOBAL, leaf.value))
            elif leaf in world.unaliased:
                origins.append(PointerOrigin(NOALIAS, world.unaliased.index(leaf)))
            else:
                origins += [PointerOrigin(ARGUMENT)] if leaf in world.given else self._outside
        return world.aliasing.classes(origins + self._outside * is_callee, self._claims())

    @property
    def _outside(self) -> list[PointerOrigin]:
        world = self.machine.world
        return [PointerOrigin(OUTSIDE)] + [
            PointerOrigin(NOALIAS, at)
            for at, each in enumerate(world.unaliased)
            if each in world.captured_unaliased or self._is_operand(each)
        ]

    def _is_operand(self, argument: SmtTerm) -> bool:
        """Whether an operand of the instruction may be derived from an argument."""
        machine = self.machine
        derived = machine.escapes.uses(machine.world.argument_with(argument, machine.side)).derived
        return machine.instruction is None or not derived.isdisjoint(machine.instruction.operands)

    def _claims(self) -> AliasClaims:
        machine = self.machine
        said = [each for each in machine.annotations if each.name in ALIAS_METADATA]
        if not (said and machine.world.is_thorough):
            return AliasClaims()
        claims, lasting = machine.reader.alias_metadata.claims(said), self._lasting_scopes
        return claims._replace(excluded=claims.excluded & lasting)

    @cached_property
    def _lasting_scopes(self) -> frozenset[tuple[str, str]]:
        """The source's scopes, unless it declares some: such a scope holds only until it is declared
        again."""
        world = self.machine.world
        reader, instructions = world.modules.readers[0], world.source.instructions
        declared = [each for each in instructions if each.callee == "llvm.experimental.noalias.scope.decl"]
        is_once = len({each.arguments[0].ref for each in declared}) == len(declared)
        if not (is_once and all(each.block is world.source.blocks[0] for each in declared)):
            return frozenset()
        listed = [reader.alias_metadata.claims(reader.of_instruction(each)).excluded for each in instructions]
        return frozenset().union(*listed)

    def is_based_on(self, provenance: SmtTerm, argument: SmtTerm | None) -> SmtTerm:
        """Whether a pointer is based on the argument with a provenance, or with None on any argument."""
        machine, world = self.machine, self.machine.world

        def of_leaf(leaf: SmtTerm) -> SmtTerm:
            leaf = machine.copies.get(leaf, leaf)
            if (
                argument is None
                and leaf in world.given
                and _is_aggregate(world.argument_with(leaf, machine.side))
            ):
                return unknown("whether a member of an argument counts as one", 1, leaf)
            if leaf.value >= 0 or leaf in world.given:
                return TRUE if leaf in world.given and argument in (None, leaf) else FALSE
            if argument is None:
                return unknown("whether a pointer is based on an argument", 1, leaf)
            captured = machine.escapes.uses(world.argument_with(argument, machine.side)).captured
            if captured & ANY_CAPTURE & ~ADDRESS or self._is_operand(argument):
                return unknown(f"whether a pointer is based on an argument ({argument})", 1, leaf)
            return FALSE

        return _by_cases(provenance, of_leaf)


def _is_aggregate(argument: Argument) -> bool:
    return not isinstance(argument.type.scalar, PointerType)


def _by_cases(provenance: SmtTerm, of_leaf: Callable[[SmtTerm], SmtTerm]) -> SmtTerm:
    done: dict[SmtTerm, SmtTerm] = {}
    for term in _cases(provenance):
        done[term] = (
            ite(term.args[0], *map(done.__getitem__, term.args[1:])) if term.op == "ite" else of_leaf(term)
        )
    return done[provenance]
