"""Tokens, and a cursor over them."""

from __future__ import annotations

from ...ir.errors import MAX_NESTING
from ...patterns import pattern
from .characters import (
    after_digits,
    after_label,
    after_name,
    after_spaces,
    after_trivia,
    after_word,
    code_at,
    end_of_line,
    is_digit,
    is_in_label,
    is_in_word,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from mypy_extensions import i64

HOLE: Final = "\0"
"""Stands for a local's name in a skeleton: the text that all instructions of one shape share."""
END: Final = " "
"""The token after the last one."""

NAME: Final = r'(?:[-\w$.\\]++|"[^"]*+")'
TRIVIA: Final = r"\s*+(?:;[^\r\n]*+\s*+)*"
TOO_DEEP: Final = f"nested more than {MAX_NESTING} levels deep, which is the limit"
CLOSERS: Final = {"(": ")", "[": "]", "{": "}", "<": ">"}
_NO_SPACE_BEFORE: Final = frozenset((",", ")", "]", ">", "*", "="))
_NO_SPACE_AFTER: Final = frozenset(("(", "[", "<", "!", "="))


class Fault(Exception):
    """A syntax or type error at a token. The decoder turns it into an InputError."""

    def __init__(self, message: str, index: int) -> None:
        super().__init__(message)
        self.message = message
        self.index = index


def token_end(text: str, at: i64, end: i64) -> i64:
    """Of the token or the comment that starts there.

    A plain vector type is one token. A label, or a field of a metadata node, includes its colon.
    """
    code: i64 = ord(text[at])
    following = code_at(text, at + 1, end)
    if code == 34 or (following == 34 and code in (37, 64, 33, 36, 99)):
        # A string, perhaps after one of `%@!$c`.
        after: i64 = text.find('"', at + 1 if code == 34 else at + 2, end) + 1
        if after:
            return after + 1 if code_at(text, after, end) == 58 else after
    if is_in_label(code):
        return _word_end(text, at, end)
    if code in (37, 64, 33, 35, 94):
        # One of `%@!#^`.
        return at + 1 if following == 34 else after_name(text, at + 1, end)
    if code == 60:
        return _vector_end(text, at, end)
    if code == 59:
        return end_of_line(text, at, end)
    return _number_end(text, at + 1, end) if code == 43 and is_in_word(following) else at + 1


def _word_end(text: str, at: i64, end: i64) -> i64:
    code: i64 = ord(text[at])
    word = after_word(text, at, end)
    # A label is looked for only where a run of its characters starts, or a long run would be read again.
    if not at or not is_in_label(ord(text[at - 1])):
        label = after_label(text, word, end)
        if code_at(text, label, end) == 58:
            return label + 1
    if is_digit(code):
        digits = after_digits(text, at, end)
        # As in `<4x i8>`.
        return digits if digits + 1 == word and ord(text[digits]) == 120 else _number_end(text, at, end)
    if word > at:
        return word
    following = code_at(text, at + 1, end)
    if code == 36:
        return at + 1 if following == 34 else after_name(text, at + 1, end)
    if code == 45:
        return _number_end(text, at + 1, end) if is_in_word(following) else at + 1
    return at + 3 if following == 46 and code_at(text, at + 2, end) == 46 else at + 1


def _number_end(text: str, at: i64, end: i64) -> i64:
    """Letters, digits and points, and then any exponent."""
    while at < end and (is_in_word(ord(text[at])) or ord(text[at]) == 46):
        at += 1
    has_exponent = code_at(text, at, end) in (43, 45) and is_digit(code_at(text, at + 1, end))
    return after_digits(text, at + 1, end) if has_exponent else at


def _vector_end(text: str, at: i64, end: i64) -> i64:
    count = after_digits(text, at + 1, end)
    if 1 < count - at <= 10 and text.find(" x ", count, min(count + 3, end)) >= 0:
        element = after_word(text, count + 3, end)
        if element > count + 3 and code_at(text, element, end) == 62:
            return element + 1
    return at + 1


def tokenize(text: str) -> list[str]:
    tokens: list[str] = []
    end: i64 = len(text.rstrip())
    at = after_spaces(text, 0, end)
    while at < end:
        after = token_end(text, at, end)
        if ord(text[at]) != 59:
            tokens.append(text[at:after])
        at = after_spaces(text, after, end)
    return tokens


def token_spans(text: str, most: int = -1) -> list[tuple[int, int]]:
    """Where each token of `tokenize(text)` starts and ends; or each of the first `most`."""
    spans: list[tuple[int, int]] = []
    end: i64 = len(text.rstrip())
    at = after_trivia(text, 0, end)
    while at < end and len(spans) != most:
        after = token_end(text, at, end)
        spans.append((at, after))
        at = after_trivia(text, after, end)
    return spans


def continues_name(character: str) -> bool:
    return character.isalnum() or character in "-$._\\"


def token_offset(text: str, index: int) -> int:
    """Where a token starts, or else where the last one ends. What follows it is not read."""
    spans = token_spans(text, index + 1)
    return spans[index][0] if index < len(spans) else spans[-1][1] if spans else 0


def spell(tokens: list[str]) -> str:
    """Tokens as text, spaced much as LLVM does."""
    parts: list[str] = []
    previous = "("
    for token in tokens:
        tight = token in _NO_SPACE_BEFORE or previous in _NO_SPACE_AFTER
        if token == "(":
            tight = tight or previous[0] == "!" or previous == "addrspace" or len(parts) == 1
        parts.append(token if tight else " " + token)
        previous = token
    return "".join(parts)


class Cursor:
    __slots__ = ("tokens", "at", "depth")

    def __init__(self, text: str) -> None:
        self.tokens = tokenize(text)
        # Enough of them that looking ahead needs no bounds check.
        self.tokens += (END, END, END)
        self.at = 0
        self.depth = 0

    def take(self) -> str:
        token = self.tokens[self.at]
        if token == END:
            raise self.expected("more")
        self.at += 1
        return token

    def accept(self, token: str) -> bool:
        if self.tokens[self.at] == token:
            self.at += 1
            return True
        return False

    def expect(self, token: str) -> None:
        if self.tokens[self.at] != token:
            raise self.expected(f"'{token}'")
        self.at += 1

    def expect_end(self) -> None:
        if self.tokens[self.at] != END:
            raise Fault(f"unexpected '{self.tokens[self.at][:40]}'", self.at)

    def expected(self, what: str) -> Fault:
        token = self.tokens[self.at]
        found = "nothing follows" if token == END else f"found '{token[:40]}'"
        return Fault(f"expected {what}, but {found}", self.at)

    def number(self) -> int:
        token = self.tokens[self.at]
        if not (token.isascii() and token.isdigit() and len(token) <= 20):
            if pattern(r"u0x[0-9a-fA-F]{1,16}").fullmatch(token):
                return int(self.take()[3:], 16)
            raise self.expected("a number")
        self.at += 1
        return int(token)

    def string(self) -> str:
        token = self.tokens[self.at]
        if len(token) < 2 or token[0] != '"' or token[-1] != '"':
            raise self.expected("a string")
        self.at += 1
        return token

    def items_follow(self, closer: str, first: bool) -> bool:
        """Step to the next item of a comma-separated list; at its end, take `closer`."""
        if self.accept(closer):
            return False
        if not first and not self.accept(","):
            raise self.expected(f"',' or '{closer}'")
        return True

    def descend(self, levels: int = 1) -> None:
        """Enter a nested type or constant; leave by decrementing `depth`."""
        self.depth += levels
        if self.depth > MAX_NESTING:
            raise Fault(TOO_DEEP, self.at)

    def skip_brackets(self) -> None:
        """Skip from an opening bracket past the one that closes it."""
        if self.tokens[self.at] not in CLOSERS:
            raise self.expected("'('")
        waiting = [CLOSERS[self.take()]]
        while waiting:
            token = self.tokens[self.at]
            if token in CLOSERS:
                waiting.append(CLOSERS[token])
            elif token == waiting[-1]:
                waiting.pop()
            elif token in ' )]}>"':
                raise self.expected(f"'{waiting[-1]}'")
            self.at += 1

    def text_since(self, start: int) -> str:
        return self.tokens[start] if self.at == start + 1 else spell(self.tokens[start : self.at])
