"""A peephole rule that asks for known bits.

lanewise opt --load examples/peephole.py -passes=shift-for-division --verify examples/kernel.ll
"""

from lanewise import Context, register_pass
from lanewise.analysis.known_bits import KnownBitsAnalysis
from lanewise.ir import Builder, Instruction, Int


@register_pass("shift-for-division")
def shift_for_division(context: Context) -> None:
    """sdiv x, 2^k -> lshr x, k, where x is not negative"""
    for function in context.functions():
        known = KnownBitsAnalysis(function)
        for instruction in function.instructions:
            match instruction:
                case Instruction("sdiv", [x, Int(signed=n)]) if n > 0 and n.bit_count() == 1:
                    if known.of(x).is_non_negative:
                        builder = Builder.before(instruction)
                        instruction.replace_with(builder.binary("lshr", x, n.bit_length() - 1, "shifted"))
                        context.count("divisions turned into shifts")
                    else:
                        context.leave(instruction, "the dividend may be negative")
