"""Metadata nodes, as a release spells them. Debug info that it has no word for is left out."""

from __future__ import annotations

from ..ir import I32, Constant, Int, MetadataNode, integer
from ..ir.releases import UNKNOWN
from .debug_words import FIELDS, FLAGS, KINDS, NEAREST_KINDS, OLDER_WORDS, knows_operations, only_fragment
from .lists import inside
from .refusals import Untranslatable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Final

    from ..ir import Module

# A shape has no digits and no text in its strings, so it cannot tell about these.
_HIDDEN: Final = ("DW_LANG", "CSK_SHA", "DW_OP_", "DW_CC_")
_WITH_CONSTANTS: Final = ("value", "extraData", "count", "lowerBound", "upperBound", "stride")
_OLD_CONVENTIONS: Final = (
    "normal program nocall pass_by_reference pass_by_value BORLAND_stdcall BORLAND_pascal BORLAND_msfastcall "
    "BORLAND_thiscall LLVM_vectorcall LLVM_Win64 LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP LLVM_IntelOclBicc "
    "LLVM_SpirFunction LLVM_OpenCLKernel LLVM_Swift LLVM_PreserveMost LLVM_PreserveAll LLVM_X86RegCall"
).split()
_MIN, _MAX, _WARNING = 8, 7, 2


def constant_in(module: Module, item: str) -> Constant | None:
    """The constant that an item of a node is, unless it is an integer."""
    first, space, rest = item.partition(" ")
    if (
        not space
        or first[0] in '!"D'
        or (first[0] == "i" and first[1:].isdigit() and rest.lstrip("-").isdigit())
    ):
        return None
    found = MetadataNode(module, f"!{{{item}}}").operands[0]
    return found if isinstance(found, Constant) else None


def with_constants(module: Module, body: str, convert: Callable[[Constant], Constant]) -> str:
    """The text of a node with each constant in it replaced, also in the nodes written inside it."""
    items, is_tuple = inside(body), body[-1] == "}"
    new = list(items)
    for at, item in enumerate(items):
        name, _, value = item.partition(":") if not is_tuple else ("", "", item)
        value, label = value.strip(), f"{name}: " * (not is_tuple)
        if value[:1] == "!" and value[-1] in ")}":
            new[at] = label + with_constants(module, value, convert)
        elif (is_tuple or name in _WITH_CONSTANTS) and (old := constant_in(module, value)) is not None:
            made = convert(old)
            new[at] = item if made is old else f"{label}{made.type} {made.ref}"
    return body if new == items else _joined(body, new)


def _joined(body: str, items: list[str]) -> str:
    return f"!{{{', '.join(items)}}}" if body[-1] == "}" else f"{body.partition('(')[0]}({', '.join(items)})"


def may_hold_constant(shape: str) -> bool:
    """Other than an integer."""
    if shape[-1] == "}":
        return any(
            each not in ("!", '!""', "null", "i", "i -", "i true", "i false") for each in inside(shape)
        )
    items = [each.partition(":") for each in inside(shape)]
    return any(
        value.strip()[-1:] in (")", "}") or (name in _WITH_CONSTANTS and " " in value.strip(" -"))
        for name, _, value in items
    )


