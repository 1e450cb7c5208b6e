; Text with no sign of a newer LLVM gets no poison and no newer flag.
; PASSES: demanded
; LLVM: 14 22

; CHECK-LABEL: @unread_lanes_become_undef(
; CHECK-NEXT: %a = add <4 x i8> %v, <i8 1, i8 undef, i8 undef, i8 undef>
; CHECK-NEXT: %r = extractelement <4 x i8> %a, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @unread_lanes_become_undef(<4 x i8> %v) {
  %a = add <4 x i8> %v, <i8 1, i8 2, i8 3, i8 4>
  %r = extractelement <4 x i8> %a, i32 0
  ret i8 %r
}

; CHECK-LABEL: @undefined_mask_lane_is_not_an_identity(
; CHECK-NEXT: %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 0, i32 undef>
; CHECK-NEXT: ret <2 x i8> %r
define <2 x i8> @undefined_mask_lane_is_not_an_identity(<2 x i8> %v) {
  %r = shufflevector <2 x i8> %v, <2 x i8> undef, <2 x i32> <i32 0, i32 undef>
  ret <2 x i8> %r
}

; CHECK-LABEL: @no_disjoint(
; CHECK-NEXT: %s = shl i8 %x, 4
; CHECK-NEXT: %r = or i8 %s, 3
; CHECK-NEXT: ret i8 %r
define i8 @no_disjoint(i8 %x) {
  %s = shl i8 %x, 4
  %r = xor i8 %s, 3
  ret i8 %r
}

; CHECK-LABEL: @pointers_to_vectors(
; CHECK-NEXT: %p = extractelement <2 x <4 x i8>*> %v, i32 %n
; CHECK-NEXT: %l = load <4 x i8>, <4 x i8>* %p
; CHECK-NEXT: %r = extractelement <4 x i8> %l, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @pointers_to_vectors(<2 x <4 x i8>*> %v, i32 %n) {
  %p = extractelement <2 x <4 x i8>*> %v, i32 %n
  %l = load <4 x i8>, <4 x i8>* %p
  %r = extractelement <4 x i8> %l, i32 0
  ret i8 %r
}

; CHECK-LABEL: @count_of_zero_may_be_undef(
; CHECK-NEXT: %c = call i8 @llvm.cttz.i8(i8 %x, i1 true)
; CHECK-NEXT: %r = and i8 %c, 7
; CHECK-NEXT: ret i8 %r
define i8 @count_of_zero_may_be_undef(i8 %x) {
  %c = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  %r = and i8 %c, 7
  ret i8 %r
}

; CHECK-LABEL: @undef_count_does_not_spread(
; CHECK-NEXT: %c = call i8 @llvm.ctlz.i8(i8 0, i1 true)
; CHECK-NEXT: %r = and i8 %c, 1
; CHECK-NEXT: ret i8 %r
define i8 @undef_count_does_not_spread() {
  %c = call i8 @llvm.ctlz.i8(i8 0, i1 true)
  %r = and i8 %c, 1
  ret i8 %r
}

; CHECK-LABEL: @defined_counts_are_known(
; CHECK: %r = add i8 %a, %b
define i8 @defined_counts_are_known(i8 %x) {
  %set = or i8 %x, 16
  %a = call i8 @llvm.cttz.i8(i8 %set, i1 true)
  %b = call i8 @llvm.ctlz.i8(i8 %x, i1 false)
  %low = and i8 %a, 7
  %short = and i8 %b, 15
  %r = add i8 %low, %short
  ret i8 %r
}

declare i8 @llvm.ctlz.i8(i8, i1)
declare i8 @llvm.cttz.i8(i8, i1)
