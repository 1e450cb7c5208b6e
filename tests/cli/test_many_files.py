"""Several files or a folder."""

import json
import signal
import subprocess

import pytest

import lanewise as api
from support.command import ADD, COMMAND, SCALABLE, files_in, lanewise, on_terminal, write_files

LOWERED = str(api.lower(api.parse(ADD)))
MISBEHAVE = """\
import os, time
from lanewise import register_pass

@register_pass("misbehave")
def misbehave(context):
    if "dies" in context.module.path:
        os._exit(9)
    if "hangs" in context.module.path:
        print(os.getpid(), flush=True)
        time.sleep(100)
"""


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
def test_a_bad_file_does_not_stop_the_rest(tmp_path, jobs):
    files = {"in/a.ll": ADD, "in/bad.ll": "junk", "in/deep/a.ll": ADD, "in/notes.txt": "", "z.ll": SCALABLE}
    write_files(tmp_path, {**files, "out/bad.ll": "precious"})
    done = lanewise("lower", "in", "gone.ll", "z.ll", "-o", "out", jobs, cwd=tmp_path)
    assert (done.status, done.out) == (2, "")
    assert files_in(tmp_path / "out") == ["a.ll", "bad.ll", "deep/a.ll", "z.ll"]
    assert [(tmp_path / "out" / name).read_text() for name in ("deep/a.ll", "bad.ll")] == [
        LOWERED,
        "precious",
    ]
    first, _, _, second, summary = done.err.splitlines()
    assert first.startswith("in/bad.ll:1:1: error: this is not LLVM IR")
    assert "cannot read gone.ll" in second
    assert summary.startswith(
        "lanewise: files: 3 done, 2 failed; vector instructions split: 8; vectors left: 3"
    )


def test_strict_and_remarks_name_the_file(tmp_path):
    write_files(tmp_path, {"a.ll": ADD, "b.ll": ADD.replace("%a = load", "%a = load volatile")})
    assert lanewise("lower", "a.ll", "b.ll", "-disable-output", cwd=tmp_path).status == 0
    done = lanewise("lower", "a.ll", "b.ll", "-disable-output", "--strict", cwd=tmp_path)
    assert done.status == 1
    assert done.err.startswith("b.ll:2: @add: ")
    rows = json.loads(lanewise("lower", ".", "-disable-output", "--remarks=json", cwd=tmp_path).err)
    assert [(row["file"], row["line"]) for row in rows] == [("./b.ll", 2)]
    assert files_in(tmp_path) == ["a.ll", "b.ll"]


def test_an_output_folder_inside_the_input_is_not_read_again(tmp_path):
    write_files(tmp_path, {"a.ll": ADD})
    for _ in range(2):
        assert lanewise("opt", "-scalarizer", ".", "-o", "out", cwd=tmp_path).status == 0
    assert files_in(tmp_path) == ["a.ll", "out/a.ll"]


def test_each_output_has_the_format_of_its_name(tmp_path):
    write_files(tmp_path, {"in/a.ll": ADD})
    api.save(api.parse(ADD, llvm_version=22), tmp_path / "in/b.bc")
    lanewise("lower", "in", "-o", "same", cwd=tmp_path)
    lanewise("lower", "in/b.bc", "-o", "text/", "-S", cwd=tmp_path)
    assert (tmp_path / "same/a.ll").read_text() == LOWERED
    assert api.load(tmp_path / "same/b.bc").release == 22
    assert (tmp_path / "text/b.ll").read_text().count("add i32") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("x y", "several files need a folder for the outputs"),
        ("x y -o out", "x/a.ll and y/a.ll would both be written to out/a.ll"),
        ("x - -o out", "standard input has no name"),
        ("empty -o out", "there is no .ll or .bc file in empty"),
    ],
)
def test_refusals_come_before_any_work(tmp_path, arguments, message):
    write_files(tmp_path, {"x/a.ll": ADD, "y/a.ll": ADD, "empty/a.txt": ""})
    done = lanewise("lower", *arguments.split(), cwd=tmp_path)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert message in done.err
    assert not (tmp_path / "out").exists()


