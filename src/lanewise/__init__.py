"""Turn vector LLVM IR into fast scalar IR, write it for older LLVMs, and prove rewrites right."""

from __future__ import annotations

from .lazy import on_first_use

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .batch import Outcome, lower_files, run_files, verify_files
    from .consumers.consumer import Consumer
    from .files import load, parse, save
    from .ir import Error, InputError, IRError, Module
    from .passes import Context, Remark, Result, lower, run
    from .passes.plugins import register_pass
    from .porting import retarget
    from .prove import verify
    from .report import Report
    from .version import __version__

__all__ = [
    "parse",
    "load",
    "save",
    "lower",
    "run",
    "retarget",
    "verify",
    "lower_files",
    "run_files",
    "verify_files",
    "register_pass",
    "Module",
    "Consumer",
    "Context",
    "Outcome",
    "Result",
    "Remark",
    "Report",
    "Error",
    "InputError",
    "IRError",
    "__version__",
]

# The module of each name.
_HOMES = {
    **dict.fromkeys(("load", "parse", "save"), "files"),
    **dict.fromkeys(("Error", "InputError", "IRError", "Module"), "ir"),
    **dict.fromkeys(("Context", "Remark", "Result", "lower", "run"), "passes"),
    **dict.fromkeys(("Outcome", "lower_files", "run_files", "verify_files"), "batch"),
    "Consumer": "consumers.consumer",
    "register_pass": "passes.plugins",
    "retarget": "porting",
    "verify": "prove",
    "Report": "report",
    "__version__": "version",
}

if not TYPE_CHECKING:
    __getattr__, __dir__ = on_first_use(globals(), _HOMES)
