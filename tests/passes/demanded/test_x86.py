"""The x86 families: the prover's meanings agree with this processor, and the pass's edits with the prover."""

import os
import random
import re
import struct
from pathlib import Path

import pytest

import lanewise
from passes.demanded.checking import simplified, verdicts
from passes.demanded.x86_calls import BY_LANE, CRCS, ONLY_PROVED, SIGN_MASKS
from support import jit

SAMPLES = [*BY_LANE, *SIGN_MASKS, *CRCS, *ONLY_PROVED]
FEATURES = set(re.search(r"flags\s*:(.*)", Path("/proc/cpuinfo").read_text())[1].split())
TRIES = int(os.environ.get("LANEWISE_SEEDS", "4"))
_FLOATS = (0.0, -0.0, 1.0, -2.5, 3.5, 0.75, 1e10, float("inf"), float("nan"))


def shape(type):
    """The number of lanes, their type and their width."""
    count, lane = re.fullmatch(r"(?:<(\d+) x )?(\w+)>?", type).groups()
    return int(count or 1), lane, {"float": 32, "double": 64}.get(lane) or int(lane[1:])


def some_bits(rng, type):
    """A value's bits. Lanes are often small or extreme, and often all but the lowest are zero."""
    count, lane, width = shape(type)
    bits = 0
    for _ in range(count if lane[0] != "i" or rng.random() < 0.8 else 1):
        if lane[0] == "i":
            number = rng.choice([rng.getrandbits(width)] * 3 + [rng.randrange(34)] * 2 + [1 << width - 1])
        else:
            value = rng.choice([*_FLOATS, *[rng.uniform(-9, 9)] * 8])
            number = int.from_bytes(struct.pack("<f" if width == 32 else "<d", value), "little")
        bits = bits << width | number
    return bits


def as_integer(type):
    count, _, width = shape(type)
    return f"i{count * width}"


def on_this_processor(sample, inputs):
    lines = [f"%a{at} = load {type}, ptr %p{at}, align 1" for at, type in enumerate(sample.types)]
    lines += [
        f"%r = {sample.call([f'%a{at}' for at in range(len(lines))])}",
        f"store {sample.result} %r, ptr %out, align 1",
    ]
    pointers = "".join(f", ptr %p{at}" for at in range(len(sample.types)))
    text = "\n".join([sample.declaration, f"define void @f(ptr %out{pointers}) {{", *lines, "ret void", "}"])
    calls = [("f", *[jit.Buffer(bits.to_bytes(64, "little")) for bits in (0, *each)]) for each in inputs]
    return [int.from_bytes(result.buffers[0], "little") for result in jit.run(text, calls, cpu="host")]


@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_the_prover_allows_what_this_processor_computes(sample):
    if sample.feature not in FEATURES:
        pytest.skip(f"this processor lacks {sample.feature}")
    rng, whole = random.Random(str(sample)), as_integer(sample.result)
    inputs = [[some_bits(rng, type) for type in sample.types] for _ in range(TRIES)]
    # An estimate differs between processors, so only the lanes beside it are modelled.
    compared = -1 << 32 if re.search("rcp|rsqrt", sample.name) else -1
    modelled, computed = [sample.declaration], [sample.declaration]
    for number, (given, result) in enumerate(zip(inputs, on_this_processor(sample, inputs), strict=True)):
        casts = [f"%a{at} = bitcast {as_integer(t)} {given[at]} to {t}" for at, t in enumerate(sample.types)]
        modelled += [
            f"define {whole} @f{number}() {{",
            *casts,
            f"%r = {sample.call([f'%a{at}' for at in range(len(casts))])}",
        ]
        modelled += [
            f"%b = bitcast {sample.result} %r to {whole}",
            f"%c = and {whole} %b, {compared}",
            f"ret {whole} %c",
            "}",
        ]
        computed += [f"define {whole} @f{number}() {{", f"ret {whole} {result & compared}", "}"]
    before, after = (lanewise.parse("\n".join(each)) for each in (modelled, computed))
    assert [str(each) for each in lanewise.verify(before, after) if each.status != "proved"] == []
    # A meaning that allowed anything would pass that, so it must also refuse another top or bottom bit.
    flipped = 1 << 32 if compared != -1 else 1
    others = re.sub(r"(ret i\d+) (\d+)", lambda m: f"{m[1]} {int(m[2]) ^ flipped}", "\n".join(computed))
    assert any(each.status == "wrong" for each in lanewise.verify(before, lanewise.parse(others)))


def with_all_lanes_inserted(sample, lane):
    """A function that builds each vector argument lane by lane, and returns one lane of the result."""
    parameters, lines, values = [], [], []
    for at, type in enumerate(sample.types):
        count, scalar, _ = shape(type)
        parameters.append(f"{type} %a{at}")
        values.append(f"%a{at}")
        for index in range(count) if type[0] == "<" else ():
            parameters.append(f"{scalar} %x{at}.{index}")
            lines.append(
                f"%a{at}.{index} = insertelement {type} {values[at]}, {scalar} %x{at}.{index}, i32 {index}"
            )
            values[at] = f"%a{at}.{index}"
    scalar = shape(sample.result)[1]
    lines.append(f"%r = {sample.call(values)}")
    lines.append(
        f"%e = extractelement {sample.result} %r, i32 {lane}"
        if sample.result[0] == "<"
        else f"%e = freeze {scalar} %r"
    )
    head = f"define {scalar} @f({', '.join(parameters)}) {{"
    return "\n".join([sample.declaration, "@p = global i8 poison", head, *lines, f"ret {scalar} %e", "}"])


@pytest.mark.parametrize("sample", BY_LANE, ids=str)
def test_lanes_that_are_not_read_go(sample):
    for lane in {0, shape(sample.result)[0] - 1}:
        before = with_all_lanes_inserted(sample, lane)
        after = simplified(before)
        # The upper half of an SSE4A result is unspecified, and the call is left as it is for it.
        is_left = lane and "sse4a" in sample.name
        assert (after.count("insertelement") == before.count("insertelement")) == bool(is_left)
        assert all(each.status == "proved" for each in verdicts(before, after))
        if lane and re.search(r"\.s[sd](\.round)?$|addsub", sample.name):
            assert "call " not in after


@pytest.mark.parametrize("sample", [*SIGN_MASKS, CRCS[0]], ids=str)
def test_bits_above_the_result_are_zero(sample):
    width = 32 if sample in CRCS else 8 if "mmx" in sample.name else shape(sample.types[0])[0]
    parameters, type = ", ".join(f"{t} %a{at}" for at, t in enumerate(sample.types)), sample.result
    call = sample.call([f"%a{at}" for at in range(len(sample.types))])
    for mask, stays in ((-1 << width, False), (-1 << width - 1, True), ((1 << width) - 1, True)):
        body = f"%r = {call}\n%m = and {type} %r, {mask % (1 << int(type[1:]))}\nret {type} %m"
        before = f"{sample.declaration}\ndefine {type} @f({parameters}) {{\n{body}\n}}"
        after = simplified(before)
        assert ("call " in after, " and " in after) == (stays, stays and mask < 0)
        assert all(each.status == "proved" for each in verdicts(before, after))
