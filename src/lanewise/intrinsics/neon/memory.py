"""Loads and stores of several registers. The instructions take any address, so none is assumed aligned."""

from __future__ import annotations

from ..formulas.catalog import Catalog
from ..notation import immediate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, Type, Value
    from ..rows import CallLanes

CATALOG = Catalog()


def _register(call: Instruction) -> Type:
    types = (call.type, *call.type.parts, *[each.type for each in call.arguments])
    return next(type for type in types if type.lanes)


def _places(site: CallLanes, count: int, order: str, address: int) -> list[list[Value | None]]:
    """For each register, the address of each lane that is in memory.

    `order` is "" if registers are interleaved, "x" if they follow each other, "lane", or "r" to repeat.
    `address` says which argument that is: the first or the last, 0 or -1. The registers are the next.
    """
    register = _register(site.call)
    lanes = range(register.lanes)
    size = count if order in ("lane", "r") else count * len(lanes)
    addresses = site.builder.lane_pointers(register.scalar, site.arguments[address], size)
    if order == "lane":
        chosen = immediate(site.call, address + 1 + count)
        return [[each if lane == chosen else None for lane in lanes] for each in addresses]
    if order == "r":
        return [[each for _ in lanes] for each in addresses]
    if order == "x":
        return [[addresses[at * len(lanes) + lane] for lane in lanes] for at in range(count)]
    return [[addresses[lane * count + at] for lane in lanes] for at in range(count)]


def has_whole_lanes(call: Instruction) -> bool:
    layout = call.function.module.layout
    return layout is not None and layout.bits(_register(call).scalar) in (8, 16, 32, 64)


def load(count: int, order: str, address: int, site: CallLanes) -> list[Value]:
    element, places = _register(site.call).scalar, _places(site, count, order, address)
    addresses = dict.fromkeys([each for register in places for each in register if each is not None])
    loaded = {each: site.builder.load(element, each, 1, site.call.stem) for each in addresses}
    return [
        site.lanes(address + 1 + at)[lane] if place is None else loaded[place]
        for at, register in enumerate(places)
        for lane, place in enumerate(register)
    ]


def store(count: int, order: str, address: int, site: CallLanes) -> list[Value]:
    for at, register in enumerate(_places(site, count, order, address)):
        for lane, place in zip(site.lanes(address + 1 + at), register, strict=True):
            if place is not None:
                site.builder.store(lane, place, 1)
    return []


def _add_accesses(count: int, order: str) -> None:
    ending, registers = f"1x{count}" if order == "x" else f"{count}{order}", ["NxT"] * count
    stored = " ".join(registers + ["lane"] * (order == "lane"))
    notation = f"{','.join(registers)} <- {stored if order == 'lane' else ''} anyptr"
    CATALOG.compute(f"ld{ending}", notation, load, count, order, -1, also=has_whole_lanes)
    if order != "r":
        CATALOG.compute(
            f"st{ending}", f"void <- {stored} anyptr", store, count, order, -1, also=has_whole_lanes
        )


for _count in (2, 3, 4):
    for _order in ("", "x", "lane", "r"):
        _add_accesses(_count, _order)
