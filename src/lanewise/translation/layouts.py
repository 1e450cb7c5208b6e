"""The data layout that a release has for a target, and memory that must keep its own.

A back end lays types out by its own layout, whatever the module says. Where that would move anything, as it
does for `i128` on x86 before LLVM 18, sizes and offsets are written out in bytes.
"""

from __future__ import annotations

from ..ir import (
    I8,
    ArrayType,
    Constant,
    DataLayout,
    Form,
    Int,
    Poison,
    StructType,
    Undef,
    Zero,
    aggregate,
    array_type,
    int_type,
    integer,
    shaped_like,
    struct_type,
    undef,
    zero,
)
from ..ir.triples import Triple, layout_of_triple
from ..ir.types import PointerType, inner_types_first, member_type
from .refusals import Untranslatable, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from ..ir import Attributes, Builder, Instruction, Module, Type, Value
    from ..ir.globals import VariableDefinition

_MIXED: Final = ("p270:32:32", "p271:32:32", "p272:64:64")
# How an architecture's name starts, the release that brought some entries, and what stood in their place.
_CHANGES: Final[tuple[tuple[str, int, tuple[str, ...], str], ...]] = (
    ("", 9, ("Fi8",), ""),
    ("", 12, ("G1",), ""),
    ("", 23, ("ve",), ""),
    ("x86", 10, _MIXED, ""),
    ("x86", 18, ("i128:128",), ""),
    ("aarch64", 19, ("Fn32",), ""),
    ("aarch64", 20, _MIXED, ""),
    ("riscv64", 16, ("n32:64",), "n64"),
    ("loongarch64", 19, ("n32:64",), "n64"),
    ("wasm", 13, ("ni:1:10:20", "f128:64"), ""),
    ("wasm", 14, ("p10:8:8", "p20:8:8"), ""),
    ("nvptx", 21, ("p6:32:32", "p7:32:32"), ""),
    ("nvptx", 22, ("i256:256",), ""),
    ("amdgcn", 17, ("p7:160:256:256:32",), ""),
    ("amdgcn", 18, ("p9:192:256:256:32",), ""),
    ("amdgcn", 21, ("p8:128:128:128:48",), "p8:128:128"),
    ("ppc", 12, ("v256:256:256", "v512:512:512"), ""),
    ("ppc", 13, ("S128",), ""),
    ("ppc", 17, ("Fn32", "Fi32", "Fi64"), ""),
    ("bpf", 11, ("i128:128",), ""),
    *[(each, 20, ("i128:128",), "") for each in ("wasm", "ppc64", "mips64", "sparc")],
)
_FIRST_WITH_ALIGNED_LONG_DOUBLES: Final = 17


def _layouts(module: Module, version: int) -> tuple[str, str, str]:
    """The layout that the input means, the one to write, and the one that the release makes of that."""
    triple = Triple(module.triple)
    entries = (module.layout_text or layout_of_triple(module.triple) or "").split("-")
    meant, upgrades = list(entries), list[str]()
    for start, since, changed, before in _CHANGES:
        if not triple.architecture.startswith(start):
            continue
        if version < since:
            entries = [before if each in changed else each for each in entries]
        if changed == ("i128:128",) and not any(each.startswith("i128:") for each in meant):
            # A later LLVM adds it to what it reads.
            upgrades += changed * (version >= since)
            meant += changed * module.syntax.shows_at_least(since)
    if triple.architecture == "x86" and triple.is_windows and version < _FIRST_WITH_ALIGNED_LONG_DOUBLES:
        entries = ["f80:32" if each == "f80:128" else each for each in entries]
    for since, start in ((9, "F"), (12, "G")):
        entries = [each for each in entries if version >= since or each[:1] != start]
    for each in entries:
        if each[:1] == "p" and ":" in each:
            require(version, 14 * (int(each.split(":")[1]) % 8 != 0), f"the layout {each}")
            require(version, 22 * (not each[1].isdigit() and each[1] != ":"), f"the layout {each}")
    written = "-".join(filter(None, entries))
    return "-".join(meant), written, "-".join([written, *upgrades])


