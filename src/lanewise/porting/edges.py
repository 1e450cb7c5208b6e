"""Check the calls between a module and code that is compiled for the new target by other means."""

from __future__ import annotations

from ..ir import I64, ArrayType, FloatType, InlineAsm, IntType, MetadataNode, PointerType, StructType
from ..ir.opcodes import CALLS
from ..ir.types import FP128, inner_types_first
from .layouts import refusal
from .mixed_words import is_made_mixed, is_used_mixed, returns_mixed_word

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..ir import Argument, Attributes, Entity, Function, Instruction, Module, Type
    from .abi import Abi

_PORTABLE_CONVENTIONS = ("", "ccc", "fastcc", "coldcc", "tailcc")
_FIRST_WITH_NOUNDEF = 14
_BY_VALUE = "a struct is passed by value at the module's edge, and the two ABIs may do that differently"
_LONG_DOUBLE = "a long double is passed at the module's edge, and that target has another"
_MATHS = (
    "sqrt cbrt exp exp2 expm1 log log2 log10 log1p pow sin cos tan asin acos atan atan2 sinh cosh tanh floor "
    "ceil trunc round rint nearbyint fabs fmod fma fmin fmax frexp ldexp modf hypot copysign"
)
# The optimiser makes calls of these, and does not mark their arguments as Clang would.
_MADE_BY_OPTIMISER = frozenset(
    "bcmp memcmp memchr memrchr strchr strncmp strncpy strnlen malloc calloc fwrite fputc putchar".split()
    + [name + suffix for name in (*_MATHS.split(), "exp10", "sincos") for suffix in ("", "f")]
)
# Nor does Clang mark those of the calls that it makes itself.
_RUNTIME = (
    "__cxa_",
    "__dynamic_cast",
    "_Unwind_",
    "__atomic_",
    "__memcpy_chk",
    "__memmove_chk",
    "__memset_chk",
)


