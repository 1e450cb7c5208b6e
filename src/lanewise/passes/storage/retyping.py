"""Give variables, allocas, GEPs and typed pointers the stand-in types, and retire the old named types."""

from __future__ import annotations

from ...analysis.vector_uses import Reach
from ...ir import Function, GlobalVariable, TypeDefinition
from ...ir.symbol_uses import keys_of, uses_in
from ...splitting.stand_ins import StandIns, added_stand_ins
from .bodies import retype_body
from .constants import ConstantRetyper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Instruction
    from ...ir.globals import VariableDefinition
    from ..context import Context

_SHADER_TRIPLES = ("spir", "dxil")
# LLVM aligns a variable of more than this many bytes to this many, unless it is told otherwise.
_LARGE = 16


class Retyping:
    """Making one chooses the variables. They change last, so that each function is read as it was written."""

    __slots__ = ("_context", "_constants", "_variables")

    def __init__(self, context: Context) -> None:
        self._context = context
        self._constants = ConstantRetyper(context.module, StandIns(context.module, context.keep))
        self._variables = [each for each in context.module.variables if context.keep.may_concern(each)]
        stand_ins = self._constants.stand_ins
        for variable in self._variables:
            type = variable.definition.type
            if stand_ins.changes(type) or not context.keep.keeps_type(type):
                obstacle = (
                    _obstacle(variable, self._constants)
                    if stand_ins.changes(type)
                    else stand_ins.obstacle(type)
                )
                if (
                    not obstacle
                    and context.module.dialect.typed_pointers
                    and self._is_spelled_for_good(variable)
                ):
                    obstacle = "its type is spelled in metadata or in a function that stays"
                if obstacle:
                    context.leave(variable, obstacle)
                else:
                    self._constants.variables[variable.ref] = stand_ins.of(type)

    def _is_spelled_for_good(self, variable: GlobalVariable) -> bool:
        context, keys = self._context, keys_of(variable)
        for entity in context.module.entities_naming(variable):
            if not isinstance(entity, GlobalVariable):
                may_change = isinstance(entity, Function) and context.may_change(entity)
                uses = [use for use in uses_in(entity, keys, in_body=not may_change) if not use.in_assembly]
                if uses:
                    return True
        return False

    def retype_function(self, function: Function, found: list[Instruction]) -> None:
        retype_body(self._context, self._constants, function, found)

    def finish(self) -> None:
        context, module = self._context, self._context.module
        for variable in self._variables:
            _retype_variable(self._constants, variable)
        context.count("variables retyped", len(self._constants.variables))
        unwanted, added = (
            Reach(lambda vector: not context.keep.keeps_type(vector), lambda _: True),
            added_stand_ins(module),
        )
        old = [each for each in context.keep.concerned_types(module) if unwanted.leads(each.type)]
        new = [e for e in module.listed_entities() if isinstance(e, TypeDefinition) and e.type in added]
        module.remove_unused_types(list(dict.fromkeys([each for each in (*old, *new) if not each.removed])))


def _obstacle(variable: GlobalVariable, constants: ConstantRetyper) -> str:
    definition, triple = variable.definition, variable.module.triple
    value = definition.initializer
    # The linker joins `appending` arrays only if their elements have one type.
    is_special = variable.name.startswith(("llvm.", "__spirv_")) or "appending" in definition.qualifiers
    if is_special or (not value and triple.startswith(_SHADER_TRIPLES)):
        return "the variable's type is part of an interface"
    if value is not None and not constants.has_stand_in(value):
        return "only the linker knows the lanes of its initializer"
    return ""


def _retype_variable(constants: ConstantRetyper, variable: GlobalVariable) -> None:
    old, dialect = variable.definition, variable.module.dialect
    type = constants.variables.get(variable.ref, old.type)
    value, align = old.initializer, old.align
    is_alias = old.kind in ("alias", "ifunc")
    if value is not None:
        wanted = (
            value.type if type is old.type else dialect.pointer_like(value.type, type) if is_alias else type
        )
        value = constants.convert(value, wanted)
    if type is not old.type and not align and not is_alias:
        align = _implied_align(constants.stand_ins.layout, old)
    if type is not old.type or value is not old.initializer:
        variable.redefine(old.changed(type=type, initializer=value, align=align))


def _implied_align(layout: DataLayout, definition: VariableDefinition) -> int:
    """What LLVM assumes. Of a variable that another module may define, that is only the ABI's minimum."""
    type = definition.type
    replaceable = ("weak", "linkonce", "common", "available_externally")
    if definition.initializer is None or any(word.startswith(replaceable) for word in definition.qualifiers):
        return layout.align(type)
    return max(layout.preferred_align(type), _LARGE if layout.bits(type) > 8 * _LARGE else 1)
