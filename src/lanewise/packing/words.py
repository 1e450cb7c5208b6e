"""Words that hold lanes. The operators write LLVM's instructions on a whole word, with `>>` for `lshr`."""

from __future__ import annotations

from ..ir import Int, Poison, Undef, int_type, integer, is_defined

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Builder, DataLayout, Value


class WordWriter:
    """Writes each computation once, until it is moved to another place."""

    __slots__ = ("builder", "big_endian", "index_bits", "name", "_written")

    def __init__(self, builder: Builder, layout: DataLayout) -> None:
        self.builder = builder
        self.big_endian = layout.big_endian
        self.index_bits = layout.index_bits()
        self.name = "word"
        self._written: dict[tuple[str, Value, object], Value] = {}

    def move_to(self, builder: Builder) -> tuple[Builder, dict[tuple[str, Value, object], Value]]:
        """Returns the old place."""
        before, self.builder, self._written = (self.builder, self._written), builder, {}
        return before

    def return_to(self, place: tuple[Builder, dict[tuple[str, Value, object], Value]]) -> None:
        self.builder, self._written = place

    def word(self, value: Value) -> Word:
        """An integer of which nothing is known."""
        bits = value.type.bits
        if isinstance(value, (Int, Undef, Poison)):
            return self.constant(bits, value.value if isinstance(value, Int) else 0)
        return Word(self, value, (1 << bits) - 1, is_defined(value))

    def constant(self, bits: int, number: int) -> Word:
        value = integer(int_type(bits), number)
        return Word(self, value, value.value, True)

    def write(self, opcode: str, left: Value, right: Value | int) -> Value:
        """A binary instruction. For a cast or a call, `right` is a width or a count."""
        key = (opcode, left, right)
        found = self._written.get(key)
        if found is None:
            builder = self.builder
            if not isinstance(right, int):
                found = builder.binary(opcode, left, right, self.name)
            elif opcode == "resize":
                found = builder.resize(left, int_type(right), self.name)
            elif opcode == "freeze":
                found = builder.frozen(left)
            else:
                more = [left, integer(left.type, right)] if opcode == "fshl" else []
                found = builder.intrinsic(opcode, [left, *more], self.name)
            self._written[key] = found
        return found


