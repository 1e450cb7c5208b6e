"""Pipelines such as `function(scalarizer<load-store>,dce)`, from text and to text, and that of `lower`."""

from __future__ import annotations

from ..assumptions import assumptions
from ..ir.errors import Error
from .table import FOR, FOR_CONSUMERS, FOR_SPEED, KEEP, LOWER, OPTNONE, PASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..consumers.consumer import Consumer
    from ..ir import VectorType
    from .table import Option, Pass

    Setting = bool | int | str | Callable[[VectorType], bool] | Consumer
    Step = tuple[Pass, dict[str, Setting]]

# LLVM's adaptors only say what a pass iterates over, which each pass here knows itself.
_ADAPTORS = ("function", "module", "cgscc")
# The tools of LLVM 16 turn typed pointers opaque as they read them.
_LAST_TYPED_READER = 15


def lowering_steps(
    keep: str | Callable[[VectorType], bool] = "none",
    masked: str = "auto",
    whole_program: bool = False,
    plain_lanes: bool = False,
    assume: str | Iterable[str] = (),
    *,
    relaxed: bool = False,
    own_inlines: bool = False,
    consumer: str | Consumer | None = None,
    llvm_version: int | None = None,
) -> list[Step]:
    row = consumer_of(consumer)
    if row is not None:
        if keep not in ("none", row.vectors):
            raise Error(f"{row.name} decides which vectors stay, so nothing else can be kept")
        keep, masked = row.vectors, row.masked if masked == "auto" else masked
    if isinstance(keep, str) and keep not in KEEP.choices:
        raise Error(f"unknown policy '{keep}' for what to keep; there are: {', '.join(KEEP.choices)}")
    settings = {
        "masked": masked,
        "masked_in_loops": "no-masked" if masked == "select" else "masked",
        "whole_program": "whole-program" if whole_program else "no-whole-program",
        "assume": "assume-no-poison" * ("no-poison" in assumptions(assume)),
        "estimates": ";estimates" * relaxed,
        "own_inlines": ";own-inlines" * own_inlines,
    }
    skipped = [*FOR_SPEED] if plain_lanes or keep != "none" or row else []
    skipped += FOR_CONSUMERS if row is None else ["unfold-constants"] * row.constant_expressions
    steps = parse_pipeline(["split-volatile"] * relaxed + [step.format_map(settings) for step in LOWER])
    steps = [step for step in steps if step[0].names[0] not in skipped]
    if row is None:
        steps += parse_pipeline(["spirv-scalars"] * (keep == "spirv") + ["list-left"])
        steps = with_translation(steps, llvm_version, assume)
    else:
        version = llvm_version or row.llvm_version
        is_typed = row.typed_pointers and 0 < version <= _LAST_TYPED_READER
        steps += parse_pipeline(row.last_passes) + parse_pipeline("translate<typed-pointers>" * is_typed)
        # What is listed is what the consumer will read.
        steps = with_translation(steps, version, assume) + parse_pipeline("list-left")
    for each, options in steps:
        options.update({"optnone": True} if OPTNONE in each.options else {})
        if consumer is None:
            options.update({"keep": keep} if KEEP in each.options else {})
        elif FOR in each.options:
            options["for"] = consumer
    return steps


def consumer_of(given: str | Consumer | None) -> Consumer | None:
    """The row of a consumer that is given by name."""
    if not isinstance(given, str):
        return given
    from ..consumers.consumer import Consumer

    return Consumer.named(given)


def with_translation(steps: list[Step], version: int | None, assume: str | Iterable[str] = ()) -> list[Step]:
    """With `translate` for a version at the end. If it is there already, it only takes the version."""
    if not version:
        return steps
    if not steps or steps[-1][0].names[0] != "translate":
        steps = [*steps, *parse_pipeline("translate")]
    last, options = steps[-1]
    no_undef = options["assume_no_undef"] or "no-undef" in assumptions(assume)
    # Only the masked pass makes the branches that stand for a masked call.
    is_needed = version < 21 and not any(each[1].get("force") and each[1].get("by_lane") for each in steps)
    masked = parse_pipeline([f"scalarize-masked-mem-intrin<force;optnone;missing-in={version}>"] * is_needed)
    return [*steps[:-1], *masked, (last, {**options, "version": version, "assume_no_undef": no_undef})]


