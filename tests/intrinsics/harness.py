"""Run many intrinsic calls on the same inputs before and after lowering, in one program each.

Each call gets a function that reads its arguments from a block of memory and writes its result there.
Pointers are typed, so that the same text can be lowered for LLVM 7 and read by the newest.
"""

import random
import re
import struct
import subprocess
from functools import cache
from typing import NamedTuple

import lanewise
from lanewise.intrinsics import row_of
from support import jit, tools, webassembly

ROUNDS = 96
MEMORY = 256
_FLOATS = {"half": (16, 10, "e"), "float": (32, 23, "f"), "double": (64, 52, "d")}


class Call(NamedTuple):
    """An argument that is only a type is an input, called %a0, %a1 and so on; any other stands as written.

    `before` may use the inputs, those of `spare` (%s0...) and %memory. `after` turns %result into %shown,
    which has the type `result`; `returned` is the type of the call if that is another.
    """

    name: str
    result: str
    arguments: tuple[str, ...]
    spare: tuple[str, ...] = ()
    before: str = ""
    after: str = ""
    flags: str = ""
    returned: str = ""

    def __str__(self):
        return f"{self.flags} {self.result} @{self.name}({', '.join(self.arguments)})".strip()


def vector(lanes, element):
    return f"<{lanes} x {element}>"


def parts(type):
    """The lane count and the element. A scalar has one lane."""
    found = re.fullmatch(r"<(\d+) x (.+)>", type)
    return (int(found[1]), found[2]) if found else (1, type)


def width(element):
    return _FLOATS[element][0] if element in _FLOATS else int(element[1:])


def suffix(*types):
    """As in the name of an overloaded intrinsic."""
    spelled = []
    for type in types:
        lanes, element = parts(type)
        lane = f"{'f' if element in _FLOATS else 'i'}{width(element)}"
        spelled.append(f".v{lanes}{lane}" if type[0] == "<" else f".{lane}")
    return "".join(spelled)


def _is_type(argument):
    return re.fullmatch(r"\w+|<\d+ x \w+>", argument) is not None


def _stored(type):
    """Booleans are kept as bytes."""
    return re.sub(r"\bi1\b", "i8", type)


def _size(type):
    lanes, element = parts(_stored(type))
    return lanes * width(element) // 8


def _inputs(call):
    named = [(f"%a{at}", each) for at, each in enumerate(call.arguments) if _is_type(each)]
    return named + [(f"%s{at}", each) for at, each in enumerate(call.spare)]


def _members(call):
    return [] if call.result == "void" else call.result.strip("{ }").split(", ")


def _memory_size(call):
    return MEMORY * ("%memory" in f"{call}{call.before}")


def _block_size(call):
    return _memory_size(call) + sum(map(_size, [type for _, type in _inputs(call)] + _members(call)))


def _place(name, type, offset):
    return (
        f"{name}.byte = getelementptr i8, i8* %memory, i32 {offset}\n"
        f"{name}.at = bitcast i8* {name}.byte to {_stored(type)}*"
    )


def _function(number, call):
    lines, offset = [f"define void @call{number}(i8* %memory) {{"], _memory_size(call)
    for name, type in _inputs(call):
        stored = _stored(type)
        lines += [_place(name, type, offset), f"{name}.in = load {stored}, {stored}* {name}.at, align 1"]
        lines.append(f"{name} = {'bitcast' if stored == type else 'trunc'} {stored} {name}.in to {type}")
        offset += _size(type)
    arguments = [f"{each} %a{at}" if _is_type(each) else each for at, each in enumerate(call.arguments)]
    made = f"call {call.flags} {call.returned or call.result} @{call.name}({', '.join(arguments)})"
    lines += [call.before, made if call.result == "void" else f"%result = {made}", call.after]
    for at, type in enumerate(_members(call)):
        name, stored = "%shown" if call.after else "%result", _stored(type)
        if call.result[0] == "{":
            lines.append(f"%member{at} = extractvalue {call.result} {name}, {at}")
            name = f"%member{at}"
        lines.append(f"%out{at} = {'bitcast' if stored == type else 'zext'} {type} {name} to {stored}")
        lines += [
            _place(f"%out{at}", type, offset),
            f"store {stored} %out{at}, {stored}* %out{at}.at, align 1",
        ]
        offset += _size(type)
    return "\n".join([*lines, "ret void", "}"])


def _declaration(call):
    types = [re.match(r"<.*?>\*?|\S+", each)[0] for each in call.arguments]
    return f"declare {call.returned or call.result} @{call.name}({', '.join(types)})"


