"""Calls, and the accesses that the world sees.

The n-th event of an execution gets the n-th answer of an unknown world: a result, new memory, and whether
it comes back. That is sound because the proof shows both sides to make the same events in the same order.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..ir import (
    DOUBLE,
    FLOAT,
    Constant,
    Expression,
    Function,
    Instruction,
    Module,
    Symbol,
    Type,
    function_type,
)
from ..ir.types import METADATA
from . import contents, markings, operations, signatures
from .bits import and_, is_zero, not_, or_
from .escapes import is_volatile_transfer
from .intrinsics import Call, meaning_of
from .lanes import Lanes
from .machine import EVENTS, RUNNING
from .memory import PUBLIC, Memory, space_of
from .run import Touch
from .terms import FALSE, INEXACT, TRUE, Term, Undecided, apply, const, unknown

_CONVENTION = r"\w*cc|cc ?\d+|(spir|ptx|amdgpu|aarch64|intel_ocl|riscv)_.*"
_BEFORE_RESULT = re.compile(
    r"private|internal|available_externally|(linkonce|weak)(_odr)?|common|extern(al|_weak)|dso_\w+|default|"
    rf"hidden|protected|dll(im|ex)port|{_CONVENTION}"
)
_EXACT_MATH = re.compile(r"(fabs|floor|ceil|trunc|round|roundeven|rint|nearbyint|fmin|fmax|copysign)(f?)")
_NEVER_TRAP = ("llvm.x86.", "llvm.aarch64.neon.", "llvm.arm.neon.")
_LIMITS_EFFECTS = frozenset(
    "memory readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly".split()
)
# Passes put these on calls of intrinsics, for which they hold anyway.
_ROUTINE = frozenset(("nounwind", "nofree", "nocallback", "norecurse", "mustprogress"))
# Functions of the C and C++ libraries, which an optimiser may know better than their declarations say.
_LIBRARY = re.compile(
    r"_*(mem|str|stp|wcs|bcmp|bcopy|bzero|f?put|f?write|v?[fs]?n?printf|[mc]alloc|realloc|aligned_alloc|free$|"
    r"Z[nd][wal]|rust_|cxa_|is(digit|ascii)|toascii|ato[il]|ffs|fls|l*abs|exit$|(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|"
    r"log(2|10|1p|b)?|pow|sqrt|cbrt|[cf]abs|floor|ceil|trunc|l*round|l*rint|nearbyint|fm(in|ax|od|a)|copysign|"
    r"ldexp|erf|hypot)[fl]?$)"
)


def is_wrapped(instruction: Instruction, index: int) -> bool:
    """Whether an operand of a call is metadata, and so no use of a value."""
    call = instruction.form.call
    attributes = call.argument_attributes[index - 1 : index] if call and index else ()
    return instruction.operands[index].type is METADATA or attributes == (("metadata",),)


def names_callee(instruction: Instruction) -> bool:
    """Whether the callee is an intrinsic or inline assembly, which has no address."""
    callee = instruction.operands[0]
    if isinstance(callee, Symbol):
        return instruction.callee.startswith("llvm.")
    return isinstance(callee, Constant) and callee.ref.startswith("asm")


def call(memory: Memory, instruction: Instruction, operands: list[Lanes]) -> tuple[Lanes, Term]:
    """The result of a `call` or an `invoke`, and whether it unwinds."""
    machine, form, name = memory.machine, instruction.form, instruction.callee
    site = form.call
    assert site is not None
    operations.check_flags(form)
    meaning = None if site.bundles or form.opcode != "call" else meaning_of(name)
    builtin = _builtin(instruction)
    meaning = meaning_of(f"llvm.{builtin}") if builtin else meaning
    if name.startswith("llvm.mem") and is_volatile_transfer(instruction):
        meaning = None
    declared = machine.module.function(name) if name and meaning is None else None
    lists = [list(each) for each in site.argument_attributes]
    of_result = list(site.result_attributes)
    if declared and declared.type is site.type:
        for own, parameter in zip(lists, declared.arguments, strict=False):
            own += parameter.attributes
        of_result += result_attributes(declared)
    types = form.operand_types[1 : 1 + len(lists)]
    for at, attributes in enumerate(lists, 1):
        if operands[at]:
            operands[at] = markings.constrain(
                memory, operands[at], types[at - 1], attributes, f"argument {at}"
            )
    if meaning is not None:
        promised, labels = _site_promises(instruction), memory.labels
        memory.labels = [*labels, *promised]
        try:
            details = Call(memory, instruction, operands[1:])
            details.name = builtin or details.name
            result = meaning(details)
        except NotImplementedError:
            meaning, memory.labels = None, labels
        except (LookupError, TypeError, ValueError):
            raise Undecided(f"@{name} does not have the signature of that intrinsic") from None
        else:
            machine.run.promises.update(f"{each} on a call of an intrinsic" for each in promised)
    unwinds = FALSE
    if meaning is None:
        result, unwinds = _unknown_call(memory, instruction, operands, declared, [of_result, *lists])
    outer = machine.state[RUNNING][0].bits
    # What is said of the result holds only if there is one.
    machine.set_state(RUNNING, and_(outer, not_(unwinds)))
    if meaning is None:
        result = operations.with_fast_math(memory, form, result)
    result = markings.constrain(memory, result, form.type, of_result, "the result")
    result = markings.constrain_by_metadata(memory, result, instruction)
    if form.opcode == "invoke":
        machine.set_state(RUNNING, outer)
    return result, unwinds


def _site_promises(call: Instruction) -> list[str]:
    """Those that the call makes and its callee's declaration does not."""
    module, site = call.function.module, call.form.call
    assert site is not None
    declared = module.function(call.callee) if call.callee else None
    known = _ROUTINE.union(declared.attributes if declared else ())
    found = [
        each for each in markings.promises(module.resolve_attributes(site.attributes)) if each not in known
    ]
    lists = enumerate([site.result_attributes, *site.argument_attributes])
    return found + [f"{each} at {at}" for at, own in lists for each in markings.promises(own)]


