"""Seeded loads and stores that overlap, through pointers of every kind that an analysis may tell apart.

A program is `void @f<seed>(ptr memory, ptr noalias other, i64 shift)`. Both buffers have `BYTES` bytes.
"""

import random

from support import jit

BYTES = 256
GLOBALS = f"""@one = internal global [{BYTES} x i8] zeroinitializer
@two = internal global [{BYTES} x i8] zeroinitializer
@same = internal alias i8, ptr @one
define ptr @identity(ptr %p) {{
  ret ptr %p
}}
"""
_OBJECTS = ("%private", "%escaped", "@one", "@two")
# Each list leads to the same bytes.
_POINTERS = (
    ("%memory", "%memory.shifted", "%memory.hidden"),
    ("%other", "%other.shifted", "%other.chosen"),
    ("%private", "%private.shifted"),
    ("%escaped", "%escaped.hidden", "%escaped.loaded"),
    ("@one", "@same", "getelementptr (i8, ptr @one, i32 3)"),
    ("@two",),
)
_START = f"""%private = alloca [{BYTES} x i8]
  %escaped = alloca [{BYTES} x i8]
  %slot = alloca ptr
  store ptr %escaped, ptr %slot
  %memory.shifted = getelementptr i8, ptr %memory, i64 %shift
  %other.shifted = getelementptr i8, ptr %other, i64 %shift
  %private.shifted = getelementptr i8, ptr %private, i64 %shift
  %is_zero = icmp eq i64 %shift, 0
  %other.chosen = select i1 %is_zero, ptr %other, ptr %memory
  %memory.hidden = call ptr @identity(ptr %memory)
  %escaped.hidden = call ptr @identity(ptr %escaped)
  %escaped.loaded = load ptr, ptr %slot"""


def program(seed, steps=24):
    chance, lines, pool = random.Random(seed), [_START], {}
    lines += [
        f"call void @llvm.memcpy.p0.p0.i64(ptr {each}, ptr %memory, i64 {BYTES}, i1 0)" for each in _OBJECTS
    ]
    pointers = [each for listed in chance.sample(_POINTERS, 2) for each in listed]
    count = chance.choice((2, 4, 5))
    types = [f"<{count} x i{bits}>" for bits in chance.sample((8, 16, 32), 2)] + ["i32"]
    for at in range(steps):
        type, offset = chance.choice(types), chance.choice((0, 0, 0, 1, 4, 4, 8, 16, 20))
        lines.append(f"%p{at} = getelementptr i8, ptr {chance.choice(pointers)}, i32 {offset}")
        if type in pool and chance.random() < 0.5:
            a, b = chance.choices(pool[type], k=2)
            lines.append(f"%v{at} = {chance.choice(('add', 'mul'))} {type} {a}, {b}")
            lines.append(f"store {type} %v{at}, ptr %p{at}, align 1")
        else:
            lines.append(f"%v{at} = load {type}, ptr %p{at}, align 1")
        pool.setdefault(type, []).append(f"%v{at}")
    for at, each in enumerate(_OBJECTS):
        lines.append(f"%end{at} = getelementptr i8, ptr %memory, i32 {64 + 48 * at}")
        lines.append(f"call void @llvm.memcpy.p0.p0.i64(ptr %end{at}, ptr {each}, i64 48, i1 0)")
    body = "\n  ".join([*lines, "ret void"])
    return f"define void @f{seed}(ptr %memory, ptr noalias %other, i64 %shift) {{\n  {body}\n}}\n"


def module(seeds):
    declaration = "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"
    return GLOBALS + declaration + "".join(map(program, seeds))


def outcomes(text, seeds):
    buffers = [jit.Buffer(random.Random(at).randbytes(BYTES)) for at in range(2)]
    return jit.run(text, [(f"f{seed}", *buffers, shift) for seed in seeds for shift in (0, 1, 4)])
