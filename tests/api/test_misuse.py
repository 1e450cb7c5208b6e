"""A faulty edit raises a clear error where it is made, and leaves the module as it was."""

from types import SimpleNamespace

import pytest

import lanewise
from lanewise.ir import FLOAT, I32, I64, VOID, Builder, IRError, integer

TEXT = """\
define i32 @f(i32 %x, i64 %wide, ptr %p) {
entry:
  %a = add i32 %x, 1
  %b = mul i32 %a, %x
  %spare = xor i32 %x, 5
  br label %next
next:
  %phi = phi i32 [ %b, %entry ]
  ret i32 %phi
}
define i32 @g(i32 %y) {
elsewhere:
  %c = sub i32 %y, 1
  ret i32 %c
}
"""


@pytest.fixture
def ir():
    module = lanewise.parse(TEXT)
    values = {
        v.name: v for f in module.functions for v in (*f.arguments, *f.blocks, *f.instructions) if v.ref
    }
    ir = SimpleNamespace(**values, module=module, f=module.function("f"))
    ir.build = Builder.before(ir.b)
    return ir


MISUSES = [
    (lambda ir: ir.a.erase(), "cannot erase %a, which is still used by: +%b = mul"),
    (lambda ir: ir.a.replace_with(ir.wide), "cannot replace i32 %a by i64 %wide"),
    (lambda ir: ir.a.replace_with(ir.a), "cannot replace %a by itself"),
    (lambda ir: ir.a.replace_with(ir.b), "cannot replace %a by %b, which uses it"),
    (lambda ir: ir.a.replace_with(ir.c), "%c belongs to @g, and cannot be used in @f"),
    (lambda ir: ir.a.replace_with(lanewise.parse(TEXT).functions[0].instructions[0]), "of another module"),
    (lambda ir: ir.a.replace_with(Builder(ir.module).binary("or", ir.x, 2)), "has not been placed"),
    (lambda ir: ir.f.replace_uses(integer(I32, 1), ir.x), "the uses of the constant 1 are not listed"),
    (lambda ir: ir.b.set_operand(1, ir.wide), "cannot put i64 %wide in place of a i32"),
    (lambda ir: ir.b.set_operand(1, ir.y), "%y is an argument of another function than @f"),
    (lambda ir: ir.b.set_operand(1, ir.b), "only a PHI may use itself"),
    (lambda ir: ir.b.rewrite(ir.b.form, [ir.x, ir.c]), "%c belongs to @g"),
    (lambda ir: ir.entry.terminator.set_operand(0, ir.elsewhere), "%elsewhere belongs to @g"),
    (lambda ir: ir.build.binary("add", ir.x, ir.wide), "invalid operands for add: i32, i64"),
    (lambda ir: ir.build.binary("fadd", ir.x, ir.x), "invalid operands for fadd"),
    (lambda ir: ir.build.binary("plus", ir.x, ir.x), "'plus' is not an opcode"),
    (lambda ir: ir.build.binary("xor", ir.x, ir.a, flags=("nsw",)), "xor cannot have the flag 'nsw'"),
    (lambda ir: ir.build.binary("add", ir.x, ir.c), "%c belongs to @g"),
    (lambda ir: ir.build.binary("add", ir.x, ir.b), "uses %b cannot go before it"),
    (lambda ir: ir.build.icmp("lt", ir.x, 0), "invalid operands for icmp lt"),
    (lambda ir: ir.build.cast("trunc", ir.x, I64), "cannot trunc i32 to i64"),
    (lambda ir: ir.build.select(ir.x, ir.x, ir.a), "invalid operands for select"),
    (lambda ir: ir.build.load(FLOAT, ir.x, 4), "i32 %x is not a pointer"),
    (lambda ir: ir.build.load(FLOAT, ir.p, 3), "must be a power of two, not 3"),
    (lambda ir: ir.build.emit(ir.a.form, [ir.x, ir.wide]), r"this add takes \(i32, i32\), not \(i32, i64\)"),
    (lambda ir: ir.build.call("g", VOID, [ir.wide]), r"@g has the type i32 \(i32\), not void \(i64\)"),
    (lambda ir: ir.build.phi(I32, [(ir.x, ir.entry)]), "a PHI must come before"),
    (lambda ir: Builder.before(ir.phi).binary("add", ir.x, 1), "only a PHI may go before a phi"),
    (lambda ir: Builder.after(ir.entry.terminator), "nothing can be placed after"),
    (lambda ir: ir.entry.append(Builder(ir.module).branch(ir.next)), "the block %entry already ends with"),
    (lambda ir: ir.b.insert_before(ir.a), "already in a block"),
]


@pytest.mark.parametrize(("misuse", "message"), MISUSES, ids=[message for _, message in MISUSES])
def test_misuse(ir, misuse, message):
    with pytest.raises(IRError, match=message):
        misuse(ir)
    assert str(ir.module) == TEXT


def test_a_python_number_is_no_value(ir):
    # The compiled build checks the types of arguments itself.
    with pytest.raises(TypeError, match="Value"):
        ir.a.replace_with(0)


def test_an_erased_instruction_is_of_no_more_use(ir):
    ir.spare.erase()
    for misuse in (ir.spare.erase, lambda: Builder.before(ir.spare)):
        with pytest.raises(IRError, match="is not in a function"):
            misuse()
    with pytest.raises(IRError, match="%spare has been erased"):
        ir.b.set_operand(0, ir.spare)


def test_the_checks_come_back_after_a_built_in_pass(ir):
    lanewise.run(ir.module, "dce")
    with pytest.raises(IRError, match="belongs to @g"):
        ir.a.replace_with(ir.c)


def test_right_edits_pass_the_checks(ir):
    doubled = Builder.after(ir.phi).binary("shl", ir.phi, 1, "doubled", ("nuw",))
    ir.next.terminator.set_operand(0, doubled)
    Builder.before(doubled).phi(I32, [(ir.a, ir.entry)], "second")
    Builder.after(ir.a).call("g", I32, [ir.a], "called")
    ir.spare.erase()
    ir.a.insert_before(ir.spare)
    unused = ir.f.add_block("unused")
    unused.append(Builder(ir.module).branch(unused))
    again = lanewise.run(lanewise.parse(ir.module), "verify").module
    names = [each.name for each in again.function("f").instructions if each.ref]
    assert names == ["spare", "a", "called", "b", "phi", "second", "doubled"]
