"""The steps that `lower` and `opt` share: read, rewrite, prove, write, report."""

from __future__ import annotations

import os
import sys

from ..assumptions import assumptions
from ..files import encode, is_archive, names_bitcode, parse
from ..ir import DataLayout, Error
from ..passes.table import UNPROVABLE
from .files import read_input, shown_name, write_output
from .watching import Stopwatch, print_counts, print_json, print_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable, Iterable

    from ..ir import Module
    from ..passes import Result
    from ..passes.runner import Observer
    from ..prove.verdicts import Verdict

    Rewrite = Callable[[Module, Namespace, Observer | None], Result]


def names_many_files(options: Namespace) -> bool:
    first = options.inputs[0]
    holds_many = first != "-" and (os.path.isdir(first) or is_archive(first))
    return len(options.inputs) > 1 or holds_many or names_folder(options.output)


def names_folder(output: str) -> bool:
    return output != "-" and (output.endswith(("/", os.sep)) or os.path.isdir(output))


def check_options(options: Namespace) -> None:
    if options.S and options.bitcode:
        raise Error("-S asks for text and --bitcode for bitcode; choose one")
    if options.jobs < 1:
        raise Error("the number of jobs must be positive")
    if not options.output:
        raise Error("the name of the output is empty")
    assumptions(options.assume)
    if options.data_layout is not None:
        DataLayout(options.data_layout)
    if options.report is not None:
        _check_report(options)


def _check_report(options: Namespace) -> None:
    if names_many_files(options):
        raise Error("--report is for one input file and one output file")
    if options.report in ("", "-"):
        raise Error("--report needs the name of a file")
    if os.path.realpath(options.report) in map(os.path.realpath, (options.inputs[0], options.output)):
        raise Error(f"the report would overwrite {options.report}; give it a name of its own")


def rewrite_file(options: Namespace, rewrite: Rewrite) -> tuple[Result, int]:
    """The result, and the exit status that `--verify` asks for."""
    path, output = options.inputs[0], None if options.disable_output else options.output
    if options.bitcode and output == "-" and sys.stdout.isatty():
        raise Error("bitcode is not for a terminal; name a file with -o")
    stopwatch = Stopwatch()
    result, verdicts, data = rewrite_contents(
        options, rewrite, shown_name(path), lambda: read_input(path), output, stopwatch
    )
    status = 0
    if options.verify:
        from ..prove.verdicts import exit_status
        from .proving import summary

        print(f"lanewise: {summary(verdicts)}", file=sys.stderr)
        status = exit_status(verdicts)
    if output is not None and data is not None:
        write_output(output, data)
    stopwatch.lap("writing")
    if options.remarks == "json":
        print_json([remark.as_json() for remark in result.remarks])
    if options.stats:
        print_counts(result.counts)
    if options.time_passes:
        print(stopwatch, file=sys.stderr)
    return result, status


def rewrite_contents(
    options: Namespace,
    rewrite: Rewrite,
    path: str,
    read: Callable[[], bytes],
    output: str | None,
    stopwatch: Stopwatch,
    program: dict[str, str] | None = None,
) -> tuple[Result, list[Verdict], Iterable[bytes] | None]:
    """The result, any verdicts, and what is to be written to `output`, if anything is. The input is asked
    for here, so that nothing holds its bytes once they are text."""
    module = parse(read(), path=path, llvm_version=options.llvm_version, llvm_tools=options.llvm_tools)
    module.program = program
    _retarget(module, options)
    stopwatch.lap("reading")
    before = parse(module) if options.verify else None
    if before is not None and getattr(options, "relaxed", False):
        from ..passes import run

        # The user has allowed this step, which no proof would.
        run(before, f"split-volatile<keep={options.keep};optnone>")
    observers: list[Observer] = []
    verdicts: list[Verdict] = []
    report = None
    if options.report is not None:
        from ..report import Report

        report = Report()
        observers.append(report.observe)
    if options.print_after_all:
        observers.append(print_module)
    provable: list[Module] = []
    readers = {getattr(options, "keep", ""), getattr(options, "consumer", "")}
    if before is not None and not readers.isdisjoint(("spirv", "nvvm")):
        observers.append(_keep_last_provable(provable))
    result = rewrite(module, options, _all_of(observers))
    stopwatch.add(result.seconds)
    text = () if output is None else module.text_in_pieces()
    stopwatch.lap("printing")
    if options.remarks == "text":
        sys.stderr.writelines([f"{remark}\n" for remark in result.remarks])
    if before is not None:
        from .proving import not_simply_proved, prove

        after = provable[0] if provable else parse(module, path="<output>")
        verdicts = prove(before, after, options, split_signatures=result.split_signatures)
        sys.stderr.write(not_simply_proved(verdicts))
        stopwatch.lap("proving")
    if report is not None:
        report.save(options.report, result, verdicts if options.verify else None)
        stopwatch.lap("the report")
    if any(verdict.status == "wrong" for verdict in verdicts):
        advice = "" if getattr(options, "load", None) else "; please report this"
        print(f"lanewise: the rewrite is wrong, so nothing was written{advice}", file=sys.stderr)
        output = None
    if output is None:
        return result, verdicts, None
    as_bitcode = options.bitcode or (names_bitcode(output) and not options.S)
    data, release = encode(module, text, as_bitcode, options.llvm_tools)
    if release and not module.release and options.remarks != "json":
        print(f"lanewise: wrote bitcode of LLVM {release}; --llvm-version chooses another", file=sys.stderr)
    return result, verdicts, data


def read_for_survey(options: Namespace, path: str, data: bytes) -> Module:
    """With its new target, but not ported: what may be ported depends on the rest of the program."""
    module = parse(data, path=path, llvm_version=options.llvm_version, llvm_tools=options.llvm_tools)
    if options.mtriple is not None:
        from ..porting import relabel

        relabel(module, options.mtriple, options.data_layout)
    elif options.data_layout is not None:
        module.layout_text = options.data_layout
    module.cpu, module.features = options.mcpu, ",".join(options.mattr)
    return module


def _keep_last_provable(kept: list[Module]) -> Observer:
    """Keep the module as it is before the first pass that is right only by its consumer's rules."""
    passed: set[str] = set()

    def observe(name: str, module: Module, seconds: float) -> None:
        passed.add(name)
        if passed.isdisjoint(UNPROVABLE):
            kept[:] = [parse(module, path="<output>")]

    return observe


def _retarget(module: Module, options: Namespace) -> None:
    if options.mtriple is not None:
        from ..porting import retarget

        whole_program = getattr(options, "whole_program", False)
        retarget(module, options.mtriple, options.data_layout, whole_program=whole_program)
    elif options.data_layout is not None:
        module.layout_text = options.data_layout
    module.cpu, module.features = options.mcpu, ",".join(options.mattr)


def _all_of(observers: list[Observer]) -> Observer | None:
    def observe(name: str, module: Module, seconds: float) -> None:
        for each in observers:
            each(name, module, seconds)

    return observe if observers else None
