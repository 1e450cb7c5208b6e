"""The decoder behind a module that was read from text."""

from __future__ import annotations

from ..ir.decoder import Decoder
from ..ir.dialect import NEWEST_VERSION, OLDEST_VERSION, Dialect
from ..ir.errors import Error, IRError
from ..ir.function import Block, Function, Global
from ..ir.instructions import Instruction
from ..ir.module import GlobalVariable, Module
from ..ir.names import canonical, is_numbered, name_of
from ..ir.types import StructType, function_type
from ..patterns import pattern
from .allocas import calls_given_structs, may_allocate_struct
from .body import read_body
from .contents import Contents
from .entity_parser import EntityParser
from .instruction_parser import InstructionParser
from .mentions import NameSearch, symbol_mentions, type_definitions, types_leading_to
from .module_printer import write_module
from .note_locations import Locations
from .notes import read_note, write_assignment, write_note
from .printer import write_instruction
from .scanner import Entity, scan
from .source import Source
from .tokens import Fault, spell, token_spans, tokenize
from .versions import Signs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Final, TypeVar

    from ..ir import Constant, DebugNote, Form, Type, Value
    from ..ir.function import Signature
    from ..ir.module import VariableDefinition
    from ..ir.types import StructBody
    from .outlines import Shape

    Result = TypeVar("Result")

_VECTOR: Final = pattern(r"<\s*+[0-9;uv]")
# Stricter, because the names of C++ templates are full of `<3`.
_VECTOR_IN_NODE: Final = pattern(r"<\s*+(?:[0-9]++|vscale)\s*+x\s")
# A node of debug info that is already spaced as the parser would space it.
_PLAIN_NODE: Final = pattern(
    r"![0-9]++ = (?:distinct )?(!DI\w++\("
    r'(?:\w++: (?:"[^"]*+"|![0-9]++|\w++(?: \| \w++)*+)(?:, |(?=\))))*+\))\s*+'
)
_SETTINGS: Final = ("target", "source_filename", "module")
_NO_PROPERTIES: Final = "define @ % ^ attributes lines target uselistorder uselistorder_bb".split()
_FIRST_WITHOUT_TYPED_POINTERS: Final = 17
_FIRST_WITH_UNDECLARED_INTRINSICS: Final = 18


