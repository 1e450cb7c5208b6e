"""Operations with no rule on limbs are first written with simpler ones, on integers of the same width."""

from __future__ import annotations

from ...ir import Builder, FloatType, Instruction
from ...ir.opcodes import DIVISIONS
from ...ir.types import PPC_FP128
from ..calls import replace_calls
from .conversions import can_convert, convert
from .division import divide_in_loops, divide_magnitudes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...ir import Function, Type, Value
    from .limbs import Limbs

_CONVERSIONS = ("uitofp", "sitofp", "fptoui", "fptosi")


def reduce_operations(function: Function, limbs: Limbs, leave: Callable[[Instruction, str], None]) -> int:
    """Returns how many instructions were replaced. Each step may make work for a later one."""
    count = 0

    def chosen(test: Callable[[Limbs, Instruction], bool]) -> list[Instruction]:
        samples = function.summary.one_of_each()
        if not any(limbs.concerns(each) and test(limbs, each) for each in samples):
            return []
        return [each for each in function.instructions if limbs.concerns(each) and test(limbs, each)]

    count += replace_calls(chosen(_is_wide_conversion), lambda cast, code: convert(code, cast, limbs.widest))
    count += replace_calls(chosen(_is_float_bitcast), _through_memory(function))
    count += replace_calls(chosen(_is_signed_division), divide_magnitudes)
    return count + divide_in_loops(function, chosen(_is_wide_division), leave)


def _is_wide_conversion(limbs: Limbs, cast: Instruction) -> bool:
    if cast.opcode not in _CONVERSIONS or cast.type.lanes:
        return False
    source = cast.form.operand_types[0]
    whole, number = (source, cast.type) if cast.opcode.endswith("fp") else (cast.type, source)
    return limbs.count(whole) > 1 and can_convert(cast.opcode, whole, number, limbs.widest)


def _is_float_bitcast(limbs: Limbs, cast: Instruction) -> bool:
    types = (cast.type, *cast.form.operand_types)
    return cast.opcode == "bitcast" and any(
        isinstance(each, FloatType) and each is not PPC_FP128 for each in types
    )


def _is_signed_division(limbs: Limbs, division: Instruction) -> bool:
    if division.opcode not in ("sdiv", "srem") or division.type.lanes:
        return False
    return not limbs.consumer.signed_division or limbs.count(division.type) > 1


def _is_wide_division(limbs: Limbs, division: Instruction) -> bool:
    return division.opcode in DIVISIONS and limbs.is_odd(division.type) and limbs.count(division.type) > 1


def _through_memory(function: Function) -> Callable[[Instruction, Builder], Value]:
    """A bitcast means a store and a load. All those of one float type share a slot."""
    slots: dict[Type, Instruction] = {}
    layout = function.module.layout

    def expand(cast: Instruction, builder: Builder) -> Value:
        value = cast.operands[0]
        type = value.type if isinstance(value.type, FloatType) else cast.type
        align = layout.align(type) if layout else 1
        if type not in slots:
            entry = Builder.before(function.blocks[0].instructions[0])
            slots[type] = entry.alloca(type, align, "bits", layout.alloca_address_space if layout else 0)
        builder.store(value, slots[type], align)
        return builder.load(cast.type, slots[type], align, cast.stem)

    return expand
