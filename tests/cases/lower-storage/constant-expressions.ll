; A constant expression on vectors becomes instructions, and then scalar ones.
; PASSES: lower
; LLVM: 15 22

@table = global [4 x i32] zeroinitializer

; CHECK-NOT: <2 x
; CHECK: getelementptr i32, ptr @table, i64 3
; CHECK-NOT: <2 x
define ptr @second(i1 %c) {
entry:
  br i1 %c, label %other, label %done
other:
  br label %done
done:
  %both = phi <2 x ptr> [ getelementptr (i32, ptr @table, <2 x i64> <i64 1, i64 3>), %entry ], [ zeroinitializer, %other ]
  %p = extractelement <2 x ptr> %both, i32 1
  ret ptr %p
}

define i64 @as_number() {
  ret i64 bitcast (<2 x i32> <i32 ptrtoint (ptr @table to i32), i32 1> to i64)
}
