"""Seeded programs that keep nested structs on the stack and reach into them in many ways.

Each is `void @f(in, out, i64 a, i64 b)`, is defined for every input, and writes all that it reads to `out`.
Some accesses cross members or leave their array, so that a pass which splits too eagerly is caught.
"""

import random
from typing import NamedTuple

HEADER = (
    'target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"\n'
    'target triple = "x86_64-unknown-linux-gnu"\n'
)
INPUT_SIZE = 1024


class Shape(NamedTuple):
    """A type with its x86-64 layout, worked out here so as not to share the product's mistakes."""

    text: str
    size: int
    align: int
    members: tuple = ()  # (offset, Shape)
    is_array: bool = False


SCALARS = [
    *[Shape(f"i{8 * size}", size, size) for size in (1, 2, 4, 4, 8)],
    *[Shape("float", 4, 4)] * 2,
    Shape("double", 8, 8),
    Shape("<2 x float>", 8, 8),
    Shape("<4 x i32>", 16, 16),
]
BYTE = SCALARS[0]


class Pointer(NamedTuple):
    """`value` is an i8 pointer to a `shape`, with at least `room` bytes of the alloca from there on."""

    value: str
    shape: Shape
    align: int
    room: int


class StructProgram(NamedTuple):
    text: str
    output_size: int
    indices_stay_in_arrays: bool


def generate(seed, typed=False, largest=200, steps=8, loops=True):
    return _Writer(random.Random(seed), typed, largest, loops).program(steps)


def _align_at(align, offset):
    return min(align, offset & -offset) if offset else align


def _leaves(shape, start=0):
    if not shape.members:
        return [] if shape.size == 0 else [(start, shape)]
    return [leaf for offset, member in shape.members for leaf in _leaves(member, start + offset)]


