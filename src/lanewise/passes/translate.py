"""Write a module for one release of LLVM. The package `translation` does the work."""

from __future__ import annotations

from ..intrinsics.steadiness import NO_UNDEF
from ..ir import Error
from ..ir.releases import FIRST_WITHOUT_TYPED_POINTERS, NEWEST_VERSION, OLDEST_VERSION
from ..translation import Translator
from .context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function
    from .context import Context


class ReleaseTranslation(FunctionPass):
    """It changes `optnone` functions too. No pass after it may start before it has finished."""

    __slots__ = ("_translator",)

    def __init__(self, context: Context, version: int, typed_pointers: bool, assume_no_undef: bool) -> None:
        super().__init__(context)
        if not OLDEST_VERSION <= version <= NEWEST_VERSION:
            raise Error(f"the pass 'translate' needs version=N, from {OLDEST_VERSION} to {NEWEST_VERSION}")
        if typed_pointers and version >= FIRST_WITHOUT_TYPED_POINTERS:
            raise Error(f"LLVM {version} has no typed pointers")
        if assume_no_undef:
            context.module.answers[NO_UNDEF] = 1
        self._translator = Translator(context.module, version, typed_pointers)

    def run(self, function: Function) -> None:
        self._translator.translate_function(function)
        if self._translator.types_pointers:
            self.context.hold(function)

    def finish(self) -> None:
        self._translator.finish()
        self.context.count("intrinsics that the release lacks expanded", self._translator.expanded)
