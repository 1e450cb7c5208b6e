; PASSES: scalarize-masked-mem-intrin<strategy=branch>

target datalayout = "e-i64:64"

; Only enabled lanes need be inside an object, so no address is `inbounds`.
; CHECK-LABEL: @load(
; CHECK-NEXT: %m.fr = freeze <2 x i1> %m
; CHECK-NEXT: %mask = bitcast <2 x i1> %m.fr to i2
; CHECK-NEXT: and i2 %mask, 1
; CHECK: cond.load:
; CHECK-NEXT: load i32, ptr %p, align 4, !tbaa !0{{$}}
; CHECK: and i2 %mask, -2
; CHECK: getelementptr i32, ptr %p, i32 1
define <2 x i32> @load(ptr %p, <2 x i1> %m, <2 x i32> %pass) {
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %m, <2 x i32> %pass), !tbaa !0
  ret <2 x i32> %r
}

; CHECK-LABEL: @three_byte_lanes(
; CHECK: getelementptr i8, ptr %p, i32 3
; CHECK-NEXT: load i24, ptr %address, align 1
define <2 x i24> @three_byte_lanes(ptr %p, <2 x i1> %m) {
  %r = call <2 x i24> @llvm.masked.load.v2i24.p0(ptr align 8 %p, <2 x i1> %m, <2 x i24> zeroinitializer)
  ret <2 x i24> %r
}

; CHECK-LABEL: @pointer_lanes(
; CHECK: load ptr, ptr %address, align 8
define <2 x ptr> @pointer_lanes(ptr %p, <2 x i1> %m) {
  %r = call <2 x ptr> @llvm.masked.load.v2p0.p0(ptr align 16 %p, <2 x i1> %m, <2 x ptr> poison)
  ret <2 x ptr> %r
}

; CHECK-LABEL: @no_alignment(
; CHECK: store i32 %compressstore.data0, ptr %p, align 1
; CHECK: %cursor = phi ptr
define void @no_alignment(ptr %p, <2 x i1> %m, <2 x i32> %v) {
  call void @llvm.masked.compressstore.v2i32(<2 x i32> %v, ptr %p, <2 x i1> %m)
  ret void
}

; CHECK-LABEL: @histogram(
; CHECK: %bucket = load i32, ptr %address, align 4
; CHECK-NEXT: call i32 @llvm.umax.i32(i32 %bucket, i32 %x.fr)
define void @histogram(<2 x ptr> %p, <2 x i1> %m, i32 %x) {
  call void @llvm.experimental.vector.histogram.umax.v2p0.i32(<2 x ptr> %p, i32 %x, <2 x i1> %m)
  ret void
}

; CHECK-LABEL: @phis_follow_the_split(
; CHECK: loop:
; CHECK-NEXT: %i = phi i2 [ 0, %entry ], [ %next, %[[LAST:else.*]] ], [ %next, %[[LAST]] ]
; CHECK: [[LAST]]:
; CHECK: ], !llvm.loop !3
; CHECK: phi i2 [ %next, %[[LAST]] ]
define i2 @phis_follow_the_split(ptr %p, <2 x i1> %m) {
entry:
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %next, %loop ], [ %next, %loop ]
  call void @llvm.masked.store.v2i8.p0(<2 x i8> zeroinitializer, ptr %p, <2 x i1> %m)
  %next = add i2 %i, 1
  switch i2 %next, label %done [
    i2 1, label %loop
    i2 2, label %loop
  ], !llvm.loop !3
done:
  %r = phi i2 [ %next, %loop ]
  ret i2 %r
}

; CHECK-LABEL: @alloca_stays_static(
; CHECK-NEXT: %late = alloca i32
; CHECK: else.1:
; CHECK-NEXT: %dynamic = alloca i32, i8 %n
define void @alloca_stays_static(ptr %p, <2 x i1> %m, i8 %n) {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> zeroinitializer, ptr %p, <2 x i1> %m)
  %late = alloca i32
  %dynamic = alloca i32, i8 %n
  ret void
}
; UNDECIDED: @alloca_stays_static an alloca of run-time size is not modelled

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
!3 = distinct !{!3}
