"""Attributes, as a release spells them."""

from __future__ import annotations

from ..ir import ArrayType, PointerType, StructType, string_attribute
from ..ir.releases import ATTRIBUTES, FIRST_WITH_TYPE, UNKNOWN
from ..ir.triples import Triple
from .processors import NAMES, Processors
from .refusals import Untranslatable, require

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Final

    from ..ir import Attribute, Attributes, Module, Type

# These decide the ABI, or ask for code that must be there. Any other that LLVM 7 lacks is a promise or a
# hint.
_BINDING: Final = frozenset(
    "speculative_load_hardening preallocated byref swiftasync fn_ret_thunk_extern presplitcoroutine "
    "hybrid_patchable".split()
)
_ON_MEMORY: Final = frozenset(
    "memory readnone readonly writeonly argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly".split()
)
_MODES: Final = ("none", "read", "write", "readwrite")
# An earlier LLVM deletes a call that writes no memory, even if it may never return.
_FIRST_TO_ASK_WILLRETURN: Final = 13
# Before it, to break the promise of `nonnull` or `align` was undefined behaviour, and not just poison.
_FIRST_WITH_POISON_ATTRIBUTES: Final = 12
_FIRST_WITH_ELEMENT_TYPES_IN_ASM: Final = 14
_FIRST_WITH_STACK_ALIGNMENTS: Final = 13


class AttributeSpeller:
    __slots__ = ("_module", "_version", "_processors", "_done")

    def __init__(self, module: Module, version: int) -> None:
        self._module = module
        self._version = version
        self._processors: Processors | None = None
        self._done: dict[tuple[tuple[str, ...], str], Attributes] = {}

    def of_function(self, attributes: Attributes) -> Attributes:
        """Of a function, a call, a variable or a group.

        A reference to a group stays, unless that is emptied.
        """
        return self._respelled(attributes, "function")

    def of_value(self, attributes: Attributes, type: Type, of_intrinsic: bool = False) -> Attributes:
        """Of an argument or a result. Where pointers are typed, this includes `with_pointee`."""
        place = (
            "aggregate"
            if isinstance(type, (ArrayType, StructType))
            else "intrinsic"
            if of_intrinsic
            else "value"
        )
        if self._version < _FIRST_WITH_STACK_ALIGNMENTS and self._is_aligned_anyway(attributes, type):
            attributes = attributes.without("alignstack")
        found = self._respelled(attributes, place)
        return (
            self.with_pointee(found, type.pointee)
            if isinstance(type, PointerType) and type.pointee
            else found
        )

    def _is_aligned_anyway(self, attributes: Attributes, type: Type) -> bool:
        """On AArch64, clang gives each struct of floats an `alignstack`, which is mostly the default."""
        if not isinstance(type, ArrayType) or "alignstack" not in attributes:
            return False
        triple, layout = Triple(self._module.triple), self._module.layout
        if layout is None or not triple.architecture.startswith("aarch64") or triple.is_mach_o:
            return False
        return layout.is_sized(type) and attributes.number("alignstack") == max(8, layout.align(type))

    def with_pointee(self, attributes: Attributes, pointee: Type, in_asm: bool = False) -> Attributes:
        """Each attribute that says what a pointer points to names the type, or leaves that to the pointer."""
        words = list(attributes.words)
        for at, word in enumerate(words):
            name = word.partition("(")[0]
            if name == "elementtype" and in_asm and self._version < _FIRST_WITH_ELEMENT_TYPES_IN_ASM:
                words[at] = ""
            elif name in FIRST_WITH_TYPE and self._version < FIRST_WITH_TYPE[name]:
                words[at] = "" if name == "elementtype" else name
            elif name in FIRST_WITH_TYPE and (word == name or self._module.dialect.typed_pointers):
                words[at] = f"{name}({pointee})"
        return self._same_or_new(attributes, words)

    def _same_or_new(self, old: Attributes, words: list[str]) -> Attributes:
        kept = tuple([each for each in words if each])
        return old if kept == old.words else self._module.attributes_of(kept)

    def _respelled(self, attributes: Attributes, place: str) -> Attributes:
        if not attributes.words:
            return attributes
        found = self._done.get((attributes.words, place))
        if found is None:
            found = self._done[attributes.words, place] = self._respell(attributes, place)
        return attributes if found.words == attributes.words else found

    def _respell(self, attributes: Attributes, place: str) -> Attributes:
        module, words = self._module, []
        renamed = self._of_processor(attributes) if place == "function" else {}
        for word in attributes.words:
            if word[0] == "#":
                words += [word] if self.of_function(module.attribute_group(word)) else []
                continue
            each = module.attributes_of((word,)).members()[0]
            if each.is_string:
                words += [renamed.pop(each.name)] if each.name in renamed else self._string(each)
            elif place == "function":
                words += self._of_function(each, attributes)
            else:
                words += self._of_value(each, attributes, place)
        return self._same_or_new(attributes, words + list(renamed.values()))

    def _of_processor(self, attributes: Attributes) -> dict[str, str]:
        own = self._module.attributes_of(tuple([each for each in attributes.words if each[0] == '"']))
        if not any(each in own for each in NAMES):
            return {}
        self._processors = self._processors or Processors(self._module.triple, self._version)
        return self._processors.respelled(own)

    def _string(self, attribute: Attribute) -> list[str]:
        version, name, value = self._version, attribute.name, attribute.value
        if name == "frame-pointer" and version < 8:
            return ['"no-frame-pointer-elim"="true"'] * (value != "none")
        if name == "frame-pointer" and version < {"reserved": 19, "non-leaf-no-reserve": 22}.get(value, 0):
            return ['"frame-pointer"="non-leaf"']
        # An older back end would call a function of that name.
        return [] if name == "probe-stack" and value == "inline-asm" and version < 11 else [str(attribute)]

    def _as_it_is(self, attribute: Attribute) -> list[str]:
        name = attribute.name
        if self._version >= ATTRIBUTES.get(name, UNKNOWN):
            return [str(attribute)]
        if name in _BINDING or name not in ATTRIBUTES:
            raise Untranslatable(f"the attribute {attribute}")
        return []

    def _of_function(self, attribute: Attribute, among: Attributes) -> list[str]:
        version, name = self._version, attribute.name
        may_be_deleted = (
            name in _ON_MEMORY and version < _FIRST_TO_ASK_WILLRETURN and "willreturn" not in among
        )
        if may_be_deleted and self._module.syntax.shows_at_least(_FIRST_TO_ASK_WILLRETURN):
            return []
        if name == "memory":
            return _memory(attribute, version)
        if name == "uwtable" and version < 15:
            return [name]
        if name == "null_pointer_is_valid" and version < ATTRIBUTES[name]:
            return ['"null-pointer-is-valid"="true"']
        if name == "denormal_fpenv" and version < ATTRIBUTES[name]:
            return _denormal_modes(attribute.value, version)
        return self._as_it_is(attribute)

    def _of_value(self, attribute: Attribute, among: Attributes, place: str) -> list[str]:
        version, name = self._version, attribute.name
        if name in ("nonnull", "align") and version < _FIRST_WITH_POISON_ATTRIBUTES and place != "intrinsic":
            is_binding = any(each in among for each in ("noundef", *FIRST_WITH_TYPE))
            if not is_binding and self._module.syntax.shows_at_least(_FIRST_WITH_POISON_ATTRIBUTES):
                return []
        if name == "align":
            return [f"align {attribute.value if version >= 14 else min(among.number(name), 1 << 29)}"]
        if name == "captures" and version < 21:
            # LLVM 20 reads it, and makes no use of it.
            return ["nocapture"] * (attribute.value == "none")
        if name == "alignstack":
            require(version, _FIRST_WITH_STACK_ALIGNMENTS, "alignstack on an argument")
        is_too_new = (
            (name == "nofree" and version < 10)
            or (name == "nofpclass" and place == "aggregate" and version < 20)
            or (name == "dead_on_return" and attribute.value != "" and version < 23)
        )
        # The type is still needed, to type the pointer.
        return [str(attribute)] if name == "elementtype" else [] if is_too_new else self._as_it_is(attribute)


