"""Answers that searching the text gives, which saves reading most of a module."""

from __future__ import annotations

from ..ir import Form, Function, MetadataNode
from ..ir.metadata import MetadataLines
from ..ir.syntax import Syntax
from .print.entities import write_line
from .print.functions import written_pieces
from .scan import mentions
from .scan.characters import after_digits, after_spaces, code_at, is_space
from .scan.contents import Contents
from .scan.named_types import NamedTypes
from .scan.source import find_vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Final

    from ..ir import Entity, Module, Type, TypeDefinition
    from ..ir.forms import Outline
    from .scan.source import Source


_PLAINLY_HELD: Final = ("ptr", "float", "double", "half")


def _may_hold_struct(text: str, at: int, end: int) -> bool:
    """Of what follows `alloca`: False if it is another word, or plainly numbers or pointers, or arrays of
    them."""
    if text[at : at + 1] != " ":
        return not (text[at : at + 1].islower() or text[at : at + 1] in (".", ","))
    at += 1
    while text[at : at + 1] in ("[", "<") and text.startswith(
        " x ", count := after_digits(text, at + 1, end)
    ):
        at = count + 3
    is_integer = text[at : at + 1] == "i" and text[at + 1 : at + 2].isdigit()
    return not (is_integer or text.startswith(_PLAINLY_HELD, at))


def _has_vector_type(text: str, at: int, end: int) -> bool:
    """Stricter than `find_vector`, because the names of C++ templates are full of `<3`."""
    while (at := find_vector(text, at, end) + 1) > 0:
        start = after_spaces(text, at, end)
        count = start + 6 if text.startswith("vscale", start) else after_digits(text, start, end)
        times = after_spaces(text, count, end)
        if (
            count > start
            and code_at(text, times, end) == ord("x")
            and is_space(code_at(text, times + 1, end))
        ):
            return True
    return False


