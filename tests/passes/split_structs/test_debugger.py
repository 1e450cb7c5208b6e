"""A debugger shows the right value in every field of a struct that has been split."""

import subprocess

import lanewise
from support import tools

SOURCE = """
struct Inner { int a; float b, c; int d; };
struct Cell { short s; double w; };
struct Outer {
  char tag; int first; struct Inner in; float last; int table[4]; struct Cell cells[2];
  unsigned low : 3, high : 9;
};
struct Large { int before; struct Cell cells[5000]; float after; };
void stop(void) {}
int main(int argc, char **argv) {
  struct Outer o = {'x', 11, {12, 1.5f, 2.5f, 13}};
  o.last = 3.5f, o.low = 5, o.high = 300;
  for (int i = 0; i < 4; i++) o.table[i] = 20 + i;
  for (int i = 0; i < 2; i++) o.cells[i].s = 30 + i, o.cells[i].w = i + 0.25;
  struct Inner copy = o.in;
  struct Large large = {0};
  large.before = 7, large.after = 8.5f;
  stop();
  return o.table[argc & 3] + copy.d + large.cells[argc & 255].s != 34;
}
"""
INNER = "{a = 12, b = 1.5, c = 2.5, d = 13}"
EXPECTED = {
    "o": f"{{tag = 120 'x', first = 11, in = {INNER}, last = 3.5, table = {{20, 21, 22, 23}}, "
    "cells = {{s = 30, w = 0.25}, {s = 31, w = 1.25}}, low = 5, high = 300}",
    "copy": INNER,
    "large.before": "7",
    "large.after": "8.5",
}


def test_gdb_shows_every_field(tmp_path):
    gdb, program = tools.find_program("gdb"), str(tmp_path / "program")
    flags = "-O0 -g -Xclang -disable-O0-optnone -S -emit-llvm -x c -o - -".split()
    result = lanewise.run(lanewise.parse(tools.llvm("clang", *flags, text=SOURCE)), "split-structs")
    assert result.counts == {"structs split": 3}
    tools.llvm("clang", "-O0", "-x", "ir", "-o", program, "-", text=str(result))
    commands = ["set debuginfod enabled off", "set max-value-size unlimited", "break stop", "run", "up"]
    commands += [*[f"print {name}" for name in EXPECTED], "continue"]
    arguments = [word for command in commands for word in ("-ex", command)]
    shown = subprocess.run(
        [gdb, "-nx", "-batch", *arguments, program], capture_output=True, text=True, check=True
    )
    values = [line.partition(" = ")[2] for line in shown.stdout.splitlines() if line.startswith("$")]
    assert values == list(EXPECTED.values()), shown.stderr
    assert "exited normally" in shown.stdout
