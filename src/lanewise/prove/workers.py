"""Run proofs in child processes, which can be stopped at any moment, as a solver cannot."""

from __future__ import annotations

import multiprocessing
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from ..ir import Error
from .verdicts import UNDECIDED, Verdict

CAN_FORK = "fork" in multiprocessing.get_all_start_methods()
# How long past its limit a proof may take to stop by itself.
_GRACE_SECONDS = 1.0
_LONGEST_WAIT = 3600.0

Task = tuple[str, Callable[[], Verdict]]


def run_apart(tasks: Sequence[Task], jobs: int, timeout: float) -> Iterator[Verdict]:
    """The verdicts as they come."""
    context, waiting = multiprocessing.get_context("fork"), list(reversed(tasks))
    running: dict[Connection, tuple[str, BaseProcess, float]] = {}
    limit = timeout * 1.1 + _GRACE_SECONDS
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                name, task = waiting.pop()
                reader, writer = context.Pipe(duplex=False)
                child = context.Process(target=_work, args=(task, writer), daemon=True)
                child.start()
                running[reader] = (name, child, time.monotonic())
                writer.close()
            first = min(start for _, _, start in running.values())
            ready = wait(list(running), min(max(0.0, first + limit - time.monotonic()), _LONGEST_WAIT))
            for reader, (name, _, start) in list(running.items()):
                seconds = time.monotonic() - start
                if reader in ready or seconds >= limit:
                    answer = _receive(reader) if reader in ready else f"no answer in {timeout:g} s"
                    _stop(reader, running.pop(reader)[1])
                    if isinstance(answer, Exception):
                        raise answer
                    yield (
                        Verdict(name, UNDECIDED, answer, seconds=seconds)
                        if isinstance(answer, str)
                        else answer
                    )
    finally:
        for reader, (_, process, _) in running.items():
            _stop(reader, process)


def _work(task: Callable[[], Verdict], writer: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        writer.send(task())
    except Error as error:
        writer.send(error)


def _receive(reader: Connection) -> Verdict | Error | str:
    try:
        answer: Verdict | Error = reader.recv()
    except EOFError:
        return "the prover stopped without an answer"
    return answer


def _stop(reader: Connection, process: BaseProcess) -> None:
    process.kill()
    process.join()
    reader.close()
