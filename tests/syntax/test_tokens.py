"""The scanner is written by hand for speed. A regular expression says the same in fewer words."""

import random
import re

from lanewise.syntax.scan.source import Source
from lanewise.syntax.scan.tokens import token_spans, tokenize

TOKEN = re.compile(
    r'\s*+(<[0-9]{1,9}+ x \w++>|[%@!$c]?"[^"]*+":?|[%@!#^][-\w$.\\]++|(?<![-\w$.])[-\w$.]++:'
    r"|\$[-\w$.\\]++|[a-zA-Z_]\w*+|[0-9]++(?=x\b)|[-+]?\w[\w.]*+(?:[-+][0-9]++)?|\.\.\.|;[^\r\n]*+|\S)",
    re.ASCII,
)
PIECES = [*'"";:<>%@!#^$-+.\\,()=*_xce04é \t\n\r', " x ", "i32", "<4 x ", "...", "1.5e", "label"]


def texts():
    chance = random.Random(0)
    return ["".join(chance.choices(PIECES, k=chance.randint(1, 12))) for _ in range(30_000)]


def test_tokens():
    for text in texts():
        expected = [each.span(1) for each in TOKEN.finditer(text.rstrip()) if each[1][0] != ";"]
        assert token_spans(text) == expected, text
        assert tokenize(text) == [text[start:end] for start, end in expected]


def test_searching_in_code():
    hidden = re.compile(r'"[^"]*+"?|;[^\r\n]*+')
    for text in texts():
        expected = hidden.sub(lambda found: " " * len(found[0]), text).find("@")
        assert Source(text, "").find_in_code("@", 0, len(text)) == expected, text
