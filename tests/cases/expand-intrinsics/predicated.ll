; PASSES: lower

; CHECK-LABEL: @off_lanes_divide_by_one(
; CHECK: [[DIVISOR:%.*]] = select i1 {{.*}}, i8 %b.i0, i8 1
; CHECK: sdiv i8 %a.i0, [[DIVISOR]]
define <2 x i8> @off_lanes_divide_by_one(<2 x i8> %a, <2 x i8> %b, <2 x i1> %mask, i32 %length) {
  %r = call <2 x i8> @llvm.vp.sdiv.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i1> %mask, i32 %length)
  ret <2 x i8> %r
}

; CHECK-LABEL: @known_length_needs_no_branch(
; CHECK-NOT: br
; CHECK-COUNT-3: store i32
; CHECK-NOT: store i32
; CHECK: ret void
define void @known_length_needs_no_branch(<4 x i32> %v, ptr %p) {
  call void @llvm.vp.store.v4i32.p0(<4 x i32> %v, ptr %p, <4 x i1> splat (i1 true), i32 3)
  ret void
}

; CHECK-LABEL: @run_time_length(
; CHECK-NOT: @llvm.{{vp|masked}}
; CHECK: ret i16
define i16 @run_time_length(ptr %p, <4 x i1> noundef %mask, i32 %length) {
  %v = call <4 x i16> @llvm.vp.load.v4i16.p0(ptr %p, <4 x i1> %mask, i32 %length)
  %r = call i16 @llvm.vp.reduce.smax.v4i16(i16 0, <4 x i16> %v, <4 x i1> %mask, i32 %length)
  ret i16 %r
}

; CHECK-LABEL: @merge(
; CHECK-NOT: @llvm.vp
; CHECK: ret <2 x i8>
define <2 x i8> @merge(<2 x i8> %a, <2 x i8> %b, <2 x i1> %mask, i32 %pivot) {
  %r = call <2 x i8> @llvm.vp.merge.v2i8(<2 x i1> %mask, <2 x i8> %a, <2 x i8> %b, i32 %pivot)
  ret <2 x i8> %r
}

; CHECK-LABEL: @a_poison_mask_lane_is_on_or_off(
; CHECK: freeze i1 %mask.i0
define i8 @a_poison_mask_lane_is_on_or_off(<2 x i8> %v, <2 x i1> %mask, i32 %length) {
  %r = call i8 @llvm.vp.reduce.xor.v2i8(i8 0, <2 x i8> %v, <2 x i1> %mask, i32 %length)
  ret i8 %r
}
