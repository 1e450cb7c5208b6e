"""Guess which loops of the target do the work of which loops of the source. A bad guess only costs a
proof."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from ...ir import Block
from ..limits import check_limits
from ..semantics.loop_nest import LoopNest, NestedLoop

_PLUMBING = frozenset(
    "phi br debug bitcast getelementptr extractelement insertelement shufflevector freeze".split()
)


class Phase(NamedTuple):
    """A loop of the target, and the loop of the source that goes round meanwhile.

    One loop of the source may have several phases, as for a vector loop and its remainder.
    """

    number: int
    """Greater than those of the phases around it and before it."""
    source: NestedLoop
    target: NestedLoop
    inner: tuple[Phase, ...]
    rotates: bool
    """Whether a loop that tests at its top is cut below that test."""


def plans(source: LoopNest, target: LoopNest) -> list[tuple[Phase, ...]]:
    """The outermost phases of each pairing that is worth a try, the likeliest first."""
    found: list[tuple[Phase, ...]] = []
    # A rewrite that makes vectors shares a loop out. One that removes them adds loops over lanes.
    has_wider = widest_vector(target) >= widest_vector(source)
    for is_flipped in (False, True):
        for may_share in (has_wider, not has_wider)[: 2 - is_flipped]:
            plan = _phases(_loops(source.items), _loops(target.items), may_share, is_flipped, count())
            if plan and plan not in found:
                found.append(plan)
    return found


def widest_vector(loops: LoopNest) -> int:
    forms = [each.form for block in loops.around for each in block.instructions if each.opcode != "debug"]
    return max([type.lanes for form in forms for type in form.operand_types], default=0)


def all_phases(plan: tuple[Phase, ...]) -> Iterator[Phase]:
    for phase in plan:
        yield phase
        yield from all_phases(phase.inner)


def _loops(items: list[Block | NestedLoop]) -> list[NestedLoop]:
    return [each for each in items if isinstance(each, NestedLoop)]


def _phases(
    sources: list[NestedLoop],
    targets: list[NestedLoop],
    may_share: bool,
    is_flipped: bool,
    numbers: Iterator[int],
) -> tuple[Phase, ...]:
    found = []
    for source, target in _aligned(sources, targets, may_share):
        number, differ = next(numbers), source.tests_first != target.tests_first
        inner = _phases(source.inner, target.inner, may_share, is_flipped, numbers)
        rotates = differ != is_flipped and bool(source.tests_first or target.tests_first)
        found.append(Phase(number, source, target, inner, rotates))
    return tuple(found)


def _aligned(
    sources: list[NestedLoop], targets: list[NestedLoop], may_share: bool
) -> list[tuple[NestedLoop, NestedLoop]]:
    """The pairs, in the order of both lists, that are most alike in all."""
    if len(sources) == len(targets):
        return list(zip(sources, targets, strict=True))
    traits = {loop: _traits(loop) for loop in sources + targets}
    # By the position of the last source that is taken: the score, and the pairs.
    best: dict[int, tuple[float, list[tuple[NestedLoop, NestedLoop]]]] = {-1: (0, [])}
    for target in targets:
        check_limits()
        before = dict(best)
        for at, source in enumerate(sources):
            shared, either = traits[source] & traits[target], traits[source] | traits[target]
            likeness = 0.01 + shared.total() / max(either.total(), 1)
            for last, (score, pairs) in before.items():
                gained = score + likeness + (last < at)
                if last < at + may_share and gained > best.get(at, (0, []))[0]:
                    best[at] = gained, [*pairs, (source, target)]
    return max(best.values(), key=lambda each: each[0])[1]


def _traits(loop: NestedLoop) -> Counter[object]:
    found: Counter[object] = Counter({("depth", bool(loop.inner)): 2})
    for block in loop.blocks:
        for each in block.instructions:
            if each.opcode not in _PLUMBING:
                found[each.opcode, each.type.scalar.bits, each.callee.partition(".v")[0]] = 1
    if not loop.header.ref[1:].isdigit():
        found[loop.header.ref] = 8
    return found
