"""One function at one moment, as rows of text with the facts about each value.

It is read from a copy of the module. Analyses decode instructions, which changes how they are written.
"""

from __future__ import annotations

import re

from ..analysis.demand import DemandAnalysis
from ..analysis.demand.masks import live_lanes
from ..analysis.known_bits import KnownBitsAnalysis, Tables
from ..analysis.known_bits.shapes import shape_of
from ..ir import Error, Function, InputError, Instruction, PointerType, Value
from ..ir.names import canonical
from ..syntax.scan.tokens import NAME

Facts = tuple[str] | tuple[str, int, int, str, str, str, str]
"""A type. Then, if its bits are followed: lanes, bits in a lane, and in hexadecimal the live lanes and the
bits that are demanded, zero and one, with lane 0 lowest. A pointer has 0 bits, and one stands for it."""

KINDS = ("instructions", "vectors", "moves")
"""What is counted. Moves of one lane are apart, since one vector that stays may need dozens of them."""

_LANE_MOVES = ("extractelement", "insertelement")
_MAX_PICTURE_BITS = 8192
_LOCAL_OR_COMMENT = re.compile(rf'(%{NAME})|("[^"]*+")|;[^\r\n]*+', re.ASCII)
_NEEDS_TIDYING = re.compile(r'[;\r\n]|%["0]')
_LINE_BREAK = re.compile(r'("[^"]*+")|\s*[\r\n]\s*')


class Listing:
    """`values` are the arguments, then each block followed by its instructions.

    `lines` has the text of each, which for an argument is its name and for an unlabelled entry is "".
    """

    __slots__ = ("start", "header", "values", "lines", "facts", "arguments", "counts", "problem")

    def __init__(self, function: Function, text: str, tables: Tables) -> None:
        self.start = function.start
        self.header = tidy(text[function.start : function.body_start])
        self.values: list[Value] = []
        self.lines: list[str] = []
        self.facts: list[Facts | None] = []
        self.arguments = 0
        self.counts = dict.fromkeys(KINDS, 0)
        self.problem = ""
        """Why there are no facts. Passes do not read all of a module, so it need not all be valid."""
        try:
            self._read(function)
            self.facts = _all_facts(
                self.values, DemandAnalysis(function, KnownBitsAnalysis(function, tables))
            )
        except Error as error:
            self.problem = visible(error.message if isinstance(error, InputError) else str(error))
            if not self.values:
                body = text[function.body_start : function.end - 1]
                self.lines = [f"  {line}" for line in map(tidy, body.splitlines()) if line]
            self.facts = [None] * len(self.lines)

    def _read(self, function: Function) -> None:
        blocks = function.blocks
        self.values += function.arguments
        self.lines += [visible(argument.ref) for argument in function.arguments]
        self.arguments = len(self.values)
        for block in blocks:
            self.values += (block, *block.instructions)
            self.lines.append("" if block.implicit and block is blocks[0] else visible(block.ref[1:]) + ":")
            for instruction in block.instructions:
                self.lines.append("  " + tidy(instruction.source))
                if instruction.opcode != "debug":
                    self.counts["instructions"] += 1
                    if instruction.outline.mentions_vector:
                        self.counts["moves" if instruction.opcode in _LANE_MOVES else "vectors"] += 1


def _all_facts(values: list[Value], demand: DemandAnalysis) -> list[Facts | None]:
    arguments = set(demand.known.function.arguments)
    return [
        _facts(value, demand)
        if value in arguments or (isinstance(value, Instruction) and value.ref)
        else None
        for value in values
    ]


def _facts(value: Value, analysis: DemandAnalysis) -> Facts:
    type, shape = value.type, shape_of(value.type)
    if shape is None or shape.total > _MAX_PICTURE_BITS:
        return (visible(type.text),)
    known, demand = analysis.known.packed(value, shape), analysis.demands.get(value, 0)
    return (
        visible(type.text),
        shape.lanes,
        0 if isinstance(type.scalar, PointerType) else shape.width,
        f"{live_lanes(shape, demand):x}",
        f"{demand & shape.mask:x}",
        f"{known.zeros:x}",
        f"{known.ones:x}",
    )


def demanded_lanes(facts: Facts | None) -> tuple[int, int] | None:
    """The number of lanes, and a bit for each of which any is demanded. None if bits are not followed."""
    if facts is None or len(facts) == 1:
        return None
    lanes, width, bits = facts[1], facts[2] or 1, int(facts[4], 16)
    return lanes, sum([1 << lane for lane in range(lanes) if bits >> lane * width & (1 << width) - 1])


def tidy(statement: str) -> str:
    """On one line, without comments, and with one spelling for each local name."""
    if _NEEDS_TIDYING.search(statement):
        statement = _LOCAL_OR_COMMENT.sub(lambda m: canonical(m[1]) if m[1] else m[2] or "", statement)
        statement = _LINE_BREAK.sub(lambda m: m[1] or " ", statement)
    return visible(statement.strip().replace("\t", " "))


def visible(text: str) -> str:
    """With LLVM's escapes for bytes that are not UTF-8, control characters and marks that reorder text."""
    if text.isprintable():
        return text
    return "".join([each if each.isprintable() else _escaped(each) for each in text])


def _escaped(character: str) -> str:
    is_byte = "\udc80" <= character <= "\udcff"
    raw = character.encode("utf-8", "surrogateescape" if is_byte else "surrogatepass")
    return "".join([f"\\{byte:02X}" for byte in raw])
