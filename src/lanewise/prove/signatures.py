"""Functions that take and return the same scalars, in the same order, in another grouping.

    <2 x i8> @f(<2 x i8> %v, ptr %p)    and    [2 x i8] @f(i8 %v.i0, i8 %v.i1, ptr %p)

Values are flat lists of lanes here, so bodies and calls compare as they are. Whether all callers agree to the
new grouping is no property of one function: it must be vouched for.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice

from ..ir import Function, Module, PointerType, StructType, Type
from .lanes import Lanes, Shapes

_WITH_TYPE = ("byval", "sret", "byref")
_ABOUT_REGISTERS = ("inreg", "signext", "zeroext", "noext")


def regroup(shapes: Shapes, arguments: list[Lanes], function: Function) -> list[tuple[int, Lanes]]:
    """For each argument of `function`: which of `arguments` it starts in, and its lanes."""
    sizes = [len(shapes.scalars(each.type)) for each in function.arguments]
    if sizes == list(map(len, arguments)):
        return list(enumerate(arguments))
    ends, lanes = list(accumulate(map(len, arguments))), (lane for each in arguments for lane in each)
    starts = accumulate(sizes, initial=0)
    return [
        (bisect_right(ends, start), list(islice(lanes, size)))
        for start, size in zip(starts, sizes, strict=False)
    ]


def attributes_by_lane(
    module: Module, shapes: Shapes, types: Sequence[Type], lists: Iterable[Iterable[str]]
) -> list[list[str]]:
    """Each value's attributes once for each of its scalars, in a spelling that no grouping affects."""
    found = []
    for type, attributes in zip(types, lists, strict=True):
        kept = [each for each in attributes if not (type.parts and each in _ABOUT_REGISTERS)]
        found += [[_by_size(module, shapes, type, each) for each in kept]] * max(1, len(shapes.scalars(type)))
    return found


def _by_size(module: Module, shapes: Shapes, pointer: Type, attribute: str) -> str:
    name = attribute.partition("(")[0]
    if name not in _WITH_TYPE or not isinstance(pointer, PointerType):
        return attribute
    types = [*module.decoder.read_types(attribute), pointer.pointee]
    return f"{name}({shapes.size(types[0])} bytes)" if types[0] else attribute


def flat(type: Type) -> object:
    """A type as a caller sees it: without names and pointees."""
    if isinstance(type, StructType):
        return (type.packed, *map(flat, type.fields))
    if type.parts:
        return (type.text.partition(" x ")[0], flat(type.parts[0]))
    return getattr(type, "address_space", type.text)


def pointees(module: Module, pointer: Type, attributes: Iterable[str]) -> tuple[object, ...]:
    """What `byval` and its kin point to, since a type's name may stand for another body in each module."""
    found = []
    for attribute in attributes:
        if attribute.startswith(_WITH_TYPE) and isinstance(pointer, PointerType):
            type = [*module.decoder.read_types(attribute), pointer.pointee][0]
            found.append(type and flat(type))
    return tuple(found)


def is_regrouped(name: str, modules: tuple[Module, Module]) -> bool:
    """Whether both modules define a function, with different headers."""
    one, other = (module.function(name) for module in modules)
    if one is None or other is None or one.is_declaration or other.is_declaration:
        return False
    return _spelling(one) != _spelling(other)


def _spelling(function: Function) -> list[str]:
    typed = [each for a in function.arguments for each in a.attributes if each.startswith(_WITH_TYPE)]
    return [function.type.text, *typed]


def have_same_scalars(before: Function, after: Function, counts: Sequence[int]) -> bool:
    """Whether the results have, and each old argument has those of its `counts` new ones."""
    if len(counts) != len(before.arguments) or sum(counts) != len(after.arguments):
        return False
    shapes, remaining = Shapes(before.module.layout), iter(after.type.parameters)

    def scalars(types: Iterable[Type]) -> list[object]:
        """A float may travel as the integer that has its bits."""
        found = [each for type in types for each in shapes.scalars(type)]
        return [(each.bits, getattr(each, "address_space", None)) for each in found]

    return scalars([before.type.result]) == scalars([after.type.result]) and all(
        scalars([old]) == scalars(islice(remaining, count))
        for old, count in zip(before.type.parameters, counts, strict=True)
    )
