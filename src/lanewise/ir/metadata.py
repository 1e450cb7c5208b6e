"""Metadata nodes, which are parsed when first asked about, and the metadata attached to something."""

from __future__ import annotations

from . import attachments
from .constants import Constant
from .entities import METADATA_NODES, Entity
from .errors import IRError
from .names import quoted_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence
    from typing import TypeAlias

    from .attachments import Attachments
    from .module import Module
    from .types import Type

    Metadata: TypeAlias = "MetadataNode | Constant | Keyword | str | int | None"


class Keyword:
    """A bare word in a node of debug info, such as `DW_TAG_member`, `true` or `DIFlagA | DIFlagB`."""

    __slots__ = ("word",)

    def __init__(self, word: str) -> None:
        self.word = word

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyword) and other.word == self.word

    def __hash__(self) -> int:
        return hash(self.word)

    def __repr__(self) -> str:
        return self.word


class MetadataNode(Entity):
    """`!7 = !{...}`, `!8 = !DILocation(...)`, or such a node written inline, whose `ref` is all its text.

    An operand or a field is another node, a Constant, a `str`, an `int`, a Keyword, or None for `null`.
    """

    __slots__ = ("_body", "_is_distinct", "_contents")

    def __init__(self, module: Module, ref: str, start: int = -1, end: int = -1) -> None:
        super().__init__(module, ref, start, end)
        self._body = ""
        self._is_distinct = False
        self._contents: list[tuple[str, Metadata]] | None = None

    @property
    def body(self) -> str:
        """Its text after `=` and `distinct`."""
        if not self._body:
            self._body, self._is_distinct = self.module.syntax.read_node(self)
        return self._body

    def set_body(self, body: str, is_distinct: bool) -> None:
        """Give it other text, unchecked."""
        if self._body and self.is_inline:
            raise IRError(f"{self._ref} is written inline, so it cannot be edited; attach a new node")
        self._body, self._is_distinct, self._contents = body, is_distinct, None
        self.touch()

    @property
    def is_inline(self) -> bool:
        """Whether it has no number, as is usual for a `!DIExpression`."""
        return self._ref[-1] in ")}"

    @property
    def is_distinct(self) -> bool:
        """Whether it is never merged with an equal node."""
        return bool(self.body) and self._is_distinct

    @property
    def kind(self) -> str:
        """Such as "DILocation"; "" for a tuple."""
        return "" if self.body[1] == "{" else self.body[1:].partition("(")[0]

    def _read(self) -> list[tuple[str, Metadata]]:
        if self._contents is None:
            self._contents = self.module.syntax.read_node_contents(self)
        return self._contents

    @property
    def operands(self) -> tuple[Metadata, ...]:
        """Those of a tuple or of a `!DIExpression`. They can be set."""
        return tuple([value for name, value in self._read() if not name])

    @operands.setter
    def operands(self, operands: Sequence[Metadata]) -> None:
        if any(name for name, _ in self._read()):
            raise IRError(f"a {self.kind} has fields, not operands; use `set_field`")
        self.set_body(spell_node(self.module, self.kind, [("", each) for each in operands]), self.is_distinct)

    def types(self) -> list[Type]:
        """Those of the constants in it, and in the nodes that are written inside it."""
        return self.module.syntax.read_types(self.body)

    @property
    def field_names(self) -> tuple[str, ...]:
        """Those of the fields that are written."""
        return tuple([name for name, _ in self._read() if name])

    def field(self, name: str) -> Metadata:
        """A field of debug info, such as "line" or "scope"; None if it is absent."""
        return next((value for each, value in self._read() if each == name), None)

    def set_field(self, name: str, value: Metadata) -> None:
        """Set a field of debug info. None removes it."""
        if not self.kind or self.operands:
            raise IRError(f"{self._ref} has operands, not fields")
        fields = dict(self._read()) | {name: value}
        kept = [(each, held) for each, held in fields.items() if each != name or value is not None]
        self.set_body(spell_node(self.module, self.kind, kept), self.is_distinct)

    @property
    def section(self) -> int:
        return METADATA_NODES

    def drop_span(self) -> None:
        _ = self.body
        super().drop_span()


