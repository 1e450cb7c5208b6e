"""AArch64's NEON intrinsics, by their names after `llvm.aarch64.`, less any `neon.` and their type suffixes.

Each module has the catalog of one job, and is imported when a name may be in it.
"""

from __future__ import annotations

from ...ir.names import split_intrinsic_name
from ..formulas.catalog import find_in_catalogs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..rows import Row

# A module is searched for a name that holds one of its words.
MODULES = {
    "tables": "tbl tbx",
    "hashes": "crypto.sha",
    "memory": "ld st",
    "shifts": "shl shr vsli vsri",
    "cryptography": "crypto. pmull64",
    "conversions": "cvt frint",
    "across": "addp addl addv minp maxp minv maxv nmp nmv dot mmla",
    "floats": "fm fa frecps frsqrts vc",
    "approximations": "frecpe frsqrte",
    "integers": "add sub abd min max abs neg cls mul mla mls xt urecpe ursqrte",
}
# The first letter of a name, and whether it stands for signed lanes.
SIGNS = (("s", True), ("u", False))
NARROW, WIDE, INTEGERS, FLOATS = "i8 i16 i32", "i16 i32 i64", "i8 i16 i32 i64", "f16 f32 f64"
# The names of the floating-point extrema, and what LLVM calls them.
EXTREMA = {"fmin": "minimum", "fmax": "maximum", "fminnm": "minnum", "fmaxnm": "maxnum"}


def find_row(name: str) -> Row | None:
    base = split_intrinsic_name(name)[0].removeprefix("aarch64.").removeprefix("neon.")
    return find_in_catalogs(__name__, MODULES, base) if base else None
