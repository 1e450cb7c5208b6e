"""Move `half` and `bfloat` lanes as integers.

A back end without registers for them widens a scalar to `float` and narrows it again, which turns a
signalling NaN quiet and may flush a denormal. It leaves the lanes of a vector alone.
"""

from __future__ import annotations

from ..ir import I16, Builder, DebugInfo, Float, FloatType, Instruction, IntType, integer, undef
from ..ir.rewriting.patch import Patch
from .table import has_place_after

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Value
    from .trace import Trace

_MOVES = ("load", "phi", "select", "freeze")
# What takes a value's bits as they are.
_TAKERS = ("store", "bitcast", "insertelement", "insertvalue")


def move_as_integers(function: Function, trace: Trace | None) -> None:
    """Retype the new loads, PHIs, selects and freezes whose bits are stored or packed again."""
    takers = [each for each in function.instructions if each.is_new and each.opcode in _TAKERS]
    moves: dict[Instruction, None] = {}
    waiting = [value for taker in takers for value in taker.inputs if _is_half(value)]
    stores = [each for each in takers if each.opcode == "store" and _is_half(each.inputs[0])]
    for value in waiting:
        if isinstance(value, Instruction) and value not in moves and _can_retype(value):
            moves[value] = None
            waiting += [each for each in value.inputs if _is_half(each)]
    patch = _IntegerMoves(function)
    stores = [each for each in stores if each.inputs[0] in moves or _bits_behind(each.inputs[0])]
    casts = [each for each in takers if each.type is I16 and each.inputs[0] in moves]
    if moves or stores:
        patch.retype(list(moves), stores, casts)
        patch.apply()
        if trace is not None:
            trace.replacements.update(patch.results)


def _is_half(value: Value) -> bool:
    return isinstance(value.type, FloatType) and value.type.bits == 16


def _can_retype(move: Instruction) -> bool:
    return move.is_new and move.opcode in _MOVES and all(map(has_place_after, [move, *move.inputs]))


def _bits_behind(value: Value) -> Value | None:
    is_cast = isinstance(value, Instruction) and value.opcode == "bitcast"
    source = value.operands[0] if isinstance(value, Instruction) and is_cast else None
    return source if source is not None and isinstance(source.type, IntType) else None


class _IntegerMoves(Patch):
    __slots__ = ("results", "_bits")

    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.results: dict[Value, Value] = {}
        self._bits: dict[Value, Value] = {}

    def retype(self, moves: list[Instruction], stores: list[Instruction], casts: list[Instruction]) -> None:
        twins = {move: self._twin(move) for move in moves}
        for move, twin in twins.items():
            self.results[move] = self._after(move).cast("bitcast", twin, move.type, move.stem)
        for move, twin in twins.items():
            if move.opcode != "load":
                twin.set_inputs([self._bits_of(each) if _is_half(each) else each for each in move.inputs])
        for store in stores:
            bits, builder = self._bits_of(store.inputs[0]), self._replace(store)
            self.effects.append(builder.store(bits, store.inputs[1], store.form.align))
            self.effects[-1].set_attachments(store.attachments_without(()))
        for cast in casts:
            self._replace(cast)
            self.results[cast] = self._bits[cast.inputs[0]]

    def _replace(self, instruction: Instruction) -> Builder:
        builder, self.gone[instruction] = Builder(self.function.module), instruction
        builder.out, builder.attachments = self.code.setdefault(instruction, []), instruction.location
        return builder

    def _twin(self, move: Instruction) -> Instruction:
        builder, name = self._replace(move), f"{move.stem}.bits"
        if move.opcode == "load":
            twin = builder.load(I16, move.inputs[0], move.form.align, name)
            twin.set_attachments(move.attachments_without(("nofpclass",)))
        else:
            types = tuple([I16 if _is_half(v) else v.type for v in move.inputs])
            twin = builder.emit(move.form.changed(operand_types=types, type=I16, flags=()), [], name)
        self._bits[move] = twin
        return twin

    def _after(self, value: Value) -> Builder:
        builder = Builder(self.function.module)
        if isinstance(value, Instruction) and value.opcode != "phi":
            builder.out, builder.attachments = self.code.setdefault(value, []), value.location
        else:
            block = value.block if isinstance(value, Instruction) else None
            builder.out = self.tops.setdefault(block or self.function.blocks[0], [])
        return builder

    def _bits_of(self, value: Value) -> Value:
        if value not in self._bits:
            bits = value.bits if isinstance(value, Float) else None
            self._bits[value] = (
                _bits_behind(value)
                or (None if bits is None else integer(I16, bits))
                or self._after(value).cast("bitcast", value, I16, f"{value.stem}.bits")
            )
        return self._bits[value]

    def stand_in(self, value: Value) -> Value:
        return self.results[value]

    def update_record(self, record: Instruction) -> list[Instruction] | None:
        """A location has no type, so the bits will do."""
        debug = DebugInfo(self.function.module)
        values = [
            self._bits.get(each) or self.results[each] if each in self.gone else each
            for each in debug.locations(record)
        ]
        return [
            debug.with_locations(
                record, [each if self.is_placed(each) else undef(each.type) for each in values]
            )
        ]
