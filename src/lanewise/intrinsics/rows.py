"""A row of the intrinsic table: which lanes an intrinsic reads, and how to compute it in scalar code."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ..ir import Builder, Instruction, Value
    from .formulas.demand import CallFormulas


class CallLanes:
    """One call and the lanes of its arguments, as a row sees them while computing it."""

    __slots__ = ("call", "builder", "arguments", "_lanes_of")

    def __init__(
        self,
        call: Instruction,
        builder: Builder,
        arguments: Sequence[Value],
        lanes_of: Callable[[Value], list[Value]],
    ) -> None:
        self.call = call
        self.builder = builder
        self.arguments = arguments
        self._lanes_of = lanes_of

    def lanes(self, index: int) -> list[Value]:
        """The lanes of an argument, not to be changed. A scalar has one."""
        argument = self.arguments[index]
        return self._lanes_of(argument) if argument.type.lanes else [argument]


class Row:
    """Any part may be missing. A row is found by name alone, so `accepts` guards against other shapes.

    accepts(call): whether the call's types and immediate arguments are ones that the row describes.
    reads(call, lane): each (argument, lane) of a vector argument that one result lane may depend on.
        Without it, every lane may depend on all.
    compute(site): all result lanes. That is one value for a scalar result, none for `void`, and each
        member's lanes in turn for a struct. Lanes that nothing uses are dropped afterwards.
    generalize(call, builder): the same effect in target-independent vector code, such as a masked load,
        for an operation that takes control flow to compute. It returns the result, or None for `void`.
    formulas(call): the formula of each result lane, if the row was made from formulas.
    stays: why there is no exact scalar code, if there is none.
    refine(site): for an estimate, which stays: as `compute`, for the result that it is an estimate of.
    pure: whether a call whose result is unused can go.
    otherwise: the row to try for a call of the same name that this one does not accept.
    """

    __slots__ = (
        "accepts",
        "reads",
        "compute",
        "generalize",
        "formulas",
        "stays",
        "refine",
        "pure",
        "otherwise",
    )

    def __init__(
        self,
        *,
        accepts: Callable[[Instruction], bool] | None = None,
        reads: Callable[[Instruction, int], Iterable[tuple[int, int]]] | None = None,
        compute: Callable[[CallLanes], list[Value]] | None = None,
        generalize: Callable[[Instruction, Builder], Value | None] | None = None,
        formulas: Callable[[Instruction], CallFormulas] | None = None,
        stays: str = "",
        refine: Callable[[CallLanes], list[Value]] | None = None,
        pure: bool = True,
        otherwise: Row | None = None,
    ) -> None:
        self.accepts = accepts
        self.reads = reads
        self.compute = compute
        self.generalize = generalize
        self.formulas = formulas
        self.stays = stays
        self.refine = refine
        self.pure = pure
        self.otherwise = otherwise
