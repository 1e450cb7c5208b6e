"""Give variables, allocas, GEPs and typed pointers the stand-in types, and retire the old named types."""

from __future__ import annotations

from ...ir.module import VariableDefinition
from ..sightings import Reach
from .bodies import retype_body
from .constants import Constants
from .stand_ins import StandIns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import DataLayout, Function, GlobalVariable, Instruction
    from ..context import Context
    from ..sightings import Sightings

_SHADER_TRIPLES = ("spir", "dxil")
# LLVM aligns a variable of more than this many bytes to this many, unless it is told otherwise.
_LARGE = 16


def retype_module(
    context: Context,
    sightings: Sightings,
    variables: list[GlobalVariable],
    bodies: dict[Function, list[Instruction]],
) -> None:
    module = context.module
    constants = Constants(module, StandIns(context))
    editable = {function: found for function, found in bodies.items() if context.may_change(function)}
    _choose_variables(context, constants, variables, set(bodies) - set(editable))
    for variable in variables:
        _retype_variable(constants, variable)
    context.count("variables retyped", len(constants.variables))
    for function, found in editable.items():
        context.function = function
        retype_body(context, constants, function, found)
    unwanted = Reach(lambda vector: not context.keep.keeps_type(vector), lambda _: True)
    module.retired_types.update([ref for ref in sightings.named if unwanted.leads(module.types[ref])])
    module.retired_types.update([new.text for new in module.stand_ins.values()])


def _choose_variables(
    context: Context, constants: Constants, variables: list[GlobalVariable], fixed: set[Function]
) -> None:
    """`fixed` are the functions that must not be edited."""
    module, stand_ins, chosen = context.module, constants.stand_ins, []
    for variable in variables:
        type = variable.definition.type
        if stand_ins.changes(type) or not context.keep.keeps_type(type):
            obstacle = _obstacle(variable, constants) if stand_ins.changes(type) else stand_ins.obstacle(type)
            if obstacle:
                context.leave(variable, obstacle)
            else:
                chosen.append(variable)
    is_spelled = module.dialect.typed_pointers and chosen
    mentions = module.decoder.source_mentions([each.ref for each in chosen]) if is_spelled else {}
    for variable in chosen:
        if any(place is None or place in fixed for place in mentions.get(variable.ref, ())):
            context.leave(variable, "its type is spelled in metadata or in a function that stays")
        else:
            constants.variables[variable.ref] = stand_ins.of(variable.definition.type)


def _obstacle(variable: GlobalVariable, constants: Constants) -> str:
    definition, triple = variable.definition, variable.module.triple
    value = definition.initializer
    # The linker joins `appending` arrays only if their elements have one type.
    is_special = variable.name.startswith(("llvm.", "__spirv_")) or "appending" in definition.prefix
    if is_special or (not value and triple.startswith(_SHADER_TRIPLES)):
        return "the variable's type is part of an interface"
    if value is not None and not constants.has_stand_in(value):
        return "only the linker knows the lanes of its initializer"
    return ""


def _retype_variable(constants: Constants, variable: GlobalVariable) -> None:
    old, dialect = variable.definition, variable.module.dialect
    type = constants.variables.get(variable.ref, old.type)
    value, suffix, align = old.initializer, old.suffix, old.align
    is_alias = old.kind in ("alias", "ifunc")
    if value is not None:
        wanted = (
            value.type if type is old.type else dialect.pointer_like(value.type, type) if is_alias else type
        )
        value = constants.convert(value, wanted)
    if type is not old.type and not align and not is_alias:
        align = _implied_align(constants.stand_ins.layout, old)
        suffix = f", align {align}{suffix}"
    if type is not old.type or value is not old.initializer:
        variable.redefine(
            VariableDefinition(old.kind, old.prefix, type, value, suffix, old.address_space, align)
        )


def _implied_align(layout: DataLayout, definition: VariableDefinition) -> int:
    """What LLVM assumes. Of a variable that another module may define, that is only the ABI's minimum."""
    type = definition.type
    replaceable = ("weak", "linkonce", "common", "available_externally")
    if definition.initializer is None or any(word.startswith(replaceable) for word in definition.prefix):
        return layout.align(type)
    return max(layout.preferred_align(type), _LARGE if layout.bits(type) > 8 * _LARGE else 1)
