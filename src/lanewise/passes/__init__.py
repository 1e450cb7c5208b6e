"""The passes. `table` lists them; `runner` runs them."""

from .context import Context, Remark, Result
from .runner import lower, run

__all__ = ["lower", "run", "Context", "Result", "Remark"]
