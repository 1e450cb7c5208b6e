"""Write a changed function. Each line that no pass changed is copied."""

from __future__ import annotations

from ..ir.constants import Constant
from ..patterns import pattern
from .naming import settle_names
from .spelling import spell_form
from .tokens import HOLE, continues_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Block, Function, GlobalVariable, Instruction

_LINES_AT_ONCE: Final = 512
_LEAD: Final = pattern(r"(?:[ \t]*+(?:;[^\r\n]*+)?\r?\n)*")
_LABEL_COMMENT: Final = r"(?m)^[ \t]*; <label>:.*\n"


def write_instruction(instruction: Instruction) -> str:
    parts = instruction.outline.template or _template(instruction)
    ref, inputs, attached = instruction.ref, instruction.inputs, instruction.attached
    # Nearly all that is written has one of these shapes, and an f-string is the fastest way to make it.
    if len(inputs) == 2:
        return f"{parts[0]}{ref}{parts[1]}{inputs[0].ref}{parts[2]}{inputs[1].ref}{parts[3]}{attached}"
    if len(inputs) == 1:
        return f"{parts[0]}{ref}{parts[1]}{inputs[0].ref}{parts[2]}{attached}"
    if len(inputs) == 3:
        a, b, c = inputs[0].ref, inputs[1].ref, inputs[2].ref
        return f"{parts[0]}{ref}{parts[1]}{a}{parts[2]}{b}{parts[3]}{c}{parts[4]}{attached}"
    pieces = [parts[0], ref, parts[1]]
    for index, value in enumerate(inputs, 2):
        pieces.append(value.ref)
        pieces.append(parts[index])
    return "".join(pieces) + attached


def _template(instruction: Instruction) -> list[str]:
    """An undecoded instruction keeps its own text around the names."""
    text = instruction.outline.skeleton or spell_form(instruction.form)
    parts = (text if instruction.ref else HOLE + text).split(HOLE)
    if instruction.outline.skeleton:
        # `i8%x` is two tokens, but with a constant in place of the name it would be one.
        for index in range(2, len(parts)):
            if not parts[index - 1] or continues_name(parts[index - 1][-1]):
                parts[index - 1] += " "
            if parts[index] and continues_name(parts[index][0]):
                parts[index] = " " + parts[index]
    instruction.outline.template = parts
    return parts


def write_header(function: Function) -> str:
    """A declaration, or a definition up to its opening brace."""
    signature, keyword = function.signature, "declare" if function.is_declaration else "define"
    parameters = [" ".join((a.type.text, *a.attributes, a.ref)).rstrip() for a in signature.arguments]
    listed = ", ".join(parameters + ["..."] * signature.type.variadic)
    words = (keyword, *signature.prefix, signature.type.result.text, f"{function.ref}({listed})")
    return " ".join((*words, *signature.attributes))


def write_variable(variable: GlobalVariable) -> str:
    definition = variable.definition
    text = " ".join((variable.ref, "=", *definition.prefix, definition.kind, definition.type.text))
    value = definition.initializer
    if value is not None and definition.kind in ("alias", "ifunc"):
        # LLVM reads these expressions only without their type.
        is_bare = value.ref.startswith(("bitcast", "getelementptr", "addrspacecast", "inttoptr"))
        text += f", {value.ref}" if is_bare else f", {value.type.text} {value.ref}"
    elif value is not None:
        text += f" {value.ref}"
    return text + definition.suffix


def write_body(function: Function, newline: str) -> list[str]:
    """All between the braces, in pieces."""
    settle_names(function)
    head, tail = function.margins
    chunks, lines = [], [head]
    for block in function.blocks:
        label = _label(block, newline)
        if label is not None:
            lines.append(label)
        for instruction in block.instructions:
            # A string for each line takes twice the memory of the text.
            if len(lines) > _LINES_AT_ONCE:
                chunks.append(newline.join(lines))
                lines = [""]
            source = instruction.source
            if not source:
                lines.append(write_instruction(instruction))
            elif instruction.edited:
                text = write_instruction(instruction)
                lines.append(_lead(source) + (text if newline == "\n" else _with_line_ends(text, newline)))
            else:
                lines.append(source)
    return [*chunks, newline.join([*lines, tail])]


def distinct_text(function: Function) -> str:
    """A body that has been written, with few of its locals' names, and most forms only once."""
    pieces, seen = [], function.module.new_mark()
    attached = ""
    for block in function.blocks:
        for instruction in block.instructions:
            outline = instruction.outline
            if instruction.source and not (instruction.edited or outline.skeleton):
                pieces.append(instruction.source)
                continue
            if outline.mark != seen:
                outline.mark = seen
                pieces.append(outline.skeleton or " ".join(outline.template))
            for value in instruction.inputs:
                if isinstance(value, Constant) and "%" in value.ref:
                    pieces.append(value.ref)
            if instruction.attached is not attached and "%" in (attached := instruction.attached):
                pieces.append(attached)
    return "\n".join(pieces)


def _with_line_ends(text: str, newline: str) -> str:
    """For an instruction of several lines. A line break in a string is data, and stays."""
    return pattern(r'("[^"]*")|\r?\n').sub(lambda match: match[1] or newline, text)


def _lead(source: str) -> str:
    """The comment lines and blank lines above a statement."""
    match = _LEAD.match(source) if "\n" in source else None
    return match[0] if match else ""


def _label(block: Block, newline: str) -> str | None:
    source = block.source
    if source is None:
        return f"{newline}{block.ref[1:]}:"
    if block.implicit:
        if block.edited and "<label>" in source:
            source = pattern(_LABEL_COMMENT).sub(f"; <label>:{block.ref[1:]}:{newline}", source)
        return source.removesuffix(newline) if source else None
    # An edited block's list of predecessors, which LLVM writes as a comment, may be out of date.
    return f"{_lead(source)}{block.ref[1:]}:" if block.edited else source
