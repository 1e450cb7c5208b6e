"""Turn a name, a signature and a function that gives formulas into a row of the intrinsic table."""

from __future__ import annotations

from ...ir import I1, VOID, Constant, FloatType, Int, StructType
from ..environment import ANY_MODE, NO_MODE, changed_modes, is_strict
from ..notation import Prototype
from ..rows import Row
from .demand import CallFormulas
from .language import ArgumentLane, Formula, ModeTolerant, constant, evaluate
from .operations import join

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, Final

    from ...ir import Builder, Instruction, Type, Value
    from ..notation import Test
    from ..rows import CallLanes

    Line = tuple[str, str, str, Callable[..., Any], tuple[object, ...], Test | None]

APPROXIMATION: Final = "a hardware approximation has no exact scalar form"
ESTIMATE: Final = "a hardware approximation gets the exact result only with --relaxed"
STRICT: Final = "a strictfp call depends on the floating-point environment"
CHANGED_MODE: Final = "it depends on a floating-point mode that this module may change"
STATIC_ROUNDING: Final = "scalar IR has no static rounding mode"
# No family with overloaded names has a wider register, and this bounds the size of a formula.
_WIDEST_OVERLOAD: Final = 128


class CatalogEntry:
    """One name with one signature. Its function is given the `settings` first, and then, by `kind`:

    "whole": each operand, as a list of formulas if it is a vector, a formula, or an integer if it is an
        immediate. It returns the result's lanes. Missing ones are zero, and several can fill a scalar.
    "lanewise": the same with one lane of each vector. It returns one lane.
    "generalize", "compute": for an access to memory or a fence, what that part of a `Row` is given.
    """

    __slots__ = ("name", "width", "notation", "kind", "function", "settings", "also")

    def __init__(self, name: str, width: int, line: Line) -> None:
        self.name = name
        self.width = width
        """That of its register, or 0 if the name does not tell."""
        _, self.notation, self.kind, self.function, self.settings, self.also = line

    @property
    def prototype(self) -> Prototype:
        return Prototype(self.notation, self.width)


class Catalog:
    """Lines of names, each with a signature, a function and its settings. `also` is a further test of a call.

    With `widths`, the names of a line are those for each width of register in turn, as far as they exist,
    with `-` for a gap. A `#` in a name stands for its width; in the last name, for each remaining width.
    Without, they are names that mean the same, less their type suffixes.
    """

    __slots__ = ("_lines", "widths", "floating", "stays", "writes")

    def __init__(
        self, widths: tuple[int, ...] = (), floating: bool = False, stays: str = "", writes: bool = False
    ) -> None:
        self._lines: list[Line] = []
        self.widths = widths
        self.floating = floating
        """Whether its calls on floats read the floating-point environment, or raise exceptions in it."""
        self.stays = stays
        """Why the formulas only tell what is read, if that is so. With ESTIMATE, they give exact results."""
        self.writes = writes
        """Whether its accesses to memory write even where they give a result."""

    def whole(
        self,
        names: str,
        notation: str,
        function: Callable[..., list[Formula]],
        *settings: object,
        also: Test | None = None,
    ) -> None:
        self._lines.append((names, notation, "whole", function, settings, also))

    def lanewise(
        self,
        names: str,
        notation: str,
        function: Callable[..., Formula],
        *settings: object,
        also: Test | None = None,
    ) -> None:
        self._lines.append((names, notation, "lanewise", function, settings, also))

    def generalize(
        self,
        names: str,
        notation: str,
        function: Callable[..., Value | None],
        *settings: object,
        also: Test | None = None,
    ) -> None:
        self._lines.append((names, notation, "generalize", function, settings, also))

    def compute(
        self,
        names: str,
        notation: str,
        function: Callable[..., list[Value]],
        *settings: object,
        also: Test | None = None,
    ) -> None:
        self._lines.append((names, notation, "compute", function, settings, also))

    def entries(self, word: str = "") -> list[CatalogEntry]:
        """Those of each line whose names hold `word`. They are made late, since few are ever needed."""
        found = []
        for line in [each for each in self._lines if word in each[0]]:
            names = line[0].split()
            if "#" in names[-1]:
                names += names[-1:] * len(self.widths)
            for name, width in zip(names, self.widths or (0,) * len(names), strict=False):
                if name != "-":
                    found.append(CatalogEntry(name.replace("#", str(width)), width, line))
        return found

    def row(self, name: str) -> Row | None:
        first, stem = None, name
        for width in self.widths:
            stem = stem.replace(str(width), "#")
        for entry in [each for each in self.entries(max(stem.split("#"), key=len)) if each.name == name]:
            for row in reversed(_Described(entry, self).rows()):
                row.otherwise, first = first, row
        return first