class NodeSpeller:
    __slots__ = ("_module", "_version", "_convert")

    def __init__(self, module: Module, version: int, convert: Callable[[Constant], Constant]) -> None:
        self._module = module
        self._version = version
        self._convert = convert

    def may_change(self, shape: str) -> bool:
        if may_hold_constant(shape) or (shape.startswith('!{!"", !"", i') and self._version < 19):
            return True
        if shape[-1] == "}" or self._version >= UNKNOWN:
            return False
        is_hidden = any(each in shape for each in _HIDDEN) or (
            shape.startswith("!DIEnumerator") and self._version < 11
        )
        try:
            return (
                is_hidden
                or ("retainedNodes" in shape and self._version < UNKNOWN)
                or self._respelled(shape) != shape
            )
        except Untranslatable:
            return True

    def respell(self, node: MetadataNode) -> None:
        old = node.body
        new = self._respelled(old)
        if " " in new and not new.startswith("!DILocation("):
            new = with_constants(self._module, new, self._convert)
        if new != old:
            node.set_body(new, node.is_distinct)
        if "retainedNodes:" in new:
            self._filter_retained(new)

    def _respelled(self, body: str) -> str:
        version, items = self._version, inside(body)
        if body[-1] == "}":
            new = [self._nested(each) for each in items]
            if version < 19 and new[:2] == ['!"branch_weights"', '!"expected"']:
                del new[1]
            return body if new == items else _joined(body, new)
        kind = body[1 : body.index("(")].strip()
        if version >= UNKNOWN:
            return body
        if kind == "DIExpression":
            return body if knows_operations(items, version) else _joined(body, only_fragment(items))
        if version < KINDS.get(kind, UNKNOWN):
            return _nearest_kind(kind, items)
        old = {name.strip(): value.strip() for name, _, value in [each.partition(":") for each in items]}
        fields = {
            name: spelled
            for name, value in self._restated(kind, old).items()
            if version >= FIELDS.get(f"{kind}.{name}", FIELDS.get(name, UNKNOWN))
            and (spelled := self._value(kind, name, value)) is not None
        }
        return (
            body if fields == old else _joined(body, [f"{name}: {value}" for name, value in fields.items()])
        )

    def _nested(self, value: str) -> str:
        return self._respelled(value) if value[:1] == "!" and value[-1] in ")}" else value

    def _value(self, kind: str, name: str, value: str) -> str | None:
        version = self._version
        if value.startswith(("DIFlag", "DISPFlag")):
            flags = [each.strip() for each in value.split("|")]
            kept = [
                each for each in flags if not each.startswith("DI") or version >= FLAGS.get(each, UNKNOWN)
            ]
            return value if kept == flags else " | ".join(kept) or "0"
        if value in OLDER_WORDS and (kind == "DIDerivedType" or value != "DW_TAG_variable"):
            since, older = OLDER_WORDS[value]
            return value if version >= since else older
        if name == "cc" and version < 22 and value.startswith("DW_CC_") and value[6:] not in _OLD_CONVENTIONS:
            return None
        is_node = value[:1] == "!"
        if is_node and (
            (name in ("size", "offset") and version < 21) or (name == "lowerBound" and version < 11)
        ):
            return None
        return self._nested(value)

    def _restated(self, kind: str, old: dict[str, str]) -> dict[str, str]:
        """With what a newer field says put into older ones, and with the fields that were once needed."""
        version = self._version
        if kind == "DILocation":
            return old
        fields = dict(old)
        if kind == "DISubprogram" and "spFlags" in old and version < FIELDS["spFlags"]:
            flags = [each.strip().removeprefix("DISPFlag") for each in old["spFlags"].split("|")]
            for name, flag in (
                ("isLocal", "LocalToUnit"),
                ("isDefinition", "Definition"),
                ("isOptimized", "Optimized"),
            ):
                fields[name] = "true" if flag in flags else "false"
            for flag, virtuality in (("Virtual", "virtual"), ("PureVirtual", "pure_virtual")):
                fields.update({"virtuality": f"DW_VIRTUALITY_{virtuality}"} if flag in flags else {})
        elif (
            kind == "DICompileUnit" and "sourceLanguageName" in old and version < FIELDS["sourceLanguageName"]
        ):
            fields["language"] = (
                "DW_LANG_C_plus_plus_14" if "plus" in old["sourceLanguageName"] else "DW_LANG_C11"
            )
        elif kind == "DIDerivedType" and version < 8 and _is_variant(old):
            # LLVM 7's bitcode loses the discriminator, and its back end then crashes on a value for it.
            del fields["extraData"]
        elif kind == "DIGlobalVariable" and version < 15 and "name" not in old:
            fields["name"] = '".str"'
        elif kind == "DISubrange" and version < 11 and old.get("count", "!()")[-1:] == ")":
            fields["count"] = "-1"
        elif kind == "DIEnumerator" and version < 11 and len(old.get("value", "")) > 18:
            fields["value"] = old["value"] if -(1 << 63) <= int(old["value"][:100]) < 1 << 64 else "0"
        elif kind == "DIFile" and version < 11 and old.get("checksumkind") == "CSK_SHA256":
            del fields["checksumkind"], fields["checksum"]
        return fields

    def _filter_retained(self, subprogram: str) -> None:
        """They could only be variables and labels."""
        module, listed = (
            self._module,
            subprogram.rpartition("retainedNodes:")[2].partition(",")[0].strip(" )"),
        )
        if not listed[1:].isdigit():
            return
        allowed = ("DILocalVariable", "DILabel", *["DIImportedEntity"] * (self._version >= 17))
        node = module.metadata_node(listed)
        items = inside(node.body) if not node.kind else []
        kept = [
            each for each in items if not each[1:].isdigit() or module.syntax.kind_of_node(each) in allowed
        ]
        if kept != items and self._version < UNKNOWN:
            node.set_body(_joined("}", kept), node.is_distinct)

    def respell_module_flags(self) -> None:
        listed, version = self._module.named_metadata("llvm.module.flags"), self._version
        for flag in listed.operands if listed is not None else ():
            if not isinstance(flag, MetadataNode) or flag.is_inline or len(flag.operands) != 3:
                continue
            behaviour, name, value = old = flag.operands
            if isinstance(behaviour, Int) and behaviour.value == _MIN and version < 15:
                behaviour = integer(I32, _MAX if name in ("PIC Level", "PIE Level") else 1)
            if name == "Dwarf Version" and version < 10:
                # An older LLVM writes DWARF 5 only in part, and modules must agree on the behaviour to link.
                behaviour = integer(I32, _WARNING)
                value = integer(I32, 4) if isinstance(value, Int) and value.value > 4 else value
            if name == "uwtable" and version < 15 and isinstance(value, Int) and value.value > 1:
                value = integer(I32, 1)
            if (behaviour, name, value) != old:
                flag.operands = (behaviour, name, value)


def _is_variant(fields: dict[str, str]) -> bool:
    """Whether a member has the value of a discriminator, and not an offset or a constant of its own."""
    flags, is_member = fields.get("flags", ""), fields.get("tag") == "DW_TAG_member"
    has_number = fields.get("extraData", "").startswith("i")
    return is_member and has_number and "BitField" not in flags and "StaticMember" not in flags


def _nearest_kind(kind: str, items: list[str]) -> str:
    if kind == "DIAssignID":
        return "!{}"
    if kind not in NEAREST_KINDS:
        raise Untranslatable(f"!{kind}")
    other, names, added = NEAREST_KINDS[kind]
    kept = [
        each for each in items if each.partition(":")[0] in names.split() and not each.startswith("size: !")
    ]
    return f"!{other}({', '.join(filter(None, [*kept, added]))})"
