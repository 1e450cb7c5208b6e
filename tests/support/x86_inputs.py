"""Seeded register contents that reach the corners of x86 instructions."""

import functools
import math
import random
import struct

REGISTER = 64
_POOL = 500
_FORMATS = {32: ("<f", 23), 64: ("<d", 52)}


@functools.cache
def registers(lane):
    """Some hundreds of 64-byte values with lanes of a type such as "i16" or "float"."""
    rng = random.Random(lane)
    if lane in ("float", "double"):
        bits = 32 if lane == "float" else 64
        makers = _float_makers(rng, bits)
    else:
        bits = 16 if lane == "bfloat" else max(8, int(lane[1:]))
        makers = _integer_makers(rng, bits)
    count, made = 8 * REGISTER // bits, [bytes(REGISTER), b"\xff" * REGISTER] * 4
    while len(made) < _POOL:
        chosen = rng.sample(makers, rng.choice((1, 1, 2, 3)))
        lanes = [rng.choice(chosen)() % (1 << bits) for _ in range(count)]
        if rng.random() < 0.15:
            lanes = rng.choices(lanes[:3], k=count)
        if rng.random() < 0.1:
            # A shift count fills the low 64 bits.
            lanes[: 64 // bits] = [rng.randrange(rng.choice((18, 70)))] + [0] * (64 // bits - 1)
        made.append(b"".join(each.to_bytes(bits // 8, "little") for each in lanes))
    return made


def _integer_makers(rng, bits):
    return [
        lambda: rng.getrandbits(bits),
        lambda: rng.getrandbits(rng.randint(1, bits)),
        lambda: rng.choice((1, -1)) * (1 << rng.randrange(bits)) + rng.randint(-1, 1),
        lambda: rng.choice((0, -1, 1 << bits - 1, (1 << bits - 1) - 1)),
        lambda: rng.choice((1 << bits - 1, 0x8000_8000)),
        lambda: rng.randrange(bits + 3),
        lambda: rng.randint(-18, 18),
        lambda: rng.choice(b"aaaaaaabbbc"),
        lambda: rng.getrandbits(bits) * (rng.random() < 0.1),
    ]


def _float_makers(rng, bits):
    code, fraction = _FORMATS[bits]
    sign, least = 1 << bits - 1, 1 << fraction
    infinity = sign - least

    def encode(value):
        return int.from_bytes(struct.pack(code, value), "little")

    def signed(make):
        return lambda: make() ^ rng.choice((0, sign))

    special = (
        0,
        0,
        1,
        least - 1,
        least,
        infinity - 1,
        infinity,
        infinity,
        infinity + 1,
        infinity + least // 2,
    )
    # Where integers and halves end, and where floats stop having fractions.
    powers = (-126, -25, -24, -14, -1, 0, 15, 16, 23, 24, 31, 31, 32, 32, 52, 63, 63, 64, 64)
    borders = [*(2.0**each for each in powers), 65504.0, 65520.0, 2.0**31 - 0.5, 2.0**32 - 0.5, 1.5]
    magnitudes = [
        lambda: rng.getrandbits(bits),
        lambda: rng.choice(special),
        lambda: rng.choice((*special, sign - 1, encode(1.0))),
        lambda: rng.getrandbits(rng.randint(1, fraction + 2)),
        lambda: encode(rng.choice(borders)) + rng.randint(-2, 2),
        lambda: encode(rng.randrange(24) / 4),
        lambda: encode(math.ldexp(rng.random(), rng.randint(-28, 34))),
        lambda: encode(rng.uniform(0, 2.4 * (infinity >> fraction + 1))),
        lambda: encode(rng.uniform(0, 4)),
        # Halfway between two shorter floats.
        lambda: (encode(rng.uniform(0, 4)) >> 12 | 1) << rng.choice((12, 12, 15, 28)),
    ]
    return [signed(each) for each in magnitudes]
