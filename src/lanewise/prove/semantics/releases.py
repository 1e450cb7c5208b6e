"""The rules that differ between releases of LLVM. Each side of a proof is read by its own."""

from __future__ import annotations

from functools import cached_property

from ...ir import Module

_FIRST_WITH_TODAYS_RULES = 17


def stated_release(module: Module) -> int:
    """The one that bitcode or an option names, unless the text shows a later one; 0 if none is named."""
    stated = module.release or module.llvm_version or 0
    return max(stated, module.dialect.version) if 0 < stated < _FIRST_WITH_TODAYS_RULES else stated


class ReleaseRules:
    """An older rule applies only to a module that is known to be for such a release."""

    def __init__(self, module: Module, other: Module) -> None:
        self._module = module
        self._other = other
        release = stated_release(module) or float("inf")
        self.fsub_negates = release < 8
        """Whether `fsub -0.0, x` is how `fneg` is spelled."""
        self.attributes_make_poison = release >= 12
        """If not, to break `nonnull` or `align` is undefined behaviour."""
        self.counts_of_zero_make_poison = release >= 14
        """If not, `ctlz` and `cttz` of zero give undef when their flag is set."""
        self.metadata_makes_poison = release >= 16
        """If not, to break `!range`, `!nonnull` or `!align` is undefined behaviour."""

    @cached_property
    def shuffles_make_poison(self) -> bool:
        """A text that shows no release is taken to be for the one that the other side shows."""
        module = self._module
        if module.dialect.shuffles_make_poison or stated_release(module):
            return module.dialect.shuffles_make_poison
        return not module.dialect.typed_pointers and self._other.dialect.shuffles_make_poison
