"""What `--assume` may say of the inputs of a function. The passes and the prover read it alike."""

from __future__ import annotations

from .ir.errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Final

NO_UNDEF: Final = "no-undef"
"""No argument is undef."""
NO_POISON: Final = "no-poison"
"""No argument is poison, and memory holds none on entry or after a call."""
ASSUMPTIONS: Final = (NO_UNDEF, NO_POISON)


def assumptions(assume: str | Iterable[str]) -> frozenset[str]:
    """From words, or from one text of them with commas between."""
    found = frozenset(
        [each.strip() for each in (assume.split(",") if isinstance(assume, str) else assume)]
    ) - {""}
    for each in sorted(found.difference(ASSUMPTIONS)):
        raise Error(f"cannot assume '{each}'; there are: {', '.join(ASSUMPTIONS)}")
    return found
