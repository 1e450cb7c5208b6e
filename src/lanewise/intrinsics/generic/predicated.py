"""`llvm.vp.*`, which acts on the lanes that are on in a mask and below a length, and masked division.

The other lanes of a result are poison, so an operation that cannot trap is simply done on all of them.
"""

from __future__ import annotations

from ...ir import I1, FloatType, Form, IRError, integer, mangle, zero
from ...ir.names import split_intrinsic_name
from ...ir.opcodes import DIVISIONS, FLOAT_BINARY, FLOAT_PREDICATES, INTEGER_BINARY, INTEGER_PREDICATES
from ..notation import immediate, matching
from ..rows import Row
from ..scalar_code import float_extremum, frozen, round_to_integral
from . import predicated_memory
from .calls import bounded, fast_math, moves_by_bits, same_lane
from .masks import are_nonzero, first_true, lanes_below
from .moves import slide_down
from .reductions import FLOAT_EXTREMA, INTEGER_REDUCTIONS, combine, reduce_by_halves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...ir import Instruction, Value
    from ..rows import CallLanes

_CASTS = "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr".split()
# By their signature, the operations that are intrinsics on scalars too.
_INTRINSICS = {
    "NxT <- NxT Nxi1 i32 for anyint": "bswap bitreverse ctpop",
    "NxT <- NxT imm Nxi1 i32 for anyint": "abs ctlz cttz",
    "NxT <- NxT NxT Nxi1 i32 for anyint": "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat",
    "NxT <- NxT NxT NxT Nxi1 i32 for anyint": "fshl fshr",
    "NxT <- NxT Nxi1 i32 for anyfloat": "sqrt fabs floor ceil round roundtozero rint nearbyint",
    "NxT <- NxT NxT Nxi1 i32 for anyfloat": "copysign minnum maxnum",
    "NxT <- NxT NxT NxT Nxi1 i32 for anyfloat": "fma fmuladd",
    "Nxany <- NxT Nxi1 i32 for anyfloat": "lrint llrint",
    "Nxi1 <- NxT imm Nxi1 i32 for anyfloat": "is.fpclass",
}
_NEUTRAL = {"add": 0, "or": 0, "xor": 0, "umax": 0, "mul": 1, "and": -1, "umin": -1}


def _mask(site: CallLanes, index: int) -> list[Value]:
    return [frozen(site.builder, lane) for lane in site.lanes(index)]


def _enabled(site: CallLanes) -> list[Value]:
    """By the last two arguments."""
    builder, mask = site.builder, _mask(site, -2)
    pairs = zip(lanes_below(builder, site.arguments[-1], len(mask)), mask, strict=True)
    return [builder.binary("and", is_below, is_on, "enabled") for is_below, is_on in pairs]


def _operands(site: CallLanes, count: int) -> list[list[Value]]:
    """For each lane, its part of the first `count` arguments."""
    columns = [site.lanes(at) for at in range(count)]
    return [[each[lane % len(each)] for each in columns] for lane in range(site.call.type.lanes)]


def _scalar_form(call: Instruction, opcode: str, count: int) -> Form | None:
    """The instruction for one lane, unless the types or the predicate do not suit the opcode."""
    predicate = call.arguments[2].ref.strip('!"') if opcode.endswith("cmp") else ""
    types = tuple([each.type.scalar for each in call.arguments[:count]])
    flags = fast_math(call) if opcode in FLOAT_BINARY or opcode == "fneg" else ()
    if predicate not in {"icmp": INTEGER_PREDICATES, "fcmp": FLOAT_PREDICATES}.get(opcode, ("",)):
        return None
    try:
        return Form(opcode, types, call.type.scalar if opcode in _CASTS else None, flags, predicate)
    except IRError:
        return None


def _instruction(opcode: str, signature: str, count: int) -> Row:
    def compute(site: CallLanes) -> list[Value]:
        form = _scalar_form(site.call, opcode, count)
        assert form is not None
        return [site.builder.apply(form, each, site.call.stem) for each in _operands(site, count)]

    accepts = matching(signature, lambda call: _scalar_form(call, opcode, count) is not None)
    return Row(accepts=accepts, reads=same_lane, compute=compute)


