"""`lanewise opt`: named passes, with the flags of LLVM's `opt` and Intel's `igc_opt`."""

from __future__ import annotations

import sys

from ..files import read_bytes
from ..ir import Error
from ..passes.pipeline import parse_pipeline, with_translation
from ..passes.runner import run_steps
from ..passes.table import PASSES
from .options import add_rewrite_options, new_parser
from .rewriting import check_options, names_many_files, rewrite_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Sequence

    from ..ir import Module
    from ..passes import Result
    from ..passes.pipeline import Step
    from ..passes.runner import Observer
    from ..passes.table import Pass
    from .arguments import Parser

# These choose what is read from the input here, or what only a back end needs.
_IGNORED_SWITCHES = ("-opaque-pointers", "-typed-pointers", "-enable-new-pm", "-disable-verify", "-f")
# Older `opt`s, and `igc_opt`, take each pass as a flag.
_PASS_FLAGS = [f"-{name}" for each in PASSES for name in each.names]
_SELECTIVE = "EnableSelectiveScalarizer"


def main(arguments: Sequence[str]) -> int:
    options = _parser().parse_args([_spelled(word) for word in arguments])
    check_options(options)
    if options.list_passes:
        _load_plugins(options)
        print(_pass_list(_all_passes()))
        return 0
    # A mistake in the pipeline is reported before any file is read.
    steps = _steps(options)
    if names_many_files(options):
        from .many_files import rewrite_files

        return rewrite_files(options, _run, steps)
    return rewrite_file(options, _run)[1]


def _parser() -> Parser:
    parser = new_parser(
        "opt", "Run named passes. As in LLVM, optnone functions are skipped.", _pass_list(PASSES)
    )
    add = parser.add_argument
    add(
        "inputs",
        nargs="*",
        default=["-"],
        metavar="IN",
        help="text, bitcode, archives or folders (default: standard input)",
    )
    add("-passes", "-p", action="append", default=[], metavar="A,B<x;y=1>", help="the passes, in order")
    add("--load", action="append", default=[], metavar="FILE.py", help="run a file that registers passes")
    add("--list-passes", action="store_true", help="list the passes, installed and loaded ones too")
    add_rewrite_options(parser)
    add("-load-pass-plugin", dest="load", action="append", default=[], help=None)
    add("-print-passes", dest="list_passes", action="store_true", help=None)
    add("-scalarize-load-store", action="store_true", default=None, help=None)
    add("-scalarize-variable-insert-extract", action="store_true", default=None, help=None)
    add("-scalarize-min-bits", type=int, help=None)
    add("-vc-struct-splitting", action="store_true", default=True, help=None)
    add("-regkey", choices=(f"{_SELECTIVE}=0", f"{_SELECTIVE}=1"), help=None)
    add("-march", help=None)
    for flag in _IGNORED_SWITCHES:
        add(flag, action="store_true", help=None)
    parser.other_flags = _PASS_FLAGS
    return parser


def _spelled(word: str) -> str:
    """`-verify` is the pass, as in LLVM, and `--verify` is the proof."""
    is_pass = word != "--verify" and (word in _PASS_FLAGS or (word[:1] == "-" and word[1:] in _PASS_FLAGS))
    return f"-passes={word.lstrip('-')}" if is_pass else word


def _run(module: Module, options: Namespace, observe: Observer | None) -> Result:
    steps = with_translation(_steps(options), options.llvm_version, options.assume)
    return run_steps(module, steps, jobs=options.jobs, verify_each=options.verify_each, observe=observe)


def _steps(options: Namespace) -> list[Step]:
    _load_plugins(options)
    if (options.scalarize_min_bits or 0) < 0:
        raise Error("-scalarize-min-bits cannot be negative")
    flags = {
        "load_store": options.scalarize_load_store,
        "variable_insert_extract": options.scalarize_variable_insert_extract,
        "min_bits": options.scalarize_min_bits,
        "selective": "calls" if options.regkey == f"{_SELECTIVE}=1" else None,
    }
    steps = parse_pipeline(options.passes)
    for each, settings in steps:
        if each.names[0] == "scalarizer":
            settings.update({key: value for key, value in flags.items() if value is not None})
    return [step for step in steps if options.vc_struct_splitting or step[0].names[0] != "split-structs"]


def _load_plugins(options: Namespace) -> None:
    for path in options.load:
        from ..passes.plugins import load_file

        if path.endswith((".so", ".dylib", ".dll")):
            raise Error(f"cannot load {path}: a pass for lanewise is a Python file")
        load_file(path, read_bytes(path))


def _all_passes() -> list[Pass]:
    from ..passes.plugins import find_plugin, plugin_names

    found = list(PASSES)
    for name in plugin_names():
        try:
            found += filter(None, [find_plugin(name)])
        except Error as error:
            print(f"lanewise: warning: {error}", file=sys.stderr)
    return found


def _pass_list(passes: Sequence[Pass]) -> str:
    lines = ["passes:"]
    for each in passes:
        lines.append(f"  {', '.join(each.names):33}  {each.summary}".rstrip())
        lines += [f"      {option.usage}" for option in each.options]
    return "\n".join(lines)
