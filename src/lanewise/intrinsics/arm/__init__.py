"""32-bit Arm's NEON intrinsics, by their names after `llvm.arm.neon.`, less their type suffixes.

Most are AArch64's under another name. The catalogs here have those whose operands differ.
"""

from __future__ import annotations

from ...ir import FloatType
from ...ir.names import split_intrinsic_name
from .. import neon
from ..formulas.catalog import find_in_catalogs
from ..rows import Row

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Instruction

# A module is searched for a name that holds one of its words.
MODULES = {"memory": "vld vst", "operations": "vtb vbsl vpadal shiftn shiftins"}
FLUSHES = "32-bit NEON has floating-point rules of its own, which are not expanded"


def _shared_names() -> dict[str, str]:
    found = {name: name for name in "sdot udot usdot smmla ummla usmmla".split()}
    for name in "aesd aese aesimc aesmc sha1c sha1h sha1m sha1p sha1su0 sha1su1".split():
        found[name] = f"crypto.{name}"
    found |= {f"sha256{each}": f"crypto.sha256{each}" for each in ("h", "h2", "su0", "su1")}
    found |= {f"v{name}": name for name in "abs cls raddhn rsubhn".split()}
    found |= {f"v{name}": f"s{name}" for name in "qabs qneg qdmulh qdmull qrdmulh qrdmlah qrdmlsh".split()}
    found |= {
        "vmulp": "pmul",
        "vmullp": "pmull",
        "vpadd": "addp",
        "vqmovnsu": "sqxtun",
        "vqshiftsu": "sqshlu",
    }
    found |= {"vrecpe": "urecpe", "vrsqrte": "ursqrte"}
    renamed = {"paddl": "addlp", "pmax": "maxp", "pmin": "minp", "qmovn": "qxtn"}
    renamed |= {f"{start}shift": f"{start}shl" for start in ("", "r", "q", "qr")}
    renamed |= {name: name for name in "hadd rhadd hsub abd min max mull".split()}
    return found | {f"v{old}{sign}": sign + new for old, new in renamed.items() for sign in "su"}


SHARED = _shared_names()
"""For each name, AArch64's for the same operation on integers."""


def find_row(name: str) -> Row | None:
    base = split_intrinsic_name(name)[0].removeprefix("arm.neon.")
    own = None if base in SHARED else find_in_catalogs(__name__, MODULES, base)
    shared = find_in_catalogs(neon.__name__, neon.MODULES, SHARED[base]) if base in SHARED else None
    return own or Row(accepts=_has_floats, stays=FLUSHES, otherwise=shared)


def _has_floats(call: Instruction) -> bool:
    return any(isinstance(each.type.scalar, FloatType) for each in (call, *call.arguments))
