"""An inliner: each small function that is not recursive goes into its callers, the deepest first.

lanewise opt --load examples/inliner.py -passes='inline-small<limit=30>' examples/calls.ll
"""

from lanewise import Context, IRError, register_pass
from lanewise.analysis import CallGraph


@register_pass("inline-small")
def inline_small(context: Context, limit: int = 50) -> None:
    """inline the calls of functions with at most `limit` instructions"""
    module = context.module
    graph = CallGraph(module)
    for function in [each for group in graph.bottom_up() for each in group]:
        if function.size > limit or graph.is_recursive(function) or "noinline" in function.attributes:
            continue
        for use in function.uses:
            call = use.instruction
            if use.is_call and call is not None and context.may_change(call.function):
                try:
                    call.inline()
                    context.count("calls inlined")
                except IRError as obstacle:
                    context.leave(call, str(obstacle))
        if function.linkage in ("internal", "private") and not function.uses:
            function.erase()
            context.count("functions removed")
