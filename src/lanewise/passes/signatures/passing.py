"""How one argument or result is passed once it holds nothing that must go. Its scalars keep their order."""

from __future__ import annotations

from ...ir import ArrayType, IntType, PointerType, StructType, array_type, int_type, struct_type
from ...ir.attributes import type_attribute
from ...splitting.leaves import assemble, member
from . import attributes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...consumers.keep import Keep
    from ...ir import Attributes, Builder, Module, Type, Value
    from ...splitting.integers.limbs import Limbs
    from ...splitting.leaves import Leaves
    from .x87 import X87

MAX_LANE_ARGUMENTS = 64
_WITH_TYPE = ("byval", "sret", "byref")


class Passing:
    """A vector becomes an argument for each lane. One that is wider than that is good for, or that is
    returned, becomes an array of lanes. An odd integer becomes its limbs. Several results go into a struct,
    or are `in_memory` for a consumer that returns none."""

    __slots__ = ("old", "types", "is_split", "in_memory", "_leaves", "_limbs", "_packs", "_groups")

    def __init__(self, old: Type, is_result: bool, leaves: Leaves, keep: Keep, x87: X87) -> None:
        self.old = old
        consumer, self._limbs = keep.consumer, _limbs_of(keep)
        self.is_split = leaves.splits(old) or (
            (old.lanes > 0 or isinstance(old, IntType)) and not keep.keeps_type(old)
        )
        finer = x87.leaves_of_result(old) if is_result and self.is_split else None
        self._leaves = leaves = finer or leaves
        self._groups: list[tuple[Type, bool, list[Type]]] = []
        """Each leaf's type, whether it is taken apart into lanes, and the types that it is passed as."""
        has_arrays = consumer is None or consumer.aggregates
        for leaf in [type for _, type in leaves.of(old)] if self.is_split else [old]:
            if not leaf.lanes or keep.keeps_type(leaf):
                whole = x87.safe_lane(leaf, is_result) if finer else leaf
                self._groups.append((leaf, False, self._carriers(leaves.stand_ins.of_value(whole))))
                continue
            lane = x87.safe_lane(leaves.stand_ins.of_value(leaf.scalar), is_result)
            listed = self._carriers(lane) * leaf.lanes
            is_array = has_arrays and len(listed) > (1 if is_result else MAX_LANE_ARGUMENTS)
            self._groups.append((leaf, True, [array_type(listed[0], len(listed))] if is_array else listed))
        types = [type for _, _, listed in self._groups for type in listed]
        is_aggregate = is_result and (len(types) != 1 or isinstance(types[0], (ArrayType, StructType)))
        is_sized = not any(each.scalable for each in keep.vectors_in(old))
        self.in_memory = is_aggregate and is_sized and consumer is not None and not consumer.aggregate_results
        self._packs = is_result and len(types) != 1 and not self.in_memory
        self.types: list[Type] = [struct_type(types)] if self._packs else types

    def _carriers(self, scalar: Type) -> list[Type]:
        limbs = self._limbs
        return list(limbs.types(scalar)) if limbs is not None and limbs.is_odd(scalar) else [scalar]

    @property
    def changes(self) -> bool:
        return self.types != [self.old] or self.in_memory

    @property
    def lanes(self) -> int:
        """How many it has in all."""
        return sum([leaf.lanes for leaf, is_lanes, _ in self._groups if is_lanes])

    @property
    def moves_pointers(self) -> bool:
        """Whether a pointer may become an argument of its own, or cease to be one."""
        return self.is_split and any(isinstance(leaf.scalar, PointerType) for leaf, _, _ in self._groups)

    def names(self, stem: str) -> list[str]:
        if not self.is_split or (len(self.types) == 1 and self.types[0].parts):
            return [stem]
        return [f"{stem}.{'i' * bool(self.old.lanes)}{at}" for at in range(len(self.types))]

    def attributes(self, module: Module, old: Attributes) -> Attributes:
        """Those of each new argument."""
        if self.is_split:
            is_lanes = self.old.lanes > 0 and self.types[0] is self.old.scalar
            return old.among(attributes.OF_EACH_LANE if is_lanes else attributes.OF_EACH_PART)
        stand_ins, new = self._leaves.stand_ins, old
        for attribute in old.among(_WITH_TYPE).members():
            # Before LLVM 12, the pointer's type may say it.
            pointee = attribute.type or (self.old.pointee if isinstance(self.old, PointerType) else None)
            if pointee is not None and stand_ins.changes(pointee):
                if attribute.type is not None:
                    new = new.adding(type_attribute(module, attribute.name, stand_ins.of(pointee)))
                if attribute.name != "sret" and "align" not in old:
                    # The copy was as aligned as its type.
                    new = new.adding(f"align {stand_ins.layout.align(pointee)}")
        return new

    def send(self, builder: Builder, value: Value) -> list[Value]:
        """The values of `types` for one of the old type."""
        parts = self._leaves.take_apart(builder, value) if self.is_split else [value]
        sent: list[Value] = []
        for part, (leaf, is_lanes, types) in zip(parts, self._groups, strict=True):
            if not is_lanes:
                sent += self._carried(builder, part, types[0])
                continue
            lane = types[0].parts[0] if types[0].parts else types[0]
            lanes = [
                each
                for at in range(leaf.lanes)
                for each in self._carried(builder, builder.extract(part, at, f"{part.stem}.i{at}"), lane)
            ]
            sent += [_pack(builder, types[0], lanes, part.stem)] if types[0].parts else lanes
        return [_pack(builder, self.types[0], sent, value.stem)] if self._packs else sent

    def receive(self, builder: Builder, values: Sequence[Value], stem: str) -> Value:
        """A value of the old type from those of `types`."""
        count = sum([len(types) for _, _, types in self._groups])
        given = iter(_unpack(builder, values[0], count) if self._packs else values)
        parts = []
        for leaf, is_lanes, types in self._groups:
            taken = [next(given) for _ in types]
            if not is_lanes:
                parts.append(self._restored(builder, taken, leaf, stem))
                continue
            taken = _unpack(builder, taken[0], types[0].count) if isinstance(types[0], ArrayType) else taken
            step = len(taken) // leaf.lanes
            lanes = [
                self._restored(builder, taken[at : at + step], leaf.scalar, stem)
                for at in range(0, len(taken), step)
            ]
            parts.append(builder.vector(leaf, lanes, stem))
        return self._leaves.put_together(builder, self.old, parts, stem) if self.is_split else parts[0]

    def _carried(self, builder: Builder, value: Value, carrier: Type) -> list[Value]:
        """A leaf or a lane as values of the type that carries it."""
        if self._limbs is None or value.type.bits == carrier.bits:
            return [_cast(builder, value, carrier)]
        return self._limbs.cut(builder, _cast(builder, value, int_type(value.type.bits)))

    def _restored(self, builder: Builder, values: list[Value], type: Type, stem: str) -> Value:
        if self._limbs is None or values[0].type.bits == type.bits:
            return _cast(builder, values[0], type)
        return _cast(builder, self._limbs.join(builder, int_type(type.bits), values, stem), type)


def _limbs_of(keep: Keep) -> Limbs | None:
    if keep.consumer is None:
        return None
    from ...splitting.integers.limbs import Limbs

    return Limbs(keep.consumer)


def _cast(builder: Builder, value: Value, type: Type) -> Value:
    return builder.cast("bitcast", value, type, f"{value.stem}.cast")


def _pack(builder: Builder, type: Type, members: list[Value], stem: str) -> Value:
    return assemble(builder, type, [(at,) for at in range(len(members))], members, stem)


def _unpack(builder: Builder, outer: Value, count: int) -> list[Value]:
    return [member(builder, outer, (at,)) for at in range(count)]