def test_a_worker_that_dies_fails_only_its_file(tmp_path):
    good = {f"in/{letter}.ll": ADD for letter in "abefghij"}
    write_files(tmp_path, {**good, "in/dies.ll": ADD, "pass.py": MISBEHAVE})
    done = lanewise("opt", "--load=pass.py", "-p=misbehave", "in", "-o", "out", "-j2", cwd=tmp_path)
    assert done.status == 2
    assert "the worker died on in/dies.ll" in done.err
    assert files_in(tmp_path / "out") == [name.removeprefix("in/") for name in good]


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_stops_at_once_and_leaves_only_whole_files(tmp_path, jobs, number):
    write_files(
        tmp_path, {"in/a.ll": ADD, "in/hangs.ll": ADD, "out/hangs.ll": "precious", "pass.py": MISBEHAVE}
    )
    with subprocess.Popen(
        [*COMMAND, "opt", "--load=pass.py", "-p=misbehave", "in", "-o", "out", jobs],
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A test run in the background would hand down an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(number)
        # The pipes close only when the workers have gone too.
        assert process.communicate(timeout=30) == (b"", b"")
    assert process.returncode == 130
    written = {name: (tmp_path / "out" / name).read_text() for name in files_in(tmp_path / "out")}
    assert written in ({"hangs.ll": "precious"}, {"a.ll": ADD, "hangs.ll": "precious"})


def test_a_terminal_gets_a_progress_bar(tmp_path):
    write_files(tmp_path, {"a.ll": ADD, "b.ll": "junk"})
    shown = on_terminal("lower", tmp_path, "-disable-output", env={"NO_COLOR": "1"})
    assert "0/2" in shown
    assert "this is not LLVM IR" in shown
    assert "files: 1 done, 1 failed" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
@pytest.mark.usefixtures("solver")
def test_verify_takes_folders(tmp_path, jobs):
    wrong = ADD.replace("= add", "= sub")
    write_files(tmp_path, {"in/a.ll": ADD, "in/sub/b.ll": ADD, "in/c.ll": ADD, "out/sub/b.ll": wrong})
    api.save(api.parse(LOWERED, llvm_version=22), tmp_path / "out/a.bc")
    done = lanewise("verify", "in", "out", jobs, cwd=tmp_path)
    assert done.status == 2
    assert done.out.startswith("in/sub/b.ll: @add: wrong")
    assert done.err.splitlines() == [
        "lanewise: error: cannot read out/c.ll: No such file or directory",
        "lanewise: files: 2 done, 1 failed; 1 proved, 0 proved up to a loop bound, 1 wrong, 0 undecided",
    ]
    write_files(tmp_path, {"out/c.ll": LOWERED})
    assert lanewise("verify", "in/a.ll", "in/c.ll", "out", cwd=tmp_path).status == 0
    done = lanewise("verify", "in", "out", "--json", cwd=tmp_path)
    assert (done.status, done.err) == (1, "")
    assert [(row["file"], row["function"], row["status"]) for row in json.loads(done.out)] == [
        ("in/a.ll", "add", "proved"),
        ("in/c.ll", "add", "proved"),
        ("in/sub/b.ll", "add", "wrong"),
    ]


def test_verify_needs_a_folder_after_several_files(tmp_path):
    done = lanewise("verify", "a.ll", "a.ll", "a.ll", cwd=write_files(tmp_path, {"a.ll": ADD}))
    assert done.status == 2
    assert "must be in a folder" in done.err


@pytest.mark.usefixtures("solver")
def test_a_wrong_rewrite_holds_back_only_its_file(tmp_path):
    plugin = MISBEHAVE + '    if "wrong" in context.module.path:\n'
    plugin += "        context.module.functions[0].instructions[3].erase()\n"
    write_files(tmp_path, {"in/a.ll": ADD, "in/wrong.ll": ADD, "pass.py": plugin})
    done = lanewise("opt", "--load=pass.py", "-p=misbehave", "in", "-o", "out", "--verify", cwd=tmp_path)
    assert (done.status, files_in(tmp_path / "out")) == (1, ["a.ll"])
    assert done.err.startswith("in/wrong.ll:\n@add: wrong")
    assert done.err.count("undecided") == 1
    assert done.err.endswith("; 0 proved, 0 proved up to a loop bound, 1 wrong, 0 undecided; 1 unchanged\n")
