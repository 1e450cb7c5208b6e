; Shifts, pairs of them, funnel shifts and byte swaps under partial demand.
; PASSES: demanded

; CHECK-LABEL: @left_moves_demand(
; CHECK-NEXT: %r = shl i8 %x, 3
; CHECK-NEXT: ret i8 %r
define i8 @left_moves_demand(i8 %x) {
  %o = or i8 %x, -32
  %r = shl i8 %o, 3
  ret i8 %r
}

; CHECK-LABEL: @right_moves_demand(
; CHECK-NEXT: %r = lshr i8 %x, 3
; CHECK-NEXT: ret i8 %r
define i8 @right_moves_demand(i8 %x) {
  %o = or i8 %x, 7
  %r = lshr i8 %o, 3
  ret i8 %r
}

; CHECK-LABEL: @variable_left_reads_low_bits(
; CHECK-NEXT: %s = shl i8 %x, %n
; CHECK-NEXT: %r = and i8 %s, 15
; CHECK-NEXT: ret i8 %r
define i8 @variable_left_reads_low_bits(i8 %x, i8 %n) {
  %o = or i8 %x, 16
  %s = shl i8 %o, %n
  %r = and i8 %s, 15
  ret i8 %r
}

; CHECK-LABEL: @only_the_sign(
; CHECK-NEXT: %r = and i8 %x, -128
; CHECK-NEXT: ret i8 %r
define i8 @only_the_sign(i8 %x, i8 %n) {
  %s = ashr i8 %x, %n
  %r = and i8 %s, -128
  ret i8 %r
}

; CHECK-LABEL: @only_the_lowest_bit(
; CHECK-NEXT: %s = lshr i8 %x, %n
; CHECK-NEXT: %r = and i8 %s, 1
; CHECK-NEXT: ret i8 %r
define i8 @only_the_lowest_bit(i8 %x, i8 %n) {
  %s = ashr i8 %x, %n
  %r = and i8 %s, 1
  ret i8 %r
}

; CHECK-LABEL: @ashr_to_lshr(
; CHECK-NEXT: %s = lshr exact i8 %x, 2
; CHECK-NEXT: %r = and i8 %s, 15
; CHECK-NEXT: ret i8 %r
define i8 @ashr_to_lshr(i8 %x) {
  %s = ashr exact i8 %x, 2
  %r = and i8 %s, 15
  ret i8 %r
}

; CHECK-LABEL: @shift_of_sign_bits(
; CHECK-NEXT: %e = sext i4 %x to i8
; CHECK-NEXT: %r = and i8 %e, -32
; CHECK-NEXT: ret i8 %r
define i8 @shift_of_sign_bits(i4 %x) {
  %e = sext i4 %x to i8
  %s = shl i8 %e, 2
  %r = and i8 %s, -32
  ret i8 %r
}

; CHECK-LABEL: @shift_and_back(
; CHECK-NEXT: %r = and i8 %x, 48
; CHECK-NEXT: ret i8 %r
define i8 @shift_and_back(i8 %x) {
  %a = lshr i8 %x, 2
  %b = shl i8 %a, 2
  %r = and i8 %b, 48
  ret i8 %r
}

; CHECK-LABEL: @shared_sign_extension_is_bypassed(
; CHECK-NEXT: %a = shl i8 %x, 4
; CHECK-NEXT: %b = ashr i8 %a, 4
; CHECK-NEXT: call void @use(i8 %b)
; CHECK-NEXT: %r = and i8 %x, 7
; CHECK-NEXT: ret i8 %r
define i8 @shared_sign_extension_is_bypassed(i8 %x) {
  %a = shl i8 %x, 4
  %b = ashr i8 %a, 4
  call void @use(i8 %b)
  %r = and i8 %b, 7
  ret i8 %r
}

; CHECK-LABEL: @pair_goes_left(
; CHECK-NEXT: %b = shl nuw i8 %x, 2
; CHECK-NEXT: %r = and i8 %b, 48
; CHECK-NEXT: ret i8 %r
define i8 @pair_goes_left(i8 %x) {
  %a = lshr i8 %x, 1
  %b = shl nuw i8 %a, 3
  %r = and i8 %b, 48
  ret i8 %r
}

; CHECK-LABEL: @pair_goes_right(
; CHECK-NEXT: %r = ashr exact i8 %x, 2
; CHECK-NEXT: ret i8 %r
define i8 @pair_goes_right(i8 %x) {
  %a = ashr exact i8 %x, 3
  %r = shl i8 %a, 1
  ret i8 %r
}

; CHECK-LABEL: @shared_pair_stays(
; CHECK-NEXT: %a = lshr i8 %x, 1
; CHECK-NEXT: call void @use(i8 %a)
; CHECK-NEXT: %b = shl i8 %a, 3
; CHECK-NEXT: %r = and i8 %b, 48
; CHECK-NEXT: ret i8 %r
define i8 @shared_pair_stays(i8 %x) {
  %a = lshr i8 %x, 1
  call void @use(i8 %a)
  %b = shl i8 %a, 3
  %r = and i8 %b, 48
  ret i8 %r
}

; CHECK-LABEL: @constant_moves_left(
; CHECK-NEXT: %b = lshr i8 52, %n
; CHECK-NEXT: %r = and i8 %b, 24
; CHECK-NEXT: ret i8 %r
define i8 @constant_moves_left(i8 %n) {
  %a = lshr i8 13, %n
  %b = shl i8 %a, 2
  %r = and i8 %b, 24
  ret i8 %r
}

; CHECK-LABEL: @constant_moves_right(
; CHECK-NEXT: %b = shl i8 5, %n
; CHECK-NEXT: %r = and i8 %b, 15
; CHECK-NEXT: ret i8 %r
define i8 @constant_moves_right(i8 %n) {
  %a = shl i8 20, %n
  %b = lshr i8 %a, 2
  %r = and i8 %b, 15
  ret i8 %r
}

; CHECK-LABEL: @narrowed_shift(
; CHECK-NEXT: %s.narrow = trunc i32 %x to i8
; CHECK-NEXT: %t = lshr i8 %s.narrow, 2
; CHECK-NEXT: %r = and i8 %t, 14
; CHECK-NEXT: ret i8 %r
define i8 @narrowed_shift(i32 %x) {
  %s = lshr i32 %x, 2
  %t = trunc i32 %s to i8
  %r = and i8 %t, 14
  ret i8 %r
}

; CHECK-LABEL: @high_byte_of_swap(
; CHECK-NEXT: %s = shl i32 %x, 8
; CHECK-NEXT: %r = and i32 %s, 983040
; CHECK-NEXT: ret i32 %r
define i32 @high_byte_of_swap(i32 %x) {
  %s = call i32 @llvm.bswap.i32(i32 %x)
  %r = and i32 %s, 983040
  ret i32 %r
}

; CHECK-LABEL: @low_byte_of_swap(
; CHECK-NEXT: %s = lshr i32 %x, 24
; CHECK-NEXT: ret i32 %s
define i32 @low_byte_of_swap(i32 %x) {
  %s = call i32 @llvm.bswap.i32(i32 %x)
  %r = and i32 %s, 255
  ret i32 %r
}

; CHECK-LABEL: @funnel_by_nothing(
; CHECK-NEXT: ret i8 %y
define i8 @funnel_by_nothing(i8 %x, i8 %y) {
  %r = call i8 @llvm.fshr.i8(i8 %x, i8 %y, i8 16)
  ret i8 %r
}

; CHECK-LABEL: @funnel_to_shift(
; CHECK-NEXT: %f = lshr i8 %y, 4
; CHECK-NEXT: %r = and i8 %f, 7
; CHECK-NEXT: ret i8 %r
define i8 @funnel_to_shift(i8 %x, i8 %y) {
  %f = call i8 @llvm.fshl.i8(i8 %x, i8 %y, i8 4)
  %r = and i8 %f, 7
  ret i8 %r
}

; CHECK-LABEL: @rotate_stays(
; CHECK-NEXT: %f = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 4)
; CHECK-NEXT: %r = and i8 %f, 7
; CHECK-NEXT: ret i8 %r
define i8 @rotate_stays(i8 %x) {
  %f = call i8 @llvm.fshl.i8(i8 %x, i8 %x, i8 4)
  %r = and i8 %f, 7
  ret i8 %r
}

; CHECK-LABEL: @too_large_an_amount(
; CHECK-NEXT: ret i8 poison
define i8 @too_large_an_amount(i8 %x) {
  %r = shl i8 %x, 8
  ret i8 %r
}

; CHECK-LABEL: @splat_with_a_poison_lane(
; CHECK-NEXT: %s = ashr <2 x i8> %x, <i8 4, i8 poison>
; CHECK-NEXT: %r = and <2 x i8> %s, <i8 15, i8 poison>
; CHECK-NEXT: ret <2 x i8> %r
define <2 x i8> @splat_with_a_poison_lane(<2 x i8> %x) {
  %s = ashr <2 x i8> %x, <i8 4, i8 poison>
  %r = and <2 x i8> %s, <i8 15, i8 poison>
  ret <2 x i8> %r
}

declare void @use(i8)
