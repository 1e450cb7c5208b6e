"""Vector address arithmetic, and vectors that pass through memory."""

from support.programs.builder import ARENA_BYTES
from support.programs.constants import constant, uniform
from support.programs.operands import below, exact, operand, read, some_type, variable
from support.programs.values import I32, I64, Type, Value, integer

_RECORD = "%record = type { i8, [4 x i16], { i32, double } }"
# The element type, then each index after the first: a field number, or None for one that may vary.
_PATHS = (
    *(("i8",), ("i32",), ("i24",), ("double",), ("<4 x i32>",), ("[4 x i16]", None)),
    *(("[4 x [4 x i8]]", None, None), ("%record", 1, None), ("%record", 2, 1), ("<{ i8, i32 }>", 1)),
)
_ENDS = {"[4 x i16]": "i16", "[4 x [4 x i8]]": "i8", "<{ i8, i32 }>": "i32"}


def address(f):
    """A vector GEP. With flags it stays in the arena, and only its distance from there is observed."""
    type = some_type(f, "pointer")
    element, *path = f.random.choice(_PATHS)
    end = _ENDS.get(element, element)
    if element == "%record":
        f.module.globals[element] = _RECORD
        end = "i16" if path[0] == 1 else "double"
    flags = f.one_of("", "", "inbounds ", *f.since(19, "nuw ", "nusw ", "inbounds nuw "))
    shapes = [f.one_of(0, type.count) for _ in range(len(path) + 2)]
    shapes[f.random.randrange(len(shapes))] = type.count
    if flags:
        base = f.splat(f.arena, type.count) if shapes[0] else f.arena
    else:
        base = operand(f, type.times(shapes[0]))
    indices = []
    for field, count in zip((None, *path), shapes[1:], strict=True):
        index = Type(f.one_of("i8", "i16", "i32", "i64"), count)
        if field is not None:
            indices.append(uniform(f, field, I32.times(count)))
        else:
            indices.append(below(f, 4, index) if flags else operand(f, index))
    text = f"getelementptr {flags}{element}, {f.point_at(base, element)}, {', '.join(map(str, indices))}"
    result = f.point_at(f.emit(f.module.pointer_to(end).times(type.count), text), "i8")
    if not flags:
        return result
    origin = f.splat(f.cast("ptrtoint", f.arena, I64), type.count)
    return f.binary("sub", f.cast("ptrtoint", result, origin.type), origin)


def through_stack(f):
    """Store a vector in an alloca, perhaps change one lane there, and load it."""
    type = some_type(f)
    if type.bits % 8 and type.bits > 4:
        type = type.of("i8")
    align = f.one_of(None, 1, 4, 16, 64)
    slot = f.alloca(type, align)
    f.store(exact(f, operand(f, type)), slot, align)
    if type.bits in (8, 16, 32, 64) and f.chance(0.6):
        offset = f.binary("mul", below(f, type.count, I64), integer(type.bits // 8))
        f.store(exact(f, operand(f, type.scalar)), f.advance(f.point_at(slot, "i8"), offset), 1)
    if type.bits % 8 == 0 and type.kind != "pointer" and type.total_bits <= 256 and f.chance(0.3):
        type = Type("i8", type.total_bits // 8)
    return f.load(type, slot, align if align or type.lane != "i8" else 1)


def overwrite(f):
    """A load, then a store over part of what it read: the load's lanes must not move past the store."""
    type = some_type(f, "int", "float")
    if not type.storable:
        return None
    start = f.one_of(8, ARENA_BYTES - type.total_bits // 8)
    pointer = f.advance(f.arena, integer(start))
    f.pool.append(f.load(type, pointer, 1))
    f.store(exact(f, variable(f, type)), f.advance(f.arena, integer(start - f.one_of(0, 1, 4, 8))), 1)
    return f.load(type, pointer, 1) if f.chance(0.5) else None


def global_vector(f):
    type = some_type(f)
    if type.bits not in (8, 16, 32, 64):
        return read(f, type)
    name = f"@table{len(f.module.globals)}"
    f.module.globals[name] = f"{name} = internal constant {constant(f, type)}"
    return f.load(type, Value(f.module.pointer_to(type), name), None)


STEPS = (*[address] * 3, *[through_stack] * 2, overwrite, global_vector)
