"""AES rounds, the 64-bit polynomial product, and the bit operations made for SHA-3."""

from __future__ import annotations

from ...ir import I8, I64, integer, zero
from ..rows import Row
from ..scalar_code import combine_all, look_up, steady
from .forms import INTEGERS, lanewise, last_is_in, shift_right, taking, widened, with_types
from .integers import carryless_product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value
    from ..rows import Site

_BLOCK = "<16 x i8>"
_AES_POLYNOMIAL = 0x11B


def _substitutions(inverse: bool) -> list[int]:
    """The S-box: the inverse in GF(256), found among the powers of 3, and then an affine map."""
    powers = [1]
    while len(powers) < 255:
        doubled = powers[-1] << 1
        powers.append(powers[-1] ^ doubled ^ (doubled >> 8) * _AES_POLYNOMIAL)
    box = [0x63] * 256
    for exponent, power in enumerate(powers):
        for turn in range(5):
            box[power] ^= powers[-exponent] * 0x101 >> 8 - turn & 0xFF
    return sorted(range(256), key=box.__getitem__) if inverse else box


def _round(inverse: bool) -> Row:
    """Add the key, shift the rows and substitute. Eight entries of the S-box share a constant."""

    def source(lane: int) -> int:
        return lane * (13 if inverse else 5) % 16

    def compute(site: Site) -> list[Value]:
        builder, box, made = site.builder, bytes(_substitutions(inverse)), []
        words = [integer(I64, int.from_bytes(box[at : at + 8], "little")) for at in range(0, 256, 8)]
        for at in map(source, range(16)):
            index = steady(builder, builder.binary("xor", site.lanes(0)[at], site.lanes(1)[at], "keyed"))
            word = look_up(builder, words, shift_right(builder, index, 3, False))
            place = builder.resize(builder.binary("shl", builder.binary("and", index, 7), 3), I64, "place")
            made.append(builder.resize(shift_right(builder, word, place, False), I8, "substituted"))
        return made

    return Row(
        accepts=with_types(_BLOCK, _BLOCK, _BLOCK),
        reads=lambda _, lane: [(0, source(lane)), (1, source(lane))],
        compute=compute,
    )


def _mix_columns(*factors: int) -> Row:
    def compute(site: Site) -> list[Value]:
        builder, multiples, made = site.builder, [], []
        for byte in site.lanes(0):
            doublings = [steady(builder, byte)]
            while len(doublings) < max(factors).bit_length():
                carries = builder.icmp("slt", doublings[-1], 0, "carries")
                excess = builder.select(carries, integer(I8, _AES_POLYNOMIAL), zero(I8), "excess")
                doublings.append(
                    builder.binary("xor", builder.binary("shl", doublings[-1], 1), excess, "twice")
                )
            multiples.append(doublings)
        for lane in range(16):
            column = [multiples[lane & ~3 | lane + turn & 3] for turn in range(4)]
            terms = [
                multiple
                for factor, doublings in zip(factors, column, strict=True)
                for bit, multiple in enumerate(doublings)
                if factor >> bit & 1
            ]
            made.append(combine_all(builder, "xor", terms, "mixed"))
        return made

    return Row(accepts=with_types(_BLOCK, _BLOCK), compute=compute)


def _long_product(site: Site) -> list[Value]:
    builder, (left, right) = site.builder, site.arguments
    product = carryless_product(builder, widened(builder, left, False), right, 64)
    return [builder.resize(shift_right(builder, product, 8 * at, False), I8, "byte") for at in range(16)]


def _is_long_product(call: Instruction) -> bool:
    layout = call.function.module.layout
    return with_types(_BLOCK, "i64", "i64")(call) and layout is not None and not layout.big_endian


def _three_way(builder: Builder, *values: Value) -> Value:
    return combine_all(builder, "xor", values)


def _clear_and_flip(builder: Builder, value: Value, flips: Value, cleared: Value) -> Value:
    return builder.binary("xor", value, builder.binary("and", flips, builder.binary("xor", cleared, -1)))


def _rotated(builder: Builder, funnel: str, value: Value, count: Value) -> Value:
    value = steady(builder, value)
    return builder.intrinsic(funnel, [value, value, builder.resize(count, value.type)])


def _rotate_and_flip(builder: Builder, value: Value, flips: Value) -> Value:
    return builder.binary("xor", value, _rotated(builder, "fshl", flips, integer(I64, 1)))


def _flip_and_rotate(builder: Builder, value: Value, flips: Value, count: Value) -> Value:
    return _rotated(builder, "fshr", builder.binary("xor", value, flips), count)


ROWS: dict[str, Row] = {
    "crypto.aese": _round(False),
    "crypto.aesd": _round(True),
    "crypto.aesmc": _mix_columns(2, 3, 1, 1),
    "crypto.aesimc": _mix_columns(14, 11, 13, 9),
    "pmull64": Row(accepts=_is_long_product, compute=_long_product),
    **{f"crypto.eor3{s}": lanewise(taking("T:TTT", INTEGERS), _three_way) for s in "su"},
    **{f"crypto.bcax{s}": lanewise(taking("T:TTT", INTEGERS), _clear_and_flip) for s in "su"},
    "crypto.rax1": lanewise(taking("T:TT", (I64,)), _rotate_and_flip),
    "crypto.xar": lanewise(taking("T:TTc", (I64,), last_is_in(range)), _flip_and_rotate),
}
