"""The steps that `lower` and `opt` share: read, rewrite, write, report."""

from __future__ import annotations

import sys

from ..ir import DataLayout
from ..syntax import parse
from .files import read_module, write_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable

    from ..ir import Module
    from ..passes import Remark, Result


def rewrite_file(options: Namespace, rewrite: Callable[[Module], Result]) -> tuple[Result, int]:
    """The result, and the exit status that `--verify` asks for."""
    module = read_module(options.input, options.llvm_version)
    original = str(module) if options.verify else ""
    result, status = rewrite(_retargeted(module, options)), 0
    output = str(result.module)
    if options.verify:
        from .proving import check_rewrite

        before, after = (
            _retargeted(parse(text, path=path, llvm_version=options.llvm_version), options)
            for text, path in ((original, module.path), (output, "<output>"))
        )
        status = check_rewrite(before, after, options)
    if status != 1:
        write_text(options.output, output)
    if options.remarks:
        _print_remarks(result.remarks, options.remarks)
    return result, status


def _retargeted(module: Module, options: Namespace) -> Module:
    if options.mtriple is not None:
        module.triple = options.mtriple
    if options.data_layout is not None:
        DataLayout(options.data_layout)
        module.layout_text = options.data_layout
    module.cpu, module.features = options.mcpu, ",".join(options.mattr)
    return module


def _print_remarks(remarks: list[Remark], style: str) -> None:
    if style == "json":
        import json

        rows = [
            {
                "pass": r.pass_name,
                "function": r.function,
                "line": r.line,
                "reason": r.reason,
                "instruction": r.instruction,
            }
            for r in remarks
        ]
        print(json.dumps(rows, indent=1), file=sys.stderr)
    else:
        sys.stderr.writelines([f"{remark}\n" for remark in remarks])
