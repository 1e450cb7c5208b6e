"""Pass and return lanes in place of vectors.

    define internal <2 x i8> @f(<2 x i8> %v)    ->    define internal [2 x i8] @f(i8 %v.i0, i8 %v.i1)

Sound because a function changes only if every use of it is a direct call, and these change with it. The
vectors are put together again inside, for the scalarizer to remove.
"""

from __future__ import annotations

from ..context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function
    from ..context import Context
    from .change import Change


class SignatureLowering(FunctionPass):
    """`whole_program` says that only the modules of this one's `program` call its functions.

    `own_inlines` says that each module which calls a `linkonce_odr` function has its own definition.
    """

    __slots__ = ("_changes", "_callers")

    def __init__(self, context: Context, whole_program: bool, own_inlines: bool) -> None:
        super().__init__(context)
        self._changes: dict[str, Change] = {}
        self._callers: set[Function] = set()
        functions = [each for each in context.module.functions if context.keep.may_concern(each)]
        if functions or (whole_program and context.module.program):
            from .selection import choose_changes

            self._changes = choose_changes(context, functions, whole_program, own_inlines, self._callers)
        context.count("signatures changed", len(self._changes))

    def run(self, function: Function) -> None:
        if function in self._callers:
            from .change import rewrite_calls

            rewrite_calls(function, self._changes)
        change = self._changes.get(function.name) if self._changes else None
        if change is not None:
            change.rewrite_definition()
            self._record(change)

    def finish(self) -> None:
        for change in [each for each in self._changes.values() if each.function.is_declaration]:
            change.rewrite_declaration()
            self._record(change)

    def _record(self, change: Change) -> None:
        counts = [len(each.types) for each in change.parameters]
        self.context.record_split_signature(change.function, counts if change.keeps_scalars else None)
