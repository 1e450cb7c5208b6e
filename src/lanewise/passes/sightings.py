"""Find what may lead to a vector, also through a named type or a typed pointer, with little reading."""

from __future__ import annotations

from ..ir import Expression, Form, Function, FunctionType, PointerType, VectorType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from ..ir import Constant, Instruction, Module, Type
    from ..ir.forms import Outline
    from ..ir.function import Global


class Sightings:
    """Each answer may be a false alarm, but misses nothing."""

    __slots__ = ("module", "named", "_outlines", "_expressions", "_constants_seen")

    def __init__(self, module: Module) -> None:
        self.module = module
        self.named = module.decoder.vector_types()
        self._outlines: dict[Outline, bool] = {}
        self._expressions: list[Expression] = []
        self._constants_seen = 0

    def in_text(self, text: str) -> bool:
        return ("<" in text and text.count("<") > text.count("<{")) or (bool(self.named) and "%" in text)

    def in_global(self, owner: Global) -> bool:
        return owner.changed or self._in_source(owner, header_only=False)

    def in_header(self, function: Function) -> bool:
        return function.new_header or self._in_source(function, header_only=True)

    def _in_source(self, owner: Global, header_only: bool) -> bool:
        decoder = self.module.decoder
        if owner.start < 0:
            return isinstance(owner, Function) and self.in_text(owner.type.text)
        return decoder.source_mentions_vector(owner, header_only) or (
            bool(self.named) and decoder.source_names_type(owner, self.named, header_only)
        )

    def instructions(self, function: Function) -> list[Instruction]:
        if not self.in_global(function):
            return []
        seen, unseen = self.module.new_mark(), self.module.new_mark()
        blocks, found = function.blocks, []
        # A decoded instruction's form says nothing of its constants.
        expressions = bool(self.expressions())
        for block in blocks:
            for each in block.instructions:
                outline = each.outline
                if outline.mark != seen and outline.mark != unseen:
                    outline.mark = seen if self._in_outline(outline) else unseen
                if outline.mark == seen or (expressions and self._in_constants(each)):
                    found.append(each)
        return found

    def _in_constants(self, instruction: Instruction) -> bool:
        return any(each.ref[0] != "%" and self.in_text(each.ref) for each in instruction.inputs)

    def expressions(self) -> list[Expression]:
        """The constant expressions among all that has been decoded so far."""
        constants = self.module.constants
        fresh: list[Constant] = []
        for constant in reversed(constants.values()):
            if len(fresh) + self._constants_seen == len(constants):
                break
            fresh.append(constant)
        self._constants_seen = len(constants)
        self._expressions += [c for c in fresh if isinstance(c, Expression) and self.in_text(c.ref)]
        return self._expressions

    def _in_outline(self, outline: Outline) -> bool:
        found = self._outlines.get(outline)
        if found is None:
            form, text = outline.form, outline.skeleton
            if form is not None and not text and (self.named or form.call or form is not outline):
                texts = [type.text for type in (form.type, form.element, *form.operand_types) if type]
                texts += (
                    [each for listed in form.call.argument_attributes for each in listed] if form.call else []
                )
                texts += [] if isinstance(outline, Form) else [each.ref for _, each in outline.constants]
                text = "".join(texts)
            found = self._outlines[outline] = outline.mentions_vector or self.in_text(text)
        return found


def spelled_in(type: Type) -> Sequence[Type]:
    """The types that the spelling of a type, or the definition of a named one, is directly made of."""
    if isinstance(type, PointerType):
        return (type.pointee,) if type.pointee else ()
    return (type.result, *type.parameters) if isinstance(type, FunctionType) else type.parts


class Reach:
    """Which types lead to a vector that `is_target` accepts, by way of types that `is_open` accepts."""

    __slots__ = ("_is_target", "_is_open", "_inside", "_answers")

    def __init__(
        self,
        is_target: Callable[[VectorType], bool],
        is_open: Callable[[Type], bool],
        inside: Callable[[Type], Sequence[Type]] = spelled_in,
    ) -> None:
        self._inside = inside
        self._is_target = is_target
        self._is_open = is_open
        self._answers: dict[Type, bool] = {}

    def leads(self, root: Type) -> bool:
        if root not in self._answers:
            self._explore(root)
        return self._answers[root]

    def any_leads(self, types: Iterable[Type]) -> bool:
        return any(map(self.leads, types))

    def _explore(self, root: Type) -> None:
        """Typed pointers make cycles, so the answer spreads backwards from the vectors."""
        answers, found = self._answers, [root]
        holders: dict[Type, list[Type]] = {root: []}
        leading = []
        for type in found:
            if answers.get(type) or (isinstance(type, VectorType) and self._is_target(type)):
                leading.append(type)
            elif type not in answers and self._is_open(type):
                for inner in self._inside(type):
                    if inner not in holders:
                        found.append(inner)
                    holders.setdefault(inner, []).append(type)
        answers.update(dict.fromkeys(found, False))
        for type in leading:
            if not answers[type]:
                answers[type] = True
                leading += holders[type]
