"""Run a pipeline. Each function goes through all the passes, is written, and is let go."""

from __future__ import annotations

import gc
from time import perf_counter

from ..consumers.keep import policy
from ..ir.collector import PausedCollector
from ..ir.errors import Error, InputError, InternalError, IRError
from .context import Context, FunctionPass, Result, RunState
from .pipeline import consumer_of, lowering_steps, parse_pipeline, with_translation
from .table import ORDERED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any

    from ..consumers.consumer import Consumer
    from ..consumers.keep import Keep
    from ..ir import Function, Module, VectorType
    from .pipeline import Step

    Observer = Callable[[str, Module, float], object]
    Plans = list[tuple["_RunningStep", FunctionPass]]

# Code that was made and never placed can hold cycles. They are collected after this many instructions.
_BETWEEN_COLLECTIONS = 100_000
# Characters of functions for each process. Less does not pay for a fork.
_LEAST_SHARE = 300_000


def run(
    module: Module,
    passes: str | Iterable[str],
    *,
    jobs: int = 1,
    verify_each: bool = False,
    observe: Observer | None = None,
) -> Result:
    """Run passes, written as for `opt -passes=`, on a module in place. `optnone` functions are skipped.

    A module that has an `llvm_version` is then translated for it, unless the only pass is `verify`.
    `observe(name, module, seconds)` is called after each pass, and before the first with the name "".
    On Linux, up to `jobs` processes share the functions of a large module, to the same result.
    """
    steps = parse_pipeline(passes)
    if [each.names[0] for each, _ in steps] != ["verify"]:
        steps = with_translation(steps, module.llvm_version)
    return run_steps(module, steps, jobs=jobs, verify_each=verify_each, observe=observe)


def lower(
    module: Module,
    *,
    consumer: str | Consumer | None = None,
    keep: str | Callable[[VectorType], bool] = "none",
    masked: str = "auto",
    whole_program: bool = False,
    plain_lanes: bool = False,
    assume: str | Iterable[str] = (),
    relaxed: bool = False,
    own_inlines: bool = False,
    jobs: int = 1,
    verify_each: bool = False,
    observe: Observer | None = None,
) -> Result:
    """Remove every vector that can be removed from a module, in place. `Result.left` lists the rest.

    With a `consumer`, which is "analysis", "nvvm", "spirv", "bpf" or a `Consumer`, all that it does not take
    is removed or listed.

    `keep` is "none", "spirv", "native", or a predicate that says which vector types may stay. `masked` is
    the strategy for masked calls. With `whole_program`, the signatures of exported functions change too.
    `plain_lanes` gives one scalar for each lane, in the order of the vector code. `assume="no-poison"` says
    that arguments and memory hold no poison, which allows wider loads. `relaxed` gives estimates such as
    `rsqrt` their exact results, and splits volatile accesses. With `own_inlines`, `linkonce_odr` functions
    become internal where their signatures then can change. `jobs` and `observe` are as for `run`.
    """
    steps = lowering_steps(
        keep,
        masked,
        whole_program,
        plain_lanes,
        assume,
        relaxed=relaxed,
        own_inlines=own_inlines,
        consumer=consumer,
        llvm_version=module.llvm_version,
    )
    return run_steps(module, steps, jobs=jobs, verify_each=verify_each, observe=observe)


def run_steps(
    module: Module,
    steps: list[Step],
    *,
    jobs: int = 1,
    verify_each: bool = False,
    observe: Observer | None = None,
) -> Result:
    """With `verify_each` or `observe`, each pass goes through all functions in turn, to the same end."""
    if jobs < 1:
        raise Error("the number of jobs must be positive")
    runner = _Runner(module, jobs, verify_each, observe)
    checks_edits = module.checks_edits
    try:
        with PausedCollector():
            runner.run(steps)
    except Exception as error:
        explained = runner.explained(error)
        if explained is error:
            raise
        raise explained from (error if isinstance(explained, InternalError) else None)
    finally:
        module.checks_edits = checks_edits
        module.answers.clear()
    return runner.result


class _RunningStep:
    """A step while it runs."""

    __slots__ = ("name", "is_built_in", "maker", "options", "context", "plan", "seconds")

    def __init__(self, step: Step, state: RunState, keeps: dict[object, Keep]) -> None:
        each, options = step[0], dict(step[1])
        keep: Any = options.pop("keep", "none") if each.is_built_in else "none"
        consumer: Any = options.pop("for", "") if each.is_built_in else ""
        key = (keep, consumer)
        if key not in keeps:
            keeps[key] = policy(keep, state.result.module, consumer_of(consumer or None))
        self.name, self.is_built_in, self.maker = each.names[0], each.is_built_in, each.load()
        self.context = Context(
            state, self.name, keeps[key], each.is_built_in and bool(options.pop("optnone", False))
        )
        self.options = options
        self.plan: FunctionPass | None = None
        self.seconds = 0.0

    @property
    def is_by_function(self) -> bool:
        return isinstance(self.maker, type) and issubclass(self.maker, FunctionPass)


