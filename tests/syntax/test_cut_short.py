"""A file that is cut anywhere is refused, unless LLVM would take it too."""

import llvmlite.binding as llvm
import pytest

import lanewise

BY_HAND = """\
@h = global <2 x i32> <i32 1, i32 2>, section "s", comdat($c), align 8
define void @f(ptr %p) #0 {
  %v = load <2 x i32>, ptr %p, !custom !5
  store <2 x i32> %v, ptr @h, !custom !2
  ret void
}
declare void @g(<2 x i8>) local_unnamed_addr nounwind align 4
@i = global <2 x i8> zeroinitializer, no_sanitize_address, !custom !7
$c = comdat any
attributes #0 = { nounwind }
!7 = !{}
!2 = !{!"a"}
!5 = !{!2}
"""


def is_valid(text):
    try:
        llvm.parse_assembly(text)
    except RuntimeError:
        return False
    return True


def is_refused(text):
    try:
        lanewise.lower(lanewise.parse(text))
    except lanewise.InputError:
        return True
    return False


@pytest.mark.parametrize("text", [BY_HAND, *BY_HAND.replace(", comdat($c)", "").splitlines()[::6]])
def test_each_invalid_start_is_refused(text):
    assert [
        text[:end] for end in range(len(text)) if not (is_refused(text[:end]) or is_valid(text[:end]))
    ] == []


def test_what_llvm_wrote_is_refused_without_its_attributes():
    text = str(llvm.parse_assembly("define void @f() nounwind {\n  ret void\n}"))
    assert is_refused(text.partition("attributes")[0]) and not is_refused(text)
