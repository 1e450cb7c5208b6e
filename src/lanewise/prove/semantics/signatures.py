"""How a function is called, and functions that take and return the same scalars in another grouping.

    <2 x i8> @f(<2 x i8> %v, ptr %p)    and    [2 x i8] @f(i8 %v.i0, i8 %v.i1, ptr %p)

Values are flat lists of lanes here, so bodies and calls compare as they are. Whether all callers agree to the
new grouping is no property of one function: it must be vouched for.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, islice

from ...ir import Function, Type
from .annotations import RESULT, WHOLE, Annotation, abi
from .lanes import Lanes, LaneTypes
from .reading import AnnotationReader

_ABOUT_REGISTERS = ("inreg", "signext", "zeroext", "noext")


def interface(reader: AnnotationReader, function: Function) -> object:
    """All that a caller must agree on."""
    type = function.type
    types = [reader.digests.of_type(each) for each in (type.result, *type.parameters)]
    return types, type.variadic, function.signature.address_space, abi(reader.of_function(function))


def regroup(lane_types: LaneTypes, arguments: list[Lanes], function: Function) -> list[Lanes]:
    """The lanes of `arguments`, grouped as `function` takes them."""
    lanes = (lane for each in arguments for lane in each)
    return [list(islice(lanes, len(lane_types.scalars(each.type)))) for each in function.arguments]


def by_lane(
    lane_types: LaneTypes, types: Sequence[Type], annotations: Iterable[Annotation]
) -> list[Annotation]:
    """In a form that no grouping affects: positions count scalars. `types` starts with the result's."""
    starts = [RESULT, *accumulate([len(lane_types.scalars(each)) for each in types[1:]], initial=1)]
    found = []
    for each in annotations:
        at = each.position
        if at == WHOLE:
            found.append(each)
        elif not (types[at].parts and each.name in _ABOUT_REGISTERS):
            found += [replace(each, position=lane) for lane in range(starts[at], starts[at + 1])]
    return found


def have_same_scalars(before: Function, after: Function, counts: Sequence[int]) -> bool:
    """Whether the results have, and each old argument has those of its `counts` new ones."""
    if len(counts) != len(before.arguments) or sum(counts) != len(after.arguments):
        return False
    lane_types, remaining = LaneTypes(before.module.layout), iter(after.type.parameters)

    def scalars(types: Iterable[Type]) -> list[object]:
        """A float may travel as the integer that has its bits."""
        found = [each for type in types for each in lane_types.scalars(type)]
        return [(each.bits, getattr(each, "address_space", None)) for each in found]

    return scalars([before.type.result]) == scalars([after.type.result]) and all(
        scalars([old]) == scalars(islice(remaining, count))
        for old, count in zip(before.type.parameters, counts, strict=True)
    )
