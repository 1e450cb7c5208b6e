; A masked access moves with its piece when all lanes that may be on are in it.
; PASSES: split-structs
; NO-UNDEF: @across_elements two uses of an undef lane meet in memory, and are not matched
; REMARK: %s stays whole: an access spans members that would part

%S = type { i32, float, [3 x i32], float }

; CHECK-LABEL: @lanes_that_are_off_do_not_count
; CHECK: @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr %p.split, i32 4,
; CHECK: @llvm.masked.load.v2i32.p0(ptr align 4 %p.split,
define <2 x i32> @lanes_that_are_off_do_not_count(<4 x i32> %x, <2 x i1> %on) {
  %s = alloca %S, align 8
  %p = getelementptr i8, ptr %s, i64 8
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr %p, i32 8, <4 x i1> <i1 true, i1 true, i1 true, i1 false>)
  %r = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> %on, <2 x i32> zeroinitializer)
  ret <2 x i32> %r
}

; CHECK-LABEL: @any_lane_may_be_on
; CHECK-NEXT: %s = alloca %S
define void @any_lane_may_be_on(<4 x i32> %x, <4 x i1> %on) {
  %s = alloca %S, align 8
  %p = getelementptr i8, ptr %s, i64 8
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %x, ptr %p, i32 8, <4 x i1> %on)
  ret void
}

; CHECK-LABEL: @across_elements
; CHECK: %to.split = getelementptr inbounds [12 x i8], ptr %all.f, <2 x i64> <i64 0, i64 1>
; CHECK: %from.split = getelementptr inbounds [4 x float], ptr %all.f, i32 0, <2 x i64> %i
define <2 x float> @across_elements(<2 x i64> noundef %n, <2 x float> %x, <2 x i1> %on) {
  %all = alloca [4 x { i32, float }], align 8
  store [4 x { i32, float }] zeroinitializer, ptr %all
  %to = getelementptr i8, ptr %all, <2 x i64> <i64 4, i64 28>
  call void @llvm.masked.scatter.v2f32.v2p0(<2 x float> %x, <2 x ptr> align 4 %to, <2 x i1> %on)
  %i = and <2 x i64> %n, splat (i64 3)
  %from = getelementptr { i32, float }, ptr %all, <2 x i64> %i, <2 x i32> splat (i32 1)
  %r = call <2 x float> @llvm.masked.gather.v2f32.v2p0(<2 x ptr> align 4 %from, <2 x i1> %on, <2 x float> %x)
  ret <2 x float> %r
}

declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, i32, <4 x i1>)
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, <2 x i1>, <2 x i32>)
declare void @llvm.masked.scatter.v2f32.v2p0(<2 x float>, <2 x ptr>, <2 x i1>)
declare <2 x float> @llvm.masked.gather.v2f32.v2p0(<2 x ptr>, <2 x i1>, <2 x float>)
