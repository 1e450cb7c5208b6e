"""Wrap calls of x86 intrinsics in functions that run on many records of input.

A record has one register of bytes for each parameter. A function stores the result at the start of its
output. A pointer argument points to the middle of that output, which begins as random bytes.
"""

import random
import re
import struct

import llvmlite.binding as llvm

from lanewise.intrinsics.notation import IMMEDIATES
from lanewise.ir import I1, PTR, VOID, FloatType, StructType, float_of_bits
from support import jit
from support.x86_inputs import REGISTER, registers

RECORD, OUTPUT = 6 * REGISTER, 6 * REGISTER
DEFAULT_MXCSR = 0x1F80
LAYOUT = 'target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"\n'
# What a name needs, in LLVM's words. Every pattern that matches counts.
_FEATURES = {
    r"^ss": "sse4.2",
    r"^sse4a": "sse4a",
    r"^avx|^fma|^vcvt": "avx2 fma f16c",
    r"^avx512": "avx512vl avx512bw avx512dq avx512cd",
    r"^xop": "xop",
    r"^mmx": "mmx sse",
    r"\.qi\.|multishift": "avx512vbmi",
    r"vpsh[lr]d|(compress|expand)\.([bw]\.|v\d+i(8|16))": "avx512vbmi2",
    r"vpdp": "avx512vnni",
    r"vpmadd52": "avx512ifma",
    r"shufbit": "avx512bitalg",
    r"intersect": "avx512vp2intersect",
    r"bf16": "avx512bf16",
    r"gf2p8": "gfni avx512bw",
    r"^pclmul": "pclmul",
    r"^aesni": "aes",
    r"^aesni.*\.(256|512)": "vaes avx512f",
    r"^sha": "sha",
    r"^bmi": "bmi bmi2",
    r"^addcarry|^subborrow": "adx",
    r"^pclmulqdq\.": "vpclmulqdq avx512f",
}
_HOST = llvm.get_host_cpu_features()


def runs_here(name):
    needed = [
        each for pattern, words in _FEATURES.items() if re.search(pattern, name) for each in words.split()
    ]
    assert needed, f"no feature is known for {name}"
    return all(_HOST.get(each) for each in needed)


