"""Build one SIMD routine in every way that simd.py compares, check that all agree, and measure them."""

import re
import subprocess
from dataclasses import dataclass

from measure import LANEWISE, OPT, cost
from simd_machines import X86, Failure, execute
from simd_routines import input_of

SCALAR, SIMDE = "scalar", "SIMDe"
DEFAULT, PLAIN, OPTIMISED = "`lower`", "`--plain-lanes`", "`lower`, `opt -O2`"
_FLAGS = {DEFAULT: [], "`--assume no-poison`": ["--assume", "no-poison"], PLAIN: ["--plain-lanes"]}
_PROCESSOR = re.compile(
    r' "(?:target-cpu|tune-cpu|target-features|min-legal-vector-width|probe-stack)"="[^"]*"'
)


@dataclass(frozen=True)
class Figures:
    cost: float
    """Of one call, in the machine's unit."""
    code_bytes: int
    build_seconds: float
    """The CPU time of `lower`, `opt` and `llc`, as far as the variant uses them."""


def lowerings():
    """The flags of each form of `lower` that the installed lanewise has."""
    return {
        label: flags
        for label, flags in _FLAGS.items()
        if not flags
        or subprocess.run([*LANEWISE, "lower", *flags, "-"], input=b"", capture_output=True).returncode == 0
    }


def _source(routine, variant):
    text = routine.module(variant)
    if routine.kind != "float":
        return text
    # Delete the soft-float library. x86-64 keeps its vector registers for floats, so SIMDe's generic vectors,
    # which `llc` splits everywhere else, must be split here.
    passes = "internalize,globaldce" + ",function(scalarizer<load-store>)" * (variant == "simde")
    command = [*OPT, "-S", f"-passes={passes}", "-internalize-public-api-list=run"]
    return execute(*command, stdin=text.encode()).stdout.decode()


def _for_machine(text, machine):
    """For any processor of the machine's. All the triples have 64-bit pointers and are little-endian."""
    text = re.sub(r"(?m)^target (datalayout|triple) = .*\n", "", _PROCESSOR.sub("", text))
    # LLVM rejects an empty group of attributes.
    text = re.sub(r"(?m)^(attributes #\d+ = \{) \}", r'\1 "portable" }', text)
    return f'target triple = "{machine.triple}"\n{text}'


def _modules(routine, machine, forms, folder):
    """The scalar IR of each variant, and the seconds that it took to make."""
    modules = {SCALAR: (_for_machine(_source(routine, "scalar"), machine), 0)}
    if routine.has_simde:
        modules[SIMDE] = _for_machine(_source(routine, "simde"), machine), 0
    vector, lowered, optimised = (folder / f"{stem}.ll" for stem in ("vector", "lowered", "optimised"))
    vector.write_text(_source(routine, "simd"))
    lower = [*LANEWISE, "lower", "--strict", "--whole-program", vector, "-o", lowered]
    if not (isinstance(machine, X86) and routine.isa == "x86"):
        lower += [f"-mtriple={machine.triple}", "-data-layout="]
    for label, flags in forms.items():
        seconds = cost([*lower, *flags]).seconds
        modules[label] = _for_machine(lowered.read_text(), machine), seconds
    text, seconds = modules[DEFAULT]
    lowered.write_text(text)
    optimise = [
        *OPT,
        "-S",
        "-O2",
        "-vectorize-loops=false",
        "-vectorize-slp=false",
        *machine.llc_flags(routine),
    ]
    seconds += cost([*optimise, lowered, "-o", optimised]).seconds
    modules[OPTIMISED] = optimised.read_text(), seconds
    return modules


def measured(routine, machine, forms, folder):
    """The figures of each variant. `folder` must be new, as a process loads a library's path only once."""
    programs, built = {}, {}
    for number, (label, (text, seconds)) in enumerate(_modules(routine, machine, forms, folder).items()):
        stem = f"{number}_{re.sub(r'[^A-Za-z0-9]+', '_', label).strip('_')}"
        source, code = folder / f"{stem}.ll", folder / f"{stem}.o"
        source.write_text(text)
        seconds += cost(
            ["llc-22", "-O3", "-filetype=obj", *machine.llc_flags(routine), source, "-o", code]
        ).seconds
        programs[label] = machine.program(routine, code, input_of(routine.input))
        built[label] = machine.code_bytes(code), seconds
    results = {label: program.result() for label, program in programs.items()}
    if wrong := [label for label, result in results.items() if result != results[SCALAR]]:
        raise Failure(f"not the scalar code's result: {'; '.join(wrong)}")
    # They take turns, so that a noisy spell hits them alike.
    rounds = [{label: program.cost() for label, program in programs.items()} for _ in range(machine.rounds)]
    return {label: Figures(min(costs[label] for costs in rounds), *built[label]) for label in programs}
