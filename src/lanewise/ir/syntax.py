"""The interface through which the IR reads its text on demand, and is written. `lanewise.syntax` has it.

Only `ir` calls it. Each `read_` method raises InputError on bad text.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    from .attributes import Attributes
    from .blocks import Block
    from .constants import Constant
    from .debug import DebugRecord
    from .dialect import Dialect
    from .entities import AttributeGroup, Entity, TypeDefinition
    from .errors import Error
    from .forms import Form, Outline
    from .function import Function
    from .globals import GlobalVariable, VariableDefinition
    from .instructions import Instruction
    from .metadata import Metadata, MetadataLines, MetadataNode
    from .module import Module
    from .signatures import Signature
    from .types import Type
    from .values import Value


def blank_syntax(llvm_version: int) -> Syntax:
    """That of a module that was not read from text."""
    from ..syntax.text import TextSyntax

    return TextSyntax("", "<new>", llvm_version)


class Syntax:
    __slots__ = ("path",)
    path: str

    def find_dialect(self) -> Dialect:
        raise NotImplementedError

    def shows_at_least(self, version: int) -> bool:
        """Whether the input has a word that each earlier LLVM rejects."""
        raise NotImplementedError

    def fill(self, module: Module) -> None:
        """List the text's entities in a new module."""
        raise NotImplementedError

    def add_type(self, definition: TypeDefinition) -> None:
        """The module has one more named type."""
        raise NotImplementedError

    def named_type_changed(self, struct: Type) -> None:
        raise NotImplementedError

    def drop_text(self) -> None:
        """No entity has a span any more."""
        raise NotImplementedError

    # Reading the input

    def read_signature(self, function: Function) -> Signature:
        raise NotImplementedError

    def read_body(self, function: Function) -> tuple[Block, ...]:
        raise NotImplementedError

    def read_form(self, instruction: Instruction) -> Form:
        """Decode an instruction's outline, which all instructions with its skeleton share."""
        raise NotImplementedError

    def read_variable(self, variable: GlobalVariable) -> VariableDefinition:
        raise NotImplementedError

    def read_attribute_group(self, group: AttributeGroup) -> Attributes:
        raise NotImplementedError

    def read_verbatim(self, entity: Entity) -> str:
        raise NotImplementedError

    def read_node(self, node: MetadataNode) -> tuple[str, bool]:
        """Its body, with plain spacing, and whether it is distinct."""
        raise NotImplementedError

    def read_node_contents(self, node: MetadataNode) -> list[tuple[str, Metadata]]:
        """Each field with its name, or each operand with ""."""
        raise NotImplementedError

    def read_again(self) -> Module:
        """A new module of the same text, without the edits."""
        raise NotImplementedError

    def read_everything(self) -> None:
        """Check all text outside function bodies."""
        raise NotImplementedError

    def entities_in(self, lines: MetadataLines) -> list[Entity]:
        raise NotImplementedError

    def has_node(self, ref: str) -> bool:
        raise NotImplementedError

    def node(self, ref: str) -> MetadataNode:
        raise NotImplementedError

    def kind_of_node(self, ref: str) -> str:
        """As `MetadataNode.kind`, without making one."""
        raise NotImplementedError

    def nodes_of_shape(self, is_wanted: Callable[[str], bool]) -> list[MetadataNode]:
        """`is_wanted` is asked once about each shape: a body with no digits, and nothing in its strings."""
        raise NotImplementedError

    def new_node(self, ref: str) -> MetadataNode:
        """A node that has no body yet: a named one, or for "" one with the next free number."""
        raise NotImplementedError

    # Reading other text, which raises IRError if it is wrong

    def read_type(self, text: str) -> Type:
        raise NotImplementedError

    def read_types(self, text: str) -> list[Type]:
        """The outermost types in the text of a constant or a metadata node."""
        raise NotImplementedError

    def read_constant(self, type: Type, text: str) -> Constant:
        raise NotImplementedError

    def read_attributes(self, text: str) -> tuple[str, ...]:
        raise NotImplementedError

    # Questions that need no parsing

    @property
    def has_block_addresses(self) -> bool:
        raise NotImplementedError

    def body_holds(self, function: Function, word: str) -> bool:
        """Whether the input's text of the body holds `word` anywhere."""
        raise NotImplementedError

    def may_call(self, function: Function, prefix: str) -> bool:
        raise NotImplementedError

    def may_allocate_struct(self, function: Function) -> bool:
        raise NotImplementedError

    def spells_vector(self, function: Function) -> bool:
        raise NotImplementedError

    def reaches_vector(self, entity: Entity, header_only: bool) -> bool:
        """False only if its text leads to no vector type, be it through a named type."""
        raise NotImplementedError

    def outline_reaches_vector(self, outline: Outline) -> bool:
        raise NotImplementedError

    def text_reaches_vector(self, text: str) -> bool:
        raise NotImplementedError

    def types_reaching_vectors(self) -> list[TypeDefinition]:
        raise NotImplementedError

    def nodes_reaching_vectors(self) -> list[MetadataNode]:
        raise NotImplementedError

    def unused_types(self, candidates: Sequence[TypeDefinition]) -> list[TypeDefinition]:
        """Those that nothing names but others of them."""
        raise NotImplementedError

    def symbols_in(self, text: str) -> list[str]:
        """Each reference to a symbol, in order, and each word of inline assembly that may be one."""
        raise NotImplementedError

    def symbols_outside_body(self, entity: Entity) -> list[str]:
        raise NotImplementedError

    def symbols_in_text_of(self, entity: Entity) -> set[str]:
        """All that it may name. It must not be a function with edited blocks in memory."""
        raise NotImplementedError

    def nodes_in(self, text: str) -> list[str]:
        raise NotImplementedError

    def with_nodes(self, text: str, node_for: Callable[[str], str]) -> str:
        """With each reference to a numbered node replaced."""
        raise NotImplementedError

    def renamed(self, text: str, refs: Mapping[str, str]) -> str:
        """With some references to symbols replaced."""
        raise NotImplementedError

    # Debug records

    def read_record(self, instruction: Instruction) -> DebugRecord:
        raise NotImplementedError

    def read_locations(self, record: Instruction) -> list[Value]:
        raise NotImplementedError

    def write_locations(self, record: Instruction, values: Sequence[Value]) -> Instruction:
        raise NotImplementedError

    def write_record(self, record: DebugRecord, value: Value, expression: str) -> Instruction:
        raise NotImplementedError

    def write_assignment(
        self, record: DebugRecord, has_value: bool, expression: str, address: Value, offset: int
    ) -> Instruction:
        """An `assign` record like `record`, with its value or with none, at `offset` bytes from `address`."""
        raise NotImplementedError

    def record_with_nodes(self, record: Instruction, node_for: Callable[[str], str]) -> Instruction:
        raise NotImplementedError

    def renamed_record(self, record: Instruction, refs: Mapping[str, str]) -> Instruction:
        raise NotImplementedError

    # Writing, and positions in the input

    def write_instruction(self, instruction: Instruction) -> str:
        raise NotImplementedError

    def write_entity(self, entity: Entity) -> str:
        raise NotImplementedError

    def write_module(self) -> Iterator[str]:
        raise NotImplementedError

    def release_body(self, function: Function) -> bool:
        """Keep what it takes to read the body again. False if its blocks must stay."""
        raise NotImplementedError

    def line_at(self, offset: int) -> int:
        raise NotImplementedError

    def line_of(self, function: Function, instruction: Instruction) -> int:
        raise NotImplementedError

    def error(self, function: Function, value: Value | None, message: str, word: str) -> Error:
        raise NotImplementedError

    def error_about(self, subject: Instruction | Entity, message: str) -> Error:
        raise NotImplementedError
