; PASSES: split-integers
; LLVM: 7 14
target datalayout = "e-i64:64"

; Before LLVM 10, with typed pointers. The signature stays, and the limbs are cut and joined at it.
; CHECK-LABEL: define i96 @wide(i96 %x, i24* %p)
; CHECK: lshr i96 %x, 64
; CHECK: load i16, i16*
; CHECK: load i8, i8*
; CHECK: xor i64
; CHECK: or i96
; CHECK-NEXT: ret i96
define i96 @wide(i96 %x, i24* %p) {
  %small = load i24, i24* %p, align 1
  %far = zext i24 %small to i96
  %high = shl i96 %far, 60
  %r = xor i96 %x, %high
  ret i96 %r
}

; CHECK-LABEL: @index(
; CHECK: extractelement <4 x i8> %v, i8
define i8 @index(<4 x i8> %v, i32 %n) {
  %at = trunc i32 %n to i2
  %r = extractelement <4 x i8> %v, i2 %at
  ret i8 %r
}
