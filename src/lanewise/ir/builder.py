"""Make instructions, in the spelling that the module's dialect has."""

from __future__ import annotations

from .constants import Constant, Float, Int, Null, aggregate, float_of_bits, integer, splat, undef
from .errors import IRError
from .folding import fold
from .forms import CallSite, Form
from .instructions import Instruction
from .names import lane_ref, reference, stem_of
from .opcodes import CASTS
from .subclassing import mypyc_attr
from .types import (
    I8,
    I32,
    I64,
    VOID,
    ArrayType,
    FloatType,
    PointerType,
    StructType,
    VectorType,
    function_type,
    member_type,
    vector_type,
)
from .values import Argument, Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final, TypeVar

    from .function import Block
    from .module import Module
    from .types import Type

    AnyBuilder = TypeVar("AnyBuilder", bound="Builder")


_TYPED_BY_CALLER: Final = CASTS | {"load", "alloca", "phi", "va_arg", "landingpad"}


@mypyc_attr(allow_interpreted_subclasses=True)
class Builder:
    """Each method returns the new instruction, or an existing value if the instruction folds to one.

    A type error raises IRError. New instructions go before `anchor` if there is one, and else onto `out`,
    for a sweep to place. They carry the metadata in `attached`.
    """

    __slots__ = ("module", "dialect", "out", "anchor", "attached", "_refs")

    def __init__(self, module: Module) -> None:
        self.module = module
        self.dialect = module.dialect
        self.out: list[Instruction] = []
        self.anchor: Instruction | None = None
        self.attached = ""
        self._refs: dict[str, str] = {}

    @classmethod
    def before(cls: type[AnyBuilder], instruction: Instruction) -> AnyBuilder:
        """A builder that inserts before an instruction, with that instruction's debug location."""
        builder = cls(instruction.function.module)
        builder.anchor, builder.attached = instruction, instruction.location
        return builder

    @classmethod
    def after(cls: type[AnyBuilder], instruction: Instruction) -> AnyBuilder:
        """As `before`, at the first place after an instruction. This searches the instruction's block."""
        builder, block = cls.before(instruction), instruction.block
        assert block is not None
        if instruction.opcode == "phi":
            builder.anchor = block.insertion_point
        elif not instruction.is_terminator:
            builder.anchor = block.instructions[block.instructions.index(instruction) + 1]
        if builder.anchor is None or builder.anchor is instruction:
            raise IRError(f"nothing can be placed after: {instruction}")
        return builder

    def emit(self, form: Form, operands: list[Value], name: str = "") -> Instruction:
        """An instruction exactly as given, with no folding."""
        if form.type is VOID:
            return self.add(form, operands, "")
        name = name or form.opcode
        ref = self._refs.get(name)
        if ref is None:
            ref = self._refs[name] = reference("%", name)
        return self.add(form, operands, ref)

    def add(self, form: Form, operands: list[Value], ref: str) -> Instruction:
        """Every new instruction comes through here, so this is the method for a subclass to override."""
        instruction = Instruction(form, operands, ref, self.attached)
        if self.anchor is None:
            self.out.append(instruction)
        else:
            self.anchor.insert_before(instruction)
        return instruction

    def form(
        self,
        opcode: str,
        operands: Sequence[Value],
        type: Type | None = None,
        flags: tuple[str, ...] = (),
        predicate: str = "",
        element: Type | None = None,
        align: int = 0,
        indices: tuple[int, ...] = (),
    ) -> Form:
        """The shared form of an instruction with these operands."""
        forms = self.module.forms
        # Lanes come in runs, so the last form of this opcode is most often the one, and needs no key.
        form = forms.get(opcode)
        if (
            form is None
            or not _takes(form, operands)
            or (form.type is not type if type is not None else opcode in _TYPED_BY_CALLER)
            or form.element is not element
            or form.align != align
            or form.predicate != predicate
            or (form.flags is not flags and form.flags != flags)
            or (form.indices is not indices and form.indices != indices)
        ):
            key = (
                opcode,
                tuple([each.type for each in operands]),
                type,
                flags,
                predicate,
                element,
                align,
                indices,
            )
            form = forms.get(key)
            if form is None:
                form = forms[key] = Form(*key)
            forms[opcode] = form
        return form

    def apply(self, form: Form, operands: list[Value], name: str = "") -> Value:
        return fold(form, operands) or self.emit(form, operands, name)

    def binary(
        self, opcode: str, left: Value, right: Value | int, name: str = "", flags: tuple[str, ...] = ()
    ) -> Value:
        """Here and below, a Python integer stands for a constant of the type that is needed."""
        operands = [left, _value(right, left.type)]
        return self.apply(self.form(opcode, operands, flags=flags), operands, name)

    def icmp(self, predicate: str, left: Value, right: Value | int, name: str = "") -> Value:
        operands = [left, _value(right, left.type)]
        return self.apply(self.form("icmp", operands, predicate=predicate), operands, name)

    def fcmp(
        self, predicate: str, left: Value, right: Value, name: str = "", flags: tuple[str, ...] = ()
    ) -> Value:
        return self.apply(self.form("fcmp", (left, right), None, flags, predicate), [left, right], name)

    def fneg(self, value: Value, name: str = "", flags: tuple[str, ...] = ()) -> Value:
        if self.dialect.has_fneg:
            return self.apply(self.form("fneg", (value,), flags=flags), [value], name)
        negative_zero = float_of_bits(value.type.scalar, 1 << value.type.scalar.bits - 1)
        return self.binary("fsub", splat(value.type, negative_zero), value, name, flags)

    def cast(
        self, opcode: str, value: Value, type: Type, name: str = "", flags: tuple[str, ...] = ()
    ) -> Value:
        """`value` itself if it has the type already."""
        if value.type is type:
            return value
        operands = [value]
        return self.apply(self.form(opcode, operands, type, flags), operands, name)

    def resize(self, value: Value, type: Type, name: str = "", signed: bool = False) -> Value:
        """Truncate or extend an integer."""
        grows = type.scalar.bits > value.type.scalar.bits
        return self.cast(("sext" if signed else "zext") if grows else "trunc", value, type, name)

    def select(self, condition: Value, if_true: Value, if_false: Value, name: str = "") -> Value:
        operands = [condition, if_true, if_false]
        return self.apply(self.form("select", operands), operands, name)

    def unpredictable_select(
        self, condition: Value, if_true: Value, if_false: Value, name: str = ""
    ) -> Value:
        """A select that a back end is asked not to turn into a branch."""
        operands = [condition, if_true, if_false]
        select = self.emit(self.form("select", operands), operands, name)
        select.attached += ", !unpredictable !{}"
        return select

    def frozen(self, value: Value) -> Value:
        """A value that is the same at each use. Where the dialect has no `freeze`, that is `value`."""
        if is_defined(value) or not self.dialect.has_freeze:
            return value
        return self.emit(self.form("freeze", (value,)), [value], f"{value.stem}.fr")

    def extract(self, vector: Value, lane: Value | int, name: str = "") -> Value:
        if isinstance(vector, Constant) and isinstance(lane, int) and (known := vector.member(lane)):
            return known
        operands = [vector, _value(lane, I32)]
        return self.emit(self.form("extractelement", operands), operands, name)

    def insert(self, vector: Value, value: Value, lane: Value | int, name: str = "") -> Value:
        operands = [vector, value, _value(lane, I32)]
        return self.emit(self.form("insertelement", operands), operands, name)

    def shuffle(self, first: Value, second: Value | None, lanes: Sequence[int], name: str = "") -> Value:
        """A lane of -1 is one that nothing may read: it is undef or poison, depending on the LLVM."""
        indices = [undef(I32) if lane < 0 else integer(I32, lane) for lane in lanes]
        mask = aggregate(vector_type(I32, len(lanes)), indices)
        operands = [first, second or self.dialect.unused(first.type), mask]
        return self.emit(self.form("shufflevector", operands), operands, name)

    def vector(self, type: Type, lanes: Sequence[Value], stem: str = "vector") -> Value:
        """A vector of these lanes. Constant lanes cost nothing."""
        filler = self.dialect.unused(type.scalar)
        known = [lane if isinstance(lane, Constant) else filler for lane in lanes]
        result: Value = (
            aggregate(type, known) if known.count(filler) < len(known) else self.dialect.unused(type)
        )
        form, stem = (
            self.form("insertelement", (result, filler, integer(I32, 0))),
            stem_of(reference("%", stem)),
        )
        for index, lane in enumerate(lanes):
            if not isinstance(lane, Constant):
                result = self.add(form, [result, lane, integer(I32, index)], f"%{stem}.upto{index}")
        return result

    def extract_value(self, outer: Value, indices: tuple[int, ...], name: str = "") -> Value:
        return self.emit(self.form("extractvalue", (outer,), indices=indices), [outer], name)

    def insert_value(self, outer: Value, value: Value, indices: tuple[int, ...], name: str = "") -> Value:
        return self.emit(self.form("insertvalue", (outer, value), indices=indices), [outer, value], name)

    def alloca(self, type: Type, align: int, name: str = "", address_space: int = 0) -> Instruction:
        pointer = self.dialect.pointer_to(type, address_space)
        return self.emit(self.form("alloca", (), pointer, element=type, align=align), [], name)

    def pointer_to(self, type: Type, pointer: Value) -> Value:
        """`pointer` as a pointer to `type`, which takes a cast only where pointers are typed."""
        old = pointer.type
        if not isinstance(old, PointerType):
            raise IRError(f"{old} {pointer.ref} is not a pointer")
        if old.pointee is None:
            return pointer
        return self.cast(
            "bitcast", pointer, self.dialect.pointer_to(type, old.address_space), f"{pointer.stem}.cast"
        )

    def gep(
        self,
        element: Type,
        pointer: Value,
        indices: Sequence[Value | int],
        name: str = "",
        flags: tuple[str, ...] = (),
    ) -> Value:
        """Typed pointers are cast as needed, here and in `load` and `store`."""
        base = pointer if isinstance(pointer.type, VectorType) else self.pointer_to(element, pointer)
        if len(indices) == 1 and indices[0] == 0:
            return base
        operands = [
            base,
            *[_value(i, I32 if isinstance(i, int) and abs(i) < 1 << 31 else I64) for i in indices],
        ]
        fields = field_indices(element, operands[2:])
        return self.emit(
            self.form("getelementptr", operands, None, flags, "", element, 0, fields), operands, name
        )

    def lane_pointer(self, lane_type: Type, pointer: Value, lane: Value | int, name: str = "") -> Value:
        """The address of a lane of the vector at `pointer`. The lanes must be whole bytes."""
        layout = self.module.layout
        if layout is None or layout.bits(lane_type) % 8:
            raise IRError(f"lanes of {lane_type} have no address of their own")
        stride = layout.store_size(lane_type)
        if stride == layout.size(lane_type):
            return self.gep(lane_type, pointer, (lane,), name)
        offset = lane * stride if isinstance(lane, int) else self.binary("mul", lane, stride, "offset")
        return self.pointer_to(lane_type, self.gep(I8, pointer, (offset,), name))

    def lane_pointers(self, lane_type: Type, pointer: Value, count: int) -> list[Value]:
        """`lane_pointer` of each of the first `count` lanes."""
        base, stem, layout = self.pointer_to(lane_type, pointer), pointer.stem, self.module.layout
        if layout is None or layout.bits(lane_type) != 8 * layout.size(lane_type):
            return [self.lane_pointer(lane_type, base, lane, f"{stem}.i{lane}") for lane in range(count)]
        form, found = self.form("getelementptr", (base, integer(I32, 0)), element=lane_type), [base]
        prefix = f"%{stem}"
        for lane in range(1, count):
            found.append(self.add(form, [base, integer(I32, lane)], lane_ref(prefix, lane)))
        return found

    def load(self, type: Type, pointer: Value, align: int, name: str = "", metadata: str = "") -> Instruction:
        operands = [self.pointer_to(type, pointer)]
        load = self.emit(self.form("load", operands, type, align=align), operands, name)
        load.attached += metadata
        return load

    def store(self, value: Value, pointer: Value, align: int, metadata: str = "") -> Instruction:
        operands = [value, self.pointer_to(value.type, pointer)]
        store = self.emit(self.form("store", operands, align=align), operands)
        store.attached += metadata
        return store

    def phi(self, type: Type, incoming: Sequence[tuple[Value, Block]], name: str = "") -> Instruction:
        operands: list[Value] = [each for pair in incoming for each in pair]
        return self.emit(self.form("phi", operands, type), operands, name)

    def branch(self, target: Block) -> Instruction:
        return self.emit(self.form("br", (target,)), [target])

    def branch_if(self, condition: Value, if_true: Block, if_false: Block) -> Instruction:
        operands = [condition, if_true, if_false]
        return self.emit(self.form("br", operands), operands)

    def call(
        self,
        callee: str,
        result: Type,
        arguments: Sequence[Value],
        name: str = "",
        flags: tuple[str, ...] = (),
        attributes: tuple[tuple[str, ...], ...] = (),
    ) -> Instruction:
        """Call a function by name, declaring it if need be. `attributes` has those of each argument."""
        module = self.module
        # Lanes come in runs, so the last call of this function is most often just like this one.
        last = module.last_calls.get(callee)
        if last is not None and not (module.checks_edits or flags or attributes):
            form, symbol = last
            operands = [symbol, *arguments]
            if form.type is result and _takes(form, operands) and symbol.ref in module.symbols:
                return self.emit(form, operands, name)
        type = function_type(result, [argument.type for argument in arguments])
        operands = [module.declare(callee, type), *arguments]
        key = (callee, type, flags, attributes)
        if key not in module.forms:
            site = CallSite(type, attributes or ((),) * len(arguments))
            types = (operands[0].type, *type.parameters)
            module.forms[key] = Form("call", types, flags=flags, call=site, callee=callee)
        if not (flags or attributes):
            module.last_calls[callee] = (module.forms[key], operands[0])
        return self.emit(module.forms[key], operands, name)

    def intrinsic(
        self, base: str, arguments: Sequence[Value], name: str = "", flags: tuple[str, ...] = ()
    ) -> Instruction:
        """Call `llvm.<base>`, which is overloaded on its first argument's type and returns that type."""
        type = arguments[0].type
        return self.call(f"llvm.{base}.{mangle(type)}", type, arguments, name or base, flags)


