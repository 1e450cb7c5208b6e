"""`lanewise lower`: its streams, its files and its options."""

import json
import os

import pytest

import lanewise as api
from support import tools
from support.command import ADD, SCALABLE, files_in, lanewise, write_files

LOWERED = str(api.lower(api.parse(ADD)))
TYPED = """\
declare void @use(<2 x i8>)
define void @f(<2 x i8>* %p) {
  %a = load <2 x i8>, <2 x i8>* %p
  %b = add <2 x i8> %a, %a
  call void @use(<2 x i8> %b)
  ret void
}
"""
MASKED = """\
target triple = "x86_64-unknown-linux-gnu"
define void @put(ptr %p, ptr %q, i8 %bits) {
  %v = load <8 x i32>, ptr %q
  %m = bitcast i8 %bits to <8 x i1>
  call void @llvm.masked.store.v8i32.p0(<8 x i32> %v, ptr %p, i32 4, <8 x i1> %m)
  ret void
}
declare void @llvm.masked.store.v8i32.p0(<8 x i32>, ptr, i32, <8 x i1>)
"""


def test_the_result_goes_to_standard_output_and_the_summary_to_standard_error():
    done = lanewise("lower", "-", stdin=ADD)
    assert (done.status, done.out) == (0, LOWERED)
    assert "x i32>" not in done.out
    assert done.err == "lanewise: functions changed: 1 of 1; vector instructions split: 4; vectors left: 0\n"


@pytest.mark.parametrize("spelling", ["-o out.ll", "-o=out.ll", "--output out.ll", "--o out.ll"])
def test_an_output_file(tmp_path, spelling):
    done = lanewise("lower", *spelling.split(), "in.ll", cwd=write_files(tmp_path, {"in.ll": ADD}))
    assert (done.status, done.out) == (0, "")
    assert (tmp_path / "out.ll").read_text() == LOWERED
    assert files_in(tmp_path) == ["in.ll", "out.ll"]


def test_a_file_rewritten_in_place_keeps_its_mode_and_the_links_to_it(tmp_path):
    write_files(tmp_path, {"-odd.ll": ADD})
    (tmp_path / "-odd.ll").chmod(0o640)
    (tmp_path / "link.ll").symlink_to("-odd.ll")
    assert lanewise("lower", "-o", "link.ll", "--", "-odd.ll", cwd=tmp_path).status == 0
    assert (tmp_path / "link.ll").is_symlink()
    assert (tmp_path / "-odd.ll").read_text() == LOWERED
    assert os.stat(tmp_path / "-odd.ll").st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (b"", b""),
        (b"\xef\xbb\xbf" + ADD.encode(), LOWERED.encode()),
        (ADD.replace("\n", "\r\n").encode(), LOWERED.replace("\n", "\r\n").encode()),
        (b"; caf\xe9\n" + ADD.encode(), b"; caf\xe9\n" + LOWERED.encode()),
        (ADD.rstrip().encode(), LOWERED.rstrip().encode()),
    ],
    ids=["empty", "byte-order mark", "CRLF", "Latin-1", "no last newline"],
)
def test_files_as_editors_save_them(given, expected):
    assert lanewise("lower", "-", stdin=given)[:2] == (0, expected)


def test_optnone_is_lowered_but_opt_skips_it():
    text = ADD.replace(") {", ") noinline optnone {")
    assert "x i32>" not in lanewise("lower", "-", stdin=text).out
    assert lanewise("opt", "-passes=scalarizer<load-store>", stdin=text).out == text


def test_strict_fails_on_what_is_left_and_still_writes():
    assert lanewise("lower", "-", "--strict", stdin=ADD).status == 0
    assert lanewise("lower", "-", stdin=SCALABLE).status == 0
    done = lanewise("lower", "-", "--strict", stdin=SCALABLE)
    assert (done.status, done.out) == (1, SCALABLE)
    assert "vectors left: 3" in done.err
    assert "<stdin>:3: @double: %sum = add <vscale x 2 x i32> %a, %a" in done.err


def test_keep_leaves_what_the_consumer_takes_and_is_no_failure():
    text = ADD + ADD.replace("@add", "@odd").replace("<2 x", "<5 x")
    done = lanewise("lower", "-", "--keep", "spirv", "--strict", stdin=text)
    assert done.status == 0
    assert done.out.startswith(ADD)
    assert "<5 x" not in done.out


def test_whole_program_changes_an_exported_signature():
    text = "define <2 x i8> @f(<2 x i8> %a) {\n  ret <2 x i8> %a\n}\n"
    assert lanewise("lower", "-", "--strict", stdin=text).status == 1
    done = lanewise("lower", "-", "--strict", "--whole-program", stdin=text)
    assert done.status == 0
    assert "<2 x" not in done.out


def test_masked_chooses_the_strategy():
    branch, select, loop = (
        lanewise("lower", "-", f"--masked={each}", stdin=MASKED).out for each in ("branch", "select", "loop")
    )
    assert branch.count("br i1") >= 8
    assert select.count(" select ") >= 8 > select.count("br i1")
    assert " phi " in loop
    assert loop.count("br i1") < 8
    for output in (branch, select, loop):
        assert "call void @llvm.masked" not in output
        assert tools.rejection(output) == ""


def test_remarks_as_text_do_not_swallow_the_file_name(tmp_path):
    volatile = ADD.replace("%a = load", "%a = load volatile")
    done = lanewise("lower", "--remarks", "in.ll", cwd=write_files(tmp_path, {"in.ll": volatile}))
    assert done.err.startswith("in.ll:2: @add: scalarizer: ")
    assert "%a = load volatile <2 x i32>, ptr %p" in done.err.splitlines()[0]


def test_remarks_as_json_are_all_of_standard_error():
    done = lanewise("lower", "-", "--remarks", "json", stdin=ADD.replace("%a = load", "%a = load volatile"))
    (row,) = json.loads(done.err)
    assert "volatile" in row.pop("reason")
    assert row == {
        "pass": "scalarizer",
        "file": "<stdin>",
        "function": "add",
        "line": 2,
        "instruction": "%a = load volatile <2 x i32>, ptr %p",
    }


def test_the_llvm_version_decides_the_spelling():
    old, new = (lanewise("lower", "-", "--llvm-version", n, stdin=TYPED).out for n in (9, 14))
    assert "undef" in old
    assert "poison" not in old
    assert "poison" in new
