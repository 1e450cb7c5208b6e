"""Give one function the same input under the JIT and under the prover's model.

An input is one number for each lane of the arguments, and a page of memory. A pointer is an offset into it.
"""

import re
from typing import NamedTuple

import lanewise
from lanewise.ir import FloatType, PointerType, StructType
from lanewise.prove.limits import Undecided
from lanewise.prove.semantics.executor import LoopBound, SymbolicExecutor
from lanewise.prove.semantics.lanes import LaneTypes
from lanewise.prove.semantics.loop_nest import LoopNest
from lanewise.prove.semantics.memory import PUBLIC
from lanewise.prove.semantics.world import World
from lanewise.prove.terms import contents, table
from lanewise.prove.terms.bounds import limits
from lanewise.prove.terms.model import Model, TermExpansion
from lanewise.prove.terms.queries import random_bits
from support import jit

_SLOT = 16
_PAGE_ADDRESS = 1 << 20
_ORIGIN = 1 << 12
_BOUND = 40


class Input(NamedTuple):
    lanes: list[int]
    memory: bytes = b"\0"


class Outcome(NamedTuple):
    """In the model's, a lane or a byte is None if it is poison or the function has a choice of it."""

    lanes: list[int | None]
    memory: list[int | None]

    def allows(self, other):
        return all(
            x in (None, y) for x, y in zip(self.lanes + self.memory, other.lanes + other.memory, strict=True)
        )


def lane_types(function):
    shapes = LaneTypes(function.module.layout)
    return [scalar for argument in function.arguments for scalar in shapes.scalars(argument.type)]


def can_run(function):
    """Whether it stands alone, and its result does not depend on where memory lies."""
    text = "\n".join(map(str, function.instructions))
    try:
        scalars = lane_types(function) + LaneTypes(function.module.layout).scalars(function.type.result)
    except Undecided:
        return False
    layout = function.module.layout
    return (
        all(each.bits <= 128 and each.text not in ("x86_fp80", "ppc_fp128") for each in scalars)
        and not re.search(
            r"@(?!llvm\.)|ptrto|inttoptr|addrspace|volatile|atomic|call [^@]*%\S+\(",
            text + function.type.text,
        )
        and not layout.big_endian
        and layout.index_bits() == 64
    )


def random_input(function, random):
    lanes = [
        64 * random.randrange(8, 12)
        if isinstance(scalar, PointerType)
        else random_bits(random, scalar.bits) % (1 << scalar.bits)
        for scalar in lane_types(function)
    ]
    return Input(lanes, random.randbytes(jit.PAGE if "ptr" in function.type.text else 1))


def run(function, inputs, cpu=jit.BASELINE):
    """An Outcome for each input."""
    text, module = str(function.module), function.module
    for other in sorted(lanewise.parse(text).functions, key=lambda each: -each.start):
        if other.name != function.name:
            text = text[: other.start] + text[other.end :]
    text = re.sub(r"(?m)^target triple.*", "", text) + _Wrapper(function).text
    count = len(LaneTypes(module.layout).scalars(function.type.result))
    calls = [
        (
            "run.it",
            jit.Buffer(b"".join(lane.to_bytes(_SLOT, "little") for lane in each.lanes) or b"0"),
            jit.Buffer(bytes(_SLOT * count or 1)),
            jit.Buffer(each.memory),
        )
        for each in inputs
    ]
    return [
        Outcome([int.from_bytes(out[_SLOT * at :][:_SLOT], "little") for at in range(count)], list(memory))
        for _, (_, out, memory) in jit.run(text, calls, cpu=cpu, seconds=10)
    ]


def mean(function, inputs):
    """For each input the model's Outcome, or None where the behaviour may be undefined."""
    table.start_afresh()
    world = World(function, function)
    ran = SymbolicExecutor(world, function, LoopNest(function), LoopBound(_BOUND)).run()
    expand = TermExpansion()
    return [_outcome(world, ran, _model(world, each, expand), each) for each in inputs]


def _model(world, given, expand):
    model = Model(expand)
    for lane, value in zip((lane for each in world.arguments for lane in each), given.lanes, strict=True):
        model.leaves[lane.bits] = value + (_PAGE_ADDRESS if lane.provenance else 0)
        if lane.provenance:
            model.leaves[lane.provenance.args[-1]] = _ORIGIN
    for limit, offset in zip(limits(table.const(16, _ORIGIN), 64, 0), (0, jit.PAGE), strict=True):
        model.leaves[Model.key(limit, [_ORIGIN])] = _PAGE_ADDRESS + offset
    model.leaves.update({("memory", 8, _PAGE_ADDRESS + at): byte for at, byte in enumerate(given.memory)})
    return model


