"""`lanewise lower`: the whole pipeline."""

from __future__ import annotations

import sys

from ..passes import lower
from .options import add_rewrite_options, new_parser, parse
from .rewriting import rewrite_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..passes import Result


def main(arguments: Sequence[str]) -> int:
    parser = new_parser("lower", "Remove every vector that can be removed, in optnone functions too.")
    parser.add_argument("input", metavar="IN", help="a file of LLVM IR, or - for standard input")
    add_rewrite_options(parser)
    options = parse(parser, arguments)
    result = rewrite_file(options, lambda module: lower(module, verify_each=options.verify_each))
    if options.remarks != "json":
        print(_summary(result), file=sys.stderr)
    return 0


def _summary(result: Result) -> str:
    functions = result.module.functions
    changed = sum(function.changed for function in functions)
    done = "".join([f"; {what}: {count}" for what, count in result.counts.items()])
    return f"lanewise: functions changed: {changed} of {len(functions)}{done}"
