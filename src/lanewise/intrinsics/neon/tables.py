"""`tbl` and `tbx`: look bytes up in one to four registers."""

from __future__ import annotations

from ...ir import I8, Constant, Int, vector_type, zero
from ..rows import Row
from ..scalar_code import look_up, steady
from .forms import taking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...ir import Instruction, Value
    from ..rows import Site


def _table(registers: int, extends: bool) -> Row:
    """An index past the end gives 0, or with `extends` the lane of a first argument."""
    holders = range(extends, extends + registers)

    def compute(site: Site) -> list[Value]:
        builder, made = site.builder, []
        entries = [lane for at in holders for lane in site.lanes(at)]
        for lane, index in enumerate(site.lanes(-1)):
            index, other = steady(builder, index), site.lanes(0)[lane] if extends else zero(I8)
            is_inside = builder.icmp("ult", index, len(entries), "inside")
            made.append(builder.select(is_inside, look_up(builder, entries, index), other, "entry"))
        return made

    def reads(call: Instruction, lane: int) -> Iterable[tuple[int, int]]:
        indices = call.arguments[-1]
        index = indices.member(lane) if isinstance(indices, Constant) else None
        entries, other = [(at, byte) for at in holders for byte in range(16)], [(0, lane)] * extends
        found = entries[index.value : index.value + 1] or other if isinstance(index, Int) else entries + other
        return [*found, (holders.stop, lane)]

    def has_whole_registers(call: Instruction) -> bool:
        return all(call.arguments[at].type is vector_type(I8, 16) for at in holders)

    accepts = taking(f"T:{'T' * extends}{'E' * registers}T", (I8,), has_whole_registers)
    return Row(accepts=accepts, reads=reads, compute=compute)


ROWS: dict[str, Row] = {
    f"tb{kind}{count}": _table(count, kind == "x") for kind in "lx" for count in range(1, 5)
}