def load_catalog(package: str, module: str) -> Catalog:
    catalog: Catalog = __import__(f"{package}.{module}", fromlist=["CATALOG"]).CATALOG
    return catalog


def find_in_catalogs(package: str, modules: dict[str, str], name: str) -> Row | None:
    """`modules` has some words for each module of a family. It is imported for a name that holds one."""
    for module, words in modules.items():
        if any(word in name for word in words.split()) and (row := load_catalog(package, module).row(name)):
            return row
    return None


class _Described:
    """An entry in use."""

    __slots__ = ("entry", "prototype", "catalog", "_last")

    def __init__(self, entry: CatalogEntry, catalog: Catalog) -> None:
        self.entry = entry
        self.prototype = entry.prototype
        self.catalog = catalog
        # Calls in a row are often alike, so the last formulas are kept, with all that they depend on.
        self._last: tuple[list[Type], list[ArgumentLane], CallFormulas] | None = None

    def rows(self) -> list[Row]:
        """The first that accepts a call is the one for it."""
        kind, stays, results = self.entry.kind, self.catalog.stays, self.prototype.results
        is_pure = results[0].type is not VOID and not self.catalog.writes
        if kind == "generalize":
            return [Row(accepts=self.fits, generalize=self.generalize, pure=is_pure)]
        if kind == "compute":
            return [Row(accepts=self.fits, compute=self.access, pure=is_pure)]
        reads, formulas = (self.reads, self.formulas) if len(results) == 1 else (None, None)
        plain = Row(accepts=self.has_no_obstacle, reads=reads, formulas=formulas, stays=stays)
        plain.compute = None if stays else self.compute
        plain.refine = self.compute if stays == ESTIMATE else None
        rows = [plain]
        if self.catalog.floating:
            # Where the environment matters, so may the exceptions of lanes that nothing reads.
            first = "" if stays == ESTIMATE else stays
            rows += [
                Row(accepts=self.has(why), stays=first or why, pure=False) for why in (STRICT, CHANGED_MODE)
            ]
            rows.append(
                Row(accepts=self.has(STATIC_ROUNDING), reads=reads, formulas=formulas, stays=STATIC_ROUNDING)
            )
        return rows

    def fits(self, call: Instruction) -> bool:
        entry = self.entry
        if not self.prototype.fits(call):
            return False
        if not entry.width and any(type.lanes and type.bits > _WIDEST_OVERLOAD for type in _types(call)):
            return False
        return entry.also is None or entry.also(call)

    def has_no_obstacle(self, call: Instruction) -> bool:
        return self.fits(call) and not self._obstacle(call)

    def has(self, obstacle: str) -> Test:
        return lambda call: self.fits(call) and self._obstacle(call) == obstacle

    def _obstacle(self, call: Instruction) -> str:
        if not (self.catalog.floating and any(isinstance(type.scalar, FloatType) for type in _types(call))):
            return ""
        if is_strict(call):
            return STRICT
        modes = changed_modes(call.function.module)
        if modes and modes > self.formulas(call).modes:
            return CHANGED_MODE
        return "" if self.prototype.rounds_to_nearest(call) else STATIC_ROUNDING

    def generalize(self, call: Instruction, builder: Builder) -> Value | None:
        result: Value | None = self.entry.function(*self.entry.settings, builder, call)
        return result

    def access(self, site: CallLanes) -> list[Value]:
        lanes: list[Value] = self.entry.function(*self.entry.settings, site)
        return lanes

    def compute(self, site: CallLanes) -> list[Value]:
        lanes = [site.lanes(index) for index in range(len(site.arguments))]
        return evaluate(self._formulas(site.call, lanes).lanes, site.builder, lanes, site.call.stem)

    def reads(self, call: Instruction, lane: int) -> list[tuple[int, int]]:
        arguments = call.arguments
        return sorted([leaf for leaf in self.formulas(call).bits_read(lane) if arguments[leaf[0]].type.lanes])

    def formulas(self, call: Instruction) -> CallFormulas:
        return self._formulas(call, [_literal_lanes(each) for each in call.arguments])

    def _formulas(self, call: Instruction, lanes: Sequence[Sequence[Value | None]]) -> CallFormulas:
        types, last = _types(call), self._last
        if last is not None and last[0] == types and _have_same_literals(last[1], lanes):
            return last[2]
        arguments = [
            [ArgumentLane(types[1 + at].scalar, at, index, _literal(lane)) for index, lane in enumerate(each)]
            for at, each in enumerate(lanes)
        ]
        given = _apply(self.entry, self.prototype, types, arguments)
        modes = min(
            [each.modes if isinstance(each, ModeTolerant) else NO_MODE for each in given], default=ANY_MODE
        )
        found = CallFormulas(_complete(self.prototype, types[0], given, arguments), modes)
        self._last = (types, [lane for each in arguments for lane in each if lane.was_asked], found)
        return found


