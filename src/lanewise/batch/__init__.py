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
from ..passes.pipeline import parse_pipeline
from ..passes.plugins import load_file
from ..prove import TIMEOUT, UNROLL, verify
from ..prove.verdicts import Verdict, exit_status
from .jobs import FilePath, Job, Outcome, proving_jobs, rewriting_jobs
from .scheduling import Answer, Progress, process

__all__ = ["lower_files", "run_files", "verify_files", "Outcome"]

Inputs = FilePath | Iterable[FilePath]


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
    """Lower files, and the .ll and .bc files under folders, into the folder `output`; None writes nothing.

    A bad file gives an Outcome with an `error`, and the rest go on. `jobs` is the number of processes to
    start or, with an `executor`, of files to hand it at once (64). `progress` is given each outcome as it
    comes. `options` are those of `lower`.
    """
    # A wrong option is the caller's mistake, not that of each file.
    lower(parse(""), **options)
    task = partial(_rewrite, partial(lower, **options), llvm_version, llvm_tools)
    return process(task, rewriting_jobs(inputs, output), executor, jobs, progress)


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
    parse_pipeline(pipeline)
    task = partial(_rewrite, partial(_run, plugins, pipeline, verify_each), llvm_version, llvm_tools)
    return process(task, rewriting_jobs(inputs, output), executor, jobs, progress)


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


def _rewrite(
    rewrite: Callable[[Module], Result],
    version: int | None,
    tools: FilePath | None,
    job: Job,
    contents: list[bytes],
) -> Answer:
    result = rewrite(parse(contents[0], path=job.inputs[0], llvm_version=version, llvm_tools=tools))
    data = b"".join(encode(result.module, [str(result)], job.wants_bitcode, tools)[0]) if job.output else None
    return outcome_of(result, job.inputs[0]), data


def _verify(
    version: int | None,
    tools: FilePath | None,
    prove: Callable[..., list[Verdict]],
    job: Job,
    contents: list[bytes],
) -> Answer:
    before, after = (
        run(parse(data, path=path, llvm_version=version, llvm_tools=tools), "verify").module
        for path, data in zip(job.inputs, contents, strict=True)
    )
    # A proof in a child process can be stopped on time, but a thread or a daemon must not start one.
    may_fork = threading.current_thread() is threading.main_thread()
    jobs = 1 if may_fork and not multiprocessing.current_process().daemon else None
    verdicts = prove(before, after, jobs=jobs)
    return Outcome(job.inputs[0], exit_status(verdicts), verdicts=verdicts), None
