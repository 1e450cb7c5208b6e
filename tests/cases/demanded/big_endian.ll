; On a big-endian target, lane 0 is the high part of a word.
; PASSES: demanded
target datalayout = "E"

; CHECK-LABEL: @lane_zero_is_the_high_part(
; CHECK-NEXT: %b = insertelement <2 x i8> zeroinitializer, i8 %y, i32 1
; CHECK-NEXT: %w = bitcast <2 x i8> %b to i16
; CHECK-NEXT: ret i16 %w
define i16 @lane_zero_is_the_high_part(i8 %x, i8 %y) {
  %a = insertelement <2 x i8> poison, i8 %x, i32 0
  %b = insertelement <2 x i8> %a, i8 %y, i32 1
  %w = bitcast <2 x i8> %b to i16
  %r = and i16 %w, 255
  ret i16 %r
}

; CHECK-LABEL: @known_bits_follow(
; CHECK-NEXT: ret i8 0
define i8 @known_bits_follow(i8 %x) {
  %z = zext i8 %x to i16
  %v = bitcast i16 %z to <2 x i8>
  %r = extractelement <2 x i8> %v, i32 0
  ret i8 %r
}

declare range(i8 0, 2) i8 @shows_llvm_19()
