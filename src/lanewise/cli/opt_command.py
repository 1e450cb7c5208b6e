"""`lanewise opt`: named passes, with the flags of LLVM's `opt`."""

from __future__ import annotations

import os

from ..passes.pipeline import parse_pipeline, run_steps
from ..passes.table import PASSES
from .options import add_rewrite_options, new_parser, parse
from .rewriting import rewrite_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def main(arguments: Sequence[str]) -> int:
    parser = new_parser("opt", "Run named passes. As in LLVM, optnone functions are skipped.", _pass_list())
    parser.add_argument("input", nargs="?", default="-", metavar="IN", help="default: standard input")
    parser.add_argument(
        "-passes",
        "--passes",
        "-p",
        action="append",
        default=[],
        metavar="A,B<x;y=1>",
        help="the passes, in order",
    )
    parser.add_argument("-S", action="store_true", help="write text, which is the default")
    parser.add_argument(
        "-disable-output",
        "--disable-output",
        action="store_const",
        dest="output",
        const=os.devnull,
        default="-",
        help="write nothing",
    )
    add_rewrite_options(parser)
    # Older `opt`s, and `igc_opt`, take each pass as a flag.
    names = [name for each in PASSES for name in each.names if name != "verify"]
    spelled = [
        f"-passes={word.lstrip('-')}" if word[:1] == "-" and word.lstrip("-") in names else word
        for word in arguments
    ]
    options = parse(parser, spelled)
    steps = parse_pipeline(options.passes)
    return rewrite_file(options, lambda module: run_steps(module, steps, verify_each=options.verify_each))[1]


def _pass_list() -> str:
    lines = ["passes:"]
    for each in PASSES:
        lines.append(f"  {', '.join(each.names):28}  {each.summary}")
        lines += [f"      {option.usage}" for option in each.options]
    return "\n".join(lines)
