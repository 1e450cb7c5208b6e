"""Input at a limit is read, and input past it is refused."""

import pytest

import lanewise
from lanewise.ir.errors import MAX_DIGITS, MAX_LANE_BITS, MAX_LANES, MAX_NESTING, MAX_VECTOR_BITS


def aliases(count, around):
    lines = [f"%T{n + 1} = type {around.replace('@', f'%T{n}')}\n" for n in range(count)]
    return "%T0 = type i8\n" + "".join(lines)


@pytest.mark.parametrize(
    ("write", "most"),
    [
        (lambda n: f"@g = external global <{n} x i8>", MAX_LANES),
        (lambda n: f"@g = external global <2 x i{n}>", MAX_LANE_BITS),
        (lambda n: f"@g = external global <{n} x i1024>", MAX_VECTOR_BITS // 1024),
        (lambda n: f"@g = global i8 {'9' * n}", MAX_DIGITS),
        (lambda n: f"define void @f() {{ unreachable, !a {'!{' * n}{'}' * n} }}", MAX_NESTING),
        (lambda n: aliases(n, "[1 x @]"), MAX_NESTING - 1),
        (lambda n: aliases(n, "[1 x { @, @ }]"), 6),
    ],
)
def test_a_limit(write, most):
    lanewise.run(lanewise.parse(write(most)), "verify")
    with pytest.raises(lanewise.InputError, match="the limit"):
        lanewise.parse(write(most + 1))


@pytest.mark.parametrize("entry", ["p:0:8", "p:99999999999:64", "p:64:64:64:99999999999"])
def test_a_pointer_has_a_size_that_llvm_allows(entry):
    with pytest.raises(lanewise.InputError, match="invalid data layout"):
        lanewise.parse(f'target datalayout = "{entry}"')


def test_a_type_that_contains_itself_is_the_inputs_fault():
    with pytest.raises(lanewise.Error, match=r"^the type %T contains itself$"):
        lanewise.lower(lanewise.parse("%T = type { <2 x i8>, %T }\n@g = external global %T"))


def test_a_huge_matrix_product_stays_a_call():
    type = "<16384 x i8>"
    text = f"""
define {type} @f({type} %a) {{
  %r = call {type} @llvm.matrix.multiply({type} %a, {type} %a, i32 128, i32 128, i32 128)
  ret {type} %r
}}
"""
    assert str(lanewise.run(lanewise.parse(text), "expand-intrinsics")) == text
