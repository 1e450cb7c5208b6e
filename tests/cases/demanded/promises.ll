; Flags, ranges and noundef go where an edit makes them false, and nowhere else.
; PASSES: demanded

; CHECK-LABEL: @disjoint_goes(
; CHECK-NEXT: %o = or i8 %x, %y
; CHECK-NEXT: %r = and i8 %o, 3
; CHECK-NEXT: ret i8 %r
define i8 @disjoint_goes(i8 %x, i8 %y) {
  %a = and i8 %x, 15
  %o = or disjoint i8 %a, %y
  %r = and i8 %o, 3
  ret i8 %r
}

; CHECK-LABEL: @nneg_goes(
; CHECK-NEXT: %z = zext i8 %x to i32
; CHECK-NEXT: %r = and i32 %z, 3
; CHECK-NEXT: ret i32 %r
define i32 @nneg_goes(i8 %x) {
  %a = and i8 %x, 127
  %z = zext nneg i8 %a to i32
  %r = and i32 %z, 3
  ret i32 %r
}

; CHECK-LABEL: @nneg_stays_if_the_sign_is_untouched(
; CHECK-NEXT: %z = zext nneg i8 %x to i32
; CHECK-NEXT: %r = and i32 %z, 3
; CHECK-NEXT: ret i32 %r
define i32 @nneg_stays_if_the_sign_is_untouched(i8 %x) {
  %a = or i8 %x, 16
  %z = zext nneg i8 %a to i32
  %r = and i32 %z, 3
  ret i32 %r
}

; CHECK-LABEL: @trunc_flag_goes(
; CHECK-NEXT: %r = trunc i32 %x to i8
; CHECK-NEXT: ret i8 %r
define i8 @trunc_flag_goes(i32 %x) {
  %a = and i32 %x, 255
  %r = trunc nuw i32 %a to i8
  ret i8 %r
}

; CHECK-LABEL: @flags_go_down_a_chain(
; CHECK-NEXT: %b = xor i8 %x, %y
; CHECK-NEXT: %m = mul i8 %b, %y
; CHECK-NEXT: %s = shl i8 %m, %n
; CHECK-NEXT: %r = and i8 %s, 3
; CHECK-NEXT: ret i8 %r
define i8 @flags_go_down_a_chain(i8 %x, i8 %y, i8 %n) {
  %a = and i8 %x, 15
  %b = xor i8 %a, %y
  %m = mul nuw nsw i8 %b, %y
  %s = shl nuw i8 %m, %n
  %r = and i8 %s, 3
  ret i8 %r
}

; CHECK-LABEL: @flags_beside_an_edit_stay(
; CHECK-NEXT: %a = add nuw nsw i8 %y, 1
; CHECK-NEXT: %s = add i8 %a, %x
; CHECK-NEXT: %r = and i8 %s, 15
; CHECK-NEXT: ret i8 %r
define i8 @flags_beside_an_edit_stay(i8 %x, i8 %y) {
  %a = add nuw nsw i8 %y, 1
  %b = or i8 %x, 64
  %s = add nsw i8 %a, %b
  %r = and i8 %s, 15
  ret i8 %r
}

; CHECK-LABEL: @flags_after_an_exact_edit_stay(
; CHECK-NEXT: %z = zext i4 %x to i8
; CHECK-NEXT: %s = add nuw nsw i8 %z, %y
; CHECK-NEXT: %r = and i8 %s, 3
; CHECK-NEXT: ret i8 %r
define i8 @flags_after_an_exact_edit_stay(i4 %x, i8 %y) {
  %z = zext i4 %x to i8
  %a = and i8 %z, 15
  %s = add nuw nsw i8 %a, %y
  %r = and i8 %s, 3
  ret i8 %r
}

; CHECK-LABEL: @flag_that_still_holds_stays(
; CHECK-NEXT: %z = zext i4 %x to i8
; CHECK-NEXT: %s = add nuw nsw i8 %z, 1
; CHECK-NEXT: %r = and i8 %s, 7
; CHECK-NEXT: ret i8 %r
define i8 @flag_that_still_holds_stays(i4 %x) {
  %z = zext i4 %x to i8
  %a = or i8 %z, 32
  %s = add nuw nsw i8 %a, 1
  %r = and i8 %s, 7
  ret i8 %r
}

; CHECK-LABEL: @exact_division_goes(
; CHECK-NEXT: %r = udiv i8 %x, 12
; CHECK-NEXT: ret i8 %r
define i8 @exact_division_goes(i8 %x) {
  %a = and i8 %x, -4
  %r = udiv exact i8 %a, 12
  ret i8 %r
}

; CHECK-LABEL: @exact_shift_goes(
; CHECK-NEXT: %r = lshr i8 %x, 2
; CHECK-NEXT: ret i8 %r
define i8 @exact_shift_goes(i8 %x) {
  %a = and i8 %x, -4
  %r = lshr exact i8 %a, 2
  ret i8 %r
}

; CHECK-LABEL: @exact_shift_stays_if_low_bits_are_untouched(
; CHECK-NEXT: %s = lshr exact i8 %x, 2
; CHECK-NEXT: %r = and i8 %s, 3
; CHECK-NEXT: ret i8 %r
define i8 @exact_shift_stays_if_low_bits_are_untouched(i8 %x) {
  %a = or i8 %x, -128
  %s = lshr exact i8 %a, 2
  %r = and i8 %s, 3
  ret i8 %r
}

; CHECK-LABEL: @samesign_keeps_its_signs(
; CHECK-NEXT: %r = icmp samesign ult i8 %x, 16
; CHECK-NEXT: ret i1 %r
define i1 @samesign_keeps_its_signs(i8 %x) {
  %a = or i8 %x, 3
  %r = icmp samesign ult i8 %a, 16
  ret i1 %r
}

; CHECK-LABEL: @flags_stay_if_only_unread_lanes_change(
; CHECK-NEXT: %a = add nsw <2 x i8> %x, <i8 1, i8 poison>
; CHECK-NEXT: %r = extractelement <2 x i8> %a, i32 0
; CHECK-NEXT: ret i8 %r
define i8 @flags_stay_if_only_unread_lanes_change(<2 x i8> %x, i8 %y) {
  %i = insertelement <2 x i8> %x, i8 %y, i32 1
  %a = add nsw <2 x i8> %i, <i8 1, i8 2>
  %r = extractelement <2 x i8> %a, i32 0
  ret i8 %r
}

; CHECK-LABEL: @range_goes(
; CHECK-NEXT: %f = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 1)
; CHECK-NEXT: %r = and i8 %f, 3
; CHECK-NEXT: ret i8 %r
define i8 @range_goes(i8 %x, i8 %y) {
  %a = and i8 %x, 7
  %f = call range(i8 0, 16) i8 @llvm.fshl.i8(i8 %a, i8 %y, i8 1)
  %r = and i8 %f, 3
  ret i8 %r
}

; CHECK-LABEL: @range_metadata_goes(
; CHECK-NEXT: %m = call i8 @llvm.umin.i8(i8 %x, i8 100)
; CHECK-NEXT: %r = and i8 %m, 126
; CHECK-NEXT: ret i8 %r
define i8 @range_metadata_goes(i8 %x) {
  %o = or i8 %x, 1
  %m = call i8 @llvm.umin.i8(i8 %o, i8 100), !range !0
  %r = and i8 %m, -2
  ret i8 %r
}

; CHECK-LABEL: @argument_range_goes(
; CHECK-NEXT: %f = call i8 @llvm.fshl.i8(i8 %x, i8 noundef %y, i8 1)
; CHECK-NEXT: %r = and i8 %f, 3
; CHECK-NEXT: ret i8 %r
define i8 @argument_range_goes(i8 %x, i8 %y) {
  %a = and i8 %x, 7
  %f = call i8 @llvm.fshl.i8(i8 range(i8 0, 8) %a, i8 noundef %y, i8 1)
  %r = and i8 %f, 3
  ret i8 %r
}

; CHECK-LABEL: @noundef_goes(
; CHECK-NEXT: %r = call noundef <4 x float> @llvm.x86.sse.min.ss(<4 x float> noundef %a, <4 x float> <float 1.0, float poison, float poison, float poison>)
; CHECK-NEXT: ret <4 x float> %r
define <4 x float> @noundef_goes(<4 x float> %a) {
  %r = call noundef <4 x float> @llvm.x86.sse.min.ss(<4 x float> noundef %a, <4 x float> noundef <float 1.0, float 2.0, float 3.0, float 4.0>)
  ret <4 x float> %r
}

; CHECK-LABEL: @noundef_result_goes(
; CHECK-NEXT: %s = call <2 x float> @llvm.fabs.v2f32(<2 x float> %a)
; CHECK-NEXT: %r = extractelement <2 x float> %s, i32 0
; CHECK-NEXT: ret float %r
define float @noundef_result_goes(<2 x float> %a, float %x) {
  %i = insertelement <2 x float> %a, float %x, i32 1
  %s = call noundef <2 x float> @llvm.fabs.v2f32(<2 x float> %i)
  %r = extractelement <2 x float> %s, i32 0
  ret float %r
}

; CHECK-LABEL: @no_bits_is_not_poison(
; CHECK-NEXT: %m = and i8 %n, 1
; CHECK-NEXT: %k = or disjoint i8 %m, 4
; CHECK-NEXT: %f = call i8 @llvm.fshl.i8(i8 0, i8 %y, i8 %k)
; CHECK-NEXT: %r = and i8 %f, 15
; CHECK-NEXT: ret i8 %r
define i8 @no_bits_is_not_poison(i8 %x, i8 %y, i8 %n) {
  %a = mul i8 %x, %x
  %m = and i8 %n, 1
  %k = or i8 %m, 4
  %f = call i8 @llvm.fshl.i8(i8 %a, i8 %y, i8 %k)
  %r = and i8 %f, 15
  ret i8 %r
}

; CHECK-LABEL: @range_is_known(
; CHECK-NEXT: %l = load i8, ptr %p, !range !1
; CHECK-NEXT: ret i8 %l
define i8 @range_is_known(ptr %p) {
  %l = load i8, ptr %p, !range !1
  %r = and i8 %l, 3
  ret i8 %r
}

; CHECK-LABEL: @nothing_is_known_of_frozen_poison(
; CHECK-NEXT: %l = load i8, ptr %p, !range !1
; CHECK-NEXT: %f = freeze i8 %l
; CHECK-NEXT: %r = and i8 %f, 3
; CHECK-NEXT: ret i8 %r
define i8 @nothing_is_known_of_frozen_poison(ptr %p) {
  %l = load i8, ptr %p, !range !1
  %f = freeze i8 %l
  %r = and i8 %f, 3
  ret i8 %r
}

; CHECK-LABEL: @facts_cross_a_freeze_of_the_defined(
; CHECK-NEXT: %a = and i8 %x, 3
; CHECK-NEXT: call void @use(i8 %a)
; CHECK-NEXT: %f = freeze i8 %a
; CHECK-NEXT: ret i8 %f
define i8 @facts_cross_a_freeze_of_the_defined(i8 noundef %x) {
  %a = and i8 %x, 3
  call void @use(i8 %a)
  %f = freeze i8 %a
  %r = and i8 %f, 3
  ret i8 %r
}

; CHECK-LABEL: @assume_keeps_its_condition(
; CHECK-NEXT: %a = and i8 %x, 3
; CHECK-NEXT: %c = icmp eq i8 %a, 0
; CHECK-NEXT: call void @llvm.assume(i1 %c)
; CHECK-NEXT: %r = and i8 %x, -4
; CHECK-NEXT: ret i8 %r
define i8 @assume_keeps_its_condition(i8 %x) {
  %a = and i8 %x, 3
  %c = icmp eq i8 %a, 0
  call void @llvm.assume(i1 %c)
  %r = and i8 %x, -4
  ret i8 %r
}

; CHECK-LABEL: @contradiction_is_poison(
; CHECK-NEXT: ret i8 poison
define i8 @contradiction_is_poison(i8 %x) {
  %o = or i8 %x, 1
  %m = call range(i8 0, 4) i8 @llvm.bitreverse.i8(i8 %o)
  %r = add i8 %m, 1
  ret i8 %r
}

; CHECK-LABEL: @idiom_tells_nothing_of_undef(
; CHECK-NEXT: %c = icmp ult i8 %x, 15
; CHECK-NEXT: %s = select i1 %c, i8 %x, i8 15
; CHECK-NEXT: %r = and i8 %s, 15
; CHECK-NEXT: ret i8 %r
define i8 @idiom_tells_nothing_of_undef(i8 %x) {
  %c = icmp ult i8 %x, 15
  %s = select i1 %c, i8 %x, i8 15
  %r = and i8 %s, 15
  ret i8 %r
}

; CHECK-LABEL: @noundef_goes_if_a_range_may_fail_in_an_unread_lane(
; CHECK-NEXT: %f = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> range(i8 0, 16) %x,
define i8 @noundef_goes_if_a_range_may_fail_in_an_unread_lane(<2 x i8> %x, <2 x i8> %y) {
  %a = and <2 x i8> %x, <i8 -1, i8 15>
  %f = call noundef <2 x i8> @llvm.fshl.v2i8(<2 x i8> range(i8 0, 16) %a, <2 x i8> %y, <2 x i8> <i8 4, i8 4>)
  %r = extractelement <2 x i8> %f, i32 0
  ret i8 %r
}

; CHECK-LABEL: @range_of_a_declaration_demands_everything(
; CHECK-NEXT: %a = and i16 %x, 7
define i16 @range_of_a_declaration_demands_everything(i16 %x, i16 %y) {
  %a = and i16 %x, 7
  %f = call i16 @llvm.fshl.i16(i16 %a, i16 %y, i16 1)
  %r = and i16 %f, 3
  ret i16 %r
}

; CHECK-LABEL: @count_of_zero_is_poison(
; CHECK-NEXT: %c = call i8 @llvm.cttz.i8(i8 %x, i1 true)
; CHECK-NEXT: ret i8 %c
define i8 @count_of_zero_is_poison(i8 %x) {
  %c = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  %r = and i8 %c, 7
  ret i8 %r
}

declare range(i16 0, 16) i16 @llvm.fshl.i16(i16, i16, i16)
declare void @use(i8)
!0 = !{i8 1, i8 101}
!1 = !{i8 0, i8 4}
