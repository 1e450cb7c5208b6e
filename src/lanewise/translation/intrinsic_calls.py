"""Calls to intrinsics: each is kept under the name that the release has for it, expanded, or refused."""

from __future__ import annotations

from ..intrinsics import row_of
from ..intrinsics.generic import is_lanewise
from ..intrinsics.generic.scalars import expand_scalar, has_expansion
from ..ir import FunctionType, Symbol, VectorType
from ..ir.names import reference, split_intrinsic_name
from ..ir.releases import ATTRIBUTES, UNKNOWN, WORDS, by_word
from ..splitting.calls import replace_calls
from .catalog import history_of, is_of_llvm
from .older_calls import RULES
from .refusals import Untranslatable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from ..ir import Builder, Constant, Form, Function, Instruction, Module, Value
    from ..splitting.rules.splitter import Rule
    from .catalog import IntrinsicSignature

# An earlier release has the name, and some of its common back ends cannot compile it, or get it wrong.
_USABLE: Final = by_word(
    {
        10: "lrint llrint lround llround",
        17: "ssa.copy",
        18: "minimum maximum roundeven",
        21: "minimumnum maximumnum",
    }
)
_WITH_VECTORS: Final = by_word({18: "lrint llrint ptrmask", 20: "lround llround"})
_FIRST_WITH_ASSUME_BUNDLES: Final = 12
# An earlier back end calls `__muloti4`, which libgcc lacks.
_FIRST_WITHOUT_MULOTI: Final = 14
# An earlier back end may reduce the count wrongly if the width is no power of two.
_FIRST_WITH_ODD_FUNNELS: Final = 15
_MOST_ROUNDS: Final = 12


