"""What `lanewise` says without a command: its help, its version, or what is wrong."""

from __future__ import annotations

import sys

from ..ir import Error, module
from ..version import __version__


def answer(word: str, commands: dict[str, str]) -> int:
    """`commands` has the summary of each."""
    if word in ("--version", "-version"):
        print(version())
    elif word in ("--help", "-help", "-h", "help"):
        print(_help(commands))
    else:
        from difflib import get_close_matches

        problem = f"unknown command '{word}'" if word else "a command is missing"
        close = get_close_matches(word, commands, 1)
        advice = (
            f"did you mean '{close[0]}'?" if close else f"start with one of {', '.join(commands)} or --help"
        )
        raise Error(f"{problem}; {advice}")
    return 0


def version() -> str:
    build = "interpreted" if module.__file__.endswith((".py", ".pyc")) else "compiled with mypyc"
    return f"lanewise {__version__} ({build}, Python {sys.version.split()[0]})"


def _help(commands: dict[str, str]) -> str:
    listed = "\n".join([f"  {name:16}{summary}" for name, summary in commands.items()])
    return f"""usage: lanewise COMMAND [options] FILE...

Turn vector LLVM IR into fast scalar IR, write it for older LLVMs, and prove rewrites right.

commands, each with a --help of its own:
{listed}

options:
  --list-passes   list the passes and their options
  --version       show the version, and whether this build is compiled
  -h, --help      show this"""
