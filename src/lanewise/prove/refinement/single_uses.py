"""A proof for arguments that are not undef also covers undef, if the target looks at each lane only once.

The target then does what it would do for some one value, and the source may take that value at each of its
own uses.
"""

from __future__ import annotations

from collections import Counter

from ..semantics.behaviour import Behaviour
from ..terms.table import CHOICE, FROZEN, UNDEF, SmtTerm, walk


def covers_undef(source: Behaviour, target: Behaviour, about: set[int]) -> bool:
    """`about` has what the choices for each lane are about. Both behaviours must be whole, with no loop cut
    short."""
    seen, allowed = [each for each in _observed(target) if each.detail[3] in about], _observed(source)
    excused = {each.condition for each in source.undefined}
    if any(each.why.endswith("is undef") and each.condition not in excused for each in target.undefined):
        return False
    # What the source has frozen must not stay undef in the target, and frozen poison may have been any lane.
    frozen = {each.detail[3] for each in allowed if each.taint & FROZEN}
    if any(each.detail[3] not in about for each in _made_by_freezing(source).intersection(allowed)):
        frozen = about
    counts = Counter(each.detail[3] for each in seen)
    return all(
        counts[each.detail[3]] == 1 and not (each.taint & UNDEF and each.detail[3] in frozen) for each in seen
    )


def _made_by_freezing(behaviour: Behaviour) -> set[SmtTerm]:
    """The choices in what a `freeze`, or its spelling for older releases, gives. A mask's are left out."""
    steps = [
        x for x in behaviour.steps if x.instruction.opcode == "freeze" or "volatile" in x.instruction.flags
    ]
    terms = walk([lane.bits for step in steps for lane in step.result], lambda term: term.taint & FROZEN)
    return {each for each in terms if each in behaviour.choices and each.detail[0] == "freeze"}


def _observed(behaviour: Behaviour) -> list[SmtTerm]:
    """The choices in something that can be observed."""
    observed: list[SmtTerm] = []

    def collect(term: SmtTerm) -> SmtTerm:
        observed.append(term)
        return term

    behaviour.mapped(collect)
    return [each for each in walk(observed, lambda term: term.taint & CHOICE) if each in behaviour.choices]
