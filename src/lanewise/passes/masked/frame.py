"""The stack memory that expansions use. All of it is static allocas in the entry block."""

from __future__ import annotations

from ...ir import I8, Builder, array_type, int_type, zero

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Function, Instruction, Type, Value

SLOT_ALIGN = 16


class Frame:
    __slots__ = ("_builder", "_layout", "_slot", "_slot_size", "_buffers")

    def __init__(self, function: Function, layout: DataLayout, slot_size: int) -> None:
        self._builder = Builder(function.module)
        self._layout = layout
        self._slot: Value | None = None
        self._slot_size = slot_size
        self._buffers: dict[tuple[str, Type], Value] = {}

    @property
    def slot(self) -> Value:
        """Where disabled lanes are sent.

        LLVM's SROA turns a select of an alloca back into a branch. Rounding the address up hides the
        alloca from it, and unlike a volatile store of the address leaves the function's attributes true.
        """
        if self._slot is None:
            builder = self._builder
            room = self._alloca(array_type(I8, self._slot_size + SLOT_ALIGN), SLOT_ALIGN, "slot.room")
            word = int_type(self._layout.index_bits(self._layout.alloca_address_space))
            address = builder.cast("ptrtoint", room, word, "slot.address")
            self._slot = builder.gep(
                I8, room, (builder.binary("and", address, SLOT_ALIGN, "slot.skip"),), "slot"
            )
        return self._slot

    def buffer(self, name: str, type: Type, count: int) -> Value:
        """An array that calls share: none keeps anything in it after its own expansion."""
        array = array_type(type, count)
        if (name, array) not in self._buffers:
            self._buffers[name, array] = self._alloca(array, self._layout.align(type), name)
        return self._buffers[name, array]

    def variable(self, name: str, type: Type) -> Value:
        """A new variable, which is zero when the function starts."""
        align = self._layout.align(type)
        variable = self._alloca(type, align, name)
        self._builder.store(zero(type), variable, align)
        return variable

    def _alloca(self, type: Type, align: int, name: str) -> Value:
        return self._builder.alloca(type, align, name, self._layout.alloca_address_space)

    def prologue(self) -> list[Instruction]:
        """The instructions that must start the function."""
        return sorted(self._builder.out, key=lambda instruction: instruction.opcode != "alloca")
