"""A tail call stays a jump only if its result is returned whole, so it must not go through a split PHI."""

from __future__ import annotations

from ...analysis.tail_calls import tail_calls
from ...ir import Builder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Block, Function, Instruction, Value


def return_tail_calls(function: Function) -> None:
    """Return where a tail call's block branches to one that only returns that call's result."""
    returned: dict[Block, dict[Block, Value]] = {}
    leaving: dict[Block, set[Block]] = {}
    for call in tail_calls(function):
        block = call.block
        if block is None or block.terminator.opcode != "br":
            continue
        target = block.successors[0]
        if target not in returned:
            returned[target] = _returned_by_edge(target)
        if returned[target].get(block) is call:
            builder = Builder(function.module)
            builder.attachments = target.terminator.location
            function.rewriter.set_instructions(block, [*block.instructions[:-1], builder.ret(call)])
            leaving.setdefault(target, set()).add(block)
    for target, sources in leaving.items():
        if len(sources) == len(returned[target]):
            builder = Builder(function.module)
            function.rewriter.set_instructions(target, [builder.unreachable()])
        for phi in target.phis:
            _drop_edges(phi, sources)


def _returned_by_edge(block: Block) -> dict[Block, Value]:
    """Empty unless the block returns one of its PHIs. `tail_calls` has shown that it does nothing else."""
    last = block.terminator
    phis = [each for each in block.phis if last.opcode == "ret" and each in last.inputs]
    return {source: value for phi in phis for value, source in phi.incoming}


def _drop_edges(phi: Instruction, sources: set[Block]) -> None:
    kept: list[Value] = [each for pair in phi.incoming if pair[1] not in sources for each in pair]
    phi.rewrite(phi.form.changed(operand_types=tuple([each.type for each in kept])), kept)