def passing(module: Module, type: Type, attributes: Sequence[str]) -> object:
    """How a value gets from a caller to its callee, or back."""
    distinct = sorted(set(attributes))
    is_copied = any(each.startswith("byval") for each in distinct)
    aligns = [each for each in distinct if is_copied and markings.name_of(each) == "align"]
    return signatures.flat(type), markings.abi(distinct), signatures.pointees(module, type, distinct), *aligns


def _builtin(call: Instruction) -> str:
    """The intrinsic that LLVM takes a call of the C library for, of those that never set `errno`."""
    found, site = _EXACT_MATH.fullmatch(call.callee), call.form.call
    declared = call.function.module.function(call.callee) if found else None
    if not (found and site and declared and declared.is_declaration) or call.opcode != "call" or site.bundles:
        return ""
    name, type = found[1], FLOAT if found[2] else DOUBLE
    attributes = call.function.module.resolve_attributes(site.attributes) + declared.attributes
    if any(re.match('"?(no-?builtin|strictfp)', each) for each in attributes + call.function.attributes):
        return ""
    fits = site.type is function_type(type, [type] * (2 if name in ("fmin", "fmax", "copysign") else 1))
    return {"fmin": "minnum", "fmax": "maxnum"}.get(name, name) * fits


def result_attributes(function: Function) -> list[str]:
    return [word for word in function.signature.prefix if not _BEFORE_RESULT.fullmatch(word)]


def convention(function: Function) -> list[str]:
    return [word for word in function.signature.prefix if re.fullmatch(_CONVENTION, word) and word != "ccc"]


