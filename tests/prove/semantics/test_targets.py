"""The meanings of AMDGPU, RISC-V and x86 memory intrinsics, by right rewrites and by others."""

# ruff: noqa: E501
from random import Random

import pytest

from passes.demanded.test_x86 import FEATURES
from support import execution
from support.proving import module, verdict

GPU = "float (<4 x i32> %b, <8 x i32> %i, i32 %o, float %s, i1 noundef %c, ptr %p)"
STORE = "store i32 0, ptr %p ;; "


def read(name, operands, lanes=1, lane=0, before=""):
    """A body that returns one lane of a call. `name` has a `{}` for the type of the result."""
    type, suffix = (f"<{lanes} x float>", f"v{lanes}f32") if lanes > 1 else ("float", "f32")
    take = f"extractelement {type} %l, i32 {lane}" if lanes > 1 else "bitcast float %l to float"
    return f"{before}%l = call {type} @llvm.amdgcn.{name.format(suffix)}({operands}) ;; %r = {take} ;; ret float %r"


def raw(lanes=1, lane=0, skip=0, policy=0, form="", flag="", before="", offsets="i32 %a, i32 0"):
    before += f"%a = add {flag} i32 %o, {skip} ;; "
    return read(f"raw.buffer.load{form}.{{}}", f"<4 x i32> %b, {offsets}, i32 {policy}", lanes, lane, before)


def image(dmask, lanes=1, lane=0, name="sample.1d.{}.f32", place="float %s", before="", status=0):
    operands = f"i32 {dmask}, {place}, <8 x i32> %i, <4 x i32> %b, i1 false, i32 {status}, i32 0"
    return read(f"image.{name}.v8i32.v4i32", operands, lanes, lane, before)


def typed(lanes, lane, format=78):
    return read("raw.tbuffer.load.{}", f"<4 x i32> %b, i32 %o, i32 0, i32 {format}, i32 0", lanes, lane)


def scalar(lanes, lane, skip):
    operands = "<4 x i32> %b, i32 %a, i32 0"
    return read("s.buffer.load.{}", operands, lanes, lane, f"%a = add i32 %o, {skip} ;; ")


def if_c(body):
    return f"br i1 %c, label %y, label %n ;; n: ;; ret float 0.0 ;; y: ;; {body}"


def then_select(body):
    return body.replace("ret float %r", "%t = select i1 %c, float %r, float 0.0 ;; ret float %t")


