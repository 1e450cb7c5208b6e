"""Debug notes: where a source variable lives, whether written as a record or as an intrinsic call."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .decoder import Decoder
    from .forms import Form
    from .instructions import Instruction
    from .module import Module
    from .types import Type
    from .values import Value

_FRAGMENT: Final = "DW_OP_LLVM_fragment"
_MAX_TYPE_CHAIN: Final = 64


class Assignment:
    """What only an `assign` note has: where in memory the value goes."""

    __slots__ = ("address", "operations", "location", "inputs", "link")

    def __init__(
        self,
        address: Value | None,
        operations: tuple[str, ...],
        location: str,
        inputs: list[Value],
        link: str,
    ) -> None:
        self.address = address
        """None unless it is a local value."""
        self.operations = operations
        """The expression that applies to the address."""
        # The text of the value, the locals that it names, and the text of the `!DIAssignID`.
        self.location = location
        self.inputs = inputs
        self.link = link


class DebugNote:
    """The contents of an instruction whose opcode is `debug`."""

    __slots__ = (
        "kind",
        "value",
        "variable",
        "operations",
        "fragment",
        "opening",
        "closing",
        "assignment",
        "bits",
        "part_form",
        "part_type",
    )

    def __init__(
        self,
        kind: str,
        value: Value | None,
        variable: str,
        expression: tuple[str, ...],
        opening: str,
        closing: str,
    ) -> None:
        self.kind = kind
        """`value`, `declare`, `assign`, `addr` or `label`."""
        self.value = value
        """The location, if it is one local value."""
        self.variable = variable
        """A metadata node, such as "!12"."""
        has_fragment = expression[-3:-2] == (_FRAGMENT,) and "".join(expression[-2:]).isdigit()
        self.operations = expression[:-3] if has_fragment else expression
        """The expression without its fragment."""
        self.fragment = (int(expression[-2]), int(expression[-1])) if has_fragment else None
        """The offset and size in bits of the part of the variable that is described."""
        # The text around the location, variable and expression.
        self.opening = opening
        self.closing = closing
        self.assignment: Assignment | None = None
        # Kept for its next part: the size of the variable, and the last part's form and type.
        self.bits = -1
        self.part_form: Form | None = None
        self.part_type: Type | None = None


class DebugInfo:
    """Reads a module's debug notes, and describes parts of variables."""

    __slots__ = ("_decoder", "_sizes")

    def __init__(self, module: Module) -> None:
        self._decoder: Decoder = module.decoder
        self._sizes = module.debug_sizes

    def note(self, instruction: Instruction) -> DebugNote:
        return self._decoder.read_debug(instruction)

    def described_bits(self, note: DebugNote) -> int:
        """The size of what a note describes: its fragment, or else the variable. 0 if that is unknown."""
        return note.fragment[1] if note.fragment else self._size(note)

    def describe_part(
        self, note: DebugNote, value: Value, offset: int, bits: int, operations: tuple[str, ...] = ()
    ) -> Instruction | None:
        """A new note that `value` gives `bits` bits at `offset` of what `note` describes.

        A part that runs past the end is cut short, and one that starts past it gives None. An `assign`
        note becomes a `value` note.
        """
        fragment = self._fragment(note, offset, bits)
        return (
            None
            if fragment is None
            else self._decoder.write_debug(note, value, _joined(operations, fragment))
        )

    def assign_part(
        self, note: DebugNote, address: Value, bytes_in: int, offset: int, bits: int
    ) -> Instruction | None:
        """A new `assign` note for a part of what `note` assigns, which lives `bytes_in` past `address`.

        The value is kept if the part is the whole, or if it is zero.
        """
        fragment = self._fragment(note, offset, bits)
        if fragment is None:
            return None
        is_whole = offset == 0 and bits >= self.described_bits(note)
        expression = _joined(note.operations, fragment) if is_whole else fragment
        is_zero = note.assignment is not None and note.assignment.location.endswith(" 0")
        has_value = is_whole or (is_zero and not note.operations)
        return self._decoder.write_assignment(note, has_value, expression, address, bytes_in)

    def _fragment(self, note: DebugNote, offset: int, bits: int) -> str | None:
        bits = min(bits, self.described_bits(note) - offset)
        if bits <= 0:
            return None
        offset += note.fragment[0] if note.fragment else 0
        # LLVM rejects a fragment that covers the whole variable.
        return f"{_FRAGMENT}, {offset}, {bits}" if offset or bits != self._size(note) else ""

    def _size(self, note: DebugNote) -> int:
        if note.bits < 0:
            variable = note.variable
            if variable not in self._sizes:
                self._sizes[variable] = self._type_size(_field(self._decoder.read_metadata(variable), "type"))
            note.bits = self._sizes[variable]
        return note.bits

    def _type_size(self, type: str) -> int:
        if type not in self._sizes:
            node, size = type, ""
            for _ in range(_MAX_TYPE_CHAIN):
                if size.strip("0") or not node.startswith("!"):
                    break
                text = self._decoder.read_metadata(node)
                size = _field(text, "size")
                node = _field(text, "baseType") if "!DIDerivedType(" in text else ""
            self._sizes[type] = int(size) if size.isdigit() else 0
        return self._sizes[type]


def _joined(operations: tuple[str, ...], fragment: str) -> str:
    return ", ".join((*operations, fragment) if fragment else operations) if operations else fragment


def _field(node: str, name: str) -> str:
    """The value of a field that is a number or a reference to a node."""
    code = "".join(node.split('"')[::2]).replace("(", ", ").replace(")", ",")
    return code.partition(f", {name}: ")[2].partition(",")[0]
