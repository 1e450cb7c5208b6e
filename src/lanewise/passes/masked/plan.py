"""Decide which masked calls to expand, and how.

The cost model of `auto`: a mispredicted branch costs as much as about twenty redirected lanes, and a
redirected lane about twice as much as a well-predicted branch. So mixed masks go without branches, while
all-on and all-off masks, which predict well and need no work by lane, are tested for first.
"""

from __future__ import annotations

from ...analysis.control_flow import blocks_in_cycles
from ...consumers.function_target import is_native, target_of
from ...intrinsics.generic.masked import masked_call
from ...ir import Constant, Instruction, Int, Poison, Undef

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...intrinsics.generic.masked import MaskedCall
    from ...ir import Block, DataLayout, Function, Value
    from ..context import Context

MOST_UNROLLED_LANES = 64
# A random mask of few lanes is all-on or all-off just often enough to make the tests mispredict. So in a
# loop, a mask that looks random turns them off until about HISTORY_LANES lanes have not.
HISTORY_LANES = 96
_FEW_LANES = range(3, 13)


class MaskedPlan:
    __slots__ = (
        "call",
        "strategy",
        "known",
        "splat",
        "tests_uniform",
        "keeps_history",
        "by_lane",
    )

    def __init__(self, call: MaskedCall, by_lane: bool) -> None:
        self.call = call
        self.strategy = "branch"
        self.known = _known_lanes(call.mask)
        """The mask, if it is a constant."""
        self.splat: Value | None = None
        """The one condition of all lanes, if there is one and the strategy may branch on it."""
        self.tests_uniform = False
        self.keeps_history = False
        self.by_lane = by_lane
        """Whether vectors are only taken apart and put together, never treated as a whole."""

    @property
    def growth(self) -> int:
        """About how many instructions it takes."""
        return 6 * (self.call.mask.type.lanes if self.strategy != "loop" else 4)

    @property
    def is_redirected(self) -> bool:
        return self.strategy == "select" and self.known is None and self.splat is None


def plan_calls(
    context: Context, function: Function, calls: list[Instruction], strategy: str, force: bool, by_lane: bool
) -> dict[Instruction, MaskedPlan]:
    planner = _Planner(context, function, strategy, force, by_lane)
    plans = {}
    for instruction in calls:
        outcome = planner.plan(instruction)
        if isinstance(outcome, MaskedPlan):
            plans[instruction] = outcome
        else:
            context.leave(instruction, outcome)
    return plans


class _Planner:
    __slots__ = (
        "context",
        "function",
        "strategy",
        "force",
        "by_lane",
        "target",
        "prefers_branches",
        "has_stack",
        "is_coroutine",
        "_loops",
    )

    def __init__(
        self, context: Context, function: Function, strategy: str, force: bool, by_lane: bool
    ) -> None:
        self.context = context
        self.function = function
        self.strategy = strategy
        self.force = force
        self.by_lane = by_lane
        self.target = target_of(function)
        attributes = function.attributes
        self.has_stack = "naked" not in attributes
        # LLVM cannot move the slot, whose offset it does not know, into a coroutine's frame.
        self.is_coroutine = function.summary.may_call("llvm.coro.id")
        # A sanitizer would report the slot's undefined bytes, or lose sight of the real address.
        sanitized = any(attribute.name.startswith("sanitize_") for attribute in attributes.members())
        self.prefers_branches = sanitized or self.target.divergent or not self.target.conditional_move
        self._loops: set[Block] | None = None

    def plan(self, instruction: Instruction) -> MaskedPlan | str:
        """A plan, or the reason to leave the call."""
        call, layout = masked_call(instruction), self.context.layout
        if call is None:
            return "its signature is not a known one"
        if not call.mask.type.lanes:
            return "a scalable vector has no fixed lanes"
        if layout is None:
            return "the data layout is unknown"
        if not layout.is_sized(call.data.type.scalar):
            return "its lanes have no known size"
        plan = MaskedPlan(
            call,
            self.target.divergent or (self.by_lane and not self.context.keep.keeps_type(call.data.type)),
        )
        if self.context.keep.keeps(instruction) or (not self.force and is_native(call, self.target)):
            return "the target does this natively"
        if plan.known is None or any(plan.known):
            obstacle = _obstacle(plan, layout)
            if obstacle:
                return obstacle
        self._choose(plan, layout)
        return plan

    def _choose(self, plan: MaskedPlan, layout: DataLayout) -> None:
        call, strategy = plan.call, self.strategy
        lanes = call.mask.type.lanes
        if strategy != "select":
            plan.splat = _splat_source(call.mask)
        if not self.has_stack:
            return
        redirectable = call.address_space == layout.alloca_address_space not in layout.non_integral_spaces
        redirectable = redirectable and not self.is_coroutine
        if strategy == "loop" or (strategy == "auto" and lanes > MOST_UNROLLED_LANES):
            plan.strategy = "loop"
        elif redirectable and (strategy == "select" or (strategy == "auto" and not self.prefers_branches)):
            plan.strategy = "select"
        if strategy == "auto" and plan.is_redirected and lanes > 1 and not plan.by_lane:
            plan.tests_uniform = True
            if self._loops is None:
                self._loops = blocks_in_cycles(self.function)
            plan.keeps_history = lanes in _FEW_LANES and call.instruction.block in self._loops


def _obstacle(plan: MaskedPlan, layout: DataLayout) -> str:
    call = plan.call
    lane = call.data.type.scalar
    if call.is_packed and layout.bits(lane) != 8 * layout.size(lane):
        return "LLVM does not define how far apart padded lanes are packed"
    if not call.is_scattered and layout.bits(lane) % 8 and not (plan.known and all(plan.known)):
        return "its lanes share bytes, so one cannot be accessed without its neighbours"
    return ""


def _known_lanes(mask: Value) -> list[bool] | None:
    """An undef or poison lane counts as off, which touches the least memory."""
    lanes = mask.members() if isinstance(mask, Constant) else None
    if lanes is None or not all(isinstance(lane, (Int, Undef, Poison)) for lane in lanes):
        return None
    return [isinstance(lane, Int) and lane.value == 1 for lane in lanes]


def _splat_source(mask: Value) -> Value | None:
    """The scalar of `shufflevector (insertelement _, %scalar, k), _, <k, k, ...>`."""
    match mask:
        case Instruction(
            "shufflevector",
            [Instruction("insertelement", [vector, scalar, Int(lane)]), _, Constant() as picks],
        ):
            chosen = picks.members()
            if (
                lane < vector.type.lanes
                and chosen
                and all(isinstance(p, Int) and p.value == lane for p in chosen)
            ):
                return scalar
    return None
