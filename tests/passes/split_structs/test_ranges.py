"""A range holds every value that running the code gives, and is tight for the usual bounds on an index."""

import os
import random

import pytest

import lanewise
from lanewise.analysis.ranges import Ranges
from lanewise.analysis.slots import Slots
from support import jit

SEEDS = int(os.environ.get("LANEWISE_SEEDS", "100"))
PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()
NUMBERS = [0, 0, 1, 1, 2, 3, 4, 7, 8, 12, 100, 126, 127, -1, -2, -5, -127, -128]


class Writer:
    """Random 8-bit code with branches and loops. `@note(k, v)` records that probe k saw v."""

    def __init__(self, seed):
        self.rng, self.lines, self.count, self.probes, self.block = random.Random(seed), [], 0, 0, "entry"

    def emit(self, text):
        self.count += 1
        self.lines.append(f"%v{self.count} = {text}")
        return f"%v{self.count}"

    def label(self, name):
        self.lines.append(f"{name}:")
        self.block = name

    def operand(self, values):
        return self.rng.choice(NUMBERS if self.rng.random() < 0.7 else values)

    def value(self, values):
        rng, left = self.rng, self.rng.choice(values[-4:])
        opcode = rng.choice("add sub mul and or xor shl lshr ashr udiv urem sdiv srem call load load".split())
        if opcode == "load":
            return self.emit("load i8, ptr %slot")
        if opcode == "call":
            name = rng.choice(["smin", "smax", "umin", "umax"])
            return self.emit(f"call i8 @llvm.{name}.i8(i8 {left}, i8 {self.operand(values)})")
        if "sh" in opcode or opcode[1:] in ("div", "rem"):
            small = self.emit(f"or i8 {self.emit(f'and i8 {rng.choice(values)}, 6')}, 1")
            return self.emit(f"{opcode} i8 {left}, {rng.choice([small, 1, 2, 3, 7])}")
        return self.emit(f"{opcode} i8 {left}, {self.operand(values)}")

    def condition(self, value, values):
        rng, roll, predicate = self.rng, self.rng.random(), self.rng.choice(PREDICATES)
        if roll < 0.15:
            wide = self.emit(f"{rng.choice(['sext', 'zext'])} i8 {value} to i16")
            return self.emit(f"icmp {predicate} i16 {wide}, {rng.choice([*NUMBERS, 128, 200, 300])}")
        if roll < 0.3:
            one, other = self.condition(value, values), self.condition(value, values)
            ways = ["and i1 {}, {}", "or i1 {}, {}", "xor i1 {}, true"]
            ways += ["select i1 {}, i1 {}, i1 false", "select i1 {}, i1 true, i1 {}"]
            return self.emit(rng.choice(ways).format(one, other))
        if roll < 0.4:
            value = self.emit(f"add i8 {value}, {rng.choice(NUMBERS)}")
        left, right = rng.sample([value, self.operand(values)], 2)
        return self.emit(f"icmp {predicate} i8 {left}, {right}")

    def region(self, values, depth):
        values = list(values)
        for _ in range(self.rng.randint(1, 3)):
            roll = self.rng.random()
            if roll < 0.1:
                self.lines.append(f"store i8 {self.operand(values)}, ptr %slot")
            elif roll < 0.5 or not depth:
                values.append(self.value(values))
            else:
                values.append((self.branch if roll < 0.7 else self.loop)(values, depth - 1))
        for value in values[-3:]:
            self.lines.append(f"call void @note(ptr %seen, i32 {self.probes}, i8 {value})")
            self.probes += 1
        return values[-1]

    def branch(self, values, depth):
        value = self.rng.choice(values)
        test, name, before = self.condition(value, values), f"b{self.count}", self.block
        targets = self.rng.sample([f"label %{name}.then", f"label %{name}.join"], 2)
        self.lines.append(f"br i1 {test}, {', '.join(targets)}")
        self.label(f"{name}.then")
        result, last = self.region([*values, value], depth), self.block
        self.lines.append(f"br label %{name}.join")
        self.label(f"{name}.join")
        return self.emit(f"phi i8 [ {value}, %{before} ], [ {result}, %{last} ]")

    def loop(self, values, depth):
        rng, before = self.rng, self.block
        self.count += 1
        name, start = f"l{self.count}", self.operand(values)
        in_slot, tests_first = rng.random() < 0.3, rng.random() < 0.5
        self.lines += [f"store i8 {start}, ptr %slot"] * in_slot + [f"br label %{name}"]
        self.label(name)
        phi = f"phi i8 [ {start}, %{before} ], [ %{name}.next, %{name}.latch ]"
        counter = self.emit("load i8, ptr %slot" if in_slot else phi)
        self.lines.append(f"br i1 {self.emit('call i1 @has_fuel(ptr %fuel)')}, label %{name}.go, label %end")
        self.label(f"{name}.go")
        test = self.condition(counter, values) if tests_first else "true"
        self.lines.append(f"br i1 {test}, label %{name}.body, label %{name}.exit")
        self.label(f"{name}.body")
        self.region([*values, counter], depth)
        self.lines.append(f"br label %{name}.latch")
        self.label(f"{name}.latch")
        step = rng.choice([1, 1, 1, 2, 3, -1, -2, 100])
        self.lines.append(f"%{name}.next = {rng.choice(['add', 'add', 'sub'])} i8 {counter}, {step}")
        self.lines += [f"store i8 %{name}.next, ptr %slot"] * in_slot
        test = "true" if tests_first else self.condition(rng.choice([counter, f"%{name}.next"]), values)
        self.lines.append(f"br i1 {test}, label %{name}, label %{name}.exit")
        self.label(f"{name}.exit")
        return counter


