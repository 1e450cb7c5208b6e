"""Debug records, as a release spells them: as calls to `llvm.dbg.value` and its kin before LLVM 19."""

from __future__ import annotations

from ..ir import Constant, DebugInfo, Instruction, function_type
from ..ir.releases import DEBUG_WORDS, WORDS
from ..ir.types import METADATA, VOID
from ..syntax.scan.outlines import debug_form
from ..syntax.scan.tokens import HOLE
from .debug_words import KINDS, knows_operations, only_fragment
from .lists import inside, split_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..ir import Form, Function, Module, Value
    from .constants import ConstantSpeller
    from .intrinsic_calls import IntrinsicCalls

_NOWHERE = "i1 undef"


class RecordSpeller:
    __slots__ = (
        "_module",
        "_version",
        "_constants",
        "_calls",
        "_debug",
        "_forms",
        "_kinds",
        "_plain",
        "_slots",
    )

    def __init__(
        self, module: Module, version: int, constants: ConstantSpeller, calls: IntrinsicCalls
    ) -> None:
        self._module = module
        self._version = version
        self._constants = constants
        self._calls = calls
        self._debug = DebugInfo(module)
        self._forms: dict[str, Form] = {}
        self._kinds: set[str] = set()
        self._plain: dict[str, bool] = {}
        """By skeleton: whether its constants stay."""
        self._slots: dict[str, Instruction] = {}
        """The allocas of the function, by their `!DIAssignID`."""

    def respell(self, function: Function) -> None:
        """Before the allocas lose their `!DIAssignID`."""
        self._slots = {
            found.ref: each
            for each in function.blocks[0].instructions
            if each.opcode == "alloca" and (found := each.metadata.get("DIAssignID")) is not None
        }
        for block in function.blocks:
            old = block.instructions
            new = [self._respelled(each) if each.outline.opcode == "debug" else each for each in old]
            if any(new[at] is not old[at] for at in range(len(old))):
                function.rewriter.set_instructions(block, [each for each in new if each is not None])

    def _respelled(self, record: Instruction) -> Instruction | None:
        skeleton = record.outline.skeleton
        if skeleton not in self._plain or len(record.inputs) != 1 or isinstance(record.inputs[0], Constant):
            old = self._debug.locations(record)
            new = [self._constants.respelled(each) if isinstance(each, Constant) else each for each in old]
            if new != old:
                record = self._debug.with_locations(record, new)
            elif old == record.inputs:
                self._plain[skeleton] = True
        return self._in_older_words(record)

    def _in_older_words(self, record: Instruction) -> Instruction | None:
        version, text = self._version, record.outline.skeleton + record.attached
        start = text.index("(")
        opening = text[:start].strip()
        is_record = opening[0] == "#"
        kind = opening[5:] if is_record else opening.rstrip('"').rpartition(".")[2]
        is_call = not is_record or version < WORDS["#dbg_value"]
        if kind == "declare_value" and version < WORDS["#dbg_declare_value"]:
            return None
        stays = is_record != is_call and (kind != "assign" or version >= KINDS["DIAssignID"])
        if stays and "DW_OP" not in text and "DIArgList" not in text:
            self._use(kind, is_call)
            return record
        end = text.rindex(")") if is_record else start + len(_arguments_text(text[start:])) + 1
        arguments = [each.removeprefix("metadata ") for each in split_list(text[start + 1 : end])]
        closing = f", !dbg {arguments.pop()}" if is_record else text[end + 1 :]
        inputs, old = list(record.inputs), list(arguments)
        if kind == "assign" and not stays:
            kind, arguments, inputs = self._without_assignment(arguments, inputs)
        if kind != "label":
            inputs = self._check_location(arguments, inputs)
        self._use(kind, is_call)
        if stays and arguments == old:
            return record
        if is_call:
            first, rest = (
                f"  call void @llvm.dbg.{kind}(metadata {arguments[0]}",
                ", metadata ".join(["", *arguments[1:]]),
            )
            return self._record(first, f"{rest}){closing}", inputs)
        return self._record(
            f"    #dbg_{kind}({arguments[0]}", ", ".join(["", *arguments[1:], closing[7:]]) + ")", inputs
        )

    def _record(self, skeleton: str, rest: str, inputs: list[Value]) -> Instruction:
        if HOLE in rest or " @" in rest:
            skeleton, rest = skeleton + rest, ""
        form = self._forms.get(skeleton)
        if form is None:
            form = self._forms[skeleton] = debug_form(skeleton)
        return Instruction(form, inputs, "", rest)

    def _use(self, kind: str, is_call: bool) -> None:
        if is_call and kind not in self._kinds:
            self._kinds.add(kind)
            self._calls.callee(
                f"llvm.dbg.{kind}", function_type(VOID, [METADATA] * {"label": 1, "assign": 6}.get(kind, 3))
            )

    def _words(self, expression: str) -> list[str]:
        return inside(expression if expression[-1] == ")" else self._module.metadata_node(expression).body)

    def _without_assignment(
        self, arguments: list[str], inputs: list[Value]
    ) -> tuple[str, list[str], list[Value]]:
        """The record that is linked to an alloca says where the variable lives. Any other gives its value."""
        location, variable, expression, link, address, offset = arguments
        if link in self._slots and address.endswith(HOLE):
            words = self._words(offset) + only_fragment(self._words(expression))
            return "declare", [address, variable, f"!DIExpression({', '.join(words)})"], inputs[-1:]
        return "value", [location, variable, expression], inputs[: location.count(HOLE)]

    def _check_location(self, arguments: list[str], inputs: list[Value]) -> list[Value]:
        """A variable whose value the release cannot describe has none there."""
        version, is_list = self._version, arguments[0].startswith("!DIArgList")
        if arguments[2] == "!DIExpression()" and not is_list:
            return inputs
        words = self._words(arguments[2])
        if knows_operations(words, version) and not (is_list and version < DEBUG_WORDS["DIArgList"]):
            return inputs
        count = arguments[0].count(HOLE)
        arguments[0], arguments[2] = _NOWHERE, f"!DIExpression({', '.join(only_fragment(words))})"
        return inputs[count:]


def _arguments_text(call: str) -> str:
    """What is between the first bracket and the one that closes it."""
    depth, in_string = 0, False
    for at, character in enumerate(call):
        in_string ^= character == '"'
        depth += 0 if in_string else (character == "(") - (character == ")")
        if depth == 0:
            return call[1:at]
    return call[1:]
