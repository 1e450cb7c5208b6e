"""A short, seeded run of each fuzzer in `fuzz.py`."""

import random

import pytest

import fuzz
import lanewise
from support import programs


@pytest.mark.parametrize(("make", "count"), [(fuzz.mutations, 150), (fuzz.layouts, 30), (fuzz.stress, 4)])
def test_nothing_is_found(make, count):
    chance, pool = random.Random(0), fuzz.seeds(with_files=False)
    inputs = [make(chance, pool) for _ in range(count)]
    assert [(found, each[0]) for each in inputs if (found := fuzz.finding(*each))] == []


@pytest.mark.parametrize(
    ("lower", "kind"),
    [
        (lambda module, **_: 1 / 0, "crash: ZeroDivisionError"),
        (lambda module, **_: "junk", "invalid output"),
        (lambda module, **_: lanewise.parse("junk"), "refused"),
    ],
)
def test_a_fault_would_be_found(monkeypatch, lower, kind):
    monkeypatch.setattr(lanewise, "lower", lower)
    assert fuzz.finding(programs.generate(0, steps=1).text, 22).startswith(kind)
