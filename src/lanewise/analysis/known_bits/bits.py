"""What is known about the bits of one integer."""

from __future__ import annotations


class KnownBits:
    """Masks of the bits known to be zero and to be one. It is immutable.

    A bit in both masks means that the value is always poison. `KnownBitsAnalysis.of` never returns that.
    """

    __slots__ = ("width", "zeros", "ones", "mask")

    def __init__(self, width: int, zeros: int = 0, ones: int = 0) -> None:
        self.width = width
        self.mask = mask = (1 << width) - 1
        self.zeros = zeros & mask
        self.ones = ones & mask

    def __repr__(self) -> str:
        """The highest bit first, as in `00?1`."""
        digits = ["?10!"[(self.ones >> at & 1) + 2 * (self.zeros >> at & 1)] for at in range(self.width)]
        return "".join(digits[::-1])

    @property
    def sign(self) -> int:
        return 1 << self.width - 1

    @property
    def is_constant(self) -> bool:
        """If so, the value is `ones`."""
        return self.zeros ^ self.ones == self.mask

    @property
    def minimum(self) -> int:
        """Unsigned, as is `maximum`."""
        return self.ones

    @property
    def maximum(self) -> int:
        return self.mask ^ self.zeros

    @property
    def signed_minimum(self) -> int:
        return self.with_sign_flipped().minimum - self.sign

    @property
    def signed_maximum(self) -> int:
        return self.with_sign_flipped().maximum - self.sign

    @property
    def is_negative(self) -> bool:
        return bool(self.ones & self.sign)

    @property
    def is_non_negative(self) -> bool:
        return bool(self.zeros & self.sign)

    @property
    def trailing_zeros(self) -> int:
        """The fewest that the value can have, as for `leading_zeros` and `sign_bits`."""
        return trailing_ones(self.zeros)

    @property
    def leading_zeros(self) -> int:
        return self.width - self.maximum.bit_length()

    @property
    def sign_bits(self) -> int:
        return max(self.leading_zeros, self.inverted().leading_zeros, 1)

    def allows(self, value: int) -> bool:
        """Whether the value may be this unsigned number."""
        return value & self.maximum == value and value & self.ones == self.ones

    def same_as(self, other: KnownBits) -> bool:
        return self.zeros == other.zeros and self.ones == other.ones

    def either(self, other: KnownBits) -> KnownBits:
        """What holds of a value that is this one or the other."""
        return KnownBits(self.width, self.zeros & other.zeros, self.ones & other.ones)

    def both(self, other: KnownBits) -> KnownBits:
        """What holds of a value that both describe."""
        return KnownBits(self.width, self.zeros | other.zeros, self.ones | other.ones)

    def inverted(self) -> KnownBits:
        return KnownBits(self.width, self.ones, self.zeros)

    def with_sign_flipped(self) -> KnownBits:
        """This maps signed order to unsigned order, and back."""
        swapped = (self.zeros ^ self.ones) & self.sign
        return KnownBits(self.width, self.zeros ^ swapped, self.ones ^ swapped)


def exactly(width: int, value: int) -> KnownBits:
    return KnownBits(width, ~value, value)


def never(width: int) -> KnownBits:
    """Of a value that is poison, or whose computation is undefined behaviour."""
    return KnownBits(width, -1, -1)


def between(width: int, low: int, high: int) -> KnownBits:
    """The leading bits shared by all of `low..high`, which may be signed or unsigned."""
    shared = -1 << (low ^ high).bit_length()
    return KnownBits(width) if low < 0 <= high else KnownBits(width, ~low & shared, low & shared)


def low_bits(count: int) -> int:
    return (1 << count) - 1


def trailing_ones(bits: int) -> int:
    return (~bits & bits + 1).bit_length() - 1


def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit; -1 if there is none."""
    return (bits & -bits).bit_length() - 1


def reverse_bits(bits: int, width: int) -> int:
    return int(format(bits, "b").zfill(width)[::-1], 2)


def reverse_bytes(bits: int, width: int) -> int:
    return int.from_bytes(bits.to_bytes(width // 8, "little"), "big")
