"""Parts of a module as plain data, which a copy of it in another process can take in."""

from __future__ import annotations

from .constants import Constant
from .function import Function
from .module import Module
from .types import FunctionType

Body = list[str] | bytes | None
"""That of a released function; None if it is unchanged."""
Declaration = tuple[str, str, tuple[str, ...]]


def export_body(function: Function) -> Body:
    return function.written


def import_body(function: Function, body: Body) -> None:
    function.release()
    if body is not None:
        function.adopt_text(body)


def export_declaration(function: Function) -> Declaration:
    return function.name, str(function.type), function.attributes.words


def import_declaration(module: Module, declaration: Declaration) -> None:
    name, spelling, words = declaration
    type = module.syntax.read_type(spelling)
    assert isinstance(type, FunctionType)
    module.declare(name, type, module.attributes_of(words))


def export_constant(constant: Constant) -> tuple[str, str]:
    return str(constant.type), constant.ref


def import_constant(module: Module, constant: tuple[str, str]) -> Constant:
    return module.syntax.read_constant(module.syntax.read_type(constant[0]), constant[1])
