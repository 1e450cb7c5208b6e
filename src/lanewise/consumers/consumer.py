"""A consumer is a row of data. The passes ask it what to rewrite, and `list-left` what to list."""

from __future__ import annotations

from ..ir import Error, IntType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable
    from typing import Any

    from ..ir import Entity, Instruction, Type, VectorType

_BUILT_IN = ("analysis", "nvvm", "spirv", "bpf")


class Consumer:
    """What the tool that reads the output takes. Each default takes everything, but for vectors.

    `Consumer.named("analysis").changed(llvm_version=14)` starts from one that is built in.
    """

    __slots__ = (
        "name",
        "llvm_version",
        "typed_pointers",
        "vectors",
        "masked",
        "aggregates",
        "aggregate_results",
        "integer_widths",
        "signed_division",
        "floats",
        "intrinsics",
        "constant_expressions",
        "max_arguments",
        "memory_arguments",
        "last_passes",
        "objection",
    )

    def __init__(
        self,
        name: str = "the consumer",
        *,
        llvm_version: int = 0,
        typed_pointers: bool = False,
        vectors: str | Callable[[VectorType], bool] = "none",
        masked: str = "auto",
        aggregates: bool = True,
        aggregate_results: bool = True,
        integer_widths: Iterable[int] | None = None,
        signed_division: bool = True,
        floats: Iterable[str] | None = None,
        intrinsics: Collection[str] | Callable[[str], bool] | None = None,
        constant_expressions: bool = True,
        max_arguments: int | None = None,
        memory_arguments: bool = True,
        last_passes: str = "",
        objection: Callable[[Instruction | Entity], str] | None = None,
    ) -> None:
        self.name = name
        self.llvm_version = llvm_version
        """The release that it reads, unless the module is read for another; 0 for that of the input."""
        self.typed_pointers = typed_pointers
        """Whether it needs typed pointers from LLVM 15 too, where others have opaque ones."""
        self.vectors = vectors
        """As `keep` of `lower`."""
        self.masked = masked
        """As `masked` of `lower`, unless that is given."""
        self.aggregates = aggregates
        """Whether a struct or an array may be a value, other than at `landingpad`, `resume` and `cmpxchg`."""
        self.aggregate_results = aggregate_results
        """Whether a function may return one."""
        self.integer_widths = None if integer_widths is None else tuple(sorted({1, *integer_widths}))
        """Powers of two, with 8 and 32 among them; None for any width. `i1` is always taken."""
        self.signed_division = signed_division
        """Whether it has `sdiv` and `srem`."""
        self.floats = None if floats is None else frozenset(floats)
        """The floating-point types that it takes, such as "float"; None for all. Others are only listed."""
        self.intrinsics = intrinsics
        """Those that it takes, by base name such as "umin" or "memcpy", or a predicate; None for all."""
        self.constant_expressions = constant_expressions
        """Whether code may hold a constant expression that is no address."""
        self.max_arguments = max_arguments
        self.memory_arguments = memory_arguments
        """Whether it takes `byval` and `sret`."""
        self.last_passes = last_passes
        """A pipeline, as for `opt -passes=`, that respells what is peculiar to it."""
        self.objection = objection
        """For all else: why it rejects an instruction, a function or a variable, or ""."""
        widths = self.integer_widths or (8, 32)
        if not {8, 32}.issubset(widths) or any(
            each & each - 1 or each in (2, 4) or each < 1 for each in widths
        ):
            raise Error(
                f"the integer widths of {name} must be powers of two from 8, with 8 and 32 among them"
            )
        if max_arguments is not None and max_arguments < 1:
            raise Error(f"{name} must take at least one argument, which can point to the others")

    @staticmethod
    def named(name: str) -> Consumer:
        """One of "analysis", "nvvm", "spirv" and "bpf"."""
        if name not in _BUILT_IN:
            raise Error(f"unknown consumer '{name}'; there are: {', '.join(_BUILT_IN)}")
        row: Consumer = __import__(f"{__package__}.{name}", fromlist=["ROW"]).ROW
        return row

    def changed(self, **fields: Any) -> Consumer:
        """A copy with some fields replaced."""
        return Consumer(**{**{each: getattr(self, each) for each in self.__slots__}, **fields})

    def __repr__(self) -> str:
        return f"<Consumer {self.name}>"

    def lacks_integer(self, type: Type) -> bool:
        """Whether a type is an integer of a width that it does not take."""
        widths = self.integer_widths
        return widths is not None and isinstance(type, IntType) and type.bits not in widths

    def takes_intrinsic(self, base: str) -> bool:
        """For a base name such as "umin"."""
        taken = self.intrinsics
        return taken is None or (taken(base) if callable(taken) else base in taken)
