"""Run the `lanewise` command as a user does, in a process of its own."""

import os
import pty
import subprocess
import sys
import termios
from typing import NamedTuple

COMMAND = [sys.executable, "-m", "lanewise"]

ADD = """\
define void @add(ptr %p, ptr %q) {
  %a = load <2 x i32>, ptr %p
  %b = load <2 x i32>, ptr %q
  %sum = add <2 x i32> %a, %b
  store <2 x i32> %sum, ptr %p
  ret void
}
"""
SCALABLE = """\
define void @double(ptr %p) {
  %a = load <vscale x 2 x i32>, ptr %p
  %sum = add <vscale x 2 x i32> %a, %a
  store <vscale x 2 x i32> %sum, ptr %p
  ret void
}
"""


class Done(NamedTuple):
    status: int
    data: bytes
    err: str

    @property
    def out(self):
        return self.data.decode("utf-8", "surrogateescape")


def lanewise(*arguments, stdin="", env=None, cwd=None):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        env={**os.environ, **(env or {})},
        cwd=cwd,
        timeout=120,
    )
    err = done.stderr.decode(errors="replace")
    assert "Traceback" not in err, err
    return Done(done.returncode, done.stdout, err)


def on_terminal(*arguments, env=None):
    """What the command shows on standard error when that is a terminal."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    settings = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **(env or {})}
    shown = b""
    with subprocess.Popen([*COMMAND, *map(str, arguments)], stderr=theirs, env=settings):
        os.close(theirs)
        try:
            while piece := os.read(ours, 4096):
                shown += piece
        except OSError:
            # This is how Linux says that the other end is closed.
            pass
    os.close(ours)
    return shown.decode()


def write_files(folder, files):
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return folder


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
