"""Prove that a rewritten module refines the original, or find an input on which it does not.

This package takes the meaning of IR from the LangRef and shares nothing with the passes, so that it cannot
share their mistakes. Importing it costs nothing: all the rest, and the solver, load on first use.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence

    from ..ir import Module
    from .verdicts import Verdict

TIMEOUT = 10.0
UNROLL = 16


def verify(
    before: Module,
    after: Module,
    *,
    timeout: float = TIMEOUT,
    unroll: int = UNROLL,
    assume: str | Iterable[str] = (),
    jobs: int | None = None,
    functions: Iterable[str] | None = None,
    progress: Callable[[Verdict], object] | None = None,
    split_signatures: Mapping[str, Sequence[int]] | None = None,
) -> list[Verdict]:
    """A verdict for each function that `before` defines, or each named in `functions`, in order.

    Without `functions`, an undecided verdict follows for each other thing in the modules that differs.
    Passes change a module in place, so `before` must be a copy of its own. `timeout` is in seconds for each
    function. A loop that cannot be proved for all iterations is followed round up to `unroll` times. With
    `jobs`, that many child processes do the work. `progress` is given each verdict as it comes.
    Functions whose signatures differ are undecided, but for those in `Result.split_signatures`, given here.
    `assume` may name "no-undef" and "no-poison": what the inputs of each function are known not to hold.
    """
    from ..assumptions import assumptions
    from .modules import verify_modules
    from .semantics.pair import ModulePair

    names = None if functions is None else list(functions)
    modules = ModulePair(before, after, assumptions(assume), split_signatures or {})
    return verify_modules(modules, timeout, unroll, jobs, names, progress, split_signatures or {})
