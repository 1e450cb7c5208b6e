"""How the meaning of an intrinsic is registered, and what it is given."""

from __future__ import annotations

import re
from collections.abc import Callable

from ....ir import Instruction, Type
from ....ir.opcodes import FAST_MATH_FLAGS
from ..annotations import named
from ..lanes import Lanes, SmtLane
from ..memory import SmtMemory

_SUFFIXES = re.compile(r"\.((nx)?v\d+[a-z]|[ifp]\d|bf16|ppcf128|sl?_|a\d).*")


def base_name(name: str) -> str:
    """`llvm.fptosi.sat.v2i8.v2f32` is "fptosi.sat"."""
    return _SUFFIXES.sub("", name).removeprefix("llvm.")


class IntrinsicCall:
    """One call of an intrinsic. Each argument is a list of lanes, with its attributes applied."""

    def __init__(
        self, memory: SmtMemory, instruction: Instruction, arguments: list[Lanes], name: str = ""
    ) -> None:
        """`name` is that of the intrinsic that a library function stands for."""
        self.memory = memory
        self.machine = memory.machine
        self.instruction = instruction
        self.arguments = arguments
        self.name = name or base_name(instruction.callee)
        self.type: Type = instruction.type
        self.types = instruction.form.operand_types[1:]
        """Of the arguments."""

    @property
    def flags(self) -> list[str]:
        """The fast-math flags. A meaning that asks for them answers for all of them."""
        return [each.name for each in self.machine.model_named(*FAST_MATH_FLAGS)]

    def immediate(self, index: int) -> int:
        """An argument that must be a constant, unsigned."""
        lane = self.arguments[index][0]
        if lane.bits.value < 0 or lane.poison.value != 0:
            raise NotImplementedError
        return lane.bits.value

    def alignment(self, index: int, default: int = 1) -> int:
        """An argument's `align` attribute."""
        found = named(self.machine.annotations, "align", position=index + 1)
        return max([align for each in found for align in each.numbers or ()], default=default)


Meaning = Callable[[IntrinsicCall], Lanes]
"""Gives all lanes of the result. For a shape that it does not know, it raises NotImplementedError
before it has any effect, and the call is then an unknown one."""
LaneMeaning = Callable[..., SmtLane | tuple[SmtLane, ...]]

MEANINGS: dict[str, Meaning] = {}
LANE_MEANINGS: dict[str, LaneMeaning] = {}


def means(names: str) -> Callable[[Meaning], Meaning]:
    """Register a meaning under each name, given without `llvm.`, with or without type suffixes."""

    def register(meaning: Meaning) -> Meaning:
        MEANINGS.update(dict.fromkeys(names.split(), meaning))
        return meaning

    return register


def family(target: str) -> Callable[[str], Callable[[Meaning], Meaning]]:
    """A `means` for names without their `llvm.<target>.`, in which `a{b,c}` stands for `ab` and `ac`."""

    def register(names: str) -> Callable[[Meaning], Meaning]:
        listed = names.split()
        for name in listed:
            head, brace, rest = name.partition("{")
            choices, _, tail = rest.partition("}")
            listed += [head + choice + tail for choice in choices.split(",") if brace]
        return means(" ".join(f"{target}.{name}" for name in listed if "{" not in name))

    return register


def lanewise(names: str) -> Callable[[LaneMeaning], LaneMeaning]:
    """Register a function of the call and one lane of each argument. Scalars are shared by all lanes.

    It gives a tuple of lanes if the result is a struct.
    """

    def register(meaning: LaneMeaning) -> LaneMeaning:
        def each_lane(call: IntrinsicCall) -> Lanes:
            rows = []
            for at in range(len(call.arguments[0])):
                found = meaning(call, *[lanes[at % len(lanes)] for lanes in call.arguments])
                rows.append((found,) if isinstance(found, SmtLane) else found)
            return [lane for member in zip(*rows, strict=True) for lane in member]

        means(names)(each_lane)
        LANE_MEANINGS.update(dict.fromkeys(names.split(), meaning))
        return meaning

    return register
