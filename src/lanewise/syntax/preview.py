"""Write a module between two passes, without a trace.

Writing a function settles its new names and its numbers, from which later passes make their own names.
"""

from __future__ import annotations

from .text_decoder import TextDecoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Block, Instruction, Module


def preview(module: Module) -> str:
    """`str(module)`, after which the passes that follow still give the very same output."""
    text = module.decoder.source.text if isinstance(module.decoder, TextDecoder) else ""
    values: list[Block | Instruction] = []
    for function in module.functions:
        if function.changed or text.find("uselistorder", function.start, function.end) >= 0:
            values += function.blocks
            values += function.instructions
    states = [(value.ref, value.edited) for value in values]
    try:
        return str(module)
    finally:
        for value, (ref, edited) in zip(values, states, strict=True):
            value.ref, value.edited = ref, edited
