"""Small inputs do not take gigabytes."""

import gc
import sys

import pytest

import lanewise
from lanewise.ir import Int

WIDE = "<60000 x i8>"
MASK = "<60000 x i1>"
TOO_LARGE = {
    "aggregate": "%v = load [256 x <32768 x float>], ptr %p\nstore [256 x <32768 x float>] %v, ptr %p",
    "arithmetic": f"%v0 = load {WIDE}, ptr %p\n"
    + "".join(f"%v{n + 1} = mul {WIDE} %v{n}, %v{n}\n" for n in range(20))
    + f"store {WIDE} %v20, ptr %p",
    "calls": f"call void @g({WIDE} zeroinitializer)\n" * 9,
    "masked": f"%m = load {MASK}, ptr %p\n"
    + f"call void @llvm.masked.store.v60000i8.p0({WIDE} undef, ptr %p, i32 1, {MASK} %m)\n" * 9,
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_growth_past_the_limit_is_refused(name):
    text = f"define void @f(ptr %p) {{\n{TOO_LARGE[name]}\nret void\n}}\n"
    text += f"define internal void @g({WIDE} %v) {{\nret void\n}}\n"
    passes = "scalarize-masked-mem-intrin<force;strategy=branch>,lower-signatures,lower-storage"
    with pytest.raises(lanewise.InputError, match=r"1:\d+: error: @f would grow by about"):
        lanewise.run(lanewise.parse(text), [passes, "scalarizer<load-store>"])


def test_a_long_constant_is_regrouped():
    text = (
        "define i1048576 @f() {\n%b = bitcast <65536 x i16> splat (i16 258) to i1048576\nret i1048576 %b\n}"
    )
    (returned,) = lanewise.lower(lanewise.parse(text)).module.functions[0].instructions[0].operands
    assert isinstance(returned, Int) and returned.value == int.from_bytes(b"\1\2" * 65536, "big")


def test_a_process_that_lowers_many_modules_does_not_grow():
    def objects_after(numbers):
        for n in numbers:
            type = f"<2 x i{n}>"
            body = f"%r = add {type} %v, <i{n} {n}, i{n} 1>\nret {type} %r"
            str(lanewise.lower(lanewise.parse(f'define {type} @f{n}({type} %v) "a{n}" {{\n{body}\n}}')))
        gc.collect()
        return sys.getallocatedblocks()

    before = objects_after(range(100, 700))
    assert objects_after(range(700, 1700)) < before + 5000