class Word:
    """An integer, and what is known of it.

    If `lane` is not 0, the word is the sum of one number for each lane of that width, shifted to its place,
    and each number is from `low` to `high`. The lane is that number, wrapped. A word whose numbers may be
    negative or too large is *loose*: they have borrowed from their neighbours. It can be added to and scaled
    as it is, and is settled before its bits are looked at.

    A *mask* holds a truth in the top bit of each lane, and anything below it.
    """

    __slots__ = (
        "writer",
        "value",
        "bits",
        "ones",
        "is_frozen",
        "lane",
        "low",
        "high",
        "is_inverted",
        "tests_zero",
    )

    def __init__(self, writer: WordWriter, value: Value, ones: int, is_frozen: bool) -> None:
        self.writer = writer
        self.value = value
        self.bits = value.type.bits
        self.ones = ones
        """The bits that may be set."""
        self.is_frozen = is_frozen
        self.lane = self.low = self.high = 0
        self.is_inverted = False
        """Of a mask: a lane is true where it would be false."""
        self.tests_zero = False
        """Of a mask: a lane is true where any of its bits is set."""

    @property
    def known(self) -> int | None:
        value = self.value
        return value.value if isinstance(value, Int) else None

    @property
    def is_loose(self) -> bool:
        return self.low < 0 or self.high >> self.lane > 0

    def each(self, lane: int, number: int) -> int:
        """`number` in every lane. A negative one borrows."""
        return ((1 << self.bits) - 1) // ((1 << lane) - 1) * number

    def tops(self, lane: int) -> int:
        return self.each(lane, 1 << lane - 1)

    def within(self, lane: int, low: int, high: int) -> Word:
        """The same frozen word, with the range of its numbers."""
        word = Word(self.writer, self.value, self.ones, self.is_frozen)
        word.lane, word.low, word.high = lane, low, high
        if not word.is_loose:
            word.ones &= self.each(lane, (1 << high.bit_length()) - 1)
        return word

    def as_mask(self, is_inverted: bool, tests_zero: bool = False) -> Word:
        word = Word(self.writer, self.value, self.ones, self.is_frozen)
        word.is_inverted, word.tests_zero = is_inverted, tests_zero
        return word

    def frozen(self) -> Word:
        """What was known of a word that may be poison is lost."""
        if self.is_frozen:
            return self
        return Word(self.writer, self.writer.write("freeze", self.value, 0), (1 << self.bits) - 1, True)

    def settled(self) -> Word:
        """With the bits of its lanes."""
        if not self.is_loose:
            return self
        lane, low, half = self.lane, self.low, 1 << self.lane - 1
        if low >= -half and self.high < half:
            return (self + self.tops(lane)) ^ self.tops(lane)
        raised = (self - self.each(lane, low)).within(lane, 0, self.high - low)
        return raised.wrapping_sum(self.writer.constant(self.bits, self.each(lane, low % (1 << lane))), lane)

    def ranged(self, lane: int) -> Word:
        """Frozen, with a range for lanes of this width."""
        if self.lane == lane:
            return self
        word = self.settled().frozen()
        numbers = [word.ones >> at & (1 << lane) - 1 for at in range(0, self.bits, lane)]
        return word.within(lane, 0 if word.known is None else min(numbers), max(numbers))

    def wrapping_sum(self, other: Word, lane: int) -> Word:
        """Of two settled, frozen words. The top bits are added apart, so that no carry leaves a lane."""
        tops = self.tops(lane)
        return ((self & ~tops) + (other & ~tops)) ^ differing(self, other, tops)

    def resized(self, bits: int) -> Word:
        if bits == self.bits:
            return self
        return self._made(self.writer.write("resize", self.value, bits), self.ones, self.is_frozen)

    def rotated(self, count: int) -> Word:
        """To the left."""
        ones = self.ones << count | self.ones >> self.bits - count
        return (
            self._made(self.writer.write("fshl", self.value, count), ones, self.is_frozen) if count else self
        )

    def swapped(self) -> Word:
        return self._made(self.writer.write("bswap", self.value, 0), -1, self.is_frozen)

    def _made(self, value: Value, ones: int, is_frozen: bool) -> Word:
        ones = value.value if isinstance(value, Int) else ones & (1 << value.type.bits) - 1
        return Word(self.writer, value, ones, is_frozen) if ones else self.writer.constant(value.type.bits, 0)

    def _other(self, other: Word | int) -> Word:
        return self.writer.constant(self.bits, other) if isinstance(other, int) else other

    def _binary(self, opcode: str, other: Word, ones: int) -> Word:
        value = self.writer.write(opcode, self.value, other.value)
        return self._made(value, ones, self.is_frozen and other.is_frozen)

    def __and__(self, other: Word | int) -> Word:
        right = self._other(other)
        if right.known is not None and not self.ones & ~right.ones:
            return self
        ones = self.ones & right.ones
        return self._binary("and", right, ones) if ones else self._other(0)

    def __or__(self, other: Word | int) -> Word:
        right = self._other(other)
        return self._binary("or", right, self.ones | right.ones)

    def __xor__(self, other: Word | int) -> Word:
        right = self._other(other)
        return self._binary("xor", right, self.ones | right.ones)

    def __invert__(self) -> Word:
        return self ^ -1

    def __add__(self, other: Word | int) -> Word:
        return self._binary("add", self._other(other), -1)

    def __sub__(self, other: Word | int) -> Word:
        return self._binary("sub", self._other(other), -1)

    def __mul__(self, other: Word | int) -> Word:
        return self._binary("mul", self._other(other), -1)

    def __lshift__(self, count: int) -> Word:
        return self._binary("shl", self._other(count), self.ones << count) if count else self

    def __rshift__(self, count: int) -> Word:
        return self._binary("lshr", self._other(count), self.ones >> count) if count else self

    def shifted(self, count: int) -> Word:
        """To the left, or by a negative count to the right."""
        return self << count if count >= 0 else self >> -count


def differing(one: Word, other: Word, bits: int) -> Word:
    """Those of some bits in which two words differ."""
    if one.ones & bits and other.ones & bits:
        return (one ^ other) & bits
    return (one if one.ones & bits else other) & bits


def combined(opcode: str, words: list[Word]) -> Word:
    """By "add", "and", "or" or "xor", in pairs, so that the chain of dependences is short."""
    while len(words) > 1:
        pairs = [(words[at - 1], words[at]) for at in range(1, len(words), 2)]
        joined = [
            a + b if opcode == "add" else a & b if opcode == "and" else a | b if opcode == "or" else a ^ b
            for a, b in pairs
        ]
        words = joined + words[len(words) & ~1 :]
    return words[0]
