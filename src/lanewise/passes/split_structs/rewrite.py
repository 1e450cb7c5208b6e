"""Carry out a plan: allocate the pieces, send each access to its piece, and remove what is left."""

from __future__ import annotations

from ...analysis.addresses import address_space
from ...intrinsics.generic.masked import masked_call
from ...ir import (
    I1,
    I8,
    I64,
    VOID,
    Builder,
    Constant,
    Instruction,
    Int,
    align_at,
    integer,
    mangle,
    undef,
)
from ...ir.opcodes import COMPUTATIONS
from ...ir.types import member_type
from .partitions import PADDING, tag_of
from .pointers import as_type, pointer_to_place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...analysis.accesses import Access
    from ...ir import DataLayout, Type, Value
    from ...ir.attachments import Attachments
    from .partitions import Partitions
    from .places import Place
    from .plan import Division, Move, Part, StructPlan

# Type-based alias metadata names the type of the whole access, so it is not true of a part.
_PART_METADATA = ("dbg", "alias.scope", "noalias", "nontemporal", "llvm.access.group", "DIAssignID")
_MAX_LOOK_BACK = 128


class StructRewrite:
    """Making one allocates the pieces. `finish` does the rest."""

    __slots__ = ("pieces", "_alloca", "_plan", "_layout", "_pointers", "_loaded", "_maybe_dead")

    def __init__(
        self, alloca: Instruction, align: int, plan: StructPlan, partitions: Partitions, layout: DataLayout
    ) -> None:
        self._alloca = alloca
        self._plan = plan
        self._layout = layout
        self._pointers: dict[object, Value] = {}
        self._loaded: list[Value] = []
        self._maybe_dead: list[Value] = []
        self.pieces: dict[Type, Instruction] = {}
        builder = Builder.before(alloca)
        builder.attachments = alloca.attachments_without(())
        for base, piece in plan.bytes.partition.pieces.items():
            if base is not PADDING or plan.keeps_padding:
                name = f"{alloca.stem}.{tag_of(base)}"
                self.pieces[base] = builder.alloca(
                    partitions.define(piece.draft), align, name, address_space(alloca)
                )

    def finish(self) -> None:
        plan = self._plan
        kept = min([move.place.kept_align for move in plan.moves if move.access.kind == "loose"], default=1)
        for access in plan.memory.loose_accesses:
            _claim(access, min(access.align, max(kept, access.needed_align)))
        for move in plan.moves:
            self._move(move)
        for marker in plan.markers:
            self._mark(marker)
        for division in plan.divisions:
            self._divide(division)
        # Only now, since the plan may name such a member as an index.
        for whole in self._loaded:
            for user in self._alloca.function.users(whole):
                if user.opcode == "extractvalue":
                    user.replace_with(_member(Builder.before(user), whole, user.form.indices))
        for pointer in reversed(plan.memory.addresses):
            self._erase(pointer)
        self._remove_leftovers()

    def _move(self, move: Move) -> None:
        old, access, place = move.pointer, move.access, move.place
        key = (old, place.base, place.offset, place.terms, place.in_bounds)
        if key not in self._pointers:
            self._pointers[key] = self._pointer(Builder.before(old), place, old.type, f"{old.stem}.split")
        user, new = access.instruction, self._pointers[key]
        if user.opcode == "ptrtoint" and isinstance(new, Instruction) and new.opcode == "bitcast":
            # It takes a pointer to any type.
            user.rewrite(user.form.changed(operand_types=new.form.operand_types), new.operands)
            self._maybe_dead.append(new)
        else:
            user.set_operand(access.operand, new)
        if access.kind != "loose":
            _claim(access, min(access.align, max(place.align, place.kept_align)))

    def _pointer(self, builder: Builder, place: Place, type: Type, name: str) -> Value:
        return pointer_to_place(builder, self.pieces[place.base], place, type, name, self._layout)

    def _mark(self, marker: Access) -> None:
        call = marker.instruction
        builder = Builder.before(call)
        for base, piece in self.pieces.items():
            operands = list(call.operands)
            operands[-1] = as_type(builder, piece, operands[-1].type, f"{piece.stem}.bytes")
            if len(operands) == 3:
                operands[1] = integer(operands[1].type, self._plan.bytes.partition.pieces[base].size)
            _realign(builder.emit(call.form, operands), marker.operand, 0)
        call.erase()

    def _divide(self, division: Division) -> None:
        old = division.access.instruction
        builder = Builder.before(old)
        parts = [part for part in division.parts if all(p.base in self.pieces for p in part.places.values())]
        # Each use of an undefined index could pick another element.
        indices = dict.fromkeys(
            [value for part in parts for p in part.places.values() for value, _ in p.terms]
        )
        frozen = {index: builder.frozen(index) for index in indices}
        for part in parts:
            for place in part.places.values():
                place.terms = tuple([(frozen[index], stride) for index, stride in place.terms])
        metadata = old.attachments_among(_PART_METADATA)
        if division.kind == "load":
            self._load(builder, division.access, parts, metadata)
            return
        for part in parts:
            if division.kind == "store":
                new = self._store(builder, division.access, part)
            else:
                new = self._copy_or_fill(builder, division, part)
            new.set_attachments(metadata)
        self._erase(old)

    def _part_pointer(self, builder: Builder, place: Place, pointee: Type, old: Value) -> Value:
        type = builder.dialect.pointer_to(pointee, address_space(old))
        return self._pointer(builder, place, type, f"{old.stem}.split")

    def _load(self, builder: Builder, access: Access, parts: list[Part], metadata: Attachments) -> None:
        old = access.instruction
        # Members without bytes are in no part, and have only one value.
        whole: Value = undef(old.type)
        for part in parts:
            place, type = part.places[0], _member_type(old.type, part.path)
            name = ".".join([old.stem, *map(str, part.path[-4:])])
            pointer = self._part_pointer(builder, place, type, old.operands[0])
            load = builder.load(type, pointer, place.align, name)
            load.set_attachments(metadata)
            whole = builder.insert_value(whole, load, part.path, f"{old.stem}.whole")
        self._maybe_dead += [whole, *old.inputs]
        old.replace_with(whole)
        self._loaded.append(whole)

    def _store(self, builder: Builder, access: Access, part: Part) -> Instruction:
        whole, old_pointer = access.instruction.operands
        value, place = _member(builder, whole, part.path), part.places[1]
        return builder.store(value, self._part_pointer(builder, place, value.type, old_pointer), place.align)

    def _copy_or_fill(self, builder: Builder, division: Division, part: Part) -> Instruction:
        old = division.access.instruction
        if old.opcode == "store":
            place = part.places[1]
            pointer = self._part_pointer(builder, place, I8, old.operands[1])
            arguments = [pointer, integer(I8, 0), integer(I64, part.size), integer(I1, 0)]
            new = builder.call(f"llvm.memset.{mangle(pointer.type)}.i64", VOID, arguments)
            _realign(new, 1, place.align)
            return new
        operands, site, aligns = list(old.operands), old.form.call, {}
        assert site is not None
        for index in (1, 2) if division.kind == "copy" else (1,):
            given = operands[index]
            if index in part.places:
                operands[index] = self._pointer(
                    builder, part.places[index], given.type, f"{given.stem}.split"
                )
                aligns[index] = part.places[index].align
            else:
                name = f"{given.stem}.{part.offset}"
                moved = builder.gep(I8, given, [part.offset], name, ("inbounds",))
                operands[index] = as_type(builder, moved, given.type, name)
                aligns[index] = align_at(site.argument_alignment(index - 1), part.offset)
        operands[3] = integer(operands[3].type, part.size)
        new = builder.emit(old.form, operands)
        for index, align in aligns.items():
            _realign(new, index, align)
        return new

    def _erase(self, instruction: Instruction) -> None:
        self._maybe_dead += instruction.inputs
        instruction.erase()

    def _remove_leftovers(self) -> None:
        """Remove what only the erased instructions used."""
        function = next(iter(self.pieces.values())).function
        users = function.rewriter.use_lists().users
        while self._maybe_dead:
            value = self._maybe_dead.pop()
            if not isinstance(value, Instruction) or value.block is None or users.get(value):
                continue
            if value.opcode in COMPUTATIONS or (value.opcode == "load" and value.form.is_simple_access):
                self._erase(value)


