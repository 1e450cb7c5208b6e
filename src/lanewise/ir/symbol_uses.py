"""Where a module names each of its functions and variables. The index is made on first use."""

from __future__ import annotations

from .constants import Constant, Int
from .function import Function
from .opcodes import CALLS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Final

    from .entities import Entity
    from .globals import Global
    from .instructions import Instruction
    from .module import Module

IN_ASSEMBLY: Final = "$"
"""In place of `@`, this starts a word of assembly that may name a symbol."""


class SymbolUse:
    """One place that names a function or a variable.

    `entity` is the function, variable, node or `module asm` in which it stands, and `instruction` the
    instruction, if it is in one. `is_call` says that it is the callee there, and `in_assembly` that it is a
    word of assembly, which only may mean the symbol.
    """

    __slots__ = ("key", "entity", "instruction", "is_call", "in_assembly")

    def __init__(self, key: str, entity: Entity, instruction: Instruction | None, is_call: bool) -> None:
        self.key = key
        self.entity = entity
        self.instruction = instruction
        self.is_call = is_call
        self.in_assembly = key[0] == IN_ASSEMBLY

    def __repr__(self) -> str:
        return f"<use of {self.key} in {self.instruction or self.entity!r}>"


def keys_of(symbol: Global) -> list[str]:
    """How code and assembly name a symbol. A name may start with a byte that only turns mangling off."""
    return [symbol.ref, IN_ASSEMBLY + symbol.name.removeprefix("\x01")]


def uses_in(entity: Entity, keys: Container[str] | None = None, in_body: bool = True) -> list[SymbolUse]:
    """Of the symbols with these keys, or of all. With `in_body`, this reads a function's body."""
    syntax = entity.module.syntax
    found = [SymbolUse(key, entity, None, False) for key in syntax.symbols_outside_body(entity)]
    by_text: dict[str, list[str]] = {}
    for instruction in entity.instructions if in_body and isinstance(entity, Function) else ():
        # A callee is written before the arguments.
        is_callee = instruction.outline.callee != ""
        for text in _texts_with_symbols(instruction):
            if text not in by_text:
                by_text[text] = syntax.symbols_in(text)
            for key in by_text[text]:
                found.append(SymbolUse(key, entity, instruction, is_callee))
                is_callee = False
    return [each for each in found if keys is None or each.key in keys]


def _texts_with_symbols(instruction: Instruction) -> list[str]:
    outline = instruction.outline
    texts = [outline.skeleton] if outline.skeleton else [each.ref for _, each in outline.constants]
    if outline.opcode == "debug":
        texts.append(instruction.attached)
    for each in instruction.inputs:
        if isinstance(each, Constant) and not isinstance(each, Int):
            texts.append(each.ref)
    return [text for text in texts if "@" in text or (outline.opcode in CALLS and "asm" in text)]


class SymbolIndex:
    __slots__ = ("_module", "_entities", "_keys", "_stale")

    def __init__(self, module: Module) -> None:
        self._module = module
        self._entities: dict[str, dict[Entity, None]] = {}
        self._keys: dict[Entity, set[str]] = {}
        self._stale: dict[Entity, None] | None = None

    def mark_stale(self, entity: Entity) -> None:
        """It has been added, edited or removed."""
        if self._stale is not None:
            self._stale[entity] = None

    def entities_naming(self, symbol: Global) -> list[Entity]:
        """All that may. This reads no function."""
        if self._stale is None:
            self._stale = dict.fromkeys(self._module.listed_entities())
        while self._stale:
            stale, self._stale = self._stale, {}
            for entity in stale:
                self._refresh(entity)
        return list({each: None for key in keys_of(symbol) for each in self._entities.get(key, ())})

    def _refresh(self, entity: Entity) -> None:
        for key in self._keys.pop(entity, ()):
            del self._entities[key][entity]
        if entity.removed:
            return
        if isinstance(entity, Function) and entity.body_changed and entity.written is None:
            keys = {each.key for each in uses_in(entity)}
        else:
            keys = self._module.syntax.symbols_in_text_of(entity)
        entity.is_cached = True
        if keys:
            self._keys[entity] = keys
        for key in keys:
            self._entities.setdefault(key, {})[entity] = None
