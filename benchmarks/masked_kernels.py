"""The kernels and masks of the masked-memory benchmark."""

import random
from dataclasses import dataclass
from itertools import product

ELEMENTS = 1 << 18
TABLE = 1 << 12
REGION = 8 * ELEMENTS + 1088
OPERATIONS = ("load", "store", "gather", "scatter", "expandload", "compressstore")
TYPES = ("i8", "i16", "i32", "i64", "float", "double")
MASKS = ("0%", "10%", "50%", "90%", "100%", "runs")
MEAN_RUN = 50


@dataclass(frozen=True)
class Kernel:
    """One masked operation in a loop: `void name(ptr flags, ptr memory, ptr values, ptr indices, i64 n)`."""

    operation: str
    lanes: int
    element: str
    calls: int = 1
    """How many operations share the mask. Each has memory of its own."""

    @property
    def name(self):
        return f"{self.operation}_{self.lanes}_{self.element}_{self.calls}"

    def text(self):
        n, vector = self.lanes, f"<{self.lanes} x {self.element}>"
        return f"""
define void @{self.name}(ptr noalias %flags, ptr noalias %memory, ptr noalias %values, ptr noalias %indices,
                         i64 %n) nounwind {{
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %used = phi i64 [ 0, %entry ], [ %used.next, %loop ]
  %flags.at = getelementptr i8, ptr %flags, i64 %i
  %bytes = load <{n} x i8>, ptr %flags.at, align 1
  %mask = icmp ne <{n} x i8> %bytes, zeroinitializer
  %values.at = getelementptr {self.element}, ptr %values, i64 %i
  %data = load {vector}, ptr %values.at, align 1
{self._address()}
{"".join(self._call(index) for index in range(self.calls))}\
  %i.next = add i64 %i, {n}
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}}
"""

    def _address(self):
        n = self.lanes
        if self.operation in ("expandload", "compressstore"):
            return f"""  %at = getelementptr {self.element}, ptr %memory, i64 %used
  %bits = bitcast <{n} x i1> %mask to i{n}
  %wide = zext i{n} %bits to i64
  %count = call i64 @llvm.ctpop.i64(i64 %wide)
  %used.next = add i64 %used, %count"""
        if self.operation in ("gather", "scatter"):
            return f"""  %indices.at = getelementptr i32, ptr %indices, i64 %i
  %index = load <{n} x i32>, ptr %indices.at, align 4
  %at = getelementptr {self.element}, ptr %memory, <{n} x i32> %index
  %used.next = add i64 %used, 0"""
        return f"  %at = getelementptr {self.element}, ptr %memory, i64 %i\n  %used.next = add i64 %used, 0"

    def _call(self, index):
        n, vector = self.lanes, f"<{self.lanes} x {self.element}>"
        type = f"<{n} x ptr>" if self.operation in ("gather", "scatter") else "ptr"
        pointer, mask = f"{type} align 1 %at{index}", f"<{n} x i1> %mask"
        callee, data = f"@llvm.masked.{self.operation}", f"%loaded{index - 1}" if index else "%data"
        text = f"  %at{index} = getelementptr i8, {type} %at, i64 {index * REGION}\n"
        if self.operation.endswith(("store", "scatter")):
            return f"{text}  call void {callee}({vector} %data, {pointer}, {mask})\n"
        # With several loads, each result but the last is the next one's pass-through.
        text += f"  %loaded{index} = call {vector} {callee}({pointer}, {mask}, {vector} {data})\n"
        last = index == self.calls - 1
        return text + f"  store {vector} %loaded{index}, ptr %values.at, align 1\n" * last


def kernels(lane_counts=(4, 8, 16, 32), operations=OPERATIONS, elements=TYPES, calls=1):
    return [Kernel(*shape, calls) for shape in product(operations, lane_counts, elements)]


def module_text(chosen):
    return 'target triple = "x86_64-unknown-linux-gnu"\n' + "".join(kernel.text() for kernel in chosen)


def flags(kind, seed):
    """One byte for each element: whether its lane is on."""
    generator = random.Random(f"{kind} {seed}")
    if kind == "tails":
        # Rows of 1 to 100 elements, each padded to a whole number of 32 lanes as a vectorised loop does.
        rows = [
            (b"\1" * n).ljust(-(-n // 32) * 32, b"\0")
            for n in generator.choices(range(1, 101), k=ELEMENTS // 32)
        ]
        return b"".join(rows)[:ELEMENTS]
    if kind != "runs":
        threshold = int(kind[:-1]) * 256 // 100
        return generator.randbytes(ELEMENTS).translate(bytes(byte < threshold for byte in range(256)))
    runs, value = bytearray(), 0
    while len(runs) < ELEMENTS:
        runs += bytes([value]) * (1 + int(generator.expovariate(1 / (MEAN_RUN - 0.5))))
        value ^= 1
    return bytes(runs[:ELEMENTS])
