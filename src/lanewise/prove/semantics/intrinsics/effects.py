"""Block copies, lifetime markers, assumptions and hints."""

from __future__ import annotations

from ...limits import Undecided
from ...terms import contents
from ...terms.bits import and_, is_zero, ne, not_, or_, sub, ult, zext
from ...terms.contents import SmtByte
from ...terms.provenance import no_provenance
from ...terms.table import SmtTerm, apply, const, unknown
from ..annotations import Annotation, named
from ..constraints import constrain
from ..lanes import Lanes, poison_mask
from ..machine import DECLARED_SCOPES
from ..memory import PUBLIC, PointerCase, space_of
from .table import IntrinsicCall, means

# Longer runs are one change to memory, not one for each byte.
_BYTEWISE = 128


def _length(call: IntrinsicCall) -> SmtTerm:
    if len(call.arguments) != 4:
        raise NotImplementedError
    return call.machine.defined(call.arguments[2][0], "the length").bits


def _block(call: IntrinsicCall, at: int, length: SmtTerm) -> list[PointerCase]:
    pointer, space = call.arguments[at][0], space_of(call.types[at])
    if length.width > pointer.bits.width:
        too_long = ne(zext(zext(length, pointer.bits.width), length.width), length)
        call.machine.undefined_if(too_long, "the length exceeds the address space")
    return call.memory.access(pointer, space, length, 1, at == 0, not_(is_zero(length)))


@means("memcpy memcpy.inline memmove")
def _copy(call: IntrinsicCall) -> Lanes:
    memory, length = call.memory, _length(call)
    sources, targets, size = _block(call, 1, length), _block(call, 0, length), zext(length, 64)
    for source in sources if call.name != "memmove" else ():
        for target in targets:
            if source.region == target.region:
                gap = sub(source.position, target.position)
                overlap = and_(not_(is_zero(gap)), or_(ult(gap, size), ult(sub(const(64, 0), gap), size)))
                call.machine.undefined_if(
                    and_(source.condition, target.condition, overlap), "the blocks overlap"
                )
    if 0 <= length.value <= _BYTEWISE:
        memory.write(targets, memory.read(sources, length.value, provenances=True))
        return []
    before = dict(memory.regions)
    for source in sources:
        if source.home and source.home.is_constant:
            call.machine.doubt(f"a long copy from {source.home.name} is not modelled")
        is_made_up = call.machine.side and source.region == PUBLIC and memory.may_hold_undef(source.home)
        if is_made_up and any(each.region != PUBLIC for each in targets):
            raise Undecided("it may copy undef from an alloca whose address escapes")
        stored = memory.visible(before.get(source.region, contents.blank()), source)
        if source.home:
            spoiled = contents.uniform(SmtByte(const(8, 0), const(8, -1), no_provenance()))
            stored = contents.replace(stored, not_(memory.alive(source.home)), spoiled)
        memory.copy(targets, size, stored, source.position, source.condition)
    return []


@means("memset memset.inline")
def _fill(call: IntrinsicCall) -> Lanes:
    length, (value,) = _length(call), call.arguments[1]
    targets, byte = _block(call, 0, length), SmtByte(value.bits, poison_mask(value), no_provenance())
    if 0 <= length.value <= _BYTEWISE:
        call.memory.write(targets, [byte] * length.value)
    else:
        call.memory.copy(targets, zext(length, 64), contents.uniform(byte), const(64, 0))
    return []


@means("lifetime.start lifetime.end")
def _lifetime(call: IntrinsicCall) -> Lanes:
    call.memory.mark_lifetime(call.arguments[-1][0], space_of(call.types[-1]), call.name.endswith("start"))
    return []


@means("assume")
def _assume(call: IntrinsicCall) -> Lanes:
    holds = call.machine.defined(call.arguments[0][0], "the assumption").bits
    call.machine.undefined_if(not_(holds), "the assumption is false")
    site, start = call.instruction.form.call, 1
    for tag, count in site.bundles if site else ():
        _assume_bundle(call, tag.strip('"'), range(start, start + count))
        start += count
    return []


def _assume_bundle(call: IntrinsicCall, tag: str, operands: range) -> None:
    """One that is not understood holds of its operands, and the target may have it only where the source
    does."""
    machine, lanes = call.machine, [lane for at in operands for lane in call.arguments[at]]
    numbers = tuple(lane.bits.value for lane in lanes[1:])
    is_plain = (
        len(numbers) == (tag != "nonnull")
        and all(each > 0 for each in numbers)
        and len(lanes) == len(operands)
    )
    if (
        is_plain
        and lanes[0].provenance
        and (tag == "nonnull" or (tag == "align" and numbers[0].bit_count() == 1))
    ):
        constraints = [Annotation(tag, numbers=numbers), Annotation("noundef", numbers=())]
        constrain(call.memory, lanes[:1], call.types[operands[0]], constraints, "what is assumed")
    elif tag != "ignore":
        terms = [term for lane in lanes for term in lane if term]
        is_false = unknown(f'the bundle "{tag}" of an assumption', 1, machine.events, *terms)
        machine.undefined_if(is_false, "the assumption is false")


@means("expect expect.with.probability ssa.copy threadlocal.address")
def _first_argument(call: IntrinsicCall) -> Lanes:
    if call.name == "threadlocal.address" and named(call.machine.header, "presplitcoroutine"):
        raise Undecided("a coroutine that may go on in another thread is not modelled")
    return call.arguments[0]


@means("experimental.noalias.scope.decl")
def _declare_scope(call: IntrinsicCall) -> Lanes:
    machine = call.machine
    scope = machine.reader.digests.of_metadata(call.instruction.arguments[0])
    machine.set_state(DECLARED_SCOPES, apply(f"scope {scope}", 64, machine.state[DECLARED_SCOPES][0].bits))
    return []


@means("prefetch donothing fake.use var.annotation pseudoprobe")
def _nothing(call: IntrinsicCall) -> Lanes:
    return []
