"""Lane-wise floating-point intrinsics."""

from __future__ import annotations

from collections.abc import Sequence

from ....ir import FloatType, Type
from ...terms import floats
from ...terms.bits import and_, ite, ne, not_, ones, or_, sign, xor
from ...terms.ieee import FORMATS
from ...terms.table import FALSE, INEXACT, TRUE, SmtTerm, const, unknown
from ..float_operations import (
    either_zero,
    evaluate,
    exactly,
    excluded,
    in_rounding_mode,
    pass_through,
    signals,
    to_integer,
)
from ..lanes import SmtLane, any_poison
from ..machine import Machine
from .table import IntrinsicCall, lanewise


@lanewise("sqrt fma floor ceil trunc round roundeven rint nearbyint")
def _exact(call: IntrinsicCall, *operands: SmtLane) -> SmtLane:
    name, type = "roundeven" if call.name in ("rint", "nearbyint") else call.name, call.type.scalar
    follows_mode = name != call.name and call.machine.world.may_set_rounding
    return evaluate(
        call.machine, "rint" if follows_mode else name, call.flags, operands, type, exactly(name, type)
    )


@lanewise("fmuladd")
def _maybe_fused(call: IntrinsicCall, *operands: SmtLane) -> SmtLane:
    type = call.type.scalar

    def compute(x: SmtTerm, y: SmtTerm, z: SmtTerm) -> SmtTerm:
        fused, apart = exactly("fma", type)(x, y, z), exactly("fadd", type)(exactly("fmul", type)(x, y), z)
        return ite(call.machine.choose("fusing", 1, fused), fused, apart)

    return evaluate(call.machine, "fmuladd", call.flags, operands, type, compute)


@lanewise("fabs copysign")
def _set_sign(call: IntrinsicCall, *operands: SmtLane) -> SmtLane:
    def compute(x: SmtTerm, model: SmtTerm | None = None) -> SmtTerm:
        return floats.with_sign(x, sign(model) if model else FALSE)

    return evaluate(
        call.machine, call.name, call.flags, operands, call.type.scalar, compute, is_arithmetic=False
    )


@lanewise("canonicalize")
def _canonical(call: IntrinsicCall, x: SmtLane) -> SmtLane:
    type = call.type.scalar
    result = evaluate(call.machine, call.name, call.flags, [x], type, lambda bits: bits)
    if type.text not in FORMATS:
        return result
    # Unlike other operations, it never hands a signalling NaN on.
    quiet = or_(result.bits, const(type.bits, FORMATS[type.text].nan))
    return result._replace(bits=ite(floats.is_nan(result.bits, type), quiet, result.bits))


@lanewise("arithmetic.fence")
def _fence(call: IntrinsicCall, x: SmtLane) -> SmtLane:
    """It matters only after an operation that a flag lets merge with its user, whose result is inexact."""
    bits = unknown(f"@llvm.{call.name}", x.bits.width, x.bits) if x.bits.taint & INEXACT else x.bits
    return pass_through(call.machine, call.flags, x._replace(bits=bits), call.type.scalar)


def has_new_extremes() -> SmtTerm:
    """Whether the newer rules for minima and maxima apply. A proof must hold under both.

    They put -0 below +0 in `minnum`, let a signalling NaN win there, and let `nsz` pick only an operand.
    """
    return unknown("which release's rules for minima and maxima apply", 1)