class IntrinsicCalls:
    __slots__ = ("_module", "_version", "_histories", "_names", "_used")

    def __init__(self, module: Module, version: int) -> None:
        self._module = module
        self._version = version
        self._histories: dict[str, list[IntrinsicSignature]] = {}
        self._names: dict[tuple[str, FunctionType], str] = {}
        self._used: dict[str, FunctionType] = {}

    def _history(self, name: str) -> list[IntrinsicSignature]:
        if name not in self._histories:
            self._histories[name] = history_of(name)
        return self._histories[name]

    def prototype(self, name: str) -> IntrinsicSignature | None:
        """The one that the release has."""
        known = [each for each in self._history(name) if each.since <= self._version]
        return known[-1] if known else None

    def name_for(self, name: str, type: FunctionType) -> str:
        """What the release calls an intrinsic of this type; "" if it has none."""
        found = self._names.get((name, type))
        if found is None:
            found = self._names[name, type] = self._find_name(name, type)
        return found

    def _find_name(self, name: str, type: FunctionType) -> str:
        history, version = self._history(name), self._version
        if not history:
            # It is a vendor's, or so old that each release upgrades it, or newer than the tables.
            newest = 19 if name.startswith("llvm.x86.") else WORDS["ptr"]
            is_new = is_of_llvm(name) and version < UNKNOWN and self._module.syntax.shows_at_least(newest)
            # Some releases crash on an intrinsic that they do not know and that returns a named struct.
            return "" if is_new or (15 <= version <= 20 and str(type.result)[0] == "%") else name
        base, known = history[0].base, [each for each in history if each.since <= version]
        has_vectors = any(isinstance(each, VectorType) for each in type.parameters)
        is_unusable = version < _first_usable(base, type) and self._module.syntax.shows_at_least(version + 1)
        if is_unusable or (has_vectors and version < _WITH_VECTORS.get(base, 0)):
            return ""
        if known and known[-1].accepts(type):
            return name if known[-1].is_open else known[-1].name(type)
        if any(each.accepts(type) for each in known):
            # The release upgrades it.
            return name
        if (
            known
            and not self._module.syntax.shows_at_least(WORDS["ptr"])
            and not any(e.accepts(type) for e in history)
        ):
            # So it does one from before the tables.
            return name
        is_scalable = "vscale" in str(type) and not base.startswith("experimental.")
        return (
            self._find_name(f"llvm.experimental.{base}", type)
            if is_scalable and history_of(f"llvm.experimental.{base}")
            else ""
        )

    def is_missing(self, form: Form) -> bool:
        site = form.call
        if site is None or not form.callee.startswith("llvm."):
            return False
        if site.bundles and form.callee == "llvm.assume":
            tags = [
                ATTRIBUTES.get(tag[1:-1], 16 if tag == '"separate_storage"' else 12)
                for tag, _ in site.bundles
            ]
            return self._version < max(_FIRST_WITH_ASSUME_BUNDLES, *tags)
        return not self.name_for(form.callee, site.type)

    def expand(self, function: Function, blame: Callable[[Instruction], None]) -> int:
        """Replace the calls that are missing. `blame` is told of each before anything may be refused."""
        count = 0
        for _ in range(_MOST_ROUNDS):
            missing = [e for e in function.instructions if e.outline.callee and self.is_missing(form_of(e))]
            if not missing:
                return count
            by_lanes = [each for each in missing if self._goes_by_lanes(each)]

            def expand_one(call: Instruction, builder: Builder) -> Value | None:
                blame(call)
                return self._expand(call, builder)

            if by_lanes:
                blame(by_lanes[0])
                count += _split(function, by_lanes, blame)
            else:
                count += replace_calls(missing, expand_one)
        raise Untranslatable("the intrinsics that this expands to")

    def _base(self, call: Instruction) -> str:
        history = self._history(call.callee)
        return history[0].base if history else split_intrinsic_name(call.callee)[0]

    def _goes_by_lanes(self, call: Instruction) -> bool:
        base = self._base(call)
        if not call.outline.mentions_vector or has_expansion(call) or call.opcode != "call":
            return False
        row = row_of(call)
        if base in RULES and not is_lanewise(base):
            return False
        return is_lanewise(base) or (row is not None and row.compute is not None and row.generalize is None)

    def _expand(self, call: Instruction, builder: Builder) -> Value | None:
        base, row = self._base(call), row_of(call)
        if call.opcode == "call" and base in RULES:
            return RULES[base](call, builder, base)
        if has_expansion(call):
            return expand_scalar(call, builder)
        if row is not None and row.generalize is not None:
            return row.generalize(call, builder)
        if row is not None and row.compute is not None and not call.type.parts:
            from ..intrinsics import CallLanes

            return next(
                iter(row.compute(CallLanes(call, builder, call.arguments, lambda each: [each]))), None
            )
        raise Untranslatable(
            f"the intrinsic {call.callee}"
            + " with this signature" * (self.prototype(call.callee) is not None)
        )

    def callee(self, name: str, type: FunctionType) -> Constant:
        """The address of an intrinsic that is not missing, under its right name."""
        right = self.name_for(name, type) or name
        self._used[right] = type
        return self._module.interned(Symbol(self._module.dialect.pointer_to(type), reference("@", right)))

    def forget_opaque(self) -> None:
        """Each call with an opaque pointer is about to be given another callee."""
        self._used = {name: type for name, type in self._used.items() if "ptr" not in str(type)}

    def declare(self, is_kept: Callable[[Function], bool]) -> None:
        """Make the declarations agree with the calls. `is_kept` is asked about those that nothing calls."""
        module = self._module
        for each in module.declarations:
            if each.ref.startswith("@llvm.") or each.ref.startswith('@"llvm.'):
                type = self._used.get(each.name)
                is_right = (
                    type is each.type
                    if type
                    else self.name_for(each.name, each.type) == each.name and is_kept(each)
                )
                if not is_right:
                    module.remove(each)
        for name, type in self._used.items():
            module.declare(name, type)


def _first_usable(base: str, type: FunctionType) -> int:
    bits = type.parameters[0].scalar.bits if type.parameters else 0
    if base == "smul.with.overflow" and bits > 64:
        return _FIRST_WITHOUT_MULOTI
    if base in ("fshl", "fshr") and bits & bits - 1:
        return _FIRST_WITH_ODD_FUNNELS
    return _USABLE.get(base, 0)


def form_of(instruction: Instruction) -> Form:
    """Without decoding its operands."""
    _ = instruction.type
    form = instruction.outline.form
    assert form is not None
    return form


def _split(function: Function, calls: list[Instruction], blame: Callable[[Instruction], None]) -> int:
    from ..consumers.keep import Keep
    from ..splitting.rules.calls import split_call, split_member
    from ..splitting.rules.expansions import expand_call
    from ..splitting.rules.splitter import LaneSplitter

    rules: list[dict[str, Rule]] = [{"call": expand_call}, {"call": split_call, "extractvalue": split_member}]
    splitter, chosen = LaneSplitter(function.module, Keep(), lambda *_: None, rules), set(calls)
    splitter.kept = {each for each in function.instructions if each not in chosen and each.opcode == "call"}
    count = splitter.split(function, None)
    for call in calls:
        if call.block is not None:
            blame(call)
            raise Untranslatable(f"the intrinsic {call.callee}")
    return count
