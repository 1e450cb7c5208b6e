"""Control flow around other steps: diamonds, switches, loops and calls."""

from support.programs.builder import Function
from support.programs.operands import below, condition, observe_since, operand, some_type
from support.programs.values import I64, Value, integer

# The input and the masks are long enough for this many runs of one instruction.
MOST_REPEATS = 48


def fill(f, steps):
    """Add that many random steps. Each may return a value for the pool."""
    for _ in range(steps):
        value = f.random.choice(f.module.steps if f.depth < 2 else f.module.flat_steps)(f)
        if value is not None and value.name.startswith("%") and value not in f.pool:
            f.pool.append(value)


def _region(f, types, steps):
    """Nested steps, and the values of `types` that leave them."""
    mark = len(f.pool)
    f.depth += 1
    fill(f, steps)
    results = [operand(f, type) for type in types]
    observe_since(f, mark)
    f.depth -= 1
    return results


def _phi(type, incoming):
    return f"phi {type} " + ", ".join(f"[ {value.name}, {label} ]" for value, label in incoming)


def _carried_types(f):
    return [some_type(f) for _ in range(f.one_of(1, 1, 2))]


def _join(f, types, edges, arms, join):
    """Fill the blocks `arms`, and merge their values with those of the `edges` straight to `join`."""
    for label in arms:
        f.start(label)
        edges.append((_region(f, types, f.random.randint(0, 2)), f.block))
        f.do(f"br label {join}")
    if f.chance(0.15):
        f.start(f.local())
        looped = [Value(type, f.local()) for type in types]
        for value in looped:
            # Only unreachable code may use its own result.
            f.do(f"{value.name} = select i1 true, {value}, {value}")
        edges.append((looped, f.block))
        f.do(f"br label {join}")
    f.start(join)
    f.random.shuffle(edges)
    for at, type in enumerate(types):
        f.pool.append(f.emit(type, _phi(type, [(values[at], label) for values, label in edges])))


def diamond(f):
    types, join = _carried_types(f), f.local()
    arms = [f.local() for _ in range(f.one_of(1, 2))]
    edges = [([operand(f, type) for type in types], f.block)] if len(arms) == 1 else []
    first, second, *_ = *arms, join
    f.do(f"br {condition(f)}, label {first}, label {second}")
    _join(f, types, edges, arms, join)


def switch(f):
    types, join = _carried_types(f), f.local()
    arms = [f.local(), f.local()]
    edges = [([operand(f, type) for type in types], f.block)] * 2
    default, *targets = f.random.sample([join, join, arms[0], *arms], 5)
    cases = "".join(f"\n    i32 {case}, label {label}" for case, label in enumerate(targets))
    f.do(f"switch {below(f, 5)}, label {default} [{cases}\n  ]")
    _join(f, types, edges, arms, join)


def loop(f):
    room = MOST_REPEATS // f.repeats
    trips = min(room, f.one_of(1, 2, 3, 5, 12, MOST_REPEATS))
    types = _carried_types(f)
    rotate = f.chance(0.25)
    if rotate:
        types = [types[0]] * 2
    initial = [integer(0), *(operand(f, type) for type in types)]
    before, header, after = f.block, f.local(), f.local()
    f.do(f"br label {header}")
    f.start(header)
    phis = [Value(type, f.local()) for type in (I64, *types)]
    counter, *carried = phis
    outer = f.iteration, f.repeats
    f.iteration = f.binary("add", f.binary("mul", f.iteration, integer(trips)), counter)
    f.repeats *= trips
    f.pool += carried
    following = _region(f, types, f.random.randint(1, 3))
    if rotate:
        # One PHI reads another's value from the previous iteration.
        following[1] = carried[0]
    elif types[0].kind == "pointer":
        following[0] = f.advance(carried[0], operand(f, I64.times(f.one_of(0, types[0].count))))
    elif types[0].kind == "int":
        following[0] = f.binary(f.one_of("add", "xor", "sub"), carried[0], following[0])
    else:
        following[0] = f.binary("fadd", carried[0], following[0])
    f.iteration, f.repeats = outer
    step = f.binary("add nuw", counter, integer(1))
    f.do(f"br {f.compare('icmp ult', step, integer(trips))}, label {header}, label {after}")
    f.blocks[header][:0] = [
        f"{phi.name} = {_phi(phi.type, [(first, before), (later, f.block)])}"
        for phi, first, later in zip(phis, initial, (step, *following), strict=True)
    ]
    f.start(after)
    f.used.difference_update(carried)
    return following[0]


def call(f):
    arguments = [operand(f, some_type(f)) for _ in range(f.random.randint(1, 3))]
    type = f.one_of(arguments[0].type, some_type(f))
    callee = Function(f.module, f"{f.name}.{f.locals}", [I64, *(argument.type for argument in arguments)])
    f.local()
    callee.iteration, callee.repeats, callee.depth = callee.pool.pop(0), f.repeats, f.depth
    (result,) = _region(callee, [type], f.random.randint(1, 3))
    observe_since(callee, 0)
    callee.do(f"ret {result}")
    convention = f.one_of("", "fastcc ")
    callee.finish(f"internal {convention}{type}")
    passed = ", ".join(map(str, (*f.parameters[:4], f.iteration, *arguments)))
    return f.emit(type, f"call {convention}{type} @{callee.name}({passed})")


STEPS = (diamond, switch, loop, loop)
CALL_STEPS = (call,)
