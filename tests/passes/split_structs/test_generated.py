"""Generated programs mean the same after splitting. LANEWISE_SEEDS and LANEWISE_FIRST_SEED pick them."""

import os
import random
from collections import Counter

import lanewise
from support import jit, tools
from support.programs import structs

FIRST = int(os.environ.get("LANEWISE_FIRST_SEED", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("LANEWISE_SEEDS", "80")))


def split(text, passes="split-structs"):
    return lanewise.run(lanewise.parse(text), f"{passes},verify")


def outputs(text, program, seed):
    rng = random.Random(seed)
    given, blank = jit.Buffer(rng.randbytes(structs.INPUT_SIZE)), jit.Buffer(bytes(program.output_size))
    pairs = [(0, 1), (1, 3), (2, 0), (3, 2), (7, 5), (rng.getrandbits(64), rng.getrandbits(64))]
    return [result.buffers[1] for result in jit.run(text, [("f", given, blank, *pair) for pair in pairs])]


def test_programs_compute_the_same():
    done = kept = 0
    for seed in SEEDS:
        program = structs.generate(seed, typed=seed % 3 == 0)
        assumes = program.indices_stay_in_arrays and seed % 2
        result = split(program.text, "split-structs" + "<assume-indices-in-bounds>" * assumes)
        done += result.counts.get("structs split", 0)
        kept += len(result.remarks)
        if result.counts:
            assert outputs(str(result), program, seed) == outputs(program.text, program, seed), seed
    assert done > kept > 0


def test_programs_in_instcombines_form_compute_the_same():
    """It turns GEPs into byte offsets, and counters into PHIs."""
    done = 0
    for seed in SEEDS[::3]:
        program = structs.generate(seed)
        passes = "-passes=mem2reg,loop(loop-rotate,indvars),instcombine<no-verify-fixpoint>,simplifycfg"
        text = tools.llvm("opt", "-S", passes, text=program.text, version=19)
        result = split(text)
        done += result.counts.get("structs split", 0)
        assert outputs(str(result), program, seed) == outputs(text, program, seed), seed
    assert done > len(SEEDS) // 6


def test_typed_pointers_stay_valid_for_old_llvm():
    for seed in SEEDS[::4]:
        assert tools.rejection(str(split(structs.generate(seed, typed=True).text)), 14) == "", seed


def test_nothing_dead_is_left_but_unused_pieces():
    for seed in SEEDS:
        module = lanewise.parse(structs.generate(seed, typed=seed % 3 == 0).text)
        lanewise.run(module, "dce,split-structs")
        before = module.functions[0].instructions
        lanewise.run(module, "dce")
        assert {each.opcode for each in before if each.block is None} <= {"alloca"}, seed


def test_small_programs_are_proved():
    statuses = Counter()
    for seed in SEEDS[::4]:
        text = structs.generate(seed, typed=seed % 3 == 0, largest=32, steps=4).text
        # The prover takes the address of a volatile access to be visible, even on the stack.
        text = text.replace("volatile ", "")
        result = split(text)
        if result.counts:
            (verdict,) = lanewise.verify(
                lanewise.parse(text), lanewise.parse(str(result)), timeout=2, assume="no-undef"
            )
            assert verdict.status != "wrong", f"{seed}: {verdict}"
            statuses[verdict.status] += 1
    assert statuses["proved"] > statuses["undecided"]
