"""The limit on what one function may grow to. A line of IR can hold millions of lanes."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Function

FREE_GROWTH: Final = 400_000
GROWTH_FOR_EACH: Final = 100


def check_growth(function: Function, expected: int) -> None:
    """Raise InputError, before the work starts, if a pass expects to add too many instructions."""
    if expected > FREE_GROWTH and expected > FREE_GROWTH + GROWTH_FOR_EACH * function.size:
        raise function.error(
            None,
            f"{function.ref} would grow by about {expected:,} instructions; the limit is {FREE_GROWTH:,} "
            f"and {GROWTH_FOR_EACH} for each that it has",
        )
