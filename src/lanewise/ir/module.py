"""Modules: spans of source text, with the functions, variables and types that they define."""

from __future__ import annotations

from .collector import PausedCollector
from .constants import Symbol
from .errors import IRError
from .function import Function, Global, Signature
from .layout import DataLayout
from .names import reference
from .types import I8, StructBody, StructType
from .values import Argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from mypy_extensions import i32

    from .constants import Constant
    from .decoder import Decoder
    from .dialect import Dialect
    from .forms import Form
    from .types import FunctionType, Type
    from .values import Value


class VariableDefinition:
    """What follows the `=` of a global variable, alias or ifunc."""

    __slots__ = ("kind", "prefix", "type", "initializer", "suffix", "address_space", "align")

    def __init__(
        self,
        kind: str,
        prefix: tuple[str, ...],
        type: Type,
        initializer: Constant | None,
        suffix: str,
        address_space: int,
        align: int,
    ) -> None:
        self.kind = kind
        """`global`, `constant`, `alias` or `ifunc`."""
        self.prefix = prefix
        """Linkage and the like."""
        self.type = type
        self.initializer = initializer
        """For an alias or ifunc, its target."""
        self.suffix = suffix
        """The text after the initializer, such as `, align 4`."""
        self.address_space = address_space
        self.align = align


class GlobalVariable(Global):
    __slots__ = ("_definition",)

    def __init__(self, module: Module, ref: str, name: str, start: int, end: int) -> None:
        super().__init__(module, ref, name, start, end)
        self._definition: VariableDefinition | None = None

    @property
    def definition(self) -> VariableDefinition:
        if self._definition is None:
            self._definition = self.module.decoder.read_variable(self)
        return self._definition

    def redefine(self, definition: VariableDefinition) -> None:
        """Where pointers are typed, the caller sees to all that names the variable."""
        self._definition, self.changed = definition, True


