"""Guess how the source should make its choices so as to do what the target does.

Any guess is sound, since the source may choose anything: a bad one only makes a goal fail.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable

from ..limits import check_limits
from ..semantics.behaviour import Behaviour
from ..semantics.machine import STAYS_POISON
from ..terms.bits import concat, extract, is_undef_input, not_, sub, xor
from ..terms.table import FALSE, FROZEN, UNDEF, SmtTerm, walk

_BEST_AT_ZERO = (STAYS_POISON, "licence", "sign of zero", "fusing")
_FREE = UNDEF | FROZEN


def may_become(choice: SmtTerm, value: SmtTerm) -> bool:
    """A choice that is made once cannot follow an undef, which each use makes anew."""
    return not (choice.taint & FROZEN and value.taint & UNDEF)


def match_choices(
    pairs: Iterable[tuple[SmtTerm, SmtTerm]], source: Behaviour, target: Behaviour
) -> dict[SmtTerm, SmtTerm]:
    """Walk each pair of terms in step, and give each choice of the source what stands opposite."""
    # A freeze that the target makes just once of the same value needs no guessing.
    counts = Counter(choice.detail[:-1] for choice in target.choices)
    only = {
        each.detail[:-1]: each
        for each in target.choices
        if each.detail[0] == "freeze" and counts[each.detail[:-1]] == 1
    }
    found = {choice: only[choice.detail[:-1]] for choice in source.choices if choice.detail[:-1] in only}
    # Nor does one that both sides make equally often.
    own = Counter(choice.detail[:-1] for choice in source.choices)
    found |= {
        each: each
        for each in source.choices
        if each.detail[0] == "freeze"
        and own[each.detail[:-1]] == counts[each.detail[:-1]]
        and each in target.choices
    }
    pieces: dict[SmtTerm, dict[int, SmtTerm]] = {}
    seen: set[tuple[SmtTerm, SmtTerm]] = set()
    alike = list(pairs)[::-1]
    unlike: deque[tuple[SmtTerm, SmtTerm]] = deque()
    limit = 20 * len(walk([x for x, _ in alike], lambda term: term.taint & _FREE)) + len(alike)
    # Terms of one structure go first, since nothing is guessed about them.
    while (alike or unlike) and len(seen) < limit:
        is_sure = bool(alike)
        x, y = pair = alike.pop() if is_sure else unlike.popleft()
        if not x.taint & _FREE or x.width != y.width or pair in seen:
            continue
        if is_sure and x.structure != y.structure:
            unlike.append(pair)
            continue
        seen.add(pair)
        if x.op == "extract" and x.args[0] in source.choices and _may_follow(x.args[0], y, source, target):
            for bit in range(x.width):
                pieces.setdefault(x.args[0], {}).setdefault(x.detail + bit, extract(y, bit, 1))
        elif x.op != "var":
            alike += _opposites(x, y)[::-1]
        elif x in source.choices and x not in found and _may_follow(x, y, source, target):
            found[x] = y
    for choice, bits in pieces.items():
        if choice.detail[:-1] not in only:
            rest = found.get(choice, choice)
            found[choice] = concat(
                [bits.get(bit) or extract(rest, bit, 1) for bit in reversed(range(choice.width))]
            )
    check_limits()
    # An unmatched choice follows the target's first about the same thing, as after a merge of two freezes.
    first = {}
    for choice in [*target.choices][::-1]:
        first[choice.detail[:-1]] = choice
    for choice in source.choices:
        if choice not in found and choice not in target.choices and choice.detail[:-1] in first:
            found[choice] = first[choice.detail[:-1]]
        elif (
            choice not in found
            and choice not in target.choices
            and choice.detail[0].startswith(_BEST_AT_ZERO)
        ):
            found[choice] = FALSE
    return {choice: value for choice, value in found.items() if choice is not value}


def _may_follow(choice: SmtTerm, value: SmtTerm, source: Behaviour, target: Behaviour) -> bool:
    if not may_become(choice, value) or (choice.detail[0] == STAYS_POISON and value.op != "var"):
        return False
    # With cut loops, a choice that is made outside one must not depend on what differs between iterations.
    if not source.crossings or source.is_part or value.value >= 0:
        return True
    return target.choices.get(value.args[0] if value.op == "extract" else value) == source.choices[choice]


def _opposites(x: SmtTerm, y: SmtTerm) -> list[tuple[SmtTerm, SmtTerm]]:
    # An argument that is only handed on, and is undef, can be whatever the target has in its place.
    if is_undef_input(x) and not (is_undef_input(y) and y.args[0] is x.args[0]):
        return [(x.args[1], y)] * any(
            x.args[0] in each.args for each in walk([y], lambda term: term.taint & _FREE)
        )
    if (
        x.op == "ite"
        and not is_undef_input(x)
        and x.structure != y.structure
        and any(map(is_undef_input, x.args[1:]))
    ):
        return [(arm, y) for arm in x.args[1:]]
    if x.op == y.op and len(x.args) == len(y.args) and (x.detail == y.detail or x.op == "sum"):
        unordered = x.op in ("and", "or", "xor", "eq", "mul", "sum", "extreme") or (
            x.op == "float" and x.structure == y.structure
        )
        if not unordered and [a.width for a in x.args] == [a.width for a in y.args]:
            return list(zip(x.args, y.args, strict=True))
    if x.op == y.op and x.op in ("and", "or", "xor", "eq", "mul", "sum", "float", "extreme"):
        return _by_shape(x.args, y.args)
    free = [arg for arg in x.args if arg.taint & _FREE]
    if x.op == "xor" and len(free) == 1:
        return [(free[0], xor(x, free[0], y))]
    if x.op == "sum" and len(free) == 1 and x.detail[0][x.args.index(free[0])] == 1:
        return [(free[0], sub(y, sub(x, free[0])))]
    if x.op == "nan":
        return [(x.args[1], y), (x.args[0], y)]
    if x.op == "ite":
        return [(x.args[1], y), (x.args[2], y)]
    if x.op == "not":
        return [(x.args[0], not_(y))]
    if x.op == "extract" and y.op == "extract":
        return [(x.args[0], y.args[0])]
    if x.op in ("concat", "sext"):
        found, low = [], 0
        for part in x.args[::-1]:
            found.append((part, extract(y, low, part.width)))
            low += part.width
        return found
    return []


def _by_shape(left: Iterable[SmtTerm], right: Iterable[SmtTerm]) -> list[tuple[SmtTerm, SmtTerm]]:
    waiting: dict[int, list[SmtTerm]] = {}
    for y in right:
        waiting.setdefault(y.structure, []).append(y)
    found, odd = [], []
    for x in left:
        if waiting.get(x.structure):
            found.append((x, waiting[x.structure].pop(0)))
        else:
            odd.append(x)
    return found + list(zip(odd, [y for each in waiting.values() for y in each], strict=False))
