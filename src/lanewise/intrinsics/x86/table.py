"""Turn a name, a signature and a formula into a row of the intrinsic table."""

from __future__ import annotations

from ...ir import I1, Constant, Int, StructType
from ..rows import Row
from .signatures import Signature
from .terms import Lane, Term, constant, evaluate, join, leaves

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from ...ir import Builder, Instruction, Value
    from ..rows import Site

WIDTHS = (128, 256, 512)
# The suffixes of names, with the lane types that they stand for.
INTEGERS = {"b": "i8", "w": "i16", "d": "i32", "q": "i64"}
FLOATS = {"s": "f32", "d": "f64"}
NARROWINGS = ("wb", "db", "dw", "qb", "qw", "qd")
STRICT = "a strictfp call depends on the floating-point environment"
STATIC_ROUNDING = "scalar IR has no static rounding mode"


class Entry:
    """One name with one signature. Its function is given the `settings` first, and then, by `kind`:

    "whole": each operand, as a list of terms if it is a vector, a term, or an integer if it is an immediate.
        It returns the result's lanes; any that are missing are zero, and i1 lanes can fill an integer.
    "lanewise": the same with one lane of each vector. It returns one lane.
    "memory": a builder and the call. It returns what `Row.generalize` does.
    """

    __slots__ = ("name", "notation", "width", "kind", "function", "settings")

    def __init__(
        self,
        name: str,
        notation: str,
        width: int,
        kind: str,
        function: Callable[..., Any],
        settings: tuple[object, ...],
    ) -> None:
        self.name = name
        self.notation = notation
        self.width = width
        self.kind = kind
        self.function = function
        self.settings = settings

    @property
    def signature(self) -> Signature:
        return Signature(self.notation, self.width)


class Table:
    """`names` lists the 128-, 256- and 512-bit names, as far as they exist, with `-` for a gap.

    A `#` in a name stands for its width; in the last name, for each remaining width.
    """

    __slots__ = ("_lines", "floating", "stays")

    def __init__(self, floating: bool = False, stays: str = "") -> None:
        self._lines: list[tuple[str, str, str, Callable[..., Any], tuple[object, ...]]] = []
        self.floating = floating
        """Whether the instructions depend on MXCSR, or raise exceptions in it."""
        self.stays = stays
        """Why the formulas only tell which lanes are read, if that is so."""

    def whole(
        self, names: str, notation: str, function: Callable[..., list[Term]], *settings: object
    ) -> None:
        self._lines.append((names, notation, "whole", function, settings))

    def lanewise(self, names: str, notation: str, function: Callable[..., Term], *settings: object) -> None:
        self._lines.append((names, notation, "lanewise", function, settings))

    def memory(self, names: str, notation: str, function: Callable[..., Any], *settings: object) -> None:
        self._lines.append((names, notation, "memory", function, settings))

    def entries(self, word: str = "") -> list[Entry]:
        """Those of each line whose `names` hold `word`. They are made late, since few are ever needed."""
        found = []
        for names, notation, kind, function, settings in self._lines:
            if word not in names:
                continue
            listed = names.split()
            for width, name in zip(WIDTHS, listed + listed[-1:] * 2 * ("#" in listed[-1]), strict=False):
                if name != "-":
                    found.append(
                        Entry(name.replace("#", str(width)), notation, width, kind, function, settings)
                    )
        return found

    def row(self, name: str) -> Row | None:
        first, stem = None, name
        for width in WIDTHS:
            stem = stem.replace(str(width), "#")
        for entry in [each for each in self.entries(max(stem.split("#"), key=len)) if each.name == name]:
            rows = _Described(entry, self).rows()
            for row in reversed(rows):
                row.otherwise, first = first, row
        return first


