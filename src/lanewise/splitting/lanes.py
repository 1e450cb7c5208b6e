"""What each vector of one function has become."""

from __future__ import annotations

from ..ir import I32, Constant, Instruction, Poison, StructType, integer, vector_type
from ..ir.names import lane_ref
from .table import PartTable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..ir import Builder, DebugInfo, Function, Type, Value
    from .trace import Trace

# Above this many lanes, an insert takes over the list of the insert before it instead of copying it.
_CHEAP_TO_COPY = 64


class LaneTable(PartTable):
    """A vector's *pieces* of some width are its lanes if the width is 1, and else short vectors, of which
    the last may be shorter or a scalar."""

    __slots__ = (
        "structs",
        "widths",
        "regrouped",
        "held",
        "_growth",
        "_lanes",
        "_pieces",
        "_undo",
        "_takeovers",
        "_addresses",
        "_extracts",
    )

    def __init__(self, function: Function, debug: DebugInfo, growth: Callable[[Instruction], int]) -> None:
        super().__init__(function, debug)
        self._growth = growth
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
        self._extracts: list[tuple[Instruction, int]] = []

    def concerns(self, instruction: Instruction) -> bool:
        return instruction.outline.mentions_vector

    def growth(self, instruction: Instruction) -> int:
        return self._growth(instruction)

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
            found = self._extract_all(builder or self.here(), vector)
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
                        form, [piece, integer(I32, lane)], lane_ref(prefix, start + lane), builder.attachments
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
            builder, count = shared or self.here(), vector.type.lanes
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

    def parts_like(self, value: Value, model: Value) -> list[Value]:
        return self.pieces(value, self.widths.get(model, 1))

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

    def remember_extract(self, extract: Instruction, lane: int) -> None:
        """An extract from a vector that stays need not change, unless the table makes one just like it."""
        self._extracts.append((extract, lane))

    def finish(self) -> None:
        super().finish()
        for extract, lane in self._extracts:
            lanes = self._lanes.get(extract.operands[0])
            if lanes is not None:
                self.replace(extract)
                self.scalars[extract] = lanes[lane]

    def record(self, trace: Trace) -> None:
        super().record(trace)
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
            if isinstance(lane, Instruction) and lane.outline.opcode == "extractelement" and lane.is_new:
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

    def put_together(self, builder: Builder, old: Instruction) -> Value:
        width, type = self.widths.get(old, 1), old.type
        if not isinstance(type, StructType):
            return self._vector(builder, type, self.pieces(old, width), width, old.stem)
        whole: Value = builder.dialect.unused(type)
        for index, pieces in enumerate(self.structs[old]):
            member = self._vector(builder, type.fields[index], pieces, width, old.stem)
            whole = builder.insert_value(whole, member, (index,), old.stem)
        return whole

    def _vector(self, builder: Builder, type: Type, pieces: list[Value], width: int, stem: str) -> Value:
        if not type.lanes:
            return pieces[0]
        if width > 1:
            return _concatenate(builder, type, pieces, width, stem)
        source = self.whole_source(pieces, type)
        if source is not None:
            held = self.lanes(source)
            changed = [
                i for i, lane in enumerate(pieces) if lane is not held[i] and not isinstance(lane, Poison)
            ]
            if len(changed) <= sum(not isinstance(lane, Constant) for lane in pieces):
                for index in changed:
                    source = builder.insert(source, pieces[index], index, f"{stem}.upto{index}")
                return source
        return builder.vector(type, pieces, stem)

    def placed_parts(self, value: Value) -> list[tuple[Value, int, int]]:
        layout, type = self.function.module.layout, value.type
        if layout is None or not type.lanes or not layout.is_sized(type) or layout.bits(type.scalar) % 8:
            return []
        width = self.widths.get(value, 1)
        step = width * layout.bits(type.scalar)
        return [
            (piece, at * step, layout.bits(piece.type)) for at, piece in enumerate(self.pieces(value, width))
        ]


def _concatenate(builder: Builder, type: Type, pieces: list[Value], width: int, stem: str) -> Value:
    whole: Value = builder.dialect.unused(type)
    for index, piece in enumerate(pieces):
        start, count, name = index * width, piece.type.lanes, f"{stem}.upto{index}"
        if not count:
            whole = builder.insert(whole, piece, start, name)
            continue
        # A shuffle's operands must be equally long, so the piece is stretched first.
        stretched = builder.shuffle(piece, None, [*range(count), *[-1] * (type.lanes - count)], name)
        picks = [
            type.lanes + lane - start if start <= lane < start + count else lane for lane in range(type.lanes)
        ]
        whole = builder.shuffle(whole, stretched, picks, name) if index else stretched
    return whole
