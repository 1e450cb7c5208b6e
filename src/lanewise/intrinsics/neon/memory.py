"""Loads and stores of several registers. The instructions take any address, so none is assumed aligned."""

from __future__ import annotations

from ...ir import PointerType, StructType
from ..rows import Row
from ..vector_shapes import immediate, shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction, Type, Value
    from ..rows import Site


def _register(call: Instruction) -> Type:
    return call.type.parts[0] if call.type.parts else call.arguments[0].type


def _places(site: Site, count: int, order: str) -> list[list[Value | None]]:
    """For each register, the address of each lane that is in memory."""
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


def _is_described(call: Instruction, order: str) -> bool:
    register, layout = _register(call), call.function.module.layout
    if layout is None or not register.lanes or layout.bits(register.scalar) not in (8, 16, 32, 64):
        return False
    return order != "lane" or 0 <= immediate(call, -2) < register.lanes


def _load(count: int, order: str) -> Row:
    """`order` is "" if registers are interleaved, "x" if they follow each other, "lane", or "r" to repeat."""
    keeps_lanes = shape(f"?:{'T' * count}cp")

    def accepts(call: Instruction) -> bool:
        type, arguments = call.type, call.arguments
        if not isinstance(type, StructType) or type.fields != type.fields[:1] * count or not type.fields:
            return False
        if order == "lane":
            fits = keeps_lanes(call) and arguments[0].type is type.fields[0]
        else:
            fits = len(arguments) == 1 and isinstance(arguments[0].type, PointerType)
        return fits and _is_described(call, order)

    def compute(site: Site) -> list[Value]:
        element, places = _register(site.call).scalar, _places(site, count, order)
        addresses = dict.fromkeys([each for register in places for each in register if each is not None])
        loaded = {each: site.builder.load(element, each, 1, site.call.stem) for each in addresses}
        return [
            site.lanes(at)[lane] if address is None else loaded[address]
            for at, register in enumerate(places)
            for lane, address in enumerate(register)
        ]

    return Row(accepts=accepts, compute=compute)


def _store(count: int, order: str) -> Row:
    def compute(site: Site) -> list[Value]:
        for at, register in enumerate(_places(site, count, order)):
            for lane, address in zip(site.lanes(at), register, strict=True):
                if address is not None:
                    site.builder.store(lane, address, 1)
        return []

    signature = f"-:{'T' * count}{'c' * (order == 'lane')}p"
    return Row(
        accepts=shape(signature, also=lambda call: _is_described(call, order)), compute=compute, pure=False
    )


ROWS: dict[str, Row] = {
    **{f"ld{count}{order}": _load(count, order) for count in (2, 3, 4) for order in ("", "lane", "r")},
    **{f"st{count}{order}": _store(count, order) for count in (2, 3, 4) for order in ("", "lane")},
    **{f"ld1x{count}": _load(count, "x") for count in (2, 3, 4)},
    **{f"st1x{count}": _store(count, "x") for count in (2, 3, 4)},
}
