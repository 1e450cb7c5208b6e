"""AES-NI, VAES and the SHA extensions. The SHA-1 instructions have their first word in the highest lane."""

from __future__ import annotations

from ...ir import I32
from ..formulas import aes, sha
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, constant, frozen
from ..formulas.operations import regrouped, rotated_right
from .registers import WIDTHS, blocks

CATALOG = Catalog(WIDTHS)
# For each 20 rounds of SHA-1, the function and the constant.
_SHA1_STAGES = (
    (sha.choice, 0x5A827999),
    (sha.parity, 0x6ED9EBA1),
    (sha.majority, 0x8F1BBCDC),
    (sha.parity, 0xCA62C1D6),
)


def _round(inverse: bool, is_last: bool, states: list[Formula], keys: list[Formula]) -> list[Formula]:
    words = []
    for block in blocks(states):
        state = aes.substituted(inverse, aes.rows_shifted(inverse, aes.state_of(block)))
        words += state if is_last else aes.columns_mixed(inverse, state)
    return [word ^ key for word, key in zip(words, keys, strict=True)]


def _unmixed(key: list[Formula]) -> list[Formula]:
    return aes.columns_mixed(True, aes.state_of(key))


def _key_assist(key: list[Formula], round_constant: int) -> list[Formula]:
    odd = regrouped(aes.substituted(False, aes.state_of(key)), I32)[1::2]
    words = [each for word in odd for each in (word, rotated_right(word, 8) ^ round_constant)]
    return regrouped(words, key[0].type)


def _sha1_rounds(state: list[Formula], words: list[Formula], control: int) -> list[Formula]:
    """The first word has e added already."""
    function, added = _SHA1_STAGES[control & 3]
    summed = [word + added for word in frozen(words)[::-1]]
    return sha.sha1_rounds(function, frozen(state)[::-1], constant(I32, 0), summed)[::-1]


def _sha1_next_e(state: list[Formula], words: list[Formula]) -> list[Formula]:
    return [*words[:3], words[3] + rotated_right(state[3].frozen(), 2)]


def _sha1_oldest_terms(oldest: list[Formula], following: list[Formula]) -> list[Formula]:
    words = following + oldest
    return [words[at] ^ words[at - 2] for at in range(4, 8)]


def _sha1_schedule(partial: list[Formula], last: list[Formula]) -> list[Formula]:
    return sha.sha1_schedule(frozen(partial)[::-1], frozen(last)[::-1])[::-1]


def _sha256_rounds(cdgh: list[Formula], abef: list[Formula], words: list[Formula]) -> list[Formula]:
    (h, g, d, c), (f, e, b, a) = frozen(cdgh), frozen(abef)
    state = sha.sha2_rounds([a, b, c, d, e, f, g, h], frozen(words[:2]))
    return [state[at] for at in (5, 4, 1, 0)]


for _name in ("enc", "enclast", "dec", "declast"):
    _names = f"aesni.aes{_name} aesni.aes{_name}.#"
    CATALOG.whole(_names, "*i64 <- *i64 *i64", _round, "dec" in _name, "last" in _name)
CATALOG.whole("aesni.aesimc", "*i64 <- *i64", _unmixed)
CATALOG.whole("aesni.aeskeygenassist", "*i64 <- *i64 imm8", _key_assist)
CATALOG.whole("sha1rnds4", "*i32 <- *i32 *i32 imm8", _sha1_rounds)
CATALOG.whole("sha1nexte", "*i32 <- *i32 *i32", _sha1_next_e)
CATALOG.whole("sha1msg1", "*i32 <- *i32 *i32", _sha1_oldest_terms)
CATALOG.whole("sha1msg2", "*i32 <- *i32 *i32", _sha1_schedule)
CATALOG.whole("sha256rnds2", "*i32 <- *i32 *i32 *i32", _sha256_rounds)
CATALOG.whole("sha256msg1", "*i32 <- *i32 *i32", sha.sha2_oldest_terms)
CATALOG.whole("sha256msg2", "*i32 <- *i32 *i32", sha.sha2_schedule)
