"""Turn vector and aggregate LLVM IR into fast scalar IR, for the LLVM version it came from."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .batch import Outcome, lower_files, run_files, verify_files
    from .files import load, parse, save
    from .ir import Error, InputError, IRError, Module
    from .passes import Context, Remark, Result, lower, run
    from .passes.plugins import register_pass
    from .prove import verify
    from .report import Report
    from .version import __version__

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

# The module of each name. It is imported on first use, so that the command starts with only what it needs.
_HOMES = {
    **dict.fromkeys(("load", "parse", "save"), "files"),
    **dict.fromkeys(("Error", "InputError", "IRError", "Module"), "ir"),
    **dict.fromkeys(("Context", "Remark", "Result", "lower", "run"), "passes"),
    **dict.fromkeys(("Outcome", "lower_files", "run_files", "verify_files"), "batch"),
    "register_pass": "passes.plugins",
    "verify": "prove",
    "Report": "report",
    "__version__": "version",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name in _HOMES.values():
            return __import__(f"{__name__}.{name}", fromlist=["__name__"])
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = globals()[name] = getattr(__import__(f"{__name__}.{_HOMES[name]}", fromlist=[name]), name)
        return found

    def __dir__():
        return sorted({*globals(), *__all__})
