"""The one table that names the passes and their options, and orders `lower`."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

STRATEGIES = ("auto", "branch", "select", "loop")


class Option:
    """`name` or `no-name` if the default is a bool, `name=N` if it is an int, else `name=choice`."""

    __slots__ = ("name", "default", "choices", "bare")

    def __init__(
        self, name: str, default: bool | int | str, choices: tuple[str, ...] = (), bare: str = ""
    ) -> None:
        self.name = name
        self.default = default
        self.choices = choices
        self.bare = bare
        """The choice that the name alone stands for."""

    @property
    def usage(self) -> str:
        if isinstance(self.default, bool):
            return f"{self.name} (on unless no-{self.name})" if self.default else self.name
        return f"{self.name}={'|'.join(self.choices) or ('N' if isinstance(self.default, int) else 'TEXT')}"


class Pass:
    """`maker` in `module` takes a Context, then each option as a keyword. It is imported when run.

    It is a FunctionPass, or else a function that does all its work at once. A plan that `decides` something
    for the whole module, always or under the option of that name, cannot be made while another of its kind
    waits.
    """

    __slots__ = ("names", "module", "maker", "summary", "options", "decides")
    is_built_in = True

    def __init__(
        self, names: str, module: str, maker: str, summary: str, *options: Option, decides: str = ""
    ) -> None:
        self.names = names.split()
        self.module = module
        self.maker = maker
        self.summary = summary
        self.options = options
        self.decides = decides

    def load(self) -> Callable[..., object]:
        maker: Callable[..., object] = getattr(
            __import__(f"{__package__}.{self.module}", fromlist=[self.maker]), self.maker
        )
        return maker


# The runner reads these three, and gives them to the pass through its Context.
OPTNONE = Option("optnone", False)
KEEP = Option("keep", "none", ("none", "spirv", "native"))
FOR = Option("for", "", ("analysis", "nvvm", "spirv", "bpf"))

PASSES = (
    Pass(
        "scalarize-masked-mem-intrin",
        "masked",
        "MaskedExpansion",
        "expand masked loads, stores, gathers, scatters and histograms",
        Option("strategy", "auto", STRATEGIES),
        Option("force", False),
        Option("by-lane", False),
        Option("missing-in", 0),
        KEEP,
        FOR,
        OPTNONE,
    ),
    Pass(
        "scalarizer igc-scalarize",
        "scalarizer",
        "Scalarizer",
        "split vector instructions into one for each lane",
        Option("load-store", False),
        Option("variable-insert-extract", True),
        Option("min-bits", 0),
        Option("selective", "", ("intrinsics", "calls"), bare="calls"),
        Option("expand-intrinsics", False),
        Option("register-blocks", True),
        KEEP,
        FOR,
        OPTNONE,
    ),
    Pass(
        "loop-lanes",
        "lane_loops",
        "LaneLooping",
        "compute on very long vectors in a loop over their lanes",
        Option("min-lanes", 129),
        Option("masked", True),
        OPTNONE,
    ),
    Pass(
        "pack-lanes",
        "lane_packing",
        "LanePacking",
        "compute on several narrow lanes in one machine word, where that is faster",
        Option("word-bits", 0),
        Option("assume-no-poison", False),
        Option("force", False),
    ),
    Pass(
        "split-volatile",
        "volatile_accesses",
        "VolatileSplitting",
        "give each lane of a volatile access one of its own",
        KEEP,
        OPTNONE,
    ),
    Pass(
        "expand-intrinsics",
        "expand_intrinsics",
        "IntrinsicExpansion",
        "turn reductions, target intrinsics and mask bitcasts into scalar code",
        Option("compute", True),
        Option("estimates", False),
        KEEP,
        FOR,
        OPTNONE,
    ),
    Pass(
        "expand-scalar-intrinsics",
        "scalar_intrinsics",
        "ScalarIntrinsicExpansion",
        "turn intrinsics such as umin, ctpop and fshl into plain instructions",
        Option("floats", False),
        FOR,
        OPTNONE,
    ),
    Pass(
        "unfold-constants",
        "constant_unfolding",
        "ConstantUnfolding",
        "turn the constant expressions in code into instructions",
        Option("addresses", False),
        OPTNONE,
    ),
    Pass(
        "lower-storage",
        "storage",
        "StorageLowering",
        "take the vectors out of allocas, globals, GEPs, named types and aggregates",
        Option("values", True),
        Option("types", True),
        KEEP,
        FOR,
        OPTNONE,
        decides="types",
    ),
    Pass(
        "lower-signatures",
        "signatures",
        "SignatureLowering",
        "pass and return lanes in place of vectors, and only what a consumer can pass",
        Option("whole-program", False),
        Option("own-inlines", False),
        KEEP,
        FOR,
        OPTNONE,
        decides="signatures",
    ),
    Pass(
        "split-aggregates",
        "aggregate_values",
        "AggregateSplitting",
        "replace each struct or array that is a value by its scalars",
        FOR,
        OPTNONE,
    ),
    Pass(
        "split-integers",
        "odd_integers",
        "IntegerSplitting",
        "widen integers of odd widths, and split those that are too wide",
        Option("max-bits", 64),
        FOR,
        OPTNONE,
    ),
    Pass(
        "split-structs GenXStructSplitter",
        "split_structs",
        "StructSplitting",
        "split stack structs into one allocation for each base type",
        Option("assume-indices-in-bounds", False),
        Option("profitable-only", False),
        OPTNONE,
    ),
    Pass(
        "demanded",
        "demanded",
        "DemandSimplification",
        "simplify by the bits and lanes that are demanded",
        Option("after-lowering", False),
        OPTNONE,
    ),
    Pass(
        "spirv-scalars",
        "spirv_scalars",
        "SpirvRespelling",
        "respell the scalar code that the SPIR-V translator rejects",
        OPTNONE,
    ),
    Pass(
        "nvvm-dialect",
        "nvvm",
        "NvvmRespelling",
        "respell kernels, intrinsics and atomics for libNVVM",
        OPTNONE,
    ),
    Pass(
        "dce",
        "dead_code",
        "DeadCodeElimination",
        "remove instructions that have no effect and no use",
        Option("after-lowering", False),
        OPTNONE,
    ),
    Pass(
        "tidy",
        "tidying",
        "Tidying",
        "remove what scalar code repeats, and the clamps and casts that its ranges make needless",
        Option("after-lowering", False),
    ),
    Pass(
        "schedule",
        "scheduling",
        "Scheduling",
        "order each block so that few values are alive at once",
        Option("after-lowering", False),
    ),
    Pass(
        "list-left",
        "leftovers",
        "LeftoverListing",
        "list the vectors that are left, and all else that a consumer rejects",
        KEEP,
        FOR,
    ),
    Pass(
        "translate",
        "translate",
        "ReleaseTranslation",
        "write the module for one release of LLVM",
        Option("version", 0),
        Option("typed-pointers", False),
        Option("assume-no-undef", False),
    ),
    Pass("verify", "verification", "verify", "decode everything; check types, PHIs and dominance"),
)

FOR_SPEED = ("loop-lanes", "pack-lanes", "tidy", "schedule")
"""The steps of `lower` that plain lanes go without."""
FOR_CONSUMERS = ("unfold-constants", "expand-scalar-intrinsics", "split-aggregates", "split-integers")
"""The steps of `lower` that only a consumer needs."""
ORDERED = ("expand-scalar-intrinsics", "split-integers", "spirv-scalars", "nvvm-dialect", "translate")
"""Their `finish` needs more of `run` than its counts and remarks, so one process must do all functions."""
UNPROVABLE = ("spirv-scalars", "nvvm-dialect")
"""These are right by their consumer's rules, which the prover does not know."""

