"""The masked memory intrinsics, in each signature that they have had."""

from __future__ import annotations

from ...ir import I1, I32, VOID, Int, IntType, PointerType, VectorType, integer, mangle, shaped_like
from ...ir.types import compatible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Builder, Instruction, Value

MASKED_PREFIX = "llvm.masked."
HISTOGRAM_PREFIX = "llvm.experimental.vector.histogram."
# The order of the (p)ointer, (a)lignment, (m)ask and (d)ata. LLVM 22 made the alignment an attribute.
SIGNATURES = {
    "load": ("pamd", "pmd"),
    "gather": ("pamd", "pmd"),
    "store": ("dpam", "dpm"),
    "scatter": ("dpam", "dpm"),
    "expandload": ("pmd",),
    "compressstore": ("dpm",),
    "histogram": ("pdm",),
}
_UPDATES = ("add", "uadd.sat", "umin", "umax")


class MaskedCall:
    """A masked call taken apart. The `_index` fields count arguments from 0."""

    __slots__ = (
        "instruction",
        "operation",
        "update",
        "pointer",
        "mask",
        "data",
        "pointer_index",
        "mask_index",
        "data_index",
        "align",
    )

    def __init__(self, instruction: Instruction, operation: str, order: str, update: str, align: int) -> None:
        self.instruction = instruction
        self.operation = operation
        """A key of SIGNATURES."""
        self.update = update
        """What a histogram does to each bucket."""
        self.pointer_index, self.mask_index, self.data_index = map(order.index, "pmd")
        arguments = instruction.arguments
        self.pointer = arguments[self.pointer_index]
        self.mask = arguments[self.mask_index]
        self.data = arguments[self.data_index]
        """What is stored, the pass-through of a load, or the scalar operand of a histogram."""
        self.align = align
        """In bytes; 0 stands for the ABI alignment of one lane."""

    @property
    def address_space(self) -> int:
        pointer = self.pointer.type.scalar
        return pointer.address_space if isinstance(pointer, PointerType) else 0

    @property
    def reads(self) -> bool:
        """Whether it returns a vector from memory."""
        return self.operation in ("load", "gather", "expandload")

    @property
    def is_scattered(self) -> bool:
        """Whether each lane has a pointer of its own."""
        return self.operation in ("gather", "scatter", "histogram")

    @property
    def is_packed(self) -> bool:
        """Whether the enabled lanes are next to each other in memory."""
        return self.operation in ("expandload", "compressstore")


def operation_of(callee: str) -> str:
    """The key of SIGNATURES for a function's name, or ""."""
    if callee.startswith(MASKED_PREFIX):
        operation = callee.split(".", 3)[2]
        return operation if operation in SIGNATURES else ""
    return "histogram" if callee.startswith(HISTOGRAM_PREFIX) else ""


def first_to_compile(callee: str) -> int:
    """The first release, from 7 on, that compiles a masked call for any target."""
    if callee.startswith(HISTOGRAM_PREFIX):
        return 19 if callee.startswith(HISTOGRAM_PREFIX + "add.") else 21
    return 9 if operation_of(callee) in ("expandload", "compressstore") else 7


def masked_call(instruction: Instruction) -> MaskedCall | None:
    """None for any other instruction, and for a signature that is not known."""
    operation = operation_of(instruction.callee)
    site = instruction.form.call if operation and instruction.opcode == "call" else None
    if site is None or site.bundles:
        return None
    arguments = instruction.arguments
    order = next((each for each in SIGNATURES[operation] if len(each) == len(arguments)), None)
    if order is None:
        return None
    update = ""
    if operation == "histogram":
        rest = instruction.callee[len(HISTOGRAM_PREFIX) :] + "."
        update, align = next((each for each in _UPDATES if rest.startswith(each + ".")), ""), 0
    elif "a" in order:
        stated = arguments[order.index("a")]
        if not isinstance(stated, Int) or stated.value & (stated.value - 1):
            return None
        align = stated.value if operation in ("gather", "scatter") else max(stated.value, 1)
    else:
        align = site.argument_alignment(order.index("p"))
    call = MaskedCall(instruction, operation, order, update, align)
    return call if _is_well_typed(call) else None


def emit_masked(
    builder: Builder, operation: str, pointer: Value, mask: Value, data: Value, align: int
) -> Instruction:
    """A masked call other than a histogram. A typed pointer to contiguous lanes is cast as needed."""
    name = f"{MASKED_PREFIX}{operation}.{mangle(data.type)}"
    if operation in ("load", "store"):
        pointer = builder.pointer_to(data.type, pointer)
    if operation in ("expandload", "compressstore"):
        pointer = builder.pointer_to(data.type.scalar, pointer)
    else:
        name += f".{mangle(pointer.type)}"
    # Later LLVMs upgrade the oldest signature, but one name cannot have two in one module.
    declared, orders = builder.module.function(name), SIGNATURES[operation]
    order = next(
        (each for each in orders if declared and len(each) == len(declared.type.parameters)), orders[0]
    )
    by_letter = {"p": pointer, "a": integer(I32, align), "m": mask, "d": data}
    attributes = [
        (f"align {align}",) if letter == "p" and "a" not in order and align > 1 else () for letter in order
    ]
    result = data.type if order[0] == "p" else VOID
    return builder.call(
        name, result, [by_letter[letter] for letter in order], operation, attributes=tuple(attributes)
    )


def _is_well_typed(call: MaskedCall) -> bool:
    mask, pointer, data = call.mask.type, call.pointer.type, call.data.type
    if not (isinstance(mask, VectorType) and isinstance(pointer.scalar, PointerType)):
        return False
    if shaped_like(pointer, I1) is not (mask if call.is_scattered else I1):
        return False
    if call.operation == "histogram":
        return bool(call.update) and isinstance(data, IntType) and not call.instruction.ref
    returns_right = compatible(call.instruction.type, data) if call.reads else not call.instruction.ref
    return shaped_like(data, I1) is mask and returns_right
