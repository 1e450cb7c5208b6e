"""Inlining and cloning, on clang's code with debug info, and the graphs that guide them."""

import subprocess

import pytest

import lanewise
from lanewise.analysis import CallGraph, LoopInfo
from support import tools

SOURCE = r"""
int printf(const char *, ...);
struct big { int a[9]; };
static int twice(int x) { int y = x; for (int i = 0; i < 2; i++) { if (y > 50) return y; y *= 2; } return y; }
static int first(struct big b) { b.a[0] += twice(b.a[8]); return b.a[0]; }
static int even(int n);
static int odd(int n) { return n ? even(n - 1) : 0; }
static int even(int n) { return n ? odd(n - 1) : 1; }
int main(void) {
  struct big b = {{1, 2, 3, 4, 5, 6, 7, 8, 9}};
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) printf("%d %d %d\n", first(b) + first(b), twice(i + 40 * j), even(i + j));
  return 0;
}
"""


def compiled(*flags):
    command = ["-x", "c", "-", "-S", "-emit-llvm", "-o", "-", "-Xclang", "-disable-O0-optnone", *flags]
    return lanewise.parse(tools.llvm("clang", *command, text=SOURCE))


def printed(module):
    assert tools.rejection(str(module)) == ""
    done = subprocess.run(
        [tools.find_llvm("lli")], input=str(module), capture_output=True, text=True, check=True
    )
    return done.stdout


@pytest.mark.parametrize("flags", [["-O0"], ["-O0", "-g"], ["-O1", "-g", "-fno-inline"]])
def test_inlined_and_cloned_code_does_the_same(flags):
    module = compiled(*flags)
    expected = printed(module)
    twice = module.function("twice")
    twice.replace_uses_with(twice.clone("again"))
    twice.erase()
    for name in ("again", "odd", "even", "first"):
        for use in module.function(name).uses:
            use.instruction.inline()
    assert not module.function("again").uses and not module.function("first").uses
    assert printed(lanewise.run(module, "verify").module) == expected != ""


def test_an_instruction_knows_its_place_in_the_source():
    module = compiled("-O0", "-g")
    (product,) = [each for each in module.function("twice").instructions if each.opcode == "mul"]
    place = product.source_location
    assert (place.file, place.line) == ("<stdin>", 4)
    assert str(module).splitlines()[product.line - 1].strip() == str(product)


def test_the_call_graph_and_the_loops():
    module = compiled("-O0")
    graph, main = CallGraph(module), module.function("main")
    order = [sorted(each.name for each in group) for group in graph.bottom_up()]
    assert (
        order[-1] == ["main"] and ["even", "odd"] in order and order.index(["twice"]) < order.index(["first"])
    )
    assert {each.name for each in graph.callers(module.function("twice"))} == {"first", "main"}
    assert graph.is_recursive(module.function("odd")) and not graph.is_recursive(main)
    loops = LoopInfo(main)
    outer, inner = loops.loops
    call = next(each for each in main.instructions if each.callee == "printf")
    assert loops.loop_of(call.block) is inner and inner.depth == 2 and outer.children == [inner]
    assert set(inner.blocks) < set(outer.blocks) and loops.loop_of(outer.exits[0]) is None


@pytest.mark.parametrize(
    ("callee", "reason"),
    [
        ("define weak void @g() {\n ret void }", "the linker may replace it"),
        ('define void @g() "target-features"="+avx2" {\n ret void }', "target features"),
        ("define void @g() {\n br label %b\nb:\n %p = alloca i8\n ret void }", "dynamic alloca"),
        ("define void @g() {\n musttail call void @g()\n ret void }", "frame of its own"),
        ("declare void @g()", "no direct call"),
    ],
)
def test_what_cannot_be_inlined_exactly_is_refused(callee, reason):
    text = f"define void @f() {{\n call void @g()\n ret void\n}}\n{callee}\n"
    module = lanewise.parse(text)
    with pytest.raises(lanewise.IRError, match=reason):
        module.function("f").instructions[0].inline()
    assert str(module) == text
