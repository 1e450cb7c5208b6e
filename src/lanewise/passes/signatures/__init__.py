"""Pass and return lanes in place of vectors.

    define internal <2 x i8> @f(<2 x i8> %v)    ->    define internal [2 x i8] @f(i8 %v.i0, i8 %v.i1)

Sound because a function changes only if every use of it is a direct call, and these change with it. The
vectors are put together again inside, for the scalarizer to remove.
"""

from __future__ import annotations

from ..sightings import Sightings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..context import Context


def lower_signatures(context: Context, whole_program: bool) -> None:
    """`whole_program` says that no other module calls this one's functions."""
    sightings = Sightings(context.module)
    functions = [each for each in context.module.functions if sightings.in_header(each)]
    if functions:
        from .selection import change_signatures

        change_signatures(context, functions, whole_program)
