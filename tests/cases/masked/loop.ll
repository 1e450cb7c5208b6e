; PASSES: scalarize-masked-mem-intrin<strategy=loop>

; CHECK-LABEL: @expand(
; CHECK: %position = phi i32
; CHECK: lane.on:
; CHECK: getelementptr i8, ptr %p, i32 %position
; CHECK: icmp eq i32 %lane.next{{.*}}, 2
define <2 x i8> @expand(ptr %p, <2 x i1> %m, <2 x i8> %pass) {
  %r = call <2 x i8> @llvm.masked.expandload.v2i8(ptr %p, <2 x i1> %m, <2 x i8> %pass)
  ret <2 x i8> %r
}

; CHECK-LABEL: @gather_bits(
; CHECK: zext <2 x i1> %pass to <2 x i8>
; CHECK: load i1, ptr
define <2 x i1> @gather_bits(<2 x ptr> %p, <2 x i1> %m, <2 x i1> %pass) {
  %r = call <2 x i1> @llvm.masked.gather.v2i1.v2p0(<2 x ptr> %p, <2 x i1> %m, <2 x i1> %pass)
  ret <2 x i1> %r
}
