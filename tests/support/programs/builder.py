"""Collect the text of a module and its functions, and lay out and name their blocks and values."""

import re

from support.programs.values import I64, Type, Value, integer

INPUT_BYTES = 8192
MASK_BYTES = 16384
ARENA_BYTES = 4096

_LOCAL = re.compile(r"%#\d+")
# Names that a pass is likely to want for itself, and ones that need quotes.
_AWKWARD_NAMES = (
    *("x", "x.i0", "x.i1", "x.upto0", "else", "cond.load", "cond.store", "scalar_mask", "res.phi.else"),
    *("slot", "ptr", "i32", "label", "-1", "$a", '"a b"', '"0"', '"<2 x i8>"', '"p;q, %r"', '"\\22"'),
)


class Module:
    """What the functions of one program share."""

    def __init__(self, random, version, features):
        self.random = random
        self.version = version
        self.features = features
        self.typed = version < 15
        self.pointer = self.pointer_to("i8")
        self.functions = []
        self.globals = {}
        self.declarations = {}
        # The scalar definition that stands for each masked intrinsic in the reference spelling.
        self.models = {}
        self.output_bytes = 0
        # A program keeps to a few shapes, so that its instructions feed one another.
        small = (1, 2, 2, 3, 4, 4, 4, 5, 6, 7, 8, 8)
        self.counts = [random.choice(small), random.choice((*small, 16, 16, 32))]
        self.wide = "wide" in features and random.random() < 0.06
        if self.wide:
            self.counts[1] = random.choice((64, 65, 128, random.randint(64, 130)))
        elif random.random() < 0.3:
            self.counts[1] = random.randint(9, 33)
        integers = ["i8", "i16", "i32", "i32", "i64"]
        if "odd-widths" in features:
            integers += ["i1", "i24", random.choice(("i4", "i7", "i33", "i48", "i128"))]
        self.lanes = {
            "int": random.sample(integers, 3),
            "float": random.sample(("float", "float", "double", "double", "half"), 2),
            "pointer": [self.pointer.lane],
        }

    def pointer_to(self, type):
        return Type(f"{type}*" if self.typed else "ptr")

    def text(self, reference):
        integers = "i64:64-i128:128" if self.version >= 18 else "i64:64"
        spaces = "p270:32:32-p271:32:32-p272:64:64-" if self.version >= 10 else ""
        header = (
            f'target datalayout = "e-m:e-{spaces}{integers}-f80:128-n8:16:32:64-S128"\n'
            'target triple = "x86_64-unknown-linux-gnu"'
        )
        declared = self.declarations | self.models if reference else self.declarations
        text = "\n\n".join([header, *self.globals.values(), *self.functions, *declared.values()]) + "\n"
        if reference:
            for name in self.models:
                text = text.replace(f"@{name}(", f"@model.{name}(")
        return text


