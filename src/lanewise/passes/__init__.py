"""The passes. `table` lists them; `pipeline` runs them."""

from .context import Context, Remark, Result
from .pipeline import lower, run

__all__ = ["lower", "run", "Context", "Result", "Remark"]
