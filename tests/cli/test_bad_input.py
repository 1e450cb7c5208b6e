"""Each kind of bad input or usage: exit 2, one clear message, and an output file that is untouched."""

import os

import pytest

from lanewise import Error, parse
from support.command import ADD, files_in, lanewise, write_files

DEEP = "[1 x " * 200 + "i8" + "]" * 200
BAD_FILES = {
    "truncated": (ADD[:90], "in.ll:3:", "cut short"),
    "not IR": ("#include <stdio.h>\nint main() {}\n", "in.ll:1:1:", "this is not LLVM IR"),
    "binary": (b"\x89PNG\x02\x01\x01\x00\xff\xfe" * 9, "in.ll:1:1:", "this is not LLVM IR"),
    "object": (b"\x7fELF\x02\x01\x01\x00\xff\xfe" * 9, "lanewise:", "compile with -flto"),
    "colours": (f"\x1b[32m{ADD}\x1b[0m", "in.ll:1:1:", "save the IR without colours"),
    "UTF-16": (ADD.encode("utf-16"), "lanewise:", "save it as UTF-8"),
    "undefined local": (ADD.replace("%a, %b", "%a, %c"), "in.ll:4:28:", "%c"),
    "undefined global": (ADD.replace("ptr %q\n", "ptr @g\n"), "in.ll:3:28:", "@g"),
    "wrong type": (
        ADD.replace("%b = load <2 x i32>", "%b = load <2 x i64>"),
        "in.ll:4:28:",
        "%b has type <2 x i64>",
    ),
    "unknown opcode": (ADD.replace("= add", "= plus"), "in.ll:4:10:", "plus"),
    "too many lanes": (ADD.replace("%b = load <2 x", "%b = load <100000 x"), "in.ll:3:", "65536"),
    "too deep": (ADD.replace("  ret", f"  %s = alloca {{<2 x i8>, {DEEP}}}\n  ret"), "in.ll:6:", "128"),
}


def refusal(folder, *arguments):
    (folder / "out.ll").write_text("precious")
    before = files_in(folder)
    done = lanewise(*arguments[:1], "-o", "out.ll", *arguments[1:], cwd=folder)
    assert (done.status, done.out) == (2, ""), done.err
    assert done.err.count("error:") == 1
    assert (folder / "out.ll").read_text() == "precious"
    assert files_in(folder) == before
    return done.err.splitlines()


@pytest.mark.parametrize("command", ["lower", "opt -passes=scalarizer<load-store>,verify"])
@pytest.mark.parametrize("kind", BAD_FILES)
def test_bad_file(tmp_path, kind, command):
    contents, start, reason = BAD_FILES[kind]
    lines = refusal(write_files(tmp_path, {"in.ll": contents}), *command.split(), "in.ll")
    assert lines[0].startswith(start)
    assert reason in lines[0]
    assert len(lines) == (1 if start == "lanewise:" else 3)


def test_a_fault_is_shown_in_its_line():
    done = lanewise("lower", "-", stdin=ADD.replace("%a, %b", "%a, %c"))
    assert done.err.startswith("<stdin>:4:28: error: ")
    assert done.err.splitlines()[1:] == ["  %sum = add <2 x i32> %a, %c", " " * 27 + "^"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("lower missing.ll", "cannot read missing.ll: No such file"),
        ("lower", "IN is missing"),
        ("lower in.ll --strcit", "unknown option '--strcit'; did you mean '--strict'?"),
        ("lower in.ll --str", "unknown option '--str'"),
        ("lower in.ll --strict=maybe", "--strict takes no value, or true or false"),
        ("lower in.ll --keep all", "--keep needs one of none, spirv, native, not 'all'"),
        ("lower in.ll --masked", "--masked needs a value"),
        ("lower in.ll -mcpu --strict", "-mcpu needs a value"),
        ("lower in.ll --llvm-version new", "--llvm-version needs a whole number, not 'new'"),
        ("lower in.ll --llvm-version 3", "from 7 to 23, not 3"),
        ("lower in.ll --llvm-version 0", "from 7 to 23, not 0"),
        ("lower in.ll -j0", "must be positive"),
        ("lower in.ll -S --bitcode", "choose one"),
        ("lower in.ll -data-layout=i32:wide", "data layout"),
        ("lower in.ll -o missing/out.ll", "cannot write missing/out.ll: No such file"),
        ("lower in.ll -o=", "the name of the output is empty"),
        ("lower in.ll in.ll", "the outputs need a folder, and out.ll is a file"),
        ("opt in.ll -passes=scalariser", "unknown pass 'scalariser'; did you mean 'scalarizer'?"),
        ("opt in.ll -passes=gvn", "unknown pass 'gvn'; there are: "),
        ("opt missing.ll -passes=scalarizer<loadstore>", "did you mean 'load-store'?"),
        ("opt in.ll -passes=scalarizer<min-bits=x>", "needs a whole number"),
        ("opt in.ll -passes=function(dce", "unbalanced parentheses"),
        ("opt in.ll -passes=loop(dce)", "unknown pass adaptor 'loop'"),
        ("opt in.ll -scalariser", "did you mean '-scalarizer'?"),
        ("opt in.ll -opt-pipeline=O2", "unknown option '-opt-pipeline'"),
        ("opt in.ll -load-pass-plugin=Bye.so", "a pass for lanewise is a Python file"),
        ("lowre in.ll", "unknown command 'lowre'; did you mean 'lower'?"),
    ],
)
def test_bad_usage(tmp_path, arguments, message):
    (line,) = refusal(write_files(tmp_path, {"in.ll": ADD}), *arguments.split())
    assert line.startswith("lanewise: error: ")
    assert message in line


def test_no_command():
    done = lanewise()
    assert done.status == 2
    assert "start with one of lower, opt, verify" in done.err


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="no device that is always full")
def test_a_full_disk():
    done = lanewise("lower", "-", "-o", "/dev/full", stdin=ADD)
    assert (done.status, done.err) == (
        2,
        "lanewise: error: cannot write /dev/full: No space left on device\n",
    )


def test_a_fault_in_a_built_in_pass_names_it_and_asks_for_a_report(tmp_path):
    sabotage = "import lanewise.passes.dead_code as dce\n"
    sabotage += "dce.is_removable = None\n"
    folder = write_files(tmp_path, {"in.ll": ADD.replace("%sum, ptr", "%a, ptr"), "sabotage.py": sabotage})
    first, second = refusal(folder, "opt", "in.ll", "--load", "sabotage.py", "-dce")
    assert "internal error in the pass 'dce' on @add of in.ll: TypeError" in first
    assert second == "Please report this, with the input."


@pytest.mark.parametrize(
    "line",
    [
        "$c = comdat largest",
        'module asm "x"',
        "%t = type { i8 }",
        "!n = !{}",
        "^0 = flags: 8",
        "@g = global ptr @v",
    ],
)
def test_no_part_of_a_last_line_passes_for_the_whole(line):
    for start in ("@v = global i8 0\n", "@v = global i8 0\n$k = comdat any\n"):
        parse(start + line)
        for length in range(1, len(line)):
            with pytest.raises(Error):
                parse(start + line[:length])