EMPTY = "%n = extractelement <4 x i32> %b, i32 2 ;; %e = icmp eq i32 %n, 0 ;; %t = select i1 %e, float 0.0, float %r ;; ret float %t"
COMPARED = {"name": "sample.c.1d.{}.f32", "place": "float %s, float %s"}
LEVEL_ZERO = {"name": "sample.lz.1d.{}.f32"}
GPU_REWRITES = {
    "a later offset": (raw(4, 2), raw(skip=8), "proved"),
    "another lane's offset": (raw(4, 2), raw(skip=4), "wrong"),
    "an offset that is one out": (raw(4, 2), raw(skip=9), "wrong"),
    "an offset that may wrap": (raw(4, 2), raw(skip=8, flag="nuw"), "wrong"),
    "the same sum of offsets": (raw(), raw(offsets="i32 0, i32 %a"), "undecided"),
    "a wider load": (raw(), raw(4), "undecided"),
    "a load made in any case": (if_c(raw()), then_select(raw()), "undecided"),
    "a load made only if needed": (then_select(raw()), if_c(raw()), "proved"),
    "narrowing after a store": (raw(4, 1, before=STORE), raw(skip=4, before=STORE), "proved"),
    "a load moved over a store": (raw(before=STORE), raw().replace("ret ", STORE + "ret "), "undecided"),
    "a load made coherent": (raw(), raw(policy=1), "proved"),
    "a load no longer coherent": (raw(policy=1), raw(), "undecided"),
    "a load made swizzled": (raw(), raw(policy=8), "undecided"),
    "a volatile load narrowed": (raw(4, policy=-(1 << 31)), raw(policy=-(1 << 31)), "undecided"),
    "zero from an empty buffer": (raw(), raw().replace("ret float %r", EMPTY), "undecided"),
    "a scalar load by words": (scalar(4, 3, 0), scalar(2, 1, 8), "proved"),
    "a scalar load of another word": (scalar(4, 3, 0), scalar(2, 0, 8), "wrong"),
    "a scalar load within a word": (scalar(1, 0, 0), scalar(1, 0, 1), "undecided"),
    "fewer channels": (raw(4, 1, form=".format"), raw(2, 1, form=".format"), "proved"),
    "another channel": (raw(4, 1, form=".format"), raw(2, 0, form=".format"), "wrong"),
    "a channel by its offset": (raw(4, 1, form=".format"), raw(skip=4, form=".format"), "undecided"),
    "bytes for a channel": (raw(form=".format"), raw(), "undecided"),
    "fewer typed channels": (typed(4, 1), typed(2, 1), "proved"),
    "another typed channel": (typed(4, 3), typed(4, 2), "undecided"),
    "another format": (typed(4, 1), typed(2, 1, 77), "undecided"),
    "a smaller dmask": (image(14, 4, 1), image(4), "proved"),
    "another dmask": (image(14, 4, 1), image(2), "wrong"),
    "an unwritten lane dropped": (image(1, 4, 3), "ret float poison", "proved"),
    "an unwritten lane read": (image(3, 2, 1), image(2, 2, 1), "wrong"),
    "another place": (image(1), image(1, place="float 0.5"), "undecided"),
    "another comparison's channel": (image(1, **COMPARED), image(2, **COMPARED), "undecided"),
    "a sample with a status": (image(3, 4, 2, status=1), "ret float poison", "undecided"),
    "an empty dmask": (image(0), "ret float poison", "undecided"),
    "derivatives under a branch": (then_select(image(1)), if_c(image(1)), "undecided"),
    "derivatives of another value": (
        then_select(image(1)),
        then_select(image(1, place="float %x", before="%x = select i1 %c, float %s, float 0.0 ;; ")),
        "undecided",
    ),
    "no derivatives under a branch": (
        then_select(image(1, **LEVEL_ZERO)),
        if_c(image(1, **LEVEL_ZERO)),
        "proved",
    ),
}


@pytest.mark.parametrize("name", GPU_REWRITES)
def test_amdgpu_reads(name):
    before, after, status = GPU_REWRITES[name]
    found = verdict(GPU, before, after, assume="no-undef")
    assert found.status == status, str(found)


def test_an_unwritten_lane_is_undef_in_an_old_release():
    declaration = "declare <2 x float> @llvm.amdgcn.image.load.1d.v2f32.i32(i32, i32, <8 x i32>, i32, i32)"
    before = read("image.load.1d.{}.i32", "i32 1, i32 %o, <8 x i32> %i, i32 0, i32 0", 2, 1)
    found = [
        verdict(GPU, before, f"ret float {each}", declaration, 15).status for each in ("undef", "poison")
    ]
    assert found == ["proved", "wrong"]


@pytest.mark.parametrize(
    ("call", "test", "status"),
    [
        ("vsetvlimax.i64(i64 2, i64 0)", "ule i64 %l, 2048", "proved"),
        ("vsetvlimax.i64(i64 2, i64 0)", "ult i64 %l, 2048", "wrong"),
        ("vsetvlimax.i64(i64 0, i64 3)", "ult i64 %l, 65536", "wrong"),
        ("vsetvlimax.i64(i64 0, i64 5)", "ule i64 %l, 1024", "proved"),
        ("vsetvlimax.i64(i64 0, i64 5)", "ult i64 %l, 1024", "wrong"),
        ("vsetvlimax.i64(i64 3, i64 5)", "ne i64 %l, 3", "proved"),
        ("vsetvli.i64(i64 %n, i64 0, i64 0)", "ule i64 %l, %n", "proved"),
        ("vsetvli.i64(i64 %n, i64 0, i64 0)", "eq i64 %l, %n", "wrong"),
        ("vsetvli.i64(i64 6, i64 0, i64 0)", "ne i64 %l, 3", "wrong"),
        ("vsetvli.i64(i64 6, i64 0, i64 0)", "ne i64 %l, 2", "proved"),
    ],
)
def test_riscv_vector_lengths(call, test, status):
    before = f"%l = call i64 @llvm.riscv.{call} ;; %t = icmp {test} ;; ret i1 %t"
    assert verdict("i1 (i64 %n)", before, "ret i1 true").status == status


