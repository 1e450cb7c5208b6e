"""Seeded chains of operations on narrow lanes, of which some are poison or undef.

A program is `void @f<seed>(ptr input, ptr output)`. It stores whole vectors, and says which of their bytes
are defined. Poison comes from constants and from the stack, where an optimiser can see it and spread it.
"""

import random
from typing import NamedTuple

INPUT_BYTES = 128
X86 = 'target datalayout = "e-i64:64-n8:16:32:64-S128"\ntarget triple = "x86_64-unknown-linux-gnu"\n'
_BINARY = "add add sub sub and or xor".split()
_CALLED = "umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat".split()
_PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()
_REDUCTIONS = "add and or xor umin umax smin smax".split()
_NEON = [sign + name for sign in "su" for name in ("abd", "hadd", "rhadd", "qadd", "qsub")]


class Vector(NamedTuple):
    name: str
    lane: int
    defined: tuple[bool, ...]

    @property
    def count(self):
        return len(self.defined)

    @property
    def type(self):
        return f"<{self.count} x i{self.lane}>"

    @property
    def suffix(self):
        return f"v{self.count}i{self.lane}"

    def __str__(self):
        return f"{self.type} {self.name}"


def _both(*vectors):
    return [all(each) for each in zip(*[vector.defined for vector in vectors], strict=True)]


def _grouped(defined, size):
    return [all(defined[at : at + size]) for at in range(0, len(defined), size)]


def inputs(count):
    """Mostly bytes at which a carry, a sign or a saturation changes."""
    chance, edges = random.Random(count), (0, 0, 1, 127, 128, 254, 255, 255)
    found = [bytes([each]) * INPUT_BYTES for each in (0, 255, 128)]
    while len(found) < count:
        share = chance.choice((0.1, 0.5, 0.9))
        picks = [chance.choice(edges) if chance.random() < share else chance.randrange(256) for _ in found[0]]
        found.append(bytes(picks))
    return found


