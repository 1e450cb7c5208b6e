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
    return call.type.parts[0] if call.type.parts else call.arguments[0].type


def _places(site: CallLanes, count: int, order: str) -> list[list[Value | None]]:
    """For each register, the address of each lane that is in memory.

    `order` is "" if registers are interleaved, "x" if they follow each other, "lane", or "r" to repeat.
    """
    register = _register(site.call)
    lanes = range(register.lanes)
    size = count if order in ("lane", "r") else count * len(lanes)
    addresses = site.builder.lane_pointers(register.scalar, site.arguments[-1], size)
    if order == "lane":
        return [[each if lane == immediate(site.call, -2) else None for lane in lanes] for each in addresses]
    if order == "r":
        return [[each for _ in lanes] for each in addresses]
    if order == "x":
        return [[addresses[at * len(lanes) + lane] for lane in lanes] for at in range(count)]
    return [[addresses[lane * count + at] for lane in lanes] for at in range(count)]


def _has_whole_lanes(call: Instruction) -> bool:
    layout = call.function.module.layout
    return layout is not None and layout.bits(_register(call).scalar) in (8, 16, 32, 64)


def _load(count: int, order: str, site: CallLanes) -> list[Value]:
    element, places = _register(site.call).scalar, _places(site, count, order)
    addresses = dict.fromkeys([each for register in places for each in register if each is not None])
    loaded = {each: site.builder.load(element, each, 1, site.call.stem) for each in addresses}
    return [
        site.lanes(at)[lane] if address is None else loaded[address]
        for at, register in enumerate(places)
        for lane, address in enumerate(register)
    ]


def _store(count: int, order: str, site: CallLanes) -> list[Value]:
    for at, register in enumerate(_places(site, count, order)):
        for lane, address in zip(site.lanes(at), register, strict=True):
            if address is not None:
                site.builder.store(lane, address, 1)
    return []


def _add_accesses(count: int, order: str) -> None:
    ending, registers = f"1x{count}" if order == "x" else f"{count}{order}", ["NxT"] * count
    stored = " ".join(registers + ["lane"] * (order == "lane"))
    notation = f"{','.join(registers)} <- {stored if order == 'lane' else ''} anyptr"
    CATALOG.compute(f"ld{ending}", notation, _load, count, order, also=_has_whole_lanes)
    if order != "r":
        CATALOG.compute(
            f"st{ending}", f"void <- {stored} anyptr", _store, count, order, also=_has_whole_lanes
        )


for _count in (2, 3, 4):
    for _order in ("", "x", "lane", "r"):
        _add_accesses(_count, _order)
