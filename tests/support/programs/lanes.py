"""Instructions that move lanes: insert, extract, shuffle and bitcast."""

from support.programs.constants import constant
from support.programs.operands import below, exact, operand, read, some_type, variable
from support.programs.values import FLOAT_BITS, I32, I64, Type, Value, integer, vector


def _index(f, count):
    """An index in range. A narrow one is unsigned and may be unable to name the later lanes."""
    type = Type(f.one_of("i1", "i2", "i3", "i8", "i16", "i32", "i32", "i64", "i64"))
    if f.chance(0.5):
        return below(f, count, type)
    return integer(f.random.randrange(min(count, 1 << type.bits)), type)


def extract(f):
    type = some_type(f)
    return f.extract(operand(f, type), _index(f, type.count))


def insert(f):
    type = some_type(f)
    value = operand(f, type)
    for _ in range(f.one_of(1, 1, 2, 3)):
        value = f.insert(value, operand(f, type.scalar), _index(f, type.count))
    return value


def build(f):
    """A vector made lane by lane, in any order."""
    type = some_type(f)
    if type.count > 8 or f.chance(0.4):
        return f.splat(operand(f, type.scalar), type.count)
    value = f.undefined(type)
    for lane in f.random.sample(range(type.count), type.count):
        value = f.insert(value, operand(f, type.scalar), integer(lane, I32))
    return value


def splats(f):
    """Arithmetic in which every lane is the same, or all but one."""
    type = some_type(f, "int")
    left, right = (f.splat(variable(f, type.scalar), type.count) for _ in range(2))
    if f.chance(0.3):
        right = f.insert(right, operand(f, type.scalar), _index(f, type.count))
    return f.binary(f.one_of("add", "sub", "mul", "xor"), left, right)


def shuffle(f):
    type = some_type(f)
    count = f.one_of(type.count, *f.module.counts, f.random.randint(1, 9))
    if f.chance(0.3):
        return f.shuffle(operand(f, type), f.undefined(type), f.random.choices(range(type.count), k=count))
    return f.shuffle(operand(f, type), operand(f, type), f.random.choices(range(2 * type.count), k=count))


def holes(f):
    """Undefined lanes that pass through arithmetic and are then left behind."""
    type = some_type(f, "int")
    kept = sorted(f.random.sample(range(type.count), f.random.randint(1, type.count)))
    lanes = [f.random.randrange(type.count) if lane in kept else None for lane in range(type.count)]
    if f.chance(0.6):
        value = f.shuffle(variable(f, type), f.undefined(type), lanes)
    else:
        value = vector(
            [(f.undefined if at is None else lambda t: constant(f, t))(type.scalar) for at in lanes]
        )
    for _ in range(f.random.randint(0, 2)):
        value = f.binary(f.one_of("add", "mul", "xor", "and"), value, variable(f, type))
    if f.version >= 10 and f.chance(0.3):
        value = f.emit(type, f"freeze {value}")
    return keep_lanes(f, value, kept)


def keep_lanes(f, value, kept):
    """A fully defined value that reads only the lanes `kept`."""
    count = value.type.count
    lanes = [lane if lane in kept else count + lane for lane in range(count)]
    return f.shuffle(value, operand(f, value.type), lanes)


def out_of_range(f):
    """An index past the end gives poison, which is harmless until it is chosen."""
    type = some_type(f)
    value = variable(f, type)
    index = f.one_of(below(f, 2 * type.count), integer(type.count + f.one_of(0, 5), I32))
    fits = f.compare("icmp ult", index, integer(type.count, I32))
    if f.chance(0.5):
        return f.select(fits, f.extract(value, index), operand(f, type.scalar))
    return f.select(fits, f.insert(value, operand(f, type.scalar), index), value)


def bitcast(f):
    source = some_type(f, "int", "int", "float")
    if f.chance(0.2) and "odd-widths" in f.module.features:
        source = source.of("i1")
    total = source.total_bits
    lanes = ["i8", "i16", "i32", "i64", "float", "double", *f.module.lanes["int"]]
    if "odd-widths" in f.module.features:
        lanes += ["i1", "i2", "i3", "i12", "i24"]
    targets = [Type(lane, total // Type(lane).bits) for lane in lanes if total % Type(lane).bits == 0]
    targets = [target for target in targets if target.count <= max(33, source.count) and target != source]
    if total <= 256:
        targets += [Type(f"i{total}")] * 2 + [
            Type(name) for name in ("float", "double") if FLOAT_BITS[name] == total
        ]
    if not targets:
        return None
    target = f.random.choice(targets)
    if f.chance(0.3):
        source, target = target, source
    value = exact(f, operand(f, source))
    if target.count and target.bits % 8 and target.bits not in (1, 2, 4):
        # LLVM would fold a load and this cast into a packed load, which it compiles wrongly.
        whole = source.of(f"i{source.bits}")
        value = f.binary("add", f.cast("bitcast", value, whole), read(f, whole))
    return f.bitcast(value, target)


def opaque_constant(f):
    """Lanes of a constant expression that only the linker can work out."""
    f.module.globals["anchor"] = "@anchor = global i8 0"
    address = Value(I64, f"ptrtoint ({f.module.pointer} @anchor to i64)")
    type = f.one_of(Type("i32", 2), Type("i16", 4))
    moved = f.binary("add", Value(type, f"bitcast ({address} to {type})"), variable(f, type))
    slot = f.alloca(I64, 8)
    f.store(address, slot, 8, "volatile ")
    return f.binary("sub", moved, f.load(type, slot, 8, "volatile " * ("volatile" in f.module.features)))


STEPS = (*[extract, insert, shuffle, bitcast] * 3, build, splats, holes, out_of_range, opaque_constant)
