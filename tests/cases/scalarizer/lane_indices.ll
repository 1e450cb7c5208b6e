; PASSES: scalarizer
; LLVM: 14 22

; CHECK-LABEL: @past_the_end(
; CHECK-NEXT: ret <2 x i32> poison
define <2 x i32> @past_the_end(<2 x i32> %a, i32 %x) {
  %r = insertelement <2 x i32> %a, i32 %x, i32 7
  ret <2 x i32> %r
}

; An index is unsigned, so this one is 255.
; CHECK-LABEL: @minus_one(
; CHECK-NEXT: ret i32 poison
define i32 @minus_one(<2 x i32> %a) {
  %sum = add <2 x i32> %a, %a
  %r = extractelement <2 x i32> %sum, i8 -1
  ret i32 %r
}

; CHECK-LABEL: @true_is_one(
; CHECK-NEXT: ret i32 11
define i32 @true_is_one() {
  %r = extractelement <2 x i32> <i32 10, i32 11>, i1 true
  ret i32 %r
}

; CHECK-LABEL: @narrow_index(
; CHECK-NEXT: %i.is1 = icmp eq i1 %i, true
; CHECK-NEXT: select i1 %i.is1, i32 11, i32 10
; CHECK-NEXT: ret
define i32 @narrow_index(i1 %i) {
  %r = extractelement <4 x i32> <i32 10, i32 11, i32 12, i32 13>, i1 %i
  ret i32 %r
}

; CHECK-LABEL: @variable_insert(
; CHECK: %i.fr = freeze i64 %i
; CHECK: icmp eq i64 %i.fr, 2
; CHECK: select i1 %i.is2, i8 %x, i8 %a.i2
define <3 x i8> @variable_insert(<3 x i8> %a, i8 %x, i64 %i) {
  %r = insertelement <3 x i8> %a, i8 %x, i64 %i
  ret <3 x i8> %r
}

; Lane 1 is undef, which must not become poison.
; CHECK-LABEL: @undef_input(
; CHECK: insertelement <2 x i8> <i8 poison, i8 undef>, i8 %x.i1, i32 0
define <2 x i8> @undef_input(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> undef, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %r
}

; This file may be for LLVM 16, where an undefined mask lane gives undef.
; CHECK-LABEL: @undefined_mask_lane(
; CHECK: insertelement <2 x i8> <i8 poison, i8 undef>, i8 %x.i1, i32 0
define <2 x i8> @undefined_mask_lane(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 poison>
  ret <2 x i8> %r
}

; CHECK-LABEL: @poison_dividend(
; CHECK: udiv i8 %x.i0, %d.i0
; CHECK-NOT: udiv
; CHECK: ret
define i8 @poison_dividend(<2 x i8> %x, <2 x i8> %d) {
  %q = udiv <2 x i8> %x, %d
  %first = shufflevector <2 x i8> %q, <2 x i8> poison, <2 x i32> <i32 0, i32 2>
  %r = extractelement <2 x i8> %first, i32 0
  ret i8 %r
}

; CHECK-LABEL: @nothing_to_do(
; CHECK-NEXT: %r = extractelement <2 x i8> %x, i64 1 ; as typed
define i8 @nothing_to_do(<2 x i8> %x) {
  %r = extractelement <2 x i8> %x,   i64 1 ; as typed
  ret i8 %r
}

@g = global i8 0

; CHECK-LABEL: @opaque_constant(
; CHECK-NEXT: extractelement <2 x i32> bitcast (i64 ptrtoint (i8* @g to i64) to <2 x i32>), i32 1
define i32 @opaque_constant(i32 %x) {
  %sum = add <2 x i32> bitcast (i64 ptrtoint (i8* @g to i64) to <2 x i32>), <i32 1, i32 1>
  %r = extractelement <2 x i32> %sum, i32 1
  ret i32 %r
}
