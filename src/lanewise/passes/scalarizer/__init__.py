"""Split vector instructions into one for each lane.

    %sum = add <2 x i32> %a, %b            ->    %a.i1 = extractelement <2 x i32> %a, i32 1
    %x = extractelement %sum, i32 1              %b.i1 = extractelement <2 x i32> %b, i32 1
                                                 %sum.i1 = add i32 %a.i1, %b.i1

Sound because each lane of these instructions depends only on the same lane of their operands, flags
included. Lanes that nothing uses are never emitted.
"""

from __future__ import annotations

from ...ir import DebugInfo
from ..lanes import split_vectors
from .bitcasts import split_bitcast
from .calls import split_call, split_member
from .lane_moves import split_extract, split_insert, split_shuffle
from .lanewise import LANEWISE, split_lanewise, split_phi
from .memory import split_load, split_store
from .splitter import Splitter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..context import Context
    from .splitter import Rule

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


def scalarize(
    context: Context,
    load_store: bool,
    variable_insert_extract: bool,
    min_bits: int,
    selective: str,
    expand_intrinsics: bool,
) -> None:
    rules = [_RULES | {"load": split_load, "store": split_store} if load_store else _RULES]
    if expand_intrinsics:
        from .expansions import EXPANSIONS

        rules.insert(0, {opcode: EXPANSIONS[opcode] for opcode in ("call", "bitcast", "load", "store")})
    split_functions(context, rules, variable_insert_extract, min_bits, selective)


def split_functions(
    context: Context,
    rules: list[dict[str, Rule]],
    variable_indices: bool = True,
    min_bits: int = 0,
    selective: str = "",
) -> None:
    """Replace each instruction by the first of the rules for its opcode that applies."""
    splitter, debug = Splitter(context, rules, variable_indices, min_bits), DebugInfo(context.module)
    for function in context.module.functions:
        if function.may_spell_vector() and context.may_change(function):
            splitter.kept = set()
            if selective or (function.may_call("llvm.genx.") and not context.lowering):
                from .selective import kept_whole

                splitter.kept = kept_whole(function, selective)
            split = split_vectors(function, splitter.visit, debug, context.trace(function))
            context.count("vector instructions split", split)
