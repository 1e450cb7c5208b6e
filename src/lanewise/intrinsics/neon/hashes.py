"""The instructions for SHA-1, SHA-256 and SHA-512."""

from __future__ import annotations

from ..formulas import sha
from ..formulas.catalog import Catalog
from ..formulas.language import Formula, frozen
from ..formulas.operations import rotated_right

CATALOG = Catalog()
_SHA1_FUNCTIONS = {"c": sha.choice, "p": sha.parity, "m": sha.majority}


def _sha1_rounds(letter: str, state: list[Formula], e: Formula, words: list[Formula]) -> list[Formula]:
    return sha.sha1_rounds(_SHA1_FUNCTIONS[letter], frozen(state), e.frozen(), frozen(words))


def _sha1_next_e(a: Formula) -> Formula:
    return rotated_right(a.frozen(), 2)


def _sha1_oldest_terms(
    oldest: list[Formula], following: list[Formula], third: list[Formula]
) -> list[Formula]:
    words = oldest + following
    return [words[at] ^ words[at + 2] ^ third[at] for at in range(4)]


def _sha1_schedule(partial: list[Formula], last: list[Formula]) -> list[Formula]:
    return sha.sha1_schedule(frozen(partial), frozen(last))


def _sha256_rounds(
    is_second: bool, own: list[Formula], other: list[Formula], words: list[Formula]
) -> list[Formula]:
    """Each instruction gives the half of the state that it takes first."""
    state = sha.sha2_rounds(frozen(other + own if is_second else own + other), frozen(words))
    return state[4:] if is_second else state[:4]


def _sha256_schedule(partial: list[Formula], third: list[Formula], last: list[Formula]) -> list[Formula]:
    seventh_last = [*third[1:], last[0]]
    return sha.sha2_schedule([a + b for a, b in zip(partial, seventh_last, strict=True)], last)


def _sha512_first_terms(words: list[Formula], fg: list[Formula], de: list[Formula]) -> list[Formula]:
    """The standard's T1 for two rounds, the first in the high lane. The `words` have h or g added."""
    (f, g), (d, e) = frozen(fg), frozen(de)
    first = words[1].frozen() + sha.capital_sigma(1, e) + sha.choice(e, f, g)
    new_e = d + first
    return [words[0] + sha.capital_sigma(1, new_e) + sha.choice(new_e, e, f), first]


def _sha512_new_words(terms: list[Formula], cd: list[Formula], ab: list[Formula]) -> list[Formula]:
    """The new a and b."""
    c, (a, b) = cd[0].frozen(), frozen(ab)
    first = terms[1].frozen() + sha.capital_sigma(0, a) + sha.majority(a, b, c)
    return [terms[0] + sha.capital_sigma(0, first) + sha.majority(first, a, b), first]


def _sha512_schedule(
    partial: list[Formula], last: list[Formula], seventh_last: list[Formula]
) -> list[Formula]:
    return sha.sha2_schedule([a + b for a, b in zip(partial, seventh_last, strict=True)], last)


_TWO, _THREE = "4xi32 <- 4xi32 4xi32", "4xi32 <- 4xi32 4xi32 4xi32"
_THREE_LONG = "2xi64 <- 2xi64 2xi64 2xi64"

for _letter in _SHA1_FUNCTIONS:
    CATALOG.whole(f"crypto.sha1{_letter}", "4xi32 <- 4xi32 i32 4xi32", _sha1_rounds, _letter)
CATALOG.lanewise("crypto.sha1h", "i32 <- i32", _sha1_next_e)
CATALOG.whole("crypto.sha1su0", _THREE, _sha1_oldest_terms)
CATALOG.whole("crypto.sha1su1", _TWO, _sha1_schedule)
CATALOG.whole("crypto.sha256h", _THREE, _sha256_rounds, False)
CATALOG.whole("crypto.sha256h2", _THREE, _sha256_rounds, True)
CATALOG.whole("crypto.sha256su0", _TWO, sha.sha2_oldest_terms)
CATALOG.whole("crypto.sha256su1", _THREE, _sha256_schedule)
CATALOG.whole("crypto.sha512h", _THREE_LONG, _sha512_first_terms)
CATALOG.whole("crypto.sha512h2", _THREE_LONG, _sha512_new_words)
CATALOG.whole("crypto.sha512su0", "2xi64 <- 2xi64 2xi64", sha.sha2_oldest_terms)
CATALOG.whole("crypto.sha512su1", _THREE_LONG, _sha512_schedule)
