"""The steps that `lower` and `opt` share: read, rewrite, write, report."""

from __future__ import annotations

import sys

from ..ir import DataLayout
from .files import read_module, write_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Callable

    from ..ir import Module
    from ..passes import Remark, Result


def rewrite_file(options: Namespace, rewrite: Callable[[Module], Result]) -> Result:
    result = rewrite(_read(options))
    write_text(options.output, str(result.module))
    if options.remarks:
        _print_remarks(result.remarks, options.remarks)
    return result


def _read(options: Namespace) -> Module:
    module = read_module(options.input, options.llvm_version)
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
