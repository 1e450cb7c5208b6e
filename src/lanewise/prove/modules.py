"""Verify two modules: function by function, and then all the rest."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from threading import Lock

from ..assumptions import ASSUMPTIONS
from ..ir import Error, Function
from . import workers
from .functions import verify_function
from .refinement.surroundings import Surroundings
from .semantics.pair import ModulePair
from .terms.solver import load_solver
from .verdicts import PROVED, UNCHANGED, UNDECIDED, Verdict

# All proofs of a process share one table of terms.
_ONE_AT_A_TIME = Lock()


def verify_modules(
    modules: ModulePair,
    timeout: float,
    unroll: int,
    jobs: int | None,
    functions: list[str] | None,
    progress: Callable[[Verdict], object] | None,
    split_signatures: Mapping[str, Sequence[int]],
) -> list[Verdict]:
    if not timeout > 0 or unroll < 0 or (jobs is not None and jobs < 1):
        raise Error("the time limit and the number of jobs must be positive, and the loop bound not negative")
    before, after = modules.before, modules.after
    assumed = tuple(each for each in ASSUMPTIONS if each in modules.assumed)
    chosen = {each.name: each for each in before.functions if functions is None or each.name in functions}
    for name in functions or ():
        if name not in chosen:
            raise Error(f"{before.path} defines no function @{name}")
    verdicts: dict[str, Verdict] = {}

    def record(verdict: Verdict) -> None:
        verdicts[verdict.function] = verdict = replace(verdict, assumed=assumed)
        if progress:
            progress(verdict)

    with _ONE_AT_A_TIME:
        surroundings, tasks = Surroundings(modules, split_signatures, timeout, functions), []
        for name, old in chosen.items():
            new = after.symbols.get(old.ref)
            if surroundings.may_go(old):
                record(Verdict(name, PROVED, "it is gone, and nothing outside the module needs it"))
            elif not isinstance(new, Function) or new.is_declaration:
                record(Verdict(name, UNDECIDED, "it is not defined after the rewrite"))
            elif obstacle := surroundings.obstacle(old, new):
                record(Verdict(name, UNDECIDED, obstacle))
            elif not (caveat := surroundings.caveat(old, new)) and surroundings.are_identical(old, new):
                record(Verdict(name, PROVED, UNCHANGED))
            else:
                load_solver()
                tasks.append((name, partial(verify_function, old, new, modules, timeout, unroll, caveat)))
        if len(tasks) > 1:
            modules.prepare()
        apart = jobs is not None and workers.CAN_FORK
        for verdict in (
            workers.run_apart(tasks, jobs or 1, timeout) if apart else (task() for _, task in tasks)
        ):
            record(verdict)
    rest = surroundings.differences() if functions is None else []
    return [verdicts[name] for name in chosen] + [Verdict(name, UNDECIDED, reason) for name, reason in rest]
