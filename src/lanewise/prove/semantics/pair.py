"""What is known of two modules before any function is looked at."""

from __future__ import annotations

from functools import cached_property

from ...ir import Module
from .annotations import WHOLE, Annotation
from .reading import AnnotationReader
from .rounding import may_set_rounding
from .signatures import interface


class ModulePair:
    def __init__(self, before: Module, after: Module, assumed: frozenset[str] = frozenset()) -> None:
        self.before = before
        self.after = after
        self.assumed = assumed
        self.readers = AnnotationReader(before), AnnotationReader(after)

    @cached_property
    def may_set_rounding(self) -> bool:
        return any(map(may_set_rounding, self.readers))

    def said_by_both(self, name: str) -> set[Annotation]:
        """What both modules say of a function."""
        one, other = self.before.function(name), self.after.function(name)
        if one is None or other is None:
            return set()
        found = set(self.readers[0].of_function(one)).intersection(self.readers[1].of_function(other))
        return {each for each in found if each.position == WHOLE} if self.is_regrouped(name) else found

    def is_regrouped(self, name: str) -> bool:
        """Whether both modules define a function, and it is called in different ways."""
        one, other = self.before.function(name), self.after.function(name)
        if one is None or other is None or one.is_declaration or other.is_declaration:
            return False
        return interface(self.readers[0], one) != interface(self.readers[1], other)