def _intrinsic(base: str, signature: str) -> Row:
    def compute(site: CallLanes) -> list[Value]:
        result, source = site.call.type.scalar, site.arguments[0].type.scalar
        suffixes = [
            mangle(each) for each in ((result, source) if signature.startswith("Nxany") else (source,))
        ]
        name = ".".join(["llvm", "trunc" if base == "roundtozero" else base, *suffixes])
        flags = fast_math(site.call) if isinstance(result, FloatType) else ()
        rows = _operands(site, len(site.arguments) - 2)
        return [site.builder.call(name, result, each, site.call.stem, flags) for each in rows]

    return Row(accepts=matching(signature), reads=same_lane, compute=compute)


def _without_c_library(signature: str, code: Callable[..., Value], base: str) -> Row:
    """For an operation whose scalar intrinsic may become a call of a function that many C libraries lack."""

    def compute(site: CallLanes) -> list[Value]:
        return [code(site.builder, base, *each) for each in _operands(site, len(site.arguments) - 2)]

    return Row(accepts=matching(f"{signature} Nxi1 i32 for anyfloat"), reads=same_lane, compute=compute)


def _division(opcode: str, has_length: bool) -> Row:
    """A lane that is off divides by 1, which cannot trap."""

    def compute(site: CallLanes) -> list[Value]:
        builder, one = site.builder, integer(site.call.type.scalar, 1)
        rows = zip(
            site.lanes(0), site.lanes(1), _enabled(site) if has_length else _mask(site, 2), strict=True
        )
        return [
            builder.binary(opcode, left, builder.select(is_on, right, one, "divisor"))
            for left, right, is_on in rows
        ]

    # In one bit, 1 is -1, and -1 / -1 overflows.
    accepts = matching(
        f"NxT <- NxT NxT Nxi1 {'i32' * has_length} for anyint", lambda call: call.type.scalar is not I1
    )
    return Row(accepts=accepts, reads=same_lane, compute=compute)


def _select(site: CallLanes) -> list[Value]:
    return [site.builder.select(test, yes, no, site.call.stem) for test, yes, no in _operands(site, 3)]


def _merge(site: CallLanes) -> list[Value]:
    builder, chosen = site.builder, _select(site)
    rows = zip(lanes_below(builder, site.arguments[3], len(chosen)), chosen, site.lanes(2), strict=True)
    return [builder.select(is_below, lane, other, site.call.stem) for is_below, lane, other in rows]


def _integer_reduction(operation: str) -> Row:
    def compute(site: CallLanes) -> list[Value]:
        type = site.call.type
        neutral = integer(type, _NEUTRAL.get(operation, (1 << type.bits - 1) - (operation == "smin")))
        pairs = zip(_enabled(site), site.lanes(1), strict=True)
        lanes = [site.builder.select(is_on, lane, neutral, "term") for is_on, lane in pairs]
        return [reduce_by_halves(site, operation, [*lanes, site.arguments[0]])]

    return Row(accepts=matching("T <- T NxT Nxi1 i32 for anyint"), compute=compute)


def _float_reduction(operation: str) -> Row:
    """In order, and past the lanes that are off, which needs no neutral value to suit the flags."""

    def compute(site: CallLanes) -> list[Value]:
        builder, result, flags = site.builder, site.arguments[0], fast_math(site.call)
        for is_on, lane in zip(_enabled(site), site.lanes(1), strict=True):
            result = builder.select(
                is_on, combine(builder, operation, result, lane, flags), result, "partial"
            )
        return [result]

    return Row(accepts=matching("T <- T NxT Nxi1 i32 for anyfloat"), compute=compute)


