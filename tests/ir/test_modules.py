"""Editing a whole module: symbols, attributes, metadata, blocks, and an empty start."""

import gc
import inspect
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import lanewise
from lanewise import ir
from lanewise.ir import I1, I8, I32, I64, PTR, VOID, Builder, IRError, Module, function_type, integer
from support import jit, tools

TEXT = """\
$f = comdat any
@table = internal constant [1 x ptr] [ptr @f] ; a comment
@count = global i32 5
@alias = alias i32 (i32), ptr @f

; Function Attrs: noinline
define linkonce_odr fastcc signext i8 @narrow(i8 signext %x) #0 {
  ret i8 %x
}

define i32 @f(i32 %0) #0 comdat {
  %2 = add i32 %0, 1
  ret i32 %2
}

define i32 @main(i32 %n) {
entry:
  %a = call i32 @f(i32 %n), !note !0
  %p = load ptr, ptr @table
  %b = call i32 %p(i32 %a)
  %c = load i32, ptr @count
  %sum = add nsw i32 %b, %c
  ret i32 %sum
}

attributes #0 = { noinline nounwind "key"="a b" }
!named = !{!0}
!0 = !{ptr @f, !"text", null}
"""


@pytest.fixture
def module():
    return lanewise.parse(TEXT)


def named(function, name):
    return next(each for each in function.instructions if each.name == name)


def run(module, *arguments):
    assert tools.rejection(str(module)) == ""
    return jit.call(str(lanewise.run(module, "verify")), "main", *arguments).value


def test_uses_are_found_everywhere_and_follow_edits(module):
    f, main = module.function("f"), module.function("main")
    assert [(use.entity.ref, use.is_call) for use in f.uses] == [
        ("@table", False),
        ("@alias", False),
        ("@main", True),
        ("!0", False),
    ]
    call = named(main, "a")
    call.replace_with(main.arguments[0])
    module.variable("table").initializer = ir.aggregate(ir.array_type(PTR, 1), [main.address])
    assert {use.entity.ref for use in f.uses} == {"@alias", "!0"}
    assert [use.entity.ref for use in main.uses] == ["@table"]


def test_renaming_a_function_renames_its_uses_and_keeps_its_comdat(module):
    call = named(module.function("main"), "a")
    module.function("f").name = "a new name"
    assert call.callee == "a new name" and module.function("f") is None
    assert "@f" not in str(module) and "comdat($f)" in str(module) and "; a comment" in str(module)
    assert run(module, 1) == 8


def test_a_clone_is_a_function_of_its_own(module):
    clone = module.function("f").clone("g")
    clone.instructions[0].set_operand(1, integer(I32, 100))
    named(module.function("main"), "a").set_operand(0, clone.address)
    assert run(module, 1) == 107


def test_replacing_and_erasing(module):
    other = module.add_variable("other", I32, integer(I32, 50), constant=True, linkage="internal")
    with pytest.raises(IRError, match="still used by: %c = load"):
        module.variable("count").erase()
    module.variable("count").replace_uses_with(other)
    module.variable("count").erase()
    module.function("narrow").erase()
    assert "@count" not in str(module) and "Function Attrs" not in str(module)
    assert run(module, 1) == 53


def test_a_name_in_assembly_stops_a_renaming():
    module = lanewise.parse('module asm "jmp _f"\ndefine void @f() {\n  ret void\n}')
    with pytest.raises(IRError, match="named in assembly"):
        module.function("f").name = "g"


def test_a_call_agrees_with_its_callee(module):
    total = named(module.function("main"), "sum")
    builder = Builder.before(total)
    call = builder.call("narrow", I8, [builder.cast("trunc", total.operands[0], I8)])
    assert "call fastcc signext i8 @narrow(i8 signext %trunc)" in str(call)
    total.set_operand(0, builder.cast("sext", call, I32))
    assert run(module, 254) == 5


def test_attributes_are_objects_and_can_be_set(module):
    f, narrow = module.function("f"), module.function("narrow")
    assert "noinline" in f.attributes and f.attributes.get("key") == "a b"
    f.attributes = f.attributes.without("noinline").adding("alwaysinline", ir.string_attribute("q", '"'))
    f.arguments[0].attributes = "noundef range(i32 0, 9)"
    again = lanewise.parse(tools.llvm("opt", "-S", text=str(module)))
    assert {each.name for each in again.function("f").attributes} == {"alwaysinline", "nounwind", "key", "q"}
    assert again.function("f").attribute("q") == '"' and "noinline" in narrow.attributes
    assert again.function("f").arguments[0].attributes.get("range") == "i32 0, 9"


def test_metadata_is_objects_and_can_be_set(module):
    main = module.function("main")
    call, load = named(main, "a"), named(main, "c")
    assert call.metadata["note"].operands == (module.function("f").address, "text", None)
    load.metadata["range"] = module.add_metadata([integer(I32, 0), integer(I32, 10)])
    del call.metadata["note"]
    module.metadata_node("!0").operands = ["changed"]
    module.add_named_metadata("named", load.metadata["range"])
    assert "!range !1" in str(load) and "!note" not in str(call)
    assert str(module).endswith('!named = !{!0, !1}\n!0 = !{!"changed"}\n\n!1 = !{i32 0, i32 10}\n')
    assert run(module, 1) == 8


