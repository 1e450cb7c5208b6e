"""Ask a function's target about its instructions."""

from __future__ import annotations

from ..ir import Constant, Int, PointerType
from ..ir.triples import Triple
from ..targets import MaskedAccess, target_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..intrinsics.generic.masked import MaskedCall
    from ..ir import Function, Module
    from ..targets import Target


def target_of(function: Function) -> Target:
    module, attributes = function.module, function.attributes
    features = ",".join(filter(None, (function.attribute("target-features"), module.features)))
    bounds = [
        int(each)
        for each in (function.attribute("vscale_range") or "").split(",")
        if each.strip().isdecimal()
    ]
    return target_for(
        module.triple,
        function.attribute("target-cpu") or module.cpu,
        features,
        (bounds[0], bounds[-1]) if bounds else None,
        frozenset([attribute.name for attribute in attributes]),
        tune_cpu=function.attribute("tune-cpu") or "",
    )


def is_native(call: MaskedCall, target: Target) -> bool:
    """Whether the target has an instruction for a masked call."""
    layout = call.instruction.function.module.layout
    if layout is None or not layout.is_sized(call.mask.type) or not layout.is_sized(call.data.type):
        return False
    lane, mask = call.data.type.scalar, call.mask
    lanes = mask.members() if isinstance(mask, Constant) else None
    access = MaskedAccess(
        call.operation,
        "ptr" if isinstance(lane, PointerType) else str(lane),
        layout.bits(lane),
        mask.type.lanes,
        call.align or layout.align(lane),
        call.address_space,
        lanes is not None and all(isinstance(each, Int) for each in lanes),
    )
    return target.is_native(access)


def word_bits_of(module: Module) -> int:
    """The width of the target's integer registers, up to 64. 0 for a GPU, whose own lanes are its threads."""
    layout = module.layout
    if layout is None or target_for(module.triple).divergent:
        return 0
    widest = max(layout.native_widths, default=layout.index_bits())
    return next((each for each in (64, 32, 16) if each <= widest), 0)


def splits_unaligned_accesses(function: Function) -> bool:
    """Whether its back end makes several narrower accesses of one that is not aligned.

    Only costs depend on it.
    """
    module = function.module
    features = f"{function.attribute('target-features')},{module.features}".split(",")
    if Triple(module.triple).architecture.startswith(("riscv", "mips", "sparc", "bpf")):
        return "+unaligned-scalar-mem" not in features and "+fast-unaligned-access" not in features
    return "+strict-align" in features
