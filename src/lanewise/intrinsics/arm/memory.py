"""Loads and stores. They take the address first, and most end with an alignment, which is not relied on."""

from __future__ import annotations

from ..formulas.catalog import Catalog
from ..neon.memory import has_whole_lanes, load, store

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value

CATALOG = Catalog()


def _load_one(builder: Builder, call: Instruction) -> Value:
    return builder.load(call.type, call.arguments[0], 1, call.stem)


def _store_one(builder: Builder, call: Instruction) -> None:
    builder.store(call.arguments[1], call.arguments[0], 1)


def _add_accesses(count: int, order: str) -> None:
    ending = f"1x{count}" if order == "x" else f"{count}{'dup' if order == 'r' else order}"
    registers, last = ["NxT"] * count, {"x": "", "lane": "lane imm"}.get(order, "imm")
    given = " ".join(registers)
    notation = f"{','.join(registers)} <- anyptr {given if order == 'lane' else ''} {last}"
    CATALOG.compute(f"vld{ending}", notation, load, count, order, 0, also=has_whole_lanes)
    if order != "r":
        CATALOG.compute(
            f"vst{ending}", f"void <- anyptr {given} {last}", store, count, order, 0, also=has_whole_lanes
        )


CATALOG.generalize("vld1", "NxT <- anyptr imm", _load_one, also=has_whole_lanes)
CATALOG.generalize("vst1", "void <- anyptr NxT imm", _store_one, also=has_whole_lanes)
for _count in (2, 3, 4):
    for _order in ("", "x", "lane", "r"):
        _add_accesses(_count, _order)