def test_renaming_values_keeps_numbers_and_names_valid(module):
    f, main = module.function("f"), module.function("main")
    f.arguments[0].name = "x"
    named(main, "b").name = main.blocks[0].name = main.arguments[0].name = "sum"
    assert "%1 = add i32 %x, 1" in str(f)
    assert run(module, 1) == 8


def test_blocks_and_phi_entries(module):
    main = module.function("main")
    total = named(main, "sum")
    entry, tail = total.block, total.block.split_before(total)
    one, spare = main.add_block("one", after=entry), main.add_block("spare")
    entry.terminator.erase()
    Builder.at_end(entry).switch(main.arguments[0], tail, [(1, one)])
    for block in (one, spare):
        Builder.at_end(block).branch(tail)
    phi = Builder.before(total).phi(I32, [(total.operands[0], entry), (integer(I32, 9), spare)])
    phi.add_incoming(integer(I32, 1000), one)
    total.set_operand(0, phi)
    assert set(tail.predecessors) == {entry, one, spare}
    spare.erase()
    assert [block.name for block in main.blocks] == ["entry", "one", "split"]
    assert (run(module, 1), run(module, 2)) == (1005, 9)


IGNORED_BEFORE = [
    lambda m, f, i: m.functions.remove(f),
    lambda m, f, i: f.blocks.append(f.blocks[0]),
    lambda m, f, i: f.instructions.remove(i),
    lambda m, f, i: f.arguments.clear(),
    lambda m, f, i: i.block.instructions.pop(),
    lambda m, f, i: i.operands.__setitem__(0, i),
    lambda m, f, i: m.symbols.pop("@f"),
    lambda m, f, i: setattr(m, "functions", ()),
    lambda m, f, i: setattr(i.form, "flags", ()),
    lambda m, f, i: setattr(i.form, "opcode", "sub"),
    lambda m, f, i: setattr(i, "opcode", "sub"),
    lambda m, f, i: setattr(i, "ref", "%other"),
    lambda m, f, i: setattr(i, "block", None),
    lambda m, f, i: setattr(i.type, "bits", 8),
    lambda m, f, i: setattr(integer(I32, 1), "value", 2),
    lambda m, f, i: setattr(f.signature, "convention", "fastcc"),
    lambda m, f, i: setattr(f, "name", "f"),
    lambda m, f, i: setattr(f, "linkage", "secret"),
    lambda m, f, i: setattr(f, "attributes", "align"),
    lambda m, f, i: setattr(f, "attributes", "noinlien"),
    lambda m, f, i: setattr(f, "attributes", f.attributes.adding("noinlien")),
    lambda m, f, i: setattr(f, "linkage", "common"),
    lambda m, f, i: setattr(m.variable("count"), "linkage", "appending"),
    lambda m, f, i: m.add_function("new", function_type(VOID, []), linkage="common"),
    lambda m, f, i: m.add_struct("new", [I32, VOID]),
    lambda m, f, i: Builder.before(i).alloca(VOID, 4),
    lambda m, f, i: setattr(i, "flags", ["exact"]),
    lambda m, f, i: i.metadata.__setitem__("note", "!0"),
    lambda m, f, i: i.metadata.__setitem__("note", lanewise.parse(TEXT).metadata_node("!0")),
    lambda m, f, i: i.add_incoming(i, i.block),
    lambda m, f, i: i.inline(),
    lambda m, f, i: Builder.before(i).ret(i.operands[0]),
    lambda m, f, i: Builder.before(i).intrinsic("ctlz", [i.operands[0]]),
    lambda m, f, i: Builder.before(i).intrinsic("sqrt", [i.operands[0]]),
    lambda m, f, i: Builder.before(i).intrinsic("made.up", [i.operands[0]]),
    lambda m, f, i: Builder.before(i).call("llvm.ctpop.i64", I32, [i.operands[0]]),
    lambda m, f, i: Builder.before(i).call("new", VOID, [i]),
    lambda m, f, i: m.add_variable("v", I32, integer(I64, 1)),
    lambda m, f, i: m.add_function("main", function_type(VOID, [])),
]


@pytest.mark.parametrize("edit", IGNORED_BEFORE)
def test_an_edit_that_cannot_take_effect_raises(module, edit):
    main = module.function("main")
    with pytest.raises((IRError, AttributeError, TypeError)):
        edit(module, main, named(main, "sum"))
    assert str(module) == TEXT


@pytest.mark.parametrize("written", ["future", "#0"])
def test_an_unknown_attribute_of_the_input_survives_an_edit(written):
    module = lanewise.parse(f"declare void @f() {written}\nattributes #0 = {{ future nounwind }}\n")
    function = module.function("f")
    function.attributes = function.attributes.without("nounwind").adding("cold")
    assert "declare void @f() future cold\n" in str(module)


