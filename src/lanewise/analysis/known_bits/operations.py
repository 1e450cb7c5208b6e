"""Sort instructions by how bits and lanes pass through them. This is done once for each form."""

from __future__ import annotations

from ...intrinsics import may_have_formulas
from ...intrinsics.generic import has_no_effect, is_lanewise
from ...intrinsics.generic.masked import operation_of
from ...ir import I1, FloatType, IntType, PointerType, shaped_like
from ...ir.names import split_intrinsic_name
from ...ir.opcodes import (
    CASTS,
    FAST_MATH_FLAGS,
    FLOAT_BINARY,
    INTEGER_BINARY,
    LANE_MOVES,
    POISON_FLAGS,
    TAIL_FLAGS,
)
from . import transfer
from .shapes import LaneShape, shape_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Form, Module

REDUCTIONS: Final = ("and", "or", "xor", "add", "mul", "umin", "umax", "smin", "smax")
# What a call may say of an argument or its result. Any other attribute might make poison in an unknown way.
VALUE_ATTRIBUTES: Final = frozenset("range nofpclass nonnull align".split())
_ATTRIBUTES: Final = VALUE_ATTRIBUTES | frozenset(
    "noundef immarg signext zeroext inreg nocapture captures readonly writeonly readnone".split()
)
_FLAGS: Final = FAST_MATH_FLAGS | POISON_FLAGS | (TAIL_FLAGS - {"musttail"})
_SCALAR_OPCODES: Final = INTEGER_BINARY | frozenset("trunc zext sext icmp select phi freeze ptrtoint".split())
_LANEWISE_OPCODES: Final = FLOAT_BINARY | CASTS | frozenset("fneg fcmp icmp getelementptr".split())
_VECTOR_OPCODES: Final = _LANEWISE_OPCODES | LANE_MOVES
_INTEGER_NAMES: Final = frozenset(
    (*transfer.UNARY, *transfer.RESIZES, *transfer.BINARY, *transfer.FUNNELS, "icmp")
)
_SPECIAL_FIRST: Final = ("abs", "ctlz", "cttz")


class Operation:
    """`name` is an opcode, an intrinsic's base name, or one of these:

    lanewise: each lane comes from the same lane of the vector operands, in a way that is not followed.
    reduce: an integer reduction by `predicate`.
    masked, amdgcn: a call of that family.
    formula: a call of a family that formulas describe, such as x86.
    the empty string: all of each operand may matter, and nothing is known of the result.
    """

    __slots__ = (
        "name",
        "shape",
        "shapes",
        "start",
        "flags",
        "predicate",
        "is_integer",
        "is_arithmetic",
        "moves_bits",
    )

    def __init__(
        self, name: str, shape: LaneShape, shapes: list[LaneShape], start: int, form: Form | None
    ) -> None:
        self.name = name
        self.shape = shape
        self.shapes = shapes
        """Those of the operands, from `start` on. A PHI has none."""
        self.start = start
        """1 for a call, whose first operand is its callee."""
        self.flags = form.flags if form else ()
        self.predicate = form.predicate if form else ""
        self.is_integer = form is not None and isinstance(form.type.scalar, IntType)
        """Whether the result's lanes are integers."""
        self.is_arithmetic = name in _INTEGER_NAMES
        """Whether it has transfer functions, which take each lane by itself."""
        self.moves_bits = FAST_MATH_FLAGS.isdisjoint(self.flags)
        """False where a fast-math flag lets even a `select` or `phi` look at whole lanes, or change them."""


_UNFOLLOWED: Final = LaneShape(1, 1)
OPAQUE: Final = Operation("", _UNFOLLOWED, [], 0, None)


def may_be_followed(opcode: str, callee: str, mentions_vector: bool) -> bool:
    """False where that can be told without decoding."""
    if opcode == "call":
        return callee.startswith("llvm.") and not callee.startswith(("llvm.mem", "llvm.lifetime"))
    return opcode in _SCALAR_OPCODES or opcode == "bitcast" or (mentions_vector and opcode in _VECTOR_OPCODES)


