"""Write a changed function. Each line that no pass changed is copied."""

from __future__ import annotations

import re

from ..ir.names import is_numbered, stem_of
from .spelling import template_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Block, Function, Instruction, Value

_LEAD = r"(?:[ \t]*+(?:;[^\r\n]*+)?\r?\n)*"
_LABEL_COMMENT = r"(?m)^[ \t]*; <label>:.*\n"


def write_instruction(instruction: Instruction) -> str:
    outline = instruction.outline
    template = outline.template
    if not template:
        form = None if outline.skeleton else instruction.form
        template = template_of(form or outline, form)
    refs = [value.ref for value in instruction.inputs]
    if instruction.ref:
        return template % (instruction.ref, *refs) + instruction.attached
    return template % tuple(refs) + instruction.attached


def write_declaration(function: Function) -> str:
    signature = function.signature
    parameters = [" ".join((a.type.text, *a.attributes)) for a in signature.arguments]
    listed = ", ".join(parameters + ["..."] * signature.type.variadic)
    words = ("declare", *signature.prefix, signature.type.result.text, f"{function.ref}({listed})")
    return " ".join((*words, *signature.attributes))


def write_body(function: Function, newline: str) -> str:
    """All between the braces."""
    _settle_names(function)
    head, tail = function.margins
    lines = [head]
    for block in function.blocks:
        label = _label(block, newline)
        if label is not None:
            lines.append(label)
        for instruction in block.instructions:
            source = instruction.source
            if not source:
                lines.append(write_instruction(instruction))
            elif instruction.edited:
                lines.append(_lead(source) + write_instruction(instruction))
            else:
                lines.append(source)
    lines.append(tail)
    return newline.join(lines)


def _lead(source: str) -> str:
    """The comment lines and blank lines above a statement."""
    match = re.match(_LEAD, source) if "\n" in source else None
    return match[0] if match else ""


def _label(block: Block, newline: str) -> str | None:
    source = block.source
    if source is None:
        return f"{newline}{block.ref[1:]}:"
    if block.implicit:
        if block.edited and "<label>" in source:
            source = re.sub(_LABEL_COMMENT, f"; <label>:{block.ref[1:]}:{newline}", source)
        return source.removesuffix(newline) if source else None
    # An edited block's list of predecessors, which LLVM writes as a comment, may be out of date.
    return f"{_lead(source)}{block.ref[1:]}:" if block.edited else source


def _settle_names(function: Function) -> None:
    """Give each new value a name of its own, and make the numbers ones that LLVM accepts."""
    taken = {argument.ref for argument in function.arguments}
    new: list[Value] = []
    numbered: list[Value] = []
    for block in function.blocks:
        if block.source is None:
            new.append(block)
        else:
            taken.add(block.ref)
        if is_numbered(block.ref):
            numbered.append(block)
        for instruction in block.instructions:
            ref = instruction.ref
            if not ref:
                continue
            if ref[1].isdigit():
                numbered.append(instruction)
            elif instruction.source:
                taken.add(ref)
            else:
                new.append(instruction)
    repeats: dict[str, int] = {}
    for value in new:
        wish = ref = value.ref
        while ref in taken:
            repeats[wish] = count = repeats.get(wish, 0) + 1
            value.ref = ref = f"%{stem_of(wish)}.{count}"
        taken.add(ref)
    _renumber(function, numbered)


def _renumber(function: Function, numbered: list[Value]) -> None:
    first = max([int(a.ref[1:]) + 1 for a in function.arguments if is_numbered(a.ref)], default=0)
    numbers = [int(value.ref[1:]) for value in numbered]
    if numbers == list(range(first, first + len(numbers))):
        return
    rising = numbers[0] >= first and numbers == sorted(set(numbers))
    if rising and not function.implicit_numbers and function.module.dialect.allows_number_gaps:
        return
    moved = set()
    for number, value in enumerate(numbered, first):
        if number != numbers[number - first]:
            value.ref = f"%{number}"
            moved.add(value)
    for block in function.blocks:
        if block in moved:
            for changed in (block, *block.successors):
                changed.edited = True
        for instruction in block.instructions:
            if instruction in moved or not moved.isdisjoint(instruction.inputs):
                instruction.edited = True
