"""Annotations: the attributes, metadata and flags of a call, an instruction or a global.

The model reads some. Any other must be the same on both sides, unless the tables here say that it has no
meaning or that a rewrite may drop it. So one that nobody has heard of can cost a proof, but not fake one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from ...ir import Type
from ...ir.metadata import MetadataNode
from ...ir.opcodes import FAST_MATH_FLAGS

WHOLE, RESULT = -1, 0
"""Positions. That of an argument is its number, counted from 1."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


CONSTRAINTS = _names("noundef nonnull align range nofpclass dereferenceable dereferenceable_or_null")
"""These limit a value, as attributes or as metadata."""
COPIES = _names("byval inalloca preallocated")
ABI = COPIES | _names(
    "cc zeroext signext noext inreg byref sret nest swiftself swiftasync swifterror elementtype alignstack "
    "addrspace metadata"
)
IDLE_CONVENTION = "convention"
"""That of a call of an intrinsic that becomes no call."""
LOCAL_LINKAGES = _names("private internal")
SCOPES = _names("!alias.scope !noalias")
ALIAS_METADATA = SCOPES | _names("!tbaa !tbaa.struct !llvm.access.group !llvm.mem.parallel_loop_access")

_DIGESTED = _names("elementtype inalloca preallocated personality prefix prologue")
# These only steer optimisation, or describe the source.
_HINTS = _names(
    '"tune-cpu" nomerge noprofile skipprofile '
    "immarg alwaysinline noinline inlinehint optnone optsize minsize optdebug cold hot nooutline "
    "!dbg !prof !unpredictable !nontemporal !srcloc !annotation !DIAssignID !heapallocsite !irr_loop "
    "!llvm.loop.isvectorized !llvm.loop.peeled.count !llvm.loop.estimated_trip_count"
)
_LOOP_HINTS = tuple(f"!llvm.loop.{each}" for each in ("unroll", "unswitch", "licm_versioning", "distribute"))
# Without one of these, code is at least as defined as with it.
_DROPPABLE_AND_NEUTRAL = FAST_MATH_FLAGS | _names(
    "memory readnone readonly writeonly returned "
    "captures noalias nofree nosync norecurse nocallback mustprogress nounwind willreturn noreturn tail "
    "personality speculatable initializes nocreateundeforpoison vscale_range unnamed_addr "
    f'local_unnamed_addr "alloc-family" {IDLE_CONVENTION}'
)
_DROPPABLE = _DROPPABLE_AND_NEUTRAL | _names(
    "writable dead_on_unwind dead_on_return allocsize allockind allocalign allocptr builtin "
    "nodivergencesource nofreeobj inrange"
)
# These rule out no execution that the model has, so a counterexample stands in spite of them.
_NEUTRAL = (_DROPPABLE_AND_NEUTRAL | ABI) - _names("inalloca preallocated") | _names(
    "linkage visibility dso_local dllimport dllexport uwtable ssp sspreq sspstrong safestack shadowcallstack "
    "noredzone noimplicitfloat nonlazybind noduplicate convergent nobuiltin nocf_check "
    "strictfp section partition comdat align gc naked prefix prologue notail musttail "
    "null_pointer_is_valid denormal_fpenv"
)
_ASPECTS = {
    "writable": ("write",),
    "dead_on_unwind": ("seen",),
    "dead_on_return": ("memory", "seen"),
    "builtin": ("event",),
    **dict.fromkeys(("allockind", "allocptr"), ("event", "seen", "memory", "write")),
    **dict.fromkeys(("allocsize", "allocalign"), ("undefined",)),
}


@dataclass(frozen=True)
class Annotation:
    """Two are equal if they say the same, whatever their modules call a type or a node."""

    name: str
    """Such as `nonnull`, `"target-cpu"`, `!tbaa` or `tail`."""
    value: str = ""
    position: int = WHOLE
    is_of_instruction: bool = field(default=False, compare=False)
    numbers: tuple[int, ...] | None = field(default=None, compare=False)
    """The operands of one of CONSTRAINTS, if they were understood. None for any other annotation."""
    node: MetadataNode | None = field(default=None, compare=False)
    """That of attached metadata."""
    type: Type | None = field(default=None, compare=False)
    """What `byval` and its kin point to."""

    def __str__(self) -> str:
        is_readable = self.value and self.name[0] != "!" and self.name not in _DIGESTED
        text = f"{self.name}({self.value[:60]})" if is_readable else self.name
        text = self.value if self.name in ("linkage", "visibility", "cc") else text
        return text + {WHOLE: "", RESULT: " on the result"}.get(
            self.position, f" on argument {self.position}"
        )

    @property
    def is_hint(self) -> bool:
        return (
            self.name in _HINTS
            or (self.name.startswith(_LOOP_HINTS) and "followup" not in self.name)
            or (self._is_fast_math and self.value == "false")
        )

    @property
    def _is_fast_math(self) -> bool:
        return self.name.endswith('fp-math"') and "denormal" not in self.name

    @property
    def is_droppable(self) -> bool:
        """The LangRef lets any metadata of an instruction go, but not that of a global."""
        if self.name[0] == "!":
            return self.is_of_instruction
        return self.name in _DROPPABLE or self.numbers is not None or self._is_fast_math

    @property
    def bears_on(self) -> tuple[str, ...]:
        """The aspects of the goals that it may excuse; all if there are none."""
        return _ASPECTS.get(self.name, ())

    @property
    def may_excuse(self) -> bool:
        """Whether a rewrite may rest on it, so that no counterexample that meets it can be believed."""
        if self.name[0] == "!":
            return self.name.startswith(("!invariant", "!callees", "!noalias."))
        if self.name[0] == '"':
            return self._is_fast_math
        return not (self.name in _NEUTRAL or self.numbers is not None or "sanitize_" in self.name)


def named(annotations: Iterable[Annotation], *names: str, position: int = WHOLE) -> list[Annotation]:
    return [each for each in annotations if each.name in names and each.position == position]


def linkage_of(annotations: Iterable[Annotation]) -> str:
    return next((each.value for each in named(annotations, "linkage")), "external")


def abi(annotations: Collection[Annotation]) -> list[Annotation]:
    """Those that decide how values get from a caller to its callee, and back."""
    copied = {each.position for each in annotations if each.name in COPIES}
    found = {
        each
        for each in annotations
        if (each.name in ABI and (each.position != WHOLE or each.name == "cc"))
        or (each.name == "align" and each.position in copied)
    }
    return sorted(found, key=lambda each: (each.position, each.name, each.value))
