; Logic, selects and extrema under partial demand.
; PASSES: demanded

; CHECK-LABEL: @all_bits_known(
; CHECK-NEXT: ret i8 5
define i8 @all_bits_known(i8 %x) {
  %a = or i8 %x, 15
  %r = and i8 %a, 5
  ret i8 %r
}

; CHECK-LABEL: @and_without_effect(
; CHECK-NEXT: %a = lshr i8 %x, 4
; CHECK-NEXT: ret i8 %a
define i8 @and_without_effect(i8 %x) {
  %a = lshr i8 %x, 4
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @or_without_effect(
; CHECK-NEXT: %r = and i8 %x, 15
; CHECK-NEXT: ret i8 %r
define i8 @or_without_effect(i8 %x) {
  %a = or i8 %x, -16
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @xor_without_effect(
; CHECK-NEXT: %r = and i8 %x, 15
; CHECK-NEXT: ret i8 %r
define i8 @xor_without_effect(i8 %x, i8 %y) {
  %s = shl i8 %y, 4
  %a = xor i8 %x, %s
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @equal_operands(
; CHECK-NEXT: ret i8 %x
define i8 @equal_operands(i8 %x, i8 %y) {
  %a = and i8 %x, %x
  %b = sub i8 %y, %y
  %r = or i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @constant_shrinks(
; CHECK-NEXT: %a = or i8 %x, 3
; CHECK-NEXT: %r = and i8 %a, 15
; CHECK-NEXT: ret i8 %r
define i8 @constant_shrinks(i8 %x) {
  %a = or i8 %x, 51
  %r = and i8 %a, 15
  ret i8 %r
}

; CHECK-LABEL: @xor_constant_widens_to_not(
; CHECK-NEXT: %a = xor i8 %x, -1
; CHECK-NEXT: %r = and i8 %a, 7
; CHECK-NEXT: ret i8 %r
define i8 @xor_constant_widens_to_not(i8 %x) {
  %a = xor i8 %x, 15
  %r = and i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @xor_to_or(
; CHECK-NEXT: %a = and i8 %x, 15
; CHECK-NEXT: %b = shl i8 %y, 4
; CHECK-NEXT: %r = or disjoint i8 %a, %b
; CHECK-NEXT: ret i8 %r
define i8 @xor_to_or(i8 %x, i8 %y) {
  %a = and i8 %x, 15
  %b = shl i8 %y, 4
  %r = xor i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @xor_to_and(
; CHECK-NEXT: %a = or i8 %x, 3
; CHECK-NEXT: call void @use(i8 %a)
; CHECK-NEXT: %r = and i8 %a, -2
; CHECK-NEXT: ret i8 %r
define i8 @xor_to_and(i8 %x) {
  %a = or i8 %x, 3
  call void @use(i8 %a)
  %r = xor i8 %a, 1
  ret i8 %r
}

; CHECK-LABEL: @xor_of_mask(
; CHECK-NEXT: %a = or i8 %x, 1
; CHECK-NEXT: call void @use(i8 %a)
; CHECK-NEXT: %b = and i8 %x, 12
; CHECK-NEXT: %r = xor i8 %b, 4
; CHECK-NEXT: ret i8 %r
define i8 @xor_of_mask(i8 %x) {
  %a = or i8 %x, 1
  call void @use(i8 %a)
  %b = and i8 %a, 13
  %r = xor i8 %b, 5
  ret i8 %r
}

; CHECK-LABEL: @only_one_of_two_masks_goes(
; CHECK-NEXT: %b = and i8 %y, 15
; CHECK-NEXT: %r = and i8 %x, %b
; CHECK-NEXT: ret i8 %r
define i8 @only_one_of_two_masks_goes(i8 %x, i8 %y) {
  %a = and i8 %x, 15
  %b = and i8 %y, 15
  %r = and i8 %a, %b
  ret i8 %r
}

; CHECK-LABEL: @shared_value_is_bypassed(
; CHECK-NEXT: %a = or i8 %x, 64
; CHECK-NEXT: call void @use(i8 %a)
; CHECK-NEXT: %r = and i8 %x, 7
; CHECK-NEXT: ret i8 %r
define i8 @shared_value_is_bypassed(i8 %x) {
  %a = or i8 %x, 64
  call void @use(i8 %a)
  %r = and i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @shared_sum_is_bypassed(
; CHECK-NEXT: %a = add i8 %x, 64
; CHECK-NEXT: call void @use(i8 %a)
; CHECK-NEXT: %r = and i8 %x, 7
; CHECK-NEXT: ret i8 %r
define i8 @shared_sum_is_bypassed(i8 %x) {
  %a = add i8 %x, 64
  call void @use(i8 %a)
  %r = and i8 %a, 7
  ret i8 %r
}

; CHECK-LABEL: @shared_value_is_constant_for_one_user(
; CHECK-NEXT: %a = or i8 %x, 3
; CHECK-NEXT: call void @use(i8 %a)
; CHECK-NEXT: %m = mul i8 3, %y
; CHECK-NEXT: %r = and i8 %m, 3
; CHECK-NEXT: ret i8 %r
define i8 @shared_value_is_constant_for_one_user(i8 %x, i8 %y) {
  %a = or i8 %x, 3
  call void @use(i8 %a)
  %m = mul i8 %a, %y
  %r = and i8 %m, 3
  ret i8 %r
}

; CHECK-LABEL: @users_are_united(
; CHECK-NEXT: %a = or i8 %x, 18
; CHECK-NEXT: %b = and i8 %a, 6
; CHECK-NEXT: call void @use(i8 %b)
; CHECK-NEXT: %r = and i8 %a, 48
; CHECK-NEXT: ret i8 %r
define i8 @users_are_united(i8 %x) {
  %a = or i8 %x, 83
  %b = and i8 %a, 6
  call void @use(i8 %b)
  %r = and i8 %a, 48
  ret i8 %r
}

; CHECK-LABEL: @select_arms_shrink(
; CHECK-NEXT: %s = select i1 %c, i8 %x, i8 5
; CHECK-NEXT: %r = and i8 %s, 15
; CHECK-NEXT: ret i8 %r
define i8 @select_arms_shrink(i1 %c, i8 %x) {
  %a = or i8 %x, 16
  %s = select i1 %c, i8 %a, i8 53
  %r = and i8 %s, 15
  ret i8 %r
}

; CHECK-LABEL: @select_constant_matches_compare(
; CHECK-NEXT: %c = icmp ult i8 %x, 19
; CHECK-NEXT: %s = select i1 %c, i8 %y, i8 19
; CHECK-NEXT: %r = and i8 %s, 15
; CHECK-NEXT: ret i8 %r
define i8 @select_constant_matches_compare(i8 %x, i8 %y) {
  %c = icmp ult i8 %x, 19
  %s = select i1 %c, i8 %y, i8 35
  %r = and i8 %s, 15
  ret i8 %r
}

; CHECK-LABEL: @select_is_decided(
; CHECK-NEXT: ret i8 %y
define i8 @select_is_decided(i8 %x, i8 %y) {
  %a = and i8 %x, 7
  %c = icmp ult i8 %a, 8
  %r = select i1 %c, i8 %y, i8 %x
  ret i8 %r
}

; CHECK-LABEL: @select_of_equal_arms(
; CHECK-NEXT: ret i8 %x
define i8 @select_of_equal_arms(i1 %c, i8 %x) {
  %r = select i1 %c, i8 %x, i8 %x
  ret i8 %r
}

; CHECK-LABEL: @minimum_idiom_survives(
; CHECK-NEXT: %o = or i8 %x, 1
; CHECK-NEXT: call void @use(i8 %o)
; CHECK-NEXT: %c = icmp slt i8 %o, 48
; CHECK-NEXT: %s = select i1 %c, i8 %o, i8 48
; CHECK-NEXT: %r = and i8 %s, 14
; CHECK-NEXT: ret i8 %r
define i8 @minimum_idiom_survives(i8 %x) {
  %o = or i8 %x, 1
  call void @use(i8 %o)
  %c = icmp slt i8 %o, 48
  %s = select i1 %c, i8 %o, i8 48
  %r = and i8 %s, 14
  ret i8 %r
}

; CHECK-LABEL: @abs_idiom_survives(
; CHECK-NEXT: %o = or i8 %x, 64
; CHECK-NEXT: %c = icmp slt i8 %o, 0
; CHECK-NEXT: %n = sub i8 0, %o
; CHECK-NEXT: %s = select i1 %c, i8 %n, i8 %o
; CHECK-NEXT: %r = and i8 %s, 6
; CHECK-NEXT: ret i8 %r
define i8 @abs_idiom_survives(i8 %x) {
  %o = or i8 %x, 64
  %c = icmp slt i8 %o, 0
  %n = sub i8 0, %o
  %s = select i1 %c, i8 %n, i8 %o
  %r = and i8 %s, 6
  ret i8 %r
}

; CHECK-LABEL: @maximum_idiom_is_decided(
; CHECK-NEXT: %r = and i8 %x, -16
; CHECK-NEXT: ret i8 %r
define i8 @maximum_idiom_is_decided(i8 %x) {
  %c = icmp ugt i8 %x, 12
  %s = select i1 %c, i8 %x, i8 12
  %r = and i8 %s, -16
  ret i8 %r
}

; CHECK-LABEL: @maximum_is_decided(
; CHECK-NEXT: %r = and i8 %x, -16
; CHECK-NEXT: ret i8 %r
define i8 @maximum_is_decided(i8 %x) {
  %m = call i8 @llvm.umax.i8(i8 %x, i8 12)
  %r = and i8 %m, -16
  ret i8 %r
}

; CHECK-LABEL: @minimum_is_decided(
; CHECK-NEXT: %r = lshr i8 %x, 3
; CHECK-NEXT: ret i8 %r
define i8 @minimum_is_decided(i8 %x) {
  %m = call i8 @llvm.smin.i8(i8 %x, i8 120)
  %r = lshr i8 %m, 3
  ret i8 %r
}

; CHECK-LABEL: @compare_reads_high_bits(
; CHECK-NEXT: %r = icmp ugt i8 %x, 7
; CHECK-NEXT: ret i1 %r
define i1 @compare_reads_high_bits(i8 %x) {
  %a = or i8 %x, 3
  %r = icmp ugt i8 %a, 7
  ret i1 %r
}

; CHECK-LABEL: @compare_reads_the_sign(
; CHECK-NEXT: %r = icmp slt i8 %x, 0
; CHECK-NEXT: ret i1 %r
define i1 @compare_reads_the_sign(i8 %x) {
  %a = xor i8 %x, 77
  %r = icmp slt i8 %a, 0
  ret i1 %r
}

; CHECK-LABEL: @one_bit(
; CHECK-NEXT: ret i1 %y
define i1 @one_bit(i1 %x, i1 %y) {
  %a = or i1 %x, true
  %r = and i1 %a, %y
  ret i1 %r
}

; CHECK-LABEL: @wide(
; CHECK-NEXT: %r = lshr i128 %x, 64
; CHECK-NEXT: ret i128 %r
define i128 @wide(i128 %x) {
  %a = or i128 %x, 18446744073709551615
  %r = lshr i128 %a, 64
  ret i128 %r
}

declare void @use(i8)
declare range(i8 0, 2) i8 @shows_llvm_19()
