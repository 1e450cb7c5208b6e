; Sums, products, remainders, counts and casts under partial demand.
; PASSES: demanded

; CHECK-LABEL: @sum_loses_high_operand(
; CHECK-NEXT: %r = and i8 %x, 15
; CHECK-NEXT: ret i8 %r
define i8 @sum_loses_high_operand(i8 %x, i8 %y) {
  %s = shl i8 %y, 4
  %a = add i8 %s, %x
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @difference_keeps_its_left_operand(
; CHECK-NEXT: %a = sub i8 0, %x
; CHECK-NEXT: %r = and i8 %a, 15
; CHECK-NEXT: ret i8 %r
define i8 @difference_keeps_its_left_operand(i8 %x, i8 %y) {
  %s = shl i8 %y, 4
  %a = sub i8 %s, %x
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @addend_shrinks(
; CHECK-NEXT: %a = add i8 %x, 3
; CHECK-NEXT: %r = and i8 %a, 15
; CHECK-NEXT: ret i8 %r
define i8 @addend_shrinks(i8 %x) {
  %a = add i8 %x, 67
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @small_negative_addend_stays(
; CHECK-NEXT: %a = add nsw i32 %x, -3
; CHECK-NEXT: %r = and i32 %a, 65535
; CHECK-NEXT: ret i32 %r
define i32 @small_negative_addend_stays(i32 %x) {
  %a = add nsw i32 %x, -3
  %r = and i32 %a, 65535
  ret i32 %r
}

; CHECK-LABEL: @low_bits_carry_nothing(
; CHECK-NEXT: %a = add i8 %x, 20
; CHECK-NEXT: %r = lshr i8 %a, 2
; CHECK-NEXT: ret i8 %r
define i8 @low_bits_carry_nothing(i8 %x) {
  %o = or i8 %x, 3
  %a = add i8 %o, 20
  %r = lshr i8 %a, 2
  ret i8 %r
}

; CHECK-LABEL: @lowest_bit_of_negation(
; CHECK-NEXT: %r = and i8 %x, 1
; CHECK-NEXT: ret i8 %r
define i8 @lowest_bit_of_negation(i8 %x) {
  %a = sub i8 0, %x
  %r = and i8 %a, 1
  ret i8 %r
}

; CHECK-LABEL: @lowest_bit_of_abs(
; CHECK-NEXT: %r = and i8 %x, 1
; CHECK-NEXT: ret i8 %r
define i8 @lowest_bit_of_abs(i8 %x) {
  %a = call i8 @llvm.abs.i8(i8 %x, i1 true)
  %r = and i8 %a, 1
  ret i8 %r
}

; CHECK-LABEL: @add_to_xor(
; CHECK-NEXT: %a = xor i8 %x, 8
; CHECK-NEXT: %r = and i8 %a, 15
; CHECK-NEXT: ret i8 %r
define i8 @add_to_xor(i8 %x) {
  %a = add i8 %x, 8
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @sub_to_not(
; CHECK-NEXT: %a = xor i8 %x, -1
; CHECK-NEXT: %r = and i8 %a, 7
; CHECK-NEXT: ret i8 %r
define i8 @sub_to_not(i8 %x) {
  %a = sub i8 15, %x
  %r = and i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @sum_of_signs(
; CHECK-NEXT: %s.any = or i1 %a, %b
; CHECK-NEXT: %s = sext i1 %s.any to i8
; CHECK-NEXT: %r = and i8 %s, 6
; CHECK-NEXT: ret i8 %r
define i8 @sum_of_signs(i1 %a, i1 %b) {
  %x = sext i1 %a to i8
  %y = sext i1 %b to i8
  %s = add i8 %x, %y
  %r = and i8 %s, 6
  ret i8 %r
}

; CHECK-LABEL: @sum_of_booleans(
; CHECK-NEXT: %b.not = xor i1 %b, true
; CHECK-NEXT: %s.negative = and i1 %b.not, %a
; CHECK-NEXT: %s = sext i1 %s.negative to i8
; CHECK-NEXT: %r = and i8 %s, 6
; CHECK-NEXT: ret i8 %r
define i8 @sum_of_booleans(i1 %a, i1 %b) {
  %x = sext i1 %a to i8
  %y = zext i1 %b to i8
  %s = add i8 %x, %y
  %r = and i8 %s, 6
  ret i8 %r
}

; CHECK-LABEL: @product_reads_low_bits(
; CHECK-NEXT: %m = mul i8 %x, %y
; CHECK-NEXT: %r = and i8 %m, 15
; CHECK-NEXT: ret i8 %r
define i8 @product_reads_low_bits(i8 %x, i8 %y) {
  %o = or i8 %x, 16
  %m = mul i8 %o, %y
  %r = and i8 %m, 15
  ret i8 %r
}

; CHECK-LABEL: @times_one(
; CHECK-NEXT: %r = and i8 %x, 15
; CHECK-NEXT: ret i8 %r
define i8 @times_one(i8 %x) {
  %m = mul i8 %x, 17
  %r = and i8 %m, 15
  ret i8 %r
}

; CHECK-LABEL: @mul_to_shift(
; CHECK-NEXT: %m = shl i8 %x, 2
; CHECK-NEXT: %r = and i8 %m, 4
; CHECK-NEXT: ret i8 %r
define i8 @mul_to_shift(i8 %x) {
  %m = mul i8 %x, 20
  %r = and i8 %m, 4
  ret i8 %r
}

; CHECK-LABEL: @low_bits_of_square(
; CHECK-NEXT: %m = and i8 %x, 1
; CHECK-NEXT: ret i8 %m
define i8 @low_bits_of_square(i8 %x) {
  %m = mul i8 %x, %x
  %r = and i8 %m, 3
  ret i8 %r
}

; CHECK-LABEL: @quotient_skips_low_bits(
; CHECK-NEXT: %r = udiv i8 %x, 12
; CHECK-NEXT: ret i8 %r
define i8 @quotient_skips_low_bits(i8 %x) {
  %o = or i8 %x, 3
  %r = udiv i8 %o, 12
  ret i8 %r
}

; CHECK-LABEL: @signed_remainder_goes(
; CHECK-NEXT: %r = and i8 %x, 7
; CHECK-NEXT: ret i8 %r
define i8 @signed_remainder_goes(i8 %x) {
  %m = srem i8 %x, -8
  %r = and i8 %m, 7
  ret i8 %r
}

; CHECK-LABEL: @signed_remainder_reads_low_bits_and_sign(
; CHECK-NEXT: %r = srem <2 x i8> %x, <i8 8, i8 8>
; CHECK-NEXT: ret <2 x i8> %r
define <2 x i8> @signed_remainder_reads_low_bits_and_sign(<2 x i8> %x) {
  %o = or <2 x i8> %x, <i8 48, i8 48>
  %r = srem <2 x i8> %o, <i8 8, i8 8>
  ret <2 x i8> %r
}

; CHECK-LABEL: @remainder_by_the_minimum(
; CHECK-NEXT: %r = and i8 %x, 127
; CHECK-NEXT: ret i8 %r
define i8 @remainder_by_the_minimum(i8 %x) {
  %m = srem i8 %x, -128
  %r = and i8 %m, 127
  ret i8 %r
}

; CHECK-LABEL: @remainder_of_positive_is_positive(
; CHECK-NEXT: %p = lshr i8 %x, 1
; CHECK-NEXT: %m = srem i8 %p, %y
; CHECK-NEXT: ret i8 %m
define i8 @remainder_of_positive_is_positive(i8 %x, i8 %y) {
  %p = lshr i8 %x, 1
  %m = srem i8 %p, %y
  %r = and i8 %m, 127
  ret i8 %r
}

; CHECK-LABEL: @remainder_is_below_divisor(
; CHECK-NEXT: %d = and i8 %y, 7
; CHECK-NEXT: %m = urem i8 %x, %d
; CHECK-NEXT: ret i8 %m
define i8 @remainder_is_below_divisor(i8 %x, i8 %y) {
  %d = and i8 %y, 7
  %m = urem i8 %x, %d
  %r = and i8 %m, 7
  ret i8 %r
}

; CHECK-LABEL: @parity_of_not(
; CHECK-NEXT: %p = call i8 @llvm.ctpop.i8(i8 %x)
; CHECK-NEXT: %r = and i8 %p, 1
; CHECK-NEXT: ret i8 %r
define i8 @parity_of_not(i8 %x) {
  %n = xor i8 %x, -1
  %p = call i8 @llvm.ctpop.i8(i8 %n)
  %r = and i8 %p, 1
  ret i8 %r
}

; CHECK-LABEL: @count_is_small(
; CHECK-NEXT: %p = call i8 @llvm.cttz.i8(i8 %x, i1 true)
; CHECK-NEXT: ret i8 %p
define i8 @count_is_small(i8 %x) {
  %p = call i8 @llvm.cttz.i8(i8 %x, i1 true)
  %r = and i8 %p, 7
  ret i8 %r
}

; CHECK-LABEL: @sext_to_zext(
; CHECK-NEXT: %e = zext i8 %x to i32
; CHECK-NEXT: %r = and i32 %e, 240
; CHECK-NEXT: ret i32 %r
define i32 @sext_to_zext(i8 %x) {
  %e = sext i8 %x to i32
  %r = and i32 %e, 240
  ret i32 %r
}

; CHECK-LABEL: @sext_of_positive(
; CHECK-NEXT: %p = lshr i8 %x, 1
; CHECK-NEXT: %r = zext i8 %p to i32
; CHECK-NEXT: ret i32 %r
define i32 @sext_of_positive(i8 %x) {
  %p = lshr i8 %x, 1
  %r = sext i8 %p to i32
  ret i32 %r
}

; CHECK-LABEL: @sext_reads_the_sign(
; CHECK-NEXT: %o = or i8 %x, 127
; CHECK-NEXT: call void @use(i8 %o)
; CHECK-NEXT: %e = sext i8 %x to i32
; CHECK-NEXT: %r = lshr i32 %e, 8
; CHECK-NEXT: ret i32 %r
define i32 @sext_reads_the_sign(i8 %x) {
  %o = or i8 %x, 127
  call void @use(i8 %o)
  %e = sext i8 %o to i32
  %r = lshr i32 %e, 8
  ret i32 %r
}

; CHECK-LABEL: @cast_and_back(
; CHECK-NEXT: %r = and i32 %x, 15
; CHECK-NEXT: ret i32 %r
define i32 @cast_and_back(i32 %x) {
  %t = trunc i32 %x to i8
  %e = zext i8 %t to i32
  %r = and i32 %e, 15
  ret i32 %r
}

; CHECK-LABEL: @reduction_passes_bits(
; CHECK-NEXT: %s = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %x)
; CHECK-NEXT: %r = and i8 %s, 15
; CHECK-NEXT: ret i8 %r
define i8 @reduction_passes_bits(<2 x i8> %x) {
  %o = or <2 x i8> %x, <i8 16, i8 32>
  %s = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %o)
  %r = and i8 %s, 15
  ret i8 %r
}

; CHECK-LABEL: @mask_of_aligned_pointer(
; CHECK-NEXT: ret ptr %p
define ptr @mask_of_aligned_pointer(ptr align 16 %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
  ret ptr %r
}

; CHECK-LABEL: @pointer_mask_skips_aligned_bits(
; CHECK-NEXT: %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 %m)
; CHECK-NEXT: ret ptr %r
define ptr @pointer_mask_skips_aligned_bits(ptr align 4 %p, i64 %m) {
  %o = or i64 %m, 3
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 %o)
  ret ptr %r
}

; CHECK-LABEL: @pointer_is_never_a_constant(
; CHECK-NEXT: %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 0)
; CHECK-NEXT: ret ptr %r
define ptr @pointer_is_never_a_constant(ptr %p) {
  %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 0)
  ret ptr %r
}

; CHECK-LABEL: @address_is_aligned(
; CHECK-NEXT: ret i64 0
define i64 @address_is_aligned(ptr align 8 %p) {
  %a = ptrtoint ptr %p to i64
  %r = and i64 %a, 7
  ret i64 %r
}

declare void @use(i8)