def _types(call: Instruction) -> list[Type]:
    """Those of the result and of each argument."""
    return [call.type, *[each.type for each in call.arguments]]


def _literal_lanes(argument: Value) -> Sequence[Value | None]:
    count = argument.type.lanes
    if not count:
        return [argument]
    return (argument.members() if isinstance(argument, Constant) else None) or [None] * count


def _literal(lane: Value | None) -> int | None:
    return lane.value if isinstance(lane, Int) else None


def _have_same_literals(asked: list[ArgumentLane], lanes: Sequence[Sequence[Value | None]]) -> bool:
    return all(each.literal == _literal(lanes[each.argument][each.index]) for each in asked)


def _apply(
    entry: CatalogEntry, prototype: Prototype, types: list[Type], arguments: list[list[ArgumentLane]]
) -> list[Formula]:
    operands: list[object] = []
    for parameter, type, lanes in zip(prototype.parameters, types[1:], arguments, strict=True):
        if "low" in parameter.roles or ("in" in parameter.roles and not type.lanes):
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
        for lane in range(min(count, types[0].lanes or count))
    ]


def _complete(
    prototype: Prototype, result: Type, lanes: list[Formula], arguments: list[list[ArgumentLane]]
) -> list[Formula]:
    """Apply the mask, and fill the rest of the result."""
    mask, passed, upper = map(prototype.index_of, ("mask", "pass", "upper"))
    if mask is not None:
        enabled = _mask_lanes(arguments[mask], len(lanes))
        lanes = [
            on.select(lane, 0 if passed is None else arguments[passed][at])
            for at, (on, lane) in enumerate(zip(enabled, lanes, strict=True))
        ]
    if upper is not None:
        return [*lanes, *arguments[upper][1:]]
    if result.lanes:
        return lanes + [constant(result.scalar, 0)] * (result.lanes - len(lanes))
    if isinstance(result, (StructType, FloatType)):
        return lanes
    return [lanes[0].resize(result, True) if "signed" in prototype.results[0].roles else join(lanes, result)]


def _mask_lanes(mask: Sequence[Formula], count: int) -> list[Formula]:
    """The first lanes of a vector of i1, or the lowest bits of one integer."""
    return list(mask[:count]) if mask[0].type is I1 else [mask[0].bit(at) for at in range(count)]
