"""Run a task on many files. Only the calling process reads and writes them: workers get and give bytes, so
they need no shared disk, and killing one leaves nothing behind."""

from __future__ import annotations

import multiprocessing
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ProcessPoolExecutor, wait
from contextlib import closing, contextmanager
from threading import Lock
from typing import TypeVar

from ..failures import explain
from ..ir import Error
from ..prove.processes import die_with_parent
from .jobs import BAD_INPUT, Job, Outcome

Given = TypeVar("Given")
Answer = tuple[Outcome, Given | None]
Answers = Generator[tuple[Job, Answer[Given] | Exception], None, None]
Task = Callable[[Job, list[bytes]], Answer[Given]]
Progress = Callable[[Outcome], object]

_HANDED_OUT = 64
# A task may load a user's passes or redirect standard error, which the whole process shares.
_ONE_AT_A_TIME = Lock()


def process(
    task: Task[Given],
    work: Sequence[Job],
    executor: Executor | None,
    jobs: int | None,
    progress: Progress | None,
    write: Callable[[Job, Outcome, Given | None], object] | None = None,
) -> list[Outcome]:
    """An outcome for each job, in order."""
    outcomes = {}
    with closing(answers(task, work, executor, jobs)) as given:
        for job, (outcome, data) in given:
            outcomes[job] = outcome
            if write:
                write(job, outcome, data)
            if progress:
                progress(outcome)
    return [outcomes[job] for job in work]


def answers(
    task: Task[Given], work: Sequence[Job], executor: Executor | None, jobs: int | None
) -> Generator[tuple[Job, Answer[Given]], None, None]:
    """In the order in which they come."""
    if jobs is not None and jobs < 1:
        raise Error("the number of jobs must be positive")
    waiting = deque(work)
    if executor is not None:
        given = _on_executor(task, waiting, executor, jobs or _HANDED_OUT)
    elif jobs and jobs > 1 and len(work) > 1:
        given = _on_processes(task, waiting, min(jobs, len(work)))
    else:
        given = _here(task, waiting)
    with closing(given):
        for job, answer in given:
            if isinstance(answer, BrokenPipeError):
                raise answer
            if isinstance(answer, BrokenExecutor):
                answer = Error(f"the worker died on {job.inputs[0]}; {_likely_cause(executor)}")
            yield job, (_failure(job, answer), None) if isinstance(answer, Exception) else answer


def _likely_cause(executor: Executor | None) -> str:
    """A worker that is not forked imports the main script again, and dies if that starts workers too."""
    if executor is None and multiprocessing.get_start_method() != "fork":
        return 'was it out of memory, or does the script lack `if __name__ == "__main__":`?'
    return "was it out of memory?"


def worst_status(outcomes: Sequence[Outcome]) -> int:
    """Bad input comes before a no, and a no before undecided."""
    statuses = {each.status for each in outcomes}
    return next((status for status in (BAD_INPUT, 1, 3) if status in statuses), 0)


def _here(task: Task[Given], waiting: deque[Job]) -> Answers[Given]:
    for job in waiting:
        try:
            contents = job.read()
        except Error as error:
            yield job, error
        else:
            yield job, _attempt(task, job, contents)


def _on_executor(
    task: Task[Given], waiting: deque[Job], executor: Executor, limit: int, stop: bool = False
) -> Answers[Given]:
    """No more than `limit` files are in memory at once. With `stop`, a broken executor is given no more."""
    running: dict[Future[Answer[Given]], Job] = {}
    try:
        while waiting or running:
            while waiting and len(running) < limit:
                job = waiting.popleft()
                try:
                    running[executor.submit(_attempt, task, job, job.read())] = job
                except (Error, BrokenExecutor) as error:
                    limit = 0 if stop and isinstance(error, BrokenExecutor) else limit
                    yield job, error
            if not (limit or running):
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                try:
                    answer: Answer[Given] | Exception = future.result()
                except Exception as error:
                    answer = error
                yield running.pop(future), answer
    finally:
        for future in running:
            future.cancel()


def _on_processes(task: Task[Given], waiting: deque[Job], count: int) -> Answers[Given]:
    """A worker that dies breaks the pool and fails every job in it, so each of those is tried again alone."""
    while waiting:
        suspects = []
        with _pool(count) as pool:
            for job, answer in _on_executor(task, waiting, pool, 2 * count, stop=True):
                if isinstance(answer, BrokenExecutor):
                    suspects.append(job)
                else:
                    yield job, answer
        for job in suspects:
            with _pool(1) as pool:
                yield from _on_executor(task, deque([job]), pool, 1)


@contextmanager
def _pool(count: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(count, initializer=die_with_parent) as pool:
        try:
            yield pool
        except BaseException:
            # Leaving the pool would wait for the files in hand.
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _attempt(task: Task[Given], job: Job, contents: list[bytes]) -> Answer[Given]:
    try:
        with _ONE_AT_A_TIME:
            return task(job, contents)
    except BrokenPipeError:
        raise
    except Exception as error:
        return _failure(job, error), None


def _failure(job: Job, error: Exception) -> Outcome:
    return Outcome(job.inputs[0], BAD_INPUT, explain(error, job.inputs[0]))
