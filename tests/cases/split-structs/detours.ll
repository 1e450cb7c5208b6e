; A GEP past a select stays as it is. If it is inbounds, it must stay in its piece after each index.
; PASSES: split-structs
; REMARK: %before stays whole
; REMARK: %beyond stays whole

; CHECK-LABEL: @out_and_back
; CHECK-NEXT: %before = alloca { [8 x float], [4 x i32] }
; CHECK-NEXT: %beyond = alloca { [4 x i32], [8 x float] }
; CHECK-NEXT: %plain.i = alloca [4 x i32]
define i32 @out_and_back(i1 %c) {
  %before = alloca { [8 x float], [4 x i32] }
  %beyond = alloca { [4 x i32], [8 x float] }
  %plain = alloca { [4 x i32], [8 x float] }
  %words = getelementptr i8, ptr %before, i64 32
  %a = select i1 %c, ptr %words, ptr %words
  %p = getelementptr inbounds [4 x i32], ptr %a, i64 -1, i64 4
  store i32 1, ptr %p
  %b = select i1 %c, ptr %beyond, ptr %beyond
  %q = getelementptr inbounds [4 x i32], ptr %b, i64 2, i64 -8
  store i32 2, ptr %q
  %d = select i1 %c, ptr %plain, ptr %plain
  %r = getelementptr [4 x i32], ptr %d, i64 2, i64 -8
  store i32 3, ptr %r
  %x = load i32, ptr %plain
  ret i32 %x
}
