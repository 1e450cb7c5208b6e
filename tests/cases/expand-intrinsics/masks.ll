; PASSES: expand-intrinsics
; NO-UNDEF: @run_time_mask a lane is read at several places, of which only the solver knows that one counts

; CHECK-LABEL: @known_mask_only_moves_lanes(
; CHECK-NOT: select
; CHECK: %v.i3 = extractelement
; CHECK-NOT: select
; CHECK: ret i32
define i32 @known_mask_only_moves_lanes(<4 x i32> %v) {
  %r = call <4 x i32> @llvm.experimental.vector.compress.v4i32(<4 x i32> %v, <4 x i1> <i1 false, i1 true, i1 false, i1 true>, <4 x i32> poison)
  %second = extractelement <4 x i32> %r, i32 1
  ret i32 %second
}

; CHECK-LABEL: @run_time_mask(
; CHECK-NOT: call
; CHECK: ret <7 x i8>
define <7 x i8> @run_time_mask(<7 x i8> %v, <7 x i1> noundef %mask, <7 x i8> %rest) {
  %r = call <7 x i8> @llvm.experimental.vector.compress.v7i8(<7 x i8> %v, <7 x i1> %mask, <7 x i8> %rest)
  ret <7 x i8> %r
}

; CHECK-LABEL: @active_lanes_do_not_wrap(
; CHECK: @llvm.usub.sat.i8(i8 %end, i8 %base)
define <4 x i1> @active_lanes_do_not_wrap(i8 %base, i8 %count) {
  %end = or i8 %count, 1
  %r = call <4 x i1> @llvm.get.active.lane.mask.v4i1.i8(i8 %base, i8 %end)
  ret <4 x i1> %r
}

; CHECK-LABEL: @first_set(
; CHECK: select i1 %mask.i2, i32 2, i32 3
define i32 @first_set(<3 x i1> %mask) {
  %r = call i32 @llvm.experimental.cttz.elts.i32.v3i1(<3 x i1> %mask, i1 false)
  ret i32 %r
}

; CHECK-LABEL: @last_active(
; CHECK: select i1 %mask.i0, i8 %v.i0, i8 %rest
define i8 @last_active(<3 x i8> %v, <3 x i1> %mask, i8 %rest) {
  %r = call i8 @llvm.experimental.vector.extract.last.active.v3i8(<3 x i8> %v, <3 x i1> %mask, i8 %rest)
  ret i8 %r
}

; CHECK-LABEL: @match(
; CHECK-COUNT-6: icmp eq i8
define <2 x i1> @match(<2 x i8> %v, <3 x i8> %needles, <2 x i1> %mask) {
  %r = call <2 x i1> @llvm.experimental.vector.match.v2i8.v3i8(<2 x i8> %v, <3 x i8> %needles, <2 x i1> %mask)
  ret <2 x i1> %r
}

; CHECK-LABEL: @masked_remainder(
; CHECK: select i1 {{.*}}, i8 %b.i0, i8 1
define <2 x i8> @masked_remainder(<2 x i8> %a, <2 x i8> %b, <2 x i1> %mask) {
  %r = call <2 x i8> @llvm.masked.srem.v2i8(<2 x i8> %a, <2 x i8> %b, <2 x i1> %mask)
  ret <2 x i8> %r
}

declare <2 x i8> @llvm.masked.srem.v2i8(<2 x i8>, <2 x i8>, <2 x i1>)
