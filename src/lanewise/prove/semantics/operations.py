"""The meaning of the instructions that only compute a value, and of constant expressions."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import Constant, Form, Int, Poison, StructType, Type, Value
from ...ir.opcodes import CASTS, FAST_MATH_FLAGS, FLOAT_BINARY, INTEGER_BINARY
from ..limits import Undecided
from ..terms.bits import add, and_, eq, is_zero, mul, ne, not_, or_, sext, sign, ult, xor, zext
from ..terms.folding import signed
from ..terms.table import FALSE, UNDEF, SmtTerm, const, unknown
from . import float_operations, integers
from .lanes import Lanes, SmtLane, pick, poison_like, recut
from .memory import SmtMemory, space_of

_WRAPS = frozenset(("nuw", "nsw"))
_FLAGS: dict[str, frozenset[str]] = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), _WRAPS),
    **dict.fromkeys(("udiv", "sdiv", "lshr", "ashr"), frozenset(("exact",))),
    **dict.fromkeys((*FLOAT_BINARY, "fneg", "fcmp", "fpext", "fptrunc", "sitofp"), FAST_MATH_FLAGS),
    **dict.fromkeys(("select", "phi"), FAST_MATH_FLAGS),
    "or": frozenset(("disjoint",)),
    "zext": frozenset(("nneg",)),
    "uitofp": FAST_MATH_FLAGS | {"nneg"},
    "icmp": frozenset(("samesign",)),
    "getelementptr": frozenset(("inbounds", "nusw", "nuw")),
    "call": FAST_MATH_FLAGS | {"tail", "notail", "musttail"},
}


def check_flags(form: Form) -> None:
    for flag in form.flags:
        if flag not in _FLAGS.get(form.opcode, ()):
            raise Undecided(f"the flag {flag} of {form.opcode} is not modelled")


def compute(memory: SmtMemory, form: Form, values: Sequence[Value], operands: list[Lanes]) -> Lanes:
    machine, opcode, flags, first = memory.machine, form.opcode, form.flags, operands[0]
    check_flags(form)
    machine.lane_types.scalars(form.type)
    scalar = form.operand_types[0].scalar
    if opcode in INTEGER_BINARY:
        return [integers.binary(machine, opcode, flags, x, y) for x, y in zip(*operands, strict=True)]
    if opcode == "fsub" and machine.rules.fsub_negates and _is_negative_zero(first):
        return [float_operations.negate(machine, flags, x, scalar) for x in operands[1]]
    if opcode in FLOAT_BINARY:
        return [
            float_operations.binary(machine, opcode, flags, x, y, scalar)
            for x, y in zip(*operands, strict=True)
        ]
    if opcode in CASTS:
        return _cast(memory, form, first)
    match opcode:
        case "icmp":
            return [integers.compare(form.predicate, flags, x, y) for x, y in zip(*operands, strict=True)]
        case "fcmp":
            pairs = zip(*operands, strict=True)
            return [float_operations.compare(machine, form.predicate, flags, x, y, scalar) for x, y in pairs]
        case "fneg":
            return [float_operations.negate(machine, flags, x, scalar) for x in first]
        case "freeze":
            return machine.freeze(first)
        case "select":
            tests = first if form.operand_types[0].lanes else first * len(operands[1])
            chosen = [select(*each) for each in zip(tests, operands[1], operands[2], strict=True)]
            return with_fast_math(memory, form, chosen)
        case "getelementptr":
            rows = [[each[at % len(each)] for each in operands] for at in range(form.type.lanes or 1)]
            return [_address(memory, form, row[0], row[1:]) for row in rows]
        case "extractvalue":
            return first[machine.lane_types.member(form.operand_types[0], form.indices)]
        case "insertvalue":
            member = machine.lane_types.member(form.type, form.indices)
            return first[: member.start] + operands[1] + first[member.stop :]
        case "extractelement":
            return [lane_at(first, operands[1][0])]
        case "insertelement":
            index = operands[2][0]
            bad = _out_of_range(index, len(first))
            return [pick(_is(index.bits, at), operands[1][0], x).poisoned(bad) for at, x in enumerate(first)]
    return _shuffle(memory, form.type.scalar, first + operands[1], values[2])


def _is_negative_zero(lanes: Lanes) -> bool:
    return all(lane.poison is FALSE and lane.bits.value == 1 << lane.bits.width - 1 for lane in lanes)


def select(test: SmtLane, x: SmtLane, y: SmtLane) -> SmtLane:
    chosen = pick(test.bits, x, y).poisoned(test.poison)
    extreme = None if x.provenance else integers.as_extreme(test.bits, x.bits, y.bits)
    return chosen._replace(bits=extreme) if extreme else chosen


def with_fast_math(memory: SmtMemory, form: Form, lanes: Lanes) -> Lanes:
    if FAST_MATH_FLAGS.isdisjoint(form.flags):
        return lanes
    machine = memory.machine
    typed = zip(lanes, machine.lane_types.scalars(form.type), strict=True)
    return [float_operations.pass_through(machine, form.flags, lane, scalar) for lane, scalar in typed]


def _is(index: SmtTerm, at: int) -> SmtTerm:
    return FALSE if at >> index.width else eq(index, const(index.width, at))


def _out_of_range(index: SmtLane, count: int) -> SmtTerm:
    width = index.bits.width
    return or_(index.poison, FALSE if count >> width else not_(ult(index.bits, const(width, count))))


def lane_at(lanes: Lanes, index: SmtLane) -> SmtLane:
    if index.bits.value >= 0:
        found = lanes[index.bits.value] if index.bits.value < len(lanes) else poison_like(lanes[0])
        return found.poisoned(index.poison)
    found = lanes[0]
    for at in range(1, len(lanes)):
        found = pick(_is(index.bits, at), lanes[at], found)
    return found.poisoned(_out_of_range(index, len(lanes)))


def _shuffle(memory: SmtMemory, scalar: Type, lanes: Lanes, mask: Value) -> Lanes:
    machine, members = memory.machine, mask.members() if isinstance(mask, Constant) else None
    if members is None:
        raise Undecided("a shuffle mask that is a constant expression is not modelled")
    result, taken = [], set()
    for member in members:
        if isinstance(member, Int) and member.value < len(lanes):
            lane = lanes[member.value]
            result.append(machine.anew([lane])[0] if member.value in taken else lane)
            taken.add(member.value)
        elif isinstance(member, Poison) or machine.rules.shuffles_make_poison:
            result.append(poison_like(lanes[0]))
        else:
            result.append(machine.any_lane(scalar, UNDEF))
    return result


def _cast(memory: SmtMemory, form: Form, lanes: Lanes) -> Lanes:
    machine, opcode = memory.machine, form.opcode
    source, target = form.operand_types[0].scalar, form.type.scalar
    if opcode == "bitcast":
        if len(lanes) == (form.type.lanes or 1):
            return lanes
        return recut(lanes, target.bits, machine.lane_types.layout.big_endian)
    width = machine.lane_types.width(target)
    if opcode in ("trunc", "zext", "sext"):
        return [integers.resize(opcode, form.flags, lane, width) for lane in lanes]
    if opcode in ("ptrtoint", "ptrtoaddr"):
        kept = (
            machine.lane_types.layout.index_bits(space_of(source))
            if opcode == "ptrtoaddr"
            else lanes[0].bits.width
        )
        if space_of(source) in machine.lane_types.layout.non_integral_spaces:
            what = "the number of a non-integral pointer"
            return [SmtLane(unknown(what, width, lane.bits, machine.events), lane.poison) for lane in lanes]
        return [SmtLane(zext(zext(lane.bits, kept), width), lane.poison) for lane in lanes]
    if opcode == "inttoptr":
        return [memory.pointer_from(zext(lane.bits, width)).poisoned(lane.poison) for lane in lanes]
    if opcode == "addrspacecast":
        what = f"addrspacecast from {space_of(source)} to {space_of(target)}"
        machine.doubt("addrspacecast is not modelled")
        return [SmtLane(unknown(what, width, lane.bits), lane.poison, lane.provenance) for lane in lanes]
    return [float_operations.convert(machine, opcode, form.flags, lane, source, target) for lane in lanes]


def _address(memory: SmtMemory, form: Form, base: SmtLane, indices: Lanes) -> SmtLane:
    """One lane of a GEP."""
    lane_types, space, width = memory.machine.lane_types, space_of(form.type), base.bits.width
    if width != lane_types.layout.index_bits(space):
        raise Undecided(f"pointers of address space {space} are not modelled")
    inbounds, nuw = "inbounds" in form.flags, "nuw" in form.flags
    nusw = inbounds or "nusw" in form.flags
    type, here, total = form.element, base, const(width, 0)
    assert type is not None
    poison = [base.poison]
    for position, index in enumerate(indices):
        poison.append(index.poison)
        if position and isinstance(type, StructType):
            field = form.indices[position - 1]
            lane_types.size(type)
            step, type = const(width, lane_types.layout.field_offsets(type)[field]), type.fields[field]
        else:
            if position and type.lanes and lane_types.width(type.scalar) != 8 * lane_types.size(type.scalar):
                raise Undecided("a GEP into a vector of packed lanes is not modelled")
            type = type.parts[0] if position else type
            scale, count = const(width, lane_types.size(type)), sext(index.bits, width)
            step = mul(count, scale)
            for is_signed in [True] * nusw + [False] * nuw:
                if index.bits.width > width:
                    poison.append(ne((sext if is_signed else zext)(count, index.bits.width), index.bits))
                poison.append(integers.overflows("mul", count, scale, is_signed))
        if step.value == 0:
            continue
        after = here._replace(bits=add(here.bits, step))
        if inbounds:
            # Two addresses in one object are less than half the address space apart, so nothing wraps.
            poison.append(not_(_stays_inside(memory, space, here, after, step)))
        elif nusw:
            poison.append(xor(ult(after.bits, here.bits), sign(step)))
            poison.append(integers.overflows("add", total, step, True))
        if nuw:
            poison.append(sign(step) if nusw else ult(after.bits, here.bits))
        here, total = after, add(total, step)
    return SmtLane(here.bits, or_(*poison), base.provenance)


def _stays_inside(memory: SmtMemory, space: int, here: SmtLane, after: SmtLane, step: SmtTerm) -> SmtTerm:
    if step.value >= 0:
        distance = signed(step.value, step.width)
        return memory.in_bounds(here, space, min(distance, 0), abs(distance))
    return or_(is_zero(step), and_(memory.in_bounds(here, space, 0, 0), memory.in_bounds(after, space, 0, 0)))
