"""Passes of the user's own: registered in code, loaded from a file, or installed as an entry point."""

from __future__ import annotations

import atexit
import os
import re
import sys
from types import ModuleType

from ..ir import Error, InputError
from .table import PASSES, Option, Pass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from importlib.metadata import EntryPoint
    from typing import Any, TypeVar

    from .context import Context

    PassFunction = TypeVar("PassFunction", bound=Callable[..., object])

ENTRY_POINTS = "lanewise.passes"
_OUR_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep

_registered: dict[str, Plugin] = {}
_loaded: dict[str, bytes] = {}


class Plugin(Pass):
    """What it changes is checked after it has run. Its exceptions pass through, with a note of the place."""

    __slots__ = ("_body",)
    is_built_in = False

    def __init__(self, name: str, body: Callable[..., object]) -> None:
        summary = (body.__doc__ or "").strip().partition("\n")[0]
        super().__init__(name, body.__module__, body.__name__, summary, *_options(name, body))
        self._body = body

    def load(self) -> Callable[..., object]:
        return self._run

    def _run(self, context: Context, **options: object) -> None:
        from ..analysis.verifier import verify_changed

        name, path = self.names[0], context.module.path
        try:
            self._body(context, **options)
        except Exception as error:
            where = f"{context.function.ref} of {path}" if context.function else path
            error.add_note(f"in the pass '{name}', on {where}{_user_frames(error)}")
            raise
        try:
            verify_changed(context.module)
        except InputError as error:
            error.add_note(f"found in a function that the pass '{name}' has changed")
            raise


def register_pass(name: str) -> Callable[[PassFunction], PassFunction]:
    """A decorator that makes `function(context)` a pass, which pipelines can then name.

    Each further parameter is an option, and needs a default that is a bool, an int or a str. The first line
    of the docstring describes the pass in `--list-passes`.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w.-]*", name):
        raise Error(f'a pass needs a plain name, as in @register_pass("my-pass"), not {name!r}')
    if any(name in each.names for each in PASSES):
        raise Error(f"'{name}' is the name of a built-in pass")

    def register(function: PassFunction) -> PassFunction:
        old = _registered.get(name)
        # The same module may define it again, as a notebook does.
        if old is not None and old.module != function.__module__:
            raise Error(f"the pass '{name}' is already registered, by {old.module}")
        _registered[name] = Plugin(name, function)
        return function

    return register


def _options(name: str, function: Callable[..., object]) -> list[Option]:
    from inspect import signature

    parameters = list(signature(function).parameters.values())
    if not parameters:
        raise Error(f"the pass '{name}' must take a Context as its first parameter")
    for each in parameters[1:]:
        if not isinstance(each.default, (bool, int, str)):
            raise Error(f"the option '{each.name}' of the pass '{name}' needs a bool, int or str as default")
    return [Option(each.name.replace("_", "-"), each.default) for each in parameters[1:]]


def load_file(path: str | os.PathLike[str], source: bytes) -> None:
    """Run a Python file for the passes that it registers, unless it has been run as it is."""
    key = os.path.abspath(path)
    if _loaded.get(key) == source:
        return
    module = ModuleType("lanewise_plugin_" + re.sub(r"\W", "_", key))
    module.__file__ = key
    sys.modules[module.__name__] = module
    # Left to the cycle collector, a file that a pass keeps open could be closed before it is flushed.
    atexit.register(vars(module).clear)
    # As for a script, the modules beside it can be imported.
    if os.path.dirname(key) not in sys.path:
        sys.path.append(os.path.dirname(key))
    try:
        exec(compile(source, os.fspath(path), "exec", dont_inherit=True), module.__dict__)
    except Exception as error:
        raise _load_error(os.fspath(path), error) from error
    _loaded[key] = source


def find_plugin(name: str) -> Pass | None:
    if name not in _registered:
        for entry in _entry_points(name=name):
            _install(entry)
    return _registered.get(name)


def plugin_names() -> list[str]:
    """This loads none of them."""
    return list(dict.fromkeys([*_registered, *sorted([entry.name for entry in _entry_points()])]))


def _entry_points(**wanted: Any) -> list[EntryPoint]:
    from importlib.metadata import entry_points

    return list(entry_points(group=ENTRY_POINTS, **wanted))


def _install(entry: EntryPoint) -> None:
    try:
        function = entry.load()
        if entry.name not in _registered:
            register_pass(entry.name)(function)
    except Exception as error:
        raise _load_error(f"the pass '{entry.name}' from {entry.value}", error) from error


def _load_error(what: str, error: Exception) -> Error:
    return Error(f"cannot load {what}: {type(error).__name__}: {error}{_user_frames(error)}")


def _user_frames(error: Exception) -> str:
    """The last of the traceback that is outside lanewise and the import machinery."""
    from traceback import extract_tb

    frames = [
        f"\n  {frame.filename}:{frame.lineno}: {frame.line or frame.name}"
        for frame in extract_tb(error.__traceback__)
        if os.path.isfile(frame.filename)
        and not os.path.abspath(frame.filename).startswith(_OUR_FOLDER)
        and f"{os.sep}importlib{os.sep}" not in frame.filename
    ]
    return "".join(frames[-5:])
