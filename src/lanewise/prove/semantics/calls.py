"""Calls: their attributes, and the choice between an intrinsic's meaning and an unknown callee."""

from __future__ import annotations

import re
from dataclasses import replace

from ...ir import DOUBLE, FLOAT, FloatType, Function, Instruction, function_type
from ...ir.opcodes import FAST_MATH_FLAGS
from ..limits import Undecided
from ..terms.bits import and_, not_
from ..terms.table import FALSE, SmtTerm
from . import operations
from .annotations import ALIAS_METADATA, IDLE_CONVENTION, RESULT, WHOLE, named
from .callees import MISFIT, callee_key, callee_of, fits
from .constraints import constrain, constraints_at
from .escapes import is_volatile_transfer
from .float_operations import excluded
from .header_claims import HeaderClaims
from .intrinsics import IntrinsicCall, Meaning, meaning_of
from .lanes import Lanes
from .machine import RUNNING, Machine
from .unknown_calls import UnknownCall

_EXACT_MATH = re.compile(r"(fabs|floor|ceil|trunc|round|roundeven|rint|nearbyint|fmin|fmax|copysign)(f?)")
# These are true of every call that has a meaning here.
_ROUTINE = ("nounwind", "nofree", "nocallback", "norecurse", "mustprogress", "willreturn", "nosync")


def call(claims: HeaderClaims, instruction: Instruction, operands: list[Lanes]) -> tuple[Lanes, SmtTerm]:
    """The result of a `call` or an `invoke`, and whether it unwinds."""
    memory, machine, form, name = claims.memory, claims.machine, instruction.form, instruction.callee
    assert form.call is not None
    operations.check_flags(form)
    declared = callee_of(instruction)
    builtin = _builtin(machine, instruction, declared)
    meaning = _meaning(instruction, f"llvm.{builtin}" if builtin else name)
    # LLVM gives an intrinsic that it knows its own attributes, whatever the declaration says.
    if builtin or not meaning:
        _inherit(machine, instruction)
    for at, type in enumerate(form.operand_types[1 : 1 + len(form.call.argument_attributes)], 1):
        if operands[at]:
            constraints = machine.model(constraints_at(machine.annotations, at))
            operands[at] = constrain(memory, operands[at], type, constraints, f"argument {at}")
    result = (
        _known_call(meaning, IntrinsicCall(memory, instruction, operands[1:], builtin)) if meaning else None
    )
    unwinds, outer = FALSE, None
    if result is None:
        if meaning and not builtin:
            _inherit(machine, instruction)
        result, unwinds = UnknownCall(claims, instruction, operands).run()
        # What is said of the result holds only if there is one.
        outer = machine.state[RUNNING][0].bits
        machine.set_state(RUNNING, and_(outer, not_(unwinds)))
        result = operations.with_fast_math(memory, form, result)
    _doubt_fast_math(machine, instruction, [result, *operands[1:]])
    constraints = machine.model(constraints_at(machine.annotations, RESULT))
    result = constrain(memory, result, form.type, constraints, "the result")
    if outer and form.opcode == "invoke":
        machine.set_state(RUNNING, outer)
    return result, unwinds


def _meaning(call: Instruction, name: str) -> Meaning | None:
    assert call.form.call is not None
    is_volatile = name.startswith("llvm.mem") and is_volatile_transfer(call)
    has_bundles = call.form.call.bundles and name != "llvm.assume"
    return None if has_bundles or call.opcode != "call" or is_volatile else meaning_of(name)


def _builtin(machine: Machine, call: Instruction, declared: Function | None) -> str:
    """The intrinsic that LLVM takes a call of the C library for, of those that never set `errno`."""
    found = _EXACT_MATH.fullmatch(call.callee)
    if not (found and declared and declared.is_declaration and fits(machine.reader, call, declared)):
        return ""
    around = machine.annotations + machine.reader.of_function(declared) + machine.header
    if any(re.match('"?(no-?builtin|strictfp)', each.name) for each in around):
        return ""
    if named(machine.reader.of_function(declared), "linkage"):
        return ""
    name, type = found[1], FLOAT if found[2] else DOUBLE
    is_it = declared.type is function_type(type, [type] * (2 if name in ("fmin", "fmax", "copysign") else 1))
    return {"fmin": "minnum", "fmax": "maxnum"}.get(name, name) * is_it


def _inherit(machine: Machine, call: Instruction) -> None:
    """Add what the callee says of every call. The rest of its header is compared with the module."""
    callees, is_intrinsic = machine.world.callees, call.callee.startswith("llvm.")
    inherited = [
        each
        for each in callees.header(call) + callees.proved_of(callee_key(call))
        if each.position != WHOLE
        or is_intrinsic
        or each.name == MISFIT
        or (each.is_droppable and not each.name.endswith(("unnamed_addr", "personality")))
    ]
    machine.annotations, machine.inherited = machine.annotations + inherited, set(inherited)


def _known_call(meaning: Meaning, call: IntrinsicCall) -> Lanes | None:
    """None if the meaning does not cover this call."""
    machine, modelled = call.machine, set(call.machine.modelled)
    try:
        result = meaning(call)
    except NotImplementedError:
        machine.modelled = modelled
        return None
    except (LookupError, TypeError, ValueError):
        raise Undecided(f"@{call.instruction.callee} does not have the signature of that intrinsic") from None
    machine.model_named("notail", *_ROUTINE)
    if call.instruction.callee.startswith("llvm."):
        machine.annotations = [
            replace(each, name=IDLE_CONVENTION) if each.name == "cc" else each for each in machine.annotations
        ]
    if not any(each.may_be_in_frame for each in call.memory.accesses):
        machine.model_named("tail")
    if not call.memory.accesses:
        machine.model_named(*ALIAS_METADATA)
        if result:
            machine.model_named("memory")
    return result


def _doubt_fast_math(machine: Machine, call: Instruction, values: list[Lanes]) -> None:
    """Flags that no meaning has read may make poison of a NaN or an infinity that goes in or comes out."""
    flags = [
        each.name for each in named(machine.annotations, *FAST_MATH_FLAGS) if each not in machine.modelled
    ]
    types = (call.type, *call.form.operand_types[1:])
    for lanes, type in zip(values, types, strict=False) if flags else ():
        if isinstance(type.scalar, FloatType):
            is_excluded = excluded(flags, [lane.bits for lane in lanes], type.scalar)
            machine.doubt("fast-math flags on this call are not modelled", is_excluded)
