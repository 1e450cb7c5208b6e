"""xxHash, as clang vectorised it for AVX2, gives the same hashes after `lower`."""

import random

import pytest

import lanewise
from support import jit, tools

DATA = random.Random(0).randbytes(9000)
# Both sides of each length at which an algorithm changes method, fills a stripe or ends a block.
LENGTHS = (*range(70), 96, 97, 127, 128, 129, 239, 240, 241, 255, 256, 257, 511, 513, 1023, 1024, 1025)
LENGTHS += (2047, 2048, 2049, 2240, 4096, 4097, 9000)
SEEDS = (0, 1, 0x9E3779B185EBCA8D)

# Hash: its result type, its seed type, the prefix of its state's functions, and its seeded reset.
STREAMS = {
    "XXH32": ("i32", "i32", "XXH32", "reset"),
    "XXH64": ("i64", "i64", "XXH64", "reset"),
    "XXH3_64bits": ("i64", "i64", "XXH3", "reset_withSeed"),
    "XXH3_128bits": ("{ i64, i64 }", "i64", "XXH3", "reset_withSeed"),
}
ONE_SHOT = {name: f"{name}_withSeed" if name.startswith("XXH3_") else name for name in STREAMS}


def streaming_driver(name):
    """A function that hashes its data in pieces."""
    result, seed, state, reset = STREAMS[name]
    return f"""
define {result} @stream_{name}(ptr %data, i64 %length, {seed} %seed, i64 %piece) {{
entry:
  %state = call ptr @{state}_createState()
  %reset = call i32 @{name}_{reset}(ptr %state, {seed} %seed)
  br label %feed
feed:
  %done = phi i64 [ 0, %entry ], [ %next, %feed ]
  %left = sub i64 %length, %done
  %last = icmp ule i64 %left, %piece
  %size = select i1 %last, i64 %left, i64 %piece
  %from = getelementptr i8, ptr %data, i64 %done
  %fed = call i32 @{name}_update(ptr %state, ptr %from, i64 %size)
  %next = add i64 %done, %size
  br i1 %last, label %digest, label %feed
digest:
  %hash = call {result} @{name}_digest(ptr %state)
  %freed = call i32 @{state}_freeState(ptr %state)
  ret {result} %hash
}}
"""


def calls():
    """Each call, under the key (function, length, seed, piece)."""
    for length in LENGTHS:
        data = jit.Buffer(DATA[:length])
        for name in ("XXH3_64bits", "XXH3_128bits"):
            yield (name, length, None, None), (name, data, length)
            secret = jit.Buffer(DATA[-200:])
            yield (
                (f"{name}_withSecret", length, None, None),
                (f"{name}_withSecret", data, length, secret, 200),
            )
        for name, whole in ONE_SHOT.items():
            for seed in SEEDS:
                yield (whole, length, seed, None), (whole, data, length, seed)
                for piece in (7, 300, 5000):
                    yield (name, length, seed, piece), (f"stream_{name}", data, length, seed, piece)


def hashes(text):
    keys, made = zip(*calls(), strict=True)
    results = jit.run(text + "".join(map(streaming_driver, STREAMS)), made)
    return {key: result.value for key, result in zip(keys, results, strict=True)}


@pytest.fixture(scope="module")
def original():
    return tools.real_module("xxhash_avx2.c22")


@pytest.fixture(scope="module")
def lowered(original):
    module = lanewise.parse(original)
    lanewise.lower(module)
    text = str(module)
    assert text.count(" x i64>") < original.count(" x i64>") / 2
    return hashes(text)


def test_every_hash_is_unchanged(original, lowered):
    assert [key for key, value in hashes(original).items() if lowered[key] != value] == []


def test_streaming_agrees_with_one_shot(lowered):
    streamed = [key for key in lowered if key[3]]
    assert streamed
    assert [key for key in streamed if lowered[key] != lowered[ONE_SHOT[key[0]], *key[1:3], None]] == []


def test_published_hashes_of_the_empty_input(lowered):
    assert lowered["XXH32", 0, 0, None] == 0x02CC5D05
    assert lowered["XXH64", 0, 0, None] == 0xEF46DB3751D8E999
    assert lowered["XXH3_64bits", 0, None, None] == 0x2D06800538D394C2
    assert lowered["XXH3_128bits", 0, None, None] == (0x6001C324468D497F, 0x99AA06D3014798D8)
