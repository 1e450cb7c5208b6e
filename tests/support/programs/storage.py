"""Seeded programs that keep vectors in nested storage and hand them through internal functions.

A program is `void @main(output)`. It writes out offsets, sizes, alignments and every lane that it moves.
"""

import random
from dataclasses import dataclass

LAYOUT = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
_PLAIN = {"i8": 8, "i16": 16, "i32": 32, "i64": 64, "float": 32, "double": 64}
_PACKED = {"i1": 1, "i4": 4, "i24": 24}
_OBSERVED = 6


@dataclass(frozen=True)
class Shape:
    text: str
    members: tuple = ()
    brackets: tuple = ("", "")
    lane: str = ""
    lanes: int = 0

    def leaves(self):
        """The path and shape of each vector and scalar."""
        if not self.members:
            return [((), self)]
        return [((at, *path), leaf) for at, each in enumerate(self.members) for path, leaf in each.leaves()]


def generate(seed, typed):
    """The text, and how many bytes of output it writes."""
    writer = _Writer(random.Random(seed), typed)
    for _ in range(2):
        writer.round_trip(writer.shape(writer.random.choice((0, 1, 2, 2, 3))))
    return writer.text(), 8 * writer.slots


class _Writer:
    def __init__(self, random, typed):
        self.random, self.typed = random, typed
        self.types, self.globals, self.functions, self.code = [], [], [], []
        self.count = self.slots = 0
        self.block = "entry"

    def text(self):
        main = [f"define void @main({self.pointer('i64')} %out) personality {self.personality} {{", "entry:"]
        lines = [f'target datalayout = "{LAYOUT}"', *self.types, *self.globals, *self.functions, *main]
        return "\n".join([*lines, *self.code, "  ret void", "}", "define i32 @catcher() { ret i32 0 }", ""])

    @property
    def personality(self):
        return f"{self.pointer('i32 ()')} @catcher"

    def pointer(self, pointee):
        return f"{pointee}*" if self.typed else "ptr"

    def name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def emit(self, text):
        name = self.name("%v")
        self.code.append(f"  {name} = {text}")
        return name

    def open(self, block):
        self.code.append(f"{block}:")
        self.block = block

    def shape(self, depth):
        choose = self.random.choice
        if not depth:
            lane, lanes = choose([*_PLAIN, *_PLAIN, *_PACKED]), choose((1, 2, 3, 3, 4, 5, 8))
            return Shape(f"<{lanes} x {lane}>", lane=lane, lanes=lanes)
        if self.random.random() < 0.25:
            element, count = self.shape(depth - 1), choose((1, 2, 3))
            return Shape(f"[{count} x {element.text}]", (element,) * count, ("[", "]"))
        scalars = [choose(list(_PLAIN)) for _ in range(choose((0, 1, 2)))]
        members = [Shape(each, lane=each) for each in scalars]
        members += [self.shape(self.random.randrange(depth)) for _ in range(choose((1, 2)))]
        self.random.shuffle(members)
        brackets = choose((("{ ", " }"),) * 3 + (("<{ ", " }>"),))
        text = brackets[0] + ", ".join(each.text for each in members) + brackets[1]
        if self.random.random() < 0.6:
            name = self.name("%T")
            self.types.append(f"{name} = type {text}")
            text = name
        return Shape(text, tuple(members), brackets)

    def constant(self, shape):
        if (shape.members or shape.lanes) and self.random.random() < 0.1:
            return "zeroinitializer"
        if shape.members:
            listed = ", ".join(f"{each.text} {self.constant(each)}" for each in shape.members)
            return shape.brackets[0] + listed + shape.brackets[1]
        if shape.lanes:
            lane = Shape(shape.lane, lane=shape.lane)
            return "<" + ", ".join(f"{lane.text} {self.constant(lane)}" for _ in range(shape.lanes)) + ">"
        if shape.lane[0] != "i":
            return f"{self.random.randrange(1000)}.5"
        return str(self.random.getrandbits(int(shape.lane[1:])))

    def observe(self, word):
        place = self.emit(f"getelementptr i64, {self.pointer('i64')} %out, i64 {self.slots}")
        self.code.append(f"  store i64 {word}, {self.pointer('i64')} {place}, align 1")
        self.slots += 1

    def observe_leaf(self, leaf, value):
        bits = {**_PLAIN, **_PACKED}[leaf.lane]
        for at in range(leaf.lanes or 1):
            word = self.emit(f"extractelement {leaf.text} {value}, i32 {at}") if leaf.lanes else value
            word = word if leaf.lane[0] == "i" else self.emit(f"bitcast {leaf.lane} {word} to i{bits}")
            self.observe(word if bits == 64 else self.emit(f"zext i{bits} {word} to i64"))

    def some_leaves(self, shape):
        leaves = shape.leaves()
        return self.random.sample(leaves, min(len(leaves), _OBSERVED))

    def address(self, shape, base, path):
        """By an instruction, or for a global now and then by a constant expression."""
        operands = f"{shape.text}, {self.pointer(shape.text)} {base}, " + ", ".join(f"i32 {i}" for i in path)
        if base[0] == "@" and self.random.random() < 0.5:
            return f"getelementptr ({operands})"
        return self.emit(f"getelementptr {operands}")

    def observe_memory(self, shape, base):
        start = self.emit(f"ptrtoint {self.pointer(shape.text)} {base} to i64")
        for path, leaf in [((1,), shape), *[((0, *path), leaf) for path, leaf in self.some_leaves(shape)]]:
            address = self.address(shape, base, path)
            number = self.emit(f"ptrtoint {self.pointer(leaf.text)} {address} to i64")
            self.observe(self.emit(f"sub i64 {number}, {start}"))
            if path[0] == 0:
                loaded = self.emit(f"load {leaf.text}, {self.pointer(leaf.text)} {address}, align 1")
                self.observe_leaf(leaf, loaded)
        # The type's alignment is the offset at which it follows one byte.
        probe = f"{{ i8, {shape.text} }}"
        after_byte = self.emit(f"getelementptr {probe}, {self.pointer(probe)} null, i32 0, i32 1")
        align = self.emit(f"ptrtoint {self.pointer(shape.text)} {after_byte} to i64")
        self.observe(align)
        self.observe(self.emit(f"urem i64 {start}, {align}"))

    def round_trip(self, shape):
        type, pointer, variable = shape.text, self.pointer(shape.text), self.name("@g")
        self.globals.append(f"{self.name('@byte')} = global i8 1")
        self.globals.append(
            f"{variable} = {self.random.choice(('', 'internal '))}global {type} {self.constant(shape)}"
        )
        self.observe_memory(shape, variable)
        value = self.emit(f"load {type}, {pointer} {variable}")
        steps = (self.insert, self.choose, self.loop, self.call, self.invoke, self.through_memory)
        for step in self.random.choices(steps, k=4):
            value = step(shape, value)
        for path, leaf in self.some_leaves(shape):
            self.observe_leaf(
                leaf, self.emit(f"extractvalue {type} {value}, {_listed(path)}") if path else value
            )
        self.observe_memory(shape, self.spill(shape, value))

    def spill(self, shape, value):
        self.emit("alloca i8")
        slot = self.emit(f"alloca {shape.text}")
        self.code.append(f"  store {shape.text} {value}, {self.pointer(shape.text)} {slot}")
        return slot

    def insert(self, shape, value):
        path, member = (), shape
        while member.members and (not path or self.random.random() < 0.7):
            path += (self.random.randrange(len(member.members)),)
            member = member.members[path[-1]]
        if not path:
            return value
        new = self.emit(f"extractvalue {shape.text} {self.constant(shape)}, {_listed(path)}")
        return self.emit(f"insertvalue {shape.text} {value}, {member.text} {new}, {_listed(path)}")

    def condition(self):
        return self.emit(f"icmp {self.random.choice(('eq', 'ne', 'ne'))} {self.pointer('i64')} %out, null")

    def choose(self, shape, value):
        return self.emit(
            f"select i1 {self.condition()}, {shape.text} {value}, {shape.text} {self.constant(shape)}"
        )

    def loop(self, shape, value):
        before, head, done = self.block, self.name("head"), self.name("done")
        carried, turn, following = self.name("%carried"), self.name("%turn"), self.name("%next")
        self.code.append(f"  br label %{head}")
        self.open(head)
        self.code.append(f"  {carried} = phi {shape.text} [ {value}, %{before} ], [ {following}, %{head} ]")
        self.code.append(f"  {turn} = phi i1 [ false, %{before} ], [ true, %{head} ]")
        changed = self.insert(shape, carried)
        self.code.append(f"  {following} = select i1 true, {shape.text} {changed}, {shape.text} {carried}")
        self.code.append(f"  br i1 {turn}, label %{done}, label %{head}")
        self.open(done)
        return carried

    def callee(self, shape, value):
        """The text of a call to a new function that picks one of two values. Its arguments have no names."""
        name, type = self.name("@pick"), shape.text
        self.functions.append(
            f"define internal {type} {name}({type}, i1, {type}) {{\n"
            f"  br i1 %1, label %4, label %5\n  ret {type} %0\n"
            f"  %6 = phi {type} [ %2, %3 ]\n  ret {type} %6\n}}"
        )
        return f"{type} {name}({type} {value}, i1 {self.condition()}, {type} {self.constant(shape)})"

    def call(self, shape, value):
        return self.emit(f"call {self.callee(shape, value)}")

    def invoke(self, shape, value):
        before, normal, pad = self.block, self.name("normal"), self.name("pad")
        result = self.emit(f"invoke {self.callee(shape, value)} to label %{normal} unwind label %{pad}")
        self.open(pad)
        self.emit(f"landingpad {{ {self.pointer('i8')}, i32 }} cleanup")
        self.code.append(f"  br label %{normal}")
        self.open(normal)
        return self.emit(f"phi {shape.text} [ {result}, %{before} ], [ {value}, %{pad} ]")

    def through_memory(self, shape, value):
        """To a function by `byval`, and back by `sret`, with the pointer kept in an aggregate on the way."""
        name, type, pointer = self.name("@copy"), shape.text, self.pointer(shape.text)
        pair = f"{{ i8, {pointer} }}"
        parameters = f"{pointer} sret({type}) %s, {pointer} byval({type}) %b"
        self.functions.append(
            f"define internal void {name}({parameters}) {{\n"
            f"  %pair = insertvalue {pair} undef, {pointer} %b, 1\n  %p = extractvalue {pair} %pair, 1\n"
            f"  %v = load {type}, {pointer} %p\n  store {type} %v, {pointer} %s\n  ret void\n}}"
        )
        source, target = self.spill(shape, value), self.emit(f"alloca {type}")
        self.code.append(f"  call void {name}({parameters.replace('%s', target).replace('%b', source)})")
        return self.emit(f"load {type}, {pointer} {target}")


def _listed(path):
    return ", ".join(map(str, path))
