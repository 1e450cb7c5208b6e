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
    search, definitions = NameSearch("%", retired), type_definitions(module, contents)
    functions = {function.start: function for function in module.functions}
    removed = {function.start for function in module.removed}

    def named_in(piece: str) -> list[str]:
        return search.find(piece, 0, len(piece))

    used = [name for ref, body in definitions.items() if ref not in retired for name in named_in(body)]
    for entity in contents.entities:
        start, body = entity.start, entity.body_start
        if entity.kind == "define":
            head = rewritten.get(start) or text[start:body]
            code = distinct_text(functions[start]) if body in rewritten else text[body : entity.end]
            found = named_in(head) + named_in(code)
            if found and _may_be_locals(functions[start], found):
                found = named_in(_without_locals(functions[start]))
            used += found
        elif entity.kind not in ("%", "lines") and start not in removed:
            used += named_in(rewritten.get(start) or text[start : entity.end])
    for symbol in module.symbols.values():
        if symbol.start < 0 and isinstance(symbol, Function):
            used += named_in(symbol.type.text)
    unused = set(retired)
    while used:
        ref = used.pop()
        if ref in unused:
            unused.remove(ref)
            used += named_in(definitions.get(ref, ""))
    return unused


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