def _member_type(type: Type, path: tuple[int, ...]) -> Type:
    for index in path:
        type = member_type(type, index)
    return type


def _member(builder: Builder, whole: Value, path: tuple[int, ...]) -> Value:
    """A member of an aggregate, taken from where it was put in if that can be seen."""
    for _ in range(_MAX_LOOK_BACK):
        if not path:
            break
        if isinstance(whole, Constant) and (known := whole.member(path[0])):
            whole, path = known, path[1:]
        elif isinstance(whole, Instruction) and whole.opcode == "insertvalue":
            inserted = whole.form.indices
            if path[: len(inserted)] == inserted:
                whole, path = whole.operands[1], path[len(inserted) :]
            elif inserted[: len(path)] != path:
                whole = whole.operands[0]
            else:
                break
        else:
            break
    return builder.extract_value(whole, path, f"{whole.stem}.part") if path else whole


def _claim(access: Access, align: int) -> None:
    """Make an access claim no more than `align`, nor more bytes than it touches."""
    instruction = access.instruction
    if instruction.opcode != "call":
        # Before LLVM 13, `atomicrmw` and `cmpxchg` cannot state an alignment. They never lose theirs.
        if align < access.align or (not instruction.form.align and instruction.opcode in ("load", "store")):
            instruction.rewrite(instruction.form.changed(align=align))
        return
    masked, site = masked_call(instruction), instruction.form.call
    assert site is not None
    if masked is not None and len(instruction.arguments) == 4:
        # Before LLVM 22, the alignment is the argument after the pointer.
        stated = instruction.operands[access.operand + 1]
        if isinstance(stated, Int) and (align < stated.value or not stated.value):
            instruction.set_operand(access.operand + 1, integer(stated.type, align))
    _realign(instruction, access.operand, min(align, site.argument_alignment(access.operand - 1)))


def _realign(call: Instruction, operand: int, align: int) -> None:
    """Set the `align` attribute of an operand, or drop it for 0, and drop what it says of size."""
    site = call.form.call
    assert site is not None
    attributes = list(site.argument_attributes)
    old = attributes[operand - 1]
    kept = old.without("align", "dereferenceable", "dereferenceable_or_null")
    is_written = align > 1 or (align == 1 and old.number("align") == 1)
    attributes[operand - 1] = kept.adding(f"align {align}") if is_written else kept
    if attributes[operand - 1] != old:
        call.rewrite(call.form.changed(call=site.changed(argument_attributes=tuple(attributes))))
