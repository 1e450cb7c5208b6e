"""The meaning of floating-point instructions and fast-math flags, on one lane."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...ir import Type
from ..terms import floats
from ..terms.bits import and_, concat, is_zero, ite, not_, or_, sign, ult, xor, zext
from ..terms.ieee import FORMATS
from ..terms.table import FALSE, TRUE, SmtTerm, const, unknown
from .lanes import SmtLane, any_poison
from .machine import Machine

_MAX_TRACED = 64
_LICENCES = ("reassoc", "arcp", "contract", "afn")
_SUBNORMAL = 0x90
_NEVER_ROUNDED = ("floor", "ceil", "trunc", "round", "frem", "fpext", "min", "max")
_SIGN_OF_ZERO_SHOWS_ONLY_IN_ZERO = (
    "fadd",
    "fsub",
    "fmul",
    "fma",
    "fmuladd",
    "fneg",
    "fabs",
    "select",
    "sqrt",
)


def has(flags: Sequence[str], flag: str) -> bool:
    return flag in flags or "fast" in flags


def excluded(flags: Sequence[str], values: Sequence[SmtTerm], type: Type) -> SmtTerm:
    """Whether `nnan` or `ninf` makes poison of an operation on, or with the result, one of `values`."""
    tests = [floats.is_nan(x, type) for x in values if has(flags, "nnan")]
    return or_(*tests, *[floats.is_infinite(x, type) for x in values if has(flags, "ninf")])


def either_zero(machine: Machine, x: SmtTerm, type: Type) -> SmtTerm:
    zero = floats.is_any_zero(x, type)
    if zero is FALSE:
        return x
    return floats.with_sign(x, xor(sign(x), and_(zero, machine.choose("sign of zero", 1, x))))


def evaluate(
    machine: Machine,
    name: str,
    flags: Sequence[str],
    operands: Sequence[SmtLane],
    type: Type,
    compute: Callable[..., SmtTerm],
    result_type: Type | None = None,
    is_arithmetic: bool = True,
) -> SmtLane:
    """Apply the rules that all operations share to `compute`, which takes the bits of `operands`.

    Arithmetic gives any NaN for a NaN, and may be inexact if a flag allows. Other operations move bits.
    """
    result_type = result_type or type
    values = [operand.bits for operand in operands]
    poison = or_(any_poison(operands), excluded(flags, values, type))
    if has(flags, "nsz") and name not in _SIGN_OF_ZERO_SHOWS_ONLY_IN_ZERO:
        values = [either_zero(machine, x, type) for x in values]
    if is_arithmetic and machine.flushes_denormals:
        values = [_as_input(machine, x, type) for x in values]
    form = FORMATS.get(result_type.text)
    if (form and type.text in FORMATS) or (not is_arithmetic and type.text != "ppc_fp128"):
        result = compute(*values)
    else:
        result = unknown(f"{type} arithmetic ({name} to {result_type})", result_type.bits, *values)
    if is_arithmetic:
        what = f"{name} {type} to {result_type}"
        ordered = (
            sorted(values, key=lambda x: (x.structure, x.number)) if name in ("fadd", "fmul") else values
        )
        if not name.startswith(_NEVER_ROUNDED):
            result = in_rounding_mode(machine, what, result, *ordered)
        result = _loosened(machine, what, flags, result, ordered)
    poison = or_(poison, excluded(flags, [result], result_type))
    if has(flags, "nsz"):
        result = either_zero(machine, result, result_type)
    if is_arithmetic and form and floats.is_nan(result, result_type) is not FALSE and not has(flags, "nnan"):
        result = result.args[0] if result.op == "nan" and result.detail == form else result
        result = floats.with_nan(result, machine.choose("NaN", form.width, result), form)
        if type is result_type:
            machine.nan_sources[result] = values
    return SmtLane(result, poison)


def signals(machine: Machine, x: SmtTerm, type: Type) -> SmtTerm:
    """Whether it is a signalling NaN. Arithmetic gives one only if it was given one."""
    firsts: dict[SmtTerm, bool] = {}
    pending = [x]
    while pending and len(firsts) < _MAX_TRACED:
        term = pending.pop()
        if term not in firsts:
            firsts[term] = term not in machine.nan_sources
            pending += machine.nan_sources.get(term, ())
    given = [floats.in_classes(term, 1, type) for term, is_first in firsts.items() if is_first]
    return and_(floats.in_classes(x, 1, type), TRUE if pending else or_(*given))


def _as_input(machine: Machine, x: SmtTerm, type: Type) -> SmtTerm:
    """Flushing a denormal operand is no choice: if the function's mode asks for it, it must happen."""
    flushed = unknown(f"flushing denormals (operand {type})", x.width, x, *_moment(machine))
    return ite(floats.in_classes(x, _SUBNORMAL, type), flushed, x)


def _moment(machine: Machine) -> list[SmtTerm]:
    """All that the floating-point environment depends on: any call may change it."""
    return [machine.events] if machine.world.may_set_rounding else []


