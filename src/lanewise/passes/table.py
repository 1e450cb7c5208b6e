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
    """`function` in `module` takes a Context, then each option as a keyword. It is imported when run."""

    __slots__ = ("names", "module", "function", "summary", "options")
    is_built_in = True

    def __init__(self, names: str, module: str, function: str, summary: str, *options: Option) -> None:
        self.names = names.split()
        self.module = module
        self.function = function
        self.summary = summary
        self.options = options

    def load(self) -> Callable[..., None]:
        module = __import__(f"{__package__}.{self.module}", fromlist=[self.function])
        function: Callable[..., None] = getattr(module, self.function)
        return function


PASSES = (
    Pass(
        "scalarize-masked-mem-intrin",
        "masked",
        "expand_masked_calls",
        "expand masked loads, stores, gathers, scatters and histograms",
        Option("strategy", "auto", STRATEGIES),
        Option("force", False),
    ),
    Pass(
        "scalarizer igc-scalarize",
        "scalarizer",
        "scalarize",
        "split vector instructions into one for each lane",
        Option("load-store", False),
        Option("variable-insert-extract", True),
        Option("min-bits", 0),
        Option("selective", "", ("intrinsics", "calls"), bare="calls"),
        Option("expand-intrinsics", False),
    ),
    Pass(
        "expand-intrinsics",
        "expand_intrinsics",
        "expand_intrinsics",
        "turn reductions, target intrinsics and mask bitcasts into scalar code",
        Option("compute", True),
    ),
    Pass(
        "lower-storage",
        "storage",
        "lower_storage",
        "take the vectors out of allocas, globals, GEPs, named types and aggregates",
        Option("values", True),
        Option("types", True),
    ),
    Pass(
        "lower-signatures",
        "signatures",
        "lower_signatures",
        "pass and return lanes in place of vectors",
        Option("whole-program", False),
    ),
    Pass(
        "split-structs GenXStructSplitter",
        "split_structs",
        "split_structs",
        "split stack structs into one allocation for each base type",
        Option("assume-indices-in-bounds", False),
    ),
    Pass("demanded", "demanded", "simplify_demanded", "simplify by the bits and lanes that are demanded"),
    Pass(
        "spirv-scalars",
        "spirv_scalars",
        "respell_for_spirv",
        "respell the scalar code that the SPIR-V translator rejects",
    ),
    Pass("dce", "dead_code", "remove_dead_code", "remove instructions that have no effect and no use"),
    Pass("verify", "verifier", "verify_module", "decode everything; check types, PHIs and dominance"),
)

# Braces hold the settings of `lower`.
LOWER = (
    # First, while a vector or masked access is still one instruction with one known range.
    "split-structs",
    # Before the masked pass, which expands the masked calls that target intrinsics become.
    "expand-intrinsics<no-compute>",
    # Before the scalarizer, which removes the extracts and inserts that an expansion begins and ends with.
    "scalarize-masked-mem-intrin<force;strategy={masked}>",
    # These two take values apart with extracts and inserts too. A returned aggregate is left to the second.
    "lower-signatures<{whole_program}>",
    "lower-storage<no-types>",
    # In one sweep with the expansions, so that they hand each other lanes.
    "scalarizer<load-store;expand-intrinsics>",
    # After the scalarizer, which drops unused lanes itself but leaves words that are joined only to be cut.
    "demanded",
    # For the scalar code that only fed unused lanes.
    "dce",
    # Once no access needs a pointer to a vector, and no more debug notes can lose theirs.
    "lower-storage<no-values>",
)
