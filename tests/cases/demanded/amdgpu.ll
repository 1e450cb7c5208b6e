; AMDGPU buffer loads and image samples return only the lanes that are read.
; PASSES: demanded
; LLVM: 14

; CHECK-LABEL: @offset_skips_leading_lanes(
; CHECK-NEXT: %l.offset = add i32 %at, 8
; CHECK-NEXT: %l.narrow = call float @llvm.amdgcn.raw.buffer.load.f32(<4 x i32> %b, i32 %l.offset, i32 0, i32 0)
; CHECK-NEXT: ret float %l.narrow
define float @offset_skips_leading_lanes(<4 x i32> %b, i32 %at) {
  %l = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %b, i32 %at, i32 0, i32 0)
  %r = extractelement <4 x float> %l, i32 2
  ret float %r
}

; CHECK-LABEL: @format_load_keeps_leading_lanes(
; CHECK-NEXT: %l.narrow = call <2 x float> @llvm.amdgcn.raw.buffer.load.format.v2f32(<4 x i32> %b, i32 %at, i32 0, i32 0)
; CHECK-NEXT: %r = extractelement <2 x float> %l.narrow, i32 1
; CHECK-NEXT: ret float %r
define float @format_load_keeps_leading_lanes(<4 x i32> %b, i32 %at) {
  %l = call <4 x float> @llvm.amdgcn.raw.buffer.load.format.v4f32(<4 x i32> %b, i32 %at, i32 0, i32 0)
  %r = extractelement <4 x float> %l, i32 1
  ret float %r
}

; CHECK-LABEL: @volatile_load_stays(
; CHECK-NEXT: %l = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %b, i32 %at, i32 0, i32 -2147483648)
; CHECK-NEXT: %r = extractelement <4 x float> %l, i32 0
; CHECK-NEXT: ret float %r
define float @volatile_load_stays(<4 x i32> %b, i32 %at) {
  %l = call <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32> %b, i32 %at, i32 0, i32 -2147483648)
  %r = extractelement <4 x float> %l, i32 0
  ret float %r
}

; CHECK-LABEL: @old_load_keeps_a_prefix(
; CHECK-NEXT: %l.narrow = call <2 x float> @llvm.amdgcn.buffer.load.v2f32(<4 x i32> %b, i32 0, i32 %at, i1 false, i1 false)
; CHECK-NEXT: %r = extractelement <2 x float> %l.narrow, i32 1
; CHECK-NEXT: ret float %r
define float @old_load_keeps_a_prefix(<4 x i32> %b, i32 %at) {
  %l = call <4 x float> @llvm.amdgcn.buffer.load.v4f32(<4 x i32> %b, i32 0, i32 %at, i1 false, i1 false)
  %r = extractelement <4 x float> %l, i32 1
  ret float %r
}

; CHECK-LABEL: @old_load_has_no_three_lanes(
; CHECK-NEXT: %l = call <4 x float> @llvm.amdgcn.buffer.load.v4f32(<4 x i32> %b, i32 0, i32 %at, i1 false, i1 false)
; CHECK-NEXT: %r = extractelement <4 x float> %l, i32 2
; CHECK-NEXT: ret float %r
define float @old_load_has_no_three_lanes(<4 x i32> %b, i32 %at) {
  %l = call <4 x float> @llvm.amdgcn.buffer.load.v4f32(<4 x i32> %b, i32 0, i32 %at, i1 false, i1 false)
  %r = extractelement <4 x float> %l, i32 2
  ret float %r
}

; CHECK-LABEL: @dmask_loses_unread_channels(
; CHECK-NEXT: %l.narrow = call float @llvm.amdgcn.image.sample.1d.f32.f32(i32 4, float %s, <8 x i32> %i, <4 x i32> %b, i1 false, i32 0, i32 0)
; CHECK-NEXT: ret float %l.narrow
define float @dmask_loses_unread_channels(float %s, <8 x i32> %i, <4 x i32> %b) {
  %l = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 14, float %s, <8 x i32> %i, <4 x i32> %b, i1 false, i32 0, i32 0)
  %r = extractelement <4 x float> %l, i32 1
  ret float %r
}

; CHECK-LABEL: @empty_dmask_stays(
; CHECK-NEXT: %l = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 0, float %s, <8 x i32> %i, <4 x i32> %b, i1 false, i32 0, i32 0)
; CHECK-NEXT: %r = extractelement <4 x float> %l, i32 0
; CHECK-NEXT: ret float %r
define float @empty_dmask_stays(float %s, <8 x i32> %i, <4 x i32> %b) {
  %l = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 0, float %s, <8 x i32> %i, <4 x i32> %b, i1 false, i32 0, i32 0)
  %r = extractelement <4 x float> %l, i32 0
  ret float %r
}

; CHECK-LABEL: @unwritten_lane_is_not_poison(
; CHECK-NEXT: ret float undef
define float @unwritten_lane_is_not_poison(float %s, <8 x i32> %i, <4 x i32> %b) {
  %l = call <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32 1, float %s, <8 x i32> %i, <4 x i32> %b, i1 false, i32 0, i32 0)
  %r = extractelement <4 x float> %l, i32 3
  ret float %r
}

; CHECK-LABEL: @old_sample_keeps_its_lowest_channels(
; CHECK-NEXT: %l.narrow = call <2 x float> @llvm.amdgcn.image.sample.c.o.v2f32.v4f32.v8i32(<4 x float> %s, <8 x i32> %i, <4 x i32> %b, i32 6, i1 false, i1 false, i1 false, i1 false, i1 false)
; CHECK-NEXT: %r = extractelement <2 x float> %l.narrow, i32 1
; CHECK-NEXT: ret float %r
define float @old_sample_keeps_its_lowest_channels(<4 x float> %s, <8 x i32> %i, <4 x i32> %b) {
  %l = call <4 x float> @llvm.amdgcn.image.sample.c.o.v4f32.v4f32.v8i32(<4 x float> %s, <8 x i32> %i, <4 x i32> %b, i32 14, i1 false, i1 false, i1 false, i1 false, i1 false)
  %r = extractelement <4 x float> %l, i32 1
  ret float %r
}

declare <4 x float> @llvm.amdgcn.raw.buffer.load.v4f32(<4 x i32>, i32, i32, i32 immarg)
declare <4 x float> @llvm.amdgcn.raw.buffer.load.format.v4f32(<4 x i32>, i32, i32, i32 immarg)
declare <4 x float> @llvm.amdgcn.buffer.load.v4f32(<4 x i32>, i32, i32, i1, i1)
declare <4 x float> @llvm.amdgcn.image.sample.1d.v4f32.f32(i32, float, <8 x i32>, <4 x i32>, i1, i32, i32)
declare <4 x float> @llvm.amdgcn.image.sample.c.o.v4f32.v4f32.v8i32(<4 x float>, <8 x i32>, <4 x i32>, i32, i1, i1, i1, i1, i1)
