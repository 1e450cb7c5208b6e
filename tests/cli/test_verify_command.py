"""`lanewise verify` and `--verify`."""

import json
import subprocess
import sys

import pytest

from lanewise.cli import opt_command
from lanewise.cli.main import main

BEFORE = "define <2 x i8> @f(<2 x i8> %x) {\n  %r = add <2 x i8> %x, %x\n  ret <2 x i8> %r\n}\n"
AFTER = {
    0: BEFORE.replace("add <2 x i8> %x, %x", "shl <2 x i8> %x, <i8 1, i8 1>"),
    1: BEFORE.replace("add", "add nsw"),
    2: BEFORE.replace("%x, %x", "%x, %nothing"),
    3: BEFORE.replace("%x) {", "%x, i8 %more) {"),
}


@pytest.fixture
def files(tmp_path):
    def write(*texts):
        for at, text in enumerate(texts):
            (tmp_path / f"{at}.ll").write_text(text)
        return [str(tmp_path / f"{at}.ll") for at in range(len(texts))]

    return write


@pytest.mark.parametrize(
    ("status", "said"), [(0, "@f: proved"), (1, "add nsw"), (2, "%nothing"), (3, "signatures differ")]
)
@pytest.mark.usefixtures("solver")
def test_exit_status(files, capsys, status, said):
    assert main(["verify", *files(BEFORE, AFTER[status]), "-j2"]) == status
    assert said in capsys.readouterr()[status == 2]


@pytest.mark.usefixtures("solver")
def test_a_bounded_result_is_no_proof(files, capsys):
    count = """
        define i32 @f(i32 %n) {
        entry:
          br label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          %next = add i32 %i, 1
          %again = icmp ult i32 %next, %n
          br i1 %again, label %loop, label %exit
        exit:
          %r = urem i32 %i, MOD
          ret i32 %r
        }
    """
    assert (
        main(["verify", "--unroll=2", *files(count.replace("MOD", "1000"), count.replace("MOD", "999"))]) == 3
    )
    assert capsys.readouterr().out == "@f: bounded: it holds for up to 2 loop iterations\n"


def test_a_difference_outside_the_functions_counts(files, capsys):
    assert main(["verify", *files(BEFORE + 'module asm "nop"\n', BEFORE)]) == 3
    assert "the module: undecided: module asm differs" in capsys.readouterr().out


@pytest.mark.usefixtures("solver")
def test_json(files, capsys):
    main(["verify", "--json", *files(BEFORE, AFTER[1])])
    (verdict,) = json.loads(capsys.readouterr().out)
    assert (verdict["function"], verdict["status"]) == ("f", "wrong")
    assert None in verdict["counterexample"]["after"]["lanes"]


@pytest.mark.parametrize("option", ["--timeout=0", "--timeout=nan", "--unroll=-1", "-j0", "--function=g"])
def test_bad_options_are_refused(files, capsys, option):
    assert main(["verify", option, *files(BEFORE, BEFORE)]) == 2
    assert "error" in capsys.readouterr().err


@pytest.mark.usefixtures("solver")
def test_lower_proves_its_own_work(files, capsys):
    assert main(["lower", "--verify", *files(BEFORE)]) == 0
    output, messages = capsys.readouterr()
    assert "add i8" in output and "1 proved" in messages


@pytest.mark.parametrize(("flags", "status"), [(("nsw",), 1), (("unheard",), 3)])
@pytest.mark.usefixtures("solver")
def test_output_is_written_unless_it_is_wrong(files, tmp_path, monkeypatch, capsys, flags, status):
    run_steps = opt_command.run_steps

    def faulty(module, steps, **options):
        first = module.functions[0].instructions[0]
        module.checks_edits = False
        first.rewrite(first.form.changed(flags=flags))
        return run_steps(module, steps, **options)

    monkeypatch.setattr(opt_command, "run_steps", faulty)
    assert main(["opt", "--verify", "-passes=dce", *files(BEFORE), "-o", str(tmp_path / "out.ll")]) == status
    assert (tmp_path / "out.ll").exists() == (status == 3)
    assert "@f" in capsys.readouterr().err


def test_identical_functions_need_no_solver():
    program = (
        "import sys, lanewise; texts = sys.argv[1:] * 2;"
        "verdicts = lanewise.verify(*map(lanewise.parse, texts));"
        "print(verdicts[0].status, 'bitwuzla' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program, BEFORE], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["proved", "False"]
