"""The input text: positions in it, and searches that see only code, not strings or comments."""

from __future__ import annotations

from ...ir.errors import InputError
from ...patterns import pattern
from .characters import after_spaces, after_trivia, code_at, end_of_line, is_digit
from .tokens import continues_name, token_offset

TYPE_CHECKING = False
if TYPE_CHECKING:
    from re import Match
    from typing import Final

    from .tokens import Fault

_SIGILS: Final = "%@!#^"


def find_vector(text: str, start: int, end: int) -> int:
    """The first `<` that may start a vector type: a count, `vscale` or a comment follows it. -1 if none."""
    while (start := text.find("<", start, end)) >= 0:
        code = code_at(text, after_spaces(text, start + 1, end), end)
        if is_digit(code) or code in (ord(";"), ord("u"), ord("v")):
            break
        start += 1
    return start


class Source:
    __slots__ = ("original", "text", "path", "_last_line", "_orders_uses", "end_of_code")

    def __init__(self, text: str, path: str) -> None:
        self.original = self.text = text
        """`text` has blanks in place of `/* */` comments and null characters, as LLVM reads them."""
        self.path = path
        self.end_of_code = len(text)
        """No function ends after this."""
        self._last_line = (0, 1)
        self._orders_uses: bool | None = None
        if "\0" in text or ("/" in text and self._has_block_comment()):
            self.text = pattern(r'(?s)"[^"]*+"|;[^\r\n]*+|(\0++|/\*(?:.*?\*/|()))').sub(self._blank, text)

    @property
    def orders_uses(self) -> bool:
        """False only if no function has a `uselistorder`."""
        if self._orders_uses is None:
            self._orders_uses = self.text.find("uselistorder", 0, self.end_of_code) >= 0
        return self._orders_uses

    def _has_block_comment(self) -> bool:
        """Slashes are rare, and a search for one character is many times faster than one for two."""
        at = self.text.find("/")
        while at >= 0 and not self.text.startswith("/*", at):
            at = self.text.find("/", at + 1)
        return at >= 0

    def _blank(self, match: Match[str]) -> str:
        if match[2] is not None:
            raise self.error(match.start(), "this comment is never closed")
        return pattern(r"[^\r\n]").sub(" ", match[0]) if match[1] else match[0]

    def after_trivia(self, at: int, end: int) -> int:
        """Past any spaces and comments."""
        return after_trivia(self.text, at, end)

    def code_before(self, known: int, at: int) -> int:
        """`at` if it is in code, and else where its string or comment starts. `known` must be in code."""
        text = self.text
        line = text.rfind("\n", known, at) + 1
        if line and self._closes_its_strings(known, line):
            known = line
        quote = -1
        while True:
            if quote < known:
                quote = text.find('"', known, at)
                quote = at if quote < 0 else quote
            comment = text.find(";", known, quote)
            start = quote if comment < 0 else comment
            if start == at:
                return at
            known = end_of_line(text, start, at) if comment >= 0 else text.find('"', start + 1, at) + 1
            if not known or (comment >= 0 and known == at):
                return start

    def _closes_its_strings(self, start: int, end: int) -> bool:
        """A string that is still open leaves a quote over, unless a comment holds another."""
        text = self.text
        if text.find('"', start, end) < 0:
            return True
        comment = text.find(";", start, end)
        while comment >= 0 and (quote := text.find('"', comment, end)) >= 0:
            line = text.rfind("\n", comment, quote)
            if line < 0:
                return False
            comment = text.find(";", line, end)
        return text.count('"', start, end) % 2 == 0

    def after_string_or_comment(self, start: int) -> int:
        """-1 if it is a string that is never closed."""
        if self.text[start] == '"':
            return self.text.find('"', start + 1) + 1 or -1
        return end_of_line(self.text, start, len(self.text))

    def find_in_code(self, wanted: str, start: int, end: int) -> int:
        """The first place where `wanted` stands outside strings and comments, or -1."""
        while start >= 0 and (at := self.text.find(wanted, start, end)) >= 0:
            start = self.code_before(start, at)
            if start == at:
                return at
            start = self.after_string_or_comment(start)
        return -1

    def spells_vector(self, start: int, end: int) -> bool:
        """Whether a vector type may start outside strings and comments. `start` must be in code."""
        while start >= 0 and (at := find_vector(self.text, start, end)) >= 0:
            start = self.code_before(start, at)
            if start == at:
                return True
            start = self.after_string_or_comment(start)
        return False

    def find_word(self, word: str, start: int, end: int) -> int:
        """Like `find_in_code`, for a whole token, or two with a space between. `start` must be in code."""
        text, known = self.text, start
        first, _, second = word.partition(" ")
        while start >= 0 and (at := text.find(first, start, end)) >= 0:
            start = at + len(first)
            if second:
                following = self.after_trivia(start, end)
                if not text.startswith(second, following, end):
                    # A long comment is passed once, however often it holds the first token.
                    start = following
                    continue
                start = following + len(second)
            before, after = text[at - 1] if at else " ", text[start : start + 1] or " "
            starts_late = word[0] not in _SIGILS and (continues_name(before) or before in _SIGILS)
            ends_early = word[-1].isalnum() and (continues_name(after) or after == ":")
            if not (starts_late or ends_early):
                known = self.code_before(known, at)
                if known == at:
                    return at
                start = known = self.after_string_or_comment(known)
        return -1

    def line_number(self, offset: int) -> int:
        """Counted from the last answer, so that asking in order takes linear time in all."""
        last, line = self._last_line
        line += self.text.count("\n", last, offset) - self.text.count("\n", offset, last)
        self._last_line = (offset, line)
        return line

    def error(self, offset: int, message: str) -> InputError:
        start = self.text.rfind("\n", 0, offset) + 1
        end = self.text.find("\n", offset) % (len(self.text) + 1)
        line = self.original[start:end].rstrip("\r")
        return InputError(message, self.path, self.line_number(offset), offset - start + 1, line)

    def fault_error(self, fault: Fault, start: int, end: int) -> InputError:
        """The error for a fault in the tokens of `text[start:end]`."""
        return self.error(start + token_offset(self.text[start:end], fault.index), fault.message)
