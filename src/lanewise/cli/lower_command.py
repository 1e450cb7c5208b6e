"""`lanewise lower`: the whole pipeline."""

from __future__ import annotations

import sys

from ..passes import lower
from ..passes.pipeline import lowering_steps, spell_pipeline
from ..passes.table import FOR, KEEP, STRATEGIES
from .options import add_rewrite_options, new_parser
from .rewriting import check_options, names_many_files, rewrite_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Sequence

    from ..ir import Module
    from ..passes import Remark, Result
    from ..passes.pipeline import Step
    from ..passes.runner import Observer
    from .arguments import Parser

_SHOWN = 3


def main(arguments: Sequence[str]) -> int:
    parser = new_parser("lower", "Remove every vector that can be removed, in optnone functions too.")
    parser.add_argument(
        "inputs",
        nargs="*",
        default=[],
        metavar="IN",
        help="text, bitcode, archives or folders; - is standard input",
    )
    add_options(parser)
    options = parser.parse_args(arguments)
    if options.print_pipeline:
        return print_pipeline(options)
    if not options.inputs:
        raise parser.mistake("IN is missing")
    check_options(options)
    if names_many_files(options):
        from .many_files import rewrite_files

        return rewrite_files(options, rewrite, steps_of(options), lowering=True)
    result, status = rewrite_file(options, rewrite)
    if options.remarks != "json":
        print(summary(result, options.strict or bool(options.remarks), options.consumer), file=sys.stderr)
    return 1 if options.strict and result.left else status


def add_options(parser: Parser, own_inlines: bool = False) -> None:
    parser.add_argument(
        "--for",
        dest="consumer",
        choices=FOR.choices,
        metavar="NAME",
        help="write only what this consumer takes: " + ", ".join(FOR.choices),
    )
    parser.add_argument(
        "--strict", action="store_true", help="exit with 1 if a vector, or what the consumer rejects, is left"
    )
    parser.add_argument(
        "--whole-program",
        action="store_true",
        help="change the signatures of exported functions too, and so their ABI",
    )
    parser.add_argument(
        "--own-inlines",
        action="store_true",
        default=own_inlines,
        help="change the signatures of linkonce_odr functions too, which become internal",
    )
    parser.add_argument(
        "--keep", choices=KEEP.choices, default="none", help="leave the vectors that this consumer takes"
    )
    parser.add_argument(
        "--masked", choices=STRATEGIES, default="auto", help="the form of masked loads and stores"
    )
    parser.add_argument(
        "--plain-lanes", action="store_true", help="one scalar for each lane, in the vector code's order"
    )
    parser.add_argument(
        "--relaxed", action="store_true", help="give estimates exact results, and split volatile accesses"
    )
    parser.add_argument(
        "--print-pipeline", action="store_true", help="print the passes, for opt -passes=, and stop"
    )
    add_rewrite_options(parser)


def steps_of(options: Namespace) -> list[Step]:
    return lowering_steps(
        options.keep,
        options.masked,
        options.whole_program,
        options.plain_lanes,
        options.assume,
        relaxed=options.relaxed,
        own_inlines=options.own_inlines,
        consumer=options.consumer,
        llvm_version=options.llvm_version,
    )


def print_pipeline(options: Namespace) -> int:
    print(spell_pipeline(steps_of(options)))
    return 0


def rewrite(module: Module, options: Namespace, observe: Observer | None) -> Result:
    return lower(
        module,
        consumer=options.consumer,
        keep=options.keep,
        masked=options.masked,
        whole_program=options.whole_program,
        plain_lanes=options.plain_lanes,
        assume=options.assume,
        relaxed=options.relaxed,
        own_inlines=options.own_inlines,
        jobs=options.jobs,
        verify_each=options.verify_each,
        observe=observe,
    )


def summary(result: Result, everything: bool, consumer: str | None) -> str:
    functions = result.module.functions
    changed = sum(function.changed for function in functions)
    done = "".join([f"; {what}: {count}" for what, count in result.counts.items()])
    left = f"left for {consumer}" if consumer else "vectors left"
    lines = [f"lanewise: functions changed: {changed} of {len(functions)}{done}; {left}: {len(result.left)}"]
    by_reason: dict[str, list[Remark]] = {}
    for remark in result.left:
        by_reason.setdefault(remark.reason, []).append(remark)
    for reason, remarks in by_reason.items():
        lines.append(f"{len(remarks)} left: {reason}")
        shown = remarks if everything else remarks[:_SHOWN]
        lines += [f"  {each.place}: {each.instruction[:100]}".rstrip(": ") for each in shown]
        if len(shown) < len(remarks):
            lines.append(f"  and {len(remarks) - len(shown)} more, which --strict or --remarks lists")
    return "\n".join(lines)
