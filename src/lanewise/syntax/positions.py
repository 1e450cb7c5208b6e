"""Where an instruction or a block is in the input."""

from __future__ import annotations

from ..ir import Block, Instruction
from ..ir.names import canonical
from .scan.tokens import token_spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Error, Function, Value
    from .scan.source import Source


def offset_of(function: Function, value: Value | None, word: str) -> int:
    """That of `word` in a value's text, or else of its first token. For a new value, that of the function."""
    if not isinstance(value, (Instruction, Block)) or value.offset < 0:
        return max(function.start, 0)
    text = value.source or ""
    spans = token_spans(text)
    after_name = spans[2:] if isinstance(value, Instruction) and value.ref else spans
    named = [span for span in after_name if word and canonical(text[span[0] : span[1]]) == word]
    return value.offset + (named or spans or [(0, 0)])[0][0]


def error_at(source: Source, function: Function, value: Value | None, message: str, word: str) -> Error:
    if isinstance(value, Instruction) and value.offset < 0:
        message += f" (in a new instruction of {function.ref}: {value})"
    return source.error(min(offset_of(function, value, word), len(source.text)), message)
