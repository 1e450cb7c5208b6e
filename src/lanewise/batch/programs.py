"""Rewrite many modules. Those of a whole program are first surveyed, so that they change alike."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from functools import partial

from ..ir import Module
from ..passes.signatures.program import Survey, agree, signature_step, survey_machine_code, survey_module
from .jobs import BAD_INPUT, FilePath, Job, Outcome
from .outputs import Outputs
from .scheduling import Answer, Progress, Task, answers, process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..passes.pipeline import Step

Reader = Callable[[Job, bytes], Module]
_COPIED = "it is not bitcode, so it is copied as it is"


def rewrite_all(
    task: Task[bytes],
    read: Reader,
    steps: Sequence[Step],
    work: Sequence[Job],
    executor: Executor | None,
    jobs: int | None,
    progress: Progress | None,
    llvm_tools: FilePath | None,
) -> list[Outcome]:
    """`task` runs `steps` on what `read` gives. It is not shown the members of archives that hold no IR."""
    step = signature_step(steps) if len(work) > 1 else None
    if step is not None:
        failed = _settle_program(partial(_survey, read, step), work, executor, jobs)
        for outcome in failed if progress else ():
            assert progress is not None
            progress(outcome)
        if failed:
            return failed
    outputs = Outputs(work, step is not None, None if llvm_tools is None else os.path.abspath(llvm_tools))
    return process(task, work, executor, jobs, progress, outputs.add)


def copied(job: Job, contents: list[bytes], strict: bool = False) -> Answer[bytes]:
    """The answer for a member of an archive that holds no IR. Nothing shows that it has no vectors."""
    return Outcome(job.inputs[0], int(strict), left=[f"{job.inputs[0]}: {_COPIED}"]), contents[0]


def _settle_program(
    task: Task[Survey], work: Sequence[Job], executor: Executor | None, jobs: int | None
) -> list[Outcome]:
    """Give each job its `program`. If some file is bad, the outcomes of all instead."""
    found = dict(answers(task, work, executor, jobs))
    surveys = [survey for job in work if (survey := found[job][1]) is not None]
    if len(surveys) == len(work):
        for job, program in zip(work, agree(surveys), strict=True):
            job.program = program
        return []
    for outcome, survey in found.values():
        outcome.status = outcome.status if survey is None else BAD_INPUT
    last = found[work[-1]][0]
    last.error += (
        "\n" * bool(last.error) + "lanewise: error: a part of the program is bad; nothing was written"
    )
    return [found[job][0] for job in work]


def _survey(read: Reader, step: Step, job: Job, contents: list[bytes]) -> Answer[Survey]:
    path = job.inputs[0]
    if job.is_copied(contents):
        return Outcome(path), survey_machine_code(path, contents[0])
    return Outcome(path), survey_module(read(job, contents[0]), step)
