"""What a user expects of a file that is written."""

import os
import signal
import subprocess
import sys

import pytest

from support.command import ADD, COMMAND, files_in, lanewise, write_files


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1"])
def test_an_open_file_is_written_where_it_stands(name, tmp_path):
    with open(tmp_path / "log", "w") as log:
        print("before", file=log, flush=True)
        subprocess.run([*COMMAND, "lower", "-", "-o", name], input=ADD, stdout=log, text=True, check=True)
        print("after", file=log)
    assert (tmp_path / "log").read_text() == f"before\n{lanewise('lower', '-', stdin=ADD).out}after\n"


@pytest.mark.parametrize("old", ["", "x" * 10_000])
def test_a_hard_link_sees_the_output(old, tmp_path):
    write_files(tmp_path, {"a.ll": old})
    os.link(tmp_path / "a.ll", tmp_path / "b.ll")
    lanewise("lower", "-", "-o", tmp_path / "a.ll", stdin=ADD)
    assert (tmp_path / "b.ll").read_text() == lanewise("lower", "-", stdin=ADD).out


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
def test_the_owner_stays(tmp_path):
    path = write_files(tmp_path, {"a.ll": ""}) / "a.ll"
    os.chown(path, 1234, 1235)
    lanewise("lower", "-", "-o", path, stdin=ADD)
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 1235) and path.read_text()


def python(code, folder):
    start = "import os, signal\nfrom lanewise.writing import write_bytes\n"
    return subprocess.run([sys.executable, "-c", start + code], cwd=folder, capture_output=True, text=True)


def test_a_read_only_file_is_respected(tmp_path):
    write_files(tmp_path, {"a.ll": "old"}).chmod(0o777)
    (tmp_path / "a.ll").chmod(0o444)
    done = python("os.geteuid() or os.setuid(1234)\nwrite_bytes('a.ll', [b'new'])", tmp_path)
    assert "Permission denied" in done.stderr and (tmp_path / "a.ll").read_text() == "old"


def test_being_terminated_leaves_no_temporary_file(tmp_path):
    done = python("write_bytes('a.ll', (os.kill(os.getpid(), 15) or b'x' for _ in 'ab'))", tmp_path)
    assert done.returncode == -signal.SIGTERM
    assert [(tmp_path / each).read_text() for each in files_in(tmp_path)] in ([], ["xx"])
    assert files_in(tmp_path) in ([], ["a.ll"])


def test_linked_folders_are_followed_but_not_round_a_cycle(tmp_path):
    write_files(tmp_path, {"other/a.ll": ADD, "tree/b.ll": ADD})
    (tmp_path / "tree/link").symlink_to(tmp_path / "other")
    (tmp_path / "other/back").symlink_to(tmp_path / "tree")
    assert lanewise("lower", "tree", "-o", "out", cwd=tmp_path).status == 0
    assert files_in(tmp_path / "out") == ["b.ll", "link/a.ll"]
