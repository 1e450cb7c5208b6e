"""Turn vector and aggregate LLVM IR into fast scalar IR, for the LLVM version it came from."""

from __future__ import annotations

from .files import load, parse, save
from .ir import Error, InputError, IRError, Module
from .passes import Context, Remark, Result, lower, run
from .prove import verify
from .version import __version__

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .batch import Outcome, lower_files, run_files, verify_files
    from .passes.plugins import register_pass
    from .report import Report

__all__ = [
    "parse",
    "load",
    "save",
    "lower",
    "run",
    "verify",
    "lower_files",
    "run_files",
    "verify_files",
    "register_pass",
    "Module",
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

# The module of each name that would slow the command's start, and is imported on first use.
_LATE = {
    **dict.fromkeys(("Outcome", "lower_files", "run_files", "verify_files"), "batch"),
    "register_pass": "passes.plugins",
    "Report": "report",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(__import__(f"{__name__}.{_LATE[name]}", fromlist=[name]), name)
