"""Rules for inserts, extracts and shuffles."""

from __future__ import annotations

from ...analysis.demand.masks import lane_numbers, whole_lanes
from ...analysis.known_bits.forward import named_lanes
from ...ir import I32, Constant, Int, Poison, Undef, aggregate, integer, undef, vector_type
from .facts import SCALAR
from .rules import Rewrite, RuleSite, bypasses, rewrites

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ...ir import Value

    Sources = dict[int, tuple[Value, int]]

_MOVES: Final = "insertelement shufflevector"


@bypasses("insertelement")
def unread_insert(site: RuleSite) -> Rewrite | None:
    """insertelement v, x, i -> v, where no live lane can be lane i."""
    lanes = sum([1 << lane for lane in named_lanes(site.known[2], site.shape.lanes)])
    return site.offer(site.operands[0], whole_lanes(site.shape, lanes))


@bypasses("insertelement", inner="extractelement")
def lane_put_back(site: RuleSite) -> Rewrite | None:
    """insertelement v, (extractelement w, i), i -> w, where w is v or only lane i is live."""
    base, scalar, index = site.operands
    extract = site.inner(scalar, "extractelement")
    if extract is None or extract.inputs[0].type is not site.type or not isinstance(index, Int):
        return None
    vector, taken = extract.inputs
    if not isinstance(taken, Int) or taken.value != index.value or index.value >= site.shape.lanes:
        return None
    others = 0 if vector is base else site.shape.all_lanes ^ 1 << index.value
    return site.offer(vector, whole_lanes(site.shape, others))


def _extracted_lane(site: RuleSite) -> int:
    index = site.known[1]
    return index.ones if index.is_constant and index.ones < site.operation.shapes[0].lanes else -1


@bypasses("extractelement")
@bypasses("extractelement", inner=_MOVES)
def extract_of_scalar(site: RuleSite) -> Rewrite | None:
    """extractelement v, i -> the constant or the scalar that was put into that lane."""
    lane = _extracted_lane(site)
    if lane < 0:
        return None
    value, lane = site.facts.origin(site.operands[0], lane)
    return site.offer(value, 0) if lane == SCALAR else None


@rewrites("extractelement", inner=_MOVES)
def extract_at_origin(site: RuleSite) -> Rewrite | None:
    """extractelement v, i -> an extract from the vector that inserts and shuffles took the lane from."""
    lane = _extracted_lane(site)
    if lane < 0:
        return None
    vector, lane = site.facts.origin(site.operands[0], lane)
    if lane == SCALAR or vector is site.operands[0]:
        return None
    return site.offer(site.build.extract(vector, lane), 0)


@rewrites("extractelement", inner="bitcast")
def extract_of_bitcast(site: RuleSite) -> Rewrite | None:
    """extractelement (bitcast v), i -> bitcast x, where x was put into lane i of v, which is as long."""
    cast, lane = site.inner(site.operands[0], "bitcast"), _extracted_lane(site)
    if cast is None or lane < 0 or cast.inputs[0].type.lanes != cast.type.lanes:
        return None
    value, lane = site.facts.origin(cast.inputs[0], lane)
    return site.offer(site.build.cast("bitcast", value, site.type), 0) if lane == SCALAR else None


def _sources(site: RuleSite, depth: int) -> Sources:
    """Where each live lane of a shuffle comes from, `depth` steps back. Poison lanes are left out."""
    found = site.sources.get(depth)
    if found is None:
        found = site.sources[depth] = {}
        later: Sources = (
            _sources(site, depth - 1)
            if depth > 1
            else {lane: (site.instruction, lane) for lane in lane_numbers(site.live)}
        )
        for lane, (value, index) in later.items():
            if index != SCALAR:
                value, index = site.facts.source(value, index)
            if not isinstance(value, Poison):
                found[lane] = (value, index)
    return found


def _in_place(site: RuleSite, sources: Sources) -> Value | None:
    """The one vector that has all these lanes where they are."""
    vectors = {value for value, _ in sources.values()}
    if len(vectors) != 1 or any(lane != place[1] for lane, place in sources.items()):
        return None
    vector = vectors.pop()
    return vector if vector.type is site.type and vector is not site.instruction else None


