"""The syntax behind a module: it reads the entities from their text on demand, and writes them."""

from __future__ import annotations

from ..ir.collector import PausedCollector
from ..ir.dialect import Dialect
from ..ir.entities import AttributeGroup, Directive, Entity, TypeDefinition, Verbatim
from ..ir.errors import Error, IRError
from ..ir.function import Function
from ..ir.globals import GlobalVariable
from ..ir.instructions import Instruction
from ..ir.layout import DataLayout
from ..ir.metadata import MetadataLines, MetadataNode, NamedMetadata
from ..ir.module import Module
from ..ir.names import canonical, is_numbered
from ..ir.releases import (
    FIRST_WITH_OPAQUE_POINTERS,
    FIRST_WITH_UNDECLARED_INTRINSICS,
    FIRST_WITHOUT_TYPED_POINTERS,
    NEWEST_VERSION,
    OLDEST_VERSION,
)
from ..ir.types import VOID, StructType, function_type
from .parse.body import read_body
from .parse.entities import EntityParser
from .parse.instructions import InstructionParser
from .parse.record_locations import Locations
from .parse.records import read_record, write_assignment, write_record
from .positions import error_at, offset_of
from .print.bodies import write_instruction
from .print.entities import write_line
from .print.functions import FunctionText, packed, written_pieces
from .print.modules import code_end, write_function, write_module
from .questions import TextQuestions
from .scan.mentions import renamed, with_nodes
from .scan.node_shapes import NodeShapes, is_plain_node
from .scan.outlines import debug_form
from .scan.scanner import scan
from .scan.source import Source
from .scan.tokens import Fault, token_spans
from .scan.versions import Signs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence
    from typing import Final, TypeVar

    from ..ir import Attributes, Block, Constant, DebugRecord, Form, Signature, Type, Value
    from ..ir.globals import VariableDefinition
    from ..ir.metadata import Metadata
    from ..ir.types import StructBody
    from .scan.outlines import LineKind
    from .scan.scanner import Extent

    Result = TypeVar("Result")

_SETTINGS: Final = ("target", "source_filename", "module")
_MOST_SKELETONS: Final = 20_000
# Lowered code can be fifty times its input. Past this share of it, and these characters, it is kept packed.
_UNPACKED_SHARE: Final = 3
UNPACKED_CHARACTERS: Final = 1 << 25


