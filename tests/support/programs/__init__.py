"""Seeded vector programs whose every output bit is defined, for checking a rewrite by running it.

    program = generate(seed, features=EVERYTHING, version=22)
    assert not program.difference(rewrite(program.text))

A program is `void @main(input, masks, output, arena)`. Masked operations work on the arena.
"""

import random
from dataclasses import dataclass
from functools import cached_property

from support import jit
from support.programs import arithmetic, control, intrinsics, lanes, masked, memory
from support.programs.builder import Function, Module
from support.programs.inputs import MASK_KINDS, inputs
from support.programs.operands import observe, observe_since, read, some_type

_FLAT_STEPS = {
    "arithmetic": arithmetic.STEPS,
    "intrinsics": intrinsics.STEPS * 2,
    "lanes": lanes.STEPS,
    "memory": memory.STEPS,
    "masked": masked.STEPS,
    "histograms": masked.HISTOGRAM_STEPS,
}
_NESTING_STEPS = {"control": control.STEPS, "calls": control.CALL_STEPS}
# "odd-widths" adds lanes such as i1, i7, i24 and i128; "wide" now and then 64 to 130 lanes;
# "masked-packed" masked operations on i24, i48 and x86_fp80, which LLVM cannot be left to expand;
# "volatile" now and then a vector access that no pass may split.
EVERYTHING = frozenset((*_FLAT_STEPS, *_NESTING_STEPS, "odd-widths", "wide", "masked-packed", "volatile"))
MASKED = EVERYTHING - {"arithmetic", "intrinsics", "lanes", "memory"}
# Typed pointers without freeze or poison; typed with them; opaque with old masked signatures; the newest.
VERSIONS = (7, 14, 16, 21, 22)
_BUFFERS = ("input", "masks", "output", "arena")


@dataclass(frozen=True)
class Program:
    """`reference` is `text` with a scalar function in place of each masked intrinsic."""

    seed: int
    text: str
    reference: str
    output_bytes: int

    def outcome(self, text):
        """The buffers that `text`, a spelling of this program, leaves for each kind of mask."""
        output = bytes([0xCD]) * self.output_bytes
        calls = [
            ("main", *(jit.Buffer(data, "lower") for data in (given, masks, output, arena)))
            for given, masks, arena in inputs(self.seed % 4)
        ]
        return [result.buffers for result in jit.run(text, calls)]

    @cached_property
    def expected(self):
        return self.outcome(self.reference)

    def difference(self, text):
        """How `text` behaves unlike the reference, or "" if it does not. May raise BackEndError."""
        expected = self.expected
        try:
            found = self.outcome(text)
        except jit.BackEndError:
            raise
        except jit.JitError as error:
            return str(error)
        for kind, wanted_buffers, found_buffers in zip(MASK_KINDS, expected, found, strict=True):
            for name, wanted, got in zip(_BUFFERS, wanted_buffers, found_buffers, strict=True):
                if wanted != got:
                    at = next(at for at in range(len(wanted)) if wanted[at] != got[at])
                    shown = [data[at : at + 16].hex(" ") for data in (got, wanted)]
                    return f"masks {kind}: {name} from byte {at} is {shown[0]}, not {shown[1]}"
        return ""


def generate(seed, features=EVERYTHING, version=22, steps=8):
    """A program of about `steps` operations and their scaffolding, in the syntax of LLVM `version`."""
    if not set(features) <= EVERYTHING:
        raise ValueError(f"unknown features: {sorted(set(features) - EVERYTHING)}")
    module = Module(random.Random(seed), version, features)
    module.flat_steps = [step for name, each in _FLAT_STEPS.items() if name in features for step in each]
    nesting = [step for name, each in _NESTING_STEPS.items() if name in features for step in each]
    module.steps = module.flat_steps + nesting * max(1, len(module.flat_steps) // 25)
    main = Function(module, "main")
    observe(main, read(main, some_type(main)))
    # LLVM is slow to compile wide vectors.
    control.fill(main, max(1, steps // 3) if module.wide else steps)
    observe_since(main, 0)
    main.do("ret void")
    main.finish("void")
    return Program(seed, module.text(reference=False), module.text(reference=True), module.output_bytes)
