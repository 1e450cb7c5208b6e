; PASSES: expand-intrinsics
; LLVM: 14 22

; CHECK-LABEL: @ordered(
; CHECK: [[A:%.*]] = fadd float %start, %v.i0
; CHECK: [[B:%.*]] = fadd float [[A]], %v.i1
; CHECK: [[C:%.*]] = fadd float [[B]], %v.i2
; CHECK: ret float [[C]]
define float @ordered(float %start, <3 x float> %v) {
  %sum = call float @llvm.vector.reduce.fadd.v3f32(float %start, <3 x float> %v)
  ret float %sum
}

; CHECK-LABEL: @by_halves(
; CHECK: [[A:%.*]] = add i32 %v.i0, %v.i2
; CHECK: [[B:%.*]] = add i32 %v.i1, %v.i3
; CHECK: add i32 [[A]], [[B]]
define i32 @by_halves(<4 x i32> %v) {
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %v)
  ret i32 %sum
}

; Nothing here shows an LLVM that has llvm.umin.
; CHECK-LABEL: @least(
; CHECK: icmp ult i8
; CHECK: select
define i8 @least(<2 x i8> %v) {
  %least = call i8 @llvm.experimental.vector.reduce.umin.v2i8(<2 x i8> %v)
  ret i8 %least
}

; CHECK-LABEL: @of_booleans(
; CHECK: and i1
define i1 @of_booleans(<2 x i1> %v) {
  %all = call i1 @llvm.vector.reduce.smax.v2i1(<2 x i1> %v)
  ret i1 %all
}

; CHECK-LABEL: @greatest_number(
; CHECK: @llvm.maxnum.f32(float %v.i0, float %v.i1)
define float @greatest_number(<4 x float> %v) {
  %r = call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %v)
  ret float %r
}

declare float @llvm.vector.reduce.fmax.v4f32(<4 x float>)
declare float @llvm.vector.reduce.fadd.v3f32(float, <3 x float>)
declare i32 @llvm.vector.reduce.add.v4i32(<4 x i32>)
declare i8 @llvm.experimental.vector.reduce.umin.v2i8(<2 x i8>)
declare i1 @llvm.vector.reduce.smax.v2i1(<2 x i1>)
