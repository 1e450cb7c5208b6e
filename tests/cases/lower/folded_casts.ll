; A cast that folds to a value from before says nothing about that value's other users.
; PASSES: lower

; CHECK-LABEL: @undef_lane_is_not_lent(
; CHECK-NOT: x i
; CHECK: ret
define i16 @undef_lane_is_not_lent(i32 noundef %x, ptr %p) {
  %w = lshr i32 %x, 16
  %t = trunc i32 %w to i16
  %v = insertelement <2 x i16> undef, i16 %t, i32 0
  %a = bitcast <2 x i16> %v to i32
  store i32 %a, ptr %p
  %b = bitcast i32 %w to <2 x i16>
  %hi = extractelement <2 x i16> %b, i32 1
  ret i16 %hi
}

; CHECK-LABEL: @lane_from_one_branch(
; CHECK-NOT: x i
; CHECK: ret
define i16 @lane_from_one_branch(i32 %x, i1 %c, ptr %p) {
entry:
  %w = lshr i32 %x, 16
  br i1 %c, label %then, label %join
then:
  %t = trunc i32 %w to i16
  %v = insertelement <2 x i16> zeroinitializer, i16 %t, i32 0
  %a = bitcast <2 x i16> %v to i32
  store i32 %a, ptr %p
  br label %join
join:
  %b = bitcast i32 %w to <2 x i16>
  %lo = extractelement <2 x i16> %b, i32 0
  ret i16 %lo
}

; CHECK-LABEL: @lane_cast_back_in_one_branch(
; CHECK-NOT: x i
; CHECK: ret
define float @lane_cast_back_in_one_branch(i32 %x, i1 %c, ptr %p) {
entry:
  br i1 %c, label %then, label %join
then:
  %i = insertelement <1 x i32> poison, i32 %x, i32 0
  %v = bitcast <1 x i32> %i to <1 x float>
  %a = bitcast <1 x float> %v to i32
  store i32 %a, ptr %p
  br label %join
join:
  %b = bitcast i32 %x to <1 x float>
  %e = extractelement <1 x float> %b, i32 0
  ret float %e
}
