"""The AVX-512 instructions that take floats apart: exponents, mantissas, fractions and classes."""

from __future__ import annotations

from ...ir import I1, int_type
from ...ir.floats import FRACTION_BITS
from .. import scalar_code
from ..environment import ROUNDING_MODE
from ..formulas.catalog import Catalog
from ..formulas.floats import DOWN, INFINITY, UP, magnitude, modes_ignored, number, round_to_integral
from ..formulas.language import Formula, ModeTolerant, combine, constant
from ..formulas.operations import look_up, sign_bit
from .registers import FLOATS, WIDTHS
from .rounding import direction, to_integral

CATALOG = Catalog(WIDTHS, floating=True)
_HALF_PI = {32: 0x3FC9_0FDB, 64: 0x3FF9_21FB_5444_2D18}


class _Parts:
    """A float, with the encodings that mark the borders between its classes."""

    __slots__ = ("value", "bits", "magnitude", "fraction_bits", "bias", "sign", "infinity", "quiet")

    def __init__(self, lane: Formula) -> None:
        self.value = lane.frozen()
        self.bits = self.value.encoding()
        self.fraction_bits = FRACTION_BITS[lane.type]
        self.sign = 1 << lane.type.bits - 1
        self.magnitude = self.bits & self.sign - 1
        self.infinity = self.sign - (1 << self.fraction_bits)
        self.bias = self.infinity >> self.fraction_bits + 1
        self.quiet = 1 << self.fraction_bits - 1

    def is_nan(self) -> Formula:
        return self.magnitude.icmp("ugt", self.infinity)

    def is_quiet_nan(self) -> Formula:
        return self.magnitude.icmp("uge", self.infinity | self.quiet)

    def is_signalling_nan(self) -> Formula:
        return _between(self.magnitude, self.infinity, self.infinity | self.quiet)

    def is_ordinary(self) -> Formula:
        """Whether it is finite and not zero."""
        return _between(self.magnitude, 0, self.infinity)

    def normalized(self) -> tuple[Formula, Formula]:
        """The exponent and the fraction bits that an ordinary number would have if none were denormal."""
        is_denormal = self.magnitude.icmp("ult", 1 << self.fraction_bits)
        scaled = self.value.binary("fmul", number(self.value.type, 2.0**64)).encoding() & self.sign - 1
        normal = is_denormal.select(scaled, self.magnitude)
        bias = is_denormal.select(constant(normal.type, self.bias + 64), self.bias)
        return (normal >> self.fraction_bits) - bias, normal & (1 << self.fraction_bits) - 1

    def decode(self, bits: Formula) -> Formula:
        return bits.cast("bitcast", self.value.type)


def _between(bits: Formula, low: int, high: int) -> Formula:
    """Whether `low < bits < high`, unsigned."""
    return (bits - (low + 1)).icmp("ult", high - low - 1)


def _classify(lane: Formula, classes: int) -> Formula:
    x = _Parts(lane)
    tests = (
        x.is_quiet_nan(),
        *[x.bits.icmp("eq", each) for each in (0, x.sign, x.infinity, x.sign | x.infinity)],
        _between(x.magnitude, 0, 1 << x.fraction_bits),
        _between(x.bits, x.sign, x.sign | x.infinity),
        x.is_signalling_nan(),
    )
    chosen = [test for at, test in enumerate(tests) if classes >> at & 1]
    return ModeTolerant(ROUNDING_MODE, combine("or", chosen or [constant(I1, 0)]))


def _round_to_places(lane: Formula, control: int) -> Formula:
    """The upper four bits say how many binary places are kept."""
    if control < 16:
        return to_integral(lane, control)
    lane, type, scale = lane.frozen(), lane.type, 2.0 ** (control >> 4)
    rounded = to_integral(lane.binary("fmul", number(type, scale)), control)
    # A number so large has no places, and scaling it could overflow.
    is_large = magnitude(lane).fcmp("oge", number(type, 2.0 ** FRACTION_BITS[type]))
    result = is_large.select(lane, rounded.binary("fmul", number(type, 1 / scale)))
    return ModeTolerant(modes_ignored(direction(control), type), result)