class NamedMetadata(MetadataNode):
    """`!llvm.module.flags = !{...}` and the like. Its operands are numbered nodes."""

    __slots__ = ()


class MetadataLines(Entity):
    """Numbered nodes, one a line, which can be most of a file. They are told apart only when asked for."""

    __slots__ = ()

    @property
    def section(self) -> int:
        return METADATA_NODES


def spell_node(module: Module, kind: str, contents: Sequence[tuple[str, Metadata]]) -> str:
    listed = ", ".join(
        [f"{name}{': ' * bool(name)}{_spell(module, kind, value)}" for name, value in contents]
    )
    return f"!{kind}({listed})" if kind else f"!{{{listed}}}"


def _spell(module: Module, kind: str, value: object) -> str:
    if isinstance(value, MetadataNode):
        check_node(module, value)
        return value.ref
    if isinstance(value, Constant):
        module.check_constant(value)
        return f"{value.type.text} {value.ref}"
    if isinstance(value, str):
        return ("" if kind else "!") + quoted_text(value)
    if value is None:
        return "null"
    if not isinstance(value, (int, Keyword)):
        raise TypeError(f"expected metadata, not {value!r}")
    if not kind:
        raise IRError(f"a tuple cannot hold {value!r}; `integer(type, number)` makes a constant")
    return str(value).lower() if isinstance(value, bool) else str(value)


def check_node(module: Module, node: MetadataNode) -> None:
    if node.module is not module or node.removed:
        raise IRError(f"{node.ref} is not in this module")
    if isinstance(node, NamedMetadata):
        raise IRError(f"nothing can refer to the named metadata {node.ref}")


class AttachedMetadata:
    """The nodes attached to an instruction or a global, by kind. It is read and edited as a dict is."""

    __slots__ = ("_module", "_get", "_set")

    def __init__(
        self, module: Module, get: Callable[[], Attachments], set: Callable[[Attachments], None]
    ) -> None:
        self._module = module
        self._get = get
        self._set = set

    def _nodes(self) -> Mapping[str, str]:
        return attachments.nodes_by_kind(self._get())

    def get(self, kind: str) -> MetadataNode | None:
        """The node of a kind, such as "dbg" or "tbaa", if there is one."""
        ref = self._nodes().get(kind)
        return None if ref is None else self._module.metadata_node(ref)

    def pop(self, kind: str, default: MetadataNode | None = None) -> MetadataNode | None:
        """Remove the node of a kind if there is one, and return it."""
        found = self.get(kind)
        if found is not None:
            self._set(attachments.without(self._get(), (kind,)))
        return found or default

    def keys(self) -> set[str]:
        """The kinds."""
        return set(self._nodes())

    def items(self) -> list[tuple[str, MetadataNode]]:
        """Each kind with its node."""
        return [(kind, self._module.metadata_node(ref)) for kind, ref in attachments.entries(self._get())]

    def __getitem__(self, kind: str) -> MetadataNode:
        return self._module.metadata_node(self._nodes()[kind])

    def __setitem__(self, kind: str, node: MetadataNode) -> None:
        if not isinstance(node, MetadataNode):
            raise TypeError(f"expected a MetadataNode, not {node!r}; `Module.add_metadata` makes one")
        check_node(self._module, node)
        if not kind.isascii() or not kind.replace(".", "_").replace("-", "_").isidentifier():
            raise IRError(f"'{kind}' cannot be a kind of metadata")
        if (kind == "dbg") and not node.kind.startswith("DI"):
            raise IRError(f"!dbg needs a node of debug info, which {node.ref} is not")
        self._set(attachments.with_node(self._get(), kind, node.ref))

    def __delitem__(self, kind: str) -> None:
        if self.pop(kind) is None:
            raise KeyError(kind)

    def __contains__(self, kind: str) -> bool:
        return kind in self._nodes()

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes())

    def __len__(self) -> int:
        return len(self._nodes())

    def __eq__(self, other: object) -> bool:
        return dict(self.items()) == (dict(other.items()) if isinstance(other, AttachedMetadata) else other)

    def __repr__(self) -> str:
        return "{" + ", ".join([f"{kind!r}: {ref}" for kind, ref in self._nodes().items()]) + "}"
