"""Run the prover for a command, and turn its verdicts into messages and an exit status."""

from __future__ import annotations

import sys
from collections import Counter

from ..passes import run
from ..prove import verify
from ..prove.verdicts import BOUNDED, PROVED, UNDECIDED, WRONG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from ..ir import Module
    from ..prove.verdicts import Verdict

EXIT_WRONG, EXIT_UNDECIDED = 1, 3


def prove(
    before: Module,
    after: Module,
    options: Namespace,
    functions: list[str] | None = None,
    split_signatures: dict[str, list[int]] | None = None,
) -> list[Verdict]:
    # Invalid IR has no meaning to prove anything about.
    for module in (before, after):
        run(module, "verify")
    limits = {"timeout": options.timeout, "unroll": options.unroll, "jobs": options.jobs}
    limits["split_signatures"] = split_signatures
    if not sys.stderr.isatty():
        return verify(before, after, functions=functions, **limits)
    from tqdm import tqdm

    # Its monitor is a thread, and a process with threads cannot safely fork.
    tqdm.monitor_interval = 0
    with tqdm(
        total=len(functions or before.functions), desc="proving", unit=" functions", leave=False
    ) as bar:
        return verify(before, after, functions=functions, progress=lambda verdict: bar.update(), **limits)


def check_rewrite(
    before: Module, after: Module, options: Namespace, split_signatures: dict[str, list[int]]
) -> list[Verdict]:
    """For `--verify`: prove, and name each function that is not simply proved."""
    verdicts = prove(before, after, options, None, split_signatures)
    for verdict in verdicts:
        if verdict.status != PROVED:
            print(verdict, file=sys.stderr)
    print(summary(verdicts), file=sys.stderr)
    if exit_status(verdicts) == EXIT_WRONG:
        print("lanewise: the rewrite is wrong, so nothing was written; please report this", file=sys.stderr)
    return verdicts


def summary(verdicts: list[Verdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    return (
        f"lanewise: {counts[PROVED]} proved, {counts[BOUNDED]} proved up to a loop bound, "
        f"{counts[WRONG]} wrong, {counts[UNDECIDED]} undecided"
    )


def exit_status(verdicts: list[Verdict]) -> int:
    statuses = {verdict.status for verdict in verdicts}
    return EXIT_WRONG if WRONG in statuses else EXIT_UNDECIDED if UNDECIDED in statuses else 0
