; PASSES: scalarize-masked-mem-intrin
; REMARK: share bytes
; REMARK: padded
; REMARK: scalable

; CHECK-LABEL: @all_on(
; CHECK-NEXT: %v = load <2 x i32>, ptr %p, align 8
; CHECK-NEXT: store <2 x i32> %v, ptr %q, align 1, !nontemporal !1{{$}}
define void @all_on(ptr %p, ptr %q) {
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> splat (i1 true), <2 x i32> poison)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %q, <2 x i1> splat (i1 true)), !prof !0, !nontemporal !1
  ret void
}

; CHECK-LABEL: @all_off(
; CHECK-NEXT: ret <2 x i32> %pass
define <2 x i32> @all_off(<2 x i32> %pass) {
  %r = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> poison, <2 x i1> zeroinitializer, <2 x i32> %pass)
  ret <2 x i32> %r
}

; CHECK-LABEL: @undefined_lanes_are_off(
; CHECK-NEXT: %r.i1 = load i16, ptr %p, align 1
; CHECK-NEXT: insertelement <4 x i16> %pass, i16 %r.i1, i32 1
; CHECK-NEXT: ret
define <4 x i16> @undefined_lanes_are_off(ptr %p, <4 x i16> %pass) {
  %r = call <4 x i16> @llvm.masked.expandload.v4i16(ptr %p, <4 x i1> <i1 undef, i1 true, i1 poison, i1 false>, <4 x i16> %pass)
  ret <4 x i16> %r
}

; CHECK-LABEL: @splat(
; CHECK: %c.fr = freeze i1 %c
; CHECK-NEXT: br i1 %c.fr, label %all.on, label %masked.done
; CHECK: load <4 x i16>, ptr %p, align 2
define <4 x i16> @splat(ptr %p, i1 %c, <4 x i16> %pass) {
  %one = insertelement <4 x i1> poison, i1 %c, i32 2
  %m = shufflevector <4 x i1> %one, <4 x i1> poison, <4 x i32> splat (i32 2)
  %r = call <4 x i16> @llvm.masked.load.v4i16.p0(ptr align 2 %p, <4 x i1> %m, <4 x i16> %pass)
  ret <4 x i16> %r
}

; CHECK-LABEL: @left_alone(
; CHECK-NEXT: @llvm.masked.store.v8i1
; CHECK-NEXT: @llvm.masked.compressstore.v8i24
; CHECK-NEXT: @llvm.masked.store.nxv2i8
define void @left_alone(ptr %p, <8 x i1> %m, <vscale x 2 x i1> %s) {
  call void @llvm.masked.store.v8i1.p0(<8 x i1> %m, ptr %p, <8 x i1> %m)
  call void @llvm.masked.compressstore.v8i24(<8 x i24> zeroinitializer, ptr %p, <8 x i1> %m)
  call void @llvm.masked.store.nxv2i8.p0(<vscale x 2 x i8> zeroinitializer, ptr %p, <vscale x 2 x i1> %s)
  ret void
}

; CHECK-LABEL: @own_pass_through(
; CHECK: never:
; CHECK-NEXT: ret <2 x i32> zeroinitializer
define <2 x i32> @own_pass_through(ptr %p) {
  ret <2 x i32> poison
never:
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, <2 x i1> zeroinitializer, <2 x i32> %r)
  ret <2 x i32> %r
}

!0 = !{!"branch_weights", i32 1}
!1 = !{i32 1}