_REPEAT = f"""
define i8* @repeat(void (i8*)* %call, i8* %start, i32 %size) {{
entry:
  br label %loop
loop:
  %round = phi i32 [ 1, %entry ], [ %later, %loop ]
  %block = phi i8* [ %start, %entry ], [ %next, %loop ]
  call void %call(i8* %block)
  %next = getelementptr i8, i8* %block, i32 %size
  %later = add i32 %round, 1
  %done = icmp eq i32 %round, {ROUNDS}
  br i1 %done, label %exit, label %loop
exit:
  ret i8* %next
}}"""


def program(calls):
    """A module whose `@run` makes each call on each of its blocks."""
    steps = [
        f"%p{at + 1} = call i8* @repeat(void (i8*)* @call{at}, i8* %p{at}, i32 {_block_size(call)})"
        for at, call in enumerate(calls)
    ]
    functions = [_function(at, call) for at, call in enumerate(calls)]
    run = ["define void @run(i8* %p0) {", *steps, "ret void", "}"]
    return "\n".join([*functions, _REPEAT, *run, *dict.fromkeys(map(_declaration, calls)), ""])


def rows_used(calls):
    """The row of each call."""
    functions = lanewise.parse(program(calls)).functions
    return [
        row_of(next(each for each in function.instructions if each.callee == call.name))
        for function, call in zip(functions, calls, strict=False)
    ]


def lowered(calls, version):
    result = lanewise.lower(lanewise.parse(program(calls), llvm_version=version))
    assert not result.left, [str(each) for each in result.left[:10]]
    return str(result)


@cache
def _edges(element):
    """The most special values of a type, and then many more, as bits."""
    bits = width(element)
    top = 1 << bits - 1
    if element not in _FLOATS:
        near = [
            sign * ((1 << power) + step) for power in range(bits) for step in (-1, 0, 1) for sign in (1, -1)
        ]
        counts = list(range(-bits - 2, bits + 3))
        return [0, 1, -1, top, top - 1, top + 1], near + counts
    _, fraction, code = _FLOATS[element]
    infinity = top - (1 << fraction)
    numbers = [0.25, 0.5, 1, 1.5, 2, 2.5, 3, 3.5] + [
        2.0**p for p in (15, 16, 31, 32, 63, 64) if p < 2 * bits - 16
    ]
    exact = [int.from_bytes(struct.pack("<" + code, each), "little") for each in numbers]
    first = [0, infinity, infinity | 1 << fraction - 1, infinity + 1, exact[2], infinity - 1]
    more = [each + step for each in [*exact, 1 << fraction, 2] for step in (-1, 0, 0, 1)]
    return [[each | sign for each in listed for sign in (0, top)] for listed in (first, more)]


