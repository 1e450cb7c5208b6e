"""The options that the commands share."""

from __future__ import annotations

from ..prove import TIMEOUT, UNROLL
from .arguments import Parser

new_parser = Parser


def add_rewrite_options(parser: Parser) -> None:
    add = parser.add_argument
    add("-o", "--output", default="-", metavar="OUT", help="a file, bitcode if it ends in .bc, or a folder")
    add("-S", action="store_true", help="write text, whatever the name of the output")
    add("--bitcode", action="store_true", help="write bitcode, whatever the name of the output")
    add("-disable-output", action="store_true", help="write nothing")
    add_version_options(parser, "translate for this LLVM, 7 to 23 (default: keep the syntax of IN)")
    add("-mtriple", metavar="TRIPLE", help="port the module to this target, or refuse")
    add("-data-layout", metavar="LAYOUT", help="set the module's data layout")
    add("-mcpu", default="", metavar="CPU", help="the CPU of functions that name none")
    add("-mattr", action="append", default=[], metavar="+F,-G", help="target features to add or remove")
    add("-verify-each", action="store_true", help="check the IR before and after each pass")
    add("-print-after-all", action="store_true", help="print the module after each pass")
    add("-stats", action="store_true", help="print how often each thing was done")
    add("-time-passes", action="store_true", help="print the time taken to read, by each pass, and to write")
    add("--remarks", choices=("text", "json"), const="text", help="say why instructions were left")
    add("--report", metavar="FILE.html", help="write a page that shows what each pass did")
    add("--verify", action="store_true", help="prove the rewrite; write nothing if it is wrong")
    add_proof_options(parser)


def add_version_options(parser: Parser, meaning: str) -> None:
    parser.add_argument("--llvm-version", type=int, metavar="N", help=meaning)
    parser.add_argument(
        "--llvm-tools", metavar="DIR", help="convert bitcode with the llvm-dis and llvm-as here"
    )


def add_proof_options(parser: Parser) -> None:
    parser.add_argument(
        "--assume",
        default="",
        metavar="no-undef,no-poison",
        help="what arguments and memory are known not to hold",
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=TIMEOUT,
        metavar="SECONDS",
        help="for the proof of each function (default: %(default)g)",
    )
    parser.add_argument(
        "--unroll",
        type=int,
        default=UNROLL,
        metavar="N",
        help="iterations to follow in a loop that has no full proof (default: %(default)s)",
    )
    parser.add_argument(
        "-j",
        "--jobs",
        type=int,
        default=1,
        metavar="N",
        help="processes to use: for many files, or for the functions of one",
    )
