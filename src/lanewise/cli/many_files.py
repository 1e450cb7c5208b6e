"""Run a command on many files: a progress bar, each file's messages in order, and one summary."""

from __future__ import annotations

import gc
import json
import os
import signal
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from functools import partial
from io import StringIO

from ..batch import outcome_of, verify_files
from ..batch.jobs import BAD_INPUT, Job, Outcome, member_jobs, proving_jobs, rewriting_jobs
from ..batch.programs import copied, rewrite_all
from ..batch.scheduling import Answer, Progress, worst_status
from ..ir import Error, Module
from ..prove.verdicts import Verdict, exit_status
from .files import write_output
from .proving import not_simply_proved, summary
from .rewriting import names_folder, read_for_survey, rewrite_contents
from .terminal import coloured, progress_bar
from .watching import Stopwatch, print_counts, print_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..passes.pipeline import Step
    from .rewriting import Rewrite


def rewrite_files(options: Namespace, rewrite: Rewrite, steps: list[Step], lowering: bool = False) -> int:
    work = _work(options)
    # With a process for each file, the functions of one file are proved in turn.
    task = partial(_rewrite, Namespace(**{**vars(options), "jobs": 1}), rewrite, lowering and options.strict)
    with _long_run(work) as progress:
        read = partial(_read, options)
        outcomes = rewrite_all(task, read, steps, work, None, options.jobs, progress, options.llvm_tools)
    counts = sum([Counter(each.counts) for each in outcomes], Counter())
    if options.remarks == "json":
        print_json([row for each in outcomes for row in each.remarks])
        return worst_status(outcomes)
    if options.stats:
        print_counts(counts)
    totals = [f"{what}: {count}" for what, count in counts.items()]
    if lowering:
        left = sum([len(each.left) for each in outcomes])
        what = f"left for {options.consumer}" if options.consumer else "vectors left"
        totals.append(f"{what}: {left}" + ", which --strict lists" * bool(left and not options.strict))
    if options.verify:
        totals.append(summary(_verdicts(outcomes)))
    print("; ".join([_file_summary(outcomes), *totals]), file=sys.stderr)
    return worst_status(outcomes)


def _work(options: Namespace) -> list[Job]:
    if "-" in options.inputs:
        raise Error("standard input has no name, so it cannot go into a folder or be one of several files")
    first, output = options.inputs[0], None if options.disable_output else options.output
    is_one_archive = len(options.inputs) == 1 and not (os.path.isdir(first) or names_folder(options.output))
    if output == "-":
        needed = "an archive needs a name for its output: -o FILE"
        raise Error(needed if is_one_archive else "several files need a folder for the outputs: -o DIR")
    suffix = ".ll" if options.S else ".bc" if options.bitcode else ""
    work = (
        member_jobs(Job((first,), output))
        if is_one_archive
        else rewriting_jobs(options.inputs, output, suffix)
    )
    for archive in [job.members[0].archive for job in work if job.members and options.S and output]:
        raise Error(f"-S asks for text, but the archive {archive} can only be written as one of bitcode")
    return work


def verify_folders(options: Namespace, before: list[str], after: str) -> int:
    if options.function:
        raise Error("--function is for one pair of files")
    with _long_run(proving_jobs(before, after)) as progress:
        outcomes = verify_files(
            before,
            after,
            jobs=options.jobs,
            progress=progress,
            llvm_version=options.llvm_version,
            llvm_tools=options.llvm_tools,
            timeout=options.timeout,
            unroll=options.unroll,
            assume=options.assume,
        )
    if options.json:
        rows = [{"file": each.path, **verdict.as_json()} for each in outcomes for verdict in each.verdicts]
        print(json.dumps(rows, indent=1))
    else:
        text = "".join([not_simply_proved(each.verdicts, f"{each.path}: ") for each in outcomes])
        write_output("-", [text.encode("utf-8", "surrogateescape")])
        print(f"{_file_summary(outcomes)}; {summary(_verdicts(outcomes))}", file=sys.stderr)
    return worst_status(outcomes)


def _verdicts(outcomes: Sequence[Outcome]) -> list[Verdict]:
    return [verdict for each in outcomes for verdict in each.verdicts]


def _file_summary(outcomes: Sequence[Outcome]) -> str:
    failed = sum([each.status == BAD_INPUT for each in outcomes])
    return f"lanewise: files: {len(outcomes) - failed} done, {failed} failed"


@contextmanager
def _long_run(work: Sequence[Job]) -> Iterator[Progress]:
    """Gives what to call with each outcome. Messages are printed in the order of `work`."""
    # Each module is a cycle, which only the collector frees.
    gc.enable()
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    waiting, finished = [job.inputs[0] for job in reversed(work)], {}

    def progress(outcome: Outcome) -> None:
        finished[outcome.path], said = outcome, ""
        while waiting and waiting[-1] in finished:
            each = finished.pop(waiting.pop())
            said += each.messages + (coloured(each.error) + "\n" if each.error else "")
        advance(said)

    try:
        with progress_bar(len(work), "files") as advance:
            yield progress
    finally:
        signal.signal(signal.SIGTERM, handler)


def _read(options: Namespace, job: Job, data: bytes) -> Module:
    return read_for_survey(options, job.inputs[0], data)


def _rewrite(
    options: Namespace, rewrite: Rewrite, strict: bool, job: Job, contents: list[bytes]
) -> Answer[bytes]:
    path, stopwatch = job.inputs[0], Stopwatch()
    if job.is_copied(contents):
        if options.mtriple is not None:
            raise Error(f"cannot port {path}: it is not bitcode")
        outcome, member = copied(job, contents, strict)
        outcome.messages = f"{outcome.left[0]}\n" * (options.remarks != "json")
        return outcome, member
    options = Namespace(**{**vars(options), "bitcode": options.bitcode or bool(job.members)})
    with redirect_stderr(StringIO()) as said:
        result, verdicts, data = rewrite_contents(
            options, rewrite, path, lambda: contents[0], job.output, stopwatch, job.program
        )
        if options.time_passes:
            print(stopwatch, file=sys.stderr)
    sys.stdout.flush()
    outcome = outcome_of(result, path)
    outcome.verdicts = verdicts
    outcome.status = 1 if strict and result.left else exit_status(verdicts)
    outcome.messages = f"{path}:\n{said.getvalue()}" if said.getvalue() else ""
    if strict and options.remarks != "json":
        outcome.messages += "".join([f"{each}\n" for each in outcome.left])
    return outcome, None if data is None else b"".join(data)