def _reduce(lane: Formula, control: int) -> Formula:
    """What `_round_to_places` takes away. The subtraction rounds in the same direction."""
    x, way = _Parts(lane), direction(control)
    rounded = _round_to_places(x.value, control)
    # When rounding down, an exact difference of zero is -0.0.
    rest = -rounded.binary("fsub", x.value) if way == DOWN else x.value.binary("fsub", rounded)
    if way in (DOWN, UP):
        went_too_far = rest.binary("fadd", rounded).fcmp("ogt" if way == DOWN else "olt", x.value)
        rest = x.decode(rest.encoding() - went_too_far.resize(x.bits.type))
    return x.magnitude.icmp("ne", x.infinity).select(rest, 0)


def _exponent(lane: Formula) -> Formula:
    x = _Parts(lane)
    special = x.magnitude.icmp("eq", 0).select(number(lane.type, -INFINITY), x.value.binary("fmul", x.value))
    exponent = x.normalized()[0].cast("sitofp", lane.type)
    return ModeTolerant(ROUNDING_MODE, x.is_ordinary().select(exponent, special))


def _mantissa(lane: Formula, control: int) -> Formula:
    """Bits 0 and 1 choose [1, 2), [1/2, 2), [1/2, 1) or [3/4, 3/2). Bit 2 drops the sign; 3 forbids it."""
    x = _Parts(lane)
    exponent, fraction = x.normalized()
    one = x.bias << x.fraction_bits
    never, always = constant(fraction.type, 0), constant(fraction.type, 1)
    halved = (never, exponent & 1, always, fraction >> x.fraction_bits - 1)[control & 3]
    scaled = (fraction | one) - (halved << x.fraction_bits)
    bits = x.is_ordinary().select(scaled, one)
    if not control & 4:
        bits |= x.bits & x.sign
    if control & 8:
        bits = x.bits.icmp("ule", x.sign).select(bits, x.sign | x.infinity | x.quiet)
    return ModeTolerant(ROUNDING_MODE, x.decode(x.is_nan().select(x.bits | x.quiet, bits)))


def _scale(lane: Formula, power: Formula) -> Formula:
    """`lane * 2 ** floor(power)`, in three steps, since one factor cannot span the range.

    The largest step is last. So an earlier one is inexact only if the result is zero or infinite anyway.
    """
    x, y, type = _Parts(lane), _Parts(power), lane.type
    most = x.bias - 1
    low, high = number(type, -3.0 * most), number(type, 3.0 * most)
    bounded = y.value.fcmp("ogt", low).select(y.value.fcmp("olt", high).select(y.value, high), low)
    rest, steps = round_to_integral(DOWN, bounded).cast("fptosi", x.bits.type), []
    for _ in range(2):
        steps.append(Formula(rest.type, scalar_code.clamp, rest, -most, most, True))
        rest -= steps[-1]
    scaled = x.value
    for step in (rest, *reversed(steps)):
        scaled = scaled.binary("fmul", x.decode((step + x.bias) << x.fraction_bits))
    # An infinite power even overrides a quiet NaN.
    factor = y.bits.icmp("ne", y.sign | y.infinity).select(y.value, 0)
    extreme = (x.is_quiet_nan() & ~y.is_nan()).select(factor, x.value.binary("fmul", factor))
    return y.magnitude.icmp("ult", y.infinity).select(scaled, extreme)


