"""Read and replace the typed values in a debug note: its location, or list of them, and its address."""

from __future__ import annotations

from ..ir.instructions import Instruction
from .constant_parser import ConstantParser
from .outlines import debug_form
from .tokens import END, HOLE, token_spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..ir import Module, Value


def read_locations(module: Module, note: Instruction) -> list[Value]:
    if _is_plain(note):
        return note.inputs.copy()
    return [value for value, _, _ in _parse(module, note)]


def write_locations(module: Module, note: Instruction, values: Sequence[Value]) -> Instruction:
    text, attached = note.outline.skeleton, note.attached
    if _is_plain(note):
        wrap = "" if text.lstrip()[0] == "#" else "metadata "
        skeleton = f"{text.partition('(')[0]}({wrap}{values[0].type.text} {HOLE}"
    else:
        text += attached
        spans, skeleton, at = token_spans(text), "", 0
        for value, (_, first, last) in zip(values, _parse(module, note), strict=True):
            skeleton += f"{text[at : spans[first][0]]}{value.type.text} {HOLE}"
            at = spans[last][1]
        attached = text[at:]
    if skeleton not in module.forms:
        module.forms[skeleton] = debug_form(skeleton)
    return Instruction(module.forms[skeleton], list(values), "", attached)


def _is_plain(note: Instruction) -> bool:
    """Whether the skeleton ends with the note's only location, which is so of nearly all."""
    skeleton = note.outline.skeleton
    return skeleton[-1] == HOLE and len(note.inputs) == 1 and "assign" not in skeleton and "!" not in skeleton


def _parse(module: Module, note: Instruction) -> list[tuple[Value, int, int]]:
    """Each value, with its first and last token."""
    parser = ConstantParser(module, note.outline.skeleton + note.attached)
    tokens, inputs, found = parser.tokens, iter(note.inputs), []
    parser.at = tokens.index("(") + 1
    while tokens[parser.at] != END:
        first = parser.at
        if tokens[first] != "metadata" and tokens[first - 1] in ("(", ",", "metadata") and parser.at_type():
            type = parser.type()
            value = next(inputs) if parser.accept(HOLE) else parser.constant(type)
            found.append((value, first, parser.at - 1))
        else:
            parser.at += 1
    return found
