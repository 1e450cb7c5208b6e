"""Pipelines such as `function(scalarizer<load-store>,dce)`, from text and to text, and that of `lower`."""

from __future__ import annotations

from ..ir.errors import Error
from .table import ASSUMPTIONS, FOR_SPEED, KEEP, LOWER, OPTNONE, PASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..ir import VectorType
    from .table import Option, Pass

    Setting = bool | int | str | Callable[[VectorType], bool]
    Step = tuple[Pass, dict[str, Setting]]

# LLVM's adaptors only say what a pass iterates over, which each pass here knows itself.
_ADAPTORS = ("function", "module", "cgscc")


def assumptions(assume: str | Iterable[str]) -> frozenset[str]:
    """From words, or from one text of them with commas between."""
    found = frozenset(
        [each.strip() for each in (assume.split(",") if isinstance(assume, str) else assume)]
    ) - {""}
    for each in sorted(found.difference(ASSUMPTIONS)):
        raise Error(f"cannot assume '{each}'; there are: {', '.join(ASSUMPTIONS)}")
    return found


def lowering_steps(
    keep: str | Callable[[VectorType], bool] = "none",
    masked: str = "auto",
    whole_program: bool = False,
    plain_lanes: bool = False,
    assume: str | Iterable[str] = (),
) -> list[Step]:
    if isinstance(keep, str) and keep not in KEEP.choices:
        raise Error(f"unknown policy '{keep}' for what to keep; there are: {', '.join(KEEP.choices)}")
    settings = {
        "masked": masked,
        "masked_in_loops": "no-masked" if masked == "select" else "masked",
        "whole_program": "whole-program" if whole_program else "no-whole-program",
        "assume": "assume-no-poison" * ("no-poison" in assumptions(assume)),
    }
    names = [step.format_map(settings) for step in LOWER] + ["spirv-scalars"] * (keep == "spirv")
    steps = parse_pipeline([*names, "list-left"])
    if plain_lanes or keep != "none":
        steps = [step for step in steps if step[0].names[0] not in FOR_SPEED]
    for each, options in steps:
        options.update({"optnone": True} if OPTNONE in each.options else {})
        options.update({"keep": keep} if KEEP in each.options else {})
    return steps


def with_translation(steps: list[Step], version: int | None, assume: str | Iterable[str] = ()) -> list[Step]:
    """With `translate` for a version at the end. If it is there already, it only takes the version."""
    if not version:
        return steps
    if not steps or steps[-1][0].names[0] != "translate":
        steps = [*steps, *parse_pipeline("translate")]
    last, options = steps[-1]
    no_undef = options["assume_no_undef"] or "no-undef" in assumptions(assume)
    return [*steps[:-1], (last, {**options, "version": version, "assume_no_undef": no_undef})]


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
    if callable(value):
        raise Error("a predicate has no spelling in a pipeline")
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