def in_rounding_mode(machine: Machine, what: str, nearest: SmtTerm, *operands: SmtTerm) -> SmtTerm:
    """The result of an operation that gives `nearest` in the default mode."""
    moment = _moment(machine)
    if not moment:
        return nearest
    return unknown(
        f"a rounding mode that the module may change ({what})", nearest.width, nearest, *moment, *operands
    )


def _loosened(
    machine: Machine, what: str, flags: Sequence[str], exact: SmtTerm, values: list[SmtTerm]
) -> SmtTerm:
    """The result, or else an unknown one that depends on which of its licences the operation takes."""
    accuracies = machine.model_named("!fpmath")
    # A minimum or a maximum has nothing to round, fuse or approximate.
    flags = () if what.startswith(("min", "max")) else flags
    allowed = [*[has(flags, licence) for licence in _LICENCES], machine.flushes_denormals, bool(accuracies)]
    if not any(allowed):
        return exact
    taken = [machine.choose(f"licence {at}", 1, exact) if on else FALSE for at, on in enumerate(allowed)]
    accuracy = const(128, int(accuracies[0].value, 16) if accuracies else 0)
    details = concat(taken), ite(taken[-1], accuracy, const(128, 0))
    kind = "flushing denormals" if machine.flushes_denormals else "what fast-math flags and !fpmath allow"
    return ite(is_zero(details[0]), exact, unknown(f"{kind} ({what})", exact.width, *details, *values))


def exactly(name: str, type: Type) -> Callable[..., SmtTerm]:
    return lambda *values: floats.operation(name, FORMATS[type.text], type.bits, *values)


def binary(
    machine: Machine, opcode: str, flags: Sequence[str], x: SmtLane, y: SmtLane, type: Type
) -> SmtLane:
    if opcode == "fsub" and type.text in FORMATS:
        opcode, y = "fadd", SmtLane(floats.negate(y.bits), y.poison)
    return evaluate(machine, opcode, flags, [x, y], type, exactly(opcode, type))


def negate(machine: Machine, flags: Sequence[str], x: SmtLane, type: Type) -> SmtLane:
    return evaluate(machine, "fneg", flags, [x], type, floats.negate, is_arithmetic=False)


def pass_through(machine: Machine, flags: Sequence[str], x: SmtLane, type: Type) -> SmtLane:
    """The result of a `select`, a `phi` or a call that has fast-math flags."""
    return evaluate(machine, "select", flags, [x], type, lambda bits: bits, is_arithmetic=False)


def compare(
    machine: Machine, predicate: str, flags: Sequence[str], x: SmtLane, y: SmtLane, type: Type
) -> SmtLane:
    result = floats.compare(predicate, x.bits, y.bits, type)
    if machine.flushes_denormals:
        result = unknown(f"flushing denormals ({predicate} {type})", 1, x.bits, y.bits, *_moment(machine))
    return SmtLane(result, or_(x.poison, y.poison, excluded(flags, [x.bits, y.bits], type)))


def to_integer(x: SmtTerm, type: Type, width: int, is_signed: bool) -> tuple[SmtTerm, SmtTerm]:
    """The value rounded towards zero, and whether it fits."""
    form = FORMATS.get(type.text)
    if form is None:
        what = f"{type} arithmetic (to {'s' if is_signed else 'u'}{width})"
        return unknown(what, width, x), unknown(what, 1, x)
    size = floats.magnitude(x)

    def below(limit: int) -> SmtTerm:
        """Whether the magnitude is less than a whole number."""
        bound = form.encode(limit)
        bound += bound < form.infinity and form.decode(bound) < limit
        return ult(size, const(size.width, bound))

    half = 1 << width - 1
    fits = ite(sign(x), below(half + 1 if is_signed else 1), below(half if is_signed else 2 * half))
    return zext(floats.operation("toint", form, width + 1, x), width), fits


def convert(
    machine: Machine, opcode: str, flags: Sequence[str], x: SmtLane, source: Type, target: Type
) -> SmtLane:
    if opcode in ("fptosi", "fptoui"):
        value, fits = to_integer(x.bits, source, target.bits, opcode == "fptosi")
        return SmtLane(value, or_(x.poison, not_(fits)))
    if opcode in ("sitofp", "uitofp"):
        form = FORMATS.get(target.text)
        if form is None:
            value = unknown(f"{target} arithmetic ({opcode})", target.bits, x.bits)
        else:
            value = floats.operation(opcode, form, form.width, x.bits)
        value = in_rounding_mode(machine, f"{opcode} to {target}", value, x.bits)
        result = SmtLane(value, or_(x.poison, sign(x.bits) if "nneg" in flags else FALSE))
        return pass_through(machine, flags, result, target)

    def compute(bits: SmtTerm) -> SmtTerm:
        return floats.operation(target.text, FORMATS[source.text], target.bits, bits)

    return evaluate(machine, opcode, flags, [x], source, compute, target)