class _Writer:
    def __init__(self, rng, typed, largest, loops):
        self.rng, self.typed, self.largest, self.loops = rng, typed, largest, loops
        self.definitions, self.structs, self.declarations = [], [], {}
        self.entry, self.lines, self.closers = [], [], []
        self.count = self.written = 0
        self.block = "entry"
        self.bytes = self.to("i8")
        self.suffix = "p0i8" if typed else "p0"
        self.is_unruly = rng.random() < 0.3
        # Storing an aggregate leaves its padding undefined, after which padding must not be shown.
        self.shows_padding = rng.random() < 0.5
        self.roots = []

    def program(self, steps):
        rng = self.rng
        shapes = [self.root_shape() for _ in range(rng.randint(1, 2))]
        for shape in [*shapes, *shapes[: rng.randint(0, 1)]]:
            name, align = self.fresh("%s"), rng.choice([shape.align, 16])
            self.entry.append(f"  {name} = alloca {shape.text}, align {align}")
            self.roots.append(Pointer(self.cast(name, shape.text, "i8"), shape, align, shape.size))
        marked = [root for root in self.roots if rng.random() < 0.4]
        for root in marked:
            self.mark("start", root)
        for root in self.roots:
            if rng.random() < 0.3:
                self.memset(root, root.shape.size)
            else:
                self.copy(root, self.source(root.shape), root.shape.size)
        actions = [self.read, self.write] * 3 + [self.fill, self.assign, self.assign, self.whole, self.masked]
        actions += [self.gather, self.choose, self.through_integer] + [self.trespass] * 3 * self.is_unruly
        for _ in range(rng.randint(steps // 2, steps)):
            rng.choice(actions)()
            while self.closers:
                self.closers.pop()()
        for root in self.roots:
            self.show(root)
        for root in marked:
            self.mark("end", root)
        head = f"define void @f({self.bytes} %in, {self.bytes} %out, i64 %a, i64 %b) {{\nentry:"
        body = [head, *self.entry, *self.lines, "  ret void\n}"]
        text = "\n".join([HEADER, *self.definitions, *body, *self.declarations.values(), ""])
        return StructProgram(text, max(self.written, 1), not self.is_unruly)

    def root_shape(self):
        while True:
            shape = self.struct(self.rng.randint(1, 3))
            if self.rng.random() < 0.2:
                shape = self.array(shape)
            if 0 < shape.size <= self.largest and len(_leaves(shape)) < 40:
                return shape

    def member(self, depth):
        roll = self.rng.random()
        if roll < 0.03:
            return self.rng.choice([Shape("{}", 0, 1), Shape("[0 x i64]", 0, 8)])
        if roll < 0.5 or depth == 0:
            return self.rng.choice(SCALARS)
        if roll < 0.8:
            return self.array(self.member(depth - 1))
        return self.rng.choice(self.structs) if self.structs and roll < 0.85 else self.struct(depth - 1)

    def array(self, element):
        count = self.rng.choice([1, 2, 2, 3, 4, 4])
        members = tuple((index * element.size, element) for index in range(count))
        return Shape(f"[{count} x {element.text}]", count * element.size, element.align, members, True)

    def struct(self, depth):
        packed, members, end, align = self.rng.random() < 0.1, [], 0, 1
        for _ in range(self.rng.randint(1, 4)):
            field = self.member(depth)
            wanted = 1 if packed else field.align
            members.append((-(-end // wanted) * wanted, field))
            end, align = members[-1][0] + field.size, max(align, wanted)
        text = "{ " + ", ".join(field.text for _, field in members) + " }"
        text = f"<{text}>" if packed else text
        if self.rng.random() < 0.8:
            name = self.fresh("%T")
            self.definitions.append(f"{name} = type {text}")
            text = name
        self.structs.append(Shape(text, -(-end // align) * align, align, tuple(members)))
        return self.structs[-1]

    def fresh(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def emit(self, text):
        name = self.fresh("%v")
        self.lines.append(f"  {name} = {text}")
        return name

    def do(self, text):
        self.lines.append(f"  {text}")

    def start(self, block):
        self.lines.append(f"{block}:")
        self.block = block

    def to(self, type):
        return f"{type}*" if self.typed else "ptr"

    def cast(self, value, old, new):
        return self.emit(f"bitcast {old}* {value} to {new}*") if self.typed and old != new else value

    def call(self, result, name, *arguments):
        """An argument is a type, then perhaps attributes, and a value."""
        types = ", ".join(argument[0] for argument in arguments)
        self.declarations[name] = f"declare {result} @{name}({types})"
        text = f"call {result} @{name}({', '.join(' '.join(map(str, each)) for each in arguments)})"
        return self.do(text) if result == "void" else self.emit(text)

    def gep(self, base, type, indices, result):
        flag = self.rng.choice(["inbounds ", ""])
        typed = self.cast(base, "i8", type)
        found = self.emit(f"getelementptr {flag}{type}, {self.to(type)} {typed}, {', '.join(indices)}")
        return self.cast(found, result, "i8")

    def moved(self, pointer, offset, shape):
        value = self.gep(pointer.value, "i8", [f"i64 {offset}"], "i8") if offset else pointer.value
        return Pointer(value, shape, _align_at(pointer.align, offset), pointer.room - offset)

    def index(self, count):
        """A run-time value below `count`. It may open a branch or a loop, which ends with the action."""
        rng = self.rng
        given = rng.choice(["%a", "%b"])
        way = rng.choice(["and", "urem", "guard"] + ["phi", "slot"] * (self.loops and len(self.closers) < 2))
        if way == "and":
            return self.emit(f"and i64 {given}, {count - 1}")
        if way == "urem":
            return self.emit(f"zext i8 {self.emit(f'urem i8 {self.low_byte(given)}, {count}')} to i64")
        body, after = self.fresh("body"), self.fresh("after")
        if way == "guard":
            self.do(f"br i1 {self.emit(f'icmp ult i64 {given}, {count}')}, label %{body}, label %{after}")
            self.start(body)
            self.closers.append(lambda: (self.do(f"br label %{after}"), self.start(after)))
            return given
        return (self.phi_counter if way == "phi" else self.slot_counter)(count, body, after)

    def low_byte(self, value):
        return self.emit(f"trunc i64 {value} to i8")

    def phi_counter(self, count, body, after):
        before, latch, following = self.block, self.fresh("latch"), self.fresh("%next")
        self.do(f"br label %{body}")
        self.start(body)
        counter = self.emit(f"phi i64 [ 0, %{before} ], [ {following}, %{latch} ]")

        def close():
            self.do(f"br label %{latch}")
            self.start(latch)
            self.do(f"{following} = add i64 {counter}, 1")
            more = self.emit(f"icmp {self.rng.choice(['ne', 'ult', 'slt'])} i64 {following}, {count}")
            self.do(f"br i1 {more}, label %{body}, label %{after}")
            self.start(after)

        self.closers.append(close)
        return counter

    def slot_counter(self, count, body, after):
        name, test = self.fresh("%i"), self.fresh("test")
        self.entry.append(f"  {name} = alloca i32")
        slot = f"{self.to('i32')} {name}"
        self.do(f"store i32 0, {slot}")
        self.do(f"br label %{test}")
        self.start(test)
        more = self.emit(f"icmp slt i32 {self.emit(f'load i32, {slot}')}, {count}")
        self.do(f"br i1 {more}, label %{body}, label %{after}")
        self.start(body)

        def close():
            now = self.emit(f"load i32, {slot}")
            self.do(f"store i32 {self.emit(f'add nsw i32 {now}, 1')}, {slot}")
            self.do(f"br label %{test}")
            self.start(after)

        self.closers.append(close)
        return self.emit(f"sext i32 {self.emit(f'load i32, {slot}')} to i64")

    def step(self, pointer, choice):
        """The pointer to a member, or to some element if it points to an array."""
        rng, shape = self.rng, pointer.shape
        offset, member = shape.members[choice]
        if not shape.is_array or rng.random() < 0.4:
            if rng.random() < 0.5:
                return self.moved(pointer, offset, member)
            value = self.gep(pointer.value, shape.text, ["i64 0", f"i32 {choice}"], member.text)
            return Pointer(value, member, _align_at(pointer.align, offset), pointer.room - offset)
        index, way = self.index(len(shape.members)), rng.randrange(5)
        if way == 0:
            value = self.gep(pointer.value, shape.text, ["i64 0", f"i64 {index}"], member.text)
        elif way == 1:
            value = self.gep(
                pointer.value, "i8", [f"i64 {self.emit(f'mul i64 {index}, {member.size}')}"], "i8"
            )
        elif way == 2:
            end = self.gep(pointer.value, "i8", [f"i64 {shape.size - member.size}"], "i8")
            value = self.gep(end, member.text, [f"i64 {self.emit(f'sub i64 0, {index}')}"], member.text)
        else:
            type = member.text if way == 3 else f"[{member.size} x i8]"
            value = self.gep(pointer.value, type, [f"i64 {index}"], type)
        return Pointer(
            value, member, _align_at(pointer.align, member.size), pointer.room - shape.size + member.size
        )

    def find(self, wanted):
        """A pointer to some part of some alloca whose shape is `wanted`; None if there is none."""

        def paths(shape):
            found = [()] if shape.size and wanted(shape) else []
            return found + [
                (at, *path) for at, (_, member) in enumerate(shape.members) for path in paths(member)
            ]

        choices = [(root, path) for root in self.roots for path in paths(root.shape)]
        if not choices:
            return None
        pointer, path = self.rng.choice(choices)
        for choice in path:
            pointer = self.step(pointer, choice)
        return pointer

    def leaf(self):
        return self.find(lambda shape: not shape.members)

    def source(self, shape):
        return self.moved(Pointer("%in", BYTE, 1, 0), self.rng.randrange(INPUT_SIZE - shape.size), shape)

    def sink(self, shape):
        self.written += shape.size
        return self.moved(Pointer("%out", BYTE, 1, 0), self.written - shape.size, shape)

    def operand(self, pointer):
        type = pointer.shape.text
        return f"{self.to(type)} {self.cast(pointer.value, 'i8', type)}, align {pointer.align}"

    def transfer(self, target, source, flag=""):
        type = source.shape.text
        value = self.emit(f"load {flag}{type}, {self.operand(source)}")
        self.do(f"store {flag}{type} {value}, {self.operand(target)}")

    def argument(self, pointer):
        return self.bytes, f"align {pointer.align}", pointer.value

    def copy(self, target, source, size, name="memcpy"):
        arguments = self.argument(target), self.argument(source), ("i64", size), ("i1", "false")
        self.call("void", f"llvm.{name}.{self.suffix}.{self.suffix}.i64", *arguments)

    def memset(self, target, size):
        arguments = self.argument(target), ("i8", self.low_byte("%b")), ("i64", size), ("i1", "false")
        self.call("void", f"llvm.memset.{self.suffix}.i64", *arguments)

    def mark(self, which, root):
        self.call(
            "void", f"llvm.lifetime.{which}.{self.suffix}", ("i64", root.shape.size), (self.bytes, root.value)
        )

    def show(self, pointer):
        if self.shows_padding:
            self.copy(self.sink(pointer.shape), pointer, pointer.shape.size)
            return
        for offset, leaf in _leaves(pointer.shape):
            self.transfer(self.sink(leaf), self.moved(pointer, offset, leaf))

    def read(self):
        pointer = self.leaf()
        self.transfer(self.sink(pointer.shape), pointer, self.rng.choice(["", "", "", "volatile "]))

    def write(self):
        pointer = self.leaf()
        self.transfer(pointer, self.source(pointer.shape))

    def fill(self):
        """Any stretch of bytes may be set or copied in, across members too."""
        pointer = self.find(lambda _: True)
        pointer = self.moved(pointer, self.rng.choice([0, self.rng.randrange(pointer.shape.size)]), BYTE)
        size = self.rng.randint(1, pointer.room)
        if self.rng.random() < 0.6:
            self.memset(pointer, size)
        else:
            self.copy(pointer, self.source(Shape("", size, 1)), size)

    def assign(self):
        """Two parts of one type are the same or apart, so they may be copied."""
        source = self.find(lambda shape: shape.members) or self.leaf()
        target = self.find(lambda shape: shape == source.shape)
        if self.shows_padding or self.rng.random() < 0.5:
            self.copy(target, source, source.shape.size, self.rng.choice(["memcpy"] * 5 + ["memmove"]))
        else:
            self.transfer(target, source)

    def whole(self):
        pointer = self.find(lambda shape: shape.members)
        shape = pointer.shape
        if not self.shows_padding and self.rng.random() < 0.5:
            self.do(f"store {shape.text} zeroinitializer, {self.operand(pointer)}")
            return
        value, path = self.emit(f"load {shape.text}, {self.operand(pointer)}"), []
        while shape.members:
            path.append(self.rng.choice([at for at, (_, member) in enumerate(shape.members) if member.size]))
            shape = shape.members[path[-1]][1]
        member = self.emit(f"extractvalue {pointer.shape.text} {value}, {', '.join(map(str, path))}")
        self.do(f"store {shape.text} {member}, {self.operand(self.sink(shape))}")

    def mask(self):
        pair = self.emit(
            f"insertelement <2 x i64> zeroinitializer, i64 {self.rng.choice(['%a', '%b'])}, i32 0"
        )
        pair = self.emit(f"insertelement <2 x i64> {pair}, i64 {self.emit('lshr i64 %a, 1')}, i32 1")
        return "<2 x i1>", self.emit(f"trunc <2 x i64> {pair} to <2 x i1>")

    def masked(self):
        pointer = self.find(lambda shape: shape.size >= 2 and not shape.members)
        if pointer is None:
            return
        bits = 4 * min(pointer.shape.size, 8)
        type, name = f"<2 x i{bits}>", f"v2i{bits}.p0" + f"v2i{bits}" * self.typed
        rest = (self.to(type), self.cast(pointer.value, "i8", type)), ("i32", pointer.align), self.mask()
        if self.rng.random() < 0.5:
            self.call("void", f"llvm.masked.store.{name}", (type, f"<i{bits} 3, i{bits} 5>"), *rest)
        else:
            value = self.call(type, f"llvm.masked.load.{name}", *rest, (type, "zeroinitializer"))
            self.do(f"store {type} {value}, {self.operand(self.sink(Shape(type, bits // 4, 1)))}")

    def gather(self):
        """The same byte of two elements of an array."""
        pointer = self.find(lambda shape: shape.is_array)
        if pointer is None:
            return
        count, element = len(pointer.shape.members), pointer.shape.members[0][1]
        first = self.moved(pointer, self.rng.choice(_leaves(element))[0], BYTE)
        lanes = self.emit(f"insertelement <2 x i64> <i64 0, i64 {count - 1}>, i64 {self.index(count)}, i32 0")
        type, step = f"<2 x {self.bytes}>", f"[{element.size} x i8]"
        base = f"{self.to(step)} {self.cast(first.value, 'i8', step)}"
        addresses = self.emit(f"getelementptr {step}, {base}, <2 x i64> {lanes}, i64 0")
        rest, name = ((type, addresses), ("i32", 1), self.mask()), f"v2i8.v2{self.suffix}"
        if self.rng.random() < 0.5:
            self.call("void", f"llvm.masked.scatter.{name}", ("<2 x i8>", "<i8 7, i8 9>"), *rest)
        else:
            value = self.call(
                "<2 x i8>", f"llvm.masked.gather.{name}", *rest, ("<2 x i8>", "zeroinitializer")
            )
            self.do(f"store <2 x i8> {value}, {self.operand(self.sink(Shape('<2 x i8>', 2, 1)))}")

    def choose(self):
        one = self.leaf()
        other = self.find(lambda shape: shape == one.shape)
        test = self.emit("icmp ult i64 %a, %b")
        value = self.emit(f"select i1 {test}, {self.bytes} {one.value}, {self.bytes} {other.value}")
        self.transfer(Pointer(value, one.shape, min(one.align, other.align), 0), self.source(one.shape))

    def through_integer(self):
        pointer = self.leaf()
        offset = self.rng.randrange(pointer.room if self.is_unruly else pointer.shape.size)
        number = self.emit(f"ptrtoint {self.bytes} {pointer.value} to i64")
        opcode = "or" if offset < pointer.align and self.rng.random() < 0.5 else "add"
        value = self.emit(f"inttoptr i64 {self.emit(f'{opcode} i64 {number}, {offset}')} to {self.bytes}")
        self.transfer(Pointer(value, BYTE, 1, 0), self.source(BYTE))

    def trespass(self):
        """Write at a place that is inside the alloca, but perhaps not inside the member it starts from."""
        pointer = self.leaf()
        shape = self.rng.choice([each for each in SCALARS if each.size <= pointer.room])
        count = self.rng.randint(1, min(pointer.room // shape.size, 8))
        value = self.gep(pointer.value, shape.text, [f"i64 {self.index(count)}"], shape.text)
        self.transfer(Pointer(value, shape, _align_at(pointer.align, shape.size), 0), self.source(shape))
