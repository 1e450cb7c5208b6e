"""Step over runs of characters.

Importing `re` and compiling a reader's patterns would take a third of a small file's time, so what every run
needs is scanned by hand. Each function is given where to start, and a bound; it returns where the run ends.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from mypy_extensions import i64


def is_space(code: i64) -> bool:
    return code == 32 or 9 <= code <= 13


def is_digit(code: i64) -> bool:
    return 48 <= code <= 57


def is_in_word(code: i64) -> bool:
    """A letter or a digit of ASCII, or `_`."""
    return 97 <= code <= 122 or 48 <= code <= 57 or 65 <= code <= 90 or code == 95


def is_in_label(code: i64) -> bool:
    """As in a word, or one of `-$.`."""
    return 97 <= code <= 122 or 48 <= code <= 57 or 65 <= code <= 90 or code in (95, 46, 45, 36)


def code_at(text: str, at: i64, end: i64) -> i64:
    """-1 past the end."""
    return ord(text[at]) if at < end else -1


def after_spaces(text: str, at: i64, end: i64) -> i64:
    while at < end and is_space(ord(text[at])):
        at += 1
    return at


def after_blanks(text: str, at: i64, end: i64) -> i64:
    """Spaces and tabs."""
    while at < end and ord(text[at]) in (32, 9):
        at += 1
    return at


def after_digits(text: str, at: i64, end: i64) -> i64:
    while at < end and 48 <= ord(text[at]) <= 57:
        at += 1
    return at


def after_word(text: str, at: i64, end: i64) -> i64:
    while at < end and is_in_word(ord(text[at])):
        at += 1
    return at


def after_label(text: str, at: i64, end: i64) -> i64:
    while at < end and is_in_label(ord(text[at])):
        at += 1
    return at


def after_name(text: str, at: i64, end: i64) -> i64:
    """What follows a sigil: a string, or the characters of a label and backslashes."""
    if at < end and ord(text[at]) == 34:
        return text.find('"', at + 1, end) + 1 or at
    while at < end:
        code = ord(text[at])
        if not (is_in_label(code) or code == 92):
            break
        at += 1
    return at


def end_of_line(text: str, at: i64, end: i64) -> i64:
    """Where a comment ends. A carriage return alone ends one too."""
    while at < end and ord(text[at]) not in (10, 13):
        at += 1
    return at


def after_trivia(text: str, at: i64, end: i64) -> i64:
    """Spaces and comments."""
    at = after_spaces(text, at, end)
    while at < end and ord(text[at]) == 59:
        at = after_spaces(text, end_of_line(text, at, end), end)
    return at


def after_node(text: str, at: i64, before: str) -> i64:
    """Past some text that ends in `!`, and a number; -1 if they are not there, or if `at` is -1."""
    start: i64 = at + len(before)
    end = after_digits(text, start, len(text)) if at >= 0 and text.find(before, at, start) >= 0 else start
    return end if end > start else -1