def _outcome(world, ran, model, given):
    def sure(term):
        """The value, or -1 if it depends on a choice or on something unmodelled."""
        if not model.expand(term).taint:
            return model[term]
        return model.partly(term, lambda leaf: table.own_taint(leaf) or leaf in ran.choices).value

    way = ran.exits.get("ret")
    if (
        way is None
        or ran.events
        or sure(way.guard) != 1
        or any(sure(each.condition) for each in ran.undefined)
    ):
        return None
    lanes = []
    for lane in way.result:
        value = -1 if sure(lane.poison) else sure(lane.bits)
        lanes.append(
            None
            if value < 0
            else (value - (_PAGE_ADDRESS if lane.provenance else 0)) % (1 << lane.bits.width)
        )
    memory = list(given.memory)
    for footprint in ran.footprints:
        if footprint.label == (None, PUBLIC) and sure(footprint.guard):
            start = model[footprint.address]
            for address in range(start, start + model[footprint.size]):
                bits, poison, provenance = contents.read(
                    ran.memory, table.const(64, address), contents.PLANES
                )
                bits, poison = sure(bits), sure(poison)
                if 0 <= address - _PAGE_ADDRESS < len(memory):
                    memory[address - _PAGE_ADDRESS] = (
                        None if poison or bits < 0 or model[provenance] == _ORIGIN else bits
                    )
    return Outcome(lanes, memory)


class _Wrapper:
    """`@run.it` takes each lane from a slot of its own, and puts each lane of the result in one."""

    def __init__(self, function):
        self.lines, self.slots = [], 0
        arguments = [f"{each.type} {each.attributes} {self._build(each.type)}" for each in function.arguments]
        call, self.slots = f"call {function.type.result} {function.ref}({', '.join(arguments)})", 0
        if function.type.result.text == "void":
            self.lines.append(call)
        else:
            self._take_apart(self._add(call), function.type.result)
        body = "\n  ".join(self.lines)
        self.text = f"\ndefine void @run.it(ptr %in, ptr %out, ptr %page) {{\n  {body}\n  ret void\n}}\n"

    def _add(self, line):
        self.lines.append(f"%v{len(self.lines)} = {line}")
        return f"%v{len(self.lines) - 1}"

    def _slot(self, buffer):
        self.slots += 1
        return self._add(f"getelementptr i8, ptr {buffer}, i64 {_SLOT * (self.slots - 1)}")

    @staticmethod
    def _members(type):
        return type.fields if isinstance(type, StructType) else [type.element] * type.count

    def _build(self, type):
        if not type.parts:
            bits = self._add(f"load i{max(type.bits or 64, 8)}, ptr {self._slot('%in')}, align 1")
            if isinstance(type, PointerType):
                return self._add(f"getelementptr i8, ptr %page, i64 {bits}")
            return self._add(
                f"{'trunc' if type.bits < 8 else 'bitcast'} i{max(type.bits, 8)} {bits} to {type}"
            )
        value = "poison"
        for at, member in enumerate(self._members(type)):
            opcode, index = ("insertelement", f"i32 {at}") if type.lanes else ("insertvalue", at)
            value = self._add(f"{opcode} {type} {value}, {member} {self._build(member)}, {index}")
        return value

    def _take_apart(self, value, type):
        if type.parts:
            for at, member in enumerate(self._members(type)):
                opcode, index = ("extractelement", f"i32 {at}") if type.lanes else ("extractvalue", at)
                self._take_apart(self._add(f"{opcode} {type} {value}, {index}"), member)
            return
        width = type.bits or 64
        if isinstance(type, PointerType):
            ends = [self._add(f"ptrtoint ptr {each} to i64") for each in (value, "%page")]
            value = self._add(f"sub i64 {ends[0]}, {ends[1]}")
        elif isinstance(type, FloatType):
            value = self._add(f"bitcast {type} {value} to i{width}")
        value = self._add(f"{'zext' if width < 128 else 'bitcast'} i{width} {value} to i128")
        self.lines.append(f"store i128 {value}, ptr {self._slot('%out')}, align 1")
