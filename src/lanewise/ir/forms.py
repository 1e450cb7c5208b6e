"""Forms: all that an instruction says besides its name, its operands and its metadata.

Instructions share forms. `%a = add nsw i32 %x, %y` and `%b = add nsw i32 %a, 1` have the same one, so it is
parsed, type-checked and spelled once, however many instructions or lanes have it.
"""

from __future__ import annotations

from .attributes import NO_ATTRIBUTES
from .compiling import seal
from .opcodes import COMPUTATIONS, TERMINATORS
from .typecheck import result_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i32

    from .attributes import Attributes
    from .constants import Constant
    from .types import FunctionType, Type

# Shared, since an outline's lists are replaced and never changed.
_NO_PARTS: Final[list[str]] = []
_NO_CONSTANTS: Final[list[tuple[int, Constant]]] = []
UNASKED: Final = -1


class Outline:
    """What is known of an instruction before it is decoded."""

    __slots__ = (
        "opcode",
        "callee",
        "mentions_vector",
        "computes",
        "ends_block",
        "mark",
        "reaches_vector",
        "template",
        "skeleton",
        "form",
        "constants",
    )

    def __init__(self, opcode: str, callee: str, mentions_vector: bool, skeleton: str = "") -> None:
        self.opcode = opcode
        self.callee = callee
        """The name of the function that a direct call calls, or ""."""
        self.mentions_vector = mentions_vector
        """False only if no vector type is spelled in the instruction."""
        self.computes = opcode in COMPUTATIONS
        self.ends_block = opcode in TERMINATORS
        # The rest belongs to `ir` and `syntax`.
        self.mark: i32 = 0
        self.reaches_vector: i32 = UNASKED
        self.template: list[str] = _NO_PARTS
        self.skeleton = skeleton
        self.form: Form | None = None
        self.constants: list[tuple[int, Constant]] = _NO_CONSTANTS


class CallSite:
    """The parts of a call besides its operands. It never changes: `changed` makes another."""

    __slots__ = ("type", "argument_attributes", "result_attributes", "attributes", "convention", "bundles")

    def __init__(
        self,
        type: FunctionType,
        argument_attributes: tuple[Attributes, ...],
        result_attributes: Attributes = NO_ATTRIBUTES,
        attributes: Attributes = NO_ATTRIBUTES,
        convention: str = "",
        bundles: tuple[tuple[str, int], ...] = (),
    ) -> None:
        self.type = type
        self.argument_attributes = argument_attributes
        """One entry for each argument. A value passed as metadata has the attribute `metadata`."""
        self.result_attributes = result_attributes
        """What stands between the calling convention and the type, `addrspace(N)` included."""
        self.attributes = attributes
        """The function attributes of the call itself."""
        self.convention = convention
        """Such as "fastcc"; "" for the default."""
        self.bundles = bundles
        """Each operand bundle's quoted tag and operand count."""

    def changed(
        self,
        *,
        type: FunctionType | None = None,
        argument_attributes: tuple[Attributes, ...] | None = None,
        result_attributes: Attributes | None = None,
        attributes: Attributes | None = None,
        convention: str | None = None,
    ) -> CallSite:
        """A copy with some parts replaced."""
        return CallSite(
            type or self.type,
            self.argument_attributes if argument_attributes is None else argument_attributes,
            self.result_attributes if result_attributes is None else result_attributes,
            self.attributes if attributes is None else attributes,
            self.convention if convention is None else convention,
            self.bundles,
        )

    def argument_alignment(self, index: int) -> int:
        """An argument's `align` attribute; 1 if it has none."""
        return self.argument_attributes[index].number("align") or 1


class Form(Outline):
    """All that an instruction says besides its name, its operands and its metadata.

    Instructions share a form, so it never changes: `changed` makes another. A type error raises IRError.

    Operands are in the order in which LLVM writes them: a PHI alternates values and blocks, a switch has
    its condition, its default, then constants and blocks, and a call has its callee, its arguments, its
    bundles' operands, then any blocks.
    """

    __slots__ = ("type", "operand_types", "flags", "predicate", "element", "align", "indices", "call")

    def __init__(
        self,
        opcode: str,
        operand_types: tuple[Type, ...],
        type: Type | None = None,
        flags: tuple[str, ...] = (),
        predicate: str = "",
        element: Type | None = None,
        align: int = 0,
        indices: tuple[int, ...] = (),
        call: CallSite | None = None,
        callee: str = "",
        skeleton: str = "",
    ) -> None:
        self.operand_types = operand_types
        self.flags = flags
        """Such as `nsw`, `fast`, `inbounds`, `volatile`, `atomic` and its ordering, or `tail`."""
        self.predicate = predicate
        """Of a compare, or the operation of an `atomicrmw`."""
        self.element = element
        """The type that a GEP indexes or an alloca holds."""
        self.align = align
        """In bytes; 0 if none is written."""
        self.indices = indices
        """Of `extractvalue` and `insertvalue`. A GEP has one for each index after its first: the field
        where it selects one from a struct, and -1 elsewhere."""
        self.call = call
        type = result_type(opcode, operand_types, type, predicate, element, indices, call)
        self.type = type
        """That of the result."""
        spells_vector = "<" in type.text or (element is not None and "<" in element.text)
        spells_vector = spells_vector or "<" in skeleton or any("<" in each.text for each in operand_types)
        super().__init__(opcode, callee, spells_vector, skeleton)
        self.form = self

    def changed(
        self,
        *,
        operand_types: tuple[Type, ...] | None = None,
        type: Type | None = None,
        flags: tuple[str, ...] | None = None,
        predicate: str | None = None,
        element: Type | None = None,
        align: int | None = None,
        call: CallSite | None = None,
        callee: str | None = None,
    ) -> Form:
        """A copy with some parts replaced."""
        return Form(
            self.opcode,
            self.operand_types if operand_types is None else operand_types,
            type or self.type,
            self.flags if flags is None else flags,
            self.predicate if predicate is None else predicate,
            element or self.element,
            self.align if align is None else align,
            self.indices,
            call or self.call,
            self.callee if callee is None else callee,
        )

    @property
    def is_simple_access(self) -> bool:
        """Whether a load or store is neither volatile nor atomic, nor marked in a way not known here."""
        return not self.flags


seal(Outline, "opcode callee type operand_types flags predicate element align indices call")
seal(CallSite, "type argument_attributes result_attributes attributes convention bundles")