def _unknown_call(
    memory: Memory,
    instruction: Instruction,
    operands: list[Lanes],
    declared: Function | None,
    lists: list[list[str]],
) -> tuple[Lanes, Term]:
    machine, form, name = memory.machine, instruction.form, instruction.callee
    site = form.call
    assert site is not None
    attributes = machine.module.resolve_attributes(site.attributes) + (
        declared.attributes if declared else ()
    )
    if "returns_twice" in attributes:
        raise Undecided("a call that returns twice is not modelled")
    callee = instruction.operands[0]
    label: list[object] = [
        callee.ref if names_callee(instruction) else "",
        site.convention.removeprefix("ccc"),
        site.bundles,
    ]
    label += [_spell_metadata(instruction, at) for at in range(len(operands)) if is_wrapped(instruction, at)]
    types = (form.type, *form.operand_types[1 : len(lists)])
    hidden = _hides_memory(memory, operands[1:], lists[1:], attributes)
    if name and signatures.is_regrouped(name, machine.world.modules):
        lists = signatures.attributes_by_lane(machine.module, machine.shapes, types, lists)
        label += [markings.abi(set(each)) for each in lists]
    else:
        label += [passing(machine.module, *each) for each in zip(types, lists, strict=True)]
        label.append(len(site.type.parameters) if site.type.variadic else None)
    label += [tuple(map(machine.shapes.width, machine.shapes.scalars(form.type))), "musttail" in form.flags]
    if operands[0]:
        operands[0] = [machine.defined(operands[0][0], "the callee")]
        if not (name or machine.null_is_valid or space_of(form.operand_types[0])):
            machine.undefined_if(is_zero(operands[0][0].bits), "the callee is null")
    arguments = [lane for each in operands for lane in each]
    promised = {f"{each} at {at}" for at, own in enumerate(lists) for each in markings.promises(own)}
    # LLVM gives an intrinsic its attributes, whatever the text says.
    is_intrinsic = name.startswith("llvm.")
    promised.update(() if is_intrinsic else markings.promises(attributes))
    if "tail" in form.flags and _shares_stack(memory):
        promised.add("tail")
    if _LIBRARY.match(name) and "nobuiltin" not in attributes:
        promised.add("the meaning of a library function")
    if declared and not _fits(instruction, declared):
        promised.add("a callee of another type or calling convention")
        machine.doubt(f"a call that does not fit the declaration of @{name} is not modelled")
    own_promises = [*_site_promises(instruction), *memory.labels]
    if is_intrinsic:
        promised, attributes = set(own_promises), machine.world.intrinsic_attributes(name) + attributes
    promised.update(memory.labels)
    what = f"@{name}" if name else "inline assembly" if names_callee(instruction) else "an indirect call"
    reads = None if callee.ref.startswith("asm sideeffect") else _only_reads(attributes, is_intrinsic)
    if reads is not None and form.opcode == "call" and not site.bundles:
        machine.run.promises.update(f"{each} on a call of {what}" for each in promised)
        terms = [term for lane in arguments for term in lane if term is not None]
        terms += [contents.digest(memory.regions[PUBLIC]), machine.state[EVENTS][0].bits] * reads
        identity = f"{what} ({label})"
        for promise in own_promises:
            # Such a call is no event, so its operands tell which one made the promise.
            which = apply(f"call of {identity}", 64, *terms)
            machine.run.touches.append(Touch(promise, machine.guard, which, const(64, 1), instruction))
        if "speculatable" not in attributes and (reads or not name.startswith(_NEVER_TRAP)):
            machine.undefined_if(unknown(f"{identity} (traps)", 1, *terms), f"{what} may trap")
        return machine.world.outside_value(f"?{identity}", form.type, *terms, taint=INEXACT), FALSE
    is_known = is_intrinsic or (declared and not declared.is_declaration) or _LIBRARY.match(name)
    if (
        is_known
        or isinstance(callee, Expression)
        or any(markings.name_of(a) in _LIMITS_EFFECTS for a in attributes)
    ):
        machine.doubt(f"what {what} does is not modelled")
    machine.doubt(f"which memory {what} can reach is not modelled", hidden)
    for each in (attributes, *lists):
        markings.doubt_promises(memory, each)
    if "noalias" in lists[0]:
        machine.doubt("a noalias result is not modelled")
    index = machine.event(tuple(label), arguments, memory.regions[PUBLIC], frozenset(promised))
    memory.forget(PUBLIC, "memory after event", index)
    stops, unwinds = apply("never returns", 1, index), apply("unwinds", 1, index)
    own = machine.function.attributes if form.opcode == "call" else ()
    broken = [stops] * ("willreturn" in attributes + machine.function.attributes)
    broken += [unwinds] * ("nounwind" in attributes + own) + [not_(or_(stops, unwinds))] * (
        "noreturn" in attributes
    )
    machine.doubt("willreturn, noreturn and nounwind are not modelled", or_(*broken))
    machine.set_state(RUNNING, and_(machine.state[RUNNING][0].bits, not_(stops)))
    return machine.world.outside_value("result of event", form.type, index), unwinds


def _fits(call: Instruction, declared: Function) -> bool:
    site = call.form.call
    assert site is not None
    return declared.type is site.type and "".join(convention(declared)) == site.convention.removeprefix("ccc")