def _takes(form: Form, operands: Sequence[Value]) -> bool:
    types = form.operand_types
    listed = operands if isinstance(operands, list) else list(operands)
    return len(listed) == len(types) and all(listed[at].type is types[at] for at in range(len(types)))


def is_defined(value: Value) -> bool:
    """Whether a value is plainly neither undef nor poison."""
    if isinstance(value, Instruction):
        return value.opcode == "freeze"
    if isinstance(value, Argument):
        return "noundef" in value.attributes
    return isinstance(value, (Int, Float, Null))


def field_indices(element: Type, indices: Sequence[Value | None]) -> tuple[int, ...]:
    """`Form.indices` for a GEP, from its indices after the first."""
    fields = []
    for index in indices:
        field = -1
        if isinstance(element, StructType):
            if isinstance(index, Constant) and isinstance(index.type, VectorType):
                index = index.member(0)
            if not isinstance(index, Int):
                raise IRError(f"an index into {element} must be a constant")
            field = index.value
        fields.append(field)
        element = member_type(element, field)
    return tuple(fields)


def mangle(type: Type) -> str:
    """A type as a suffix of an overloaded intrinsic's name."""
    if isinstance(type, PointerType):
        return f"p{type.address_space}{mangle(type.pointee) if type.pointee else ''}"
    if isinstance(type, VectorType):
        return f"{'nx' * type.scalable}v{type.count}{mangle(type.element)}"
    if isinstance(type, ArrayType):
        return f"a{type.count}{mangle(type.element)}"
    if isinstance(type, StructType):
        return f"s_{type.text[1:]}s" if type.named else f"sl_{''.join(map(mangle, type.fields))}s"
    if isinstance(type, FloatType):
        return {"bfloat": "bf", "ppc_fp128": "ppcf"}.get(type.text, "f") + str(type.bits)
    return type.text


def _value(given: Value | int, type: Type) -> Value:
    if not isinstance(given, int):
        return given
    return splat(type, integer(type.scalar, given)) if type.lanes else integer(type, given)
