"""What the NEON rows share: which types they take, and how one lane's code becomes a row."""

from __future__ import annotations

from ...ir import DOUBLE, FLOAT, HALF, I8, I16, I32, I64, FloatType, int_type
from ..rows import Row
from ..vector_shapes import immediate, same_lane, shape

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...ir import Builder, Instruction, Type, Value
    from ..rows import Site
    from ..vector_shapes import Test

INTEGERS: tuple[Type, ...] = (I8, I16, I32, I64)
NARROW, WIDE = INTEGERS[:3], INTEGERS[1:]
FLOATS: tuple[Type, ...] = (HALF, FLOAT, DOUBLE)


def taking(signature: str, elements: tuple[Type, ...], also: Test | None = None) -> Test:
    """A signature, as for `shape`, in which `T` has one of these elements and fits a register."""
    fits, model_at = shape(signature, also=also), signature.replace(":", "").index("T")

    def accepts(call: Instruction) -> bool:
        values = [call, *call.arguments]
        if model_at >= len(values) or values[model_at].type.scalar not in elements or not fits(call):
            return False
        # Plain instructions know nothing of rounding modes and exception flags.
        has_floats = any(isinstance(each.type.scalar, FloatType) for each in values)
        is_strict = has_floats and call.function.attribute("strictfp") is not None
        return values[model_at].type.bits <= 128 and not is_strict

    return accepts


def with_types(result: str, *arguments: str) -> Test:
    """Exactly these types."""
    return lambda call: [each.type.text for each in (call, *call.arguments)] == [result, *arguments]


def last_is_in(span: Callable[[int], range]) -> Test:
    """The last argument is in a range that depends on the width of the result's lanes."""
    return lambda call: immediate(call, -1) in span(call.type.scalar.bits)


def lanewise(accepts: Test, code: Callable[..., Value], *settings: object) -> Row:
    """`code` takes a builder, the settings, and one lane of each argument. A scalar is in every lane."""

    def compute(site: Site) -> list[Value]:
        columns = [site.lanes(at) for at in range(len(site.arguments))]
        rows = [[each[lane % len(each)] for each in columns] for lane in range(site.call.type.lanes)]
        return [code(site.builder, *settings, *each) for each in rows]

    return Row(accepts=accepts, reads=same_lane, compute=compute)


def widened(builder: Builder, value: Value, signed: bool) -> Value:
    return builder.resize(value, int_type(2 * value.type.bits), "wide", signed)


def half_of(type: Type) -> Type:
    return int_type(type.bits // 2)


def shift_right(builder: Builder, value: Value, count: Value | int, signed: bool) -> Value:
    return builder.binary("ashr" if signed else "lshr", value, count, "shifted")


SIGNS = (("s", True), ("u", False))
