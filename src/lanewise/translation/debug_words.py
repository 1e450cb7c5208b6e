"""The words of debug info that each release reads. One that is in no table is left out."""

from __future__ import annotations

from ..ir.releases import DEBUG_WORDS, UNKNOWN, by_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Final

KINDS: Final = DEBUG_WORDS | by_word(
    {
        7: "DILocation GenericDINode DISubrange DIEnumerator DIBasicType DIDerivedType DICompositeType "
        "DISubroutineType DIFile DICompileUnit DISubprogram DILexicalBlock DILexicalBlockFile DINamespace "
        "DIModule DITemplateTypeParameter DITemplateValueParameter DIGlobalVariable DILocalVariable DILabel "
        "DIExpression DIGlobalVariableExpression DIObjCProperty DIImportedEntity DIMacro DIMacroFile",
        9: "DICommonBlock",
        12: "DIGenericSubrange DIStringType",
        16: "DIAssignID",
        21: "DIFixedPointType DISubrangeType",
    }
)
NEAREST_KINDS: Final = {
    "DICommonBlock": ("DINamespace", "scope name", ""),
    "DIGenericSubrange": ("DISubrange", "", "count: -1"),
    "DIStringType": ("DIBasicType", "name size align", "encoding: DW_ATE_unsigned_char"),
    "DIFixedPointType": ("DIBasicType", "name size align encoding", ""),
    "DISubrangeType": ("DIBasicType", "name size align", "encoding: DW_ATE_signed"),
}
"""What stands for a kind: another kind, the fields that it takes over, and one that it is given."""

FIELDS: Final = DEBUG_WORDS | by_word(
    {
        7: "line column scope inlinedAt tag header operands count lowerBound name value isUnsigned size "
        "align encoding file baseType offset flags extraData dwarfAddressSpace elements runtimeLang "
        "vtableHolder templateParams identifier discriminator cc types filename directory checksumkind "
        "checksum source language producer isOptimized runtimeVersion splitDebugFilename emissionKind enums "
        "retainedTypes globals imports macros dwoId splitDebugInlining debugInfoForProfiling linkageName "
        "type isLocal isDefinition scopeLine containingType virtuality virtualIndex thisAdjustment unit "
        "declaration retainedNodes thrownTypes exportSymbols configMacros includePath arg var expr setter "
        "getter attributes entity nodes",
        8: "isImplicitCode DIBasicType.flags DIGlobalVariable.templateParams",
        11: "upperBound stride dataLocation rangesBaseAddress sysroot sdk apinotes defaulted DIModule.file "
        "DIModule.line",
        12: "associated allocated rank isDecl stringLength stringLengthExpression",
        14: "annotations DIImportedEntity.elements stringLocationExpression",
        15: "targetFuncName",
        19: "ptrAuthKey ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator ptrAuthIsaPointer "
        "ptrAuthAuthenticatesNullValues",
        20: "num_extra_inhabitants specification",
        21: "atomGroup atomRank enumKind bitStride keyInstructions isArtificial coroSuspendIdx "
        "DILabel.column kind factor numerator denominator bias",
        22: "dataSize sourceLanguageName sourceLanguageVersion",
        23: "DIBasicType.file DIBasicType.line DIBasicType.scope",
    }
)
"""By name, or by kind and name."""

FLAGS: Final = {
    prefix + word: release
    for prefix, words in {
        "DIFlag": {
            7: "Zero Private Protected Public FwdDecl AppleBlock Virtual Artificial Explicit Prototyped "
            "ObjcClassComplete ObjectPointer Vector StaticMember LValueReference RValueReference "
            "SingleInheritance MultipleInheritance VirtualInheritance IntroducedVirtual BitField NoReturn "
            "TypePassByValue TypePassByReference Thunk IndirectVirtualBase",
            8: "EnumClass BigEndian LittleEndian AllCallsDescribed",
            9: "NonTrivial",
            10: "ExportSymbols",
            22: "NameIsSimplified",
        },
        "DISPFlag": {
            7: "Zero Virtual PureVirtual LocalToUnit Definition Optimized",
            9: "Pure Elemental Recursive MainSubprogram",
            10: "Deleted ObjCDirect",
        },
    }.items()
    for word, release in by_word(words).items()
}

_OLDER_TAGS: Final = {
    "immutable_type": (14, "const_type"),
    "set_type": (13, "typedef"),
    "template_alias": (19, "typedef"),
    "LLVM_ptrauth_type": (19, "typedef"),
    "variable": (18, "member"),
    "namelist": (14, "structure_type"),
    "variant": (21, "structure_type"),
}
_OLDER_LANGUAGES: Final = {
    **dict.fromkeys("C_plus_plus_17 C_plus_plus_20".split(), (16, "C_plus_plus_14")),
    **dict.fromkeys("C17 Kotlin Zig Crystal".split(), (16, "C11")),
    **dict.fromkeys("Ada2005 Ada2012".split(), (16, "Ada95")),
    "Fortran18": (16, "Fortran08"),
    "Mojo": (17, "C11"),
    **dict.fromkeys("HIP HLSL OpenCL_CPP CPP_for_OpenCL SYCL".split(), (19, "C_plus_plus_14")),
    **dict.fromkeys("Assembly C_sharp GLSL GLSL_ES Ruby Move Hylo".split(), (19, "C11")),
    "Metal": (20, "C_plus_plus_14"),
    **dict.fromkeys("C23 Odin P4 V Algol68 Nim Erlang Elixir Gleam".split(), (23, "C11")),
    "C_plus_plus_23": (23, "C_plus_plus_14"),
}
OLDER_WORDS: Final = {
    **{f"DW_TAG_{new}": (since, f"DW_TAG_{old}") for new, (since, old) in _OLDER_TAGS.items()},
    **{f"DW_LANG_{new}": (since, f"DW_LANG_{old}") for new, (since, old) in _OLDER_LANGUAGES.items()},
    "DebugDirectivesOnly": (8, "LineTablesOnly"),
    "Apple": (17, "Default"),
}
"""For a word that is a field's value: the release that brought it, and the nearest one before."""

_OPERATIONS: Final = by_word(
    {
        7: "deref plus minus mul div mod or and xor shl shr shra not dup xderef stack_value lit0 constu "
        "plus_uconst swap LLVM_fragment",
        9: "deref_size LLVM_convert LLVM_tag_offset",
        10: "bregx regx LLVM_entry_value",
        11: "push_object_address",
        12: "over consts LLVM_implicit_pointer",
        13: "LLVM_arg",
        17: "eq ne gt ge lt le",
        19: "LLVM_extract_bits_sext LLVM_extract_bits_zext",
        22: "neg abs rot",
    }
)


def knows_operations(words: Sequence[str], version: int) -> bool:
    """Of a `!DIExpression`."""
    return all(version >= _OPERATIONS.get(each[6:], UNKNOWN) for each in words if each.startswith("DW_OP_"))


def only_fragment(words: Sequence[str]) -> list[str]:
    return list(words[-3:]) if len(words) > 2 and words[-3] == "DW_OP_LLVM_fragment" else []
