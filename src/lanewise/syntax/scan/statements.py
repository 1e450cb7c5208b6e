"""Split a function body of any layout into labels and instructions."""

from __future__ import annotations

from ...ir.opcodes import (
    COMPUTATIONS,
    FLOAT_PREDICATES,
    INTEGER_PREDICATES,
    OPCODES,
    POISON_FLAGS,
    TAIL_FLAGS,
)
from .tokens import CLOSERS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

STARTERS: Final = OPCODES | TAIL_FLAGS | {"uselistorder"}
# After one of these, an opcode is part of the same instruction.
_LEAD_INS: Final = TAIL_FLAGS | {"=", "atomicrmw"}
_EXPRESSION_FLAGS: Final = POISON_FLAGS | INTEGER_PREDICATES | FLOAT_PREDICATES | {"inrange"}


def statement_starts(tokens: list[str]) -> list[int]:
    """The index of each statement's first token."""
    starts = []
    depth, previous = 0, ":"
    for at, token in enumerate(tokens):
        # A name before `=` starts a statement even inside brackets, so that a missing one is reported nearby.
        if token[0] == "%" and tokens[at + 1 : at + 2] == ["="]:
            starts.append(at)
            depth = 0
        elif not depth and (
            previous[-1] == ":"
            or token[-1] == ":"
            or token.startswith("#dbg_")
            or (token in STARTERS and previous not in _LEAD_INS and not _is_constant_expression(tokens, at))
        ):
            starts.append(at)
        if token in CLOSERS:
            depth += 1
        elif token in (")", "]", "}", ">"):
            depth = max(0, depth - 1)
        if token not in ("volatile", "elementwise"):
            previous = token
    return starts


def _is_constant_expression(tokens: list[str], at: int) -> bool:
    """An expression has only flags between its opcode and a parenthesis; an instruction has a type."""
    if tokens[at] not in COMPUTATIONS:
        return False
    following = next((token for token in tokens[at + 1 : at + 6] if token not in _EXPRESSION_FLAGS), "")
    return following == "("
