"""The package as it is installed, compiled or not, and its README."""

import importlib
import pkgutil
import re
import shutil

import pytest

import lanewise
from support import recipes, tools


def test_every_module_imports():
    """Most are imported late, and a class of the interpreted part cannot extend one of the compiled part."""
    names = [each.name for each in pkgutil.walk_packages(lanewise.__path__, "lanewise.")]
    assert "lanewise.analysis.slots" in names
    for name in names:
        if name != "lanewise.__main__":
            importlib.import_module(name)


def test_the_readmes_example_is_what_lower_gives():
    before, after = re.findall(r"(?s)```llvm\n(.*?)```", (tools.ROOT / "README.md").read_text())
    assert str(lanewise.lower(lanewise.parse(before))) == after


@pytest.mark.usefixtures("solver")
def test_the_readmes_three_jobs_run(tmp_path):
    commands = re.findall(r"(?m)^    (lanewise .*)", (tools.ROOT / "README.md").read_text())
    tools.find_llvm("clang")
    for name in ("program.ll", "before.ll"):
        shutil.copy(tools.ROOT / "examples" / "kernel.ll", tmp_path / name)
    shutil.copy(tools.ROOT / "tests" / "intrinsics" / "consumers" / "avx2.c", tmp_path / "program.c")
    lanewise.save(lanewise.lower(lanewise.load(tmp_path / "before.ll")).module, tmp_path / "after.ll")
    assert len(commands) == 3 and "@brighten: proved" in recipes.follow(commands, tmp_path)
    assert (tmp_path / "program.o").exists()
    assert tools.rejection((tmp_path / "plain.ll").read_text(), 14) == ""


def test_links_in_the_docs_lead_somewhere():
    for page in [*tools.ROOT.glob("*.md"), *(tools.ROOT / "docs").rglob("*.md")]:
        for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page}: {path}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text())
                assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
