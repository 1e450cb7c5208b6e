"""Run proofs in child processes, which can be stopped at any moment, as a solver cannot."""

from __future__ import annotations

import gc
import multiprocessing
import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait

from ..ir import Error
from .limits import NO_MORE_MEMORY, cap_memory
from .processes import die_with_parent
from .verdicts import UNDECIDED, Verdict

CAN_FORK = "fork" in multiprocessing.get_all_start_methods()
# How long past its limit a proof may take to stop by itself.
_GRACE_SECONDS = 1.0
_LONGEST_WAIT = 3600.0
# A child is replaced after a proof this long, which gives back the memory that its solver took.
_RETIRING_SECONDS = 1.0

ProofTask = tuple[str, Callable[[], Verdict]]


class _Worker:
    """A child that runs the tasks whose numbers it is sent. To fork for each would take quadratic time."""

    def __init__(self, tasks: Sequence[ProofTask]) -> None:
        context = multiprocessing.get_context("fork")
        self.connection, theirs = context.Pipe()
        self._errors, errors = os.pipe()
        for each in (self._errors, errors):
            os.set_blocking(each, False)
        self.process = context.Process(target=_work, args=(tasks, theirs, errors), daemon=True)
        self.process.start()
        theirs.close()
        os.close(errors)
        self.name, self.start = "", 0.0

    def give(self, index: int, name: str) -> None:
        self.name, self.start = name, time.monotonic()
        # If the child has died, that is found when its answer is read.
        with suppress(OSError):
            self.connection.send(index)

    def stop(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()
        os.close(self._errors)

    def receive(self) -> Verdict | Error | str:
        """A string is the reason why there is no verdict."""
        try:
            answer: Verdict | Error = self.connection.recv()
        except (EOFError, ConnectionResetError):
            said = ""
            with suppress(BlockingIOError):
                said = os.read(self._errors, 1 << 16).decode(errors="replace")
            # The solver, and the libraries under it, abort when an allocation fails.
            if re.search("bad_alloc|[Cc]annot (re)?allocate|MemoryError", said):
                return NO_MORE_MEMORY
            sys.stderr.write(said)
            return "the prover stopped without an answer"
        return answer


def run_apart(tasks: Sequence[ProofTask], jobs: int, timeout: float) -> Iterator[Verdict]:
    """The verdicts as they come."""
    waiting, limit = list(reversed(range(len(tasks)))), timeout * 1.1 + _GRACE_SECONDS
    busy: dict[Connection, _Worker] = {}
    idle: list[_Worker] = []
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                worker = idle.pop() if idle else _Worker(tasks)
                busy[worker.connection] = worker
                worker.give(waiting[-1], tasks[waiting.pop()][0])
            first = min(worker.start for worker in busy.values())
            ready = wait(list(busy), min(max(0.0, first + limit - time.monotonic()), _LONGEST_WAIT))
            for connection, worker in list(busy.items()):
                seconds = time.monotonic() - worker.start
                if connection not in ready and seconds < limit:
                    continue
                answer = worker.receive() if connection.poll() else f"no answer in {timeout:g} s"
                if isinstance(answer, Exception):
                    raise answer
                del busy[connection]
                if isinstance(answer, str) or seconds > _RETIRING_SECONDS:
                    worker.stop()
                else:
                    idle.append(worker)
                yield (
                    Verdict(worker.name, UNDECIDED, answer, seconds=seconds)
                    if isinstance(answer, str)
                    else answer
                )
    finally:
        for worker in (*busy.values(), *idle):
            worker.stop()


def _work(tasks: Sequence[ProofTask], connection: Connection, errors: int) -> None:
    die_with_parent()
    cap_memory()
    os.dup2(errors, 2)
    # Only what the proofs leave behind is to be collected.
    gc.freeze()
    gc.enable()
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            task = tasks[connection.recv()][1]
            try:
                connection.send(task())
            except Error as error:
                connection.send(error)
