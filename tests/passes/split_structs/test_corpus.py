"""Other people's tests: Intel's for its struct splitter, and LLVM's for SROA."""

import re
from collections import Counter

import pytest

import lanewise
from support import tools

FILES = tools.corpus_index()
INTEL = [path for path, _ in FILES if path.parent.name == "StructSplitter"]
SROA = [(path, versions) for path, versions in FILES if "sroa" in str(path).lower() and versions]
OPTION = "split-structs<assume-indices-in-bounds>"
# Intel's pass splits these on the strength of an index that nothing bounds.
UNBOUNDED = {"non_const_idx.ll": 1, "opaque_ptrs.ll": 2}


def expand(type, definitions):
    """A type with each name replaced by what it stands for, and without blanks."""
    return re.sub(r"%[\w.]+", lambda name: expand(definitions[name[0]], definitions), type).replace(" ", "")


def definitions_in(text):
    return dict(re.findall(r"(?m)^(%[\w.]+) = type ({.*})", text))


def checked_allocas(text):
    """The types of the allocas that a file's CHECK lines expect, but for the structs that it leaves whole."""
    checks = "\n".join(re.findall(r"(?m)^\s*; *CHECK(?!-OPAQUE)[-A-Z]*: *(.*)$", text))
    checks = re.sub(r"%?\[\[(\w+)(?::.*?[+*])?\]\]", r"%check.\1", checks)
    definitions = definitions_in(text) | definitions_in(checks)
    types = re.findall(r"(?m)= alloca +([^,\n]*)", checks)
    whole = set(re.findall(r"(?m)^\s*%[\w.]+ = alloca ([^,\n]*)", text))
    return Counter(expand(type, definitions) for type in types if type not in whole)


@pytest.mark.parametrize("path", INTEL, ids=lambda path: f"{path.parts[-5]}/{path.stem}")
def test_intel_pieces_are_our_pieces(path):
    text = path.read_text()
    result = lanewise.run(lanewise.parse(text), OPTION, verify_each=True)
    output = str(result)
    ours = re.findall(r"(?m)^\s*%[\w.]+ = alloca ([^,\n]*)", output)
    expected = checked_allocas(text)
    assert expected or path.stem == "ban_pti_by_ptr_displacement"
    assert expected <= Counter(expand(type, definitions_in(output)) for type in ours)
    assert tools.rejection(output, dict(FILES)[path][0]) == ""
    proven = lanewise.run(lanewise.parse(text), "split-structs")
    assert len(proven.remarks) - len(result.remarks) == UNBOUNDED.get(path.name, 0)


def test_sroa_files_stay_valid():
    split = 0
    for path, versions in SROA:
        result = lanewise.run(lanewise.load(path), "split-structs")
        if result.counts:
            split += sum(result.counts.values())
            lanewise.run(result.module, "verify")
            for version in {versions[0], versions[-1]}:
                accepted_before = tools.rejection(path.read_text(), version) == ""
                assert not accepted_before or tools.rejection(str(result), version) == "", path
    assert split > 60


def test_no_rewrite_of_a_sroa_file_is_found_wrong():
    statuses = Counter()
    for path, _ in SROA:
        module = lanewise.run(lanewise.load(path), "split-structs").module
        changed = [function.name for function in module.functions if function.changed]
        if changed:
            after = lanewise.parse(str(module))
            for verdict in lanewise.verify(lanewise.load(path), after, timeout=2, functions=changed):
                assert verdict.status != "wrong", f"{path}: {verdict}"
                statuses[verdict.status] += 1
    assert statuses["proved"] > statuses.total() / 2
