; PASSES: scalarize-masked-mem-intrin

target triple = "aarch64_be-unknown-linux-gnu"

; Lane 0 is the high bit.
; CHECK-LABEL: @store(
; CHECK: %bit0 = and i4 %mask, -8
; CHECK: %bit3 = and i4 %mask, 1
define void @store(ptr %p, <4 x i1> %m, <4 x i8> %v) {
  call void @llvm.masked.store.v4i8.p0(<4 x i8> %v, ptr %p, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @expand(
; CHECK-NOT: call
; CHECK: ret
define <3 x i16> @expand(ptr %p, <3 x i1> %m, <3 x i16> %v) {
  %r = call <3 x i16> @llvm.masked.expandload.v3i16(ptr %p, <3 x i1> %m, <3 x i16> %v)
  ret <3 x i16> %r
}
