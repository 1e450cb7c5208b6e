"""Of MMX, only what `pmovmskb` reads and gives is known."""

from __future__ import annotations

from ...ir import I8
from ..formulas.catalog import Catalog
from ..formulas.language import Formula
from ..formulas.operations import regrouped, sign_bit
from . import MMX

CATALOG = Catalog((64,), stays=MMX)


def _signs(register: Formula) -> list[Formula]:
    return [sign_bit(byte) for byte in regrouped([register], I8)]


# LLVM 20 replaced the type of the register.
for _register in ("1xi64:low", "mmx"):
    CATALOG.whole("mmx.pmovmskb", f"i32 <- {_register}", _signs)