class TextQuestions(Syntax):
    __slots__ = (
        "source",
        "contents",
        "module",
        "named_types",
        "has_aliases",
        "_definitions",
        "_families",
        "_spell_vectors",
    )
    module: Module

    def __init__(self, source: Source) -> None:
        self.path = source.path
        self.source = source
        self.contents = Contents(source)
        self.named_types = NamedTypes(source)
        self.has_aliases = False
        """Whether a name may stand for a type that is no struct, and so hide a vector."""
        self._definitions: dict[Type, TypeDefinition] = {}
        self._families: dict[str, bool] = {}
        self._spell_vectors: dict[tuple[int, int], bool] = {}

    def add_type(self, definition: TypeDefinition) -> None:
        self._definitions[definition.type] = definition
        self.named_types.add(definition)

    def named_type_changed(self, struct: Type) -> None:
        self._definitions[struct].touch()
        self.named_types.add(self._definitions[struct])

    @property
    def has_block_addresses(self) -> bool:
        return self.contents.has_block_addresses

    def body_holds(self, function: Function, word: str) -> bool:
        return (
            function.body_start >= 0 and self.source.text.find(word, function.body_start, function.end) >= 0
        )

    def may_call(self, function: Function, prefix: str) -> bool:
        if prefix not in self._families:
            is_named = any(prefix in ref for ref in self.contents.named)
            self._families[prefix] = is_named or self.contents.undeclared_intrinsics
        return self._families[prefix] and self.body_holds(function, prefix)

    def may_allocate_struct(self, function: Function) -> bool:
        text, at = self.source.text, function.start
        while (at := text.find("alloca", at, function.end)) >= 0:
            at += len("alloca")
            if _may_hold_struct(text, at, function.end):
                return True
        return False

    def spells_vector(self, function: Function) -> bool:
        return self._spells_vector(function.start, function.end)

    def _spells_vector(self, start: int, end: int) -> bool:
        if (start, end) not in self._spell_vectors:
            self._spell_vectors[start, end] = self.source.spells_vector(start, end)
        return self.has_aliases or self._spell_vectors[start, end]

    def reaches_vector(self, entity: Entity, header_only: bool) -> bool:
        end = entity.end
        if isinstance(entity, Function) and header_only:
            if entity.header_changed:
                return self.text_reaches_vector(write_line(entity))
            end = end if entity.body_start < 0 else entity.body_start
        elif entity.changed:
            return isinstance(entity, Function) or self.text_reaches_vector(write_line(entity))
        return self._spells_vector(entity.start, end) or self.named_types.is_reaching_named_in_input(
            entity.start, end
        )

    def outline_reaches_vector(self, outline: Outline) -> bool:
        form, text = outline.form, outline.skeleton
        if form is not None and not text:
            texts = [type.text for type in (form.type, form.element, *form.operand_types) if type]
            texts += [str(each) for each in form.call.argument_attributes] if form.call else []
            texts += [] if isinstance(outline, Form) else [each.ref for _, each in outline.constants]
            text = " ".join(texts)
        return outline.mentions_vector or self.text_reaches_vector(text)

    def text_reaches_vector(self, text: str) -> bool:
        return ("<" in text and text.count("<") > text.count("<{")) or self.named_types.is_reaching_named_in(
            text
        )

    def types_reaching_vectors(self) -> list[TypeDefinition]:
        return [each for each in self.named_types.reaching_vectors().values() if not each.removed]

    def nodes_reaching_vectors(self) -> list[MetadataNode]:
        text, found = self.source.text, []
        for entity in self.module.listed_entities():
            if isinstance(entity, MetadataNode) and not entity.removed:
                found.append(entity)
            elif isinstance(entity, MetadataLines) and _has_vector_type(text, entity.start, entity.end):
                # Such lines name no type.
                found += [each for each in self.entities_in(entity) if isinstance(each, MetadataNode)]
        return [each for each in found if any(map(self.text_reaches_vector, self._texts(each)))]

    def unused_types(self, candidates: Sequence[TypeDefinition]) -> list[TypeDefinition]:
        return self.named_types.unused(self.module, candidates, self._texts)

    def _texts(self, entity: Entity) -> Iterable[str]:
        """Its text as it is now, in pieces that start in code, but for lines of metadata, which name
        nothing."""
        if isinstance(entity, MetadataLines):
            return ()
        if not entity.changed:
            return (self.source.text[entity.start : entity.end],)
        if isinstance(entity, Function) and entity.written is not None:
            return (write_line(entity), "".join(written_pieces(entity.written)))
        return (self.write_entity(entity),)

    def symbols_in(self, text: str) -> list[str]:
        return mentions.symbols_in(text, 0, len(text))

    def symbols_outside_body(self, entity: Entity) -> list[str]:
        text, start, end = self.source.text, entity.start, entity.end
        if isinstance(entity, MetadataLines):
            # They may share a line with a `module asm`.
            return mentions.symbols_in(text, start, end) if text.find("module", start, end) >= 0 else []
        if entity.header_changed if isinstance(entity, Function) else entity.changed:
            found = self.symbols_in(write_line(entity))
        elif isinstance(entity, Function) and entity.body_start >= 0:
            found = mentions.symbols_in(text, start, entity.body_start)
        else:
            found = mentions.symbols_in(text, start, end)
        if entity.ref in found:
            found.remove(entity.ref)
        return found

    def symbols_in_text_of(self, entity: Entity) -> set[str]:
        found = set(self.symbols_outside_body(entity))
        if isinstance(entity, Function) and entity.written is not None:
            text = "".join(written_pieces(entity.written))
            found.update(mentions.possible_symbols(text, 0, len(text)))
        elif isinstance(entity, Function) and entity.body_start >= 0:
            found.update(mentions.possible_symbols(self.source.text, entity.body_start, entity.end))
        return found

    def nodes_in(self, text: str) -> list[str]:
        return mentions.nodes_in(text)

    def with_nodes(self, text: str, node_for: Callable[[str], str]) -> str:
        return mentions.with_nodes(text, node_for)

    def renamed(self, text: str, refs: Mapping[str, str]) -> str:
        return mentions.renamed(text, refs)
