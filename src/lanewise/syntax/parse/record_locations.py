"""Read and replace the typed values in a debug record: its location, or list of them, and its address."""

from __future__ import annotations

from ...ir.instructions import Instruction
from ..scan.outlines import debug_form
from ..scan.tokens import END, HOLE, token_spans
from .constants import ConstantParser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...ir import Constant, Module, Value

    Place = tuple[Constant | None, int, int]
    """A constant, or None for a local; and where it starts and ends, with its type."""


class Locations:
    """They are all in a record's skeleton, so each skeleton is parsed once."""

    __slots__ = ("_module", "_places")

    def __init__(self, module: Module) -> None:
        self._module = module
        self._places: dict[str, list[Place]] = {}

    def read(self, record: Instruction) -> list[Value]:
        inputs = record.inputs[::-1]
        return [constant or inputs.pop() for constant, _, _ in self._places_in(record.outline.skeleton)]

    def write(self, record: Instruction, values: Sequence[Value]) -> Instruction:
        text, forms = record.outline.skeleton, self._module.forms
        skeleton, at = "", 0
        for value, (_, start, end) in zip(values, self._places_in(text), strict=True):
            skeleton, at = f"{skeleton}{text[at:start]}{value.type.text} {HOLE}", end
        if skeleton not in forms:
            forms[skeleton] = debug_form(skeleton)
        return Instruction(forms[skeleton], list(values), "", text[at:] + record.attached)

    def _places_in(self, skeleton: str) -> list[Place]:
        if skeleton not in self._places:
            self._places[skeleton] = self._parse(skeleton)
        return self._places[skeleton]

    def _parse(self, skeleton: str) -> list[Place]:
        parser = ConstantParser(self._module, skeleton)
        tokens, spans, found = parser.tokens, token_spans(skeleton), []
        parser.at = tokens.index("(") + 1
        while tokens[parser.at] != END:
            first = parser.at
            if (
                tokens[first] != "metadata"
                and tokens[first - 1] in ("(", ",", "metadata")
                and parser.at_type()
            ):
                type = parser.type()
                constant = None if parser.accept(HOLE) else parser.constant(type)
                found.append((constant, spans[first][0], spans[parser.at - 1][1]))
            else:
                parser.at += 1
        return found