def lane_bytes(type):
    """An i1 takes a byte, in a record and in the output."""
    return max(1, type.scalar.bits // 8)


class Case:
    """One call. Its immediates, and with `literals` some other arguments, are constants."""

    def __init__(self, entry, seed, literals):
        self.entry, self.prototype = entry, entry.prototype
        self.rng = random.Random(f"{entry.name} {seed}")
        self.arguments = {}
        for at, parameter in enumerate(self.prototype.parameters):
            if parameter.immediate:
                self.arguments[at] = str(self._immediate(parameter.immediate, seed))
            elif literals and parameter.type is not PTR and self.rng.random() < 0.6:
                self.arguments[at] = _literal(parameter.type, self.register(parameter))

    def __repr__(self):
        return f"{self.entry.name} with {self.arguments}"

    def _immediate(self, kind, seed):
        """Successive seeds go through all values."""
        values = list(IMMEDIATES[kind][1])
        random.Random(self.entry.name + kind).shuffle(values)
        return values[seed % len(values)]

    def register(self, parameter):
        type = parameter.type
        if "index" in parameter.roles:
            size = lane_bytes(type)
            indices = [self.rng.randint(-12, 12) for _ in range(REGISTER // size)]
            return b"".join(each.to_bytes(size, "little", signed=True) for each in indices)
        return self.rng.choice(registers("i64" if type is PTR else type.scalar.text))

    def record(self):
        made = []
        for parameter in self.prototype.parameters:
            # Comparisons need equal operands now and then.
            repeats = made and "index" not in parameter.roles and self.rng.random() < 0.08
            made.append(made[-1] if repeats else self.register(parameter))
        return b"".join(made).ljust(RECORD, b"\0")

    def text(self, name, typed):
        def spell(type):
            return "i8*" if typed and type is PTR else type.text

        def place(base, offset, type):
            ref = f"%{base}{offset}"
            lines.append(f"{ref} = getelementptr i8, {spell(PTR)} %{base}, i32 {offset}")
            if typed:
                lines.append(f"{ref}.cast = bitcast i8* {ref} to {type}*")
            return f"{type}* {ref}.cast" if typed else f"ptr {ref}"

        lines, arguments, result = [], [], self.prototype.result
        for at, parameter in enumerate(self.prototype.parameters):
            type = parameter.type
            if type is PTR:
                lines.append(f"%a{at} = getelementptr i8, {spell(PTR)} %out, i32 {OUTPUT // 2 + 1}")
            elif at not in self.arguments:
                stored = _in_memory(type)
                lines.append(f"%m{at} = load {stored}, {place('in', at * REGISTER, stored)}, align 1")
                lines.append(
                    f"%a{at} = {'trunc' if type.scalar is I1 else 'bitcast'} {stored} %m{at} to {type}"
                )
            arguments.append(f"{spell(type)} {self.arguments.get(at, f'%a{at}')}")
        callee = f"{result} @llvm.x86.{self.entry.name}"
        lines.append(f"{'' if result is VOID else '%r = '}call {callee}({', '.join(arguments)})")
        members = result.fields if isinstance(result, StructType) else [] if result is VOID else [result]
        for at, type in enumerate(members):
            value, stored = "%r", _in_memory(type)
            if type is not result:
                lines.append(f"{(value := f'%r{at}')} = extractvalue {result} %r, {at}")
            lines.append(f"%s{at} = {'zext' if type.scalar is I1 else 'bitcast'} {type} {value} to {stored}")
            lines.append(f"store {stored} %s{at}, {place('out', at * REGISTER, stored)}, align 1")
        declaration = (
            f"declare {callee}({', '.join(spell(each.type) for each in self.prototype.parameters)})\n"
        )
        body = "".join(f"  {line}\n" for line in lines)
        return (
            declaration,
            f"define void @{name}({spell(PTR)} %in, {spell(PTR)} %out) {{\n{body}  ret void\n}}\n",
        )


def _in_memory(type):
    return f"<{type.lanes} x i8>" if type.scalar is I1 else type.text


def _literal(type, data):
    size, lane = lane_bytes(type), type.scalar
    values = [int.from_bytes(data[at * size :][:size], "little") for at in range(type.lanes or 1)]
    if isinstance(lane, FloatType):
        texts = [float_of_bits(lane, each).ref for each in values]
    else:
        texts = [str(each & lane.mask) for each in values]
    return "<" + ", ".join(f"{lane} {each}" for each in texts) + ">" if type.lanes else texts[0]


def module_text(cases, typed):
    """Function `f0` is for the first case, and so on. With typed pointers, LLVM 7 could have written it."""
    declarations, functions = zip(*(case.text(f"f{at}", typed) for at, case in enumerate(cases)), strict=True)
    return LAYOUT + "".join(dict.fromkeys(declarations)) + "".join(functions)


def run(text, inputs, typed, cpu, mxcsr=DEFAULT_MXCSR):
    """For each function in turn, its output on each of its records."""
    pointer = "i8*" if typed else "ptr"
    function = "void (i8*, i8*)*" if typed else "ptr"
    drivers = f"""
define void @set_modes(i32 %modes) {{
  %place = alloca i32
  store i32 %modes, i32* %place
  call void asm sideeffect "ldmxcsr ($0)", "r,~{{memory}}"(i32* %place)
  ret void
}}
define void @drive({function} %f, {pointer} %in, {pointer} %out, i64 %count) {{
entry:
  call void @set_modes(i32 {mxcsr})
  br label %loop
loop:
  %at = phi i64 [0, %entry], [%next, %loop]
  %in.at = mul i64 %at, {RECORD}
  %out.at = mul i64 %at, {OUTPUT}
  %record = getelementptr i8, {pointer} %in, i64 %in.at
  %output = getelementptr i8, {pointer} %out, i64 %out.at
  call void %f({pointer} %record, {pointer} %output)
  %next = add i64 %at, 1
  %done = icmp eq i64 %next, %count
  br i1 %done, label %end, label %loop
end:
  call void @set_modes(i32 {DEFAULT_MXCSR})
  ret void
}}
"""
    calls = []
    for at, records in enumerate(inputs):
        drivers += f"define void @run{at}({pointer} %in, {pointer} %out) {{\n"
        drivers += f"call void @drive({function} @f{at}, {pointer} %in, {pointer} %out, i64 {len(records)})\n"
        drivers += "ret void\n}\n"
        before = random.Random(at).randbytes(OUTPUT) * len(records)
        calls.append((f"run{at}", jit.Buffer(b"".join(records)), jit.Buffer(before)))
    outputs = [result.buffers[1] for result in jit.run(text + drivers, calls, cpu=cpu, seconds=600)]
    return [[each[at : at + OUTPUT] for at in range(0, len(each), OUTPUT)] for each in outputs]


def without_payloads(output, code, count):
    """The output with each NaN among its first lanes, of a `struct` format, made the same."""
    size = struct.calcsize(code)
    lanes = [output[at * size :][:size] for at in range(count)]
    values = struct.unpack_from(f"<{count}{code}", output)
    same = [lane if value == value else b"\xff" * size for lane, value in zip(lanes, values, strict=True)]
    return b"".join(same) + output[count * size :]