class _Runner:
    __slots__ = (
        "module",
        "result",
        "_state",
        "_jobs",
        "_verify_each",
        "_observe",
        "_current",
        "_released",
        "_writing",
    )

    def __init__(self, module: Module, jobs: int, verify_each: bool, observe: Observer | None) -> None:
        self.module = module
        self.result = Result(module)
        self.result.traces = None if observe is None else {}
        self._state = RunState(self.result)
        self._jobs = jobs
        self._released = 0
        self._writing = 0.0
        self._verify_each = verify_each
        self._observe = observe
        self._current: _RunningStep | None = None

    def run(self, steps: list[Step]) -> None:
        keeps: dict[object, Keep] = {}
        self._check("", 0.0)
        waiting: list[_RunningStep] = []
        decided: set[str] = set()
        for step in steps:
            stage, decides = _RunningStep(step, self._state, keeps), step[0].decides
            decides = decides if step[1].get(decides, True) else ""
            joins = waiting and stage.is_by_function and waiting[-1].is_by_function and decides not in decided
            if waiting and (not joins or waiting[-1].name == "translate"):
                self._run_together(waiting, False)
                waiting, decided = [], set()
            waiting.append(stage)
            decided.update([decides] if decides else [])
        self._run_together(waiting, True)
        for function in self.module.functions if self.module.has_unspelled_freezes else ():
            self._respell(function)
        self.module.has_unspelled_freezes = False

    def _respell(self, function: Function) -> None:
        if self.module.has_unspelled_freezes and function.is_read and function.changed:
            from ..ir.rewriting.freezes import respell_freezes

            respell_freezes(function)

    def _run_together(self, stages: list[_RunningStep], is_last: bool) -> None:
        self.module.answers.clear()
        for stage in stages:
            start = self._enter(stage)
            plan = stage.maker(stage.context, **stage.options)
            stage.plan = plan if isinstance(plan, FunctionPass) else None
            stage.seconds += perf_counter() - start
        if self._verify_each or self._observe is not None:
            for stage in stages:
                self._through_functions([stage], False)
                self._finish(stage)
        else:
            self._through_functions(stages, is_last)
            for stage in stages:
                self._finish(stage)

    def _enter(self, stage: _RunningStep) -> float:
        self._current, self.module.checks_edits = stage, not stage.is_built_in
        return perf_counter()

    def _through_functions(self, stages: list[_RunningStep], releases: bool) -> None:
        plans = [(stage, stage.plan) for stage in stages if stage.plan is not None]
        if not plans:
            return
        if not (releases and self._jobs > 1 and self._share(plans)):
            for function in self.module.functions:
                self._process(function, plans, releases)
        if self._writing:
            self.result.seconds.append(("printing functions", self._writing))

    def _process(self, function: Function, plans: Plans, releases: bool) -> None:
        now = perf_counter()
        for stage, plan in plans:
            self._current, stage.context.function = stage, function
            plan.run(function)
            before, now = now, perf_counter()
            stage.seconds += now - before
        if releases and function.is_read and function not in self._state.held:
            self._respell(function)
            self._released = _release(function, self._released)
            self._writing += perf_counter() - now

    def _share(self, plans: Plans) -> bool:
        """Take the functions through the passes in several processes. False if that is not to be done."""
        if any(not stage.is_built_in or stage.name in ORDERED for stage, _ in plans):
            return False
        size = sum([each.end - each.start for each in self.module.functions if each.summary.may_have_vectors])
        jobs = min(self._jobs, size // _LEAST_SHARE)
        if jobs < 2:
            return False
        from .sharing import SharedRun, can_fork

        if not can_fork():
            return False
        contexts = [stage.context for stage, _ in plans]
        SharedRun(self._state, contexts, lambda function: self._process(function, plans, True)).run(jobs)
        return True

    def _finish(self, stage: _RunningStep) -> None:
        start, result = self._enter(stage), self.result
        if stage.plan is not None:
            stage.context.function = None
            stage.plan.finish()
        stage.plan, self._current = None, None
        result.remarks += stage.context.remarks
        for what, count in stage.context.counts.items():
            result.counts[what] = result.counts.get(what, 0) + count
        result.seconds.append((stage.name, stage.seconds + perf_counter() - start))
        self._check(stage.name, result.seconds[-1][1])

    def _check(self, name: str, seconds: float) -> None:
        if self._verify_each:
            from ..analysis.verifier import verify_module

            verify_module(self.module)
        if self._observe is not None:
            self._observe(name, self.module, seconds)

    def explained(self, error: Exception) -> Exception:
        """Passes take for granted much of what `verify` checks, so invalid input can make one fail."""
        from ..analysis.verifier import verify_module

        stage, module = self._current, self.module
        is_ours = isinstance(error, IRError) or not isinstance(error, (Error, MemoryError))
        if stage is None or not (is_ours and stage.is_built_in):
            return error
        try:
            verify_module(module.read_again())
        except Exception as fault:
            if isinstance(fault, InputError):
                return fault
        where = f" on {stage.context.function.ref}" if stage.context.function else ""
        return InternalError(
            f"internal error in the pass '{stage.name}'{where} of {module.path}: "
            f"{type(error).__name__}: {error}\nPlease report this, with the input."
        )


def _release(function: Function, released: int) -> int:
    """`released` counts the instructions since the last collection. Returns the new count."""
    released += function.size
    function.release()
    if released < _BETWEEN_COLLECTIONS:
        return released
    # Only what this run has made is young.
    gc.collect(0)
    return 0