class Module:
    """One file of IR. `str(module)` is its text, in which all that no pass changed is as it was read."""

    __slots__ = (
        "decoder",
        "dialect",
        "path",
        "functions",
        "symbols",
        "types",
        "added_types",
        "retired_types",
        "stand_ins",
        "removed",
        "triple",
        "layout_text",
        "cpu",
        "features",
        "release",
        "changed_modes",
        "checks_edits",
        "forms",
        "last_calls",
        "constants",
        "type_home",
        "debug_sizes",
        "_layout",
        "_laid_out_triple",
        "_laid_out_text",
        "_last_mark",
    )

    def __init__(self, decoder: Decoder, dialect: Dialect, path: str) -> None:
        self.decoder = decoder
        self.dialect = dialect
        self.path = path
        self.functions: list[Function] = []
        """The definitions, in order."""
        self.symbols: dict[str, Global] = {}
        """Definitions, declarations and variables by reference, such as "@main"."""
        self.types: dict[str, Type] = {}
        """Named types by reference, such as "%struct.S"."""
        self.added_types: list[StructType] = []
        self.retired_types: set[str] = set()
        """Named types whose definitions are written only if the output still names them."""
        self.stand_ins: dict[tuple[Type, object], StructType] = {}
        """For a named struct and a rule for the vectors that stay, the struct added to take its place."""
        self.removed: list[Function] = []
        """Declarations of the input that are no longer in the module."""
        self.triple = ""
        self.layout_text: str | None = None
        self.cpu = ""
        """The processor for functions that name none."""
        self.features = ""
        """Target features added to those of each function."""
        self.release = 0
        """The LLVM that the module is known to be for, as bitcode is; 0 if only its text tells."""
        self.changed_modes = -1
        """The answer of `intrinsics.environment.changed_modes`, once it has been asked."""
        self.checks_edits = True
        """Whether a faulty edit raises IRError at once. Off during the built-in passes, for speed."""
        self.forms: dict[object, Form] = {}
        self.last_calls: dict[str, tuple[Form, Value]] = {}
        """The builder's caches."""
        self.constants: dict[tuple[Type, str], Constant] = {}
        """Constants that name something in this module, interned by type and spelling."""
        self.type_home: dict[object, Type] = {}
        self.debug_sizes: dict[str, int] = {}
        """In bits, by the node of a variable or a type; 0 if it is unknown."""
        self._layout: DataLayout | None = None
        self._laid_out_triple: str | None = None
        self._laid_out_text: str | None = None
        self._last_mark: i32 = 0

    def __str__(self) -> str:
        return "".join(self.text_in_pieces())

    def text_in_pieces(self) -> Iterator[str]:
        """Its text as it is now, for writing without a second copy in memory."""
        with PausedCollector():
            return self.decoder.write_module()

    def new_mark(self) -> i32:
        """A value for the `mark` of an instruction or outline, which none of this module's has yet."""
        self._last_mark += 1
        return self._last_mark

    @property
    def layout(self) -> DataLayout | None:
        """The written data layout, or else the triple's.

        None if only an unknown triple implies one, or if it pads `i8`, so that no GEP counts bytes.
        """
        if self._laid_out_triple is not self.triple or self._laid_out_text is not self.layout_text:
            self._layout = self._find_layout()
            self._laid_out_triple, self._laid_out_text = self.triple, self.layout_text
        return self._layout

    def _find_layout(self) -> DataLayout | None:
        if self.layout_text or not self.triple:
            written = DataLayout(self.layout_text or "")
            return written if written.size(I8) == 1 else None
        from .triples import layout_of_triple

        implied = layout_of_triple(self.triple)
        return None if implied is None else DataLayout(implied)

    def function(self, name: str) -> Function | None:
        """The definition or declaration with this name."""
        found = self.symbols.get(reference("@", name))
        return found if isinstance(found, Function) else None

    def resolve_attributes(self, attributes: tuple[str, ...]) -> tuple[str, ...]:
        """Function attributes, with each group such as `#3` replaced by its members."""
        resolved: tuple[str, ...] = ()
        for attribute in attributes:
            resolved += self.decoder.read_attribute_group(attribute) if attribute[0] == "#" else (attribute,)
        return resolved

    def declare(self, name: str, type: FunctionType, attributes: tuple[str, ...] = ()) -> Constant:
        """The address of a function, which is declared unless the module has it."""
        ref = reference("@", name)
        if ref not in self.symbols:
            arguments = [Argument(parameter, "") for parameter in type.parameters]
            self.symbols[ref] = Function(
                self, ref, name, signature=Signature(type, arguments, (), attributes)
            )
        elif not isinstance(self.symbols[ref], Function):
            raise IRError(f"{ref} is not a function")
        elif self.checks_edits:
            from .edit_checks import check_declaration

            check_declaration(self, ref, type)
        return self.interned(Symbol(self.dialect.pointer_to(type), ref))

    def remove_declaration(self, function: Function) -> None:
        """The caller sees to it that nothing names the function."""
        del self.symbols[function.ref]
        if function.start >= 0:
            self.removed.append(function)

    def interned(self, constant: Constant) -> Constant:
        return self.constants.setdefault((constant.type, constant.ref), constant)

    def add_struct(self, name: str, fields: Sequence[Type], packed: bool = False) -> StructType:
        """Define a named struct. A number is added to a name that is taken."""
        struct = self.add_opaque_struct(name)
        struct.define(StructBody(tuple(fields), packed))
        return struct

    def add_opaque_struct(self, name: str) -> StructType:
        """A named struct that the caller will `define`, so that its fields can point to it."""
        ref, attempt = reference("%", name), len(self.added_types)
        while ref in self.types:
            attempt += 1
            ref = reference("%", f"{name}.{attempt}")
        struct = self.types[ref] = StructType(ref, self.type_home)
        self.added_types.append(struct)
        return struct
