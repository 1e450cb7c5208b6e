"""Which named types lead to a vector, and which are no longer named."""

from __future__ import annotations

from ...ir import Constant, Function, StructType
from .characters import after_spaces
from .mentions import TypeSearch, references
from .source import find_vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ...ir import Entity, Module, TypeDefinition
    from .source import Source


class NamedTypes:
    __slots__ = ("_source", "_waiting", "_holders", "_reaching", "_search")

    def __init__(self, source: Source) -> None:
        self._source = source
        self._waiting: list[TypeDefinition] = []
        self._holders: dict[str, list[TypeDefinition]] = {}
        self._reaching: dict[str, TypeDefinition] = {}
        self._search: TypeSearch | None = None

    def add(self, definition: TypeDefinition) -> None:
        """A new struct gets its body later, so it is looked at only when there is a question."""
        self._waiting.append(definition)

    def body_text(self, definition: TypeDefinition) -> str:
        text, type = self._source.text, definition.type
        if definition.changed:
            is_struct = isinstance(type, StructType) and type.text == definition.ref
            return " ".join([each.text for each in type.parts]) if is_struct else type.text
        # Past the quotes of a name, or else past its sigil, after which the rest names nothing.
        start = definition.start
        return text[text.index('"', start + 2) + 1 if text[start + 1] == '"' else start + 1 : definition.end]

    def reaching_vectors(self) -> dict[str, TypeDefinition]:
        """By reference, those that may lead to a vector, through members or typed pointers."""
        if not self._waiting:
            return self._reaching
        texts = {each: self.body_text(each) for each in self._waiting}
        found = [each for each, text in texts.items() if find_vector(text, 0, len(text)) >= 0]
        if not (found or self._reaching) and len(texts) > 1:
            # Most modules have none, and a later type cannot make an earlier one reach.
            self._waiting = []
            return self._reaching
        self._waiting = []
        for each, text in texts.items():
            for inner in references("%", text, 0, len(text)):
                self._holders.setdefault(inner, []).append(each)
                found += [each] if inner in self._reaching else []
        for each in found:
            if each.ref not in self._reaching:
                self._reaching[each.ref] = each
                found += self._holders.pop(each.ref, ())
                # Only the input's types can be named in the input.
                self._search = self._search if each.start < 0 else None
        return self._reaching

    def is_reaching_named_in(self, text: str) -> bool:
        reaching = self.reaching_vectors() if "%" in text else None
        return (
            reaching is not None
            and bool(reaching)
            and any(ref in reaching for ref in references("%", text, 0, len(text)))
        )

    def is_reaching_named_in_input(self, start: int, end: int) -> bool:
        reaching = self.reaching_vectors()
        if not reaching:
            return False
        self._search = self._search or TypeSearch(reaching)
        return self._search.may_find(self._source.text, start, end)

    def unused(
        self,
        module: Module,
        candidates: Sequence[TypeDefinition],
        texts_of: Callable[[Entity], Iterable[str]],
    ) -> list[TypeDefinition]:
        """Those that nothing names but others of them."""
        by_ref = {each.ref: each for each in candidates}
        search = TypeSearch(by_ref)
        for entity in module.listed_entities():
            if entity.removed or by_ref.get(entity.ref) is entity or not search.refs:
                continue
            texts = list(texts_of(entity))
            found = [ref for text in texts for ref in search.find(text, 0, len(text))]
            if found and isinstance(entity, Function) and _may_be_locals(entity, found, "".join(texts)):
                text = _without_locals(entity)
                found = search.find(text, 0, len(text))
            for ref in found:
                if ref in search.refs:
                    search.refs.remove(ref)
                    text = self.body_text(by_ref[ref])
                    found += search.find(text, 0, len(text))
        return [each for each in candidates if each.ref in search.refs]


def _may_be_locals(function: Function, refs: list[str], text: str) -> bool:
    """A type alias lives only in the text, so its name is always taken for a use."""
    if function.is_declaration or any(function.module.types[ref].text != ref for ref in refs):
        return False
    if any(each.ref in refs for each in function.arguments):
        return True
    if not any(_may_define(text, ref) for ref in set(refs)):
        return False
    return not {each.ref for each in (*function.blocks, *function.instructions)}.isdisjoint(refs)


def _may_define(text: str, ref: str) -> bool:
    """Whether a body may have a value or a block of this name. That is rare, and reading it is slow."""
    at = text.find(ref)
    if at < 0 or ref[1:].isdecimal() or f"{ref[1:]}:" in text:
        return True
    while at >= 0:
        if text.startswith("=", after_spaces(text, at + len(ref), len(text))):
            return True
        at = text.find(ref, at + 1)
    return False


def _without_locals(function: Function) -> str:
    signature = function.signature
    pieces = [signature.type.text, *[f"{each.type} {each.ref}" for _, each in signature.constants]]
    pieces += [str(argument.attributes) for argument in signature.arguments]
    for instruction in function.instructions:
        form = instruction.form
        pieces += [
            form.skeleton,
            instruction.attached,
            *[str(each) for each in (form.type, form.element, *form.operand_types)],
        ]
        pieces += (
            [str(each) for each in form.call.argument_attributes] + [form.call.type.text] if form.call else []
        )
        pieces += [value.ref for value in instruction.inputs if isinstance(value, Constant)]
    return "\n".join(pieces)
