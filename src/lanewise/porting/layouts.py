"""Check that all of a module's memory is laid out alike on two targets."""

from __future__ import annotations

from ..ir import PTR, Constant, Error, Instruction, MetadataNode, PointerType, StructType
from ..ir.triples import Triple
from ..ir.types import PPC_FP128, X86_FP80, inner_types_first
from .abi import Abi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..ir import DataLayout, Entity, Module, Type

_OWNERS: dict[Type, str] = {X86_FP80: "x86", PPC_FP128: "ppc"}
_LISTS_OF_ARGUMENTS = ("struct.__va_list", "struct.std::__va_list")
# x86's address spaces for the segments gs, fs and ss.
_SEGMENTS = (256, 257, 258)


def refusal(place: Instruction | Entity, triple: str, cause: str) -> Error:
    """The error for something that cannot be ported."""
    owner = place.function if isinstance(place, Instruction) else place
    return Error(f"{owner.module.path}:{place.line}: cannot port {owner.ref} to {triple}: {cause}")


def check_layouts(module: Module, old: DataLayout, new: DataLayout, triple: str) -> None:
    start = f"cannot port {module.path} to {triple}"
    if old.bits(PTR) != new.bits(PTR):
        raise Error(f"{start}: its pointers have {old.bits(PTR)} bits, and those there have {new.bits(PTR)}")
    if old.big_endian != new.big_endian:
        raise Error(f"{start}: the byte order differs")
    if old.alloca_address_space != new.alloca_address_space:
        raise Error(f"{start}: the stack is in another address space")
    if _places_stack_guard(module):
        raise Error(f"{start}: it says where the stack's guard is; compile without -mstack-protector-guard")
    seen: set[Type] = set()
    abi = Abi(Triple(triple))
    for place, outer, trusts_alignment in _types(module):
        for type in inner_types_first(outer, seen.__contains__) if outer not in seen else ():
            seen.add(type)
            cause = _difference(type, old, new, abi)
            if cause:
                raise refusal(place, triple, cause)
        if trusts_alignment and old.is_sized(outer) and new.align(outer) > old.align(outer):
            raise refusal(place, triple, f"an access without `align` would claim more alignment for {outer}")


def _places_stack_guard(module: Module) -> bool:
    listed = module.named_metadata("llvm.module.flags")
    flags = [each.body for each in (listed.operands if listed else ()) if isinstance(each, MetadataNode)]
    return any('"stack-protector-guard' in each and '"global"' not in each for each in flags)


def _difference(type: Type, old: DataLayout, new: DataLayout, abi: Abi) -> str:
    if not abi.architecture.startswith(_OWNERS.get(type, "")):
        has_flag = type is X86_FP80 and abi.long_double == "fp128"
        advice = "; compile with -mlong-double-128 to use its own" * has_flag
        return f"it has a long double, {type}, which that target lacks{advice}"
    if isinstance(type, StructType) and type.name.startswith(_LISTS_OF_ARGUMENTS):
        return "it reads a va_list, whose layout differs"
    if isinstance(type, PointerType) and type.address_space in _SEGMENTS and "x86" not in abi.architecture:
        return "it has an address in one of x86's segments, such as `__seg_fs`"
    if not old.is_sized(type):
        return ""
    if isinstance(type, StructType) and old.field_offsets(type) != new.field_offsets(type):
        return f"the field layout of {type} differs"
    return f"the size of {type} differs" if old.size(type) != new.size(type) else ""


def _types(module: Module) -> Iterator[tuple[Instruction | Entity, Type, bool]]:
    """Each type with a place that has it, and whether that is an access with no `align`."""
    for variable in module.variables:
        value = variable.initializer
        for type in (variable.value_type, *(value.inner_types() if value is not None else ())):
            yield variable, type, False
    seen: set[object] = set()
    for function in module.functions:
        for type in function.type.subtypes:
            yield function, type, False
        for instruction in function.instructions:
            form = instruction.form
            if form not in seen:
                seen.add(form)
                if form.opcode in ("load", "store") and not form.align:
                    yield instruction, form.type if form.opcode == "load" else form.operand_types[0], True
                for type in (form.type, *form.operand_types, form.element or form.type):
                    yield instruction, type, False
            for operand in instruction.inputs:
                if isinstance(operand, Constant) and operand.holds_expression:
                    for type in operand.inner_types():
                        yield instruction, type, False
