"""Turn the names that new values wish for into ones that LLVM accepts."""

from __future__ import annotations

from ...ir.names import is_numbered, number_of, stem_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function, Value


class Naming:
    """Gives each new value of a function a name of its own, and makes the numbers ones that LLVM accepts.

    `undo` gives the values their wishes back, so that printing changes nothing.
    """

    __slots__ = ("renumbered", "_values", "_wishes")

    def __init__(self, function: Function) -> None:
        self.renumbered: set[Value] = set()
        """The values whose numbers have changed, which lines of the input may name."""
        self._values: list[Value] = []
        self._wishes: list[str] = []
        taken = {argument._ref for argument in function.arguments if not argument.is_new}
        new: list[Value] = [each for each in function.arguments if each.is_new and not is_numbered(each._ref)]
        numbered: list[Value] = [each for each in function.arguments if is_numbered(each._ref)]
        for block in function.blocks:
            if is_numbered(block._ref):
                numbered.append(block)
            elif block.source is None:
                new.append(block)
            else:
                taken.add(block._ref)
            for instruction in block.instructions:
                ref = instruction._ref
                if not ref:
                    continue
                if 48 <= ord(ref[1]) <= 57:
                    numbered.append(instruction)
                elif instruction.source:
                    taken.add(ref)
                else:
                    new.append(instruction)
        for value in new:
            before = len(taken)
            taken.add(value._ref)
            if len(taken) == before:
                self._values.append(value)
                self._wishes.append(value._ref)
        _add_counts(self._values, taken)
        if numbered and not _are_acceptable(function, numbered):
            self._renumber(numbered)

    def _renumber(self, numbered: list[Value]) -> None:
        for number, value in enumerate(numbered):
            if value._ref != (ref := f"%{number}"):
                self._values.append(value)
                self._wishes.append(value._ref)
                self.renumbered.add(value)
                value._ref = ref

    def undo(self) -> None:
        for value, wish in zip(self._values, self._wishes, strict=True):
            value._ref = wish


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
        text = "%" + stem_of(value._ref) if ord(value._ref[1]) == ord('"') else value._ref
        stem = stems.get(text)
        if stem is None:
            stem = stems[text] = _Stem(text)
        while True:
            stem.count += 1
            if stem.count == len(suffixes):
                suffixes.append(f".{stem.count}")
            value._ref = stem.text + suffixes[stem.count]
            if value._ref not in taken:
                break


def _are_acceptable(function: Function, numbered: list[Value]) -> bool:
    if not _are_rising(numbered):
        return False
    if number_of(numbered[-1]._ref) + 1 == len(numbered):
        return True
    # An entry block without a label takes the number after the last argument's.
    entry, count = function.blocks[0], sum([is_numbered(each._ref) for each in function.arguments])
    follows = not entry.implicit or number_of(entry._ref) == (
        number_of(numbered[count - 1]._ref) + 1 if count else 0
    )
    return follows and not function.implicit_numbers and function.module.dialect.allows_number_gaps


def _are_rising(numbered: list[Value]) -> bool:
    """Numbers have no leading zeros, so they need not be read to be compared."""
    last = ""
    for value in numbered:
        if len(value._ref) < len(last) or (len(value._ref) == len(last) and value._ref <= last):
            return False
        last = value._ref
    return True