def _trailing_zeros(site: CallLanes) -> list[Value]:
    builder = site.builder
    pairs = zip(_enabled(site), are_nonzero(builder, site.lanes(0)), strict=True)
    tests = [builder.select(is_on, is_set, zero(I1), "found") for is_on, is_set in pairs]
    return [first_true(builder, tests, builder.resize(site.arguments[-1], site.call.type, "length"))]


def _reverse(site: CallLanes) -> list[Value]:
    lanes, length = site.lanes(0), site.arguments[-1]
    spare = site.builder.binary("sub", integer(length.type, len(lanes)), length, "spare")
    return slide_down(site.builder, lanes[::-1], spare)


def _splice(site: CallLanes) -> list[Value]:
    """The end of the first vector, which ends at its own length, and then the start of the second."""
    builder, first, second, offset = site.builder, site.lanes(0), site.lanes(1), immediate(site.call, 2)
    length = frozen(builder, site.arguments[4])
    if offset < 0:
        ending = slide_down(builder, first, builder.binary("add", length, offset, "start"))
        return (ending[:-offset] + second)[: len(first)]
    kept = builder.binary("sub", length, offset, "kept")
    raised, ending = slide_down(builder, second[::-1], kept)[::-1], first[offset:]
    rows = zip(lanes_below(builder, kept, len(ending)), ending, raised, strict=False)
    return [builder.select(test, old, new, "spliced") for test, old, new in rows] + raised[len(ending) :]


def _splat(site: CallLanes) -> list[Value]:
    return [site.arguments[0]] * site.call.type.lanes


ROWS: dict[str, Row] = {
    **{
        f"vp.{each}": _instruction(each, "NxT <- NxT NxT Nxi1 i32", 2)
        for each in sorted(INTEGER_BINARY | FLOAT_BINARY)
    },
    **{f"vp.{each}": _division(each, True) for each in sorted(DIVISIONS)},
    **{f"masked.{each}": _division(each, False) for each in sorted(DIVISIONS)},
    **{f"vp.{each}": _instruction(each, "Nxany <- NxT Nxi1 i32", 1) for each in _CASTS},
    **{f"vp.{each}": _instruction(each, "Nxi1 <- NxT NxT any Nxi1 i32", 2) for each in ("icmp", "fcmp")},
    "vp.fneg": _instruction("fneg", "NxT <- NxT Nxi1 i32", 1),
    **{
        f"vp.{each}": _intrinsic(each, signature)
        for signature, names in _INTRINSICS.items()
        for each in names.split()
    },
    "vp.roundeven": _without_c_library("NxT <- NxT", round_to_integral, "roundeven"),
    **{
        f"vp.{each}": _without_c_library("NxT <- NxT NxT", float_extremum, each)
        for each in ("minimum", "maximum")
    },
    "vp.select": Row(accepts=matching("NxT <- Nxi1 NxT NxT i32"), reads=same_lane, compute=_select),
    "vp.merge": Row(accepts=matching("NxT <- Nxi1 NxT NxT i32"), reads=same_lane, compute=_merge),
    **{f"vp.reduce.{each}": _integer_reduction(each) for each in INTEGER_REDUCTIONS},
    **{f"vp.reduce.{each}": _float_reduction(each) for each in ("fadd", "fmul", *FLOAT_EXTREMA)},
    "vp.cttz.elts": Row(accepts=matching("anyint <- NxT imm Nxi1 i32 for anyint"), compute=_trailing_zeros),
    "vp.reverse": bounded(
        Row(accepts=matching("NxT <- NxT Nxi1 i32"), compute=_reverse), moves_by_bits, "moves"
    ),
    "vp.splice": bounded(
        Row(accepts=matching("NxT <- NxT NxT imm Nxi1 i32 i32"), compute=_splice), moves_by_bits, "moves"
    ),
    "vp.splat": Row(accepts=matching("NxT <- T Nxi1 i32"), reads=same_lane, compute=_splat),
    **predicated_memory.ROWS,
}


def find_row(name: str) -> Row | None:
    return ROWS.get(split_intrinsic_name(name)[0].removeprefix("experimental."))
