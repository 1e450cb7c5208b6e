"""The data and the masks that generated programs run on."""

import math
import random
import struct
from functools import cache

from support.programs.builder import ARENA_BYTES, INPUT_BYTES, MASK_BYTES

MASK_KINDS = ("all on", "all off", "half", "sparse", "dense", "short streaks", "long streaks", "phases")


@cache
def inputs(seed):
    """For each kind of mask: the input, the mask bytes and the arena."""
    source = random.Random(seed)
    return [(_data(source), _masks(source, kind), source.randbytes(ARENA_BYTES)) for kind in MASK_KINDS]


def _data(source):
    """Random bytes mixed with the values at which arithmetic goes wrong."""
    data = bytearray()
    while len(data) < INPUT_BYTES:
        size = source.choice((1, 2, 4, 8))
        sign = 1 << (8 * size - 1)
        kind = source.random()
        for _ in range(8 // size):
            if kind < 0.55:
                data += source.randbytes(size)
            elif kind < 0.8 or size == 1:
                data += source.choice((0, 1, 2, 7, sign, sign - 1, 2 * sign - 1)).to_bytes(size, "little")
            else:
                value = source.choice((0.0, -0.0, math.inf, math.nan, *[source.uniform(-200, 200)] * 6))
                data += struct.pack({2: "<e", 4: "<f", 8: "<d"}[size], value)
    return bytes(data)


def _masks(source, kind):
    """A byte is 0 or 255 where lanes must agree, so that they do when a lane is one bit, too."""
    masks = bytearray()
    while len(masks) < MASK_BYTES:
        if kind in ("all on", "all off"):
            masks += bytes([255 * (kind == "all on")]) * MASK_BYTES
        elif kind.endswith("streaks"):
            longest = 24 if kind == "short streaks" else 400
            masks += b"\xff" * source.randint(1, longest) + bytes(source.randint(1, longest))
        else:
            share = {"half": 0.5, "sparse": 0.1, "dense": 0.9}.get(kind, source.choice((0, 0.5, 1)))
            for _ in range(source.randint(8, 200)):
                on = source.random() < share
                masks.append(source.randrange(129, 256, 2) if on and share == 0.5 else 255 * on)
    return bytes(masks[:MASK_BYTES])
