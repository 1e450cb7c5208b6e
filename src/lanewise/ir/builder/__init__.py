"""Make instructions, in the spelling that the module's dialect has.

One class has all the methods. Each file adds those of one job: `core`, `values`, `memory`, `calls`,
`control`.
"""

from .control import Builder
from .core import mangle
from .memory import field_indices
from .values import is_defined

__all__ = ["Builder", "field_indices", "is_defined", "mangle"]
