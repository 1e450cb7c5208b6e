; With the option, an index is taken to stay in the array that it steps over, if that array is plain to see.
; PASSES: split-structs<assume-indices-in-bounds>
; ASSUMES: @assumed each index stays in its array
; ASSUMES: @assumed its indices stay in their arrays
; ASSUMES: @inside its indices stay in their arrays
; REMARK: %overlaid stays whole: an index
; REMARK: %shifted stays whole: an index
; REMARK: %wide stays whole: an index
; REMARK: %scalar stays whole: an index
; REMARK: %unclear stays whole: an index

%Cell = type { [4 x i8], float }
%union.Mixed = type { { [2 x i32], float, i32 } }
%union.Words = type { i64, [1 x i64] }

; CHECK-LABEL: @assumed
; CHECK: %p.split = getelementptr inbounds [2 x i32], ptr %t.i, i32 0, i64 %i
; CHECK: %q.split = getelementptr inbounds [3 x [4 x i8]], ptr %cells.i, i32 0, i64 %i, i64 %j
; CHECK: %r.split = getelementptr inbounds [3 x [4 x i8]], ptr %cells.i, i32 0, i64 %i{{$}}
define void @assumed(i64 %i, i64 %j) {
  %t = alloca { float, [2 x i32] }
  %cells = alloca [3 x %Cell]
  %array = getelementptr i8, ptr %t, i64 4
  %p = getelementptr i32, ptr %array, i64 %i
  store i32 1, ptr %p
  %q = getelementptr %Cell, ptr %cells, i64 %i, i32 0, i64 %j
  store i8 1, ptr %q
  %bytes = shl i64 %i, 3
  %r = getelementptr i8, ptr %cells, i64 %bytes
  store i8 2, ptr %r
  ret void
}

; CHECK-LABEL: @refused
; CHECK-NEXT: %scalar = alloca { i32, float }
; CHECK-NEXT: %unclear = alloca { [2 x i32], [2 x float] }
; CHECK-NEXT: %wide = alloca { [2 x i32], float }
define void @refused(i64 %i) {
  %scalar = alloca { i32, float }
  %unclear = alloca { [2 x i32], [2 x float] }
  %wide = alloca { [2 x i32], float }
  %last = getelementptr i32, ptr %wide, i64 %i
  store i64 1, ptr %last
  %p = getelementptr i32, ptr %scalar, i64 %i
  store i32 1, ptr %p
  %scaled = getelementptr i32, ptr %unclear, i64 %i
  %q = getelementptr i8, ptr %scaled, i64 8
  store i32 1, ptr %q
  ret void
}

; The first index is into a member of the union that its type does not show. The second is `b[i - 3]`, with
; the constant taken into the base, which then points into another array.
; CHECK-LABEL: @not_what_it_seems
; CHECK-NEXT: %overlaid = alloca %union.Mixed
; CHECK-NEXT: %shifted = alloca { [4 x i32], float, [4 x i32] }
define void @not_what_it_seems(i64 %i) {
  %overlaid = alloca %union.Mixed
  %shifted = alloca { [4 x i32], float, [4 x i32] }
  %p = getelementptr inbounds [4 x i32], ptr %overlaid, i64 0, i64 %i
  store i32 1, ptr %p
  %base = getelementptr i8, ptr %shifted, i64 8
  %q = getelementptr i32, ptr %base, i64 %i
  store i32 1, ptr %q
  ret void
}

; CHECK-LABEL: @inside
; CHECK-NEXT: %s.i = alloca %union.Words
; CHECK: %t.i = alloca [4 x i32]
define void @inside(i64 %i) {
  %s = alloca { %union.Words, float }
  %t = alloca { [4 x i32], float }
  %p = getelementptr inbounds [4 x i32], ptr %s, i64 0, i64 %i
  store i32 1, ptr %p
  %base = getelementptr inbounds i8, ptr %t, i64 8
  %q = getelementptr inbounds i32, ptr %base, i64 %i
  store i32 1, ptr %q
  ret void
}
