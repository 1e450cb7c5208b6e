"""Tell which of a module's retired types its output no longer names."""

from __future__ import annotations

from ..ir import Constant, Function
from .mentions import NameSearch, type_definitions
from .printer import distinct_text
from .spelling import spell_form

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Module
    from .contents import Contents


def unused_types(module: Module, contents: Contents, rewritten: dict[int, str]) -> set[str]:
    """`rewritten` has the new text of headers, bodies and variables, by where the old text starts."""
    retired, text = module.retired_types, contents.source.text
    definitions = type_definitions(module, contents)
    functions = {function.start: function for function in module.functions}
    removed = {function.start for function in module.removed}
    unused = _Unused(retired, definitions)
    for ref, body in definitions.items():
        if ref not in retired:
            unused.drop(unused.named_in(body))
    for entity in contents.entities:
        start, body_start = entity.start, entity.body_start
        if entity.kind == "define" and unused.refs:
            function = functions[start]
            code = distinct_text(function) if body_start in rewritten else text[body_start : entity.end]
            found = unused.named_in(rewritten.get(start) or text[start:body_start]) + unused.named_in(code)
            if found and _may_be_locals(function, found):
                found = unused.named_in(_without_locals(function))
            unused.drop(found)
        elif entity.kind not in ("%", "lines", "define") and start not in removed:
            unused.drop(unused.named_in(rewritten.get(start) or text[start : entity.end]))
    for symbol in module.symbols.values():
        if symbol.start < 0 and isinstance(symbol, Function):
            unused.drop(unused.named_in(symbol.type.text))
    return unused.refs


class _Unused:
    """The types that no text has named so far. Only those are looked for."""

    __slots__ = ("refs", "_definitions", "_search")

    def __init__(self, refs: set[str], definitions: dict[str, str]) -> None:
        self.refs = set(refs)
        self._definitions = definitions
        self._search = NameSearch("%", self.refs)

    def named_in(self, text: str) -> list[str]:
        return self._search.find(text, 0, len(text)) if "%" in text else []

    def drop(self, named: list[str]) -> None:
        """These are used, and so is all that their definitions name."""
        for ref in named:
            if ref in self.refs:
                self.refs.remove(ref)
                self._search.forget(ref)
                named += self.named_in(self._definitions.get(ref, ""))


def _may_be_locals(function: Function, refs: list[str]) -> bool:
    """A type alias lives only in the text, so its name is always taken for a use."""
    if any(function.module.types[ref].text != ref for ref in refs):
        return False
    names = {each.ref for each in (*function.arguments, *function.blocks, *function.instructions)}
    return not names.isdisjoint(refs)


def _without_locals(function: Function) -> str:
    signature = function.signature
    pieces = [signature.type.text, *signature.attributes]
    pieces += [attribute for argument in signature.arguments for attribute in argument.attributes]
    for instruction in function.instructions:
        form = instruction.form
        pieces.append(form.skeleton or spell_form(form))
        pieces += [value.ref for value in instruction.inputs if isinstance(value, Constant)]
        pieces.append(instruction.attached)
    return "\n".join(pieces)