# Braces hold the settings of `lower`. Each pass also gets `optnone`, `keep` and `for`, if it has them.
LOWER = (
    # First, while a vector or masked access is still one instruction with one known range.
    "split-structs<profitable-only>",
    # Before all that could split the instructions which it makes.
    "unfold-constants",
    # Before the masked pass, which expands the masked calls that target intrinsics become.
    "expand-intrinsics<no-compute{estimates}>",
    # While a masked call is still one instruction.
    "loop-lanes<{masked_in_loops}>",
    # Before the scalarizer, which removes the extracts and inserts that an expansion begins and ends with.
    "scalarize-masked-mem-intrin<force;by-lane;strategy={masked}>",
    # These two take values apart with extracts and inserts too. A returned aggregate is left to the second.
    "lower-signatures<{whole_program}{own_inlines}>",
    "lower-storage<no-types>",
    # On vectors, where it can see which lanes belong together.
    "pack-lanes<{assume}>",
    # In one sweep with the expansions, so that they hand each other lanes.
    "scalarizer<load-store;expand-intrinsics;no-register-blocks>",
    # After the scalarizer, which drops unused lanes itself but joins lanes into words that are cut up again.
    "demanded<after-lowering>",
    "tidy<after-lowering>",
    # After all that makes intrinsics. An expansion may make an aggregate, or an integer of twice the width.
    "expand-scalar-intrinsics",
    "split-aggregates",
    "split-integers",
    # For the scalar code that only fed unused lanes.
    "dce<after-lowering>",
    # Once no access needs a pointer to a vector, and no more debug records can lose theirs.
    "lower-storage<no-values>",
    "schedule<after-lowering>",
)
