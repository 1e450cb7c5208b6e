"""Single edits, block splitting and the builder."""

import pytest

import lanewise
from lanewise.ir import I8, I32, Builder, Instruction, Int, integer
from support import jit

TEXT = """
define i32 @f(i32 %x, i1 %again) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %twice, %loop ]
  %zero = add i32 %i, 0
  %twice = add i32 %zero, %zero
  br i1 %again, label %loop, label %done
done:
  ret i32 %twice
}
"""


@pytest.fixture
def function():
    return lanewise.parse(TEXT).functions[0]


def named(function, name):
    return next(each for each in function.instructions if each.name == name)


def run(function, x):
    return jit.call(str(lanewise.run(function.module, "verify")), "f", x, 0).value


def test_match_and_replace(function):
    for instruction in function.instructions:
        match instruction:
            case Instruction("add", [value, Int(0)]):
                instruction.replace_with(value)
    assert str(named(function, "twice")) == "%twice = add i32 %i, %i"
    assert run(function, 21) == 42


def test_use_lists_follow_edits(function):
    zero, twice, phi = (named(function, name) for name in ("zero", "twice", "i"))
    assert function.users(zero) == [twice]
    assert not function.has_one_use(zero)
    twice.set_operand(1, Builder.before(twice).binary("mul", phi, 10, "twice"))
    assert function.has_one_use(zero)
    assert [user.opcode for user in function.users(phi)] == ["add", "mul"]
    assert run(function, 3) == 33


def test_splitting_a_block_moves_its_edges(function):
    twice = named(function, "twice")
    tail = twice.block.split_before(twice, "tail")
    assert named(function, "i").operands[3] is tail
    assert run(function, 4) == 8


def test_misuse_is_refused_where_it_happens(function):
    zero = named(function, "zero")
    with pytest.raises(lanewise.IRError, match="still used by: %twice"):
        zero.erase()
    with pytest.raises(lanewise.IRError, match="i8"):
        zero.set_operand(1, integer(I8, 1))
    with pytest.raises(lanewise.IRError, match="invalid operands for add: i32, i8"):
        Builder.before(zero).binary("add", zero, integer(I8, 1))
    assert str(function.module) == TEXT


def test_constants_wrap_and_are_interned():
    assert integer(I8, -1) is integer(I8, 255)
    assert (integer(I8, 200).ref, integer(I32, 200).signed) == ("-56", 200)
