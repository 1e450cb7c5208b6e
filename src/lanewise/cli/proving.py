"""Run the prover for a command, and turn its verdicts into messages."""

from __future__ import annotations

from collections import Counter

from ..passes import run
from ..prove import verify
from ..prove.verdicts import BOUNDED, PROVED, UNDECIDED, WRONG
from .terminal import progress_bar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace

    from ..ir import Module
    from ..prove.verdicts import Verdict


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
    with progress_bar(len(functions or before.functions), "functions") as advance:
        return verify(
            before,
            after,
            timeout=options.timeout,
            unroll=options.unroll,
            assume=options.assume,
            jobs=options.jobs,
            functions=functions,
            split_signatures=split_signatures,
            progress=lambda verdict: advance(""),
        )


def not_simply_proved(verdicts: list[Verdict], prefix: str = "") -> str:
    return "".join([f"{prefix}{verdict}\n" for verdict in verdicts if verdict.status != PROVED])


def summary(verdicts: list[Verdict]) -> str:
    """A function that is the same before and after is counted apart, since it is no rewrite."""
    counts = Counter(verdict.status for verdict in verdicts if not verdict.is_unchanged)
    unchanged = len(verdicts) - counts.total()
    assumed = next((verdict.assumed for verdict in verdicts if verdict.assumed), ())
    return (
        f"{counts[PROVED]} proved, {counts[BOUNDED]} proved up to a loop bound, "
        f"{counts[WRONG]} wrong, {counts[UNDECIDED]} undecided"
        + f", assuming {' and '.join(assumed)}" * bool(assumed)
        + f"; {unchanged} unchanged" * bool(unchanged)
    )
