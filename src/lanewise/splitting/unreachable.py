"""A table of parts is not shown code that never runs, so what must go from there goes with all the rest."""

from __future__ import annotations

from ..analysis.control_flow import reverse_post_order
from ..ir import Builder, undef
from ..ir.types import TOKEN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..ir import Function, Instruction, Value


def empty_unreachable_blocks(function: Function, must_go: Callable[[Instruction], bool]) -> None:
    """If one of them holds something that must go, each is left with only `unreachable`.

    The blocks stay, since a `blockaddress` may name them.
    """
    reachable = set(reverse_post_order(function))
    dead = [block for block in function.blocks if block not in reachable]
    code = [each for block in dead for each in block.instructions]
    if not any(map(must_go, code)):
        return
    rewriter = function.rewriter
    for joined in dict.fromkeys([each for block in dead for each in block.successors if each in reachable]):
        for phi in joined.phis:
            kept: list[Value] = [each for pair in phi.incoming if pair[1] in reachable for each in pair]
            rewriter.retype(phi, phi.form.changed(operand_types=tuple([each.type for each in kept])), kept)
    # Only debug records can still name these.
    lost: dict[Value, Value] = {
        each: undef(each.type) for each in code if each.ref and each.type is not TOKEN
    }
    for block in dead:
        builder = Builder(function.module)
        builder.unreachable()
        rewriter.set_instructions(block, builder.out)
    rewriter.substitute(lost)
