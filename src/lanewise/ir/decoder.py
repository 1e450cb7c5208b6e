"""The interface through which the IR reads its text on demand. `lanewise.syntax` implements it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from .constants import Constant
    from .debug import DebugNote
    from .errors import Error
    from .forms import Form
    from .function import Block, Function, Global, Signature
    from .instructions import Instruction
    from .module import GlobalVariable, Module, VariableDefinition
    from .types import Type
    from .values import Value


class Decoder:
    """Each `read_` method raises InputError on bad text. Only the IR's own classes call them."""

    __slots__ = ()

    def read_signature(self, function: Function) -> Signature:
        raise NotImplementedError

    def read_body(self, function: Function) -> list[Block]:
        raise NotImplementedError

    def read_form(self, instruction: Instruction) -> Form:
        """Decode an instruction's outline, which all instructions of the same shape share."""
        raise NotImplementedError

    def read_variable(self, variable: GlobalVariable) -> VariableDefinition:
        raise NotImplementedError

    def read_suffix(self, variable: GlobalVariable) -> tuple[str, ...]:
        """The attributes and attachments in the suffix of a variable's definition, one by one."""
        raise NotImplementedError

    def read_attribute_group(self, ref: str) -> tuple[str, ...]:
        raise NotImplementedError

    def read_metadata(self, node: str) -> str:
        """The text of a node such as `!7`, with plain spacing; an inline node stands for itself."""
        raise NotImplementedError

    def read_metadata_constants(self, node: str) -> list[Constant]:
        """The constants in a tuple such as `!{i8 0, i8 4}`."""
        raise NotImplementedError

    def is_distinct(self, node: str) -> bool:
        """Whether a metadata node is defined as `distinct`."""
        raise NotImplementedError

    def read_properties(self) -> dict[str, list[str]]:
        """What the top level of the input says and the IR does not hold, with plain spacing.

        The keys are keywords such as "module asm", comdats, named metadata, and the declarations that have
        attachments. Use-list orders and summaries are left out.
        """
        raise NotImplementedError

    def read_debug(self, instruction: Instruction) -> DebugNote:
        raise NotImplementedError

    def read_again(self) -> Module:
        """A new module of the same text, without the edits."""
        raise NotImplementedError

    def read_everything(self) -> None:
        """Check all text outside function bodies."""
        raise NotImplementedError

    def source_spells(self, function: Function, word: str) -> bool:
        """Whether the text of the function's body holds `word`."""
        raise NotImplementedError

    def source_calls(self, function: Function, prefix: str) -> bool:
        """False only if the function's text names no function that starts with `prefix`."""
        raise NotImplementedError

    def source_allocates_struct(self, function: Function) -> bool:
        """False only if the function's text has no alloca of a struct or of an array of structs."""
        raise NotImplementedError

    def source_calls_given_structs(self, function: Function) -> dict[str, str] | None:
        raise NotImplementedError

    def source_mentions_vector(self, owner: Global, header_only: bool = False) -> bool:
        """False only if the text of a function or variable spells no vector type."""
        raise NotImplementedError

    def source_names_type(self, owner: Global, refs: frozenset[str], header_only: bool = False) -> bool:
        """False only if the text of a function or variable names none of these types."""
        raise NotImplementedError

    def source_mentions(self, refs: Iterable[str]) -> dict[str, dict[Global | None, int]]:
        """How often the input names each of these symbols, its own definition apart: in the body of each
        function, in the definition of each variable, and, under None, anywhere else."""
        raise NotImplementedError

    def source_notes(self) -> list[tuple[Global, str]]:
        """The metadata nodes that may spell a vector or name a type, each with its place and its text."""
        raise NotImplementedError

    def source_of_type(self, ref: str) -> Global:
        """The place of a named type's definition."""
        raise NotImplementedError

    def vector_types(self) -> frozenset[str]:
        """The named types that may lead to a vector, through members or typed pointers."""
        raise NotImplementedError

    def read_types(self, text: str) -> list[Type]:
        """The outermost types in the text of an attribute, a constant or a metadata node."""
        raise NotImplementedError

    def read_locations(self, note: Instruction) -> list[Value]:
        """The locals and constants in a debug note."""
        raise NotImplementedError

    def write_locations(self, note: Instruction, values: Sequence[Value]) -> Instruction:
        """A note like `note`, with values of any type in place of those that `read_locations` gives."""
        raise NotImplementedError

    def write_debug(self, note: DebugNote, value: Value, expression: str) -> Instruction:
        """A note like `note`, for another value and expression."""
        raise NotImplementedError

    def write_assignment(
        self, note: DebugNote, has_value: bool, expression: str, address: Value, offset: int
    ) -> Instruction:
        """An `assign` note like `note`, with its value or with none, at `offset` bytes from `address`."""
        raise NotImplementedError

    def write_instruction(self, instruction: Instruction) -> str:
        raise NotImplementedError

    def write_module(self) -> Iterator[str]:
        raise NotImplementedError

    def locate_text(self, owner: Global, text: str) -> int:
        """The first line of a function or variable that holds `text`, or else its own line."""
        raise NotImplementedError

    def locate(self, owner: Global, value: Value | None) -> int:
        """The line of an instruction or block in the input, or else that of its owner."""
        raise NotImplementedError

    def error(self, function: Function, value: Value | None, message: str, word: str = "") -> Error:
        """An error at an instruction or block; it points at `word` there, if that is given."""
        raise NotImplementedError

    def type_error(self, instruction: Instruction, operand: Value, expected: Type) -> Error:
        message = f"{operand.ref} has type {operand.type}, but is used as {expected}"
        return self.error(instruction.function, instruction, message, operand.ref)
