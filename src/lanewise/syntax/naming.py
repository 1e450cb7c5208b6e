"""Turn the names that new values wish for into ones that LLVM accepts."""

from __future__ import annotations

from ..ir.names import is_numbered, number_of, stem_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Value


def settle_names(function: Function) -> None:
    """Give each new value a name of its own, and make the numbers ones that LLVM accepts."""
    taken = {argument.ref for argument in function.arguments}
    new: list[Value] = []
    numbered: list[Value] = []
    for block in function.blocks:
        if block.source is None:
            new.append(block)
        else:
            taken.add(block.ref)
        if is_numbered(block.ref):
            numbered.append(block)
        for instruction in block.instructions:
            ref = instruction.ref
            if not ref:
                continue
            if 48 <= ord(ref[1]) <= 57:
                numbered.append(instruction)
            elif instruction.source:
                taken.add(ref)
            else:
                new.append(instruction)
    repeated = []
    for value in new:
        before = len(taken)
        taken.add(value.ref)
        if len(taken) == before:
            repeated.append(value)
    _add_counts(repeated, taken)
    _renumber(function, numbered)


class _Stem:
    __slots__ = ("text", "count")

    def __init__(self, text: str) -> None:
        self.text = text
        self.count = 0


def _add_counts(repeated: list[Value], taken: set[str]) -> None:
    """Names made from different stems or counts differ, so these need not be added to `taken`."""
    stems: dict[str, _Stem] = {}
    suffixes = [""]
    for value in repeated:
        text = "%" + stem_of(value.ref) if ord(value.ref[1]) == ord('"') else value.ref
        stem = stems.get(text)
        if stem is None:
            stem = stems[text] = _Stem(text)
        while True:
            stem.count += 1
            if stem.count == len(suffixes):
                suffixes.append(f".{stem.count}")
            value.ref = stem.text + suffixes[stem.count]
            if value.ref not in taken:
                break


def _renumber(function: Function, numbered: list[Value]) -> None:
    first = max([number_of(a.ref) + 1 for a in function.arguments if is_numbered(a.ref)], default=0)
    if not numbered:
        return
    low, high = number_of(numbered[0].ref), number_of(numbered[-1].ref)
    if low >= first and _are_rising(numbered):
        if high - first + 1 == len(numbered):
            return
        if not function.implicit_numbers and function.module.dialect.allows_number_gaps:
            return
    moved = set()
    for number, value in enumerate(numbered, first):
        if value.ref != (ref := f"%{number}"):
            value.ref = ref
            moved.add(value)
    for block in function.blocks:
        if block in moved:
            for changed in (block, *block.successors):
                changed.edited = True
        for instruction in block.instructions:
            if instruction in moved or not moved.isdisjoint(instruction.inputs):
                instruction.edited = True


def _are_rising(numbered: list[Value]) -> bool:
    """Numbers have no leading zeros, so they need not be read to be compared."""
    last = ""
    for value in numbered:
        if len(value.ref) < len(last) or (len(value.ref) == len(last) and value.ref <= last):
            return False
        last = value.ref
    return True
