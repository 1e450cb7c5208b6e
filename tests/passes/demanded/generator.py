"""Seeded functions full of flags, poison and undef, whose results read only some bits and lanes."""

import random
from typing import NamedTuple

FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), ("nuw", "nsw")),
    **dict.fromkeys(("lshr", "ashr", "udiv", "sdiv"), ("exact",)),
    "or": ("disjoint",),
    "zext": ("nneg",),
    "icmp": ("samesign",),
}
BINARY = "and and and or or xor xor add add sub mul shl shl lshr lshr ashr ashr udiv sdiv urem srem".split()
INTRINSICS = "umin umax smin smax abs ctpop ctlz cttz bswap bitreverse fshl fshr uadd.sat ssub.sat".split()
PREDICATES = "eq ne ult ule ugt uge slt sle sgt sge".split()


class Type(NamedTuple):
    width: int
    lanes: int = 0

    def __str__(self):
        return f"<{self.lanes} x i{self.width}>" if self.lanes else f"i{self.width}"

    @property
    def suffix(self):
        return f"v{self.lanes}i{self.width}" if self.lanes else f"i{self.width}"


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_old = self.chance(0.15)
        self.has_undef = self.chance(0.25)
        self.lines, self.declarations, self.arguments, self.values = [], {}, [], []
        self.block, self.count = "entry", 0
        lanes = self.pick([0, 0, 0, 2, 2, 3, 4])
        self.home = Type(
            self.pick([4, 8, 8, 8, 16] if lanes else [1, 3, 4, 8, 8, 8, 8, 16, 16, 32, 128]), lanes
        )

    def chance(self, probability):
        return self.random.random() < probability

    def pick(self, choices):
        return self.random.choice(choices)

    def name(self):
        self.count += 1
        return f"%v{self.count}"

    def emit(self, type, text):
        name = self.name()
        self.lines.append(f"  {name} = {text}")
        self.values.append((type, name))
        return name

    def number(self, width):
        low, high = self.random.randrange(width), self.random.randrange(width + 1)
        choices = [0, 1, -1, 1 << low, (1 << high) - 1, -1 << low, (1 << high) - 1 << low, ~(1 << low)]
        return self.pick([*choices, self.random.getrandbits(width), self.random.getrandbits(width)])

    def constant(self, type, number=None):
        def lane():
            value = (number or self.number)(type.width) % (1 << type.width)
            return str(value - (value >> type.width - 1 << type.width)) if type.width > 1 else str(value)

        def hole():
            return "undef" if self.has_undef and self.chance(0.6) else "poison"

        if self.chance(0.015):
            return hole()
        if not type.lanes:
            return lane()
        lanes = [lane()] * type.lanes if self.chance(0.6) else [lane() for _ in range(type.lanes)]
        return "<" + ", ".join(f"i{type.width} {hole() if self.chance(0.05) else x}" for x in lanes) + ">"

    def value(self, type):
        """Mostly a recent one."""
        known = [name for each, name in self.values if each == type]
        if known and self.chance(0.88):
            return known[-1] if self.chance(0.55) else self.pick(known[-4:])
        name, attribute = self.name(), "noundef " if self.chance(0.3) else ""
        self.arguments.append(f"{type} {attribute}{self.range(type, 0.1)}{name}")
        self.values.insert(0, (type, name))
        return name

    def operand(self, type, constant=0.5):
        return self.constant(type) if self.chance(constant) else self.value(type)

    def flags(self, opcode):
        allowed = () if self.is_old and opcode in ("or", "zext", "trunc", "icmp") else FLAGS.get(opcode, ())
        return "".join(f" {flag}" for flag in allowed if self.chance(0.25))

    def range(self, type, probability):
        if self.is_old or type.width < 3 or not self.chance(probability):
            return ""
        return f"range(i{type.width} 0, {1 << self.random.randrange(1, type.width - 1)}) "

    def some_type(self):
        return self.values[-1][0] if self.values and self.chance(0.7) else self.home

    def binary(self, type, opcode=None):
        opcode = opcode or self.pick(BINARY)
        if type.width > 16 and opcode in ("mul", "udiv", "sdiv", "urem", "srem"):
            opcode = "ashr"
        left, right = self.operand(type, 0.08), self.operand(type, 0.6)
        if opcode in ("shl", "lshr", "ashr") and self.chance(0.8):
            right = self.constant(type, self.random.randrange)
        return self.emit(type, f"{opcode}{self.flags(opcode)} {type} {left}, {right}")

    def shift_pair(self, type):
        amount = self.constant(type, self.random.randrange)
        for opcode in self.random.sample(["shl", self.pick(["lshr", "ashr"])], 2):
            self.emit(type, f"{opcode}{self.flags(opcode)} {type} {self.value(type)}, {amount}")
            amount = amount if self.chance(0.4) else self.constant(type, self.random.randrange)

    def resize(self, type):
        other = type._replace(width=self.pick([self.home.width, self.home.width, 1, 4, 8, 16]))
        if other != type:
            opcode = "trunc" if other.width < type.width else self.pick(["zext", "sext"])
            self.emit(other, f"{opcode}{self.flags(opcode)} {type} {self.value(type)} to {other}")

    def bitcast(self, type):
        total = type.width * (type.lanes or 1)
        lanes = self.pick([count for count in (0, 1, 2, 3, 4) if total % (count or 1) == 0])
        other = Type(total // (lanes or 1), lanes)
        self.emit(other, f"bitcast {type} {self.value(type)} to {other}")

    def compare(self, type, left=None, right=None):
        left, right = left or self.value(type), right or self.operand(type, 0.7)
        return self.emit(
            Type(1, type.lanes), f"icmp{self.flags('icmp')} {self.pick(PREDICATES)} {type} {left}, {right}"
        )

    def select(self, type):
        arms, chooser = [self.value(type), self.operand(type)], Type(1, type.lanes)
        if self.chance(0.6):
            condition = self.compare(type, *(arms if self.chance(0.5) else ()))
        else:
            chooser = chooser if self.chance(0.7) else Type(1)
            condition = self.operand(chooser, 0.4)
        self.random.shuffle(arms)
        self.emit(type, f"select {chooser} {condition}, {type} {arms[0]}, {type} {arms[1]}")

    def booleans(self, type):
        if type.width > 1:
            flag = Type(1, type.lanes)
            a, b = (
                self.emit(type, f"{self.pick(['zext', 'sext'])} {flag} {self.compare(type)} to {type}")
                for _ in "ab"
            )
            self.emit(type, f"add{self.flags('add')} {type} {a}, {b}")

    def call(self, type, name, arguments, suffix):
        self.declarations[
            f"declare {type} @llvm.{name}.{suffix}({', '.join(str(t) for t, _ in arguments)})"
        ] = None
        listed = ", ".join(
            f"{t} {'noundef ' * self.chance(0.08)}{self.range(t, 0.15)}{value}" for t, value in arguments
        )
        promises = "noundef " * self.chance(0.08) + self.range(type, 0.2)
        self.emit(type, f"call {promises}{type} @llvm.{name}.{suffix}({listed})")

    def intrinsic(self, type):
        name, arguments = self.pick(INTRINSICS), [(type, self.value(type))]
        if name == "bswap" and type.width % 16:
            name = "bitreverse"
        if name in ("abs", "ctlz", "cttz"):
            arguments.append((Type(1), self.pick(["true", "false"])))
        elif name not in ("ctpop", "bswap", "bitreverse"):
            arguments += [
                (type, self.operand(type, share)) for share in ((0.2, 0.8) if name[0] == "f" else (0.6,))
            ]
        self.call(type, name, arguments, type.suffix)

    def freeze(self, type):
        self.emit(type, f"freeze {type} {self.value(type)}")

    def index(self, type):
        if self.chance(0.15):
            return f"i4 {self.value(Type(4))}"
        return f"i32 {self.random.randrange(type.lanes + self.chance(0.05))}"

    def extract(self, type):
        return self.emit(Type(type.width), f"extractelement {type} {self.value(type)}, {self.index(type)}")

    def insert(self, type):
        base, scalar = self.operand(type, 0.2), Type(type.width)
        value = self.extract(type) if self.chance(0.25) else self.operand(scalar, 0.3)
        self.emit(type, f"insertelement {type} {base}, {scalar} {value}, {self.index(type)}")

    def shuffle(self, type):
        lanes = self.pick([type.lanes, type.lanes, self.home.lanes or 2, 4])
        in_place = self.pick([0, 0.7])
        mask = [
            lane % type.lanes if self.chance(in_place) else self.random.randrange(2 * type.lanes)
            for lane in range(lanes)
        ]
        listed = ", ".join(f"i32 {self.pick(['undef', 'poison']) if self.chance(0.1) else m}" for m in mask)
        second = self.pick(["poison", "undef" if self.has_undef else "poison", *[self.operand(type)] * 3])
        text = f"shufflevector {type} {self.value(type)}, {type} {second}, <{lanes} x i32> <{listed}>"
        self.emit(Type(type.width, lanes), text)

    def reduce(self, type):
        name = f"vector.reduce.{self.pick('and or xor add mul umin smax'.split())}"
        self.call(Type(type.width), name, [(type, self.value(type))], type.suffix)

    def masked(self, type):
        """A store or a load, whose mask may be computed from constants and poison."""
        if type.width != 8:
            return
        lanes, pointer = Type(1, type.lanes), self.name()
        self.arguments.append(f"ptr {pointer}")
        data = f"{type} {'noundef ' * self.chance(0.2)}{self.operand(type, 0.3)}"
        mask = self.constant(lanes)
        if self.chance(0.6):
            mask = self.emit(lanes, f"{self.pick(['and', 'or'])} {lanes} {self.value(lanes)}, {mask}")
        where, suffix = f"ptr {pointer}, i32 1, {lanes} {mask}", f"{type.suffix}.p0"
        if self.chance(0.5):
            self.declarations[f"declare void @llvm.masked.store.{suffix}({type}, ptr, i32, {lanes})"] = None
            self.lines.append(f"  call void @llvm.masked.store.{suffix}({data}, {where})")
        else:
            self.declarations[f"declare {type} @llvm.masked.load.{suffix}(ptr, i32, {lanes}, {type})"] = None
            promises = "noundef " * self.chance(0.2) + self.range(type, 0.2)
            self.emit(type, f"call {promises}{type} @llvm.masked.load.{suffix}({where}, {data})")

    def floats(self, type):
        if type.width == 16:
            halves, there, back = f"<{type.lanes} x half>", self.name(), self.name()
            step = self.pick(
                [
                    f"fneg {halves} {there}",
                    f"select nnan i1 {self.value(Type(1))}, {halves} {there}, {halves} zeroinitializer",
                ]
            )
            self.lines += [f"  {there} = bitcast {type} {self.value(type)} to {halves}", f"  {back} = {step}"]
            self.emit(type, f"bitcast {halves} {back} to {type}")

    def steps(self, count):
        for _ in range(count):
            type = self.some_type()
            choices = [self.binary] * 9 + [self.resize, self.select, self.intrinsic] * 2
            choices += [self.shift_pair, self.pick([self.bitcast, self.bitcast, self.freeze, self.booleans])]
            if type.lanes:
                choices += [self.insert, self.shuffle] * 4 + [
                    self.extract,
                    self.bitcast,
                    self.pick([self.reduce, self.floats, self.masked, self.masked]),
                ]
            self.pick(choices)(type)

    def start_block(self, name):
        self.lines.append(f"{name}:")
        self.block = name

    def loop(self):
        """Three turns, or four, so that a bounded proof covers it."""
        types = [self.some_type() for _ in range(self.pick([1, 1, 2]))]
        firsts, before, head = [self.operand(type, 0.4) for type in types], self.block, f"loop{self.count}"
        self.lines.append(f"  br label %{head}")
        self.start_block(head)
        at, turn = len(self.lines), self.name()
        phis = [self.emit(type, "") for type in types]
        self.steps(self.random.randint(1, 4))
        for index, type in enumerate(types):
            incoming = f"[ {firsts[index]}, %{before} ], [ {self.value(type)}, %{head} ]"
            self.lines[at + index] = f"  {phis[index]} = phi {type} {incoming}"
        self.lines.insert(at, f"  {turn} = phi i8 [ 0, %{before} ], [ {turn}.next, %{head} ]")
        self.lines += [
            f"  {turn}.next = add i8 {turn}, 1",
            f"  {turn}.more = icmp ne i8 {turn}.next, {self.pick([3, 4])}",
            f"  br i1 {turn}.more, label %{head}, label %{head}.end",
        ]
        self.start_block(f"{head}.end")

    def branch(self):
        type, before, side = self.some_type(), self.block, f"side{self.count}"
        skipped = self.operand(type, 0.3)
        self.lines.append(f"  br i1 {self.value(Type(1))}, label %{side}, label %{side}.end")
        self.start_block(side)
        visible = {name for _, name in self.values}
        self.steps(self.random.randint(1, 3))
        taken = self.value(type)
        self.lines.append(f"  br label %{side}.end")
        self.start_block(f"{side}.end")
        self.values = [each for each in self.values if each[1] in visible]
        self.emit(type, f"phi {type} [ {skipped}, %{before} ], [ {taken}, %{side} ]")

    def observed(self):
        """A part of a recent value."""
        type, name = self.values[-1]
        if self.chance(0.7):
            name = self.emit(type, f"{self.pick(['and', 'and', 'or'])} {type} {name}, {self.constant(type)}")
        if type.lanes and self.chance(0.6):
            self.pick([self.extract, self.shuffle])(type)
        return self.values[-1]

    def text(self):
        self.value(self.home)
        for _ in range(self.random.randint(1, 3)):
            self.steps(self.random.randint(1, 3))
            if self.chance(0.25):
                self.pick([self.loop, self.branch])()
            if self.chance(0.25):
                visible = self.values.copy()
                type, name = self.observed()
                self.declarations[f"declare void @use.{type.suffix}({type})"] = None
                self.lines.append(f"  call void @use.{type.suffix}({type} {name})")
                self.values = visible
        type, name = self.observed()
        # The range is what shows that the text is for LLVM 19 or later.
        sign = [] if self.is_old else ["declare range(i8 0, 2) i8 @sign()"]
        header = [f'target datalayout = "{self.pick("eeE")}"', *sign, *self.declarations]
        header.append(f"define {type} @f({', '.join(self.arguments)}) {{\nentry:")
        return "\n".join([*header, *self.lines, f"  ret {type} {name}", "}", ""])


def generate(seed):
    """A module with the one function `@f`."""
    return Writer(seed).text()
