"""The folders of SIMD routines that simd.py measures, and the inputs that the routines are given."""

import base64
import csv
import lzma
import random
from dataclasses import dataclass
from functools import cache
from math import cos, sin
from pathlib import Path

SIZE, SLACK = 1 << 16, 4096
"""A routine is told of SIZE bytes, may read SLACK more, and may write 8 SIZE + SLACK."""


@dataclass(frozen=True)
class Routine:
    folder: Path
    name: str
    kind: str
    input: str
    isa: str
    has_simde: bool

    def module(self, variant):
        return lzma.decompress((self.folder / f"{self.name}.{variant}.ll.xz").read_bytes()).decode()


def routines_in(folder):
    with (folder / "INDEX.tsv").open() as index:
        return [
            Routine(folder, row["name"], row["kind"], row["input"], row["isa"], row.get("simde") != "no")
            for row in csv.DictReader(index, delimiter="\t")
        ]


def _text(source):
    """Words in lines of about 70 bytes, with a quotation mark about every 600."""
    letters, weights = "etaoinshrdlcumwfgypbvk", [7, 5, 4, 4, 4, 4, 3, 3, 3, 2, 3, *[1] * 11]
    words = ["".join(source.choices(letters, weights, k=source.randint(2, 8))) for _ in range(2000)]
    gaps = source.choices([" ", "\n", '" '], [90, 9, 1], k=SIZE // 2)
    return "".join(source.choice(words) + gap for gap in gaps).encode()


def _utf8(source):
    """Short runs of characters of one, two or three bytes."""
    scripts = source.choices(
        [range(0x20, 0x7F), range(0x80, 0x800), range(0x800, 0xD800)], [2, 1, 1], k=SIZE // 4
    )
    return "".join(
        chr(code) for codes in scripts for code in source.choices(codes, k=source.randint(1, 8))
    ).encode()


def _image(source):
    """Gentle waves with a little noise, 256 pixels wide."""
    return bytes(
        int(128 + 70 * sin(x / 37) * cos(y / 29) + 30 * sin((x + y) / 53)) + source.randint(-2, 2)
        for y in range((SIZE + SLACK) // 256)
        for x in range(256)
    )


_INPUTS = {
    "random": lambda source: source.randbytes(SIZE + SLACK),
    "base64": lambda source: base64.b64encode(source.randbytes(SIZE + SLACK)),
    "text": _text,
    "utf8": _utf8,
    "image": _image,
}


@cache
def input_of(kind):
    """Distributed as in the corpus's run.py, though the bytes are others."""
    return _INPUTS[kind](random.Random(0))[: SIZE + SLACK]
