"""Choose a command, run it, and turn its outcome into an exit status."""

from __future__ import annotations

import gc
import os
import sys

from .. import __version__
from ..ir import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

BAD_INPUT = 2
_INTERRUPTED = 130
_CLOSED_PIPE = 141

# By name, the module whose function `main(arguments)` runs the command, and a summary.
COMMANDS = {
    "lower": ("lower_command", "remove every vector that can be removed"),
    "opt": ("opt_command", "run named passes, with the flags of LLVM's opt"),
    "verify": ("verify_command", "prove a rewrite right, or show an input that breaks it"),
}


def main(arguments: Sequence[str]) -> int:
    """Run the `lanewise` command with these arguments, and return its exit status."""
    try:
        command = arguments[0] if arguments and arguments[0] in COMMANDS else _parse_top_level(arguments)
        status: int = __import__(f"{__package__}.{COMMANDS[command][0]}", fromlist=["main"]).main(
            arguments[1:]
        )
        sys.stdout.flush()
    except Error as error:
        print(error if hasattr(error, "line") else f"lanewise: error: {error}", file=sys.stderr)
        return BAD_INPUT
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else BAD_INPUT
    except BrokenPipeError:
        # Python would try to flush the closed pipe again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _CLOSED_PIPE
    except KeyboardInterrupt:
        return _INTERRUPTED
    return status


def _parse_top_level(arguments: Sequence[str]) -> str:
    """Reached only for `--help`, `--version` or a mistake, each of which argparse ends."""
    from .options import new_parser

    parser = new_parser("", "Turn vector LLVM IR into fast scalar IR, for the LLVM version it came from.")
    parser.add_argument("--version", action="version", version=f"lanewise {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (_, summary) in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return str(parser.parse_args(arguments).command)


def run() -> None:
    """The program's entry point."""
    gc.disable()
    status = main(sys.argv[1:])
    # Python would otherwise walk the whole module once more on its way out.
    gc.freeze()
    sys.exit(status)
