"""What is known of two modules before any function is looked at."""

from __future__ import annotations

from collections.abc import Container
from functools import cached_property

from ...ir import Module
from .annotations import WHOLE, Annotation
from .reading import AnnotationReader
from .rounding import may_set_rounding
from .signatures import interface


class ModulePair:
    def __init__(
        self,
        before: Module,
        after: Module,
        assumed: frozenset[str] = frozenset(),
        vouched: Container[str] = (),
    ) -> None:
        """`vouched` names the functions that other modules, too, now call in the new way."""
        self._vouched = vouched
        self._stored: dict[str, bool] = {}
        self.before = before
        self.after = after
        self.assumed = assumed
        self.readers = AnnotationReader(before), AnnotationReader(after)

    @cached_property
    def may_set_rounding(self) -> bool:
        return any(map(may_set_rounding, self.readers))

    def prepare(self) -> None:
        """Work out what all proofs share, before their clocks start."""
        _ = self.may_set_rounding, [each.top_level for each in self.readers]

    def may_write(self, ref: str) -> bool:
        """Whether the original module does anything with a variable but load from it."""
        if ref not in self._stored:
            symbol = self.before.lookup(ref)
            users = [each.instruction for each in self.before.uses(symbol)] if symbol else []
            self._stored[ref] = any(not each or each.opcode != "load" for each in users)
        return self._stored[ref]

    def said_by_both(self, name: str) -> set[Annotation]:
        """What both modules say of a function."""
        one, other = self.before.function(name), self.after.function(name)
        if one is None or other is None:
            return set()
        found = set(self.readers[0].of_function(one)).intersection(self.readers[1].of_function(other))
        return {each for each in found if each.position == WHOLE} if self.is_regrouped(name) else found

    def is_regrouped(self, name: str) -> bool:
        """Whether a function that both define, or that is vouched for, is called in different ways."""
        one, other = self.before.function(name), self.after.function(name)
        if one is None or other is None:
            return False
        if name not in self._vouched and (one.is_declaration or other.is_declaration):
            return False
        return interface(self.readers[0], one) != interface(self.readers[1], other)

    def may_reach(self, caller: str, callee: str) -> bool:
        """Whether one function is the other or names it, or names one that does, in either module."""
        reached = [caller]
        for name in reached:
            for reader in self.readers:
                function = reader.module.function(name)
                refs = reader.digests.symbols_in(function) if function and not function.is_declaration else []
                symbols = [reader.module.symbols.get(ref) for ref in refs]
                reached += [each.name for each in symbols if each and each.name not in reached]
        return callee in reached
