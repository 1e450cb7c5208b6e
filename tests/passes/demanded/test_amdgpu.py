"""Narrowed AMDGPU loads ask for what opt-22's ask for, and each lane that is read keeps its place."""

import itertools
import re

import pytest

import lanewise
from intrinsics.harness import suffix
from lanewise.ir import Instruction, Int
from passes.demanded.checking import simplified
from support import tools

TARGET = 'target triple = "amdgcn-amd-amdhsa"\n'
BUFFER, IMAGE = "<4 x i32> %buffer", "<8 x i32> %image"
SAMPLER = f"{IMAGE}, {BUFFER}, i1 false, i32 0, i32 0"
PARAMETERS = f"{BUFFER}, {IMAGE}, ptr addrspace(8) %pointer, i32 %at, float %s"
CALLS = {
    "raw.buffer.load.v4f32": f"{BUFFER}, i32 %at, i32 0, i32 0",
    "raw.ptr.buffer.load.v4f32": "ptr addrspace(8) %pointer, i32 %at, i32 0, i32 0",
    "raw.buffer.load.format.v4f32": f"{BUFFER}, i32 %at, i32 0, i32 0",
    "struct.buffer.load.v4f32": f"{BUFFER}, i32 7, i32 %at, i32 0, i32 0",
    "struct.tbuffer.load.v4f32": f"{BUFFER}, i32 7, i32 %at, i32 0, i32 78, i32 0",
    "s.buffer.load.v4f32": f"{BUFFER}, i32 %at, i32 0",
    "image.sample.1d.v4f32.f32.v8i32.v4i32": f"i32 15, float %s, {SAMPLER}",
    "image.sample.lz.1d.v4f32.f32.v8i32.v4i32": f"i32 13, float %s, {SAMPLER}",
    "image.load.1d.v4f32.i32.v8i32": f"i32 15, i32 %at, {IMAGE}, i32 0, i32 0",
    "image.gather4.2d.v4f32.f32.v8i32.v4i32": f"i32 1, float %s, float %s, {SAMPLER}",
}
CHOICES = [lanes for count in (1, 2, 3) for lanes in itertools.combinations(range(4), count)]


def reading(name, lanes):
    mask = ", ".join(f"i32 {lane}" for lane in lanes)
    result = f"<{len(lanes)} x float>"
    return f"""define {result} @f{"".join(map(str, lanes))}({PARAMETERS}) {{
  %all = call <4 x float> @llvm.amdgcn.{name}({CALLS[name]})
  %r = shufflevector <4 x float> %all, <4 x float> poison, <{len(lanes)} x i32> <{mask}>
  ret {result} %r
}}
"""


def the_call(function):
    (call,) = [each for each in function.instructions if each.opcode == "call"]
    return call


def request(function):
    """The callee and its arguments, with an offset as what is added to it."""
    call = the_call(function)
    return call.callee, [
        each.operands[1].ref if isinstance(each, Instruction) else each.ref for each in call.arguments
    ]


def channel(value, lane):
    """Which of the four floats in memory a lane holds; None for none."""
    match value:
        case Instruction("shufflevector", [first, second, mask]) if isinstance(
            index := mask.member(lane), Int
        ):
            side, lane = divmod(index.value, first.type.lanes)
            return channel((first, second)[side], lane)
        case Instruction("insertelement", [base, scalar, Int(index)]):
            return channel(scalar, 0) if index == lane else channel(base, lane)
        case Instruction("call") if "gather4" in value.callee:
            return lane
        case Instruction("call") if "image" in value.callee:
            return [*[bit for bit in range(4) if value.arguments[0].value >> bit & 1], *[None] * 4][lane]
        case Instruction("call"):
            return lane + sum(
                each.operands[1].value // 4 for each in value.arguments if isinstance(each, Instruction)
            )
    return None


def channels(function):
    result = function.instructions[-1].operands[0]
    return [channel(result, lane) for lane in range(result.type.lanes)]


@pytest.mark.parametrize("name", CALLS)
def test_like_opt(name):
    # Lane 3 of a dmask of three bits alone needs no call.
    text = TARGET + "".join(
        reading(name, lanes) for lanes in CHOICES if (".lz." not in name or lanes != (3,))
    )
    after = simplified(text)
    assert tools.rejection(after) == ""
    theirs = tools.llvm("opt", "-S", "-passes=instcombine", text=text)
    modules = [lanewise.parse(each).functions for each in (text, after, theirs)]
    for old, new, peer in zip(*modules, strict=True):
        assert request(new) == request(peer)
        assert channels(new) == channels(old)
        assert len(new.instructions) <= len(peer.instructions)


