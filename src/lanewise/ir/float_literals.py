"""The floating-point literals of LLVM 23: any decimal or hexadecimal number, `inf`, and NaNs by name."""

from __future__ import annotations

from .floats import FRACTION_BITS
from .types import FP128, X86_FP80

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .types import Type

_FRACTIONS: Final = {**FRACTION_BITS, X86_FP80: 63, FP128: 112}
# Past the range of every type, in either base.
_LARGEST_EXPONENT: Final = 20_000


def fraction_bits_of(type: Type) -> int:
    """How many digits follow the point, in any type but `ppc_fp128`."""
    return _FRACTIONS[type]


def rounded_bits(type: Type, text: str) -> int | None:
    """The encoding of the nearest value, with ties to even. Text that is no number raises ValueError."""
    if type not in _FRACTIONS:
        return None
    fraction_bits, word = _FRACTIONS[type], text.lstrip("+-")
    # x86_fp80 stores the digit before the point.
    stored = fraction_bits + (type is X86_FP80)
    top, quiet = (1 << type.bits - 1 - stored) - 1, 1 << fraction_bits - 1
    if word in ("inf", "qnan") or word.startswith(("nan", "snan")):
        payload = int(word.partition("(")[2].rstrip(")") or "0", 0) & quiet - 1
        exponent, fraction = top, payload if word == "inf" or word[0] == "s" else payload | quiet
        if word[0] == "s" and not payload:
            return None
    else:
        exponent, fraction = _nearest(*_ratio(word.lower()), fraction_bits, top)
    whole = (1 << fraction_bits) * (type is X86_FP80 and exponent > 0)
    return text.startswith("-") << type.bits - 1 | exponent << stored | whole | fraction


def _ratio(word: str) -> tuple[int, int]:
    is_hex = word.startswith("0x")
    digits, _, power = word.removeprefix("0x").partition("p" if is_hex else "e")
    whole, _, rest = digits.partition(".")
    exponent = int(power or 0) - len(rest) * (4 if is_hex else 1)
    if abs(exponent) > _LARGEST_EXPONENT:
        raise ValueError(word)
    number, scale = int(whole + rest, 16 if is_hex else 10), int((2 if is_hex else 10) ** abs(exponent))
    return (number * scale, 1) if exponent >= 0 else (number, scale)


def _nearest(above: int, below: int, fraction_bits: int, top: int) -> tuple[int, int]:
    """The biased exponent and the fraction."""
    power = above.bit_length() - below.bit_length()
    power -= above << max(0, -power) < below << max(0, power)
    exponent = max(1, power + top // 2) if above else 1
    shift = fraction_bits - exponent + top // 2
    above, below = above << max(0, shift), below << max(0, -shift)
    digits, rest = divmod(above, below)
    digits += 2 * rest > below or (2 * rest == below and digits % 2 == 1)
    # A carry out of the fraction goes on in the exponent.
    encoding = min((exponent - 1 << fraction_bits) + digits, top << fraction_bits)
    return encoding >> fraction_bits, encoding & (1 << fraction_bits) - 1
