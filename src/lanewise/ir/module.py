"""Modules: an ordered list of entities, with tables to find them by name."""

from __future__ import annotations

from types import MappingProxyType

from .additions import add_function, add_named_metadata, add_node, add_string, add_variable, check_fields
from .attributes import NO_ATTRIBUTES, Attributes
from .constants import Expression, Symbol, spell_expression
from .entities import AttributeGroup, Directive, TypeDefinition
from .entity_list import EntityList
from .errors import IRError
from .function import Function
from .globals import GlobalVariable
from .layout import DataLayout
from .metadata import MetadataLines, MetadataNode
from .names import canonical, reference
from .signatures import Signature
from .symbol_uses import SymbolIndex, keys_of, uses_in
from .syntax import blank_syntax
from .types import I8, FunctionType, StructBody, StructType
from .values import Argument

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterator, Mapping, Sequence

    from mypy_extensions import i32

    from .constants import Constant
    from .entities import Entity
    from .forms import Form
    from .globals import Global
    from .metadata import Metadata
    from .symbol_uses import SymbolUse
    from .syntax import Syntax
    from .types import Type
    from .values import Value


class Module:
    """One file of IR. `str(module)` is its text, in which all that has not changed is as it was read.

    `lanewise.parse` reads one. `Module()` is an empty one, whose text is for `llvm_version` and later.
    """

    __slots__ = (
        "syntax",
        "dialect",
        "path",
        "cpu",
        "features",
        "release",
        "llvm_version",
        "ported_from",
        "program",
        "checks_edits",
        "has_typed_expressions",
        "has_unspelled_freezes",
        "symbol_index",
        "type_table",
        "forms",
        "last_calls",
        "caches",
        "answers",
        "_list",
        "_symbols",
        "_functions",
        "_directives",
        "_groups",
        "_group_members",
        "_attributes",
        "_constants",
        "_name_counts",
        "_layout",
        "_last_mark",
    )

    def __init__(
        self,
        triple: str = "",
        data_layout: str | None = None,
        llvm_version: int = 15,
        *,
        syntax: Syntax | None = None,
    ) -> None:
        self.syntax = syntax or blank_syntax(llvm_version)
        self.dialect = self.syntax.find_dialect()
        self.path = self.syntax.path
        self.cpu = ""
        """The processor for functions that name none."""
        self.features = ""
        """Target features added to those of each function."""
        self.release = 0
        """The LLVM that the module is known to be for, as bitcode is; 0 if only its text tells."""
        self.llvm_version: int | None = None
        """The LLVM that `lower`, `run` and `save` translate it for. It can be set."""
        self.ported_from = ""
        """The triple that it had before `retarget` gave it another architecture."""
        self.program: dict[str, str] | None = None
        """If it is one of several modules of a whole program: for each of its functions that one of them
        exports, why the signature must stay, or "" if it changes."""
        self.checks_edits = True
        """Whether a faulty edit raises IRError at once. Off during the built-in passes, for speed."""
        self.has_typed_expressions = False
        """Whether a constant expression that has been read or made may lead to a vector."""
        self.has_unspelled_freezes = False
        """Whether a pass has made a `freeze` that its LLVM lacks, which the end of the run must respell."""
        self.symbol_index = SymbolIndex(self)
        self.type_table: dict[str, Type] = {}
        self.forms: dict[object, Form] = {}
        self.last_calls: dict[str, tuple[Form, Value]] = {}
        self.caches: dict[object, object] = {}
        """For what several passes work out about the module, each under a key of its own."""
        self.answers: dict[str, int] = {}
        """As `caches`, for what only the built-in passes keep true. It is emptied around those."""
        self._list = EntityList()
        self._symbols: dict[str, Global] = {}
        self._functions: tuple[Function, ...] | None = None
        self._directives: dict[str, Directive] = {}
        self._groups: dict[str, list[AttributeGroup]] = {}
        self._group_members: dict[str, Attributes] = {}
        self._attributes: dict[tuple[str, ...], Attributes] = {(): NO_ATTRIBUTES}
        self._constants: dict[tuple[Type, str], Constant] = {}
        self._name_counts: dict[str, int] = {}
        self._layout: tuple[str, str | None, DataLayout | None] | None = None
        self._last_mark: i32 = 0
        self.syntax.fill(self)
        if syntax is None:
            self.layout_text, self.triple = data_layout, triple

    def __str__(self) -> str:
        return "".join(self.text_in_pieces())

    def text_in_pieces(self) -> Iterator[str]:
        """Its text as it is now, for writing without a second copy in memory."""
        return self.syntax.write_module()

    @property
    def entities(self) -> tuple[Entity, ...]:
        """All of its top-level items, in the order in which they are written."""
        found: list[Entity] = []
        for each in self.listed_entities():
            found += self.syntax.entities_in(each) if isinstance(each, MetadataLines) else [each]
        return tuple([each for each in found if not each.removed])

    def listed_entities(self) -> list[Entity]:
        """As `entities`, with those of the input that were removed, and lines of metadata not told apart."""
        return self._list.in_order()

    @property
    def functions(self) -> tuple[Function, ...]:
        """The definitions, in order."""
        if self._functions is None:
            symbols = [each for each in self._list.in_order() if isinstance(each, Function)]
            self._functions = tuple([each for each in symbols if not (each.is_declaration or each.removed)])
        return self._functions

    def forget_functions(self) -> None:
        """`functions` is out of date."""
        self._functions = None

    @property
    def declarations(self) -> tuple[Function, ...]:
        """The functions that it only declares."""
        return tuple(
            [each for each in self._symbols.values() if isinstance(each, Function) and each.is_declaration]
        )

    @property
    def variables(self) -> tuple[GlobalVariable, ...]:
        """Its global variables, aliases and ifuncs."""
        return tuple([each for each in self._symbols.values() if isinstance(each, GlobalVariable)])

    @property
    def symbols(self) -> Mapping[str, Global]:
        """Functions and variables by reference, such as "@main"."""
        return MappingProxyType(self._symbols)

    @property
    def types(self) -> Mapping[str, Type]:
        """Named types by reference, such as "%struct.S"."""
        return MappingProxyType(self.type_table)

    def lookup(self, ref: str) -> Global | None:
        """The function or variable with a reference such as "@main", which is the `ref` of its address."""
        return self._symbols.get(ref)

    def function(self, name: str) -> Function | None:
        """The definition or declaration with this name."""
        found = self._symbols.get(reference("@", name))
        return found if isinstance(found, Function) else None

    def variable(self, name: str) -> GlobalVariable | None:
        """The global variable, alias or ifunc with this name."""
        found = self._symbols.get(reference("@", name))
        return found if isinstance(found, GlobalVariable) else None

    def uses(self, symbol: Global) -> list[SymbolUse]:
        """Each place that names a function or a variable. This reads only the functions that do."""
        keys = keys_of(symbol)
        return [use for entity in self.entities_naming(symbol) for use in uses_in(entity, keys)]

    def entities_naming(self, symbol: Global) -> list[Entity]:
        """Each entity that may name a function or a variable. This reads no function."""
        return self.symbol_index.entities_naming(symbol)

    @property
    def triple(self) -> str:
        """The target triple; "" if it has none. Setting it changes nothing else; `lanewise.retarget` does."""
        found = self._directives.get("triple")
        return "" if found is None else found.value

    @triple.setter
    def triple(self, triple: str) -> None:
        self._set_directive("triple", triple)

    @property
    def assembly(self) -> list[str]:
        """The lines of its `module asm`."""
        listed = self._list.in_order() if "asm" in self._directives else []
        return [
            each.value
            for each in listed
            if isinstance(each, Directive) and each.kind == "asm" and not each.removed
        ]

    @property
    def layout_text(self) -> str | None:
        """The `target datalayout`; None if it has none. It can be set."""
        found = self._directives.get("datalayout")
        return None if found is None else found.value

    @layout_text.setter
    def layout_text(self, text: str | None) -> None:
        DataLayout(text or "")
        self._set_directive("datalayout", text or "")

    def _set_directive(self, kind: str, value: str) -> None:
        found = self._directives.get(kind)
        if found is None and value:
            self.add(Directive(self, kind, value))
        elif found is not None and found.value != value:
            found.value = value

    @property
    def layout(self) -> DataLayout | None:
        """The written data layout, or else the triple's.

        None if only an unknown triple implies one, if an entry is not known, or if it pads `i8`, so that no
        GEP counts bytes.
        """
        known, triple, text = self._layout, self.triple, self.layout_text
        if known is None or known[0] != triple or known[1] != text:
            known = self._layout = (triple, text, _find_layout(triple, text))
        return known[2]

    def add(self, entity: Entity) -> None:
        """List an entity, unchecked. One without a span goes after the last of its kind."""
        self._list.add(entity)
        if entity.start < 0:
            entity.changed = True
            self.symbol_index.mark_stale(entity)
        if isinstance(entity, (Function, GlobalVariable)):
            self._symbols[entity.ref] = entity
        elif isinstance(entity, TypeDefinition):
            self.type_table[entity.ref] = entity.type
            self.syntax.add_type(entity)
        elif isinstance(entity, Directive):
            self._directives[entity.kind] = entity
        elif isinstance(entity, AttributeGroup):
            self._groups.setdefault(entity.ref, []).append(entity)

    def remove(self, entity: Entity) -> None:
        """Take an entity out, unchecked: the caller sees to it that nothing names it."""
        entity.removed = True
        entity.touch()
        self.symbol_index.mark_stale(entity)
        if isinstance(entity, (Function, GlobalVariable)):
            del self._symbols[entity.ref]
            self._functions = None
        elif isinstance(entity, TypeDefinition):
            del self.type_table[entity.ref]

    def read_everything(self) -> None:
        """Raise InputError at the first fault in the input outside function bodies."""
        self.syntax.read_everything()

    def read_again(self) -> Module:
        """A new module of the same input, without the edits."""
        return self.syntax.read_again()

    def drop_source(self) -> None:
        """Read everything and forget the input, so that the whole text is written anew."""
        entities = self.entities
        for entity in entities:
            entity.drop_span()
        self._list.reset(entities)
        self.syntax.drop_text()

    def check_free_name(self, name: str) -> None:
        """Raise IRError unless a new function or variable may have this name."""
        if not name or "\0" in name:
            raise IRError("a function or a variable needs a name, without a null character")
        if reference("@", name) in self._symbols:
            raise IRError(f"the module already has {reference('@', name)}")

    def unused_name(self, wish: str) -> str:
        """`wish`, with a number added if a function or a variable has that name."""
        return self._numbered("@", wish, self._symbols)

    def _numbered(self, sigil: str, wish: str, taken: Container[str]) -> str:
        name = wish
        while reference(sigil, name) in taken:
            count = self._name_counts[sigil + wish] = self._name_counts.get(sigil + wish, 0) + 1
            name = f"{wish}.{count}"
        return name

    def set_symbol_name(self, symbol: Global, ref: str) -> None:
        """Change only its own name, unchecked. Setting its `name` does the rest."""
        del self._symbols[symbol.ref]
        symbol._ref, self._symbols[ref] = ref, symbol
        self.last_calls.clear()
        symbol.touch()

    def new_function(self, name: str) -> Function:
        """One that `add_symbol` has yet to list."""
        return Function(self, reference("@", name))

    def unlisted_function(self, signature: Signature) -> Function:
        """A nameless declaration that is never written."""
        function = Function(self, "@")
        function._adopt(signature)
        return function

    def add_symbol(self, function: Function, signature: Signature) -> None:
        """List a new function with its header, unchecked."""
        function._adopt(signature)
        function.header_changed = True
        self.add(function)

    def add_function(
        self, name: str, type: FunctionType, argument_names: Sequence[str] = (), linkage: str = "external"
    ) -> Function:
        """A new function. It is a declaration until it has a block."""
        return add_function(self, name, type, argument_names, linkage)

    def declare(self, name: str, type: FunctionType, attributes: Attributes = NO_ATTRIBUTES) -> Constant:
        """The address of a function, which is declared unless the module has it."""
        ref = reference("@", name)
        found = self._symbols.get(ref)
        if found is None:
            self.check_free_name(name)
            arguments = tuple([Argument(each, f"%{at}") for at, each in enumerate(type.parameters)])
            self.add_symbol(Function(self, ref), Signature(type, arguments, attributes=attributes))
        elif not isinstance(found, Function):
            raise IRError(f"{ref} is not a function")
        elif self.checks_edits:
            from .rewriting.checks import check_declaration

            check_declaration(self, ref, type)
        return self.interned(Symbol(self.dialect.pointer_to(type), ref))

    def add_variable(
        self,
        name: str,
        type: Type,
        initializer: Constant | None = None,
        *,
        constant: bool = False,
        linkage: str = "external",
        align: int = 0,
        address_space: int = 0,
    ) -> GlobalVariable:
        """A new global variable. Without an initializer it is a declaration."""
        return add_variable(self, name, type, initializer, constant, linkage, align, address_space)

    def add_string(self, text: str | bytes, name: str = ".str") -> GlobalVariable:
        """A private constant that holds a string and a null byte.

        A number is added to a name that is taken.
        """
        return add_string(self, text, name)

    def add_struct(self, name: str, fields: Sequence[Type], packed: bool = False) -> StructType:
        """Define a named struct. A number is added to a name that is taken."""
        check_fields(fields)
        struct = self.add_opaque_struct(name)
        struct.define(StructBody(tuple(fields), packed))
        return struct

    def add_opaque_struct(self, name: str) -> StructType:
        """A named struct that the caller may `define`, so that its fields can point to it."""
        ref = reference("%", self._numbered("%", name, self.type_table))
        struct = StructType(ref)
        self.add(TypeDefinition(self, ref, struct))
        return struct

    def redefine_struct(self, struct: StructType, body: StructBody) -> None:
        """Give a named struct other fields of the same sizes, unchecked."""
        struct._body = body
        self.syntax.named_type_changed(struct)

    def use_typed_pointers(self) -> None:
        """All that has been read is about to be given typed pointers."""
        self.dialect.typed_pointers = True
        self.forms.clear()
        self.last_calls.clear()

    def add_metadata(self, operands: Sequence[Metadata], distinct: bool = False) -> MetadataNode:
        """A new tuple such as `!{!"name", i32 1}`, from nodes, constants, strings and None."""
        return add_node(self, "", [("", each) for each in operands], distinct)

    def add_debug_node(
        self, kind: str, fields: Mapping[str, Metadata], distinct: bool = False
    ) -> MetadataNode:
        """A new node of debug info, such as `add_debug_node("DILocation", {"line": 3, "scope": scope})`."""
        if not (kind.startswith("DI") and all(each.isidentifier() for each in (kind, *fields))):
            raise IRError(f"'{kind}' with ({', '.join(fields)}) is no node of debug info")
        return add_node(self, kind, list(fields.items()), distinct)

    def metadata_node(self, ref: str) -> MetadataNode:
        """The node with a reference such as "!7"."""
        return self.syntax.node(ref)

    def named_metadata(self, name: str) -> MetadataNode | None:
        """Such as "llvm.module.flags", if the module has it."""
        return self.syntax.node("!" + name) if self.syntax.has_node("!" + name) else None

    def add_named_metadata(self, name: str, node: MetadataNode) -> None:
        """Append a node to a named list such as "llvm.module.flags", which is made if need be."""
        add_named_metadata(self, name, node)

    def types_reaching_vectors(self) -> list[TypeDefinition]:
        """The named types that may lead to a vector, through members or typed pointers."""
        return self.syntax.types_reaching_vectors()

    def nodes_reaching_vectors(self) -> list[MetadataNode]:
        """The metadata nodes that may hold a constant whose type leads to a vector."""
        return self.syntax.nodes_reaching_vectors()

    def remove_unused_types(self, candidates: Sequence[TypeDefinition]) -> None:
        """Remove those of some named types that nothing names but others of them."""
        for definition in self.syntax.unused_types(candidates) if candidates else ():
            self.remove(definition)

    def attributes_of(self, words: tuple[str, ...]) -> Attributes:
        """The attributes with these spellings, unchecked."""
        found = self._attributes.get(words)
        if found is None:
            found = self._attributes[words] = Attributes(words, self)
        return found

    def attribute_group(self, ref: str) -> Attributes:
        """The members of a group such as "#3"."""
        found = self._group_members.get(ref)
        if found is None:
            # LLVM takes a group that is not defined for an empty one, and merges one defined twice.
            parts = self._groups.get(canonical(ref), ())
            words = [word for part in parts for word in part.attributes.words if word[0] != "#"]
            found = self._group_members[ref] = self.attributes_of(tuple(words))
        return found

    def forget_attribute_groups(self) -> None:
        """One of them has been edited."""
        self._group_members.clear()

    def expression(self, form: Form, operands: Sequence[Constant]) -> Constant:
        """A constant expression. The caller sees to it that the module's LLVM has its opcode as one."""
        return self.interned(Expression(spell_expression(form, operands), form, operands))

    def interned(self, constant: Constant) -> Constant:
        """The one object for a constant that names something in this module."""
        if isinstance(constant, Expression) and not self.has_typed_expressions:
            self.has_typed_expressions = self.syntax.text_reaches_vector(constant.ref)
        return self._constants.setdefault((constant.type, constant.ref), constant)

    def _has_attribute(self, word: str) -> bool:
        """Whether it has been read. The input may be newer than the table of attributes."""
        return any(word in words for words in self._attributes)

    def check_constant(self, constant: Constant) -> None:
        """Raise IRError if a constant names a function or a variable that the module lacks."""
        for ref in self.syntax.symbols_in(constant.ref) if "@" in constant.ref else ():
            # Intrinsics need no declaration.
            if ref[0] == "@" and ref not in self._symbols and not ref.startswith("@llvm."):
                raise IRError(f"{ref} is not in this module")

    def new_mark(self) -> i32:
        """A value for the `mark` of an instruction or outline, which none of this module's has yet."""
        self._last_mark += 1
        return self._last_mark


def _find_layout(triple: str, text: str | None) -> DataLayout | None:
    if text or not triple:
        written = DataLayout(text or "")
        return written if written.is_understood and written.size(I8) == 1 else None
    from .triples import layout_of_triple

    implied = layout_of_triple(triple)
    return None if implied is None else DataLayout(implied)