def test_a_scalar_load_keeps_to_whole_words():
    def request_for(first):
        text = f"""define <2 x i16> @f({BUFFER}, i32 %at) {{
  %all = call <8 x i16> @llvm.amdgcn.s.buffer.load.v8i16({BUFFER}, i32 %at, i32 0)
  %r = shufflevector <8 x i16> %all, <8 x i16> poison, <2 x i32> <i32 {first}, i32 {first + 1}>
  ret <2 x i16> %r
}}
"""
        callee, arguments = request(lanewise.parse(simplified(text)).function("f"))
        return callee.rpartition(".")[2], arguments[1]

    expected = [("v4i16", "%at"), ("v2i16", "4"), ("v4i16", "4"), ("v2i16", "8")]
    assert [request_for(first) for first in (1, 2, 3, 4)] == expected


# For each kind of load, its arguments, and the lane counts that llc takes by their type.
WORDS, CHANNELS = {"i32": (2, 3, 4), "float": (4,)}, {"half": (2, 3, 4), "float": (2, 3, 4)}
PLAIN = WORDS | dict.fromkeys(("i16", "half", "bfloat"), (2, 4, 8)) | {"i64": (2,), "double": (2,)}
COMPILED = {
    "raw.ptr.buffer.load": ("ptr addrspace(8) %pointer, i32 %at, i32 0, i32 0", PLAIN),
    "struct.buffer.load": (f"{BUFFER}, i32 %at, i32 %at, i32 0, i32 0", PLAIN),
    "s.buffer.load": (f"{BUFFER}, i32 %at, i32 0", PLAIN | {"float": (8, 16), "i16": (16,)}),
    "raw.buffer.load.format": (f"{BUFFER}, i32 %at, i32 0, i32 0", CHANNELS),
    "struct.tbuffer.load": (f"{BUFFER}, i32 7, i32 %at, i32 0, i32 78, i32 0", CHANNELS | WORDS),
    "image.load.1d": (f"i32 3, i32 %at, {IMAGE}, i32 0, i32 0", CHANNELS | WORDS),
    "image.sample.1d": (f"i32 15, float %s, {SAMPLER}", {"half": (4,), "float": (4, 8)}),
}


def storing(name, arguments, lane, count, used):
    type, mangled = (
        f"<{count} x {lane}>",
        suffix(f"<{count} x {lane}>") if lane != "bfloat" else f".v{count}bf16",
    )
    mangled += {"image.load": ".i32.v8i32", "image.sample": ".f32.v8i32.v4i32"}.get(
        name.rpartition(".")[0], ""
    )
    parameters = PARAMETERS.replace(" %buffer", " inreg %buffer").replace(" %image", " inreg %image")
    lines = [f"%all = call {type} @llvm.amdgcn.{name}{mangled}({arguments})"]
    for at in used:
        lines += [
            f"%e{at} = extractelement {type} %all, i32 {at}",
            f"store volatile {lane} %e{at}, ptr addrspace(1) %p",
        ]
    head = (
        f"define amdgpu_ps void @{name}{mangled}.{used[0]}.{used[-1]}({parameters}, ptr addrspace(1) %p) {{"
    )
    return "\n".join([head, *lines, "ret void", "}", ""])


def runs_of_lanes(count):
    return [range(start, end) for start in range(min(count, 3)) for end in range(start + 1, count + 1)]


@pytest.mark.parametrize("cpu", ["gfx803", "gfx90a", "gfx1030", "gfx1200"])
def test_llc_compiles_each_narrowed_load(cpu):
    before = "".join(
        storing(name, arguments, lane, count, used)
        for name, (arguments, types) in COMPILED.items()
        for lane, counts in types.items()
        for count in counts
        for used in runs_of_lanes(count)
    )
    after = str(lanewise.run(lanewise.parse(before, llvm_version=22), "demanded"))
    assert {"v3f32", "v3f16", "v2i16", "v8f32"} <= set(re.findall(r"narrow = call .*?\.(v\d+\w+)", after))
    for text in (before, after):
        tools.llvm("llc", "-mtriple=amdgcn-amd-amdpal", f"-mcpu={cpu}", "-filetype=null", text=text)


def test_like_opt_on_its_own_regression_file():
    folder = tools.corpus() / "tests" / "llvm-21" / "Transforms" / "InstCombine" / "AMDGPU"
    text = TARGET + (folder / "amdgcn-demanded-vector-elts.ll").read_text()
    # Both outputs go through opt, which spells names and folds offsets in one way.
    outputs = [tools.llvm("opt", "-S", "-passes=early-cse", text=simplified(text))]
    outputs.append(tools.llvm("opt", "-S", "-passes=instcombine", text=text))
    ours, theirs = ({f.name: request(f) for f in lanewise.parse(each).functions} for each in outputs)
    assert len(ours) > 400
    differing = {name: (ours[name][0], theirs[name][0]) for name in ours if ours[name] != theirs[name]}
    # Only opt makes a scalar load of a part of a word, which would heed the low bits of the offset.
    part_of_a_word = r"llvm\.amdgcn\.s\.buffer\.load\.(v[23]i8|i8|(v3)?[if]16)"
    assert {name: pair for name, pair in differing.items() if not re.fullmatch(part_of_a_word, pair[1])} == {}
