"""The options that `lower` and `opt` share."""

from __future__ import annotations

from argparse import ArgumentParser, RawDescriptionHelpFormatter

from ..prove import TIMEOUT, UNROLL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Sequence

_REMARK_FORMATS = ("text", "json")


def new_parser(command: str, description: str, epilog: str = "") -> ArgumentParser:
    def formatter(prog: str) -> RawDescriptionHelpFormatter:
        # With a width given, argparse need not import shutil to ask the terminal.
        return RawDescriptionHelpFormatter(prog, max_help_position=30, width=100)

    return ArgumentParser(
        f"lanewise {command}".strip(),
        description=description,
        epilog=epilog,
        formatter_class=formatter,
        allow_abbrev=False,
    )


def add_rewrite_options(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", default="-", metavar="OUT", help="default: standard output")
    parser.add_argument(
        "--llvm-version",
        type=int,
        metavar="N",
        help="write for this LLVM (default: the oldest that could have written IN)",
    )
    parser.add_argument("-mtriple", "--mtriple", metavar="TRIPLE", help="set the module's target triple")
    parser.add_argument(
        "-data-layout", "--data-layout", metavar="LAYOUT", help="set the module's data layout"
    )
    parser.add_argument(
        "-mcpu", "--mcpu", default="", metavar="CPU", help="the CPU of functions that name none"
    )
    parser.add_argument(
        "-mattr",
        "--mattr",
        action="append",
        default=[],
        metavar="+F,-G",
        help="target features to add or remove",
    )
    parser.add_argument(
        "-verify-each", "--verify-each", action="store_true", help="check the IR before and after each pass"
    )
    parser.add_argument(
        "--remarks",
        choices=_REMARK_FORMATS,
        help="say why instructions were left; `--remarks` alone means text",
    )
    parser.add_argument(
        "--verify", action="store_true", help="prove the rewrite; write nothing if it is wrong"
    )
    add_proof_options(parser)


def add_proof_options(parser: ArgumentParser) -> None:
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
    parser.add_argument("-j", "--jobs", type=int, default=1, metavar="N", help="functions to prove at once")


def parse(parser: ArgumentParser, arguments: Sequence[str]) -> Namespace:
    # An optional value would swallow a file name after `--remarks`.
    following = [*arguments[1:], ""]
    spelled = [
        "--remarks=text" if word == "--remarks" and after not in _REMARK_FORMATS else word
        for word, after in zip(arguments, following, strict=False)
    ]
    return parser.parse_args(spelled)
