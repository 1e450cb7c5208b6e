"""The meaning of constants, globals among them."""

from __future__ import annotations

import re

from ...ir import (
    Bytes,
    Constant,
    Expression,
    Float,
    GlobalVariable,
    Int,
    Null,
    PointerType,
    Poison,
    StructType,
    Symbol,
    Undef,
    Zero,
)
from ..limits import OutOfTime, Undecided
from ..terms import contents
from ..terms.bits import zext
from ..terms.contents import SmtByte
from ..terms.provenance import PROVENANCE_BITS, no_provenance, provenance_of_number
from ..terms.table import FALSE, INEXACT, TRUE, UNDEF, SmtTerm, const
from . import operations
from .annotations import LOCAL_LINKAGES, Annotation, linkage_of, named
from .behaviour import Doubt
from .encoding import encode
from .lanes import Lanes, SmtLane
from .memory import SmtMemory, space_of
from .world import AllocatedObject

_REPLACEABLE = ("weak", "linkonce", "common", "appending")
_GAPS = re.compile(r"\b(?:undef|poison)\b")
_MAX_TABLE = 1 << 16


class ConstantEvaluator:
    def __init__(self, memory: SmtMemory) -> None:
        self.memory = memory
        self.machine = memory.machine
        self._known: dict[Constant, Lanes] = {}
        self._images: dict[str, bytes | list[SmtByte] | None] = {}
        self._gaps: dict[str, set[str]] = {}
        """By constant, which of undef and poison its initializer has."""
        memory.read_constant = self._read

    def lanes(self, constant: Constant) -> Lanes:
        found = self._known.get(constant)
        if found is None:
            annotations, found = self.machine.annotations, self._evaluate(constant)
            is_plain = self.machine.annotations is annotations and not any(lane.taint for lane in found)
            if is_plain and not isinstance(constant, Expression):
                self._known[constant] = found
        return found

    def _evaluate(self, constant: Constant) -> Lanes:
        machine, type = self.machine, constant.type
        scalars = machine.lane_types.scalars(type)
        if isinstance(constant, Int):
            return [SmtLane(const(type.bits, constant.value))]
        if isinstance(constant, Float) and (bits := constant.bits) is not None:
            return [SmtLane(const(type.bits, bits))]
        # A callee that is `null`, `undef` or `poison` has no class of its own.
        if isinstance(constant, Undef) or constant.ref == "undef":
            return [machine.any_lane(scalar, UNDEF) for scalar in scalars]
        if isinstance(constant, (Null, Zero, Poison)) or constant.ref in ("null", "poison"):
            lanes, poison = [], TRUE if isinstance(constant, Poison) or constant.ref == "poison" else FALSE
            for scalar in scalars:
                zero, provenance = const(machine.lane_types.width(scalar), 0), None
                if isinstance(scalar, PointerType):
                    is_valid = poison is FALSE and (machine.null_is_valid or scalar.address_space)
                    provenance = provenance_of_number(zero) if is_valid else const(PROVENANCE_BITS, 0)
                lanes.append(SmtLane(zero, poison, provenance))
            return lanes
        if isinstance(constant, Symbol):
            return [self._symbol(constant)]
        if isinstance(constant, Expression):
            operands = [self.lanes(operand) for operand in constant.operands]
            form = constant.form
            if any(flag.startswith("inrange") for flag in form.flags):
                limit = Annotation("inrange", machine.reader.digests.of_code(constant))
                machine.annotations = [*machine.annotations, limit]
                form = form.changed(
                    flags=tuple(flag for flag in form.flags if not flag.startswith("inrange"))
                )
            return operations.compute(self.memory, form, constant.operands, operands)
        members = constant.members()
        if members is None:
            raise Undecided(f"the constant {constant.ref[:40]} is not modelled")
        return [lane for member in members for lane in self.lanes(member)]

    def _symbol(self, symbol: Symbol) -> SmtLane:
        machine, lane_types = self.machine, self.machine.lane_types
        found, space, width = (
            machine.module.symbols.get(symbol.ref),
            space_of(symbol.type),
            lane_types.width(symbol.type),
        )
        annotations = machine.reader.of_symbol(found)
        is_unnamed, linkage = bool(named(annotations, "unnamed_addr")), linkage_of(annotations)
        if linkage != "extern_weak" and not isinstance(found, GlobalVariable):
            home = machine.place_object(symbol.ref, symbol.ref, 0, const(width, 1), 1, space)
            home.is_code, home.is_unnamed = True, home.is_unnamed or is_unnamed
            return home.pointer
        definition = found.definition if isinstance(found, GlobalVariable) else None
        if linkage != "extern_weak" and definition and definition.kind in ("global", "constant"):
            is_sized = lane_types.layout.is_sized(definition.type)
            size = const(width, lane_types.size(definition.type) if is_sized else 0)
            align = definition.align or (lane_types.layout.align(definition.type) if is_sized else 1)
            home = machine.place_object(symbol.ref, symbol.ref, 0, size, align, space)
            is_replaceable = linkage in _REPLACEABLE or bool(named(annotations, "externally_initialized"))
            is_replaceable |= machine.reader.is_interposable(found)
            home.is_open = definition.initializer is None or is_replaceable
            home.is_constant = definition.kind == "constant"
            home.is_unnamed |= is_unnamed
            home.is_local = linkage in LOCAL_LINKAGES
            later = machine.world.modules.after.symbols.get(symbol.ref)
            is_kept = isinstance(later, GlobalVariable) and later.definition.kind == definition.kind
            if home.is_local and not (
                is_kept and (home.is_constant or machine.world.modules.may_write(symbol.ref))
            ):
                reason = f"what the rest of the module does with {symbol.ref} is not modelled"
                machine.behaviour.doubts.append(Doubt(TRUE, reason))
            return home.pointer
        (lane,) = machine.world.outside_value(f"?the address of {symbol.ref}", symbol.type, taint=INEXACT)
        return lane._replace(poison=FALSE)

    def _read(self, home: AllocatedObject, offset: SmtTerm) -> SmtByte:
        """A byte of a constant global. One that is not known is at least the same at all times."""
        if home.name not in self._images:
            self._images[home.name] = None if home.is_open else self._image(home)
        image = self._images[home.name]
        if isinstance(image, bytes):
            return SmtByte(contents.look_up(image, offset), const(8, 0), no_provenance())
        if image is not None and 0 <= offset.value < len(image):
            return image[offset.value]
        machine = self.machine
        variable = machine.module.symbols[home.name]
        initializer = variable.definition.initializer if isinstance(variable, GlobalVariable) else None
        if initializer is not None or not isinstance(variable, GlobalVariable):
            machine.doubt(f"the contents of {home.name} are not modelled")
        if home.name not in self._gaps:
            self._gaps[home.name] = set(_GAPS.findall(initializer.ref)) if initializer is not None else set()
        gaps, name, position = self._gaps[home.name], f"contents of {home.name}", zext(offset, 64)
        stored = contents.unknown_memory(name) if "poison" in gaps else machine.world.outside_memory(name)
        byte = SmtByte(*contents.read(stored, position, contents.PLANES))
        if "undef" not in gaps:
            return byte
        choice = machine.choose("blank", 8, position, taint=UNDEF)
        return byte._replace(bits=contents.maybe_undef(byte.bits, position, choice))

    def _image(self, home: AllocatedObject) -> bytes | list[SmtByte] | None:
        variable = self.machine.module.symbols[home.name]
        assert isinstance(variable, GlobalVariable)
        initializer = variable.definition.initializer
        if isinstance(initializer, Bytes):
            return initializer.data
        if initializer is None or home.size.value > _MAX_TABLE:
            return None
        try:
            data = self._image_of(initializer, home.size.value)
        except OutOfTime:
            raise
        except Undecided:
            return None
        if all(
            byte.bits.value >= 0 and byte.poison.value == 0 and byte.provenance is no_provenance()
            for byte in data
        ):
            return bytes(byte.bits.value for byte in data)
        return data

    def _image_of(self, constant: Constant, size: int) -> list[SmtByte]:
        """An initializer, whose padding is zero as in an object file."""
        lane_types, type = self.machine.lane_types, constant.type
        data = [SmtByte(const(8, 0), const(8, 0), no_provenance())] * size
        if not size:
            return data
        members = None if type.lanes else constant.members()
        if members is None:
            own = encode(self.machine, self.lanes(constant), type, is_initial=True)
            return own + data[len(own) :]
        for at, member in enumerate(members):
            step = lane_types.size(member.type)
            start = lane_types.layout.field_offsets(type)[at] if isinstance(type, StructType) else at * step
            data[start : start + step] = self._image_of(member, step)
        return data
