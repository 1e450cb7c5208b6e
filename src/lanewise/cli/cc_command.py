"""`lanewise cc`: a compiler launcher, which compiles through `lower`."""

from __future__ import annotations

import sys
from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from ..ir import Error
from ..ir.releases import NEWEST_VERSION, OLDEST_VERSION
from ..launcher import TranslationUnit, launch
from ..launcher.driver import DriverPlan
from ..prove.verdicts import exit_status
from . import lower_command
from .arguments import REST
from .options import new_parser
from .rewriting import read_for_survey, rewrite_contents
from .watching import Stopwatch, print_counts, print_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Module
    from ..passes import Result
    from ..passes.runner import Observer

# The compiler's own flags say what is written, and its release for which LLVM.
_NOT_FOR_BUILDS = "-o -S --bitcode -disable-output --report --llvm-version --llvm-tools -data-layout"


def main(arguments: Sequence[str]) -> int:
    parser = new_parser(
        "cc",
        "Run a Clang command, and lower each source file's IR before code is made of it.",
        "With -mtriple, sources are read as COMPILER reads them, and compiled and linked for that target.",
    )
    parser.add_argument(
        "command", nargs=REST, default=[], metavar="COMPILER ARGS", help="such as clang -c a.c"
    )
    # Clang puts an inline function into each object that calls it.
    lower_command.add_options(parser, own_inlines=True)
    parser.add_argument(
        "-Xtarget", action="append", default=[], metavar="FLAG", help="a compiler flag for -mtriple's target"
    )
    parser.withdraw(_NOT_FOR_BUILDS.split())
    options = parser.parse_args(arguments)
    if options.print_pipeline:
        return lower_command.print_pipeline(options)
    if not options.command:
        raise parser.mistake("COMPILER is missing")
    if options.Xtarget and options.mtriple is None:
        raise parser.mistake("-Xtarget needs -mtriple")
    if options.consumer == "nvvm":
        raise Error("the compiler cannot read what is written for libNVVM; use lanewise lower --for nvvm")
    if options.jobs < 1:
        raise Error("the number of jobs must be positive")
    # A mistake in the options is reported whatever the command does.
    lower_command.steps_of(options)
    lower = partial(_lower_all, options)
    return launch(options.command, lower, options.mtriple, options.Xtarget, options.keep != "none")


def _lower_all(
    options: Namespace, translations: list[TranslationUnit], plan: DriverPlan
) -> list[bytes] | None:
    settings = [_options_for(options, each, plan) for each in translations]
    programs: Sequence[dict[str, str] | None] = [None] * len(translations)
    if options.whole_program:
        programs = _agreed(translations, settings, plan)
    lowered = [_lower(*each) for each in zip(translations, settings, programs, strict=True)]
    return None if None in lowered else [each or b"" for each in lowered]


def _options_for(options: Namespace, translation: TranslationUnit, plan: DriverPlan) -> Namespace:
    own, job = Namespace(**vars(options)), translation.job
    own.llvm_version = plan.release if OLDEST_VERSION <= plan.release <= NEWEST_VERSION else None
    if options.mtriple is not None:
        own.mtriple, own.mcpu = job.value("-triple"), options.mcpu or job.value("-target-cpu")
        own.mattr = job.values("-target-feature") + options.mattr
    return own


def _agreed(
    translations: list[TranslationUnit], settings: list[Namespace], plan: DriverPlan
) -> list[dict[str, str]]:
    from ..passes.signatures.program import agree, signature_step, survey_module

    if not plan.builds_whole_program:
        raise Error("--whole-program needs one command that compiles all of a program's code and links it")
    step = signature_step(lower_command.steps_of(settings[0]))
    assert step is not None
    pairs = zip(translations, settings, strict=True)
    return agree([survey_module(read_for_survey(own, _path(each), each.ir), step) for each, own in pairs])


def _path(translation: TranslationUnit) -> str:
    return f"<IR of {translation.source}>"


def _rewrite(module: Module, options: Namespace, observe: Observer | None) -> Result:
    # The compiler that wrote the IR reads it again, so there is nothing to translate.
    module.llvm_version = None
    return lower_command.rewrite(module, options, observe)


def _lower(translation: TranslationUnit, options: Namespace, program: dict[str, str] | None) -> bytes | None:
    """As a compiler does, it says nothing if all is well."""
    path, stopwatch = _path(translation), Stopwatch()
    result, verdicts, data = rewrite_contents(
        options, _rewrite, path, lambda: translation.ir, "-", stopwatch, program
    )
    if options.remarks == "json":
        print_json([remark.as_json() for remark in result.remarks])
    elif result.left:
        print(
            lower_command.summary(result, options.strict or bool(options.remarks), options.consumer),
            file=sys.stderr,
        )
    if options.stats:
        print_counts(result.counts)
    if options.time_passes:
        print(stopwatch, file=sys.stderr)
    if data is None or (options.strict and result.left) or exit_status(verdicts) == 1:
        return None
    if result.left and result.module.ported_from:
        from ..porting.foreign import has_foreign_code

        if has_foreign_code(result.module):
            raise Error(f"{translation.source} has code that {options.mtriple} cannot run")
    return b"".join(data)