def classify(form: Form, module: Module) -> Operation:
    start = int(form.opcode == "call")
    shape = shape_of(form.type)
    found = [] if form.opcode == "phi" else [shape_of(each) for each in form.operand_types[start:]]
    if not _FLAGS.issuperset(form.flags) or (start and not _is_plain_call(form, module)):
        return OPAQUE
    name = _intrinsic_name(form) if start else _opcode_name(form, module)
    if name == "masked" and not form.type.lanes and None not in found:
        shape = _UNFOLLOWED
    # The MMX register type has no lanes, yet the result of its movmsk has known bits.
    if not name or shape is None or (None in found and name != "formula"):
        return OPAQUE
    operation = Operation(name, shape, [each or _UNFOLLOWED for each in found], start, form)
    if name == "reduce":
        operation.predicate = split_intrinsic_name(form.callee)[0].rpartition(".")[2]
    return operation


def _opcode_name(form: Form, module: Module) -> str:
    opcode, result, source = form.opcode, form.type, (form.operand_types or (form.type,))[0]
    if opcode == "bitcast" and not isinstance(source.scalar, PointerType) and result.scalar.bits:
        return opcode if module.layout or (source.lanes or 1) == (result.lanes or 1) else ""
    if opcode == "phi":
        return opcode if result.lanes or isinstance(result, IntType) else ""
    if opcode in LANE_MOVES or (opcode in _SCALAR_OPCODES and (opcode != "icmp" or source.scalar.bits)):
        return opcode
    # An index into a struct must be the same constant in all lanes.
    is_split = opcode in _LANEWISE_OPCODES and all(field < 0 for field in form.indices)
    return "lanewise" if is_split and result.lanes and (source.lanes or opcode != "bitcast") else ""


def _intrinsic_name(form: Form) -> str:
    base, result, arguments = split_intrinsic_name(form.callee)[0], form.type, form.operand_types[1:]
    if may_have_formulas(form.callee):
        return "formula"
    if base.startswith("amdgcn."):
        return "amdgcn"
    if operation_of(form.callee):
        return "masked"
    if base in _INTEGER_NAMES:
        count = 1 if base in transfer.UNARY else 3 if base in transfer.FUNNELS else 2
        expected = (result, I1) if base in _SPECIAL_FIRST else (result,) * count
        fits = isinstance(result.scalar, IntType) and (base != "bswap" or result.scalar.bits % 16 == 0)
        if fits and arguments == expected and is_lanewise(base) and base != "trunc":
            return base
    if base == "ptrmask" and len(arguments) == 2 and isinstance(arguments[1].scalar, IntType):
        return (
            base
            if shaped_like(result, I1) is shaped_like(arguments[1], I1) and arguments[0] is result
            else ""
        )
    if base.removeprefix("experimental.") in [f"vector.reduce.{each}" for each in REDUCTIONS]:
        fits = len(arguments) == 1 and arguments[0].scalar is result and not isinstance(result, FloatType)
        return "reduce" if fits else ""
    # A fixed-point division may trap in any lane.
    if result.lanes and is_lanewise(base) and has_no_effect(base) and "div" not in base:
        return "lanewise" if all(each.lanes in (0, result.lanes) for each in arguments) else ""
    return ""


def _is_plain_call(form: Form, module: Module) -> bool:
    """Whether all that the call's attributes say of its values is understood, and can be taken back."""
    call = form.call
    if call is None or call.bundles:
        return False
    stated = [
        each.name for group in (call.result_attributes, *call.argument_attributes) for each in group.members()
    ]
    if not _ATTRIBUTES.issuperset(stated) or "strictfp" in call.attributes:
        return False
    callee = module.function(form.callee)
    if callee is None:
        return True
    groups = [callee.result_attributes, *[argument.attributes for argument in callee.arguments]]
    declared = [each.name for group in groups for each in group.members()]
    return "noundef" not in declared and VALUE_ATTRIBUTES.isdisjoint(declared)
