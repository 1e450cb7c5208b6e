"""`lower` is a list of passes, and gives the same text however it is run."""

import pytest

import lanewise
from lanewise.syntax import text as text_syntax
from support import command, tools

REAL = ("glm_avx2.c22", "eigen_small_avx2.c14", "ispc_escape_avx2", "rust_simd_v4")


@pytest.mark.parametrize(
    "options", [[], ["--whole-program", "--masked=branch"], ["--keep=spirv"], ["--keep=native"]]
)
@pytest.mark.parametrize("name", REAL[1:3])
def test_opt_replays_the_pipeline(name, options):
    text, pipeline = (
        tools.real_module(name),
        command.lanewise("lower", "--print-pipeline", *options).out.strip(),
    )
    lowered = command.lanewise("lower", "-", *options, stdin=text).out
    assert command.lanewise("opt", f"-passes={pipeline}", stdin=text).out == lowered
    assert lowered != text or "--keep=native" in options


@pytest.mark.parametrize("name", REAL)
def test_watching_each_pass_changes_nothing(name):
    text = tools.real_module(name)
    plain = lanewise.lower(lanewise.parse(text), whole_program=True)
    watched = lanewise.lower(
        lanewise.parse(text), whole_program=True, observe=lambda _, module, __: str(module)
    )
    assert str(plain) == str(watched)
    assert list(map(str, plain.left)) == list(map(str, watched.left)) and plain.counts == watched.counts


def test_functions_are_let_go_and_can_be_read_and_edited_again():
    module = lanewise.lower(lanewise.parse(command.ADD)).module
    (function,), text = module.functions, str(module)
    assert not function.is_read
    assert [each.opcode for each in function.instructions].count("add") == 2 and str(module) == text
    function.instructions[-2].erase()
    assert str(module).count("store") == 1


def test_a_function_that_the_caller_has_read_stays_in_memory():
    module = lanewise.parse(command.ADD)
    ret = module.functions[0].instructions[-1]
    lanewise.lower(module)
    assert ret.block is module.functions[0].blocks[0]


def test_a_large_output_is_kept_packed():
    body = "  %v = load <64 x i32>, ptr %p\n  %w = mul <64 x i32> %v, %v\n"
    body += "  store <64 x i32> %w, ptr %p\n  ret void\n"
    count = text_syntax.UNPACKED_CHARACTERS // 9000
    text = "".join(f'define void @"\u00e9{n}"(ptr %p) {{ ; \u00e9\n{body}}}\n' for n in range(count))
    module = lanewise.lower(lanewise.parse(text)).module
    first, last = module.functions[0], module.functions[-1]
    assert isinstance(last.written, bytes) and not isinstance(first.written, bytes)
    assert str(last).partition("(")[2] == str(first).partition("(")[2] and last.size == first.size


def test_a_second_plan_waits_for_the_first():
    text = "define internal <2 x i8> @f(<2 x i8> %v) {\n  ret <2 x i8> %v\n}\n@g = global <2 x i8> undef\n"
    once, twice = (
        str(lanewise.run(lanewise.parse(text), ["lower-signatures,lower-storage"] * n)) for n in (1, 2)
    )
    assert once == twice != text
