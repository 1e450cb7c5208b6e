"""While the source runs, give each of its lanes the term of a target's lane that is provably equal.

Samples suggest the term. A small query proves it, with the values that both sides already share cut off. So
the sides stay one term at each step, however differently they spell it, and little is left to ask at the end.
"""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

from ..limits import OutOfTime, check_limits, time_left
from ..semantics.behaviour import Behaviour
from ..semantics.lanes import SmtLane, poison_causes
from ..terms.bits import and_, extract, ne, not_, plus, sext, split_offset, sub, ule, zext
from ..terms.contents import Apart
from ..terms.model import Model
from ..terms.outlines import FormulaOutline, is_opaque
from ..terms.premises import Premises
from ..terms.queries import Queries
from ..terms.samples import Samples, Signature
from ..terms.table import FALSE, TRUE, UNDEF, Replacement, SmtTerm, const, walk

_SAMPLES = 8
_CANDIDATES = 2
_FLOAT_SIZE = 80
_MAX_FLOATS = 2
_LAYERS = 3
_LOCAL_SIZE = 1500
CONTEXT_SIZE = 500
_MAX_DISTANCE = 1 << 16
# The share of the time that merges which come to nothing may take.
_WASTE = 0.3


class Merger:
    """`facts` hold in every execution that matters. More may be added as the source runs."""

    def __init__(self, queries: Queries) -> None:
        self.queries = queries
        self.facts: list[SmtTerm] = []
        self._arithmetic = Premises(queries.expand, is_opaque)
        self._terms: dict[SmtTerm, None] = {}
        """Those of the target."""
        self._words: dict[SmtTerm, None] = {}
        """Those of them that instructions give, whose slices may be lanes of the source."""
        self._bases: dict[SmtTerm, None] = {}
        """The target's addresses, without their constant offsets."""
        self._excluded: dict[SmtTerm, dict[SmtTerm, None]] = {}
        """By guard, what would have been poison where that is undefined."""
        self._shared: set[SmtTerm] = set()
        self._done: dict[tuple[SmtTerm, SmtTerm, SmtTerm], SmtTerm] = {}
        self._distances: dict[tuple[SmtTerm, SmtTerm], list[tuple[int, int, bool]]] = {}
        self._random = Random(0)
        self._patience = _WASTE * time_left()
        self._context, self._samples = TRUE, Samples([{}] * _SAMPLES)
        self._index: dict[int, dict[Signature, list[SmtTerm | tuple[SmtTerm, int]]]] = {}
        self._is_sampled = True

    def learn(self, target: Behaviour) -> int:
        """The result is how many terms the target has."""
        lanes = [lane for step in target.steps for lane in step.result if not lane.bits.taint & UNDEF]
        self._words = {lane.bits: None for lane in lanes if not lane.provenance}
        self._terms = dict.fromkeys(walk([lane.bits for lane in lanes], lambda term: term.width))
        self._bases = {
            base: None for lane in lanes if lane.provenance and (base := split_offset(lane.bits)[0])
        }
        return len(self._terms)

    def enter(self, context: SmtTerm) -> SmtTerm:
        """From now on look for what is equal where `context` holds. The result is the context until now."""
        outer = self._context
        if context is not outer:
            self._context, self._is_sampled = context, False
        return outer

    @property
    def samples(self) -> Samples:
        if not self._is_sampled:
            self._samples, self._is_sampled = Samples(self.inputs(self._context, _SAMPLES)), True
            self._index = {}
        return self._samples

    def inputs(self, condition: SmtTerm, count: int) -> list[dict[SmtTerm, int]]:
        """Values under which a condition and the facts hold, as far as some are found; and as varied as can
        be."""
        formula = and_(condition, *self.facts)
        outline = FormulaOutline([formula], CONTEXT_SIZE, is_opaque)
        rough = outline.of[formula]
        try:
            model = self.queries.example(rough)
        except OutOfTime:
            check_limits()
            model = None
        if model is None:
            return [{}] * count
        leaves = [term for term in walk([self.queries.expand(rough)]) if term.op == "var"]
        values, found = {leaf: model[leaf] for leaf in leaves}, []
        for _ in range(min(count, 3)):
            for leaf in [each for each in leaves if each.width > 1] * 2:
                values = self._varied(rough, values, leaf)
            found.append({outline.originals.get(leaf, leaf): value for leaf, value in values.items()})
        return [found[at % len(found)] for at in range(count)]

    def _varied(self, formula: SmtTerm, values: dict[SmtTerm, int], leaf: SmtTerm) -> dict[SmtTerm, int]:
        random, old = self._random, values[leaf]
        for value in (
            random.getrandbits(leaf.width * 3 // 4),
            random.getrandbits(leaf.width // 3 + 1),
            old + 64,
            old + 1,
        ):
            model = Model(self.queries.expand)
            tried = {**values, leaf: value % (1 << leaf.width)}
            model.leaves.update(tried.items())
            if model[formula]:
                return tried
        return values

    def assume(self, fact: SmtTerm) -> None:
        self.facts.append(fact)
        self._arithmetic.assume(fact)

    def refutes(self, condition: SmtTerm, is_lemma: bool = False) -> bool:
        """By the facts and plain arithmetic. With `is_lemma`, a goal will ask the same."""
        if condition.value >= 0:
            return condition is FALSE
        is_refuted = self._arithmetic.refutes(condition, min(1.0, time_left() / 8))
        if is_refuted and is_lemma:
            self.queries.lemmas[and_(condition, *self.facts)] = None
        return is_refuted

    def is_shared(self, term: SmtTerm) -> bool:
        return term in self._terms

    def apart(self, guard: SmtTerm) -> Apart:
        def is_apart(one: SmtTerm | None, other: SmtTerm | None, distance: int) -> bool:
            if one is None or other is None or abs(distance) > _MAX_DISTANCE or guard is TRUE:
                return False
            gap, distance = sub(one, other) if distance >= 0 else sub(other, one), abs(distance)
            known = self._distances.setdefault((guard, gap), [])
            for low, high, is_ruled_out in known:
                if low <= distance <= high:
                    return is_ruled_out
            # With no arithmetic on the gap, a solver sees at once what a run-time check says of it.
            for low, high in [(1, 4 * distance), (1, distance + 15)] * bool(distance) + [
                (distance, distance)
            ]:
                if self.refutes(and_(guard, ule(const(64, low), gap), ule(gap, const(64, high)))):
                    known.append((low, high, True))
                    return True
            known.append((0, _MAX_DISTANCE, False))
            return False

        return is_apart

    def merged(self, lane: SmtLane, guard: SmtTerm) -> SmtLane:
        """A lane that means the same wherever `guard` holds."""
        bits = lane.bits
        if bits.value >= 0 or lane.taint & UNDEF or lane.poison is TRUE:
            return lane
        if bits in self._terms or (lane.provenance and split_offset(bits)[0] in self._bases):
            self._share(bits)
            return lane
        key = (bits, lane.poison, guard)
        if key not in self._done and self._patience > 0:
            left, self._done[key] = time_left(), bits
            for candidate in self._candidates(lane):
                if self.are_equal(lane, candidate, guard):
                    self._done[key] = candidate
                    self._share(candidate)
                    break
                self._patience -= left - time_left()
                left = time_left()
        return lane._replace(bits=self._done.get(key, bits))

    def excluded(self, poison: SmtTerm, guard: SmtTerm) -> None:
        """The source is undefined if both hold, so nothing after that need be equal there."""
        self._excluded.setdefault(guard, {}).update(poison_causes(poison))

    def _share(self, term: SmtTerm) -> None:
        """A query that cut a slice off its word would lose sight of how the two are related."""
        if term.op in ("extract", "concat", "sext", "not"):
            for arg in term.args:
                self._share(arg)
        elif term.value < 0:
            self._shared.add(term)

    def decided(self, test: SmtLane, guard: SmtTerm) -> SmtTerm:
        """The condition of a branch; or its value, if it has only one inside a loop's iteration."""
        values = set(self.samples[test.bits]) if self._context is not TRUE and test.bits.value < 0 else set()
        if len(values) == 1 and test.bits not in self._terms and not_(test.bits) not in self._terms:
            value = const(1, values.pop())
            if self.refutes(and_(guard, not_(test.poison), ne(test.bits, value))):
                return value
        return test.bits

    def _candidates(self, lane: SmtLane) -> list[SmtTerm]:
        samples, width = self.samples, lane.bits.width
        own, mask = samples[lane.bits], (1 << width) - 1
        if lane.provenance:
            gaps = {
                base: {(x - y) & mask for x, y in zip(own, samples[base], strict=True)}
                for base in self._bases
                if base.width == width
            }
            near = [(base, gap.pop()) for base, gap in gaps.items() if len(gap) == 1]
            near = [(base, gap) for base, gap in near if min(gap, -gap & mask) <= _MAX_DISTANCE]
            return [plus(base, gap) for base, gap in near[: _CANDIDATES + 1]]
        if len(set(own)) == 1:
            return []
        found = []
        for entry in self._of_width(width).get(own, ()):
            found.append(entry if isinstance(entry, SmtTerm) else extract(entry[0], entry[1], width))
        if width == 1:
            found += [not_(each) for each in self._whole(1, tuple(1 - value for value in own))]
        for narrow in (8, 16, 32):
            if narrow < width and not found:
                low = tuple(value & (1 << narrow) - 1 for value in own)
                for extend in (zext, sext):
                    wider = [extend(each, width) for each in self._whole(narrow, low)[:_CANDIDATES]]
                    found += [each for each in wider if samples[each] == own]
        return [] if lane.bits in found else list(dict.fromkeys(found))[:_CANDIDATES]

    def _whole(self, width: int, signature: Signature) -> list[SmtTerm]:
        return [each for each in self._of_width(width).get(signature, ()) if isinstance(each, SmtTerm)]

    def _of_width(self, width: int) -> dict[Signature, list[SmtTerm | tuple[SmtTerm, int]]]:
        """By their values, the target's terms of a width, and then the slices of its wider words."""
        samples = self.samples
        if width not in self._index:
            index = self._index[width] = {}
            for term in self._terms:
                if term.width == width and term.value < 0:
                    index.setdefault(samples[term], []).append(term)
            mask = (1 << width) - 1
            for word in self._words if width >= 8 else ():
                for low in range(0, word.width - width + 1, width) if width < word.width <= 128 else ():
                    index.setdefault(tuple([value >> low & mask for value in samples[word]]), []).append(
                        (word, low)
                    )
        return self._index[width]

    def are_equal(self, lane: SmtLane, other: SmtTerm, guard: SmtTerm) -> bool:
        """Whether a lane has some bits, wherever it is not poison and `guard` holds."""
        differ, causes = ne(lane.bits, other), poison_causes(lane.poison)
        if differ is FALSE:
            return True
        if excluded := self._excluded.get(guard):
            near = FormulaOutline([differ], _FLOAT_SIZE, is_opaque).of
            causes.update({each: None for each in near if each in excluded})
        is_plain = self._context is not TRUE and FormulaOutline([differ], 60, is_opaque).is_whole
        if is_plain and self.refutes(and_(differ, guard, not_(lane.poison))):
            return True
        opened: set[SmtTerm] = {lane.bits, other}
        for _ in range(0 if lane.provenance else _LAYERS):
            formula, outline = self._local(differ, causes, opened)
            if self.queries.roughly_refutes(self.queries.polynomials.merged(formula), 4 * _LOCAL_SIZE):
                return True
            deeper = self._shared.intersection(outline.originals.values()) - opened
            if not deeper or not outline.is_whole:
                break
            opened |= deeper
        return not lane.provenance and self._are_equal_as_floats(
            Replacement(dict.fromkeys(causes.keys() - {FALSE}, FALSE))(differ)
        )

    def _are_equal_as_floats(self, differ: SmtTerm) -> bool:
        """For a conversion or a rounding that the two sides guard in different ways."""
        outline = FormulaOutline(
            [differ],
            _FLOAT_SIZE,
            lambda term: term in self._shared or (is_opaque(term) and term.op != "float"),
        )
        floats = [each for each in outline.of.values() if each.op == "float"]
        if not outline.is_whole or not 0 < len(floats) <= _MAX_FLOATS:
            return False
        return self.queries.roughly_refutes(outline.of[differ], 2 * _FLOAT_SIZE, exact_floats=True)

    def _local(
        self, differ: SmtTerm, causes: dict[SmtTerm, None], opened: set[SmtTerm]
    ) -> tuple[SmtTerm, FormulaOutline]:
        """A condition with the shared terms cut off that are not `opened`, where none of `causes` holds."""

        def stops(term: SmtTerm) -> bool:
            is_closed = term not in opened and (term in self._shared or term.op == "nan")
            return term in causes or is_closed or (is_opaque(term) and term.op != "nan")

        first = FormulaOutline([differ], _LOCAL_SIZE, stops)
        known = Replacement(
            {cut: FALSE for each, cut in first.of.items() if each in causes and cut.op == "var"}
        )
        near = {each: None for each in causes if each not in first.of and each.args and _is_near(each, first)}
        outline = (
            FormulaOutline([differ, *near], _LOCAL_SIZE, lambda t: t not in near and stops(t))
            if near
            else first
        )
        return known(and_(outline.of[differ], *[not_(outline.of[each]) for each in near])), outline


def _is_near(cause: SmtTerm, outline: FormulaOutline) -> bool:
    """Whether it is a short condition on the terms of an outline, as that of an overflow is."""
    level: Iterable[SmtTerm] = [cause]
    for _ in range(5 if cause.op != "or" and not is_opaque(cause) else 0):
        level = [arg for each in level for arg in each.args if arg.value < 0 and arg not in outline.of][:32]
    return not any(level) and cause.op != "or" and not is_opaque(cause)
