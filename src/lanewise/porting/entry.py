"""The name by which a target's start-up code calls `main`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Module
    from .abi import Abi

# A call in WebAssembly must have its callee's very type, so each kind of `main` has a name of its own.
_IN_WEBASSEMBLY = {0: "__main_void", 2: "__main_argc_argv"}


def rename_main(module: Module, old: Abi, new: Abi) -> None:
    was, is_now = [abi.architecture.startswith("wasm") for abi in (old, new)]
    for count, special in _IN_WEBASSEMBLY.items() if was != is_now else ():
        names = ("main", special) if is_now else (special, "main")
        function = module.function(names[0])
        if function is not None and len(function.arguments) == count and not module.lookup(f"@{names[1]}"):
            function.name = names[1]
