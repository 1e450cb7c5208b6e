"""`lanewise verify`: prove that one file refines another."""

from __future__ import annotations

import json
import os
import sys

from ..ir import Error
from ..prove.verdicts import exit_status
from .files import read_module, write_output
from .options import add_proof_options, add_version_options, new_parser
from .proving import prove, summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


def main(arguments: Sequence[str]) -> int:
    parser = new_parser(
        "verify",
        "Prove that AFTER does nothing that BEFORE may not.",
        "exit status: 0 proved; 1 wrong; 2 bad input; 3 undecided, or right only up to a loop bound",
    )
    parser.add_argument("before", metavar="BEFORE", help="text or bitcode, - for standard input, or a folder")
    parser.add_argument(
        "after",
        nargs="+",
        metavar="AFTER",
        help="the same after a rewrite; or any more inputs, then the folder of rewritten files",
    )
    parser.add_argument(
        "--function", action="append", metavar="NAME", help="check only this one; may be repeated"
    )
    parser.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    add_version_options(parser, "read the files as this LLVM does (default: as they show)")
    add_proof_options(parser)
    options = parser.parse_args(arguments)
    *inputs, last = paths = [options.before, *options.after]
    if len(inputs) > 1 or any(path != "-" and os.path.isdir(path) for path in paths):
        from .many_files import verify_folders

        return verify_folders(options, inputs, last)
    if paths == ["-", "-"]:
        raise Error("only one of the two files can be standard input")
    before, after = (read_module(path, options.llvm_version, options.llvm_tools) for path in paths)
    names = options.function and [name.removeprefix("@") for name in options.function]
    verdicts = prove(before, after, options, names)
    if options.json:
        print(json.dumps([verdict.as_json() for verdict in verdicts], indent=1))
    else:
        text = "".join([f"{verdict}\n" for verdict in verdicts])
        write_output("-", [text.encode("utf-8", "surrogateescape")])
        print(f"lanewise: {summary(verdicts)}", file=sys.stderr)
    return exit_status(verdicts)
