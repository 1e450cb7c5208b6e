"""Debug records: where a source variable lives, whether written `#dbg_value` or as a call to an intrinsic."""

from __future__ import annotations

from .metadata import MetadataNode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

    from .forms import Form
    from .instructions import Instruction
    from .metadata import Metadata
    from .module import Module
    from .types import Type
    from .values import Value

_FRAGMENT: Final = "DW_OP_LLVM_fragment"
_MAX_TYPE_CHAIN: Final = 64


class Assignment:
    """What only an `assign` record has: where in memory the value goes."""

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


class DebugRecord:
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
    """Reads a module's debug records, and describes parts of variables."""

    __slots__ = ("_module", "_syntax", "_sizes")

    def __init__(self, module: Module) -> None:
        self._module = module
        self._syntax = module.syntax
        self._sizes: dict[str, int] = {}
        """In bits, by the node of a variable or a type; 0 if it is unknown."""

    def record(self, instruction: Instruction) -> DebugRecord:
        """The contents of an instruction whose opcode is `debug`."""
        return self._syntax.read_record(instruction)

    def locations(self, record: Instruction) -> list[Value]:
        """The locals and constants that a record names."""
        return self._syntax.read_locations(record)

    def with_locations(self, record: Instruction, values: Sequence[Value]) -> Instruction:
        """A new record like one, with values of any type in place of its `locations`."""
        return self._syntax.write_locations(record, values)

    def has_stale_types(self, record: Instruction) -> bool:
        """Whether a local that it names has changed its type since it was written."""
        current = self.with_locations(record, self.locations(record))
        return current.outline.skeleton + current.attached != record.outline.skeleton + record.attached

    def has_argument_list(self, record: Instruction) -> bool:
        """Whether its location is a `!DIArgList`."""
        return "DIArgList" in record.outline.skeleton + record.attached

    def described_bits(self, record: DebugRecord) -> int:
        """The size of what a record describes: its fragment, or else the variable. 0 if that is unknown."""
        return record.fragment[1] if record.fragment else self._size(record)

    def describe_part(
        self, record: DebugRecord, value: Value, offset: int, bits: int, operations: tuple[str, ...] = ()
    ) -> Instruction | None:
        """A new record that `value` gives `bits` bits at `offset` of what `record` describes.

        A part that runs past the end is cut short, and one that starts past it gives None. An `assign`
        record becomes a `value` record.
        """
        fragment = self._fragment(record, offset, bits)
        return (
            None
            if fragment is None
            else self._syntax.write_record(record, value, _joined(operations, fragment))
        )

    def assign_part(
        self, record: DebugRecord, address: Value, bytes_in: int, offset: int, bits: int
    ) -> Instruction | None:
        """A new `assign` record for a part of what `record` assigns, which lives `bytes_in` past `address`.

        The value is kept if the part is the whole, or if it is zero.
        """
        fragment = self._fragment(record, offset, bits)
        if fragment is None:
            return None
        is_whole = offset == 0 and bits >= self.described_bits(record)
        expression = _joined(record.operations, fragment) if is_whole else fragment
        is_zero = record.assignment is not None and record.assignment.location.endswith(" 0")
        has_value = is_whole or (is_zero and not record.operations)
        return self._syntax.write_assignment(record, has_value, expression, address, bytes_in)

    def _fragment(self, record: DebugRecord, offset: int, bits: int) -> str | None:
        bits = min(bits, self.described_bits(record) - offset)
        if bits <= 0:
            return None
        offset += record.fragment[0] if record.fragment else 0
        # LLVM rejects a fragment that covers the whole variable.
        return f"{_FRAGMENT}, {offset}, {bits}" if offset or bits != self._size(record) else ""

    def _size(self, record: DebugRecord) -> int:
        if record.bits < 0:
            variable = record.variable
            if variable not in self._sizes:
                self._sizes[variable] = self._type_size(
                    _field(self._module.metadata_node(variable).body, "type")
                )
            record.bits = self._sizes[variable]
        return record.bits

    def _type_size(self, type: str) -> int:
        if type not in self._sizes:
            node, size = type, ""
            for _ in range(_MAX_TYPE_CHAIN):
                # The size of a type that is written in place stays unknown.
                if size.strip("0") or not (node.startswith("!") and node[1:].isdigit()):
                    break
                text = self._module.metadata_node(node).body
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


class SourceLocation:
    """A place in the program's source: `file`, which is in `directory` unless it is absolute, `line` and
    `column`."""

    __slots__ = ("file", "directory", "line", "column")

    def __init__(self, file: str, directory: str, line: int, column: int) -> None:
        self.file = file
        self.directory = directory
        self.line = line
        self.column = column

    def __repr__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


def source_location(instruction: Instruction) -> SourceLocation | None:
    location = instruction.metadata.get("dbg")
    if location is None:
        return None
    scope: Metadata = location.field("scope")
    file: Metadata = None
    for _ in range(_MAX_TYPE_CHAIN):
        if not isinstance(scope, MetadataNode) or isinstance(file, MetadataNode):
            break
        file = scope.field("file")
        scope = scope.field("scope")
    names = [
        str(file.field(each) or "") if isinstance(file, MetadataNode) else ""
        for each in ("filename", "directory")
    ]
    line, column = location.field("line"), location.field("column")
    return SourceLocation(
        names[0], names[1], line if isinstance(line, int) else 0, column if isinstance(column, int) else 0
    )
