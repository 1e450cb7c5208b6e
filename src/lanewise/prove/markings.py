"""Attributes and metadata.

Some are modelled, and some mean nothing to a proof. Any other is a promise: the source may make it, and
the target may only repeat it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..ir import Instruction, Int, Module, Type
from . import bounds, floats
from .bits import and_, is_zero, not_, or_, sub, ult
from .lanes import Lane, Lanes
from .memory import Memory, space_of
from .terms import TRUE, Term, const

_MODELLED = frozenset("noundef nonnull align range nofpclass dereferenceable dereferenceable_or_null".split())
_ABI = frozenset(
    "zeroext signext noext inreg byval byref sret inalloca preallocated nest swiftself swiftasync swifterror "
    "elementtype alignstack addrspace metadata naked prefix prologue".split()
)
_HINTS = frozenset(
    "immarg alwaysinline noinline inlinehint optnone optsize minsize optdebug cold hot uwtable ssp sspreq "
    "sspstrong safestack shadowcallstack noredzone noimplicitfloat nonlazybind nomerge noduplicate "
    "convergent nobuiltin nocf_check noprofile skipprofile nooutline strictfp unnamed_addr "
    "local_unnamed_addr section partition comdat align gc nosanitize_coverage "
    "nosanitize_bounds null_pointer_is_valid denormal_fpenv".split()
)
# Promises that a source which is right anyway gains nothing from, in this model.
_IDLE = frozenset(
    "nocapture captures readonly readnone writeonly noalias nofree nosync norecurse nocallback mustprogress "
    "nounwind willreturn noreturn memory argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly "
    "personality speculatable initializes nocreateundeforpoison vscale_range".split()
)
_SPELLINGS = {"nocapture": "captures(none)"}
_IGNORED_METADATA = frozenset(
    "dbg prof unpredictable nontemporal llvm.loop srcloc annotation nosanitize DIAssignID heapallocsite "
    "irr_loop make.implicit pcsections fpmath".split()
)
ALIAS_METADATA = frozenset(("tbaa", "tbaa.struct", "alias.scope", "noalias", "llvm.access.group"))
_CLASSES = {
    **{
        name: 1 << bit
        for bit, name in enumerate("snan qnan ninf nnorm nsub nzero pzero psub pnorm pinf".split())
    },
    **{"nan": 3, "inf": 0x204, "norm": 0x108, "sub": 0x90, "zero": 0x60, "all": 0x3FF},
}
_LOOP_PROMISES = ("llvm.loop.mustprogress", "llvm.loop.parallel_accesses")
_NAME = re.compile(r"[^ (=]*")
_NODE = re.compile(r"!\d+")


def name_of(attribute: str) -> str:
    return attribute[: _NAME.match(attribute).end()]  # type: ignore[union-attr]


def abi(attributes: Iterable[str]) -> tuple[str, ...]:
    """Those that both sides must have alike."""
    return tuple(sorted(each for each in attributes if name_of(each) in _ABI))


def promises(attributes: Iterable[str]) -> list[str]:
    """Those whose meaning is not modelled."""
    return [
        _SPELLINGS.get(each, each)
        for each in attributes
        if (each[0] not in '"!' or ("fp-math" in each and "denormal" not in each and "false" not in each))
        and not each.startswith("sanitize_")
        and (name := name_of(each)) not in _MODELLED
        and name not in _ABI
        and name not in _HINTS
    ]


def doubt_promises(memory: Memory, attributes: Iterable[str]) -> None:
    """A rewrite may rest on a promise, so no counterexample past one is believed."""
    attributes = list(attributes)
    copies = [each for each in attributes if name_of(each) in ("byval", "inalloca", "preallocated")]
    for each in promises(attributes) + copies:
        if name_of(each) not in _IDLE:
            memory.machine.doubt(f"the attribute {each} is not modelled")


def constrain(memory: Memory, lanes: Lanes, type: Type, attributes: Iterable[str], what: str) -> Lanes:
    """Apply the attributes of an argument or a result."""
    rules: dict[str, list[int]] = {}
    for attribute in attributes:
        name = name_of(attribute)
        if name in _MODELLED:
            words = re.findall(r"-?\w+", attribute[len(name) :])
            if name == "range":
                words = [{"true": "1", "false": "0"}.get(word, word) for word in words[1:]]
            rules[name] = [_CLASSES[word] if word in _CLASSES else int(word) for word in words]
    return _apply(memory, lanes, type, rules, what) if rules else lanes


def constrain_by_metadata(memory: Memory, lanes: Lanes, instruction: Instruction) -> Lanes:
    decoder = memory.machine.module.decoder
    rules = {
        kind: [each.value for each in decoder.read_metadata_constants(node) if isinstance(each, Int)]
        for kind, node in instruction.metadata.items()
        if kind in _MODELLED
    }
    return _apply(memory, lanes, instruction.type, rules, "the result") if rules else lanes


def _apply(memory: Memory, lanes: Lanes, type: Type, rules: dict[str, list[int]], what: str) -> Lanes:
    machine, result = memory.machine, []
    for lane, scalar in zip(lanes, machine.shapes.scalars(type), strict=True):
        if "nonnull" in rules:
            lane = lane.poisoned(is_zero(lane.bits))
        if "align" in rules and lane.origin:
            lane = lane.poisoned(not_(bounds.aligned(lane.bits, rules["align"][0])))
        if "range" in rules:
            pairs = zip(rules["range"][::2], rules["range"][1::2], strict=False)
            lane = lane.poisoned(not_(or_(*[_in_range(lane.bits, low, high) for low, high in pairs])))
        for classes in rules.get("nofpclass", ()):
            lane = lane.poisoned(floats.in_classes(lane.bits, classes, scalar))
        if "noundef" in rules or "dereferenceable" in rules or "dereferenceable_or_null" in rules:
            lane = machine.defined(lane, what)
        for name in ("dereferenceable", "dereferenceable_or_null"):
            if name in rules:
                _require_bytes(memory, lane, space_of(scalar), rules[name][0], name.endswith("null"), what)
        result.append(lane)
    return result


def _require_bytes(memory: Memory, pointer: Lane, space: int, size: int, or_null: bool, what: str) -> None:
    when = not_(is_zero(pointer.bits)) if or_null else TRUE
    for place in memory.places(pointer, space, when) if size else ():
        missing = or_(not_(memory.holds(place, const(pointer.bits.width, size))), memory.is_freed(place))
        memory.machine.undefined_if(and_(place.condition, missing), f"{what} is not dereferenceable({size})")


def _in_range(x: Term, low: int, high: int) -> Term:
    return ult(sub(x, const(x.width, low)), const(x.width, high - low))


def metadata_promises(instruction: Instruction, spelled: dict[str, str]) -> list[str]:
    """The attachments that are not modelled, spelled alike in both modules. `spelled` is a cache."""
    found = []
    for kind, node in instruction.metadata.items():
        if kind == "llvm.loop":
            read = instruction.function.module.decoder.read_metadata
            inner = " ".join(map(read, _NODE.findall(read(node))))
            found += [f"!{name}" for name in _LOOP_PROMISES if name in inner]
        if kind not in _MODELLED and kind not in _IGNORED_METADATA:
            if node not in spelled:
                spelled[node] = spell_node(instruction.function.module, node)
            # Scopes and groups that look alike are told apart only by their numbers.
            number = node if kind in ALIAS_METADATA and not kind.startswith("tbaa") else ""
            found.append(f"!{kind} {number}{spelled[node]}")
    return found


def spell_node(module: Module, node: str, limit: int = 200) -> str:
    """A node and those under it, whatever their numbers."""
    order = {node: 0}
    texts: list[str] = []
    pending = [node]

    def renumber(match: re.Match[str]) -> str:
        if match[0] not in order:
            order[match[0]] = len(order)
            pending.append(match[0])
        return f"!{order[match[0]]}"

    for each in pending:
        texts.append(_NODE.sub(renumber, module.decoder.read_metadata(each)) if len(texts) < limit else each)
    return " ".join(texts)