def _range(left: Formula, right: Formula, control: int) -> Formula:
    """Bit 0 asks for the greater, and bit 1 compares magnitudes. Bits 2 and 3 say which sign to give."""
    a, b = _Parts(left), _Parts(right)
    top = left.type.bits - 1
    if control & 2:
        keys = [(x.bits << 1) | (~x.bits >> top) for x in (a, b)]
    else:
        keys = [x.bits ^ (x.bits.binary("ashr", top) | x.sign) for x in (a, b)]
    first_wins = b.is_nan() | (~a.is_nan() & keys[0].icmp("ugt" if control & 1 else "ult", keys[1]))
    winner = first_wins.select(a.bits, b.bits)
    unsigned = winner & a.sign - 1
    bits = (unsigned | (a.bits & a.sign), winner, unsigned, winner | a.sign)[control >> 2]
    for x in (b, a):
        bits = x.is_signalling_nan().select(x.bits | x.quiet, bits)
    return ModeTolerant(ROUNDING_MODE, a.decode(bits))


def _fix_up(old: Formula, lane: Formula, responses: Formula, exceptions: int) -> Formula:
    """`responses` has four bits for each class of `lane`, which choose the result."""
    x, type = _Parts(lane), int_type(lane.type.bits)
    one, nan = x.bias << x.fraction_bits, x.infinity | x.quiet
    classes = (
        x.is_quiet_nan(),
        x.is_nan(),
        x.magnitude.icmp("eq", 0),
        *[x.bits.icmp("eq", each) for each in (one, x.sign | x.infinity, x.infinity)],
        sign_bit(x.bits),
    )
    start = constant(type, 4 * len(classes))
    for at in reversed(range(len(classes))):
        start = classes[at].select(constant(type, 4 * at), start)
    results = [
        old.encoding(),
        x.bits,
        x.bits | nan,
        *[constant(type, each) for each in (x.sign | nan, x.sign | x.infinity, x.infinity)],
        (x.bits & x.sign) | x.infinity,
        *[number(lane.type, each).encoding() for each in (-0.0, 0.0, -1.0, 1.0, 0.5, 90.0)],
        *[constant(type, each) for each in (_HALF_PI[type.bits], x.infinity - 1, x.sign | x.infinity - 1)],
    ]
    return ModeTolerant(ROUNDING_MODE, x.decode(look_up(results, [responses >> start])[0]))


def _add_forms(size: str, lane: str) -> None:
    v = f"*{lane}"
    masked, one, two = f"{v}:pass k", f"{v} <- {v}:upper {v}:low", f"{v} <- {v}:low+upper {v}:low"
    for stem, formula, packed, scalar in (
        ("rndscale", _round_to_places, f"imm32 {masked} sae?", f"{one} {masked} imm32 sae"),
        ("reduce", _reduce, f"imm32 {masked} sae?", f"{one} {masked} imm32 sae"),
        ("getexp", _exponent, f"{masked} sae?", f"{one} {masked} sae"),
        ("getmant", _mantissa, f"nibble32 {masked} sae?", f"{one} nibble32 {masked} sae"),
        ("scalef", _scale, f"{v} {masked} round?", f"{two} {masked} round"),
        ("range", _range, f"{v} nibble32 {masked} sae?", f"{two} {masked} nibble32 sae"),
    ):
        CATALOG.lanewise(f"avx512.mask.{stem}.p{size}.#", f"{v} <- {v} {packed}", formula)
        CATALOG.lanewise(f"avx512.mask.{stem}.s{size}", scalar, formula)
    CATALOG.lanewise(f"avx512.fpclass.p{size}.#", f"Nxi1 <- {v} imm32", _classify)
    CATALOG.lanewise(f"avx512.mask.fpclass.s{size}", f"k <- {v}:low imm32 k", _classify)
    for mask, passed in (("mask", "+pass"), ("maskz", "")):
        name, responses = f"avx512.{mask}.fixupimm", f"*i{lane[1:]}"
        CATALOG.lanewise(f"{name}.p{size}.#", f"{v} <- {v}:in{passed} {v} {responses} imm32 k sae?", _fix_up)
        notation = f"{v} <- {v}:low{passed} {v}:low+upper {responses}:low imm32 k sae"
        CATALOG.lanewise(f"{name}.s{size}", notation, _fix_up)


for _size, _lane in FLOATS.items():
    _add_forms(_size, _lane)
