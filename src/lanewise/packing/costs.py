"""What each form of an operation takes, in about the instructions of a machine with 16 registers.

The cost of a word-wide form is found by writing it, for stand-ins of which the same is known.
"""

from __future__ import annotations

from ..ir import Argument, Builder, Int, int_type
from .formulas import compute
from .operations import CARRIERS, MOVES, WIDTHS
from .words import Word, WordWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import DataLayout, Module, Type
    from .operations import WordOperation

    Facts = tuple[int, int, int, int, int, int, int]
    """Of a whole value: its bits, those that may be set, and 1 if it is that constant; a width of lanes and
    their range; and the kind of mask."""

# For each lane of the first input, or else 1.
_PLAIN: Final = {
    **dict.fromkeys(("shuffle", "insert", "extract", "trunc", "freeze"), 0.0),
    **dict.fromkeys(("zext", "sext"), 0.4),
    **dict.fromkeys(("phi", "and", "or", "xor", "store"), 1.0),
    **dict.fromkeys(("add", "sub", "shift", "logic", "test", "fill", "reduce", "long sum"), 1.2),
    **dict.fromkeys(("mul", "long product", "pair sums", "count"), 1.6),
    **dict.fromkeys(("compare", "select", "choose", "bits", "pair products"), 2.2),
    **dict.fromkeys(("extremum", "abs", "blend", "signs", "ctpop"), 3.0),
    **dict.fromkeys(("average", "saturating", "distance", "distances", "narrow"), 4.5),
    "pack": 8.0,
    **dict.fromkeys(("look up", "look up in place"), 12.0),
}
_WRITTEN: Final = {
    "freeze": 0.0,
    "trunc": 0.0,
    "getelementptr": 0.0,
    "bitcast": 0.0,
    "load": 0.6,
    "zext": 0.4,
    "mul": 1.6,
}
# Formulas use a word several times, which takes copies. So many lanes take as many trips to the stack.
_COPIES: Final = 1.25
_SPILLED_LANES: Final = 16
# A 64-bit constant takes a register.
_LONG_CONSTANT: Final = 0.3
# Each further piece of an unaligned access is loaded or stored, shifted, and perhaps merged.
_PIECE: Final = 2.4
_MOST_KNOWN: Final = 5000


class Choice:
    """One form of an operation: the widths of the words that it takes and gives.

    Taking 0 means plain lanes.
    """

    __slots__ = ("takes", "gives", "cost")

    def __init__(self, takes: int, gives: int, cost: float) -> None:
        self.takes = takes
        self.gives = gives
        self.cost = cost


def unknown(bits: int) -> Facts:
    return (bits, (1 << bits) - 1, 0, 0, 0, 0, 0)


def facts_of(words: list[Word]) -> Facts:
    first, ones = words[0], sum([word.ones << at * word.bits for at, word in enumerate(words)])
    is_ranged = all(word.lane == first.lane for word in words)
    low, high = min([word.low for word in words]), max([word.high for word in words])
    lane = first.lane if is_ranged and not (high - low) >> first.lane else 0
    is_known = all(word.known is not None and not word.is_loose for word in words)
    kind = first.is_inverted + 2 * first.tests_zero
    return (first.bits * len(words), ones, is_known, lane, low * bool(lane), high * bool(lane), kind)


