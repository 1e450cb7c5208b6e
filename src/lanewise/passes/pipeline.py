"""Parse a pipeline such as `function(scalarizer<load-store>,dce)`, and run it."""

from __future__ import annotations

from time import perf_counter

from ..ir.collector import PausedCollector
from ..ir.errors import Error, InputError, InternalError, IRError
from .context import Context, Result
from .keep import Keep, policy
from .table import LOWER, PASSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ..ir import Module, VectorType
    from .table import Option, Pass

    Step = tuple[Pass, dict[str, bool | int | str]]
    Observer = Callable[[str, Module, float], object]

# LLVM's adaptors only say what a pass iterates over, which each pass here knows itself.
_ADAPTORS = ("function", "module", "cgscc")


def run(
    module: Module, passes: str | Iterable[str], *, verify_each: bool = False, observe: Observer | None = None
) -> Result:
    """Run passes, written as for `opt -passes=`, on a module in place. `optnone` functions are skipped.

    `observe(name, module, seconds)` is called after each pass, and before the first with the name "".
    """
    return run_steps(module, parse_pipeline(passes), verify_each=verify_each, observe=observe)


def lower(
    module: Module,
    *,
    keep: str | Callable[[VectorType], bool] = "none",
    masked: str = "auto",
    whole_program: bool = False,
    verify_each: bool = False,
    observe: Observer | None = None,
) -> Result:
    """Remove every vector that can be removed from a module, in place. `Result.left` lists the rest.

    `keep` is "none", "spirv", "native", or a predicate that says which vector types may stay. `masked` is
    the strategy for masked calls. With `whole_program`, the signatures of exported functions change too.
    `observe` is as for `run`.
    """
    from .lowering import find_leftovers

    kept = policy(keep, module)
    settings = {"masked": masked, "whole_program": "whole-program" if whole_program else "no-whole-program"}
    steps = parse_pipeline(
        [step.format_map(settings) for step in LOWER] + ["spirv-scalars"] * (keep == "spirv")
    )
    result = run_steps(module, steps, lowering=kept, verify_each=verify_each, observe=observe)
    result.left = find_leftovers(result, kept)
    return result


def run_steps(
    module: Module,
    steps: list[Step],
    *,
    lowering: Keep | None = None,
    verify_each: bool = False,
    observe: Observer | None = None,
) -> Result:
    """`lowering` marks the steps as those of `lower`, and says what they keep."""
    checks = parse_pipeline("verify" if verify_each else "")
    result = Result(module)
    result.traces = None if observe is None else {}
    with PausedCollector():
        for stage in (None, *steps):
            start = perf_counter()
            for each, options in [stage, *checks] if stage else checks:
                context = Context(result, each.names[0], lowering is not None, lowering or Keep())
                _run_step(each, context, options)
            if observe is not None:
                observe(stage[0].names[0] if stage else "", module, perf_counter() - start)
    return result


def _run_step(step: Pass, context: Context, options: dict[str, bool | int | str]) -> None:
    module = context.module
    checks_edits, module.checks_edits = module.checks_edits, False
    try:
        step.load()(context, **options)
    except Exception as error:
        is_ours = isinstance(error, IRError) or not isinstance(error, (Error, MemoryError))
        if not (is_ours and step.is_built_in):
            raise
        if fault := _fault_in_input(module):
            raise fault from None
        where = f" on {context.function.ref}" if context.function else ""
        raise InternalError(
            f"internal error in the pass '{step.names[0]}'{where} of {module.path}: "
            f"{type(error).__name__}: {error}\nPlease report this, with the input."
        ) from error
    finally:
        module.checks_edits = checks_edits


def _fault_in_input(module: Module) -> InputError | None:
    """Passes take for granted much of what `verify` checks, so invalid input can make one fail."""
    from .verifier import verify_module

    try:
        verify_module(Context(Result(module.decoder.read_again()), "verify", False, Keep()))
    except Exception as error:
        return error if isinstance(error, InputError) else None
    return None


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
    values = {option.name: option.default for option in found.options}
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
