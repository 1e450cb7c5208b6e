"""Choose among many metadata nodes by their shapes, of which even a large module has few.

A shape is a node's body with no digits, and nothing in its strings.
"""

from __future__ import annotations

from .characters import after_digits, after_name, after_node, after_word, code_at, is_digit, is_in_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from mypy_extensions import i64

_NO_DIGITS: Final = dict.fromkeys(range(ord("0"), ord("9") + 1))


def is_plain_node(body: str) -> bool:
    """Whether it is a tuple of references, or debug info with plain fields, spaced as the parser would."""
    end: i64 = len(body) - 1
    if body.startswith("!{"):
        at = after_node(body, 0, "!{!")
        while 0 <= at < end:
            at = after_node(body, at, ", !")
        return at == end and body.endswith("}")
    at = after_word(body, 1, end) + 1
    if not (body.startswith("!DI") and body.endswith(")") and code_at(body, at - 1, end) == ord("(")):
        return False
    while at < end:
        name = after_word(body, at, end)
        if name == at or code_at(body, name, end) != ord(":") or code_at(body, name + 1, end) != ord(" "):
            return False
        at = _after_value(body, name + 2, end)
        if at == name + 2 or (at < end and not (body[at] == "," and code_at(body, at + 1, end) == ord(" "))):
            return False
        at += 2
    return True


def _after_value(body: str, at: i64, end: i64) -> i64:
    first = code_at(body, at, end)
    if first == ord('"'):
        return after_name(body, at, end)
    if first == ord("!"):
        return after_digits(body, at + 1, end) if is_digit(code_at(body, at + 1, end)) else at
    word = after_word(body, at, end)
    while word > at and body.find(" | ", word, word + 3) >= 0 and is_in_word(code_at(body, word + 3, end)):
        word = after_word(body, word + 3, end)
    return word


def _shape(text: str) -> str:
    return '""'.join(text.split('"')[::2]).translate(_NO_DIGITS)


class NodeShapes:
    __slots__ = ("_judge", "_lines")

    def __init__(self, judge: Callable[[str], bool]) -> None:
        self._judge = judge
        self._lines: dict[str, int] = {}
        """By the shape of a whole line: whether it is wanted, or -1 if it is not plainly one node."""

    def is_wanted(self, body: str) -> bool:
        return self._answer(f"! = {_shape(body)}") != 0

    def _answer(self, line: str) -> int:
        found = self._lines.get(line)
        if found is None:
            body = line.rstrip()[4:].removeprefix("distinct ")
            is_plain = (
                line.startswith("! = ")
                and "=" not in body
                and (body[:2], body[-1:]) in (("!{", "}"), ("!D", ")"))
            )
            found = self._lines[line] = int(self._judge(body)) if is_plain else -1
        return found

    def wanted_lines(self, text: str, start: int, end: int) -> list[tuple[str, int, int]] | None:
        """The reference and the span of each. None if some line is not plainly one node."""
        run = text[start : end - 1]
        answers = [self._answer(each) for each in _shape(run).split("\n")]
        if not any(answers):
            return []
        lines, found = run.split("\n"), []
        if len(lines) != len(answers) or -1 in answers:
            return None
        for at, line in enumerate(lines):
            if answers[at]:
                found.append((line[: line.index(" ")], start, start + len(line) + 1))
            start += len(line) + 1
        return found