class Costs:
    __slots__ = ("word_bits", "writer", "_known")

    def __init__(self, module: Module, word_bits: int, layout: DataLayout) -> None:
        self.word_bits = word_bits
        self.writer = WordWriter(Builder(module), layout)
        self._known: dict[object, tuple[list[Choice], Facts]] = {}

    def of(self, operation: WordOperation, inputs: list[Facts], type: Type) -> tuple[list[Choice], Facts]:
        """The forms, plain lanes first, and what the last of them tells of its result."""
        first = operation.inputs[0].type
        inputs = inputs[:1] if operation.name == "phi" else inputs
        key = (operation.name, operation.lane, operation.setting, operation.numbers, first, type, *inputs)
        found = self._known.get(key)
        if found is None:
            if len(self._known) > _MOST_KNOWN:
                self._known.clear()
            found = self._known[key] = self._measure(operation, inputs, type)
        return found

    def _measure(
        self, operation: WordOperation, inputs: list[Facts], type: Type
    ) -> tuple[list[Choice], Facts]:
        name, lanes = operation.name, operation.inputs[0].type.lanes
        is_mask = type.lanes > 0 and type.scalar.bits == 1
        bits = type.lanes * operation.lane if is_mask else inputs[0][0] if name == "store" else type.bits
        plain = _PLAIN[name] * lanes * (1.5 if name == "saturating" and operation.setting[0] == "s" else 1)
        if lanes >= _SPILLED_LANES:
            plain *= _COPIES
        if name in CARRIERS and operation.lane > self.word_bits:
            plain *= 2
        choices, facts = [Choice(0, type.scalar.bits, plain)], unknown(bits)
        widths = self._widths(operation, inputs[0][0], bits, type)
        for takes, gives in widths:
            cost = _PLAIN[name] * bits / takes
            # A shuffle of whole words writes nothing, as `_PLAIN` says.
            is_free = name == "shuffle" and takes == gives < operation.lane and (takes, gives) != widths[-1]
            if name not in ("phi", "store", "choose") and not is_free:
                self.writer.move_to(Builder(self.writer.builder.module))
                words = compute(operation, [self._stand_ins(each, takes) for each in inputs], type, gives)
                facts = facts_of(words) if (takes, gives) == widths[-1] else facts
                cost = self._written() * _COPIES
            choices.append(Choice(takes, gives, cost))
        return choices, facts

    def _written(self) -> float:
        cost = 0.0
        for each in self.writer.builder.out:
            last = each.inputs[-1]
            cost += _WRITTEN.get(each.opcode, 1.0) + _LONG_CONSTANT * (
                isinstance(last, Int) and abs(last.signed) >> 31 > 0
            )
        return cost

    def _widths(self, operation: WordOperation, taken: int, given: int, type: Type) -> list[tuple[int, int]]:
        name, lane, most = operation.name, operation.lane, self.word_bits
        own = operation.inputs[0].type.scalar.bits
        inner, outer = (
            [each for each in WIDTHS if each <= most and bits % each == 0] for bits in (taken, given)
        )
        if name in CARRIERS or name == "freeze":
            return [(each, each) for each in inner if each != lane]
        wide = [each for each in inner if each > lane][-2:]
        if name.startswith("look up"):
            return [(each, lane if name == "look up" else each) for each in (lane, *wide)]
        if not type.lanes or name == "distances":
            is_narrow = name == "extract"
            return [
                (each, type.scalar.bits) for each in ([e for e in inner if e != lane] if is_narrow else wide)
            ]
        packed = [each for each in outer if each > lane][-2:]
        if name in MOVES or name in ("sext", "long product"):
            same = [each for each in outer if each != lane and name in ("shuffle", "insert")]
            pairs = [(each, each) for each in same if each in inner]
            return sorted(
                {*pairs, *[(a, b) for b in packed for a in inner if a == own or a >= 32]},
                key=lambda p: p[::-1],
            )
        if name in ("pack", "narrow"):
            return [(each, min(each, outer[-1])) for each in wide]
        return [(each, each) for each in wide]

    def _stand_ins(self, facts: Facts, width: int) -> list[Word]:
        bits, ones, is_known, lane, low, high, kind = facts
        width, words = min(width, bits), []
        for at in range(0, bits, width):
            part = ones >> at & (1 << width) - 1
            word = Word(self.writer, Argument(int_type(width), "%word"), part, True)
            word = self.writer.constant(width, part) if is_known or not part else word
            if 0 < lane <= width and word.known is None:
                word = word.within(lane, low, high)
            words.append(word.as_mask(kind & 1 > 0, kind > 1) if kind else word)
        return words


def conversion(bits: int, held: int, wanted: int) -> float:
    """Of regrouping a value that is held in words of one width."""
    if held == wanted:
        return 0.0
    if held > wanted:
        return 1.6 * bits / wanted - 0.8 * bits / held
    return 2.3 * bits / held - 2.0 * bits / wanted


def in_pieces(bits: int, width: int, piece: int) -> float:
    """What more it takes to access a value in words of a width, where the back end cuts those into pieces."""
    return _PIECE * (bits / piece - bits / width) if width > piece else 0.0
