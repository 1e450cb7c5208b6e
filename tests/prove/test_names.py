"""One name means one thing in the tree."""

import ast
from collections import Counter

from support import tools


def classes(folder):
    trees = [ast.parse(path.read_text()) for path in folder.rglob("*.py")]
    return [
        node.name.lstrip("_") for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    ]


def test_no_class_of_the_prover_shares_its_name():
    package = tools.ROOT / "src" / "lanewise"
    counts, own = Counter(classes(package)), classes(package / "prove")
    assert "SmtTerm" in own
    assert [name for name in own if counts[name] > 1] == []