def _memory(attribute: Attribute, version: int) -> list[str]:
    """A kind of memory that the release does not know was part of a larger one."""
    listed = [each.replace(" ", "").rpartition(":") for each in attribute.value.split(",")]
    known = ("", "argmem", "inaccessiblemem", *["errnomem"] * (version >= 21))
    if version >= 23 or (version >= 16 and all(each[0] in known for each in listed)):
        return [str(attribute)]
    stated = {place: _MODES.index(mode) if mode in _MODES else 3 for place, _, mode in listed}
    modes = {place: stated.get(place, stated.get("", 0)) for place in known}
    for place, mode in stated.items():
        if place not in known:
            modes["inaccessiblemem" if place.startswith("target_mem") else ""] |= mode
    # Target memory is inaccessible too, and has the default unless it is named.
    modes["inaccessiblemem"] |= stated.get("", 0) * (
        version < 22 and any("target_mem" in each for each in stated)
    )
    if version >= 16:
        return [
            f"memory({', '.join([f'{place}: ' * bool(place) + _MODES[modes[place]] for place in known])})"
        ]
    other, arguments, hidden = modes[""], modes["argmem"], modes["inaccessiblemem"]
    words = [("readnone", "readonly", "writeonly", "")[other | arguments | hidden]]
    if not other and (arguments or hidden):
        words.append(
            "inaccessiblemem_or_argmemonly"
            if arguments and hidden
            else "argmemonly"
            if arguments
            else "inaccessiblememonly"
        )
    return words


def _denormal_modes(value: str, version: int) -> list[str]:
    words = []
    for entry in value.replace(" ", "").split(","):
        type, _, modes = entry.rpartition(":")
        spelled = (
            modes.replace("preservesign", "preserve-sign").replace("positivezero", "positive-zero").split("|")
        )
        pair = spelled[0] if version < 11 else f"{spelled[0]},{spelled[-1]}"
        words.append(str(string_attribute("denormal-fp-math" + "-f32" * bool(type), pair)))
    return words