class Relayout:
    __slots__ = ("written", "_module", "_old", "_new", "_moves")

    def __init__(self, module: Module, version: int) -> None:
        meant, self.written, read = _layouts(module, version)
        self._module = module
        self._old = DataLayout(meant)
        self._new = self._old if meant == read else DataLayout(read)
        self._moves: dict[Type, bool] = {}

    def moves(self, type: Type) -> bool:
        """Whether its size, or an offset in it, would change."""
        old, new, known = self._old, self._new, self._moves
        if old is new:
            return False
        for each in inner_types_first(type, known.__contains__) if type not in known else ():
            is_sized = old.is_sized(each)
            if is_sized and isinstance(each, PointerType) and old.bits(each) != new.bits(each):
                raise Untranslatable(f"the type {each}")
            known[each] = is_sized and (old.size(each) != new.size(each) or self._moves_inside(each))
        return known[type]

    def _moves_inside(self, type: Type) -> bool:
        if isinstance(type, StructType) and self._old.field_offsets(type) != self._new.field_offsets(type):
            return True
        return not type.lanes and any(self._moves[each] for each in type.parts)

    def _loses_alignment(self, type: Type) -> bool:
        old, new = self._old, self._new
        return old is not new and old.is_sized(type) and old.align(type) != new.align(type)

    def _bytes(self, type: Type) -> Type:
        return array_type(I8, self._old.size(type))

    def concerns(self, form: Form) -> bool:
        """Whether `rewrite` has work on an instruction."""
        if form.element is not None:
            return self.moves(form.element) or (
                form.opcode == "alloca" and not form.align and self._loses_alignment(form.element)
            )
        if form.opcode not in ("load", "store"):
            return False
        type = form.type if form.opcode == "load" else form.operand_types[0]
        return (not form.align and self._loses_alignment(type)) or (
            self.moves(type) and self._moves_inside(type)
        )

    def rewrite(self, instruction: Instruction, builder: Builder) -> Value | None:
        form, operands, old = instruction.form, instruction.operands, self._old
        if form.opcode == "getelementptr":
            return self._address(builder, form, operands, instruction.stem)
        if form.element is not None:
            held = self._bytes(form.element) if self.moves(form.element) else form.element
            align = form.align or old.preferred_align(form.element)
            new = form.changed(element=held, type=builder.dialect.pointer_like(form.type, held), align=align)
            return builder.cast("bitcast", builder.emit(new, list(operands), instruction.stem), form.type)
        type = form.type if form.opcode == "load" else operands[0].type
        if self.moves(type) and self._moves_inside(type):
            raise Untranslatable(f"a {form.opcode} of {type} with these offsets")
        made = builder.emit(form.changed(align=old.align(type)), list(operands), instruction.stem)
        return made if made.ref else None

    def _steps(self, form: Form) -> list[int]:
        """For each index of a GEP, the size that it counts in, or the offset of its field."""
        assert form.element is not None
        inner, steps = form.element, [self._old.size(form.element)]
        for field in form.indices:
            outer, inner = inner, member_type(inner, field)
            steps.append(
                self._old.field_offsets(outer)[field]
                if isinstance(outer, StructType)
                else self._old.size(inner)
            )
        return steps

    def _word(self, form: Form) -> Type:
        pointer = form.type.scalar
        return int_type(
            self._old.index_bits(pointer.address_space if isinstance(pointer, PointerType) else 0)
        )

    def _address(self, builder: Builder, form: Form, operands: Sequence[Value], name: str) -> Value:
        if form.type.lanes:
            raise Untranslatable(f"a vector of addresses in {form.element} with these offsets")
        word = self._word(form)
        offset: Value = integer(word, 0)
        for index, step, field in zip(operands[1:], self._steps(form), (-1, *form.indices), strict=False):
            term = (
                builder.binary("mul", builder.resize(index, word, "index", True), step, "offset")
                if field < 0
                else integer(word, step)
            )
            offset = builder.binary("add", term, offset, "offset")
        flags = ("inbounds",) * ("inbounds" in form.flags)
        return builder.cast("bitcast", builder.gep(I8, operands[0], (offset,), name, flags), form.type, name)

    def constant_address(self, form: Form, operands: Sequence[Constant]) -> Constant:
        total, module = 0, self._module
        for index, step, field in zip(operands[1:], self._steps(form), (-1, *form.indices), strict=False):
            if not isinstance(index, Int):
                raise Untranslatable(f"a constant address in {form.element} with these offsets")
            total += index.signed * step if field < 0 else step
        base = self._cast(
            operands[0], shaped_like(operands[0].type, module.dialect.pointer_like(form.type.scalar, I8))
        )
        offset = integer(self._word(form), total)
        flags = ("inbounds",) * ("inbounds" in form.flags)
        moved = module.expression(
            Form("getelementptr", (base.type, offset.type), None, flags, "", I8), [base, offset]
        )
        return self._cast(moved, form.type)

    def _cast(self, pointer: Constant, type: Type) -> Constant:
        return (
            pointer
            if pointer.type is type
            else self._module.expression(Form("bitcast", (pointer.type,), type), [pointer])
        )

    def _check_retyping(self, type: Type) -> None:
        if self._module.dialect.typed_pointers:
            raise Untranslatable(f"{type} with these offsets, behind a typed pointer")

    def attributes(self, attributes: Attributes) -> Attributes:
        """Of an argument, which may say how much memory it passes."""
        for each in attributes.members() if self._old is not self._new and attributes else ():
            if each.type is not None and each.name != "elementtype":
                if "align" not in attributes and each.name == "byval" and self._loses_alignment(each.type):
                    attributes = attributes.adding(f"align {self._old.align(each.type)}")
                if self.moves(each.type):
                    self._check_retyping(each.type)
                    attributes = attributes.adding(f"{each.name}({self._bytes(each.type)})")
        return attributes

    def variable(self, definition: VariableDefinition) -> VariableDefinition:
        type, value = definition.type, definition.initializer
        if definition.kind in ("alias", "ifunc"):
            return definition
        if not definition.align and (self.moves(type) or self._loses_alignment(type)):
            definition = definition.changed(align=self._old.align(type))
        if not self.moves(type):
            return definition
        self._check_retyping(type)
        pinned = None if value is None else self._pinned(value)
        return definition.changed(
            type=self._bytes(type) if pinned is None else pinned.type, initializer=pinned
        )

    def _pinned(self, value: Constant) -> Constant:
        """The same bytes, in a type that has no padding of its own."""
        type, old = value.type, self._old
        if not self.moves(type):
            return value
        if isinstance(value, (Zero, Undef, Poison)):
            return zero(self._bytes(type)) if isinstance(value, Zero) else undef(self._bytes(type))
        members = value.members() if isinstance(type, (ArrayType, StructType)) else [value]
        if members is None:
            raise Untranslatable(f"this constant of type {type} with these offsets")
        fields: list[Constant] = []
        end = 0
        for at, member in enumerate(members):
            start = (
                old.field_offsets(type)[at] if isinstance(type, StructType) else at * old.size(member.type)
            )
            fields += [zero(array_type(I8, start - end))] if start > end else []
            fields.append(member if member is value else self._pinned(member))
            end = start + self._new.size(fields[-1].type)
        if end > old.size(type):
            raise Untranslatable(f"{type} with a size of {old.size(type)} bytes")
        fields += [zero(array_type(I8, old.size(type) - end))] if end < old.size(type) else []
        return aggregate(struct_type([each.type for each in fields], True), fields)
