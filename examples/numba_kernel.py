"""Lower the IR that Numba has vectorised, and run it with llvmlite's JIT: python examples/numba_kernel.py"""

import llvmlite.binding as llvm
import numba
import numpy as np

import lanewise

floats = numba.types.CPointer(numba.float32)


@numba.cfunc(numba.void(floats, floats, numba.float32, numba.intp))
def add_scaled(y, x, scale, count):
    for i in range(count):
        y[i] += scale * x[i]


result = lanewise.lower(lanewise.parse(llvm.parse_assembly(add_scaled.inspect_llvm())))
print(f"vector instructions split: {result.counts['vector instructions split']}; left: {len(result.left)}")

lowered = llvm.parse_assembly(str(result))
lowered.verify()
engine = llvm.create_mcjit_compiler(lowered, llvm.Target.from_default_triple().create_target_machine())
engine.finalize_object()
scalar = type(add_scaled.ctypes)(engine.get_function_address(add_scaled.native_name))

x = np.arange(1000, dtype=np.float32)
for name, kernel in (("numba", add_scaled.ctypes), ("lowered", scalar)):
    y = np.ones_like(x)
    kernel(np.ctypeslib.as_ctypes(y), np.ctypeslib.as_ctypes(x), 2.0, len(x))
    print(f"{name}: sum {y.sum():.0f}")
