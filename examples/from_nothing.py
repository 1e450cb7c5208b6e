"""Build a function in an empty module, and run it with llvmlite's JIT.

python examples/from_nothing.py
"""

import ctypes

import llvmlite.binding as llvm

import lanewise
from lanewise.ir import I32, I64, PTR, Builder, Module, function_type, integer


def build() -> Module:
    """`sum_to(n)` adds the numbers from 1 to n, and prints the sum before it returns it."""
    module = Module(llvm.get_default_triple())
    function = module.add_function("sum_to", function_type(I64, [I64]), ["n"])
    entry, loop, done = (function.add_block(name) for name in ("entry", "loop", "done"))
    (n,), zero = function.arguments, integer(I64, 0)

    builder = Builder.at_end(entry)
    builder.branch_if(builder.icmp("eq", n, 0, "none"), done, loop)

    builder = Builder.at_end(loop)
    left, before = builder.phi(I64, [(n, entry)], "left"), builder.phi(I64, [(zero, entry)], "before")
    after, fewer = builder.binary("add", before, left, "after"), builder.binary("sub", left, 1, "fewer")
    left.add_incoming(fewer, loop)
    before.add_incoming(after, loop)
    builder.branch_if(builder.icmp("eq", fewer, 0, "last"), done, loop)

    builder = Builder.at_end(done)
    total = builder.phi(I64, [(zero, entry), (after, loop)], "total")
    message = module.add_string("the sum is %lld\n")
    builder.call("printf", function_type(I32, [PTR], variadic=True), [message.address, total])
    builder.ret(total)
    return lanewise.run(module, "verify").module


def main() -> None:
    module = build()
    print(module, flush=True)
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(str(module)), machine)
    engine.finalize_object()
    sum_to = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(engine.get_function_address("sum_to"))
    print("it returns", sum_to(100))


if __name__ == "__main__":
    main()
