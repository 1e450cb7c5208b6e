import lanewise
from support import proving, tools

AROUND = "@g = global [4 x i32] zeroinitializer"
ADDRESS = "getelementptr (i8, ptr @g, i64 4)"
BODY = (
    f"e: ;; store i64 add (i64 ptrtoint (ptr {ADDRESS} to i64), i64 1), ptr {ADDRESS} "
    ";; br i1 %c, label %j, label %j "
    ";; j: ;; %p = phi i64 [ ptrtoint (ptr @g to i64), %e ], [ ptrtoint (ptr @g to i64), %e ] ;; ret i64 %p"
)


def unfolded(passes):
    before, after = (proving.module("i64 (i1 %c)", BODY, AROUND) for _ in range(2))
    text = str(lanewise.run(after, passes))
    assert tools.rejection(text) == ""
    assert lanewise.verify(before, lanewise.parse(text))[0].status == "proved"
    return text


def test_addresses_stay():
    text = unfolded("unfold-constants")
    assert "ptrtoint (" not in text and "add (" not in text and text.count(ADDRESS) == 2


def test_addresses_go_if_asked():
    assert " (" not in unfolded("unfold-constants<addresses>")