def _lane(element, style, chance):
    bits = width(element)
    first, more = _edges(element)
    style = chance.randrange(4) if style > 3 else style
    if style < 2:
        value = chance.choice(more if style else first)
    elif style == 2:
        value = chance.getrandbits(bits)
    elif element in _FLOATS:
        return struct.pack("<" + _FLOATS[element][2], chance.uniform(-1, 1) * 2 ** chance.randrange(-4, 12))
    else:
        value = chance.randrange(-bits - 2, bits + 3) ^ chance.getrandbits(1) * chance.getrandbits(bits) << 8
    return (value % (1 << bits)).to_bytes(bits // 8, "little")


@cache
def _values(type, place):
    """An argument for each round. In some rounds all lanes of all arguments are of one style."""
    chance, (lanes, element) = random.Random(f"{type} {place}"), parts(type)
    if element == "i1":
        return [bytes(chance.random() < at % 5 / 4 for _ in range(lanes)) for at in range(ROUNDS)]
    return [b"".join(_lane(element, at % 6, chance) for _ in range(lanes)) for at in range(ROUNDS)]


def _blocks(call):
    columns = [_values(vector(_memory_size(call), "i8"), "memory")]
    columns += [_values(type, name) for name, type in _inputs(call)]
    return b"".join(b"".join(row).ljust(_block_size(call), b"\0") for row in zip(*columns, strict=True))


def inputs(calls):
    return b"".join(map(_blocks, calls))


def _without_payloads(call, block):
    """Which NaN an operation gives is open."""
    pieces, at = [], len(block) - sum(map(_size, _members(call)))
    pieces.append(block[:at])
    for lanes, element in map(parts, map(_stored, _members(call))):
        for _ in range(lanes):
            lane, at = block[at : at + _size(element)], at + _size(element)
            number = struct.unpack("<" + _FLOATS[element][2], lane)[0] if element in _FLOATS else 0
            pieces.append(lane if number == number else b"nan")
    return pieces


def differences(calls, expected, actual):
    """For each call whose blocks differ, the first that does."""
    assert len(expected) == len(actual) == ROUNDS * sum(map(_block_size, calls))
    found, start = [], 0
    for call in calls:
        size = _block_size(call)
        for at in range(start, start + ROUNDS * size, size):
            one, other = expected[at : at + size], actual[at : at + size]
            if one != other and _without_payloads(call, one) != _without_payloads(call, other):
                found.append(f"{call}\n  expected {one.hex(' ', -4)}\n  but got  {other.hex(' ', -4)}")
                break
        start += ROUNDS * size
    return found


def run_here(text, data):
    return jit.call(text, "run", jit.Buffer(data), seconds=30).buffers[0]


# The options of llc, the processor of QEMU, the instruction and registers of a system call, and the numbers
# of read, write and exit.
_MACHINES = {
    "aarch64": (
        ["-mattr=+v8.6a,+fullfp16,+fp16fml,+aes,+sha3,+i8mm", "-global-isel=0"],
        "max",
        '"svc 0", "={x0},{x8},{x0},{x1},{x2},~{memory}"',
        (63, 64, 93),
    ),
    "arm": (
        ["-mattr=+v8.6a,+neon,+crypto,+dotprod,+i8mm"],
        "max",
        '"svc 0", "={r0},{r7},{r0},{r1},{r2},~{memory}"',
        (3, 4, 1),
    ),
    "riscv64": (
        ["-mattr=+m,+f,+d,+v"],
        "rv64,v=true,vlen=128,vext_spec=v1.0",
        '"ecall", "={x10},{x17},{x10},{x11},{x12},~{memory}"',
        (63, 64, 93),
    ),
}


def run_in_wasmtime(text, data, folder, features):
    """Relaxed instructions give the results that Wasmtime has on every processor."""
    code, linked = folder / "code.o", folder / "program.wasm"
    text += f"@data = global [{len(data)} x i8] zeroinitializer\n"
    tools.llvm("llc", "-mtriple=wasm32", f"-mattr={features}", "-filetype=obj", "-o", code, text=text)
    tools.llvm("wasm-ld", "--no-entry", "--export=run", "--export=data", code, "-o", linked)
    store, module = webassembly.load(linked)
    exports = webassembly.wasmtime().Instance(store, module, []).exports(store)
    start = exports["data"].value(store)
    exports["memory"].write(store, data, start)
    exports["run"](store, start)
    return bytes(exports["memory"].read(store, start, start + len(data)))


def run_emulated(machine, text, data, folder, level, first=""):
    """Under QEMU, as a program that needs no C library: it reads the data, calls `@run` and writes it.

    The instructions in `first` come before all that.
    """
    options, processor, system_call, (read, write, exit) = _MACHINES[machine]
    word, system = ("i32", "v8a-linux-gnueabihf") if machine == "arm" else ("i64", "-linux-gnu")
    arguments = f"ptr @data, {word} {len(data)})"
    start = f"""
        @data = global [{len(data)} x i8] zeroinitializer
        define void @_start() nounwind {{
          {first}
          call {word} asm sideeffect {system_call}({word} {read}, {word} 0, {arguments}
          call void @run(ptr @data)
          call {word} asm sideeffect {system_call}({word} {write}, {word} 1, {arguments}
          call {word} asm sideeffect {system_call}({word} {exit}, {word} 0, {arguments}
          unreachable
        }}"""
    code, executable, given, made = (folder / name for name in ("code.o", "program", "input", "output"))
    triple = f"-mtriple={machine}{system}"
    if machine == "arm":
        text += "define void @__aeabi_unwind_cpp_pr0() nounwind {\n  ret void\n}\n"
    tools.llvm("llc", triple, f"-O{level}", *options, "-filetype=obj", "-o", code, text=text + start)
    tools.llvm("ld.lld", code, "-o", executable)
    given.write_bytes(data)
    command = [tools.find_program(f"qemu-{machine}"), "-cpu", processor, executable]
    with given.open("rb") as source, made.open("wb") as sink:
        subprocess.run(command, stdin=source, stdout=sink, check=True, timeout=120)
    return made.read_bytes()
