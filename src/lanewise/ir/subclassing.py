"""`mypyc_attr`, which only the compiler reads, without the import of `typing` that the real one costs.

This module is never compiled: mypyc leaves out a branch that type checkers do not take.
"""

__all__ = ["mypyc_attr"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr
else:

    def mypyc_attr(**settings):
        return lambda marked: marked
