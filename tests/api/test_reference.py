"""docs/python-reference.md has every public name, and no name that does not exist."""

import dataclasses
import importlib
import inspect
import re

import pytest

from lanewise.prove.verdicts import Verdict
from support import tools

PACKAGES = ("", ".ir", ".analysis", ".analysis.known_bits", ".analysis.demand")
MODULES = [importlib.import_module(f"lanewise{each}") for each in PACKAGES]
PUBLIC = {name: getattr(each, name) for each in MODULES for name in each.__all__} | {"Verdict": Verdict}
CLASSES = {name: each for name, each in PUBLIC.items() if inspect.isclass(each)}

PAGE = (tools.ROOT / "docs" / "python-reference.md").read_text()
ROWS = re.findall(r"(?m)^\| (.*?) \| (.*) \|$", PAGE)


def names_in(text):
    return re.findall(r"`(\w+)[`(]", text)


def signatures_in(text):
    return re.findall(r"`(\w+)\((.*?)\)`", text)


def member_cells(name):
    """The first cells of the table of members under a class's own heading."""
    section = PAGE.partition(f"\n### {name}\n")[2].partition("\n#")[0]
    table = section.partition("| Member |")[2].partition("\n\n")[0]
    return " ".join(re.findall(r"(?m)^\| (.*?) \|", table))


def members_of(kind):
    fields = [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    return {each for each in (*dir(kind), *fields) if not each.startswith("_")}


def undocumented(name):
    kind = CLASSES[name]
    bases = [each for each in kind.__mro__[1:] if each in (*CLASSES.values(), Exception)]
    own_rows = " ".join(rest for first, rest in ROWS if name in names_in(first))
    return sorted(
        members_of(kind).difference(*map(members_of, bases), names_in(member_cells(name) + own_rows))
    )


def wrong_parameters(function, listed):
    """Optional parameters may be left off the end."""
    given = [each.strip("*") for each in listed.split(", ") if each.strip("*.")]
    real = [each for each in inspect.signature(function).parameters if each not in ("self", "cls")]
    return given != real[: len(given)]


def test_every_public_name_is_there():
    found = {*names_in(PAGE), *re.findall(r"(?m)^### (\w+)$", PAGE)}
    assert [name for name in PUBLIC if name not in found] == []


@pytest.mark.parametrize("name", CLASSES)
def test_every_member_is_described_or_listed_as_internal(name):
    assert undocumented(name) == []


@pytest.mark.parametrize("name", CLASSES)
def test_each_member_that_is_described_exists(name):
    assert [each for each in names_in(member_cells(name)) if each not in members_of(CLASSES[name])] == []


@pytest.mark.skipif(not inspect.isfunction(PUBLIC["integer"]), reason="compiled code may show no signature")
def test_parameters_have_their_real_names_and_order():
    cells = {name: member_cells(name) for name in CLASSES}
    functions = " ".join(first for first, _ in ROWS if not any(first in each for each in cells.values()))
    listed = [(PUBLIC[name], each) for name, each in signatures_in(functions)]
    for owner, text in cells.items():
        listed += [(getattr(CLASSES[owner], name), each) for name, each in signatures_in(text)]
    assert [function for function, each in listed if wrong_parameters(function, each)] == []
