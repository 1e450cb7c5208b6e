"""An analysis: list the lanes and bits that are computed although nothing depends on them.

lanewise opt --load examples/wasted_work.py -passes=wasted-work -disable-output examples/kernel.ll
"""

from lanewise import Context, register_pass
from lanewise.analysis.demand import DemandAnalysis
from lanewise.ir import IntType


@register_pass("wasted-work")
def wasted_work(context: Context) -> None:
    """print the values of which only some lanes or bits are needed"""
    for function in context.module.functions:
        demand = DemandAnalysis(function)
        for value in function.instructions:
            lanes = demand.lanes(value)
            if len(lanes) < value.type.lanes:
                print(f"{function.ref}: {value.ref} needs lanes {lanes} of {value.type.lanes}")
            elif isinstance(value.type, IntType) and demand.bits(value) != value.type.mask:
                print(f"{function.ref}: {value.ref} needs bits {demand.bits(value):#x} of {value.type}")
