"""No prover outlives the command that started it."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.proving import module

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

BEFORE = (
    "%q = udiv i64 %x, %y ;; %m = mul i64 %q, %y ;; %s = urem i64 %x, %y ;; %t = add i64 %m, %s ;; "
    "%u = mul i64 %t, %z ;; %v = mul i64 %z, %y ;; %r = add i64 %u, %v ;; ret i64 %r"
)
AFTER = "%s = add i64 %x, %y ;; %r = mul i64 %s, %z ;; ret i64 %r"
ELSEWHERE = """
import sys, lanewise.cli, lanewise.prove.processes as processes
processes.sys = type("sys", (), {"platform": "darwin"})
lanewise.cli.run()
"""


def session(leader):
    """The seconds of processor time of each living process in a session, but for its leader."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(fields[3]) == leader != int(path.parent.name) and fields[0] != "Z":
            found.append(int(fields[11]) / 100)
    return found


def wait_until(holds):
    """The proofs take far longer than this waits."""
    for _ in range(1200):
        if holds():
            return True
        time.sleep(0.05)
    return False


@pytest.mark.usefixtures("solver")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("program", [["-m", "lanewise"], ["-c", ELSEWHERE]], ids=["signal", "thread"])
@pytest.mark.parametrize("files", [1, 2])
def test_the_provers_end_with_the_command(tmp_path, number, program, files):
    for folder, body in (("before", BEFORE), ("after", AFTER)):
        (tmp_path / folder).mkdir()
        for at in range(files):
            (tmp_path / folder / f"{at}.ll").write_text(str(module("i64 (i64 %x, i64 %y, i64 %z)", body)))
    command = [sys.executable, *program, "verify", "-j2", "--timeout=300", "before", "after"]
    with subprocess.Popen(command, cwd=tmp_path, start_new_session=True) as parent:
        is_solving = wait_until(lambda: sum(each > 0.4 for each in session(parent.pid)) >= files)
        parent.send_signal(number)
    assert is_solving
    assert wait_until(lambda: not session(parent.pid))
