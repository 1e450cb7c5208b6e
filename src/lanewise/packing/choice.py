"""Choose the form of each operation, with the conversions between forms counted.

A sweep forward finds what each form of a value costs with all that leads to it, a value's cost being shared
among its users. A sweep backward chooses. Single changes that help are then made, and a web of operations
that does not end up cheaper than plain lanes keeps those.
"""

from __future__ import annotations

from .costs import conversion, in_pieces
from .liveness import EVERY_PART, share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from .costs import Choice

# What is not sure to gain is not worth its longer chains of dependences.
_LEAST_GAIN: Final = 0.95
_POLISHING_SWEEPS: Final = 3


class Vertex:
    """A value, or a store. One that is not made by an operation has one choice, which takes nothing."""

    __slots__ = (
        "choices",
        "chosen",
        "sources",
        "users",
        "bits",
        "mask_lane",
        "weight",
        "use_weight",
        "loadable",
        "piece",
        "live",
        "demands",
        "estimates",
        "shares",
        "web",
    )

    def __init__(self, choices: list[Choice], bits: int, weight: float) -> None:
        self.choices = choices
        self.chosen = choices[0]
        self.sources: list[Use] = []
        self.users = 0
        self.bits = bits
        """For a mask, how many lanes it has."""
        self.mask_lane = 0
        """For a mask, the width of the lanes that it is made in; 1 if it is only ever plain."""
        self.weight = weight
        """How often it runs."""
        self.use_weight = 0.0
        self.loadable = 0
        """For a load, the width of the widest words that it may be made in."""
        self.piece = 0
        """For a load, the most that the machine loads at once."""
        self.live = EVERY_PART
        self.demands: dict[int, int] = {}
        """By form, how many users take it so."""
        self.estimates: dict[int, float] = {}
        self.shares: dict[int, float] = {}
        """By form, what `_share` has made of the estimates."""
        self.web: Vertex | None = None
        """Leads to the vertex that stands for all that are connected to this one."""

    def converting(self, held: int, wanted: int) -> float:
        """A form is a width of words. That of a mask is 1, or has the width of its lanes in the thousands."""
        if held == wanted and not self.loadable:
            return 0.0
        used = share(self.live, self.bits if self.mask_lane else self.bits // min(held, wanted))
        weight = min(self.weight, self.use_weight) * used
        if self.loadable:
            loaded = min(wanted, self.loadable)
            loading = self.bits / loaded + in_pieces(self.bits, loaded, self.piece)
            return self.weight * used * loading + weight * conversion(self.bits, loaded, wanted)
        if not self.mask_lane:
            return weight * conversion(self.bits, held, wanted)
        lane, width = divmod(wanted, 1000)
        if held == 1 or wanted == 1:
            return weight * 3.0 * self.bits
        if lane != self.mask_lane:
            return weight * self.bits * max(lane, self.mask_lane) / width * 9
        return weight * conversion(self.bits * lane, held, width)

    def demanded(self, held: int) -> float:
        cost = 0.0
        for form, count in self.demands.items():
            if count:
                cost += self.converting(held, form)
        return cost


class Use:
    """A use of a vertex by an operation, which sees lanes of `plain` bits, or a mask of `mask_lane`."""

    __slots__ = ("source", "plain", "mask_lane")

    def __init__(self, source: Vertex, plain: int, mask_lane: int) -> None:
        self.source = source
        self.plain = plain
        self.mask_lane = mask_lane

    def form(self, choice: Choice) -> int:
        if not choice.takes:
            return self.plain
        return 1000 * self.mask_lane + choice.takes if self.mask_lane else min(choice.takes, self.source.bits)

    def demand(self, choice: Choice, count: int) -> None:
        form, demands = self.form(choice), self.source.demands
        demands[form] = demands.get(form, 0) + count


def choose(vertices: list[Vertex], always_packs: bool) -> None:
    """Each vertex is after its sources, but for PHIs. Its `demands` hold those of what is no operation."""
    operations = [each for each in vertices if len(each.choices) > 1]
    for vertex in vertices:
        for use in vertex.sources:
            use.demand(vertex.chosen, 1)
            if (web := _web_of(use.source)) is not _web_of(vertex):
                web.web = _web_of(vertex)
    plain = _web_costs(vertices)
    if always_packs:
        for vertex in operations:
            vertex.chosen = vertex.choices[-1]
        return
    rounds = 1 + any(use.source.weight > 1 for each in operations for use in each.sources)
    for vertex in vertices * rounds:
        _estimate(vertex)
    for vertex in operations[::-1] * rounds:
        _set(vertex, _cheapest(vertex, True))
    for sweep in range(_POLISHING_SWEEPS):
        changed = False
        for vertex in operations[:: -1 if sweep % 2 else 1]:
            changed |= _set(vertex, _cheapest(vertex, False))
        if not changed:
            break
    packed = _web_costs(vertices)
    for vertex in operations:
        if packed[_web_of(vertex)] > _LEAST_GAIN * plain[_web_of(vertex)]:
            _set(vertex, vertex.choices[0])


def _web_of(vertex: Vertex) -> Vertex:
    while (outer := vertex.web) is not None:
        vertex.web = outer.web or outer
        vertex = outer
    return vertex


def _web_costs(vertices: list[Vertex]) -> dict[Vertex, float]:
    found: dict[Vertex, float] = {}
    for each in vertices:
        web = _web_of(each)
        found[web] = found.get(web, 0.0) + each.weight * each.chosen.cost + each.demanded(each.chosen.gives)
    return found


def _estimate(vertex: Vertex) -> None:
    found: dict[int, float] = {}
    for choice in vertex.choices:
        cost = 0.0
        for use in vertex.sources:
            cost += _share(use, choice)
        cost += vertex.weight * choice.cost
        found[choice.gives] = min(cost, found.get(choice.gives, cost))
    least = min(found.values())
    vertex.estimates = {form: cost - least for form, cost in found.items()}
    vertex.shares.clear()


def _share(use: Use, choice: Choice) -> float:
    """One user's part of the least that a source costs in the form that it wants."""
    source, wanted = use.source, use.form(choice)
    known = source.shares.get(wanted)
    if known is not None:
        return known
    least = -1.0
    for held, estimate in source.estimates.items():
        cost = estimate + source.converting(held, wanted)
        least = cost if least < 0 or cost < least else least
    source.shares[wanted] = least = max(least, 0.0) / source.users
    return least


def _cheapest(vertex: Vertex, by_estimates: bool) -> Choice:
    best, least = vertex.chosen, -1.0
    for use in vertex.sources:
        use.demand(vertex.chosen, -1)
    for choice in vertex.choices:
        cost = vertex.weight * choice.cost + vertex.demanded(choice.gives)
        for use in vertex.sources:
            source, form = use.source, use.form(choice)
            if by_estimates:
                cost += _share(use, choice)
            elif not source.demands.get(form):
                cost += source.converting(source.chosen.gives, form)
        if least < 0 or cost < least:
            best, least = choice, cost
    for use in vertex.sources:
        use.demand(vertex.chosen, 1)
    return best


def _set(vertex: Vertex, choice: Choice) -> bool:
    old, vertex.chosen = vertex.chosen, choice
    for use in vertex.sources if choice is not old else ():
        use.demand(old, -1)
        use.demand(choice, 1)
    return choice is not old
