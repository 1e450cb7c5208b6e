"""Tokens, and a cursor over them."""

from __future__ import annotations

from ...ir.errors import MAX_NESTING
from ...patterns import pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

HOLE: Final = "\0"
"""Stands for a local's name in a skeleton: the text that all instructions of one shape share."""
END: Final = " "
"""The token after the last one."""

NAME: Final = r'(?:[-\w$.\\]++|"[^"]*+")'
TRIVIA: Final = r"\s*+(?:;[^\r\n]*+\s*+)*"
# A plain vector type is one token. A label, or a field of a metadata node, includes its colon; it is
# looked for only where a run of its characters starts, or a long run would be read again and again.
_TOKEN: Final = pattern(
    r"\s*+([,()*=]|[a-z]\w*+(?=[ ,])|[0-9]++(?=[,>])"
    r'|<[0-9]{1,9}+ x \w++>|[%@!$c]?"[^"]*+":?|[%@!#^][-\w$.\\]++|(?<![-\w$.])[-\w$.]++:'
    r"|\$[-\w$.\\]++|[a-zA-Z_]\w*+|[0-9]++(?=x\b)|[-+]?\w[\w.]*+(?:[-+][0-9]++)?|\.\.\.|;[^\r\n]*+|\S)"
)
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


def tokenize(text: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(text.rstrip())
    return [token for token in tokens if token[0] != ";"] if ";" in text else tokens


def token_spans(text: str) -> list[tuple[int, int]]:
    """Where each token of `tokenize(text)` starts and ends."""
    return [match.span(1) for match in _TOKEN.finditer(text.rstrip()) if text[match.start(1)] != ";"]


def continues_name(character: str) -> bool:
    return character.isalnum() or character in "-$._\\"


def token_offset(text: str, index: int) -> int:
    """Where a token starts, or else where the last one ends. What follows it is not read."""
    end = 0
    for match in _TOKEN.finditer(text.rstrip()):
        if text[match.start(1)] != ";":
            if not index:
                return match.start(1)
            index, end = index - 1, match.end()
    return end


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
