"""Turn vector and aggregate LLVM IR into fast scalar IR, for the LLVM version it came from."""

from .ir import Error, InputError, IRError, Module
from .passes import Remark, Result, lower, run
from .prove import verify
from .syntax import load, parse

__version__ = "0.1.0"
__all__ = [
    "parse",
    "load",
    "lower",
    "run",
    "verify",
    "Module",
    "Result",
    "Remark",
    "Error",
    "InputError",
    "IRError",
]