@pytest.mark.parametrize(
    ("mask", "status"), [("i1 1, i1 0", "proved"), ("i1 1, i1 1", "wrong"), ("i1 0, i1 0", "wrong")]
)
def test_x86_masks_are_sign_bits(mask, status):
    pair, signs = "<2 x i64>", "<2 x i64> <i64 -2, i64 1>"
    load = f"%r = call {pair} @llvm.x86.avx2.maskload.q(ptr %p, {signs}) ;; ret {pair} %r"
    store = f"call void @llvm.x86.avx2.maskstore.q(ptr %p, {signs}, {pair} %v) ;; ret {pair} %v"
    plain_load = f"%r = call {pair} @llvm.masked.load.v2i64.p0(ptr %p, <2 x i1> <{mask}>, {pair} zeroinitializer) ;; ret {pair} %r"
    plain_store = (
        f"call void @llvm.masked.store.v2i64.p0({pair} %v, ptr %p, <2 x i1> <{mask}>) ;; ret {pair} %v"
    )
    for before, after in ((load, plain_load), (store, plain_store)):
        assert verdict(f"{pair} (ptr %p, {pair} %v)", before, after).status == status


@pytest.mark.parametrize(
    ("call", "feature"),
    [
        ("%r = call <4 x i32> @llvm.x86.avx2.maskload.d(ptr %p, <4 x i32> %m)", "avx2"),
        ("call void @llvm.x86.avx2.maskstore.d(ptr %p, <4 x i32> %m, <4 x i32> %r)", "avx2"),
        ("call void @llvm.x86.sse2.maskmov.dqu(<16 x i8> %x, <16 x i8> %y, ptr %p)", "sse2"),
    ],
)
def test_x86_masked_memory_agrees_with_this_processor(call, feature):
    if feature not in FEATURES:
        pytest.skip(f"this processor lacks {feature}")
    data = "<4 x i32> %r, " * call.startswith("call")
    signature = f"<4 x i32> (ptr %p, {data}<4 x i32> %m, <16 x i8> %x, <16 x i8> %y)"
    function, random = module(signature, f"{call} ;; ret <4 x i32> %r").function("f"), Random(0)
    inputs = [execution.random_input(function, random) for _ in range(8)]
    assert execution.mean(function, inputs) == execution.run(function, inputs, "host")


@pytest.mark.parametrize(
    ("result", "name"), [("<4 x i32>", "d.d"), ("<2 x i64>", "d.q"), ("<4 x i64>", "d.q.256")]
)
@pytest.mark.skipif("avx2" not in FEATURES, reason="this processor lacks avx2")
def test_x86_gathers_agree_with_this_processor(result, name):
    operands = f"{result} %v, ptr %p, <4 x i32> %i, {result} %m, i8 4"
    body = f"%i = ashr <4 x i32> %x, splat (i32 26) ;; %r = call {result} @llvm.x86.avx2.gather.{name}({operands}) ;; ret {result} %r"
    function = module(f"{result} ({result} %v, ptr %p, <4 x i32> %x, {result} %m)", body).function("f")
    inputs = [execution.random_input(function, Random(seed)) for seed in range(8)]
    assert execution.mean(function, inputs) == execution.run(function, inputs, "host")