class Function:
    """One function under construction. Its first four parameters are the program's buffers.

    `pool` holds values that dominate the current block and have no undef or poison lane. A NaN in one may
    have any sign and payload. The current code runs at most `repeats` times, and `iteration` numbers them.
    """

    def __init__(self, module, name, parameter_types=()):
        self.module = module
        self.random = module.random
        self.version = module.version
        self.name = name
        self.locals = 0
        self.parameters = [Value(type, self.local()) for type in (*[module.pointer] * 4, *parameter_types)]
        self.input, self.masks, self.output, self.arena, *self.pool = self.parameters
        self.used = set()
        self.entry = self.block = self.local()
        self.blocks = {self.entry: []}
        self.iteration = integer(0)
        self.repeats = 1
        self.depth = 0

    def chance(self, probability):
        return self.random.random() < probability

    def one_of(self, *choices):
        return self.random.choice(choices)

    def since(self, version, *choices):
        """The choices, if the dialect can spell them."""
        return choices if self.version >= version else ()

    def local(self):
        self.locals += 1
        return f"%#{self.locals}"

    def start(self, label):
        self.block = label
        self.blocks[label] = []

    def do(self, text):
        self.blocks[self.block].append(text)

    def emit(self, type, text):
        value = Value(type, self.local())
        self.do(f"{value.name} = {text}")
        return value

    def binary(self, opcode, left, right):
        return self.emit(left.type, f"{opcode} {left}, {right.name}")

    def compare(self, opcode, left, right):
        return self.emit(left.type.of("i1"), f"{opcode} {left}, {right.name}")

    def select(self, condition, chosen, other):
        return self.emit(chosen.type, f"select {condition}, {chosen}, {other}")

    def cast(self, opcode, value, type):
        return value if value.type == type else self.emit(type, f"{opcode} {value} to {type}")

    def bitcast(self, value, type):
        count = type.count
        if type.lane == "i1" and not value.type.count and count > 8 and count & (count - 1):
            # LLVM's x86 back end asserts on such a cast from a scalar. It takes one from a vector.
            value = self.insert(self.undefined(value.type.times(1)), value, integer(0))
        return self.cast("bitcast", value, type)

    def resize(self, value, lane, extend="zext"):
        type = value.type.of(lane)
        return self.cast("trunc" if type.bits < value.type.bits else extend, value, type)

    def extract(self, value, index):
        return self.emit(value.type.scalar, f"extractelement {value}, {index}")

    def insert(self, value, lane, index):
        return self.emit(value.type, f"insertelement {value}, {lane}, {index}")

    def shuffle(self, left, right, lanes):
        """None in `lanes` is an undefined lane."""
        mask = ", ".join(str(self.undefined(Type("i32"))) if at is None else f"i32 {at}" for at in lanes)
        spelled = "zeroinitializer" if set(lanes) == {0} else f"<{mask}>"
        type = left.type.times(len(lanes))
        return self.emit(type, f"shufflevector {left}, {right}, {type.of('i32')} {spelled}")

    def splat(self, scalar, count):
        type = scalar.type.times(count)
        at = 0 if self.chance(0.7) else self.random.randrange(count)
        seeded = self.insert(self.undefined(type), scalar, integer(at))
        return self.shuffle(seeded, self.undefined(type), [at] * count)

    def undefined(self, type):
        return Value(type, self.one_of("undef", *self.since(12, "poison")))

    def intrinsic(self, type, name, *arguments, spelled=None):
        """Declare and call `llvm.name`. `spelled` is the arguments' text, where they carry attributes."""
        types = ", ".join(str(argument.type) for argument in arguments)
        self.module.declarations[f"llvm.{name}"] = f"declare {type} @llvm.{name}({types})"
        marker = self.one_of("", "", "tail ")
        text = f"{marker}call {type} @llvm.{name}({', '.join(map(str, spelled or arguments))})"
        return self.do(text) if type == "void" else self.emit(type, text)

    def alloca(self, type, align=None):
        slot = Value(self.module.pointer_to(type), self.local())
        line = f"{slot.name} = alloca {type}" + (f", align {align}" if align else "")
        # An alloca late in the entry block tests the passes that split that block.
        self.blocks[self.entry].insert(len(self.blocks[self.entry]) if self.block == self.entry else 0, line)
        return slot

    def point_at(self, pointer, type):
        """The same pointer or pointers, fit to access `type`."""
        return self.cast("bitcast", pointer, pointer.type.of(self.module.pointer_to(type).lane))

    def advance(self, pointer, offset, flags=""):
        """An i8 pointer moved by `offset` bytes."""
        return self.emit(
            pointer.type.times(pointer.type.count or offset.type.count),
            f"getelementptr {flags}i8, {pointer}, {offset}",
        )

    def slot(self, buffer, start, stride):
        """The address in `buffer` that belongs to the current iteration."""
        offset = integer(start)
        if self.repeats > 1:
            offset = self.binary("add", self.binary("mul", self.iteration, integer(stride, I64)), offset)
        return self.advance(buffer, offset, "inbounds ")

    def load(self, type, pointer, align, flags=""):
        suffix = f", align {align}" if align else ""
        return self.emit(type, f"load {flags}{type}, {self.point_at(pointer, type)}{suffix}")

    def store(self, value, pointer, align, flags=""):
        suffix = f", align {align}" if align else ""
        self.do(f"store {flags}{value}, {self.point_at(pointer, value.type)}{suffix}")

    def finish(self, head):
        """Add the function to its module. `head` is the text between `define` and the name."""
        labels = list(self.blocks)[1:]
        if self.chance(0.5):
            self.random.shuffle(labels)
        labels.insert(0, self.entry)
        names = self._names(labels)
        # Before LLVM 9 an unnamed block or parameter takes a number that cannot be written.
        hidden = {local for local, name in names.items() if self.version < 9 and name[1:].isdigit()}
        parameters = ", ".join(str(p.type if p.name in hidden else p) for p in self.parameters)
        lines = [f"define {head} @{self.name}({parameters}) {{"]
        for label in labels:
            name = names[label][1:]
            if label != self.entry or not name.isdigit():
                lines.append(f"; <label>:{name}:" if label in hidden else f"{name}:")
            lines += [f"  {line}" for line in self.blocks[label]]
        self.module.functions.append(_LOCAL.sub(lambda found: names[found[0]], "\n".join([*lines, "}"])))

    def _names(self, labels):
        defined = [parameter.name for parameter in self.parameters]
        for label in labels:
            defined += [label, *(line.split()[0] for line in self.blocks[label] if line[0] == "%")]
        numbered = self.one_of(0, 0.5, 1)
        awkward = self.random.sample(_AWKWARD_NAMES, self.one_of(0, 8))
        names, number = {}, 0
        for local in defined:
            if self.chance(numbered):
                names[local] = f"%{number}"
                number += 1
            else:
                names[local] = f"%{awkward.pop()}" if awkward and self.chance(0.15) else f"%v{local[2:]}"
        return names
