"""The settings for splitting vectors, and what the rules share."""

from __future__ import annotations

from ...ir import (
    Constant,
    DebugInfo,
    FloatType,
    Instruction,
    StructType,
    VectorType,
    struct_type,
    vector_type,
)
from ...ir.folding import fold
from ...ir.names import lane_ref
from ...ir.opcodes import FAST_MATH_FLAGS, POISON_FLAGS, TAIL_FLAGS
from ..lanes import LaneTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ...consumers.keep import Keep
    from ...ir import Builder, Form, Function, Module, Type, Value
    from ..trace import Trace

    Rule = Callable[["LaneSplitter", LaneTable, Instruction, int], None]

# Each of these holds of a vector exactly if it holds of every lane.
LANE_FLAGS = FAST_MATH_FLAGS | POISON_FLAGS | (TAIL_FLAGS - {"musttail"})


class LaneSplitter:
    """A rule is given an instruction and the width of its pieces. It does nothing if it does not apply."""

    __slots__ = (
        "module",
        "leave",
        "debug",
        "keep",
        "rules",
        "variable_indices",
        "min_bits",
        "kept",
        "_widths",
        "_growths",
        "_has_halves",
        "forms",
    )

    def __init__(
        self,
        module: Module,
        keep: Keep,
        leave: Callable[[Instruction, str], None],
        rules: list[dict[str, Rule]],
        variable_indices: bool = True,
        min_bits: int = 0,
    ) -> None:
        """Each instruction is replaced by the first of the rules for its opcode that applies."""
        self.module = module
        self.keep = keep
        self.leave = leave
        """To be told why an instruction stays."""
        self.debug = DebugInfo(module)
        self.rules = {
            opcode: [each[opcode] for each in rules if opcode in each] for table in rules for opcode in table
        }
        self.variable_indices = variable_indices
        self.min_bits = min_bits
        self.kept: set[Instruction] = set()
        """Instructions of the current function that must stay whole."""
        self._widths: dict[Form, int | str] = {}
        self._growths: dict[Form, int] = {}
        self._has_halves = False
        self.forms: dict[tuple[Form, int], list[Form]] = {}
        """The form of each piece, by the whole's form and the pieces' width."""

    def split(self, function: Function, trace: Trace | None) -> int:
        """Returns how many instructions were replaced."""
        table = LaneTable(function, self.debug, self._growth)
        self.kept.update(self._tail_carriers(function))
        count = table.split(lambda instruction: self.visit(table, instruction), trace)
        if count and self._has_halves:
            from ..halves import move_as_integers

            move_as_integers(function, trace)
        return count

    def _tail_carriers(self, function: Function) -> list[Instruction]:
        if not (function.type.result.lanes and function.summary.may_have_flag("tail")):
            return []
        from ...analysis.tail_calls import CARRIES_TAIL_CALL, carriers

        found = carriers(function)
        for each in found:
            self.leave(each, CARRIES_TAIL_CALL)
        return found

    def _may_split(self, instruction: Instruction) -> bool:
        outline = instruction.outline
        if outline.opcode not in self.rules or instruction in self.kept or self.keep.keeps(instruction):
            return False
        return outline.opcode != "call" or outline.callee.startswith("llvm.")

    def _growth(self, instruction: Instruction) -> int:
        if not self._may_split(instruction):
            return 0
        form = instruction.form
        if form.opcode in ("insertelement", "extractelement") and isinstance(
            instruction.inputs[-1], Constant
        ):
            return 1
        found = self._growths.get(form)
        if found is None:
            found = self._growths[form] = max([type.lanes for type in (form.type, *form.operand_types)])
        return found

    def visit(self, table: LaneTable, instruction: Instruction) -> None:
        if not self._may_split(instruction):
            return
        form = instruction.form
        width = self._widths.get(form)
        if width is None:
            width = self._widths[form] = self._width(form)
        if isinstance(width, int):
            for rule in self.rules[form.opcode]:
                if instruction not in table.gone:
                    rule(self, table, instruction, width)
        elif width:
            self.leave(instruction, width)

    def _width(self, form: Form) -> int | str:
        """How many lanes a piece has; or why the form is not split, which is "" if that is no news."""
        if form.opcode == "extractvalue":
            # A member has the pieces that its struct was given.
            return 1
        types = (form.type, *form.operand_types, *(form.type.parts if form.call else ()))
        vectors = [type for type in types if isinstance(type, VectorType)]
        if form.opcode == "shufflevector":
            vectors.pop()
        if not vectors:
            return ""
        if any(vector.scalable for vector in vectors):
            return "a scalable vector has no fixed lanes"
        if form.opcode == "atomicrmw":
            is_by_lane = "elementwise" in form.flags and "volatile" not in form.flags
            return 1 if is_by_lane else "it must update the whole vector at once"
        if not LANE_FLAGS.issuperset(form.flags):
            marks = " ".join([flag for flag in form.flags if flag not in LANE_FLAGS])
            advice = "; --relaxed splits it" * (marks == "volatile" and form.opcode in ("load", "store"))
            return f"it is marked {marks}, which may not hold lane by lane{advice}"
        self._has_halves |= any(isinstance(v.element, FloatType) and v.element.bits == 16 for v in vectors)
        # A pointer counts as too wide to pack.
        widest = max([vector.element.bits or self.min_bits + 1 for vector in vectors])
        width = max(1, self.min_bits // widest)
        return width if width == 1 or any(vector.count > width for vector in vectors) else ""

    def piece_forms(self, form: Form, lanes: int, width: int) -> list[Form]:
        """For each piece, `form` with every vector cut down to it."""
        found = self.forms.get((form, width))
        if found is None:
            counts = [width] * (lanes // width) + [lanes % width] * bool(lanes % width)
            by_count = {count: narrowed(form, count) for count in set(counts)}
            found = self.forms[form, width] = [by_count[count] for count in counts]
        return found


def piece_type(type: Type, lanes: int) -> Type:
    if isinstance(type, StructType):
        return struct_type([piece_type(field, lanes) for field in type.fields])
    return vector_type(type.scalar, lanes) if type.lanes and lanes > 1 else type.scalar


def narrowed(form: Form, lanes: int) -> Form:
    operand_types = tuple([piece_type(type, lanes) for type in form.operand_types])
    return form.changed(operand_types=operand_types, type=piece_type(form.type, lanes))


def emit_pieces(builder: Builder, forms: list[Form], columns: list[list[Value]], stem: str) -> list[Value]:
    """One instruction for each form, with one operand from each column.

    Pieces with the same operands, as those of a splat have, share an instruction, and constants fold.
    """
    earlier: dict[tuple[Value, ...], Value] | None = None
    if not any(len(set(column)) == len(column) for column in columns):
        earlier = {}
    pieces: list[Value] = []
    prefix = f"%{stem}"
    for index, form in enumerate(forms):
        row = [column[index] for column in columns]
        piece = None if earlier is None else earlier.get(tuple(row))
        if piece is None:
            piece = fold(form, row) or builder.add(form, row, lane_ref(prefix, index))
            if earlier is not None:
                earlier[tuple(row)] = piece
        pieces.append(piece)
    return pieces


def columns_of(table: LaneTable, operands: Sequence[Value], count: int, width: int) -> list[list[Value]]:
    """Each operand's pieces. One that is no vector is shared by all `count` pieces."""
    return [table.pieces(v, width) if v.type.lanes else [table.scalar(v)] * count for v in operands]
