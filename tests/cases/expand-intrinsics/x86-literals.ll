; Literal controls and counts leave only the moves and the arithmetic.
; PASSES: lower

; CHECK-LABEL: @permute(
; CHECK-NEXT: [[HIGH:%.*]] = extractelement <16 x i8> %v, i32 15
; CHECK-NEXT: store i8 [[HIGH]], ptr %p
; CHECK-NEXT: ret i8 0
define i8 @permute(<16 x i8> %v, ptr %p) {
  %r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %v, <16 x i8> <i8 31, i8 -1, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0>)
  %moved = extractelement <16 x i8> %r, i32 0
  %cleared = extractelement <16 x i8> %r, i32 1
  store i8 %moved, ptr %p
  ret i8 %cleared
}

; CHECK-LABEL: @count_past_the_width(
; CHECK-NEXT: [[LANE:%.*]] = extractelement <4 x i32> %v, i32 0
; CHECK-NEXT: [[SIGN:%.*]] = ashr i32 [[LANE]], 31
; CHECK-NEXT: ret i32 [[SIGN]]
define i32 @count_past_the_width(<4 x i32> %v) {
  %gone = call <4 x i32> @llvm.x86.sse2.psrli.d(<4 x i32> %v, i32 32)
  %signs = call <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32> %v, i32 256)
  %both = or <4 x i32> %gone, %signs
  %lane = extractelement <4 x i32> %both, i32 0
  ret i32 %lane
}

; CHECK-LABEL: @three_way_xor(
; CHECK-NOT: freeze
; CHECK: xor i32
; CHECK-NEXT: xor i32
; CHECK-NEXT: ret i32
define i32 @three_way_xor(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c) {
  %r = call <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32> %a, <4 x i32> %b, <4 x i32> %c, i32 150)
  %lane = extractelement <4 x i32> %r, i32 0
  ret i32 %lane
}

; CHECK-LABEL: @poison_lane_spoils_no_other(
; CHECK: icmp slt i64
; CHECK-NOT: poison
; CHECK: ret i32 %
define i32 @poison_lane_spoils_no_other(double %x) {
  %v = insertelement <2 x double> poison, double %x, i32 0
  %r = call i32 @llvm.x86.sse2.movmsk.pd(<2 x double> %v)
  ret i32 %r
}

declare <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8>, <16 x i8>)
declare <4 x i32> @llvm.x86.sse2.psrli.d(<4 x i32>, i32)
declare <4 x i32> @llvm.x86.sse2.psrai.d(<4 x i32>, i32)
declare <4 x i32> @llvm.x86.avx512.pternlog.d.128(<4 x i32>, <4 x i32>, <4 x i32>, i32)
declare i32 @llvm.x86.sse2.movmsk.pd(<2 x double>)
