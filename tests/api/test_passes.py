"""What a user's pass relies on, which must hold in the compiled build as in the interpreted one."""

import pickle

import pytest

import lanewise
from lanewise.ir import Builder, Instruction, Int
from lanewise.passes import plugins
from support.command import ADD

SCALAR = "define i8 @f(i8 %x) {\n  %a = add nsw i8 %x, -1\n  %b = mul i8 %a, %a\n  ret i8 %b\n}\n"


@pytest.fixture(autouse=True)
def no_plugins(monkeypatch):
    monkeypatch.setattr(plugins, "_registered", {})


def test_match_takes_instructions_and_constants_apart():
    seen = []
    for instruction in lanewise.parse(SCALAR).functions[0].instructions:
        match instruction:
            case Instruction("mul", [Instruction("add", [x, Int(255, signed=-1)]) as a, b]) if a is b:
                seen.append(f"square of {x.ref} - 1")
            case Instruction(opcode=opcode, is_terminator=True):
                seen.append(opcode)
    assert seen == ["square of %x - 1", "ret"]


def test_a_subclass_of_the_builder_sees_every_instruction():
    class Recording(Builder):
        def __init__(self, module):
            super().__init__(module)
            self.made = []

        def add(self, form, operands, ref):
            self.made.append(form.opcode)
            return super().add(form, operands, ref)

        def reversed(self, vector):
            return self.vector(vector.type, [self.extract(vector, lane) for lane in (1, 0)])

    module = lanewise.parse(ADD)
    store = module.functions[0].instructions[3]
    builder = Recording.before(store)
    store.set_operand(0, builder.reversed(store.operands[0]))
    assert builder.made == ["extractelement"] * 2 + ["insertelement"] * 2
    assert str(lanewise.run(module, "verify")).count("insertelement") == 2


def test_an_error_of_the_users_own_kind_passes_through_with_its_place():
    class Unsupported(lanewise.Error):
        pass

    @lanewise.register_pass("picky")
    def picky(context):
        for _ in context.functions():
            raise Unsupported("no")

    with pytest.raises(Unsupported) as caught:
        lanewise.run(lanewise.parse(SCALAR, path="in.ll"), "dce,picky")
    assert caught.value.__notes__[0].startswith("in the pass 'picky', on @f of in.ll")


def test_a_pass_skips_optnone_and_reports_through_its_context():
    @lanewise.register_pass("look")
    def look(context):
        for function in context.functions():
            context.count("functions seen")
            context.leave(function.instructions[1], "no reason")

    text = SCALAR + SCALAR.replace("@f", "@g").replace(") {", ") noinline optnone {")
    result = lanewise.run(lanewise.parse(text), ["look"])
    assert result.counts == {"functions seen": 1}
    assert list(map(str, result.remarks)) == ["<text>:3: @f: look: no reason: %b = mul i8 %a, %a"]


@pytest.mark.parametrize(
    ("name", "function", "message"),
    [
        ("dce", lambda context: None, "the name of a built-in pass"),
        ("a,b", lambda context: None, "needs a plain name"),
        (print, None, "needs a plain name"),
        ("p", lambda: None, "must take a Context"),
        ("p", lambda context, depth: None, "the option 'depth' of the pass 'p' needs"),
    ],
)
def test_a_faulty_registration(name, function, message):
    with pytest.raises(lanewise.Error, match=message):
        lanewise.register_pass(name)(function)


def test_only_the_same_module_may_register_a_name_again():
    for _ in range(2):
        lanewise.register_pass("p")(lambda context: None)
    with pytest.raises(lanewise.Error, match="already registered"):
        lanewise.register_pass("p")(pickle.dumps)


def test_the_observer_sees_the_input_and_each_named_pass():
    seen = []
    lanewise.run(
        lanewise.parse(ADD),
        "scalarizer,dce",
        verify_each=True,
        observe=lambda name, module, seconds: seen.append((name, "add i32" in str(module), seconds >= 0)),
    )
    assert seen == [("", False, True), ("scalarizer", True, True), ("dce", True, True)]


def test_an_input_error_survives_a_trip_between_processes():
    with pytest.raises(lanewise.InputError) as caught:
        lanewise.parse("junk", path="in.ll")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_every_public_name_exists():
    assert [name for name in lanewise.__all__ if not hasattr(lanewise, name)] == []
    assert not hasattr(lanewise, "lower_file")
