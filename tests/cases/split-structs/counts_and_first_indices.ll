; Neither the count of an alloca nor the first index of a GEP may be ignored.
; PASSES: split-structs
; REMARK: %four stays whole: it has an element count
; REMARK: %some stays whole: it has an element count
; REMARK: %one stays whole: an access reaches outside it

%S = type { i32, float, i32 }

; CHECK-LABEL: @refused
; CHECK-NEXT: %four = alloca %S, i32 4
; CHECK-NEXT: %some = alloca %S, i32 %n
; CHECK-NEXT: %one = alloca %S
define void @refused(i32 %n) {
  %four = alloca %S, i32 4
  %some = alloca %S, i32 %n
  %one = alloca %S
  %p = getelementptr %S, ptr %four, i64 1, i32 1
  store float 1.0, ptr %p
  %q = getelementptr %S, ptr %one, i64 1, i32 1
  store float 1.0, ptr %q
  ret void
}

; CHECK-LABEL: @first_index_selects_an_element
; CHECK: %p.split = getelementptr inbounds [2 x float], ptr %two.f, i32 0, i32 1
define float @first_index_selects_an_element() {
  %two = alloca [2 x %S], i32 1
  %same = getelementptr %S, ptr %two, i64 0
  %p = getelementptr %S, ptr %same, i64 1, i32 1
  store float 1.0, ptr %p
  %r = load float, ptr %p
  ret float %r
}
