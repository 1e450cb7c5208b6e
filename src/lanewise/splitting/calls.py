"""Replace calls by other code, in bulk."""

from __future__ import annotations

from ..intrinsics.generic.scalars import expand_scalar, has_expansion
from ..ir import Builder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ..ir import Function, Instruction, Module, Value


def replace_calls(
    calls: Sequence[Instruction], expand: Callable[[Instruction, Builder], Value | None]
) -> int:
    """The calls are of one function. `expand` gives a call's result, or None if it has none."""
    results: dict[Value, Value] = {}
    for call in calls:
        result = expand(call, Builder.before(call))
        if result is not None:
            last = result
            while last in results:
                last = results[last]
            # In code that never runs, a call may be its own argument.
            results[call] = call.function.module.dialect.unused(call.type) if last is call else last
    if calls:
        rewriter = calls[0].function.rewriter
        rewriter.erase_all(calls)
        rewriter.substitute(results)
    return len(calls)


def expand_scalar_calls(
    function: Function, is_unwanted: Callable[[Instruction], bool], on_vectors: bool = False
) -> list[str]:
    """Expand the unwanted calls on scalars that have an expansion, and then any such in the new code.

    Returns the callee of each. `on_vectors` takes those on vectors too, which stay vectors.
    """

    def is_chosen(call: Instruction) -> bool:
        if not (call.callee.startswith("llvm.") and has_expansion(call)):
            return False
        return (on_vectors or not call.arguments[0].type.lanes) and is_unwanted(call)

    names: list[str] = []
    while function.summary.may_call("llvm.") and (calls := list(filter(is_chosen, function.instructions))):
        names += [each.callee for each in calls]
        replace_calls(calls, expand_scalar)
    return names


def remove_unused_intrinsics(module: Module, names: Iterable[str]) -> None:
    """Remove the declarations of those of some intrinsics that nothing calls."""
    for name in sorted(names):
        declared = module.function(name)
        if declared is not None and not module.uses(declared):
            module.remove(declared)
