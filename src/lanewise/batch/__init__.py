"""Lower, rewrite or verify many files, in this process, in several, or on any Executor."""

from __future__ import annotations

import multiprocessing
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from functools import partial
from typing import Any

from ..assumptions import assumptions
from ..files import encode, parse, read_bytes
from ..ir import Module
from ..passes import Result, lower, run
from ..passes.pipeline import lowering_steps, parse_pipeline
from ..passes.plugins import load_file
from ..prove import TIMEOUT, UNROLL, verify
from ..prove.verdicts import Verdict, exit_status
from .jobs import FilePath, Job, Outcome, proving_jobs, rewriting_jobs
from .programs import Reader, copied, rewrite_all
from .scheduling import Answer, Progress, process

__all__ = ["lower_files", "run_files", "verify_files", "Outcome"]

Inputs = FilePath | Iterable[FilePath]
# The options of `lower` that are no part of its pipeline.
_ABOUT_RUNNING = ("verify_each", "observe")


def lower_files(
    inputs: Inputs,
    output: FilePath | None,
    *,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    llvm_version: int | None = None,
    llvm_tools: FilePath | None = None,
    **options: Any,
) -> list[Outcome]:
    """Lower files, and all that hold IR under folders, into the folder `output`; None writes nothing.

    A bad file gives an Outcome with an `error`, and the rest go on. An archive gives one for each member.
    `jobs` is the number of processes to start or, with an `executor`, of files to hand it at once (64).
    `progress` is given each outcome as it comes. `options` are those of `lower`. With `whole_program` the
    files are one program, and all are written or none.
    """
    # A wrong option is the caller's mistake, not that of each file.
    lower(parse(""), **options)
    steps = lowering_steps(**{key: value for key, value in options.items() if key not in _ABOUT_RUNNING})
    read = partial(_read, llvm_version, llvm_tools)
    task, work = (
        partial(_rewrite, partial(lower, **options), read, llvm_tools),
        rewriting_jobs(inputs, output),
    )
    return rewrite_all(task, read, steps, work, executor, jobs, progress, llvm_tools)


def run_files(
    inputs: Inputs,
    output: FilePath | None,
    passes: str | Iterable[str],
    *,
    load: Iterable[FilePath] = (),
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    llvm_version: int | None = None,
    llvm_tools: FilePath | None = None,
    verify_each: bool = False,
) -> list[Outcome]:
    """As `lower_files`, with named passes. The Python files in `load` are sent to each worker and run there,
    for the passes that they register."""
    pipeline = passes if isinstance(passes, str) else ",".join(passes)
    plugins = {os.fspath(path): read_bytes(os.fspath(path)) for path in load}
    _load(plugins)
    steps, read = parse_pipeline(pipeline), partial(_read, llvm_version, llvm_tools)
    task = partial(_rewrite, partial(_run, plugins, pipeline, verify_each), read, llvm_tools)
    return rewrite_all(
        task, read, steps, rewriting_jobs(inputs, output), executor, jobs, progress, llvm_tools
    )


def verify_files(
    before: Inputs,
    after: FilePath,
    *,
    executor: Executor | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    llvm_version: int | None = None,
    llvm_tools: FilePath | None = None,
    timeout: float = TIMEOUT,
    unroll: int = UNROLL,
    assume: str | Iterable[str] = (),
) -> list[Outcome]:
    """Verify each input against the file of its name in the folder `after`. See `lower_files`."""
    prove = partial(verify, timeout=timeout, unroll=unroll, assume=assumptions(assume))
    prove(parse(""), parse(""))
    task = partial(_verify, llvm_version, llvm_tools, prove)
    return process(task, proving_jobs(before, after), executor, jobs, progress)


def outcome_of(result: Result, path: str) -> Outcome:
    return Outcome(
        path,
        counts=result.counts,
        remarks=[remark.as_json() for remark in result.remarks],
        left=[str(remark) for remark in result.left],
    )


def _load(plugins: dict[str, bytes]) -> None:
    for path, source in plugins.items():
        load_file(path, source)


def _run(plugins: dict[str, bytes], passes: str, verify_each: bool, module: Module) -> Result:
    _load(plugins)
    return run(module, passes, verify_each=verify_each)


def _read(version: int | None, tools: FilePath | None, job: Job, data: bytes) -> Module:
    module = parse(data, path=job.inputs[0], llvm_version=version, llvm_tools=tools)
    module.program = job.program
    return module


def _rewrite(
    rewrite: Callable[[Module], Result], read: Reader, tools: FilePath | None, job: Job, contents: list[bytes]
) -> Answer[bytes]:
    if job.is_copied(contents):
        return copied(job, contents)
    result = rewrite(read(job, contents[0]))
    data = b"".join(encode(result.module, [str(result)], job.wants_bitcode, tools)[0]) if job.output else None
    return outcome_of(result, job.inputs[0]), data


def _verify(
    version: int | None,
    tools: FilePath | None,
    prove: Callable[..., list[Verdict]],
    job: Job,
    contents: list[bytes],
) -> Answer[bytes]:
    if job.is_copied(contents) and contents[0] == contents[1]:
        return Outcome(job.inputs[0]), None
    before, after = (
        run(parse(data, path=path, llvm_version=version, llvm_tools=tools), "verify").module
        for path, data in zip(job.inputs, contents, strict=True)
    )
    # A proof in a child process can be stopped on time, but a thread or a daemon must not start one.
    may_fork = threading.current_thread() is threading.main_thread()
    jobs = 1 if may_fork and not multiprocessing.current_process().daemon else None
    verdicts = prove(before, after, jobs=jobs)
    return Outcome(job.inputs[0], exit_status(verdicts), verdicts=verdicts), None