def test_setting_flags_changes_one_instruction():
    module = lanewise.parse("define i8 @f(i8 %x) {\n  %a = add i8 %x, 1\n  %b = add i8 %a, 1\n  ret i8 %b\n}")
    a, b, _ = module.functions[0].instructions
    assert a.form is b.form
    a.flags = ["nuw"]
    assert (str(a), str(b)) == ("%a = add nuw i8 %x, 1", "%b = add i8 %a, 1")


@pytest.mark.parametrize("version", [14, 19])
def test_a_flag_that_the_llvm_lacks_is_not_written(version):
    module = Module(llvm_version=version)
    function = module.add_function("f", function_type(I32, [I32]))
    builder = Builder.at_end(function.add_block())
    made = builder.binary("or", function.arguments[0], 2, flags=("disjoint",))
    builder.ret(made)
    assert ("disjoint" in str(module)) == (version == 19)
    assert tools.rejection(str(module), version) == ""
    if version == 14:
        with pytest.raises(IRError, match="has no flag 'disjoint'"):
            made.flags = ["disjoint"]


@pytest.mark.parametrize("version", [14, 22])
def test_the_builder_makes_every_instruction(version):
    module = Module("x86_64-pc-windows-msvc", llvm_version=version)
    pointer, void = module.dialect.pointer_to(I8), function_type(VOID, [])
    thrower = module.add_function("thrower", void)
    for name, routine in (("itanium", "__gxx_personality_v0"), ("funclets", "__CxxFrameHandler3")):
        function = module.add_function(name, function_type(VOID, [pointer]))
        function.personality = module.add_function(routine, function_type(I32, [], True)).address
        entry, ok, pad = (function.add_block() for _ in range(3))
        builder, (p,) = Builder.at_end(entry), function.arguments
        old = builder.atomic_rmw("add", p, builder.va_arg(p, I32))
        builder.compare_exchange(p, old, builder.load(I32, p, 4, flags=("atomic", "acquire")))
        builder.store(old, builder.alloca(I32, 4, count=old), 4, flags=("volatile",))
        builder.fence()
        builder.call(p, I1, [builder.fneg(ir.floating(ir.FLOAT, 0.5))])
        builder.invoke(thrower, VOID, [], ok, pad)
        last, builder = function.add_block(), Builder.at_end(ok)
        builder.call_branch(builder.inline_asm(void, "nop", ""), VOID, [], last, [])
        Builder.at_end(last).indirect_branch(p, [])
        builder = Builder.at_end(pad)
        if name == "itanium":
            builder.resume(builder.landing_pad(ir.struct_type([pointer, I32]), [ir.zero(pointer)]))
            continue
        handler, cleanup, caught = (function.add_block() for _ in range(3))
        switch = builder.catch_switch([handler], cleanup)
        builder = Builder.at_end(handler)
        builder.catch_return(builder.catch_pad(switch), caught)
        builder = Builder.at_end(cleanup)
        builder.cleanup_return(builder.cleanup_pad())
        Builder.at_end(caught).unreachable()
    assert tools.rejection(str(lanewise.run(module, "verify")), version) == ""


def test_printing_changes_nothing(module):
    f = module.function("f")
    first = Builder.before(f.instructions[0]).binary("mul", f.arguments[0], 3, "same")
    second = Builder.after(first).binary("mul", first, 3, "same")
    f.instructions[2].replace_with(second)
    text = str(module)
    assert "%same.1 = mul i32 %same, 3" in text
    assert (first.ref, second.ref, str(module)) == ("%same", "%same", text)


def test_constants_and_types_go_with_their_module():
    module = lanewise.parse("@t = constant <77 x i33> zeroinitializer\n@u = global i32 123456789")
    held = [weakref.ref(each) for each in (module.variables[0].value_type, module.variables[1].initializer)]
    assert module.variables[1].initializer is integer(I32, 123456789)
    del module
    for count in range(1100):
        lanewise.parse(f"@t = global <{count + 100} x i8> undef")
    gc.collect()
    assert [each() for each in held] == [None, None]


def test_two_threads_may_each_lower_their_own():
    text = tools.real_module("glm_avx2.c22")
    with ThreadPoolExecutor(4) as pool:
        outputs = set(pool.map(lambda _: str(lanewise.lower(lanewise.parse(text))), range(8)))
    assert outputs == {str(lanewise.lower(lanewise.parse(text)))}


@pytest.mark.parametrize("name", [name for name in ir.__all__ if callable(getattr(ir, name))])
def test_help_has_something_to_show(name):
    public = getattr(ir, name)
    members = inspect.getmembers(public, callable) if isinstance(public, type) else []
    own = [each for key, each in members if key[0] != "_" and not hasattr(Exception, key)]
    assert public.__doc__ and all(map(inspect.getdoc, own))
