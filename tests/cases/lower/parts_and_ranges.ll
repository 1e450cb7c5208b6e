; What is plain from the instruction that makes a lane is not computed again.
; PASSES: lower

; CHECK-LABEL: @shifted_lanes_already_fit(
; CHECK-NOT: llvm.smin
; CHECK-NOT: llvm.smax
; CHECK: ret void
define void @shifted_lanes_already_fit(ptr %p, ptr %q) {
  %v = load <4 x i32>, ptr %p
  %signed = ashr <4 x i32> %v, splat (i32 16)
  %unsigned = lshr <4 x i32> %v, splat (i32 17)
  %r = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> %signed, <4 x i32> %unsigned)
  store <8 x i16> %r, ptr %q
  ret void
}

; CHECK-LABEL: @one_bit_too_many(
; CHECK: llvm.smax
; CHECK: llvm.smin
; CHECK: ret void
define void @one_bit_too_many(ptr %p, ptr %q) {
  %v = load <4 x i32>, ptr %p
  %signed = ashr <4 x i32> %v, splat (i32 15)
  %unsigned = lshr <4 x i32> %v, splat (i32 16)
  %r = call <8 x i16> @llvm.x86.sse2.packssdw.128(<4 x i32> %signed, <4 x i32> %unsigned)
  store <8 x i16> %r, ptr %q
  ret void
}

; CHECK-LABEL: @signed_bytes_need_only_the_lower_bound(
; CHECK-NOT: llvm.smin
; CHECK: llvm.smax
; CHECK-NOT: llvm.smin
; CHECK: ret void
define void @signed_bytes_need_only_the_lower_bound(ptr %p, ptr %q) {
  %v = load <8 x i8>, ptr %p
  %signed = sext <8 x i8> %v to <8 x i16>
  %unsigned = zext <8 x i8> %v to <8 x i16>
  %r = call <16 x i8> @llvm.x86.sse2.packuswb.128(<8 x i16> %signed, <8 x i16> %unsigned)
  store <16 x i8> %r, ptr %q
  ret void
}

; CHECK-LABEL: @halves_swapped(
; CHECK-NOT: trunc
; CHECK: ret i64
define i64 @halves_swapped(i64 %x) {
  %halves = bitcast i64 %x to <2 x i32>
  %swapped = shufflevector <2 x i32> %halves, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %r = bitcast <2 x i32> %swapped to i64
  ret i64 %r
}

; CHECK-LABEL: @there_and_back(
; CHECK-NOT: bitcast
; CHECK: ret void
define void @there_and_back(ptr %p, ptr %q) {
  %v = load <2 x float>, ptr %p
  %bits = bitcast <2 x float> %v to <2 x i32>
  %swapped = shufflevector <2 x i32> %bits, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %r = bitcast <2 x i32> %swapped to <2 x float>
  store <2 x float> %r, ptr %q
  ret void
}
