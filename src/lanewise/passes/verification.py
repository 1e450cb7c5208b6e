"""The pass `verify`."""

from __future__ import annotations

from ..analysis.verifier import verify_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .context import Context


def verify(context: Context) -> None:
    verify_module(context.module)
