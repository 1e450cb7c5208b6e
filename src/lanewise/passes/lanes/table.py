"""What each vector of one function has become."""

from __future__ import annotations

from ...ir import I32, Builder, Constant, Expression, Instruction, integer, vector_type
from ...ir.names import lane_ref
from ...ir.opcodes import DIVISIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Block, Form, Function, Type, Value
    from ..trace import Trace

# Above this many lanes, an insert takes over the list of the insert before it instead of copying it.
_CHEAP_TO_COPY = 64


class LaneTable:
    """A vector's *pieces* of some width are its lanes if the width is 1, and else short vectors, of which
    the last may be shorter or a scalar."""

    __slots__ = (
        "function",
        "builder",
        "reachable",
        "visited",
        "gone",
        "code",
        "tops",
        "effects",
        "scalars",
        "structs",
        "widths",
        "regrouped",
        "held",
        "_lanes",
        "_pieces",
        "_undo",
        "_takeovers",
        "_addresses",
        "_open_phis",
        "_extracts",
    )

    def __init__(self, function: Function, reachable: set[Block]) -> None:
        self.function = function
        self.builder = Builder(function.module)
        self.reachable = reachable
        self.visited: set[Block] = set()
        """The blocks all of whose instructions the rule has seen."""
        self.gone: dict[Value, Instruction] = {}
        """The replaced instructions, as an ordered set."""
        self.code: dict[Value, list[Instruction]] = {}
        """New instructions for the place of an old one: instead of it if it is gone, and else after it."""
        self.tops: dict[Block, list[Instruction]] = {}
        """New instructions for each block's insertion point."""
        self.effects: list[Instruction] = []
        """New instructions that must stay even if nothing uses them."""
        self.scalars: dict[Value, Value] = {}
        """The value that stands for each replaced instruction whose result is not split."""
        self.structs: dict[Value, list[list[Value]]] = {}
        """The pieces of each member of a split struct of vectors."""
        self.widths: dict[Value, int] = {}
        """For a value split into pieces wider than a lane, their width."""
        self.regrouped: dict[tuple[Type, tuple[Value, ...]], list[Value]] = {}
        """By a lane type and some values, the lanes of that type whose bits those values were made from."""
        self.held: dict[Value, Value] = {}
        """For a loaded vector whose bytes were copied to the stack, their address."""
        self._lanes: dict[Value, list[Value]] = {}
        self._pieces: dict[tuple[Value, int], list[Value]] = {}
        self._undo: dict[Value, tuple[Value, int, Value]] = {}
        self._takeovers: dict[Value, int] = {}
        self._addresses: dict[tuple[Value, Type], list[Value]] = {}
        self._open_phis: list[tuple[Instruction, list[Instruction]]] = []
        self._extracts: list[tuple[Instruction, int]] = []

    def replace(self, instruction: Instruction, attached: str | None = None) -> Builder:
        """Commit to replacing an instruction. The builder writes the code for its place."""
        builder = self.builder
        # An extract is replaced late, when the addresses made from it may already follow it.
        builder.out = self.code.setdefault(instruction, [])
        builder.attached = instruction.location if attached is None else attached
        self.gone[instruction] = instruction
        return builder

    def define(self, instruction: Instruction, pieces: list[Value], width: int = 1) -> None:
        """Give the result of a replaced instruction. A scalar has one piece. The table keeps the list."""
        if not instruction.type.lanes:
            self.scalars[instruction] = pieces[0]
        elif width == 1:
            self._lanes[instruction] = pieces
        else:
            self._pieces[instruction, width], self.widths[instruction] = pieces, width

    def define_with_lane(self, instruction: Instruction, vector: Value, lane: int, value: Value) -> None:
        """Define an instruction as `vector` with one lane changed. A chain of these takes linear time."""
        lanes = self.lanes(vector)
        if (
            len(lanes) > _CHEAP_TO_COPY
            and vector in self.gone
            and self.gone[vector].opcode == "insertelement"
            # A copy now and then keeps the way back to an earlier insert short.
            and (takeovers := self._takeovers.get(vector, 0)) < len(lanes)
        ):
            self._takeovers[instruction] = takeovers + 1
            self._undo[vector] = (instruction, lane, lanes[lane])
            del self._lanes[vector]
        else:
            lanes = lanes.copy()
        lanes[lane] = value
        self._lanes[instruction] = lanes

    def scalar(self, value: Value) -> Value:
        """What stands for a value that is no vector."""
        return self.scalars.get(value, value)

    def lanes(self, vector: Value) -> list[Value]:
        """The list is not to be changed or kept."""
        found = self._lanes.get(vector)
        if found is not None:
            return found
        if vector in self._undo:
            found = self._lanes_before_inserts(vector)
        elif isinstance(vector, Constant) and (members := vector.members()):
            found = list(members)
        else:
            builder = self.after(vector)
            found = self._extract_all(builder or self._here(), vector)
            if builder is None:
                return found
        self._lanes[vector] = found
        return found

    def _lanes_before_inserts(self, vector: Value) -> list[Value]:
        changes = []
        while vector not in self._lanes:
            vector, lane, old = self._undo[vector]
            changes.append((lane, old))
        lanes = self._lanes[vector].copy()
        for lane, old in reversed(changes):
            lanes[lane] = old
        return lanes

    def _extract_all(self, builder: Builder, vector: Value) -> list[Value]:
        prefix, width = f"%{vector.stem}", self.widths.get(vector)
        found: list[Value] = []
        for piece in self._pieces[vector, width] if width else [vector]:
            if not piece.type.lanes:
                found.append(piece)
            elif isinstance(piece, Constant) and (members := piece.members()):
                found += members
            else:
                form, start = builder.form("extractelement", (piece, integer(I32, 0))), len(found)
                made = [
                    Instruction(
                        form, [piece, integer(I32, lane)], lane_ref(prefix, start + lane), builder.attached
                    )
                    for lane in range(piece.type.lanes)
                ]
                builder.out += made
                found += made
        return found

    def pieces(self, vector: Value, width: int) -> list[Value]:
        if width == 1:
            return self.lanes(vector)
        found = self._pieces.get((vector, width))
        if found is None:
            shared, found = self.after(vector), []
            builder, count = shared or self._here(), vector.type.lanes
            in_lanes = vector in self.gone or (isinstance(vector, Constant) and vector.members())
            for start in range(0, count, width):
                span, name = range(start, min(start + width, count)), f"{vector.stem}.i{start // width}"
                if len(span) == 1:
                    found.append(self.lanes(vector)[start])
                elif in_lanes:
                    type = vector_type(vector.type.scalar, len(span))
                    found.append(builder.vector(type, self.lanes(vector)[start : span.stop], name))
                else:
                    found.append(builder.shuffle(vector, None, span, name))
            if shared is not None:
                self._pieces[vector, width] = found
        return found

    def after(self, value: Value) -> Builder | None:
        """A builder for code that is seen wherever `value` is; None if there is no place for such code."""
        if not has_place_after(value):
            return None
        builder = Builder(self.function.module)
        if not isinstance(value, Instruction):
            builder.out = self.tops.setdefault(self.function.blocks[0], [])
        elif value.opcode == "phi" and value.block:
            builder.out, builder.attached = self.tops.setdefault(value.block, []), value.location
        else:
            builder.out, builder.attached = self.code.setdefault(value, []), value.location
        return builder

    def _here(self) -> Builder:
        """A builder for the place of the instruction being replaced, without its metadata."""
        builder = Builder(self.function.module)
        builder.out, builder.attached = self.builder.out, next(reversed(self.gone.values())).location
        return builder

    def addresses(self, pointer: Value, vector: Type) -> list[Value]:
        """The address of each lane of a vector at `pointer`. All accesses through one pointer share them."""
        found = self._addresses.get((pointer, vector.scalar), [])
        if len(found) < vector.lanes:
            builder = self.after(pointer)
            found = (
                found
                + (builder or self.builder).lane_pointers(vector.scalar, pointer, vector.lanes)[len(found) :]
            )
            if builder is not None:
                self._addresses[pointer, vector.scalar] = found
        return found

    def define_phi(self, phi: Instruction, forms: list[Form], width: int) -> None:
        """Split a PHI into one of each form. They are filled last, when all incoming values are known."""
        builder = self.replace(phi)
        made = [builder.emit(form, [], f"{phi.stem}.i{index}") for index, form in enumerate(forms)]
        self.define(phi, list(made), width)
        self._open_phis.append((phi, made))

    def incoming(self, phi: Instruction, width: int) -> list[tuple[Value, ...]]:
        """The operands of each piece of a PHI."""
        columns, count = [], -(-phi.type.lanes // width)
        operands = phi.operands
        for value, block in zip(operands[::2], operands[1::2], strict=True):
            # Code that never runs may even define a value by itself.
            seen = value if block in self.reachable else self.builder.dialect.unused(phi.type)
            columns += [self.pieces(seen, width), [block] * count]
        return list(zip(*columns, strict=True))

    def note_extract(self, extract: Instruction, lane: int) -> None:
        """An extract from a vector that stays need not change, unless the table makes one just like it."""
        self._extracts.append((extract, lane))

    def finish(self) -> None:
        for phi, made in self._open_phis:
            for piece, operands in zip(made, self.incoming(phi, self.widths.get(phi, 1)), strict=True):
                piece.inputs = list(operands)
        for extract, lane in self._extracts:
            lanes = self._lanes.get(extract.operands[0])
            if lanes is not None:
                self.replace(extract)
                self.scalars[extract] = lanes[lane]

    def record(self, trace: Trace) -> None:
        trace.replacements.update(self.scalars)
        trace.origins.update({new: old for old, made in self.code.items() for new in made})
        trace.pieces.update({vector: (1, lanes) for vector, lanes in self._lanes.items()})
        for (vector, width), pieces in self._pieces.items():
            if vector not in trace.pieces or self.widths.get(vector) == width:
                trace.pieces[vector] = (width, pieces)
        for struct, members in self.structs.items():
            trace.pieces[struct] = (0, [piece for member in members for piece in member])

    def whole_source(self, lanes: list[Value], type: Type) -> Value | None:
        """The unsplit vector of this type that has the most of these lanes in the same places."""
        votes: dict[Value, int] = {}
        for index, lane in enumerate(lanes):
            if isinstance(lane, Instruction) and lane.outline.opcode == "extractelement" and not lane.source:
                source = lane.inputs[0]
                known = self._lanes.get(source)
                if (
                    known is not None
                    and source.type is type
                    and source not in self.gone
                    and known[index] is lane
                ):
                    votes[source] = votes.get(source, 0) + 1
        return max(votes, key=votes.__getitem__, default=None)


def has_place_after(value: Value) -> bool:
    """Nothing can follow a terminator or stand in a `catchswitch` block, and a constant expression may
    trap, so it must not be moved. Values that the table made have no place yet."""
    if isinstance(value, Instruction):
        block = value.block
        if block is None or value.is_terminator:
            return False
        return value.outline.opcode != "phi" or block.terminator.opcode != "catchswitch"
    return not isinstance(value, Constant) or not _may_trap(value)


def _may_trap(constant: Constant) -> bool:
    parts = [constant]
    for part in parts:
        if isinstance(part, Expression):
            if part.form.opcode in DIVISIONS:
                return True
            parts += part.operands
        elif "(" in part.ref:
            parts += dict.fromkeys(part.members() or ())
    return False