def _constant_lanes(site: RuleSite, sources: Sources) -> Constant | None:
    filler = site.facts.module.dialect.unused(site.type.scalar)
    lanes = [filler] * site.shape.lanes
    for lane, (value, index) in sources.items():
        if index != SCALAR or not isinstance(value, Constant):
            return None
        lanes[lane] = value
    return (
        site.facts.module.dialect.unused(site.type) if set(lanes) == {filler} else aggregate(site.type, lanes)
    )


def _existing(site: RuleSite, depth: int) -> Rewrite | None:
    sources = _sources(site, depth)
    value = _in_place(site, sources) or _constant_lanes(site, sources)
    return site.offer(value, site.dead) if value else None


@bypasses("shufflevector")
@bypasses("shufflevector", inner="same")
def identity_shuffle(site: RuleSite) -> Rewrite | None:
    """A shuffle that leaves each live lane of one operand in place -> that operand; of constants -> one."""
    return _existing(site, 1)


@bypasses("shufflevector", inner=_MOVES)
def shuffle_and_back(site: RuleSite) -> Rewrite | None:
    """The same, through an inner insert or shuffle."""
    return _existing(site, 2)


def _as_insert(site: RuleSite, depth: int) -> Rewrite | None:
    sources = _sources(site, depth).copy()
    scalars = [lane for lane, place in sources.items() if place[1] == SCALAR]
    if len(scalars) > 1:
        scalars = [lane for lane in scalars if not isinstance(sources[lane][0], Constant)]
    if len(scalars) != 1 or isinstance(sources[scalars[0]][0], Undef):
        return None
    scalar = sources.pop(scalars[0])[0]
    base = _in_place(site, sources) or _constant_lanes(site, sources)
    return site.offer(site.build.insert(base, scalar, scalars[0]), site.dead) if base else None


@rewrites("shufflevector")
def shuffle_to_insert(site: RuleSite) -> Rewrite | None:
    """A shuffle that takes one lane from a constant and leaves the others in place -> an insert."""
    return _as_insert(site, 1)


@rewrites("shufflevector", inner="insertelement")
def shuffle_of_insert(site: RuleSite) -> Rewrite | None:
    """The same for one lane that an inner insert put there."""
    return _as_insert(site, 2)


def _shuffle(site: RuleSite, first: Value, second: Value, mask: list[int]) -> Value:
    dialect = site.facts.module.dialect
    nothing = dialect.unused(I32) if dialect.shuffles_make_poison else undef(I32)
    lanes = [nothing if lane < 0 else integer(I32, lane) for lane in mask]
    operands = [first, second, aggregate(vector_type(I32, len(mask)), lanes)]
    return site.build.emit(site.build.form("shufflevector", operands), operands)


@rewrites("shufflevector", inner="shufflevector")
def shuffle_of_widening(site: RuleSite) -> Rewrite | None:
    """A shuffle of a vector that was only widened for it -> a shuffle of the narrow vector.

    Other pairs stay: one mask that does both may cost a target more than the two.
    """
    inner = site.inner(site.operands[0], "shufflevector")
    if inner is None or inner.inputs[0].type.lanes >= inner.type.lanes or not site.facts.has_one_use(inner):
        return None
    narrow, mask = inner.inputs[0], [-1] * site.shape.lanes
    for lane, (value, index) in _sources(site, 2).items():
        if value is not narrow and not isinstance(value, Undef):
            return None
        mask[lane] = narrow.type.lanes if index == SCALAR else index
    second = (
        undef(narrow.type) if narrow.type.lanes in mask else site.facts.module.dialect.unused(narrow.type)
    )
    return site.offer(_shuffle(site, narrow, second, mask), site.dead)


@rewrites("shufflevector")
def unread_mask_lanes(site: RuleSite) -> Rewrite | None:
    """A lane that is dead or selects poison selects nothing. One that selects undef stays; so do splats."""
    mask = site.facts.known.tables.shuffle_mask(site.instruction)
    if mask is None or len(set(mask)) == 1:
        return None
    sources = _sources(site, 1)
    trimmed = [index if lane in sources else -1 for lane, index in enumerate(mask)]
    if trimmed == mask:
        return None
    return site.offer(_shuffle(site, site.operands[0], site.operands[1], trimmed), site.dead)
