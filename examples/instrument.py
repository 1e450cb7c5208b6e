"""An instrumentation pass with an option: call `hook(address, bytes)` before each store.

lanewise opt --load examples/instrument.py -passes='trace-stores<hook=on_store>' examples/kernel.ll
"""

from lanewise import Context, Error, register_pass
from lanewise.ir import I64, VOID, Builder, Instruction, Value, VectorType, integer


@register_pass("trace-stores")
def trace_stores(context: Context, hook: str = "trace_store") -> None:
    """call a hook with the address and size of each store"""
    layout = context.layout
    if layout is None:
        raise Error("trace-stores needs a data layout")
    for function in context.functions():
        if function.name == hook:
            continue
        for instruction in function.instructions:
            match instruction:
                case Instruction("store", [Value(type=VectorType(scalable=True)), _]):
                    context.leave(instruction, "its size is only known at run time")
                case Instruction("store", [value, pointer]):
                    builder = Builder.before(instruction)
                    address = builder.cast("ptrtoint", pointer, I64, "address")
                    builder.call(hook, VOID, [address, integer(I64, layout.store_size(value.type))])
                    context.count("stores traced")
