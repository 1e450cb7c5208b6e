"""Read and write debug records: `#dbg_value(...)` records, and calls to `llvm.dbg.value` and its kin."""

from __future__ import annotations

from ...ir.debug import Assignment, DebugRecord
from ...ir.instructions import Instruction
from ...ir.names import canonical, name_of
from ..scan.outlines import DEBUG_INTRINSICS, PLAIN_OPENINGS, debug_form, record_tail_end
from ..scan.tokens import CLOSERS, END, HOLE, Cursor, Fault, spell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from ...ir import Form, Value

# A `%name` after one of these is a type or a block, not a value.
_BEFORE_TYPES: Final = frozenset((*CLOSERS, ",", "x", "to", "metadata"))


def record_outline(tokens: list[str]) -> tuple[Form, list[str]] | None:
    """The outline of a debug instruction and the locals it names; None for any other instruction."""
    if not tokens[0].startswith("#dbg_"):
        callee = next((token for token in tokens[:5] if token[0] == "@"), "")
        if "call" not in tokens[:2] or name_of(callee) not in DEBUG_INTRINSICS:
            return None
    tokens, names = tokens[: tokens.index(END)], []
    if "(" not in tokens or tokens.count("(") != tokens.count(")"):
        raise Fault("expected a list in parentheses", min(1, len(tokens)))
    for at in range(1, len(tokens) - 1):
        if tokens[at][0] == "%" and tokens[at - 1] not in _BEFORE_TYPES and tokens[at + 1] in (",", ")"):
            names.append(canonical(tokens[at]))
            tokens[at] = HOLE
    opening = tokens.index("(")
    indent = "    " if tokens[0][0] == "#" else "  "
    return debug_form(indent + " ".join(tokens[:opening]) + spell(tokens[opening:])), names


def read_record(instruction: Instruction, node_text: Callable[[str], str]) -> DebugRecord:
    skeleton = instruction.outline.skeleton
    opening = skeleton[: skeleton.find("(")].lstrip()
    tail = instruction.attached
    if opening in PLAIN_OPENINGS and (end := record_tail_end(tail)) >= 0:
        value = instruction.inputs[0] if skeleton.endswith(HOLE) else None
        variable = tail[tail.index("!") : tail.index(",", 1)]
        return DebugRecord(
            PLAIN_OPENINGS[opening], value, variable, _operations(tail[:end]), opening, tail[end:]
        )
    cursor = Cursor(skeleton + instruction.attached)
    tokens = cursor.tokens
    cursor.at = tokens.index("(")
    opening = " ".join(tokens[: cursor.at])
    kind = opening.rstrip('"').replace("_", ".").rpartition(".")[2]
    arguments = _arguments(cursor)
    if kind == "label":
        return DebugRecord(kind, None, arguments[0][-1], (), "", "")
    if len(arguments) < 3 or (kind == "assign" and len(arguments) < 6):
        raise Fault("a debug record needs a location, a variable and an expression", 0)
    value = instruction.inputs[0] if arguments[0][-1] == HOLE else None
    expression = _operations(node_text(spell(arguments[2])))
    closing = f", {spell(arguments[-1])})" if opening[0] == "#" else ")" + spell(tokens[cursor.at : -3])
    record = DebugRecord(kind, value, spell(arguments[1]), expression, opening, closing)
    if kind == "assign":
        address = instruction.inputs[-1] if arguments[4][-1] == HOLE else None
        operations, inputs = _operations(node_text(spell(arguments[5]))), arguments[0].count(HOLE)
        record.assignment = Assignment(
            address, operations, spell(arguments[0]), instruction.inputs[:inputs], spell(arguments[3])
        )
    return record


def _operations(expression: str) -> tuple[str, ...]:
    return tuple(expression.partition("(")[2].rstrip(")").replace(",", " ").split())


def _arguments(cursor: Cursor) -> list[list[str]]:
    arguments: list[list[str]] = []
    cursor.expect("(")
    while cursor.items_follow(")", not arguments):
        cursor.accept("metadata")
        start = cursor.at
        while cursor.at == start or cursor.tokens[cursor.at] not in (",", ")"):
            if cursor.tokens[cursor.at] in CLOSERS:
                cursor.skip_brackets()
            else:
                cursor.take()
        arguments.append(cursor.tokens[start : cursor.at])
    return arguments


def write_record(
    record: DebugRecord, value: Value, expression: str, forms: dict[object, Form]
) -> Instruction:
    wrap = "" if record.opening.startswith("#") else "metadata "
    form = record.part_form
    if form is None or record.part_type is not value.type:
        key = (record.opening, value.type)
        if key not in forms:
            opening = record.opening.replace("assign", "value")
            forms[key] = debug_form(f"{'  ' if wrap else '    '}{opening}({wrap}{value.type.text} {HOLE}")
        form = record.part_form = forms[key]
        record.part_type = value.type
    rest = f", {wrap}{record.variable}, {wrap}!DIExpression({expression}){record.closing}"
    return Instruction(form, [value], "", rest)


def write_assignment(
    record: DebugRecord, has_value: bool, expression: str, address: Value, offset: int
) -> Instruction:
    wrap, old = "" if record.opening[0] == "#" else "metadata ", record.assignment
    assert old is not None
    arguments = (
        old.location if has_value else "i1 undef",
        record.variable,
        f"!DIExpression({expression})",
        old.link,
        f"{address.type.text} {HOLE}",
        f"!DIExpression({f'DW_OP_plus_uconst, {offset}' if offset else ''})",
    )
    listed = ", ".join([wrap + argument for argument in arguments])
    form = debug_form(f"{'  ' if wrap else '    '}{record.opening}({listed}")
    return Instruction(form, [*old.inputs, address] if has_value else [address], "", record.closing)