class _Described:
    """An entry in use. Calls in a row often have the same literals, so the last formula is kept."""

    __slots__ = ("entry", "signature", "table", "_last", "_last_reads")

    def __init__(self, entry: Entry, table: Table) -> None:
        self.entry = entry
        self.signature = entry.signature
        self.table = table
        self._last: tuple[object, list[Term]] = (None, [])
        self._last_reads: tuple[object, list[list[tuple[int, int]]]] = (None, [])

    def rows(self) -> list[Row]:
        """The first that accepts a call is the one for it."""
        fits, stays = self.signature.fits, self.table.stays
        if self.entry.kind == "memory":
            return [Row(accepts=fits, generalize=self.generalize, pure=self.signature.result.lanes > 0)]
        reads = None if isinstance(self.signature.result, StructType) else self.reads
        row = Row(accepts=fits, reads=reads, compute=None if stays else self.compute, stays=stays)
        if not self.table.floating:
            return [row]
        return [
            Row(accepts=self.is_strict, stays=stays or STRICT, pure=False),
            Row(accepts=self.rounds_statically, reads=reads, stays=STATIC_ROUNDING),
            row,
        ]

    def is_strict(self, call: Instruction) -> bool:
        function, site = call.function, call.form.call
        return (site is not None and "strictfp" in site.attributes) or "strictfp" in function.attributes

    def rounds_statically(self, call: Instruction) -> bool:
        return self.signature.fits(call) and not self.signature.rounds_to_nearest(call)

    def generalize(self, call: Instruction, builder: Builder) -> Value | None:
        result: Value | None = self.entry.function(*self.entry.settings, builder, call)
        return result

    def compute(self, site: Site) -> list[Value]:
        lanes = [site.lanes(index) for index in range(len(site.arguments))]
        return evaluate(self._formula(lanes), site.builder, lanes, site.call.stem)

    def reads(self, call: Instruction, lane: int) -> list[tuple[int, int]]:
        literals = [each if isinstance(each, Constant) else None for each in call.arguments]
        key, found = self._last_reads
        if key != literals:
            parameters = self.signature.parameters
            lanes: list[Sequence[Value | None]] = [
                ((each.members() if each else None) or [None] * type.lanes) if type.lanes else [each]
                for each, type in zip(literals, [parameter.type for parameter in parameters], strict=True)
            ]
            found = [
                [leaf for leaf in leaves(term) if parameters[leaf[0]].type.lanes]
                for term in self._formula(lanes)
            ]
            self._last_reads = (literals, found)
        return found[lane]

    def _formula(self, lanes: Sequence[Sequence[Value | None]]) -> list[Term]:
        known = [[lane.value if isinstance(lane, Int) else None for lane in each] for each in lanes]
        key, terms = self._last
        if key != known:
            arguments: list[list[Term]] = [
                [Lane(parameter.type.scalar, at, index, value) for index, value in enumerate(known[at])]
                for at, parameter in enumerate(self.signature.parameters)
            ]
            terms = _complete(self.signature, _apply(self.entry, self.signature, arguments), arguments)
            self._last = (known, terms)
        return terms


def _apply(entry: Entry, signature: Signature, arguments: list[list[Term]]) -> list[Term]:
    operands: list[object] = []
    for parameter, lanes in zip(signature.parameters, arguments, strict=True):
        if "low" in parameter.roles or ("in" in parameter.roles and not parameter.type.lanes):
            operands.append(lanes[0].known if parameter.immediate else lanes[0])
        elif "in" in parameter.roles:
            operands.append(lanes)
    if entry.kind == "whole":
        return list(entry.function(*entry.settings, *operands))
    count = min((len(each) for each in operands if isinstance(each, list)), default=1)
    return [
        entry.function(
            *entry.settings, *[each[lane] if isinstance(each, list) else each for each in operands]
        )
        for lane in range(min(count, signature.result.lanes or count))
    ]


def _complete(signature: Signature, terms: list[Term], arguments: list[list[Term]]) -> list[Term]:
    """Apply the mask, and fill the rest of the result."""
    result = signature.result
    mask, passed, upper = map(signature.index_of, ("mask", "pass", "upper"))
    if mask is not None:
        enabled = _mask_lanes(arguments[mask], len(terms))
        terms = [
            on.select(term, 0 if passed is None else arguments[passed][at])
            for at, (on, term) in enumerate(zip(enabled, terms, strict=True))
        ]
    if upper is not None:
        return terms + arguments[upper][1:]
    if result.lanes:
        return terms + [constant(result.scalar, 0)] * (result.lanes - len(terms))
    return terms if isinstance(result, StructType) else [join(terms, result)]


def _mask_lanes(mask: Sequence[Term], count: int) -> list[Term]:
    """The first lanes of a vector of i1, or the lowest bits of one integer."""
    return list(mask[:count]) if mask[0].type is I1 else [mask[0].bit(at) for at in range(count)]
