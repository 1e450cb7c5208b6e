"""Write a changed function. Each line that no pass changed is copied."""

from __future__ import annotations

from ...ir.names import is_numbered
from ...patterns import pattern
from ..scan.characters import after_blanks, end_of_line
from ..scan.tokens import HOLE, continues_name
from .forms import spell_form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Block, Function, Instruction, Value

_LINES_AT_ONCE: Final = 512


def write_instruction(instruction: Instruction) -> str:
    parts = instruction.outline.template or _template(instruction)
    ref, inputs, attached = instruction._ref, instruction.inputs, instruction.attached
    # Nearly all that is written has one of these shapes, and an f-string is the fastest way to make it.
    if len(inputs) == 2:
        return f"{parts[0]}{ref}{parts[1]}{inputs[0]._ref}{parts[2]}{inputs[1]._ref}{parts[3]}{attached}"
    if len(inputs) == 1:
        return f"{parts[0]}{ref}{parts[1]}{inputs[0]._ref}{parts[2]}{attached}"
    if len(inputs) == 3:
        a, b, c = inputs[0]._ref, inputs[1]._ref, inputs[2]._ref
        return f"{parts[0]}{ref}{parts[1]}{a}{parts[2]}{b}{parts[3]}{c}{parts[4]}{attached}"
    pieces = [parts[0], ref, parts[1]]
    for index, value in enumerate(inputs, 2):
        pieces.append(value._ref)
        pieces.append(parts[index])
    return "".join(pieces) + attached


def _template(instruction: Instruction) -> list[str]:
    """An undecoded instruction keeps its own text around the names."""
    text = instruction.outline.skeleton or spell_form(instruction.form)
    parts = (text if instruction._ref else HOLE + text).split(HOLE)
    if instruction.outline.skeleton:
        # `i8%x` is two tokens, but with a constant in place of the name it would be one.
        for index in range(2, len(parts)):
            if not parts[index - 1] or continues_name(parts[index - 1][-1]):
                parts[index - 1] += " "
            if parts[index] and continues_name(parts[index][0]):
                parts[index] = " " + parts[index]
    instruction.outline.template = parts
    return parts


def write_body(function: Function, renumbered: set[Value], newline: str) -> list[str]:
    """All between the braces, in pieces. The names must be settled."""
    head, tail = function.margins
    chunks: list[str] = []
    lines = [head]
    relabelled = {
        each for block in function.blocks if block in renumbered for each in (block, *block.successors)
    }
    for block in function.blocks:
        label = _label(block, block.edited or block in relabelled, newline)
        if label is not None:
            lines.append(label if len(lines) > 1 or chunks or block.source is not None else label.lstrip())
        for instruction in block.instructions:
            # A string for each line takes twice the memory of the text.
            if len(lines) > _LINES_AT_ONCE:
                chunks.append(newline.join(lines))
                lines = [""]
            source = instruction.source
            if not source:
                lines.append(write_instruction(instruction))
            elif instruction.edited or (renumbered and _names_any(instruction, renumbered)):
                text = write_instruction(instruction)
                lines.append(_lead(source) + (text if newline == "\n" else _with_line_ends(text, newline)))
            else:
                lines.append(source)
    return [*chunks, newline.join([*lines, tail])]


def _names_any(instruction: Instruction, values: set[Value]) -> bool:
    return instruction in values or not values.isdisjoint(instruction.inputs)


def _with_line_ends(text: str, newline: str) -> str:
    """For an instruction of several lines. A line break in a string is data, and stays."""
    return pattern(r'("[^"]*")|\r?\n').sub(lambda match: match[1] or newline, text)


def _lead(source: str) -> str:
    """The comment lines and blank lines above a statement."""
    at, end = 0, len(source)
    while (line := source.find("\n", at)) >= 0:
        start = after_blanks(source, at, end)
        rest = end_of_line(source, start, end) if source[start] == ";" else start
        if source[rest:line] not in ("", "\r"):
            break
        at = line + 1
    return source[:at]


def _label(block: Block, is_edited: bool, newline: str) -> str | None:
    source = block.source
    if not block.implicit and is_numbered(block._ref) and not block.function.module.dialect.numbers_arguments:
        # An old LLVM reads a number as a name.
        return f"{newline}; <label>:{block._ref[1:]}:"
    if source is None:
        return f"{newline}{block._ref[1:]}:"
    if block.implicit:
        if is_edited and "<label>" in source:
            *lines, last = source.split(newline)
            label = f"; <label>:{block._ref[1:]}:"
            source = newline.join(
                [*[label if each.lstrip().startswith("; <label>:") else each for each in lines], last]
            )
        return source.removesuffix(newline) if source else None
    # An edited block's list of predecessors, which LLVM writes as a comment, may be out of date.
    return f"{_lead(source)}{block._ref[1:]}:" if is_edited else source
