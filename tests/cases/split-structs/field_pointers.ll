; What is done with a pointer to a field must stay inside that field's piece.
; PASSES: split-structs
; REMARK: %wide stays whole: an access spans members that would part
; REMARK: %passed stays whole: its address escapes
; REMARK: %stored stays whole: its address escapes
; REMARK: %compared stays whole: its address is compared
; REMARK: %mixed stays whole: an address may be in either of two pieces
; REMARK: %walked stays whole: its address is carried around a loop

%S = type { i32, float, i32 }

declare void @use(ptr)

; CHECK-LABEL: @refused
; CHECK-COUNT-6: = alloca %S{{$}}
define i64 @refused(i1 %c, ptr %out) {
entry:
  %wide = alloca %S
  %passed = alloca %S
  %stored = alloca %S
  %compared = alloca %S
  %mixed = alloca %S
  %walked = alloca %S
  %first = getelementptr %S, ptr %wide, i32 0, i32 0
  %both = load i64, ptr %first
  call void @use(ptr %passed)
  store ptr %stored, ptr %out
  %second = getelementptr %S, ptr %compared, i32 0, i32 1
  %below = icmp ult ptr %compared, %second
  %float = getelementptr %S, ptr %mixed, i32 0, i32 1
  %either = select i1 %c, ptr %mixed, ptr %float
  store i32 0, ptr %either
  br label %loop
loop:
  %at = phi ptr [ %walked, %entry ], [ %next, %loop ]
  store i32 0, ptr %at
  %next = getelementptr i32, ptr %at, i64 1
  br i1 %c, label %loop, label %done
done:
  ret i64 %both
}

; CHECK-LABEL: @further_gep_reaches_the_next_field
; CHECK: store float 1.0, ptr %s.f
; CHECK-NEXT: load float, ptr %s.f
define float @further_gep_reaches_the_next_field() {
  %s = alloca %S
  %first = getelementptr %S, ptr %s, i32 0, i32 0
  %next = getelementptr i32, ptr %first, i64 1
  %second = getelementptr %S, ptr %s, i32 0, i32 1
  store float 1.0, ptr %next
  %r = load float, ptr %second
  ret float %r
}

; CHECK-LABEL: @choice_within_one_piece
; CHECK: select i1 %c, ptr %s.i, ptr %third.split
; CHECK-NEXT: store i32 5, ptr %either, align 4
define i32 @choice_within_one_piece(i1 noundef %c) {
  %s = alloca %S, align 8
  store i32 1, ptr %s
  %third = getelementptr %S, ptr %s, i32 0, i32 2
  %either = select i1 %c, ptr %s, ptr %third
  store i32 5, ptr %either, align 8
  %r = load i32, ptr %s
  ret i32 %r
}

; CHECK-LABEL: @neighbours_that_stay_neighbours
; CHECK: load i64, ptr %s.i
define i64 @neighbours_that_stay_neighbours(i32 %x) {
  %s = alloca { float, i32, { i32, float } }
  %low = getelementptr i8, ptr %s, i64 4
  %high = getelementptr i8, ptr %s, i64 8
  store i32 %x, ptr %low
  store i32 9, ptr %high
  %r = load i64, ptr %low
  ret i64 %r
}