def _shares_stack(memory: Memory) -> bool:
    """Whether a callee could get at the function's own frame."""
    machine = memory.machine
    copies = (
        each.startswith("byval") for argument in machine.function.arguments for each in argument.attributes
    )
    return any(copies) or bool(machine.world.shared_allocas)


def _hides_memory(
    memory: Memory, arguments: list[Lanes], lists: list[list[str]], attributes: tuple[str, ...]
) -> Term:
    """Whether an optimiser may know some memory to be out of a callee's reach, which the model does not."""
    machine = memory.machine
    for lanes, own in zip(arguments, lists, strict=False):
        for lane in () if markings.promises(own) else lanes:
            if lane.origin and lane.origin.value >= 0:
                machine.set_state(("passed", lane.origin), TRUE)
    names = set(map(markings.name_of, machine.function.attributes))
    if (
        machine.world.unaliased
        or not names.isdisjoint(_LIMITS_EFFECTS)
        or "nocallback" in attributes
        or any(each.startswith("initializes") for own in lists for each in own)
    ):
        return TRUE
    kept = [each for each in machine.world.shared_allocas if ("passed", each.origin) not in machine.state]
    return or_(*map(memory.alive, kept))


def _spell_metadata(instruction: Instruction, at: int) -> str:
    operand = instruction.operands[at]
    if operand.type is not METADATA:
        raise Undecided("a value passed as metadata is not modelled")
    return markings.spell_node(instruction.function.module, operand.ref)


def _only_reads(attributes: tuple[str, ...], is_intrinsic: bool) -> bool | None:
    """For a call that only gives a result, whether it reads memory; None for any other."""
    returns = "nounwind" in attributes and (is_intrinsic or "willreturn" in attributes)
    if not returns or "convergent" in attributes or "noreturn" in attributes:
        return None
    if "readnone" in attributes or "memory(none)" in attributes:
        return False
    reads = any(re.fullmatch(r"readonly|memory\((argmem: ?)?read\)", each) for each in attributes)
    return True if reads and "inaccessiblememonly" not in attributes else None


def special_access(memory: Memory, instruction: Instruction, operands: list[Lanes]) -> Lanes:
    """A volatile or atomic access, or a fence."""
    machine, form = memory.machine, instruction.form
    opcode, is_atomic = form.opcode, form.opcode not in ("load", "store") or form.flags != ("volatile",)
    align, manner = form.align, ""
    if opcode != "fence":
        at = int(opcode == "store")
        type = form.type if opcode == "load" else form.operand_types[1 - at]
        space, layout = space_of(form.operand_types[at]), machine.shapes.layout
        size = layout.store_size(type)
        is_aggregate = bool(type.parts and not type.lanes)
        manner = type.text if opcode == "atomicrmw" and type.scalar.bits else "by members" * is_aggregate
        align = align or (layout.align(type) if opcode in ("load", "store") else size)
        operands[at] = [machine.defined(operands[at][0], "the address")]
        (pointer,) = operands[at]
        private = [place.region != PUBLIC for place in memory.places(pointer, space)]
        memory.is_volatile = "volatile" in form.flags
        if opcode == "store":
            memory.store(pointer, space, type, operands[0], align)
        elif not any(private):
            memory.access(pointer, space, size, align, opcode != "load")
        memory.is_volatile = False
        if any(private):
            if not all(private):
                raise Undecided("a volatile access that may be to an alloca or not is not modelled")
            # Where an alloca lies is the compiler's choice, and nothing else writes to it.
            machine.event((opcode, size, "alloca"), operands[0] if at else [], None)
            return [] if at else memory.load(pointer, space, type, align)
    widths = tuple(map(machine.shapes.width, machine.shapes.scalars(form.type)))
    label = (opcode, form.flags, form.predicate, widths, manner)
    arguments = [lane for each in operands for lane in each]
    index = machine.event(label, arguments, memory.regions[PUBLIC] if is_atomic else None)
    if opcode == "store" and "volatile" in form.flags:
        # The LangRef lets a volatile store, alone among accesses, end the execution.
        stops = apply("never returns", 1, index)
        if "willreturn" in machine.function.attributes:
            machine.doubt("willreturn is not modelled", stops)
        machine.set_state(RUNNING, and_(machine.state[RUNNING][0].bits, not_(stops)))
    if is_atomic:
        machine.doubt("the ordering of atomic accesses is not modelled")
        memory.forget(PUBLIC, "memory after event", index)
    return machine.world.outside_value("result of event", form.type, index)
