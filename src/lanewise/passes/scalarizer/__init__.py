"""Split vector instructions into one for each lane.

    %sum = add <2 x i32> %a, %b            ->    %a.i1 = extractelement <2 x i32> %a, i32 1
    %x = extractelement %sum, i32 1              %b.i1 = extractelement <2 x i32> %b, i32 1
                                                 %sum.i1 = add i32 %a.i1, %b.i1

Sound because each lane of these instructions depends only on the same lane of their operands, flags
included. Lanes that nothing uses are never emitted.
"""

from __future__ import annotations

from ...splitting.rules.bitcasts import split_bitcast
from ...splitting.rules.calls import split_call, split_member
from ...splitting.rules.lane_moves import split_extract, split_insert, split_shuffle
from ...splitting.rules.lanewise import LANEWISE, split_lanewise, split_phi
from ...splitting.rules.memory import split_load, split_store, split_update
from ...splitting.rules.splitter import LaneSplitter
from ...splitting.undef_lanes import freeze_before_cuts
from ..context import FunctionPass

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...ir import Function
    from ...splitting.rules.splitter import Rule
    from ..context import Context

_RULES: dict[str, Rule] = {
    **dict.fromkeys(LANEWISE, split_lanewise),
    "bitcast": split_bitcast,
    "phi": split_phi,
    "extractelement": split_extract,
    "insertelement": split_insert,
    "shufflevector": split_shuffle,
    "call": split_call,
    "extractvalue": split_member,
}


class Scalarizer(FunctionPass):
    __slots__ = ("_splitter", "_selective", "_register_blocks", "_freezes")

    def __init__(
        self,
        context: Context,
        load_store: bool,
        variable_insert_extract: bool,
        min_bits: int,
        selective: str,
        expand_intrinsics: bool,
        register_blocks: bool,
    ) -> None:
        super().__init__(context)
        rules = [_RULES | {"load": split_load, "store": split_store} if load_store else _RULES]
        if expand_intrinsics:
            from ...splitting.rules.expansions import EXPANSIONS

            rules[0] = rules[0] | {"atomicrmw": split_update}
            rules.insert(0, {opcode: EXPANSIONS[opcode] for opcode in ("call", "bitcast", "load", "store")})
        self._splitter = LaneSplitter(
            context.module, context.keep, context.leave, rules, variable_insert_extract, min_bits
        )
        self._selective = selective
        self._freezes = expand_intrinsics and context.module.dialect.has_freeze
        self._register_blocks = register_blocks

    def run(self, function: Function) -> None:
        context, splitter = self.context, self._splitter
        if function.summary.may_have_vectors and context.may_change(function):
            if self._freezes:
                freeze_before_cuts(function, context.keep.keeps)
            splitter.kept = set()
            if self._selective or (self._register_blocks and function.summary.may_call("llvm.genx.")):
                from .selective import kept_whole

                splitter.kept = kept_whole(function, self._selective)
            context.count("vector instructions split", splitter.split(function, context.trace(function)))
