"""Run a command on many files: a progress bar, each file's messages in order, and one summary."""

from __future__ import annotations

import gc
import signal
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from functools import partial
from io import StringIO

from ..batch import outcome_of
from ..batch.jobs import Job, Outcome, rewriting_jobs
from ..batch.scheduling import BAD_INPUT, Answer, Progress, Task, process, worst_status
from ..ir import Error
from .rewriting import rewrite_contents
from .terminal import coloured
from .watching import Stopwatch, print_counts, print_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .rewriting import Rewrite


def rewrite_files(options: Namespace, rewrite: Rewrite, lowering: bool = False) -> int:
    if "-" in options.inputs:
        raise Error("standard input has no name, so it cannot go into a folder or be one of several files")
    if options.output == "-" and not options.disable_output:
        raise Error("several files need a folder for the outputs: -o DIR")
    suffix = ".ll" if options.S else ".bc" if options.bitcode else ""
    work = rewriting_jobs(options.inputs, None if options.disable_output else options.output, suffix)
    # With a process for each file, the functions of one file are proved in turn.
    task = partial(_rewrite, Namespace(**{**vars(options), "jobs": 1}), rewrite, lowering and options.strict)
    outcomes = run_jobs(task, work, options.jobs)
    counts = sum([Counter(each.counts) for each in outcomes], Counter())
    if options.remarks == "json":
        print_json([row for each in outcomes for row in each.remarks])
        return worst_status(outcomes)
    if options.stats:
        print_counts(counts)
    totals = [f"{what}: {count}" for what, count in counts.items()]
    if lowering:
        left = sum([len(each.left) for each in outcomes])
        totals.append(f"vectors left: {left}" + ", which --strict lists" * bool(left and not options.strict))
    print("; ".join([file_summary(outcomes), *totals]), file=sys.stderr)
    return worst_status(outcomes)


def run_jobs(task: Task, work: Sequence[Job], jobs: int) -> list[Outcome]:
    with long_run([job.inputs[0] for job in work]) as progress:
        return process(task, work, None, jobs, progress)


def file_summary(outcomes: Sequence[Outcome]) -> str:
    failed = sum([each.status == BAD_INPUT for each in outcomes])
    return f"lanewise: files: {len(outcomes) - failed} done, {failed} failed"


@contextmanager
def long_run(paths: list[str]) -> Iterator[Progress]:
    """Gives what to call with each outcome. Messages are printed in the order of `paths`."""
    # Each module is a cycle, which only the collector frees.
    gc.enable()
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    waiting, finished = paths[::-1], {}

    def progress(outcome: Outcome) -> None:
        finished[outcome.path], said = outcome, ""
        while waiting and waiting[-1] in finished:
            each = finished.pop(waiting.pop())
            said += each.messages + (coloured(each.error) + "\n" if each.error else "")
        advance(said)

    try:
        with _progress_bar(len(paths)) as advance:
            yield progress
    finally:
        signal.signal(signal.SIGTERM, handler)


@contextmanager
def _progress_bar(total: int) -> Iterator[Callable[[str], object]]:
    """Gives what to call with the text to print when a file is done."""
    if not sys.stderr.isatty():
        yield sys.stderr.write
        return
    from tqdm import tqdm

    # Its monitor is a thread, and a process with threads cannot safely fork.
    tqdm.monitor_interval = 0
    with tqdm(total=total, unit=" files", leave=False) as bar:

        def advance(text: str) -> None:
            if text:
                bar.write(text, sys.stderr, end="")
            bar.update()

        yield advance


def _rewrite(options: Namespace, rewrite: Rewrite, strict: bool, job: Job, contents: list[bytes]) -> Answer:
    path, stopwatch = job.inputs[0], Stopwatch()
    with redirect_stderr(StringIO()) as said:
        result, status, data = rewrite_contents(options, rewrite, path, contents[0], job.output, stopwatch)
        if options.time_passes:
            print(stopwatch, file=sys.stderr)
    sys.stdout.flush()
    outcome = outcome_of(result, path)
    outcome.status = 1 if strict and result.left else status
    outcome.messages = f"{path}:\n{said.getvalue()}" if said.getvalue() else ""
    if strict and options.remarks != "json":
        outcome.messages += "".join([f"{each}\n" for each in outcome.left])
    return outcome, data
