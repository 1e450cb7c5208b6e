"""A test that needs the solver skips without it, or fails in CI."""

import pytest

from lanewise.prove.terms.solver import MissingSolver, load_solver
from support import tools


@pytest.fixture
def solver():
    """For a test that proves through a command or a batch, from which no exception comes."""
    try:
        load_solver()
    except MissingSolver:
        tools.missing("the solver Bitwuzla")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    try:
        return (yield)
    except MissingSolver:
        tools.missing("the solver Bitwuzla")
