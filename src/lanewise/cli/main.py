"""Choose a command, run it, and turn its outcome into an exit status."""

from __future__ import annotations

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import TextIO

BAD_INPUT = 2
_INTERRUPTED = 130
_CLOSED_PIPE = 141
_PLUGINS = "lanewise.passes.plugins"

# By name, the module whose function `main(arguments)` runs the command, and a summary.
COMMANDS = {
    "lower": ("lower_command", "remove every vector that can be removed"),
    "opt": ("opt_command", "run named passes, with the flags of LLVM's opt"),
    "verify": ("verify_command", "prove a rewrite right, or show an input that breaks it"),
    "cc": ("cc_command", "compile C or C++ through lower, as a launcher for clang"),
}


def main(arguments: Sequence[str]) -> int:
    """Run the `lanewise` command with these arguments, and return its exit status."""
    try:
        return _run_and_explain(arguments)
    except BrokenPipeError:
        _discard(sys.stdout, sys.stderr)
        return _CLOSED_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED


def _run_and_explain(arguments: Sequence[str]) -> int:
    try:
        status = _run_command(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except Exception as error:
        from ..failures import explain
        from .terminal import coloured

        if os.environ.get("LANEWISE_TRACEBACK"):
            raise
        print(coloured(explain(error)), file=sys.stderr)
        try:
            sys.stdout.flush()
        except OSError:
            _discard(sys.stdout)
        return BAD_INPUT
    return status


def _run_command(arguments: Sequence[str]) -> int:
    command, rest = arguments[0] if arguments else "", arguments[1:]
    if command in ("-list-passes", "--list-passes"):
        command, rest = "opt", arguments
    if command not in COMMANDS:
        from .overview import answer

        return answer(command, {name: summary for name, (_, summary) in COMMANDS.items()})
    try:
        return int(__import__(f"{__package__}.{COMMANDS[command][0]}", fromlist=["main"]).main(rest))
    except SystemExit as stop:
        if isinstance(stop.code, str):
            from ..ir import Error

            raise Error(stop.code) from None
        return stop.code or 0


def _discard(*streams: TextIO) -> None:
    """Python would try again at exit to write what they hold, and complain."""
    for stream in streams:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _stand_in_for_closed_streams() -> None:
    """Python has None for them, and would print messages into the output. Input and output are opened the
    wrong way round, so that using them fails."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            access = os.O_RDONLY if name == "stdout" else os.O_WRONLY
            setattr(sys, name, os.fdopen(os.open(os.devnull, access), mode))


def run() -> None:
    """The program's entry point."""
    gc.disable()
    _stand_in_for_closed_streams()
    status = main(sys.argv[1:])
    if _nothing_awaits_exit():
        # Python would spend a fifth of a small file's time on freeing what it holds.
        os._exit(status)
    if _PLUGINS not in sys.modules:
        # It would otherwise walk the whole module once more on its way out.
        gc.freeze()
    sys.exit(status)


def _nothing_awaits_exit() -> bool:
    """A user's pass, a library or a profiler may have work to finish."""
    waiting = (_PLUGINS, "atexit", "threading")
    if sys.getprofile() or sys.gettrace() or any(name in sys.modules for name in waiting):
        return False
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        return False
    return True