def extreme(
    machine: Machine,
    name: str,
    flags: Sequence[str],
    left: SmtLane,
    right: SmtLane,
    type: Type,
    is_library: bool = False,
) -> SmtLane:
    """C's `fmin` and `fmax` never order the zeros."""
    is_new, is_minnum, nsz = has_new_extremes(), name in ("minnum", "maxnum"), "nsz" in flags

    def compute(x: SmtTerm, y: SmtTerm) -> SmtTerm:
        x_nan, y_nan = floats.is_nan(x, type), floats.is_nan(y, type)
        takes_x = floats.precedes(x, y) if name.startswith("min") else floats.precedes(y, x)
        gives_nan = or_(x_nan, y_nan) if name.endswith("imum") else and_(x_nan, y_nan)
        zeros, disputed = and_(floats.is_any_zero(x, type), floats.is_any_zero(y, type)), FALSE
        if is_minnum or nsz:
            is_open = TRUE if nsz or is_library else not_(is_new)
            takes_x = xor(takes_x, and_(zeros, is_open, machine.choose("sign of zero taken", 1, x, y)))
        if is_minnum:
            is_loud = or_(signals(machine, x, type), signals(machine, y, type))
            gives_nan = or_(gives_nan, and_(is_loud, is_new, machine.choose("signalling", 1, x, y)))
            disputed = or_(is_loud, FALSE if nsz or is_library else and_(zeros, ne(x, y)))
        number = ite(or_(y_nan, and_(not_(x_nan), takes_x)), x, y)
        if nsz:
            disputed = or_(disputed, and_(floats.is_any_zero(number, type), not_(and_(zeros, ne(x, y)))))
            number = ite(is_new, number, either_zero(machine, number, type))
        machine.doubt(f"releases of LLVM differ on {name} of zeros and of signalling NaNs", disputed)
        return ite(gives_nan, const(x.width, FORMATS[type.text].nan), number)

    if type.text not in FORMATS:
        return evaluate(machine, name, flags, [left, right], type, compute)
    return evaluate(machine, name, [each for each in flags if each != "nsz"], [left, right], type, compute)


@lanewise("minnum maxnum minimum maximum minimumnum maximumnum")
def _extreme(call: IntrinsicCall, x: SmtLane, y: SmtLane) -> SmtLane:
    is_library = not call.instruction.callee.startswith("llvm.")
    return extreme(call.machine, call.name, call.flags, x, y, call.type.scalar, is_library)


@lanewise("is.fpclass")
def _classify(call: IntrinsicCall, x: SmtLane, classes: SmtLane) -> SmtLane:
    return SmtLane(floats.in_classes(x.bits, call.immediate(1), call.types[0].scalar), x.poison)


@lanewise("fptosi.sat fptoui.sat")
def _saturate(call: IntrinsicCall, x: SmtLane) -> SmtLane:
    type, width, is_signed = call.types[0].scalar, call.type.scalar.bits, call.name[4] == "s"
    value, fits = to_integer(x.bits, type, width, is_signed)
    least = const(width, is_signed << width - 1)
    limit = ite(sign(x.bits), least, not_(least) if is_signed else ones(width))
    return SmtLane(ite(fits, value, ite(floats.is_nan(x.bits, type), const(width, 0), limit)), x.poison)


@lanewise("lrint llrint lround llround")
def _round_to_integer(call: IntrinsicCall, x: SmtLane) -> SmtLane:
    machine, type, width = call.machine, call.types[0].scalar, call.type.scalar.bits
    if type.text not in FORMATS or machine.flushes_denormals:
        raise NotImplementedError
    whole = exactly("round" if call.name.endswith("round") else "roundeven", type)(x.bits)
    if call.name.endswith("rint"):
        whole = in_rounding_mode(machine, f"rint {type}", whole, x.bits)
    value, fits = to_integer(whole, type, width, True)
    result = ite(fits, value, machine.choose("freeze", width, value))
    return SmtLane(result, or_(x.poison, excluded(call.flags, [x.bits], type)))


@lanewise(
    "sin cos tan asin acos atan atan2 sinh cosh tanh exp exp2 exp10 log log2 log10 pow powi ldexp "
    "frexp modf sincos sincospi"
)
def _library(call: IntrinsicCall, *operands: SmtLane) -> tuple[SmtLane, ...]:
    """All that is known of these is that lanes are computed alike and apart."""
    type = call.types[0].scalar
    numbers = [x for x, each in zip(operands, call.types, strict=True) if isinstance(each.scalar, FloatType)]
    others = operands[len(numbers) :]
    results = []
    for at, member in enumerate([call.type] if call.type.scalar is type else call.type.parts):

        def compute(*values: SmtTerm, at: int = at, width: int = member.scalar.bits) -> SmtTerm:
            return unknown(f"@llvm.{call.name} ({type} {at})", width, *values, *[x.bits for x in others])

        if member.scalar is type and type.text in FORMATS:
            lane = evaluate(call.machine, f"{call.name} {at}", call.flags, numbers, type, compute)
        else:
            values = [x.bits for x in numbers]
            lane = SmtLane(compute(*values), or_(any_poison(numbers), excluded(call.flags, values, type)))
            if isinstance(member.scalar, FloatType) and call.flags:
                raise NotImplementedError
        results.append(lane.poisoned(any_poison(others)))
    return tuple(results)
