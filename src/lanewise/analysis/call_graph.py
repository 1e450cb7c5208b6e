"""Which functions call which."""

from __future__ import annotations

from .control_flow import components

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Function, Module


class CallGraph:
    """The direct calls of a module as it is now. Making one reads every function."""

    __slots__ = ("_callees", "_callers", "_components")

    def __init__(self, module: Module) -> None:
        self._callees: dict[Function, list[Function]] = {}
        self._callers: dict[Function, list[Function]] = {}
        self._components: dict[Function, list[Function]] | None = None
        for function in module.functions:
            names = dict.fromkeys([each.callee for each in function.instructions if each.callee])
            self._callees[function] = [each for each in map(module.function, names) if each is not None]
            for callee in self._callees[function]:
                self._callers.setdefault(callee, []).append(function)

    def callees(self, function: Function) -> list[Function]:
        """The definitions and declarations that it calls, each once."""
        return list(self._callees.get(function, ()))

    def callers(self, function: Function) -> list[Function]:
        """The functions that call it, each once."""
        return list(self._callers.get(function, ()))

    def bottom_up(self) -> list[list[Function]]:
        """The definitions in groups that call each other, each group after those that it calls."""
        return list({id(group): group for group in self._groups().values()}.values())[::-1]

    def is_recursive(self, function: Function) -> bool:
        """Whether it can reach itself through direct calls."""
        return len(self._groups().get(function, ())) > 1 or function in self._callees.get(function, ())

    def _groups(self) -> dict[Function, list[Function]]:
        if self._components is None:
            defined = {
                each: [c for c in callees if c in self._callees] for each, callees in self._callees.items()
            }
            self._components = components(defined, self._callers)
        return self._components
