"""The string comparisons of SSE4.2.

The control's bit 0 asks for 16-bit characters and bit 1 for signed ones. Bits 2 and 3 choose the comparison,
bits 4 and 5 what to negate, and bit 6 the form of the result.
"""

from __future__ import annotations

from ...ir import I8, I16, I32
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, combine, constant, frozen, groups
from ..formulas.operations import absolute, join, regrouped
from .registers import WIDTHS

CATALOG = Catalog(WIDTHS)
_ANY, _RANGES, _EACH, _SUBSTRING = range(4)


class _Text:
    """Characters, and for each whether it is before the end: the given length, or else the first zero."""

    __slots__ = ("characters", "valid")

    def __init__(self, lanes: list[Formula], length: Formula | None, control: int) -> None:
        self.characters = regrouped(frozen(lanes), I16 if control & 1 else I8)
        self.valid: list[Formula] = []
        for at, character in enumerate(self.characters):
            if length is None:
                self.valid.append(combine("and", [*self.valid[-1:], character.icmp("ne", 0)]))
            else:
                self.valid.append(absolute(length.frozen()).icmp("ugt", at))


def _match(pattern: _Text, text: _Text, at: int, control: int) -> Formula:
    kind, character, valid = control >> 2 & 3, text.characters[at], text.valid[at]
    if kind == _ANY:
        pairs = zip(pattern.valid, pattern.characters, strict=True)
        return valid & combine("or", [counts & character.icmp("eq", each) for counts, each in pairs])
    if kind == _RANGES:
        sign = "s" if control & 2 else "u"
        inside = [
            counts & character.icmp(f"{sign}ge", low) & character.icmp(f"{sign}le", high)
            for counts, (low, high) in zip(pattern.valid[1::2], groups(pattern.characters, 2), strict=True)
        ]
        return valid & combine("or", inside)
    if kind == _EACH:
        return pattern.valid[at].select(valid & character.icmp("eq", pattern.characters[at]), ~valid)
    rest = zip(pattern.valid, pattern.characters, text.valid[at:], text.characters[at:], strict=False)
    return combine("and", [~counts | (present & a.icmp("eq", b)) for counts, a, present, b in rest])


def _compare(output: str, pattern: _Text, text: _Text, control: int) -> list[Formula]:
    places = range(len(text.valid))
    matches = [_match(pattern, text, at, control) for at in places]
    if control & 16:
        matches = [matches[at] ^ (text.valid[at] if control & 32 else 1) for at in places]
    if output == "m":
        type = text.characters[0].type
        return regrouped(
            [x.resize(type, True) for x in matches] if control & 64 else [join(matches, I16)], I8
        )
    if output == "i":
        index = constant(I32, len(places))
        for at in places if control & 64 else reversed(places):
            index = matches[at].select(constant(I32, at), index)
        return [index]
    found, is_full = combine("or", matches), text.valid[-1]
    flags = {"ia": ~found & is_full, "ic": found, "io": matches[0], "is": ~pattern.valid[-1], "iz": ~is_full}
    return [flags[output]]


def _implicit(output: str, pattern: list[Formula], text: list[Formula], control: int) -> list[Formula]:
    return _compare(output, _Text(pattern, None, control), _Text(text, None, control), control)


def _explicit(
    output: str,
    pattern: list[Formula],
    pattern_length: Formula,
    text: list[Formula],
    text_length: Formula,
    control: int,
) -> list[Formula]:
    return _compare(
        output, _Text(pattern, pattern_length, control), _Text(text, text_length, control), control
    )


for _output in ("m", "i", "ia", "ic", "io", "is", "iz"):
    _result = "*i8" if _output == "m" else "i32"
    CATALOG.whole(f"sse42.pcmpistr{_output}128", f"{_result} <- *i8 *i8 imm8", _implicit, _output)
    CATALOG.whole(f"sse42.pcmpestr{_output}128", f"{_result} <- *i8 i32 *i8 i32 imm8", _explicit, _output)