MODULE = """
define void @f(ptr %seen, i8 %x, i8 %y) {{
entry:
  %slot = alloca i8
  %fuel = alloca i32
  store i8 %y, ptr %slot
  store i32 600, ptr %fuel
  {}
  br label %end
end:
  ret void
}}
define i1 @has_fuel(ptr %fuel) {{
  %old = load i32, ptr %fuel
  %new = sub i32 %old, 1
  store i32 %new, ptr %fuel
  %some = icmp sgt i32 %new, 0
  ret i1 %some
}}
define void @note(ptr %seen, i32 %probe, i8 %value) {{
  %index = zext i8 %value to i32
  %at = getelementptr [256 x i8], ptr %seen, i32 %probe, i32 %index
  store i8 1, ptr %at
  ret void
}}
define void @try_many(ptr %seen) {{
entry:
  br label %loop
loop:
  %both = phi i16 [ 0, %entry ], [ %next, %loop ]
  %x = trunc i16 %both to i8
  %high = lshr i16 %both, 8
  %y = trunc i16 %high to i8
  call void @f(ptr %seen, i8 %x, i8 %y)
  %next = add i16 %both, 31
  %more = icmp ugt i16 %next, 30
  br i1 %more, label %loop, label %done
done:
  ret void
}}
""" + "".join(f"declare i8 @llvm.{name}.i8(i8, i8)\n" for name in ("smin", "smax", "umin", "umax"))


def test_ranges_hold_every_value_that_occurs():
    narrowed = 0
    for seed in range(SEEDS):
        writer = Writer(seed)
        writer.region(["%x", "%y"], 2)
        text = MODULE.format("\n  ".join(writer.lines))
        (seen,) = jit.call(text, "try_many", jit.Buffer(bytes(256 * writer.probes))).buffers
        function = lanewise.parse(text).functions[0]
        ranges = Ranges(function)
        if seed % 2:
            ranges.sharpen()
        for call in [each for each in function.instructions if each.callee == "note"]:
            _, probe, value = call.arguments
            low, high = ranges.of(value, call.block)
            occurred = [v for v in range(-128, 128) if seen[256 * probe.value + v % 256]]
            assert all(low <= v <= high for v in occurred), (seed, str(call), low, high, text)
            narrowed += bool(occurred) and high - low < 255
    assert narrowed > SEEDS


def range_in(body):
    text = f"define void @f(i32 %x, i32 %y, i32 range(i32 1, 6) %z) {{\nentry:\n{body}\n}}\n"
    function = lanewise.parse(f"{text}declare void @use(i32)\ndeclare i32 @llvm.ctpop.i32(i32)").functions[0]
    (use,) = [each for each in function.instructions if each.callee == "use"]
    ranges = Ranges(function)
    ranges.sharpen()
    return ranges.of(use.arguments[0], use.block)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("%i = and i32 %x, 7", (0, 7)),
        ("%i = urem i32 %x, 5", (0, 4)),
        ("%i = srem i32 %x, 5", (-4, 4)),
        ("%i = urem i32 %x, %z", (0, 4)),
        ("%i = lshr i32 %x, 30", (0, 3)),
        ("%a = shl i32 %x, 2\n%i = and i32 %a, 7", (0, 4)),
        ("%a = and i32 %x, 7\n%i = call i32 @llvm.ctpop.i32(i32 %a)", (0, 3)),
        ("%a = and i32 %x, 7\n%i = freeze i32 %a", (-(2**31), 2**31 - 1)),
    ],
)
def test_arithmetic(code, expected):
    assert range_in(f"{code}\ncall void @use(i32 %i)\nret void") == expected


@pytest.mark.parametrize(
    ("start", "step", "test", "expected"),
    [
        (0, "add i32 %i, 1", "ne i32 %next, 8", (0, 7)),
        (0, "add i32 %i, 1", "ne i32 %next, %z", (0, 4)),
        (0, "add i32 %i, 2", "ult i32 %i, 6", (0, 6)),
        (1, "add i32 %i, 3", "slt i32 %next, 9", (1, 7)),
        (7, "add i32 %i, -1", "ne i32 %i, 0", (0, 7)),
        (7, "add nsw i32 %i, -1", "sgt i32 %i, 0", (0, 7)),
        (0, "add i32 %i, 2", "ne i32 %next, 7", (-(2**31), 2**31 - 2)),
    ],
)
def test_loop_counters(start, step, test, expected):
    loop = f"%i = phi i32 [ {start}, %entry ], [ %next, %loop ]\ncall void @use(i32 %i)\n%next = {step}"
    end = f"%more = icmp {test}\nbr i1 %more, label %loop, label %done\ndone:\nret void"
    assert range_in(f"br label %loop\nloop:\n{loop}\n{end}") == expected


def seen_through(count):
    """Of `count` slots that are all set on entry and read one block after another."""
    lines = [f"%s{k} = alloca i32\nstore i32 {k}, ptr %s{k}" for k in range(count)]
    lines += [f"br label %b{k}\nb{k}:\n%v{k} = load i32, ptr %s{k}" for k in range(count)]
    function = lanewise.parse("define void @f() {\n" + "\n".join(lines) + "\nret void\n}").functions[0]
    slots, loads = Slots(function), [each for each in function.instructions if each.opcode == "load"]
    found = {k: value for k, load in enumerate(loads) if (value := slots.resolve(load)) is not load}
    assert all(value.value == k for k, value in found.items())
    return len(found)


def test_many_long_lived_slots_are_not_all_followed():
    assert seen_through(100) == 100
    # Following k of them visits k * k / 2 blocks, which must stay linear in their number.
    assert 100 < seen_through(1000) < 400