class Edges:
    def __init__(self, module: Module, old: Abi, new: Abi, whole_program: bool) -> None:
        self.module, self.old, self.new, self.whole_program = module, old, new, whole_program
        self.triple = "-".join(filter(None, (new.architecture, new.system)))
        version = _clang_version(module)
        self._marks_scalars = version >= _FIRST_WITH_NOUNDEF
        # There Clang passes a vector of 8 bytes as a double, so one in a signature is part of a struct.
        self._packs_floats = version > 0 and old.architecture == "x86_64" and old.has_register_pairs
        self._parts_words = new.parts_mixed_words and not old.parts_mixed_words
        self._in_program = (module.program if whole_program else None) or {}
        self._differing = old.differing_calls(new)
        if old.long_double != new.long_double:
            for name in (*[f"{name}l" for name in _MATHS.split()], "strtold"):
                # Clang can be told to use another long double, and the declaration shows which it did.
                declared = module.function(name)
                if declared is None or str(declared.type.result) != new.long_double:
                    self._differing.add(name)

    def is_coerced(self, attributes: Attributes) -> bool:
        """Whether an argument may be part of a struct. Clang marks every other as `noundef`."""
        return self._marks_scalars and "noundef" not in attributes

    def check(self) -> None:
        for function in self.module.functions:
            if (
                function.convention not in _PORTABLE_CONVENTIONS
                and self.old.architecture != self.new.architecture
            ):
                raise self._refusal(function, f"it has the calling convention {function.convention}")
            if self._is_called_from_outside(function):
                self._check_definition(function)
            for each in function.instructions:
                if each.opcode == "va_arg" or each.callee.startswith(("llvm.va_start", "llvm.va_copy")):
                    raise self._refusal(
                        each, "it is a variadic definition or reads a va_list, whose layout differs"
                    )
                if each.opcode in CALLS:
                    self._check_call(each)
        self._check_member_pointers()
        for function in self.module.declarations:
            name = function.name.lstrip("_").removesuffix("64")
            if (
                name in self._differing
                and function.name not in self._in_program
                and self.module.uses(function)
            ):
                raise self._refusal(
                    function, "this call of the C library has other structs or constants there"
                )

    def _check_member_pointers(self) -> None:
        """Clang aligns a member function that it defines to 2. A pointer to one holds an integer."""
        if self.old.has_odd_functions or not self.new.has_odd_functions:
            return
        for function in (*self.module.functions, *self.module.declarations):
            may_be_member = function.is_declaration or "align 2" in function.signature.properties
            if may_be_member and function.name.startswith(("_ZN", "_ZZ")):
                for use in self.module.uses(function):
                    place = use.instruction or use.entity
                    if not use.is_call and "ptrtoint" in str(place):
                        raise self._refusal(
                            place, "it has a pointer to a member function, whose form differs"
                        )

    def _refusal(self, place: Instruction | Entity, cause: str) -> Exception:
        return refusal(place, self.triple, cause)

    def _is_called_from_outside(self, function: Function) -> bool:
        is_named = function.name == "main" or not self.whole_program
        if is_named and function.linkage not in ("internal", "private"):
            return True
        return not all(use.is_call for use in self.module.uses(function))

    def _check_definition(self, function: Function) -> None:
        arguments = [
            (each.type, each.attributes, self._is_part(function, each)) for each in function.arguments
        ]
        cause = self._obstacle(function.type.result, arguments)
        if self._parts_words:
            words = [each for each in function.arguments if "noundef" not in each.attributes]
            if returns_mixed_word(function) or any(is_used_mixed(function, each) for each in words):
                cause = _BY_VALUE
        cause = cause or self._unknown_extension(function.type.result, function.result_attributes)
        if cause:
            raise self._refusal(function, cause)

    def _is_part(self, function: Function, argument: Argument) -> bool:
        """One that is not used counts only if it may move the floats after it to other registers."""
        if not self.is_coerced(argument.attributes) or function.users(argument):
            return self.is_coerced(argument.attributes)
        later = function.arguments[function.arguments.index(argument) + 1 :]
        return (
            (argument.type is I64 or isinstance(argument.type, FloatType))
            and any(isinstance(each.type, FloatType) and function.users(each) for each in later)
            # The optimiser takes `noundef` from an unused argument of a function that has callers.
            and not self.module.uses(function)
        )

    def _check_call(self, call: Instruction) -> None:
        callee = self.module.function(call.callee) if call.callee else None
        if call.callee.startswith("llvm.") or isinstance(call.operands[0], InlineAsm):
            return
        if callee is not None and (not callee.is_declaration or callee.name in self._in_program):
            return
        declared = [each.attributes for each in callee.arguments] if callee else []
        arguments, cause = [], ""
        for at, (value, attributes) in enumerate(zip(call.arguments, call.argument_attributes, strict=True)):
            both = attributes.adding(*declared[at].members()) if at < len(declared) else attributes
            is_fixed = at < len(declared) or callee is None
            # Among variable arguments, a struct of integers goes where its words would.
            matters = is_fixed or not (
                isinstance(value.type, (IntType, PointerType)) or "printf" in call.callee
            )
            is_coerced = self.is_coerced(both) and not _takes_only_scalars(call.callee) and matters
            if self._parts_words and is_fixed and "noundef" not in both and is_made_mixed(value):
                cause = _BY_VALUE
            arguments.append((value.type, both, is_coerced))
            cause = cause or self._unknown_extension(value.type, both)
        if self._parts_words and is_used_mixed(call.function, call):
            cause = _BY_VALUE
        site = call.form.call
        if (
            site
            and site.convention not in _PORTABLE_CONVENTIONS
            and self.old.architecture != self.new.architecture
        ):
            cause = f"a call has the calling convention {site.convention}"
        cause = self._obstacle(call.type, arguments) or cause
        if cause:
            raise self._refusal(call, f"in the call to @{call.callee}, {cause}" if call.callee else cause)

    def _unknown_extension(self, type: Type, attributes: Attributes) -> str:
        """For a value that the module hands out."""
        if not (isinstance(type, IntType) and 1 < type.bits < self.new.extends_below):
            return ""
        says_sign = (
            "signext" in attributes or "zeroext" in attributes
        ) and type.bits < self.old.extends_below
        return "" if says_sign else f"that ABI extends an {type} by its sign in C, which the IR does not give"

    def _obstacle(self, result: Type, arguments: Sequence[tuple[Type, Attributes, bool]]) -> str:
        """The flag of an argument says whether it is part of a struct."""
        has_pairs = self.old.has_register_pairs and self.new.has_register_pairs
        types = (result, *[type for type, _, _ in arguments])
        if FP128 in types and self.new.long_double not in (self.old.long_double, "fp128"):
            return _LONG_DOUBLE
        if self._packs_floats and any(map(_is_word_of_floats, types)):
            return _BY_VALUE
        if _is_aggregate(result) and not (has_pairs and _is_pair(result)):
            return _BY_VALUE
        words = [is_part and _is_word(type) for type, _, is_part in arguments]
        for at, (type, attributes, is_part) in enumerate(arguments):
            if not self._is_copied_alike(type, attributes):
                return _BY_VALUE
            if _is_aggregate(type) or (is_part and not isinstance(type, PointerType)):
                # One word alone may hold an integer and a float, which some ABIs pass apart.
                is_halved = words[at] and (
                    type.bits <= 32 or any(words[max(0, at - 1) : at] + words[at + 1 : at + 2])
                )
                if not (has_pairs and len(arguments) <= 6 and (is_halved or _is_pair(type))):
                    return _BY_VALUE
        return ""

    def _is_copied_alike(self, type: Type, attributes: Attributes) -> bool:
        found, layout = attributes.find("byval") or attributes.find("sret"), self.module.layout
        if found is None:
            # This marks the address of a copy, which x86 makes on the stack instead.
            is_copy = "dead_on_return" in attributes and self.new.architecture.startswith("x86")
            return "inalloca" not in attributes and not (
                is_copy and not self.old.architecture.startswith("x86")
            )
        held = found.type or (type.pointee if isinstance(type, PointerType) else None)
        if held is None or layout is None or not layout.is_sized(held) or not self.old.has_register_pairs:
            return False
        if found.name == "byval":
            return self.new.passes_copies_by_address and layout.size(held) > 16
        # A small result in memory is a class that C++ may not copy, or else has unaligned fields.
        types = inner_types_first(held, lambda _: False)
        if 1 < layout.size(held) <= 16 and (attributes.number("align") or layout.align(held)) == 1:
            return False
        only_floats = all(isinstance(each, FloatType) or each.parts for each in types)
        is_in_registers = only_floats and self.new.architecture == "aarch64"
        return (self.new.has_register_pairs or self.new.passes_copies_by_address) and not is_in_registers


def _takes_only_scalars(callee: str) -> bool:
    return callee in _MADE_BY_OPTIMISER or callee.startswith(_RUNTIME)


def _is_aggregate(type: Type) -> bool:
    return isinstance(type, (ArrayType, StructType))


def _is_word_of_floats(type: Type) -> bool:
    return type.lanes > 0 and isinstance(type.scalar, FloatType) and type.bits == 64


def _is_word(type: Type) -> bool:
    return isinstance(type, PointerType) or (isinstance(type, IntType) and type.bits <= 64)


def _is_pair(type: Type) -> bool:
    """Whether it is two words with no float in them."""
    members = [type.element] * min(type.count, 3) if isinstance(type, ArrayType) else type.parts
    return len(members) == 2 and all(map(_is_word, members))


def _clang_version(module: Module) -> int:
    """0 if Clang did not write it."""
    listed = module.named_metadata("llvm.ident")
    nodes = [each for each in (listed.operands if listed else ()) if isinstance(each, MetadataNode)]
    said = [
        str(each).partition("clang version ")[2].partition(".")[0] for node in nodes for each in node.operands
    ]
    return max([int(each) for each in said if each.isdecimal() and len(each) < 5], default=0)
