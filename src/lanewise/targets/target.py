"""The question a pass asks of a target, and the target that does no masked access natively."""

from __future__ import annotations


class MaskedAccess:
    """One masked memory call on a fixed-width vector, as far as a target cares."""

    __slots__ = ("operation", "element", "element_bits", "lanes", "align", "address_space", "constant_mask")

    def __init__(
        self,
        operation: str,
        element: str,
        element_bits: int,
        lanes: int,
        align: int,
        address_space: int,
        constant_mask: bool,
    ) -> None:
        self.operation = operation  # load, store, gather, scatter, expandload, compressstore or histogram.
        self.element = element  # As LLVM spells it, with "ptr" for every pointer.
        self.element_bits = element_bits
        self.lanes = lanes
        self.align = align  # In bytes; 1 when the call states none.
        self.address_space = address_space  # Of the memory accessed.
        self.constant_mask = constant_mask  # Every lane is a literal true or false.

    @property
    def bits(self) -> int:
        return self.element_bits * self.lanes


class Target:
    """What code generation can do for one function. Instances are shared: do not change them."""

    __slots__ = ("divergent", "conditional_move", "has_vectors")

    def __init__(self, divergent: bool, conditional_move: bool) -> None:
        self.divergent = divergent  # Threads in lockstep may take different sides of a branch.
        self.conditional_move = conditional_move  # A select of two pointers compiles without a branch.
        self.has_vectors = True  # It has vector registers, or is not known to lack them.

    def has_intrinsic(self, name: str) -> bool:
        """False for an intrinsic of another architecture, or of an extension that this target lacks.

        Only the families that can be expanded are known.
        """
        return not name.startswith(("llvm.x86.", "llvm.aarch64.", "llvm.arm.", "llvm.wasm."))

    def is_native(self, access: MaskedAccess) -> bool:
        """Whether LLVM 22's scalarize-masked-mem-intrin leaves this call in place."""
        return False
