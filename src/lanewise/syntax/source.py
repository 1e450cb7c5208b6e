"""The input text: positions in it, and searches that see only code, not strings or comments."""

from __future__ import annotations

import re

from ..ir.errors import InputError
from .tokens import token_spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .tokens import Fault

# Repeats are bounded so that the regex engine's memory is; `Source.skip` continues them.
_CODE = re.compile(r'(?:[^";]++|"[^"]*+"|;[^\r\n]*+(?=[\r\n])){0,500}')
_NAME_MARKS = "-$._%@!#^\\"


class Source:
    __slots__ = ("original", "text", "path", "_last_line")

    def __init__(self, text: str, path: str) -> None:
        self.original = self.text = text
        """`text` has blanks in place of `/* */` comments, so that nothing else need know of them."""
        self.path = path
        self._last_line = (0, 1)
        if "/*" in text:
            self.text = re.sub(r'(?s)"[^"]*+"|;[^\r\n]*+|(/\*(?:.*?\*/|()))', self._blank, text)

    def _blank(self, match: re.Match[str]) -> str:
        if match[2] is not None:
            raise self.error(match.start(), "this comment is never closed")
        return re.sub(r"[^\r\n]", " ", match[0]) if match[1] else match[0]

    def skip(self, pattern: re.Pattern[str], at: int, end: int) -> int:
        """Where `pattern` stops making progress when matched again and again."""
        while (match := pattern.match(self.text, at, end)) and match.end() > at:
            at = match.end()
        return at

    def find_word(self, word: str, start: int, end: int) -> int:
        """The first place where `word` stands as a whole token in code, or -1. `start` must be in code."""
        text, in_code = self.text, start
        at = text.find(word, start, end)
        while at >= 0:
            before, after = text[at - 1 : at] or " ", text[at + len(word) : at + len(word) + 1] or " "
            if not (_continues_name(before) or _continues_name(after) or after == ":"):
                in_code = self.skip(_CODE, in_code, at)
                if in_code == at:
                    return at
                at = max(at, text.find('"' if text[in_code] == '"' else "\n", at) % (len(text) + 1))
            at = text.find(word, at + 1, end)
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
        spans = token_spans(self.text[start:end])
        offset = spans[fault.index][0] if fault.index < len(spans) else spans[-1][1] if spans else 0
        return self.error(start + offset, fault.message)


def _continues_name(character: str) -> bool:
    return character.isalnum() or character in _NAME_MARKS