class TextDecoder(Decoder):
    __slots__ = (
        "source",
        "contents",
        "module",
        "settings",
        "block_numbers",
        "_shapes",
        "_groups",
        "_attributes",
        "_has_aliases",
        "_offsets",
        "_searches",
        "_families",
        "_spell_vectors",
        "_locations",
        "_vector_types",
    )

    def __init__(self, text: str, path: str, llvm_version: int | None) -> None:
        if llvm_version is not None and not OLDEST_VERSION <= llvm_version <= NEWEST_VERSION:
            raise Error(
                f"the LLVM version must be from {OLDEST_VERSION} to {NEWEST_VERSION}, not {llvm_version}"
            )
        self.source = Source(text, path)
        self.contents = Contents(self.source)
        self.settings: dict[str, tuple[Entity, str]] = {}
        self.block_numbers: dict[tuple[str, str], Block] = {}
        """Blocks by their function and their number in the input, which is how `blockaddress` names them."""
        self._shapes: dict[str, Shape] = {}
        self._groups: dict[str, list[Entity]] | None = None
        self._attributes: dict[str, tuple[str, ...]] = {}
        self._has_aliases = False
        self._offsets: dict[Value | None, int] = {}
        self._searches: dict[frozenset[str], NameSearch] = {}
        self._families: dict[str, bool] = {}
        self._spell_vectors: dict[tuple[int, int], bool] = {}
        self._vector_types: tuple[int, frozenset[str]] = (-1, frozenset())
        undefined = self.contents.undefined_symbol()
        self.module = Module(self, self._dialect(llvm_version), path)
        self._locations = Locations(self.module)
        self._fill_module()
        # A file that is cut short ends in a broken entity, or lacks something that it names.
        if self.contents.entities:
            self._check(self.contents.entities[-1])
        stump = text[text.rfind("\n") + 1 :]
        if stump and any(keyword.startswith(stump) for keyword in ("define", "declare", "attributes")):
            raise self.source.error(len(text), "the input ends inside a word; is it cut short?")
        if undefined:
            raise undefined
        self.contents.check_last_node()

    def _dialect(self, version: int | None) -> Dialect:
        definitions = [entity for entity in self.contents.entities if entity.kind == "define"]
        known = _FIRST_WITH_UNDECLARED_INTRINSICS if self.contents.undeclared_intrinsics else OLDEST_VERSION
        signs = Signs(self.source, definitions, known)
        at_least = signs.show_at_least if version is None else version.__ge__
        if signs.has("ptr"):
            return Dialect(False, at_least)
        if version is None and self.source.find_in_code("*", 0, len(self.source.text)) >= 0:
            # No later LLVM writes typed pointers, so there is no need to look for its signs.
            return Dialect(True, lambda asked: asked < _FIRST_WITHOUT_TYPED_POINTERS and at_least(asked))
        return Dialect(not at_least(_FIRST_WITHOUT_TYPED_POINTERS), at_least)

    def _fill_module(self) -> None:
        module, aliases = self.module, []
        for entity in self.contents.entities:
            kind, ref = entity.kind, entity.ref
            if kind in ("define", "declare"):
                function = Function(module, ref, name_of(ref), entity.start, entity.end, entity.body_start)
                module.symbols[ref] = function
                if kind == "define":
                    module.functions.append(function)
            elif kind == "@":
                module.symbols[ref] = GlobalVariable(module, ref, name_of(ref), entity.start, entity.end)
            elif kind == "%" and not self._add_struct(entity):
                aliases.append(entity)
            elif kind == "target":
                what, value = self._parse(entity.start, entity.end, EntityParser.setting)
                self.settings[what] = (entity, value)
        for entity in aliases:
            module.types[entity.ref] = self._parse(entity.start, entity.end, EntityParser.type_alias)
            self._has_aliases = True
        if "triple" in self.settings:
            module.triple = self.settings["triple"][1]
        if "datalayout" in self.settings:
            entity, module.layout_text = self.settings["datalayout"]
            try:
                _ = module.layout
            except IRError as error:
                raise self.source.error(entity.start, str(error)) from None

    def _add_struct(self, entity: Entity) -> bool:
        """False if the entity names a type that is no struct."""

        def read() -> StructBody | None:
            return self._parse(entity.start, entity.end, EntityParser.struct_definition)

        text = self.source.text[entity.start : entity.end]
        is_struct = (
            text.startswith(f"{entity.ref} = type {{")
            or EntityParser(self.module, text).is_struct_definition()
        )
        if is_struct:
            self.module.types[entity.ref] = StructType(entity.ref, self.module.type_home, read)
        return is_struct

    def _parse(self, start: int, end: int, rule: Callable[[EntityParser], Result]) -> Result:
        try:
            return rule(EntityParser(self.module, self.source.text[start:end]))
        except Fault as fault:
            raise self.source.fault_error(fault, start, end) from None

    def _check(self, entity: Entity) -> None:
        rules: dict[str, Callable[[EntityParser], object]] = {
            "declare": EntityParser.signature,
            "@": EntityParser.variable,
            "!": EntityParser.metadata_definition,
            "attributes": EntityParser.attribute_group,
            **dict.fromkeys(_SETTINGS, EntityParser.setting),
        }
        if entity.kind == "%":
            _ = self.module.types[entity.ref].parts
        elif entity.kind not in ("define", "lines"):
            self._parse(entity.start, entity.end, rules.get(entity.kind, EntityParser.anything_balanced))

    def read_again(self) -> Module:
        return TextDecoder(self.source.original, self.module.path, None).module

    def read_everything(self) -> None:
        self.contents.check_nodes()
        for entity in dict.fromkeys([*self.contents.entities, *self.contents.named.values()]):
            self._check(entity)

    def read_signature(self, function: Function) -> Signature:
        end = function.end if function.is_declaration else function.body_start - 1
        return self._parse(function.start, end, EntityParser.signature)

    def read_body(self, function: Function) -> list[Block]:
        blocks = read_body(self.source, function, None if self._has_aliases else self._shapes)
        if any(is_numbered(block.ref) for block in blocks[1:]) and self.contents.has_block_addresses:
            self.block_numbers.update({(function.ref, block.ref): block for block in blocks})
        return blocks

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
        start = self._offset(instruction.function, instruction)
        return self.source.fault_error(fault, start, start + len(instruction.source))

    def read_variable(self, variable: GlobalVariable) -> VariableDefinition:
        return self._parse(variable.start, variable.end, EntityParser.variable)

    def read_suffix(self, variable: GlobalVariable) -> tuple[str, ...]:
        return EntityParser(self.module, variable.definition.suffix).suffix()[1]

    def read_attribute_group(self, ref: str) -> tuple[str, ...]:
        if ref not in self._attributes:
            if self._groups is None:
                self._groups = self.contents.attribute_groups()
            # LLVM takes a group that is not defined for an empty one, and merges one defined twice.
            parts = self._groups.get(canonical(ref), [])
            found = [self._parse(part.start, part.end, EntityParser.attribute_group) for part in parts]
            self._attributes[ref] = tuple([attribute for part in found for attribute in part])
        return self._attributes[ref]

    def read_metadata(self, node: str) -> str:
        if not is_numbered(node):
            return node
        line = self.contents.line_of(node)
        if line is not None and (plain := _PLAIN_NODE.fullmatch(self.source.text, line[0], line[1])):
            return plain[1]
        entity = self.contents.node(canonical(node))
        if entity is None:
            at = self.source.find_word(node, 0, len(self.source.text))
            raise self.source.error(max(at, 0), f"{node} is not defined")
        return self._parse(entity.start, entity.end, EntityParser.metadata_definition)

    def read_metadata_constants(self, node: str) -> list[Constant]:
        try:
            return EntityParser(self.module, self.read_metadata(node)).tuple_of_constants()
        except Fault as fault:
            entity = self.contents.node(node)
            raise self.source.error(entity.start if entity else 0, fault.message) from None

    def is_distinct(self, node: str) -> bool:
        entity = self.contents.node(canonical(node)) if is_numbered(node) else None
        return entity is not None and "distinct" in tokenize(self.source.text[entity.start : entity.end])[:4]

    def read_properties(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for entity in self.contents.with_all_asm():
            if entity.kind == "declare":
                name, texts = (
                    entity.ref,
                    self._parse(entity.start, entity.end, EntityParser.attachments_first),
                )
            elif entity.kind in _NO_PROPERTIES or (entity.kind == "!" and is_numbered(entity.ref)):
                continue
            else:
                tokens = tokenize(self.source.text[entity.start : entity.end])
                name = "module asm" if entity.kind == "module" else entity.ref or entity.kind
                texts = [spell(tokens[2:])]
            if texts:
                found.setdefault(name, []).extend(texts)
        return found

    def read_debug(self, instruction: Instruction) -> DebugNote:
        try:
            return read_note(instruction, self.read_metadata)
        except Fault as fault:
            raise self.error(instruction.function, instruction, fault.message) from None

    def source_calls(self, function: Function, prefix: str) -> bool:
        if prefix not in self._families:
            is_named = any(prefix in ref for ref in self.contents.named)
            self._families[prefix] = is_named or self.contents.undeclared_intrinsics
        return self._families[prefix] and self.source_spells(function, prefix)

    def source_spells(self, function: Function, word: str) -> bool:
        return self.source.text.find(word, function.body_start, function.end) >= 0

    def source_allocates_struct(self, function: Function) -> bool:
        return may_allocate_struct(self.source.text, function.body_start, function.end)

    def source_calls_given_structs(self, function: Function) -> dict[str, str] | None:
        return calls_given_structs(self.source.text, function.body_start, function.end)

    def source_mentions_vector(self, owner: Global, header_only: bool = False) -> bool:
        span = (owner.start, _end(owner, header_only))
        if span not in self._spell_vectors:
            first = self.source.text.find("<", span[0], span[1])
            self._spell_vectors[span] = first >= 0 and self.source.matches_in_code(_VECTOR, span[0], span[1])
        return self._has_aliases or self._spell_vectors[span]

    def source_names_type(self, owner: Global, refs: frozenset[str], header_only: bool = False) -> bool:
        if refs not in self._searches:
            self._searches[refs] = NameSearch("%", refs)
        return self._searches[refs].may_find(self.source.text, owner.start, _end(owner, header_only))

    def source_mentions(self, refs: Iterable[str]) -> dict[str, dict[Global | None, int]]:
        return symbol_mentions(self.module, self.contents, refs)

    def source_notes(self) -> list[tuple[Global, str]]:
        text, found = self.source.text, []
        for entity in self.contents.entities:
            if entity.kind == "!" and text.find("%", entity.start, entity.end) >= 0:
                found.append(entity)
            elif entity.kind in ("!", "lines"):
                first = text.find("<", entity.start, entity.end)
                if first >= 0 and _VECTOR_IN_NODE.search(text, first, entity.end):
                    found += scan(self.source, entity.start, entity.end, skim=False)
        return [(self._place(entity), text[entity.start : entity.end]) for entity in found]

    def source_of_type(self, ref: str) -> Global:
        return self._place(self.contents.named.get(ref) or Entity("%", ref, 0))

    def _place(self, entity: Entity) -> Global:
        return Global(self.module, entity.ref, name_of(entity.ref), entity.start, entity.end)

    def vector_types(self) -> frozenset[str]:
        count = len(self.module.added_types)
        if self._vector_types[0] != count:
            definitions = type_definitions(self.module, self.contents)
            spelling = [ref for ref, text in definitions.items() if _VECTOR.search(text)]
            self._vector_types = (count, types_leading_to(definitions, spelling))
        return self._vector_types[1]

    def read_types(self, text: str) -> list[Type]:
        return EntityParser(self.module, text).types_anywhere()

    def read_locations(self, note: Instruction) -> list[Value]:
        try:
            return self._locations.read(note)
        except Fault as fault:
            raise self.error(note.function, note, fault.message) from None

    def write_locations(self, note: Instruction, values: Sequence[Value]) -> Instruction:
        return self._locations.write(note, values)

    def write_debug(self, note: DebugNote, value: Value, expression: str) -> Instruction:
        if note.kind == "assign" and note.opening[0] != "#" and "@llvm.dbg.value" not in self.module.symbols:
            declared = self.module.function("llvm.dbg.assign")
            if declared is not None:
                type = declared.type
                self.module.declare("llvm.dbg.value", function_type(type.result, type.parameters[:3]))
        return write_note(note, value, expression, self.module.forms)

    def write_assignment(
        self, note: DebugNote, has_value: bool, expression: str, address: Value, offset: int
    ) -> Instruction:
        return write_assignment(note, has_value, expression, address, offset)

    def write_instruction(self, instruction: Instruction) -> str:
        return write_instruction(instruction).strip()

    def write_module(self) -> Iterator[str]:
        return write_module(self.module, self.contents, self.settings, self.block_numbers)

    def _offset(self, function: Function, value: Value | None) -> int:
        """Where the text of an instruction or block starts; for anything else, that of the function."""
        text, at = self.source.text, function.body_start
        if isinstance(value, Block) and value.source:
            return max(text.find(value.source, at, function.end), function.start)
        if isinstance(value, Instruction) and value.source and value not in self._offsets:
            for instruction in function.as_read:
                self._offsets[instruction] = at = max(at, text.find(instruction.source, at, function.end))
                at += len(instruction.source)
        return self._offsets.get(value, max(function.start, 0))

    def _position(self, function: Function, value: Value | None, word: str) -> int:
        start = self._offset(function, value)
        text = (value.source if isinstance(value, (Instruction, Block)) else None) or ""
        spans = token_spans(text) if start != function.start else []
        after_name = spans[2:] if isinstance(value, Instruction) and value.ref else spans
        named = [span for span in after_name if word and canonical(text[span[0] : span[1]]) == word]
        return start + (named or spans or [(0, 0)])[0][0]

    def locate_text(self, owner: Global, text: str) -> int:
        at = self.source.text.find(text, owner.start, owner.end) if text and owner.start >= 0 else -1
        return self.locate(owner, None) if at < 0 else self.source.line_number(at)

    def locate(self, owner: Global, value: Value | None) -> int:
        return self.source.line_number(
            self._position(owner, value, "") if isinstance(owner, Function) else owner.start
        )

    def error(self, function: Function, value: Value | None, message: str, word: str = "") -> Error:
        if isinstance(value, Instruction) and not value.source:
            message += f" (in a new instruction of {function.ref}: {value})"
        return self.source.error(self._position(function, value, word), message)


def _end(owner: Global, header_only: bool) -> int:
    if header_only and isinstance(owner, Function) and not owner.is_declaration:
        return owner.body_start
    return owner.end
