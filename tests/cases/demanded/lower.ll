; As a step of lower, the pass tidies what the scalarizer made.
; PASSES: lower

; CHECK-LABEL: @joined_words_are_not_cut_again(
; CHECK-NEXT: store i32 %y, ptr %p
; CHECK-NEXT: ret void
define void @joined_words_are_not_cut_again(i32 %x, i32 %y, ptr %p) {
  %a = insertelement <2 x i32> poison, i32 %x, i32 0
  %b = insertelement <2 x i32> %a, i32 %y, i32 1
  %word = bitcast <2 x i32> %b to i64
  %high = lshr i64 %word, 32
  %r = trunc i64 %high to i32
  store i32 %r, ptr %p
  ret void
}

; CHECK-LABEL: @masks_in_each_lane(
; CHECK-NEXT: %p.i1 = getelementptr i16, ptr %p, i32 1
; CHECK-NEXT: %x.i0 = load i16, ptr %p, align 4
; CHECK-NEXT: %x.i1 = load i16, ptr %p.i1, align 2
; CHECK-NEXT: %r.i0 = and i16 %x.i0, 255
; CHECK-NEXT: %r.i1 = and i16 %x.i1, -256
; CHECK-NEXT: store i16 %r.i0, ptr %p, align 4
; CHECK-NEXT: store i16 %r.i1, ptr %p.i1, align 2
; CHECK-NEXT: ret void
define void @masks_in_each_lane(ptr %p) {
  %x = load <2 x i16>, ptr %p
  %o = or <2 x i16> %x, <i16 -256, i16 255>
  %r = and <2 x i16> %o, <i16 255, i16 -256>
  store <2 x i16> %r, ptr %p
  ret void
}

; CHECK-LABEL: @scalar_functions_are_left(
; CHECK-NEXT: %a = or i8 %x, 16
; CHECK-NEXT: %r = and i8 %a, 3
; CHECK-NEXT: ret i8 %r
define i8 @scalar_functions_are_left(i8 %x) {
  %a = or i8 %x, 16
  %r = and i8 %a, 3
  ret i8 %r
}
