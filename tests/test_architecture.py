"""The rules of docs/architecture.md that import-linter cannot check."""

import ast
from collections import Counter
from pathlib import Path

import pytest

from lanewise.passes.table import PASSES
from support import tools

SOURCE = tools.ROOT / "src" / "lanewise"
ABOVE_TEXT = ("passes", "splitting", "consumers", "analysis", "intrinsics", "porting", "packing")
# What belongs to `ir` and `syntax` alone.
TEXT = {"syntax", "skeleton", "template", "text", "attached", "written", "body_start", "mark", "new_mark"}
# What only the Rewriter sets.
EDITED = {"inputs", "outline", "attached", "edited", "changed", "source", "_block", "_ref", "ref"}


def trees(*folders):
    paths = [path for folder in folders for path in sorted((SOURCE / folder).rglob("*.py"))]
    return [(path.relative_to(SOURCE), ast.parse(path.read_text())) for path in paths]


def is_own(attribute):
    return isinstance(attribute.value, ast.Name) and attribute.value.id == "self"


def offences(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and not is_own(node):
            is_private = node.attr in ("_block", "_ref")
            if node.attr in TEXT or is_private or (node.attr in EDITED and isinstance(node.ctx, ast.Store)):
                yield node.lineno, node.attr
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            yield from [(node.lineno, "inputs[]")] * (getattr(node.value, "attr", "") == "inputs")


def test_passes_see_no_text_and_edit_only_through_the_rewriter():
    assert [(str(path), *each) for path, tree in trees(*ABOVE_TEXT) for each in offences(tree)] == []


@pytest.mark.parametrize(
    "code", ["x.outline.skeleton", "t.text", "x.inputs = []", "x.inputs[0] = y", "m.syntax"]
)
def test_an_offence_is_seen(code):
    assert len(list(offences(ast.parse(code)))) == 1


def imported(path, tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.level:
            start = Path("/", path).parents[node.level - 1].joinpath(*(node.module or "").split("."))
            yield from [(start / each.name).parts[1:] for each in node.names]


def test_no_pass_imports_another():
    passes = {each.module for each in PASSES}
    found = [
        (str(path), target)
        for path, tree in trees("passes")
        for target in imported(path, tree)
        if target[0] == "passes" and target[1] in passes - {Path(path.parts[1]).stem}
    ]
    assert found == []
    assert ("ir", "Builder") in list(imported(Path("passes/a.py"), ast.parse("from ..ir import Builder")))


def test_no_two_classes_have_one_name():
    classes = [node for _, tree in trees(".") for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    assert [
        name for name, count in Counter(each.name.lstrip("_") for each in classes).items() if count > 1
    ] == []


def test_tests_mirror_the_source():
    folders = {each.name for each in (tools.ROOT / "tests").iterdir() if list(each.glob("**/test_*.py"))}
    assert {each for each in folders if not (SOURCE / each).is_dir()} == {"api", "programs"}
