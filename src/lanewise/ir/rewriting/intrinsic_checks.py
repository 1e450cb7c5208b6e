"""The signatures of LLVM's common intrinsics, so that a wrong call is refused where it is made.

An intrinsic that is not listed is checked only against its declaration.
"""

from __future__ import annotations

from ..builder import mangle
from ..constants import Int
from ..errors import IRError
from ..names import split_intrinsic_name
from ..types import I1, I8, VOID, FloatType, IntType, PointerType, VectorType, shaped_like, struct_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Final

    from ..module import Module
    from ..types import FunctionType, Type
    from ..values import Value

# The result, then the arguments. `I` and `F` are one type of integers or floats, or a vector of them.
_NAMES_BY_SIGNATURE: Final = {
    "I:I": "bswap bitreverse ctpop",
    "I:Ic": "abs ctlz cttz",
    "I:II": "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat expect clmul",
    "I:III": "fshl fshr",
    "o:II": " ".join([f"{sign}{name}.with.overflow" for sign in "su" for name in ("add", "sub", "mul")]),
    "N:II": "scmp ucmp",
    "F:F": "sqrt sin cos tan asin acos atan sinh cosh tanh exp exp2 exp10 log log2 log10 fabs "
    "floor ceil trunc rint nearbyint round roundeven canonicalize",
    "F:FF": "pow atan2 minnum maxnum minimum maximum minimumnum maximumnum copysign",
    "F:FFF": "fma fmuladd",
    "F:Fn": "powi",
    "F:FN": "ldexp",
    "N:F": "lrint llrint lround llround fptosi.sat fptoui.sat",
    "e:I": " ".join([f"vector.reduce.{name}" for name in "add mul and or xor smin smax umin umax".split()]),
    "e:F": " ".join([f"vector.reduce.{name}" for name in "fmin fmax fminimum fmaximum".split()]),
    "e:eF": "vector.reduce.fadd vector.reduce.fmul",
    "-:ppnc": "memcpy memmove",
    "-:p8nc": "memset",
    "-:b": "assume",
    "-:": "trap debugtrap donothing",
}
_SIGNATURES: Final = {
    name: signature for signature, names in _NAMES_BY_SIGNATURE.items() for name in names.split()
}
_LETTERS: Final[dict[str, tuple[str, Callable[[Type, Type], bool]]]] = {
    "I": ("an integer type T", lambda type, model: type is model and isinstance(type.scalar, IntType)),
    "F": (
        "a floating-point type T",
        lambda type, model: type is model and isinstance(type.scalar, FloatType),
    ),
    "N": (
        "integers, as many as T has lanes",
        lambda type, model: isinstance(type.scalar, IntType) and type is shaped_like(model, type.scalar),
    ),
    "o": ("{ T, i1 }", lambda type, model: type is struct_type((model, shaped_like(model, I1)))),
    "e": ("a lane of T", lambda type, model: isinstance(model, VectorType) and type is model.scalar),
    "n": ("an integer", lambda type, _: isinstance(type, IntType)),
    "8": ("i8", lambda type, _: type is I8),
    "b": ("i1", lambda type, _: type is I1),
    "c": ("a constant i1", lambda type, _: type is I1),
    "p": ("a pointer", lambda type, _: isinstance(type, PointerType)),
    "-": ("void", lambda type, _: type is VOID),
}


def check_intrinsic(module: Module, name: str, type: FunctionType, arguments: Sequence[Value]) -> None:
    base, suffixes = split_intrinsic_name(name)
    if base not in _SIGNATURES:
        return
    if not module.dialect.has_intrinsic(base) and module.function(name) is None:
        raise IRError(f"the module's LLVM, {module.dialect.version}, has no llvm.{base}")
    letters, types = _SIGNATURES[base].replace(":", ""), (type.result, *type.parameters)
    pairs = list(zip(letters, types, strict=False))
    model = next((each for letter, each in reversed(pairs) if letter in "IF"), VOID)
    fits = len(letters) == len(types) and all(_LETTERS[letter][1](each, model) for letter, each in pairs)
    fits = fits and all(
        isinstance(v, Int) for at, v in zip(letters[1:], arguments, strict=False) if at == "c"
    )
    if not fits or (base == "bswap" and model.scalar.bits % 16):
        wanted = [_LETTERS[letter][0] for letter in letters]
        raise IRError(f"llvm.{base} takes ({', '.join(wanted[1:])}) and gives {wanted[0]}, unlike {type}")
    if suffixes and model is not VOID and mangle(model) not in suffixes:
        raise IRError(f"the name {name} is not that of llvm.{base} on {model}")


def check_overloaded(module: Module, base: str, arguments: Sequence[Value]) -> None:
    """For `Builder.intrinsic`."""
    signature = _SIGNATURES.get(base, "")
    if not arguments or signature[:3] not in ("I:I", "F:F") or signature[-1] in "nN":
        raise IRError(
            f"llvm.{base} is not known to be overloaded on its first argument's type and to return "
            "that type; use `Builder.call` with its whole name"
        )
    if not module.dialect.has_intrinsic(base):
        raise IRError(f"the module's LLVM, {module.dialect.version}, has no llvm.{base}")
