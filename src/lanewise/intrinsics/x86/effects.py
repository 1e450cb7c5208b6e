"""Intrinsics without vectors that are there for an effect: fences, hints, and LLVM 7's sums with a carry."""

from __future__ import annotations

from ..formulas.catalog import Catalog
from ..formulas.language import ArgumentLane, evaluate
from .scalars import with_carry

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Value
    from ..rows import CallLanes

CATALOG = Catalog(writes=True)


def _fence(site: CallLanes) -> list[Value]:
    """Programs count on x86's own order for what `lfence` and `sfence` leave out, so all are full fences."""
    site.builder.fence()
    return []


def _pause(site: CallLanes) -> list[Value]:
    """It needs no instruction. But a loop around it must stay, and must read memory again."""
    builder = site.builder
    builder.emit(builder.form("fence", (), None, ('syncscope("singlethread")', "seq_cst")), [])
    return []


def _nothing(site: CallLanes) -> list[Value]:
    """These clear only registers that hold no value of the program."""
    return []


def _store_with_carry(opcode: str, site: CallLanes) -> list[Value]:
    *operands, place = site.arguments
    formulas = with_carry(opcode, *[ArgumentLane(each.type, at, 0, None) for at, each in enumerate(operands)])
    carry, total = evaluate(formulas, site.builder, [[each] for each in operands], site.call.stem)
    site.builder.store(total, place, 1)
    return [carry]


CATALOG.compute("sse.sfence sse2.lfence sse2.mfence", "void <-", _fence)
CATALOG.compute("sse2.pause", "void <-", _pause)
CATALOG.compute("avx.vzeroupper avx.vzeroall", "void <-", _nothing)
for _bits in (32, 64):
    _notation = f"i8 <- i8 i{_bits} i{_bits} ptr"
    CATALOG.compute(f"addcarry.u{_bits} addcarryx.u{_bits}", _notation, _store_with_carry, "add")
    CATALOG.compute(f"subborrow.u{_bits}", _notation, _store_with_carry, "sub")