class TextSyntax(TextQuestions):
    __slots__ = (
        "_version",
        "_signs",
        "_kinds",
        "_nodes",
        "_in_lines",
        "_last_node",
        "_locations",
        "_unpacked",
    )
    _signs: Signs

    def __init__(self, text: str, path: str, llvm_version: int | None) -> None:
        if llvm_version is not None and not OLDEST_VERSION <= llvm_version <= NEWEST_VERSION:
            raise Error(
                f"the LLVM version must be from {OLDEST_VERSION} to {NEWEST_VERSION}, not {llvm_version}"
            )
        super().__init__(Source(text, path))
        self._version = llvm_version
        self._kinds: dict[str, LineKind] = {}
        self._nodes: dict[str, MetadataNode] = {}
        self._in_lines: list[MetadataNode] = []
        """The nodes that have been asked for among those that the module lists as lines."""
        self._last_node: int | None = None
        self._locations: Locations | None = None
        self._unpacked = 0

    def find_dialect(self) -> Dialect:
        contents, least = self.contents, self._version or OLDEST_VERSION
        definitions = [each for each in contents.entities if each.kind == "define"]
        known = FIRST_WITH_UNDECLARED_INTRINSICS if contents.undeclared_intrinsics else OLDEST_VERSION
        signs = self._signs = Signs(self.source, definitions, known)

        def at_least(asked: int) -> bool:
            return asked <= least or signs.show_at_least(asked)

        if signs.has("ptr"):
            return Dialect(False, at_least)
        if self.source.find_in_code("*", 0, len(self.source.text)) < 0:
            return Dialect(not at_least(FIRST_WITH_OPAQUE_POINTERS), at_least)
        # No later LLVM writes typed pointers, so there is no need to look for its signs.
        return Dialect(
            True, lambda asked: asked < max(FIRST_WITHOUT_TYPED_POINTERS, least + 1) and at_least(asked)
        )

    def shows_at_least(self, version: int) -> bool:
        return self._signs.show_at_least(version)

    def fill(self, module: Module) -> None:
        self.module = module
        extents = self.contents.entities
        aliases = [each for each in extents if each.kind == "%" and not self._define_struct(each)]
        for extent in aliases:
            module.type_table[extent.ref] = self._parse(extent.start, extent.end, EntityParser.type_alias)
        self.has_aliases = bool(aliases)
        for extent in extents:
            module.add(self._entity(extent))
        # A file that is cut short ends in a broken entity, or lacks something that it names.
        if extents:
            self._check(extents[-1])
        self.contents.check_ending()

    def _define_struct(self, extent: Extent) -> bool:
        """False if the entity names a type that is no struct."""

        def read() -> StructBody | None:
            return self._parse(extent.start, extent.end, EntityParser.struct_definition)

        text = self.source.text[extent.start : extent.end]
        is_struct = (
            text.startswith(f"{extent.ref} = type {{")
            or EntityParser(self.module, text).is_struct_definition()
        )
        if is_struct:
            self.module.type_table[extent.ref] = StructType(extent.ref, read)
        return is_struct

    def _entity(self, extent: Extent) -> Entity:
        module, kind, ref, start, end = self.module, extent.kind, extent.ref, extent.start, extent.end
        if kind in ("define", "declare"):
            return Function(module, ref, start, end, extent.body_start)
        if kind == "@":
            return GlobalVariable(module, ref, start, end)
        if kind == "lines":
            return MetadataLines(module, "", start, end)
        if kind == "%":
            return TypeDefinition(module, ref, module.type_table[ref], start, end)
        if kind == "attributes":
            return AttributeGroup(module, ref, start, end)
        if kind == "!":
            node = (MetadataNode if is_numbered(ref) else NamedMetadata)(module, ref, start, end)
            self._nodes.setdefault(ref, node)
            return node
        if kind in _SETTINGS:
            return self._directive(extent)
        return Verbatim(module, ref, start, end, kind == "^" or kind.startswith("uselistorder"))

    def _directive(self, extent: Extent) -> Directive:
        what, value = self._parse(extent.start, extent.end, EntityParser.setting)
        if what == "datalayout":
            try:
                DataLayout(value)
            except IRError as error:
                raise self.source.error(extent.start, str(error)) from None
        return Directive(self.module, what, value, extent.start, extent.end)

    def drop_text(self) -> None:
        _ = self.module.dialect.version, self.has_block_addresses, self.named_types.reaching_vectors()
        self._last_node = self._highest_node()
        self.source, self._in_lines = Source("", self.path), []

    def _parse(self, start: int, end: int, rule: Callable[[EntityParser], Result]) -> Result:
        try:
            return rule(EntityParser(self.module, self.source.text[start:end]))
        except Fault as fault:
            raise self.source.fault_error(fault, start, end) from None

    def _parse_other(self, text: str, rule: Callable[[EntityParser], Result]) -> Result:
        parser = EntityParser(self.module, text)
        try:
            found = rule(parser)
            parser.expect_end()
        except Fault as fault:
            raise IRError(f"{fault.message}, in: {text[:200]}") from None
        return found

    def _check(self, extent: Extent) -> None:
        rules: dict[str, Callable[[EntityParser], object]] = {
            "declare": EntityParser.signature,
            "@": EntityParser.variable,
            "!": EntityParser.metadata_definition,
            "attributes": EntityParser.attribute_group,
            **dict.fromkeys(_SETTINGS, EntityParser.setting),
        }
        if extent.kind == "%":
            _ = self.module.type_table.get(extent.ref, VOID).parts
        elif extent.kind not in ("define", "lines"):
            self._parse(extent.start, extent.end, rules.get(extent.kind, EntityParser.anything_balanced))

    def read_again(self) -> Module:
        return Module(syntax=TextSyntax(self.source.original, self.path, None))

    def read_everything(self) -> None:
        if self.source is self.contents.source:
            self.contents.check_nodes()
            for extent in dict.fromkeys([*self.contents.entities, *self.contents.named.values()]):
                entity = self.module.lookup(extent.ref)
                # What has been replaced or removed may name a type that is gone.
                if extent.kind not in ("declare", "@") or (entity is not None and not entity.changed):
                    self._check(extent)

    def read_signature(self, function: Function) -> Signature:
        end = function.end if function.body_start < 0 else function.body_start - 1
        return self._parse(function.start, end, EntityParser.signature)

    def read_body(self, function: Function) -> tuple[Block, ...]:
        if len(self._kinds) > _MOST_SKELETONS:
            self._kinds = {}
        kinds = None if self.has_aliases else self._kinds
        if function.written is None:
            return read_body(self.source, function.body_start, function.end - 1, function, kinds)
        text = "".join(written_pieces(function.written))
        blocks = read_body(Source(text, self.path), 0, len(text), function, kinds)
        for block in blocks:
            block.offset = -1
            for instruction in block.instructions:
                instruction.offset = -1
        return blocks

    def release_body(self, function: Function) -> bool:
        if function.body_changed and function.written is None:
            # A `blockaddress` names a block by its number in the input.
            if self.has_block_addresses:
                return False
            text = FunctionText(function, self.source, settles=True)
            pieces = list(text.body or ())
            self._unpacked += sum([len(each) for each in pieces])
            is_large = self._unpacked > max(UNPACKED_CHARACTERS, _UNPACKED_SHARE * len(self.source.text))
            function.written = packed(pieces) if is_large else pieces
            function.header_changed, function.implicit_numbers = text.header is not None, False
            for argument in function.arguments:
                argument.is_new = False
        return True

    def read_form(self, instruction: Instruction) -> Form:
        outline = instruction.outline
        try:
            parser = InstructionParser(self.module, outline.skeleton)
            parser.result_name()
            form = parser.form()
            parser.expect_end()
        except Fault as fault:
            raise self._instruction_error(instruction, fault) from None
        if form.call is None:
            # Skeletons that differ only in their constants share all that is worked out from the form.
            key = (form.opcode, form.operand_types, form.type, form.flags, form.predicate, form.element)
            form = self.module.forms.setdefault((*key, form.align, form.indices), form)
        outline.form, outline.constants = form, parser.constants
        return form

    def _instruction_error(self, instruction: Instruction, fault: Fault) -> Error:
        """The fault was found in a skeleton. The instruction's own text words it better."""
        try:
            parser = InstructionParser(self.module, instruction.source)
            parser.result_name()
            parser.form()
            parser.attachments()
        except Fault as reworded:
            fault = reworded
        if instruction.offset < 0:
            return instruction.function.error(instruction, fault.message)
        return self.source.fault_error(
            fault, instruction.offset, instruction.offset + len(instruction.source)
        )

    def read_variable(self, variable: GlobalVariable) -> VariableDefinition:
        return self._parse(variable.start, variable.end, EntityParser.variable)

    def read_attribute_group(self, group: AttributeGroup) -> Attributes:
        return self._parse(group.start, group.end, EntityParser.attribute_group)

    def read_verbatim(self, entity: Entity) -> str:
        return self.source.original[entity.start : code_end(self.source.text, entity)]

    def read_node(self, node: MetadataNode) -> tuple[str, bool]:
        if node.is_inline:
            return node.ref, False
        line = self.source.text[node.start : node.end].rstrip()
        rest = line[len(node.ref) + 3 :] if line.startswith(f"{node.ref} = ") else ""
        body = rest.removeprefix("distinct ")
        if is_plain_node(body):
            return body, len(body) < len(rest)
        return self._parse(node.start, node.end, EntityParser.metadata_definition)

    def read_node_contents(self, node: MetadataNode) -> list[tuple[str, Metadata]]:
        try:
            return EntityParser(self.module, node.body).node_contents()
        except Fault as fault:
            raise self.source.error(max(node.start, 0), fault.message) from None

    def entities_in(self, lines: MetadataLines) -> list[Entity]:
        extents = scan(self.source, lines.start, lines.end, skim=False)
        return [self.node(each.ref) if each.kind == "!" else self._entity(each) for each in extents]

    def has_node(self, ref: str) -> bool:
        return ref in self._nodes or self.contents.node(ref) is not None

    def node(self, ref: str) -> MetadataNode:
        found = self._nodes.get(ref)
        if found is None:
            if ref[-1] in ")}":
                return MetadataNode(self.module, ref)
            if canonical(ref) != ref:
                return self.node(canonical(ref))
            start, end = self.contents.span_of_node(ref)
            found = self._nodes[ref] = (MetadataNode if is_numbered(ref) else NamedMetadata)(
                self.module, ref, start, end
            )
            self._in_lines.append(found)
        return found

    def kind_of_node(self, ref: str) -> str:
        line = None if ref in self._nodes else self.contents.line_of(ref)
        head = "" if line is None else self.source.text[line[0] + len(ref) + 3 : line[0] + len(ref) + 48]
        head = head.removeprefix("distinct ")
        return head[1:].partition("(")[0] if head.startswith("!DI") else self.node(ref).kind

    def nodes_of_shape(self, is_wanted: Callable[[str], bool]) -> list[MetadataNode]:
        shapes, found = NodeShapes(is_wanted), list[Entity]([each for each in self._in_lines if each.changed])
        for entity in self.module.listed_entities():
            spans = (
                shapes.wanted_lines(self.source.text, entity.start, entity.end)
                if isinstance(entity, MetadataLines)
                else None
            )
            for ref, start, end in spans or ():
                if ref not in self._nodes:
                    self._nodes[ref] = MetadataNode(self.module, ref, start, end)
                    self._in_lines.append(self._nodes[ref])
                found += [] if self._nodes[ref].changed else [self._nodes[ref]]
            if spans is None:
                found += self.entities_in(entity) if isinstance(entity, MetadataLines) else [entity]
        nodes = [each for each in dict.fromkeys(found) if isinstance(each, MetadataNode) and not each.removed]
        return [
            each
            for each in nodes
            if not (each.changed or each.end - each.start < 0) or shapes.is_wanted(each.body)
        ]

    def _highest_node(self) -> int:
        return self.contents.highest_node() if self._last_node is None else self._last_node

    def new_node(self, ref: str) -> MetadataNode:
        if not ref:
            self._last_node = self._highest_node() + 1
        node = NamedMetadata(self.module, ref) if ref else MetadataNode(self.module, f"!{self._last_node}")
        self._nodes[node.ref] = node
        return node

    def read_type(self, text: str) -> Type:
        return self._parse_other(text, EntityParser.type)

    def read_types(self, text: str) -> list[Type]:
        return EntityParser(self.module, text).types_anywhere()

    def read_constant(self, type: Type, text: str) -> Constant:
        return self._parse_other(text, lambda parser: parser.constant(type))

    def read_attributes(self, text: str) -> tuple[str, ...]:
        return self._parse_other(text, EntityParser.attribute_list)

    def read_record(self, instruction: Instruction) -> DebugRecord:
        try:
            return read_record(instruction, lambda ref: self.node(ref).body)
        except Fault as fault:
            raise instruction.function.error(instruction, fault.message) from None

    def _record_locations(self) -> Locations:
        self._locations = self._locations or Locations(self.module)
        return self._locations

    def read_locations(self, record: Instruction) -> list[Value]:
        try:
            return self._record_locations().read(record)
        except Fault as fault:
            raise record.function.error(record, fault.message) from None

    def write_locations(self, record: Instruction, values: Sequence[Value]) -> Instruction:
        return self._record_locations().write(record, values)

    def write_record(self, record: DebugRecord, value: Value, expression: str) -> Instruction:
        if record.kind == "assign" and record.opening[0] != "#" and not self.module.lookup("@llvm.dbg.value"):
            declared = self.module.function("llvm.dbg.assign")
            if declared is not None:
                type = declared.type
                self.module.declare("llvm.dbg.value", function_type(type.result, type.parameters[:3]))
        return write_record(record, value, expression, self.module.forms)

    def write_assignment(
        self, record: DebugRecord, has_value: bool, expression: str, address: Value, offset: int
    ) -> Instruction:
        return write_assignment(record, has_value, expression, address, offset)

    def record_with_nodes(self, record: Instruction, node_for: Callable[[str], str]) -> Instruction:
        form = debug_form(with_nodes(record.outline.skeleton, node_for))
        return Instruction(form, list(record.inputs), "", with_nodes(record.attached, node_for))

    def renamed_record(self, record: Instruction, refs: Mapping[str, str]) -> Instruction:
        form = debug_form(renamed(record.outline.skeleton, refs))
        return Instruction(form, list(record.inputs), "", renamed(record.attached, refs))

    def write_instruction(self, instruction: Instruction) -> str:
        return write_instruction(instruction).strip()

    def write_entity(self, entity: Entity) -> str:
        if isinstance(entity, Function):
            return write_function(entity, self.source)
        return write_line(entity) if entity.changed or entity.start < 0 else self.read_verbatim(entity)

    def write_module(self) -> Iterator[str]:
        with PausedCollector():
            return write_module(self.module, self.source, [each for each in self._in_lines if each.changed])

    def line_at(self, offset: int) -> int:
        return self.source.line_number(offset)

    def line_of(self, function: Function, instruction: Instruction) -> int:
        return self.source.line_number(offset_of(function, instruction, ""))

    def error(self, function: Function, value: Value | None, message: str, word: str) -> Error:
        return error_at(self.source, function, value, message, word)

    def error_about(self, subject: Instruction | Entity, message: str) -> Error:
        if not isinstance(subject, Instruction):
            return self.source.error(max(subject.start, 0), message)
        if subject.offset >= 0:
            return self.source.error(subject.offset + token_spans(subject.source or " x")[0][0], message)
        return subject.function.error(subject, message) if subject.block else self.source.error(0, message)
