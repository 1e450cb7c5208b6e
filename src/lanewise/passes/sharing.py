"""Share the functions of one large module among several processes.

This process goes forward through the functions, and forked workers go backward until they meet it. A worker
sends the text of each body. Where a function needs more than that, such as a remark, a new header or a new
type, it is done again here, in its turn. So the output is the same as that of one process.
"""

from __future__ import annotations

import marshal
import mmap
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from ..ir import Entity, Function, GlobalVariable, Module, exchange
from ..splitting.constant_tables import PREFIX, constant_table
from .context import Context, RunState

_FREE, _OURS, _THEIRS = 0, 1, 2


class _Body(NamedTuple):
    """What a worker made of a function."""

    code: exchange.Body
    counts: list[dict[str, int]]
    """For each pass."""


def can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


class SharedRun:
    """`process` takes a function through the passes whose `contexts` are given, and releases it."""

    def __init__(
        self, state: RunState, contexts: Sequence[Context], process: Callable[[Function], None]
    ) -> None:
        self._state, self._contexts, self._process = state, contexts, process
        self._module = state.result.module
        self._functions = self._module.functions
        # Two that claim one function at once only do it twice.
        self._claims = mmap.mmap(-1, len(self._functions))

    def run(self, jobs: int) -> None:
        bodies: dict[int, _Body] | None = None
        with self._claims, self._workers(jobs - 1) as pipes:
            for at, function in enumerate(self._functions):
                if bodies is None and self._claims[at] == _THEIRS:
                    self._claims[:] = bytes([_OURS]) * len(self._functions)
                    bodies = {at: body for pipe in pipes for at, body in self._receive(pipe).items()}
                self._claims[at] = _OURS
                if bodies is not None and at in bodies:
                    self._adopt(function, bodies.pop(at))
                else:
                    self._process(function)

    @contextmanager
    def _workers(self, count: int) -> Iterator[list[int]]:
        """The pipe from each. With fewer than were asked for, this process does more."""
        parent, pipes = os.getpid(), dict[int, int]()
        try:
            for _ in range(count):
                try:
                    reading, writing = os.pipe()
                except OSError:
                    break
                try:
                    child = os.fork()
                except OSError:
                    child = -1
                if child == 0:
                    self._serve(parent, writing, [reading, *pipes.values()])
                os.close(writing)
                if child < 0:
                    os.close(reading)
                    break
                pipes[child] = reading
            yield list(pipes.values())
        finally:
            for child, pipe in pipes.items():
                os.close(pipe)
                # Where SIGCHLD is ignored, one that has ended is gone already.
                with suppress(ChildProcessError, ProcessLookupError):
                    if os.waitpid(child, os.WNOHANG)[0] == 0:
                        os.kill(child, signal.SIGKILL)
                        os.waitpid(child, 0)

    def _serve(self, parent: int, pipe: int, inherited: list[int]) -> None:
        """If it fails, it sends nothing, and the parent meets the same fault."""
        try:
            for each in inherited:
                os.close(each)
            with open(pipe, "wb") as file:
                file.write(marshal.dumps(self._work(parent)))
        finally:
            os._exit(0)

    def _work(self, parent: int) -> Any:
        """What `_receive` reads."""
        module, bodies = self._module, {}
        known, others = set(module.listed_entities()), _outside_functions(module)
        for at in reversed(range(len(self._functions))):
            function = self._functions[at]
            if self._claims[at] == _OURS or os.getppid() != parent:
                break
            if self._claims[at] == _FREE and not function.changed and function not in self._state.held:
                self._claims[at] = _THEIRS
                body = self._work_on(function)
                bodies.update({} if body is None else {at: body})
        added = [each for each in module.listed_entities() if each not in known]
        intrinsics = [each for each in added if isinstance(each, Function) and each.ref.startswith("@llvm.")]
        tables = [each for each in added if isinstance(each, GlobalVariable) and each.name.startswith(PREFIX)]
        private = {each.ref for each in set(added).difference(intrinsics, tables)}
        now = _outside_functions(module)
        if any(now.get(each) != text for each, text in others.items()):
            return {}, [], []
        sent = {at: tuple(each) for at, each in bodies.items() if not _names(self._functions[at], private)}
        declared = [exchange.export_declaration(each) for each in intrinsics if not _names(each, private)]
        stored = [
            (each.name, exchange.export_constant(each.initializer), each.align)
            for each in tables
            if each.initializer is not None
        ]
        return sent, declared, stored

    def _work_on(self, function: Function) -> _Body | None:
        for context in self._contexts:
            context.counts = {}
        marks = self._state.marks_left
        self._process(function)
        is_whole = not (function.is_read or function.header_changed or self._state.marks_left > marks)
        return (
            _Body(exchange.export_body(function), [each.counts for each in self._contexts])
            if is_whole
            else None
        )

    def _receive(self, pipe: int) -> dict[int, _Body]:
        with open(pipe, "rb", closefd=False) as file:
            try:
                bodies, intrinsics, tables = marshal.loads(file.read())
            except EOFError:
                return {}
        module = self._module
        for each in intrinsics:
            exchange.import_declaration(module, each)
        for name, contents, align in tables:
            if constant_table(module, exchange.import_constant(module, contents), align).name != name:
                return {}
        return {at: _Body(*each) for at, each in bodies.items()}

    def _adopt(self, function: Function, body: _Body) -> None:
        exchange.import_body(function, body.code)
        for context, counts in zip(self._contexts, body.counts, strict=True):
            for what, count in counts.items():
                context.count(what, count)


def _outside_functions(module: Module) -> dict[Entity, str]:
    """Enough to tell whether one of them has been edited."""
    return {
        each: str(each) if each.changed else ""
        for each in module.listed_entities()
        if not (each.removed or (isinstance(each, Function) and not each.is_declaration))
    }


def _names(function: Function, refs: set[str]) -> bool:
    """Whether its text may hold one of some references."""
    if not (refs and function.changed):
        return False
    text = str(function)
    # Many differ only in a number at their end.
    stems = {ref.rstrip('0123456789."') for ref in refs}
    return any(stem in text for stem in stems)