class Program:
    """`targets` may hold "x86" and "neon", for their intrinsics."""

    def __init__(self, seed, steps=14, targets=("x86",)):
        self.name, self.random, self.targets = f"f{seed}", random.Random(seed), targets
        self.lines, self.frame, self.pool, self.block = [], [], [], "entry"
        self.defined = []
        """For each byte of the output."""
        lane = self.random.choice((8, 8, 16))
        count = self.random.choice((128 // lane, 128 // lane, 64 // lane, 256 // lane, 2, 3, 4, 6, 12))
        for _ in range(2):
            self.pool.append(self._load(lane, count))
        self._steps(steps, False)
        for vector in self.pool[-2:]:
            self._observe(vector)
        body = "\n  ".join(["entry:", *self.frame, *self.lines, "ret void"])
        self.text = f"define void @{self.name}(ptr %in, ptr %out) {{\n{body}\n}}\n"

    def visible(self, output):
        return bytes([byte * is_defined for byte, is_defined in zip(output, self.defined, strict=True)])

    def _scalar(self, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return name

    def _new(self, text, lane, defined):
        return Vector(self._scalar(text), lane, tuple(defined))

    def _steps(self, count, in_loop):
        steps = [self._binary] * 4 + [self._by_constant] * 4 + [self._called] * 3 + [self._masked] * 3
        steps += [self._shuffle] * 2 + [self._cast] * 2 + [self._target] * 3
        steps += [self._padded, self._through_memory, self._one_lane, self._reduce, self._freeze]
        steps += [self._loop, self._branch] * (not in_loop)
        for _ in range(count):
            a = self.random.choice(self.pool[-3:] if self.random.random() < 0.85 else self.pool)
            made = self.random.choice(steps)(a)
            self.pool += [made] if made and any(made.defined) else []
            if made and self.random.random() < 0.1:
                self._observe(made)

    def _store(self, value, defined):
        place = self._scalar(f"getelementptr i8, ptr %out, i32 {len(self.defined)}")
        self.lines.append(f"store {value}, ptr {place}, align 1")
        self.defined += defined

    def _observe(self, vector):
        self._store(vector, [each for each in vector.defined for _ in range(vector.lane // 8)])

    def _load(self, lane, count):
        offset = self.random.randrange(INPUT_BYTES - lane * count // 8 + 1)
        place = self._scalar(f"getelementptr i8, ptr %in, i32 {offset}")
        mark = self.random.choice(("", ", !noundef !{}"))
        return self._new(f"load <{count} x i{lane}>, ptr {place}, align 1{mark}", lane, [True] * count)

    def _number(self, lane):
        half = 1 << lane - 1
        listed = (0, 1, -1, 2, 3, 15, -16, 100, -100, 127, half - 1, -half, half // 2)
        return self.random.choice((*listed, self.random.randrange(-half, half)))

    def _constant(self, like, number=None):
        varies = number is None and self.random.random() < 0.3
        number = self._number(like.lane) if number is None else number
        lanes = [self._number(like.lane) if varies else number for _ in like.defined]
        if self.random.random() < 0.15:
            lanes[self.random.randrange(like.count)] = self.random.choice(("poison", "undef"))
        text = ", ".join(f"i{like.lane} {each}" for each in lanes)
        return Vector(f"<{text}>", like.lane, tuple(isinstance(each, int) for each in lanes))

    def _like(self, a):
        alike = [each for each in self.pool if each.type == a.type and each is not a]
        if self.random.random() < 0.3:
            return self._constant(a)
        return self.random.choice(alike[-4:]) if alike else self._load(a.lane, a.count)

    def _pair(self, a):
        return self.random.sample([a, self._like(a)], 2)

    def _binary(self, a):
        a, b = self._pair(a)
        return self._new(f"{self.random.choice(_BINARY)} {a}, {b.name}", a.lane, _both(a, b))

    def _by_constant(self, a):
        opcode = self.random.choice(("shl", "lshr", "lshr", "ashr", "ashr", "mul", "and"))
        b = self._constant(a, self.random.randrange(a.lane) if "sh" in opcode else self._number(a.lane))
        return self._new(f"{opcode} {a}, {b.name}", a.lane, _both(a, b))

    def _called(self, a):
        name = self.random.choice((*_CALLED, "abs", "ctpop", *["bswap"] * (a.lane > 8)))
        given = self._pair(a) if name in _CALLED else [a]
        arguments = ", ".join(map(str, given)) + ", i1 false" * (name == "abs")
        return self._new(f"call {a.type} @llvm.{name}.{a.suffix}({arguments})", a.lane, _both(*given))

    def _mask(self, a):
        a, b = self._pair(a)
        mask = self._new(f"icmp {self.random.choice(_PREDICATES)} {a}, {b.name}", 1, _both(a, b))
        if self.random.random() < 0.35:
            other = self._mask(self.random.choice([e for e in (a, b, *self.pool) if e.count == a.count]))
            forms = [f"{opcode} {mask}, {other.name}" for opcode in ("and", "or", "xor")]
            forms += [f"select {mask}, {other}, {mask.type} zeroinitializer"]
            forms += [f"select {mask}, {mask.type} splat (i1 true), {other}"]
            return self._new(self.random.choice(forms), 1, _both(mask, other))
        if self.random.random() < 0.15:
            return self._new(f"xor {mask}, splat (i1 true)", 1, mask.defined)
        return mask

    def _masked(self, a):
        mask = self._mask(self.random.choice([e for e in (a, a, *self.pool[-4:]) if e.count == a.count]))
        if self.random.random() < 0.5:
            a, b = self._pair(a)
            return self._new(f"select {mask}, {a}, {b}", a.lane, _both(mask, a, b))
        cast = self.random.choice(("sext", "sext", "zext"))
        return self._new(f"{cast} {mask} to {a.type}", a.lane, mask.defined)

    def _shuffled(self, a, b, picks):
        defined = [pick != "poison" and (a.defined + b.defined)[pick] for pick in picks]
        text = ", ".join(f"i32 {each}" for each in picks)
        return self._new(f"shufflevector {a}, {b}, <{len(picks)} x i32> <{text}>", a.lane, defined)

    def _shuffle(self, a):
        chance, size = self.random, a.count
        count = chance.choice((size, size, size, max(1, size // 2), min(2 * size, 256 // a.lane)))
        start = chance.randrange(2 * size)
        rule = chance.choice(
            (
                lambda at: start + at,
                lambda at: start - at,
                lambda at: at ^ start,
                lambda at: start,
                lambda at: start % 2 + 2 * at,
                lambda at: at // 2 + at % 2 * size,
                lambda at: at // (2 + start % 3),
                lambda at: chance.randrange(2 * size),
            )
        )
        return self._shuffled(a, self._like(a), [rule(at) % (2 * size) for at in range(count)])

    def _padded(self, a):
        padding = Vector(self.random.choice(("undef", "poison")), a.lane, (False,) * a.count)
        holes = [self.random.choice(("poison", a.count)) for _ in a.defined]
        return self._shuffled(
            a, padding, [e if self.random.random() < 0.2 else at for at, e in enumerate(holes)]
        )

    def _through_memory(self, a):
        """One lane stays unwritten, or is made poison."""
        room, hole = f"%room{len(self.frame)}", self.random.randrange(a.count)
        self.frame.append(f"{room} = alloca {a.type}")
        if self.random.random() < 0.5 and a.count > 1:
            self.lines.append(f"store {self._shuffled(a, a, range(a.count - 1))}, ptr {room}, align 1")
            hole = a.count - 1
        else:
            self.lines.append(f"store {a}, ptr {room}")
            place = self._scalar(f"getelementptr i{a.lane}, ptr {room}, i32 {hole}")
            self.lines.append(f"store i{a.lane} poison, ptr {place}")
        return self._new(
            f"load {a.type}, ptr {room}", a.lane, [e and at != hole for at, e in enumerate(a.defined)]
        )

    def _bitcast(self, a, lane):
        bytewise = [each for each in a.defined for _ in range(a.lane // 8)]
        defined = _grouped(bytewise, lane // 8)
        return self._new(f"bitcast {a} to <{len(defined)} x i{lane}>", lane, defined)

    def _cast(self, a):
        lane = self.random.choice([each for each in (8, 8, 16, 16, 32) if each != a.lane])
        if a.lane * a.count % lane == 0 and self.random.random() < 0.5:
            return self._bitcast(a, lane)
        cast = "trunc" if lane < a.lane else self.random.choice(("zext", "sext"))
        is_short = a.count * lane <= 512
        return self._new(f"{cast} {a} to <{a.count} x i{lane}>", lane, a.defined) if is_short else None

    def _one_lane(self, a):
        old, new, b = self.random.randrange(a.count), self.random.randrange(a.count), self._like(a)
        lane = self._scalar(f"extractelement {a}, i32 {old}")
        is_factor = self.random.random() < 0.4
        new = 0 if is_factor else new
        defined = [a.defined[old] if at == new else each for at, each in enumerate(b.defined)]
        made = self._new(f"insertelement {b}, i{a.lane} {lane}, i32 {new}", a.lane, defined)
        if is_factor:
            made = self._shuffled(made, made, [0] * a.count)
            return self._new(f"mul {b}, {made.name}", a.lane, _both(b, made))
        return made

    def _freeze(self, a):
        return self._new(f"freeze {a}", a.lane, a.defined)

    def _truth(self, a):
        """A test of a mask, and whether it is defined."""
        mask = self._mask(a)
        if self.random.random() < 0.3:
            name = f"llvm.vector.reduce.{self.random.choice(('and', 'or'))}.{mask.suffix}"
            return self._scalar(f"call i1 @{name}({mask})"), all(mask.defined)
        bits = self._scalar(f"bitcast {mask} to i{a.count}")
        test = f"icmp {self.random.choice(('eq', 'ne'))} i{a.count} {bits}, {self.random.choice((0, -1))}"
        return self._scalar(test), all(mask.defined)

    def _reduce(self, a):
        kind = self.random.randrange(4)
        if kind == 0:
            name = f"llvm.vector.reduce.{self.random.choice(_REDUCTIONS)}.{a.suffix}"
            bits, value, is_defined = a.lane, self._scalar(f"call i{a.lane} @{name}({a})"), all(a.defined)
        elif kind == 1:
            bits, (value, is_defined) = 1, self._truth(a)
        else:
            mask = self._mask(a)
            bits, value, is_defined = (
                a.count,
                self._scalar(f"bitcast {mask} to i{a.count}"),
                all(mask.defined),
            )
            value = self._scalar(f"call i{bits} @llvm.ctpop.i{bits}(i{bits} {value})") if kind == 2 else value
        value = self._scalar(f"zext i{bits} {value} to i64") if bits < 64 else value
        self._store(f"i64 {value}", [is_defined] * 8)

    def _target(self, a):
        if a.lane * a.count != 128 or not self.targets:
            return self._binary(a)
        a, b = self._pair(a)
        calls = self._x86(a, b) if self.random.choice(self.targets) == "x86" else self._neon(a, b)
        call, lane, defined = self.random.choice(calls)
        return self._new(f"call <{len(defined)} x i{lane}> @llvm.{call}", lane, defined)

    def _x86(self, a, b):
        both, packed = _both(a, b), a.defined + b.defined
        if a.lane == 32:
            return [(f"x86.{name}({a}, {b})", 16, packed) for name in ("sse41.packusdw", "sse2.packssdw.128")]
        pair = [f"i{a.lane} {self._number(a.lane)}" for _ in range(2)]
        factors, pairs = f"{a.type} <{', '.join(pair * (a.count // 2))}>", _grouped(a.defined, 2)
        if a.lane == 16:
            found = [(f"x86.sse2.pack{sign}swb.128({a}, {b})", 8, packed) for sign in "us"]
            found += [(f"x86.sse2.pmadd.wd({a}, {factors})", 32, pairs)]
            return [*found, (f"x86.sse2.pavg.w({a}, {b})", 16, both)]
        c = self._like(a)
        return [
            (f"x86.sse2.pavg.b({a}, {b})", 8, both),
            (f"x86.sse41.pblendvb({a}, {b}, {c})", 8, _both(a, b, c)),
            (f"x86.ssse3.pmadd.ub.sw.128({a}, {factors})", 16, pairs),
            (f"x86.ssse3.pshuf.b.128({a}, {b})", 8, [each and all(a.defined) for each in b.defined]),
        ]

    def _neon(self, a, b):
        wide, half = f"v{a.count // 2}i{2 * a.lane}", f"v{a.count}i{a.lane // 2}"
        found = [(f"{name}.{a.suffix}({a}, {b})", a.lane, _both(a, b)) for name in _NEON]
        if a.lane < 32:
            found += [(f"{s}addlp.{wide}.{a.suffix}({a})", 2 * a.lane, _grouped(a.defined, 2)) for s in "su"]
        if a.lane == 8:
            found += [(f"tbl1.v16i8({a}, {b})", 8, [each and all(a.defined) for each in b.defined])]
        else:
            count = self.random.randint(1, a.lane // 2)
            calls = [f"{name}.{half}({a})" for name in ("sqxtun", "sqxtn", "uqxtn")]
            shifts = "rshrn sqshrun sqrshrun sqshrn sqrshrn uqshrn uqrshrn".split()
            calls += [f"{name}.{half}({a}, i32 {count})" for name in shifts]
            found += [(call, a.lane // 2, a.defined) for call in calls]
        return [(f"aarch64.neon.{call}", lane, defined) for call, lane, defined in found]

    def _open(self, label, branch):
        self.lines += [branch, f"{label}:"]
        before, self.block = self.block, label
        return before

    def _loop(self, a):
        head = f"loop{len(self.lines)}"
        before = self._open(head, f"br label %{head}")
        at, phi = len(self.lines), self._new("", a.lane, a.defined)
        counter = self._scalar(f"phi i32 [0, %{before}], [%{head}.next, %{head}]")
        self.pool.append(phi)
        self._steps(4, True)
        fitting = [each for each in self.pool if each.type == a.type and _both(each, a) == [*a.defined]]
        self.lines[at] += f"phi {a.type} [{a.name}, %{before}], [{fitting[-1].name}, %{head}]"
        self.lines.append(f"%{head}.next = add i32 {counter}, 1")
        again = self._scalar(f"icmp ult i32 {counter}, 2")
        self._open(f"{head}.done", f"br i1 {again}, label %{head}, label %{head}.done")

    def _branch(self, a):
        truth, is_defined = self._truth(a)
        if not is_defined or self.random.random() < 0.3:
            a, b = self._pair(a)
            return self._new(f"select i1 {truth}, {a}, {b}", a.lane, [e and is_defined for e in _both(a, b)])
        then = f"then{len(self.lines)}"
        before = self._open(then, f"br i1 {truth}, label %{then}, label %{then}.done")
        b = self.random.choice((self._binary, self._by_constant, self._called))(a)
        self._open(f"{then}.done", f"br label %{then}.done")
        return self._new(f"phi {a.type} [{a.name}, %{before}], [{b.name}, %{then}]", a.lane, _both(a, b))
