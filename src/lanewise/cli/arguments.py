"""Read a command line as LLVM's tools do: a flag takes one dash or two, and is never abbreviated.

argparse would read `-opaque-pointers` as `-o paque-pointers`, and would take an eighth of a small file's
run. So options are declared in its terms, and it only lays out the help.
"""

from __future__ import annotations

import sys

from ..ir import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

REST = "..."
"""The `nargs` of a positional that takes all from its first word on, flags too."""
_SWITCH_VALUES = {"1": True, "true": True, "0": False, "false": False}


# `types.SimpleNamespace`, without the import.
_NAMESPACE: Any = type(sys.implementation)


class Parser:
    """An option has the action store, store_true or append. `const` is the value of one with `choices`
    that is given none, and `help=None` hides one. Only the last positional may have `nargs`."""

    def __init__(self, command: str, description: str, epilog: str = "") -> None:
        self.command = f"lanewise {command}".strip()
        self.description = description
        self.epilog = epilog
        self.other_flags: list[str] = []
        """Those that the command reads itself, to suggest in place of a mistyped one."""
        self._declared: list[tuple[tuple[str, ...], dict[str, Any]]] = []
        self._flags: dict[str, tuple[str, dict[str, Any]]] = {}
        self._withdrawn: list[tuple[str, dict[str, Any]]] = []
        self._positionals: list[tuple[str, dict[str, Any]]] = []

    def add_argument(self, *names: str, **settings: Any) -> None:
        self._declared.append((names, settings))
        if names[0][0] != "-":
            self._positionals.append((names[0], settings))
            return
        key = settings.get("dest") or max(names, key=len).lstrip("-").replace("-", "_")
        for name in names:
            self._flags[name.lstrip("-")] = (key, settings)

    def withdraw(self, flags: Sequence[str]) -> None:
        """Stop taking some options. They keep their defaults."""
        for names, settings in [each for each in self._declared if each[0][0] in flags]:
            self._declared.remove((names, settings))
            for name in names:
                self._withdrawn.append(self._flags.pop(name.lstrip("-")))

    def parse_args(self, arguments: Sequence[str]) -> Any:
        """An object with an attribute for each option. Prints the help and exits if that is asked for."""
        values = {
            key: settings.get("default", False if settings.get("action") == "store_true" else None)
            for key, settings in (*self._flags.values(), *self._withdrawn)
        }
        waiting, words = list(arguments)[::-1], []
        while waiting:
            word = waiting.pop()
            if word == "--":
                words += waiting[::-1]
                break
            if word == "-" or word[:1] != "-":
                words.append(word)
                if self._positionals and self._positionals[0][1].get("nargs") == REST:
                    waiting.append("--")
            else:
                self._read_flag(word, waiting, values)
        for key, settings in self._positionals:
            count = settings.get("nargs")
            if not words and count not in ("*", REST):
                raise self.mistake(f"{settings['metavar']} is missing")
            values[key], words = (words or settings["default"], []) if count else (words[0], words[1:])
        if words:
            raise self.mistake(f"unexpected argument '{words[0]}'")
        return _NAMESPACE(**values)

    def _read_flag(self, word: str, waiting: list[str], values: dict[str, Any]) -> None:
        flag, equals, given = word.partition("=")
        name = flag.removeprefix("-").removeprefix("-")
        if name in ("h", "help"):
            print(self._help(), end="")
            raise SystemExit(0)
        if name == "version":
            from .overview import version

            print(version())
            raise SystemExit(0)
        if name[:1] == "j" and name[1:].isdecimal():
            name, equals, given = "j", "=", name[1:]
        if name not in self._flags:
            raise self._unknown(flag, name)
        key, settings = self._flags[name]
        action = settings.get("action")
        if action == "store_true":
            if equals and given not in _SWITCH_VALUES:
                raise self.mistake(f"{flag} takes no value, or true or false")
            values[key] = _SWITCH_VALUES.get(given, True)
            return
        if not equals:
            if "const" in settings and not (waiting and waiting[-1] in settings["choices"]):
                given = settings["const"]
            elif waiting and not self._is_flag(waiting[-1]):
                given = waiting.pop()
            else:
                raise self.mistake(f"{flag} needs a value")
        value = self._converted(flag, given, settings)
        values[key] = [*(values[key] or ()), value] if action == "append" else value

    def _is_flag(self, word: str) -> bool:
        """A value may start with a dash too, as in `-mattr -avx`."""
        return word[:1] == "-" and word.lstrip("-").partition("=")[0] in self._flags

    def _converted(self, flag: str, given: str, settings: dict[str, Any]) -> object:
        if given not in settings.get("choices", (given,)):
            raise self.mistake(f"{flag} needs one of {', '.join(settings['choices'])}, not '{given}'")
        convert = settings.get("type", str)
        try:
            return convert(given)
        except ValueError:
            raise self.mistake(f"{flag} needs a {'whole ' * (convert is int)}number, not '{given}'") from None

    def _unknown(self, flag: str, name: str) -> Error:
        from difflib import get_close_matches

        known = [each for names, _ in self._declared for each in names if each[0] == "-"]
        spellings = {each.lstrip("-"): each for each in self.other_flags + known}
        close = get_close_matches(name, spellings, 1, 0.75)
        problem = f"unknown option '{flag}'"
        return Error(f"{problem}; did you mean '{spellings[close[0]]}'?") if close else self.mistake(problem)

    def mistake(self, problem: str) -> Error:
        return Error(f"{problem}; see `{self.command} --help`")

    def _help(self) -> str:
        from argparse import ArgumentParser, RawDescriptionHelpFormatter

        parser = ArgumentParser(
            self.command,
            " ".join([self.command, "[options]", *[_usage(each) for _, each in self._positionals]]),
            self.description,
            self.epilog,
            formatter_class=lambda prog: RawDescriptionHelpFormatter(prog, max_help_position=34, width=110),
        )
        for names, settings in self._declared:
            if settings.get("help", "") is not None:
                shown = {**settings, "nargs": "?"} if "const" in settings else settings
                parser.add_argument(*names, **shown)
        return parser.format_help()


def _usage(positional: dict[str, Any]) -> str:
    forms = {"*": "[{}...]", "+": "{}...", REST: "{}..."}
    return forms.get(positional.get("nargs", ""), "{}").format(positional["metavar"])
