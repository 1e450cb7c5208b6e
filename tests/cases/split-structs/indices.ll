; `inbounds` is about the whole allocation, so an index may leave its array unless it is shown not to.
; PASSES: split-structs
; REMARK: %free stays whole: an index or offset is not known to stay inside its member
; REMARK: %signed stays whole: an index
; REMARK: %other_side stays whole: an index

%T = type { [2 x i32], float }

; CHECK-LABEL: @unbounded
; CHECK-NEXT: %free = alloca %T
; CHECK-NEXT: %signed = alloca %T
define void @unbounded(i64 %i) {
  %free = alloca %T
  %signed = alloca %T
  %p = getelementptr inbounds %T, ptr %free, i32 0, i32 0, i64 %i
  store i32 1, ptr %p
  %j = srem i64 %i, 2
  %q = getelementptr inbounds %T, ptr %signed, i32 0, i32 0, i64 %j
  store i32 1, ptr %q
  ret void
}

; CHECK-LABEL: @constants_that_leave_their_array
; CHECK: store i32 1, ptr %t.f
; CHECK: store i32 2, ptr %back.split
define float @constants_that_leave_their_array() {
  %t = alloca %T
  %past = getelementptr inbounds %T, ptr %t, i32 0, i32 0, i64 2
  store i32 1, ptr %past
  %back = getelementptr i32, ptr %past, i8 -1
  store i32 2, ptr %back
  %r = load float, ptr %past
  ret float %r
}

; CHECK-LABEL: @guarded
; CHECK: %inside.i = alloca [2 x i32]
; CHECK: %other_side = alloca %T
define i32 @guarded(i64 %i) {
  %inside = alloca %T
  %other_side = alloca %T
  %p = getelementptr %T, ptr %inside, i32 0, i32 0, i64 %i
  %small = icmp ult i64 %i, 2
  br i1 %small, label %yes, label %no
yes:
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
no:
  %q = getelementptr %T, ptr %other_side, i32 0, i32 0, i64 %i
  store i32 1, ptr %q
  ret i32 0
}

; CHECK-LABEL: @known_bits
; CHECK-NEXT: %t.i = alloca [2 x i32]
define i32 @known_bits(i8 noundef %x) {
  %t = alloca %T
  %high = and i8 %x, -128
  %i = call i8 @llvm.bitreverse.i8(i8 %high)
  %p = getelementptr %T, ptr %t, i32 0, i32 0, i8 %i
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

declare i8 @llvm.bitreverse.i8(i8)

; CHECK-LABEL: @unreachable_code_may_refer_to_itself
; CHECK-NEXT: %t = alloca %T
define void @unreachable_code_may_refer_to_itself() {
  %t = alloca %T
  %slot = alloca i64
  ret void
dead:
  %i = add i64 %i, 1
  store i64 %j, ptr %slot
  %j = load i64, ptr %slot
  %k = add i64 %i, %j
  %p = getelementptr %T, ptr %t, i32 0, i32 0, i64 %k
  store i32 1, ptr %p
  br label %dead
}
