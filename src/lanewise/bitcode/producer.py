"""Read which LLVM wrote bitcode, and how many modules it holds, from its outermost blocks."""

from __future__ import annotations

_WRAPPER = b"\xde\xc0\x17\x0b"
_CHAR6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"
_ENTER_BLOCK, _DEFINE_ABBREVIATION, _PLAIN_RECORD, _FIRST_ABBREVIATION = 1, 2, 3, 4
_MODULE_BLOCK, _IDENTIFICATION_BLOCK, _STRING_RECORD = 8, 13, 1
_ARRAY_ENCODING, _CHAR6_ENCODING = 3, 4
_LONGEST = 200


class _Bits:
    """A stream of fields, lowest bit first. Past its end it gives zeros."""

    def __init__(self, data: bytes) -> None:
        self._rest = int.from_bytes(data, "little")

    def fixed(self, width: int) -> int:
        field = self._rest & (1 << width) - 1
        self._rest >>= width
        return field

    def variable(self, width: int) -> int:
        value, shift, more = 0, 0, 1
        while more:
            value |= self.fixed(width - 1) << shift
            more, shift = self.fixed(1), shift + width - 1
        return value


def _start(data: bytes) -> int:
    return int.from_bytes(data[8:12], "little") if data.startswith(_WRAPPER) else 0


def modules_in(data: bytes) -> int:
    count, at = 0, _start(data) + 4
    # A block starts with a word for its kind, and one for its length in words.
    while (header := _Bits(data[at : at + 4])).fixed(2) == _ENTER_BLOCK:
        count += header.variable(8) == _MODULE_BLOCK
        at += 8 + 4 * int.from_bytes(data[at + 4 : at + 8], "little")
    return count


def producer_of(data: bytes) -> str:
    """Such as "LLVM19.1.7" or "LLVM20.1.5-rust-1.88.0-stable"; "" if the bitcode does not say."""
    start = _start(data)
    header = _Bits(data[start + 4 : start + 8])
    if (header.fixed(2), header.variable(8)) != (_ENTER_BLOCK, _IDENTIFICATION_BLOCK):
        return ""
    width, bits = min(header.variable(4), 32), _Bits(data[start + 12 : start + 12 + 2 * _LONGEST])
    kind = bits.fixed(width)
    if kind == _DEFINE_ABBREVIATION:
        operands = (bits.variable(5), bits.fixed(1), bits.variable(8), bits.fixed(4), bits.fixed(4))
        # Three operands: the literal record code, then an array of six-bit characters.
        if operands != (3, 1, _STRING_RECORD, _ARRAY_ENCODING << 1, _CHAR6_ENCODING << 1):
            return ""
        kind = bits.fixed(width)
    if kind == _FIRST_ABBREVIATION:
        return "".join([_CHAR6[bits.fixed(6)] for _ in range(min(bits.variable(6), _LONGEST))])
    if kind == _PLAIN_RECORD and bits.variable(6) == _STRING_RECORD:
        codes = [bits.variable(6) for _ in range(min(bits.variable(6), _LONGEST))]
        return "".join([chr(code) if 32 <= code < 127 else "?" for code in codes])
    return ""
