"""Several processes on one module give what one gives."""

import select
import signal
import sys

import pytest

import lanewise
from lanewise.passes import runner, sharing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")

HEAD = """target triple = "x86_64-unknown-linux-gnu"
%pair = type { <4 x i32>, i8 }
declare <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8>, <16 x i8>)
declare <4 x float> @llvm.sqrt.v4f32(<4 x float>)
"""
# Each needs something else of the module: nothing, a declaration, a table, a type, a header, a remark.
KINDS = [
    "define void @f#(ptr %p) {\n%v = load <8 x i8>, ptr %p\n%w = add <8 x i8> %v, splat (i8 #)\n"
    "store <8 x i8> %w, ptr %p\nret void\n}",
    "define void @f#(ptr %p) {\n%v = load <4 x float>, ptr %p\n"
    "%w = call <4 x float> @llvm.sqrt.v4f32(<4 x float> %v)\nstore <4 x float> %w, ptr %p\nret void\n}",
    "define void @f#(ptr %p) {\n%v = load <16 x i8>, ptr %p\n"
    "%w = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> <i8 #"
    + "".join(f", i8 {lane * 7}" for lane in range(15))
    + ">, <16 x i8> %v)\nstore <16 x i8> %w, ptr %p\nret void\n}",
    "define ptr @f#(ptr %p, i64 %i) {\n%q = getelementptr %pair, ptr %p, i64 %i, i32 1\nret ptr %q\n}",
    "define internal <2 x i8> @f#(<2 x i8> %0) {\n%2 = mul <2 x i8> %0, %0\nret <2 x i8> %2\n}",
    "define void @f#(ptr %p) {\n%v = load volatile <2 x i8>, ptr %p\nret void\n}",
    "define i8 @f#(i8 %x) {\nret i8 %x\n}",
]
TEXT = HEAD + "\n".join(KINDS[at % len(KINDS)].replace("#", str(at)) for at in range(70)) + "\n"


@pytest.fixture
def adopted(monkeypatch):
    """The names of the functions that a worker did. It does nearly all, since the parent waits for it."""
    names, adopt, workers = [], sharing.SharedRun._adopt, sharing.SharedRun._workers

    def recording(self, function, body):
        names.append(function.name)
        adopt(self, function, body)

    @sharing.contextmanager
    def waiting(self, count):
        with workers(self, count) as pipes:
            select.select(pipes, [], [], 60)
            yield pipes

    monkeypatch.setattr(runner, "_LEAST_SHARE", 100)
    monkeypatch.setattr(sharing, "can_fork", lambda: True)
    monkeypatch.setattr(sharing.SharedRun, "_adopt", recording)
    monkeypatch.setattr(sharing.SharedRun, "_workers", waiting)
    return names


def outcome(result):
    return str(result), result.counts, list(map(str, result.left)), list(map(str, result.remarks))


@pytest.mark.parametrize("jobs", [2, 3])
def test_the_result_is_that_of_one_process(adopted, jobs):
    alone = outcome(lanewise.lower(lanewise.parse(TEXT)))
    assert "@lanewise.table" in alone[0] and alone[2]
    assert outcome(lanewise.lower(lanewise.parse(TEXT), jobs=jobs)) == alone
    assert {int(name[1:]) % len(KINDS) for name in adopted} == {0, 1, 2, 6}


def test_a_type_that_no_code_names_in_the_end_is_added_all_the_same(adopted):
    text = HEAD + "%three = type { i32, <2 x float>, i32 }\n"
    for at in range(9):
        text += f"define void @f{at}(ptr %p) {{\n%s = alloca %three\n%unused = load i32, ptr %s\n"
        text += "store <2 x i8> zeroinitializer, ptr %p\nret void\n}\n"
    alone = outcome(lanewise.lower(lanewise.parse(text)))
    assert alone[1]["structs split"] == 9
    assert outcome(lanewise.lower(lanewise.parse(text), jobs=2)) == alone


def test_a_caller_may_ignore_its_children(adopted):
    handler = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        shared = outcome(lanewise.lower(lanewise.parse(TEXT), jobs=2))
    finally:
        signal.signal(signal.SIGCHLD, handler)
    assert adopted and shared == outcome(lanewise.lower(lanewise.parse(TEXT)))


def test_a_fault_that_a_worker_meets_is_reported_with_its_line(adopted):
    text = TEXT + "define void @bad(<2 x i8> %v) {\n%w = add <2 x i8> %v, %missing\nret void\n}\n"
    with pytest.raises(lanewise.Error, match=f":{text.count(chr(10)) - 2}:.*%missing"):
        lanewise.run(lanewise.parse(text), "scalarizer", jobs=2)


def test_a_function_that_the_caller_holds_keeps_its_blocks(adopted):
    module = lanewise.parse(TEXT)
    entry = module.function("f63").blocks[0]
    lanewise.lower(module, jobs=2)
    assert "f56" in adopted and module.function("f63").blocks[0] is entry
    assert not any(each.type.lanes for each in entry.instructions)