def spell_pipeline(steps: list[Step]) -> str:
    """Text that `parse_pipeline` reads back. Options that have their default are left out."""
    spelled = []
    for each, options in steps:
        settings = [(option, options[option.name.replace("-", "_")]) for option in each.options]
        listed = ";".join(
            [_spell_setting(option, value) for option, value in settings if value != option.default]
        )
        spelled.append(each.names[0] + (f"<{listed}>" if listed else ""))
    return ",".join(spelled)


def _spell_setting(option: Option, value: Setting) -> str:
    if not isinstance(value, (int, str)):
        raise Error("a predicate or a Consumer has no spelling in a pipeline")
    return f"{'' if value else 'no-'}{option.name}" if isinstance(value, bool) else f"{option.name}={value}"


def parse_pipeline(passes: str | Iterable[str]) -> list[Step]:
    text = passes if isinstance(passes, str) else ",".join(passes)
    steps, depth = [], 0
    for item in text.split(",") if text.strip() else ():
        *adaptors, rest = [part.strip() for part in item.split("(")]
        name = rest.rstrip(") ")
        depth += len(adaptors) - rest.count(")")
        for adaptor in adaptors:
            if adaptor.partition("<")[0] not in _ADAPTORS:
                raise Error(f"unknown pass adaptor '{adaptor}'")
        if depth < 0:
            break
        if name or not adaptors:
            steps.append(_step(name))
    if depth:
        raise Error(f"unbalanced parentheses in the pipeline '{text}'")
    return steps


def _step(text: str) -> Step:
    name, bracket, listed = text.partition("<")
    found = next((each for each in PASSES if name in each.names), None) or _plugin(name)
    if bracket and not listed.endswith(">"):
        raise Error(f"expected '>' at the end of '{text}'")
    values: dict[str, Setting] = {option.name: option.default for option in found.options}
    for setting in listed[:-1].removesuffix(";").split(";") if listed[:-1] else ():
        key = setting.partition("=")[0].strip()
        option = next((o for o in found.options if key in _spellings(o)), None)
        if option is None:
            known = [spelling for each in found.options for spelling in _spellings(each)]
            raise Error(f"unknown option '{key}' of the pass '{name}'{_suggestion(key, known)}")
        values[option.name] = _value(option, setting.strip())
    return found, {key.replace("-", "_"): value for key, value in values.items()}


def _plugin(name: str) -> Pass:
    from .plugins import find_plugin, plugin_names

    found = find_plugin(name)
    if found is None:
        known = [*[spelling for each in PASSES for spelling in each.names], *plugin_names()]
        raise Error(f"unknown pass '{name}'{_suggestion(name, known)}")
    return found


def _spellings(option: Option) -> tuple[str, ...]:
    return (option.name, f"no-{option.name}") if isinstance(option.default, bool) else (option.name,)


def _value(option: Option, setting: str) -> bool | int | str:
    key, equals, given = setting.partition("=")
    if isinstance(option.default, bool):
        if equals:
            raise Error(f"the option '{key}' takes no value; write '{option.name}' or 'no-{option.name}'")
        return key == option.name
    if isinstance(option.default, int):
        if not (given.isdecimal() and len(given) < 10):
            raise Error(f"the option '{key}' needs a whole number, as in '{key}=32', not '{given}'")
        return int(given)
    choice = given if equals else option.bare
    if option.choices and choice not in option.choices:
        raise Error(f"the option '{key}' needs one of {', '.join(option.choices)}, not '{given}'")
    return choice


def _suggestion(wrong: str, known: list[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(wrong, known, 1)
    return f"; did you mean '{close[0]}'?" if close else f"; there are: {', '.join(known) or 'none'}"
