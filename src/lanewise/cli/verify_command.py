"""`lanewise verify`: prove that one file refines another."""

from __future__ import annotations

import json
import sys

from ..ir import Error
from .files import read_module
from .options import add_proof_options, new_parser
from .proving import exit_status, prove, summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def main(arguments: Sequence[str]) -> int:
    parser = new_parser(
        "verify",
        "Prove, function by function, that AFTER does nothing that BEFORE may not.",
        "exit status: 0 proved, perhaps up to a loop bound; 1 wrong; 2 bad input; 3 undecided",
    )
    parser.add_argument("before", metavar="BEFORE", help="a file of LLVM IR, or - for standard input")
    parser.add_argument("after", metavar="AFTER", help="the same after a rewrite")
    parser.add_argument(
        "--function", action="append", metavar="NAME", help="check only this one; may be repeated"
    )
    parser.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    parser.add_argument(
        "--llvm-version",
        type=int,
        metavar="N",
        help="read the files as this LLVM does (default: as they show)",
    )
    add_proof_options(parser)
    options = parser.parse_args(arguments)
    if options.before == options.after == "-":
        raise Error("only one of the two files can be standard input")
    before, after = (read_module(path, options.llvm_version) for path in (options.before, options.after))
    names = options.function and [name.removeprefix("@") for name in options.function]
    verdicts = prove(before, after, options, names)
    if options.json:
        print(json.dumps([verdict.as_json() for verdict in verdicts], indent=1))
    else:
        text = "".join([f"{verdict}\n" for verdict in verdicts])
        sys.stdout.buffer.write(text.encode("utf-8", "surrogateescape"))
        sys.stdout.buffer.flush()
        print(summary(verdicts), file=sys.stderr)
    return exit_status(verdicts)
