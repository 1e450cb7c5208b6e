; PASSES: scalarizer

; CHECK-LABEL: @scalar_operand(
; CHECK: tail call nsz float @llvm.powi.f32.i32(float %x.i0, i32 [[N:%[a-z.0-9]+]])
; CHECK: tail call nsz float @llvm.powi.f32.i32(float %x.i1, i32 [[N]])
; CHECK: call float @llvm.ldexp.f32.i32(float %power.i1, i32 %e.i1)
define <2 x float> @scalar_operand(<2 x float> %x, i32 %n, <2 x i32> %e) {
  %power = tail call nsz <2 x float> @llvm.powi.v2f32.i32(<2 x float> %x, i32 %n)
  %r = call <2 x float> @llvm.ldexp.v2f32.v2i32(<2 x float> %power, <2 x i32> %e)
  ret <2 x float> %r
}

; CHECK-LABEL: @no_suffix(
; CHECK: call range(i8 0, 9) i8 @llvm.ctlz.i8(i8 noundef %x.i0, i1 false)
define <2 x i8> @no_suffix(<2 x i8> %x) {
  %r = call range(i8 0, 9) <2 x i8> @llvm.ctlz(<2 x i8> noundef %x, i1 false)
  ret <2 x i8> %r
}

; CHECK-LABEL: @one_member(
; CHECK-NOT: insert
; CHECK: call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %x.i2, i8 3)
; CHECK-NEXT: extractvalue { i8, i1 } %both.i2, 1
; CHECK-NEXT: ret i1
define i1 @one_member(<3 x i8> %x) {
  %both = call { <3 x i8>, <3 x i1> } @llvm.uadd.with.overflow.v3i8(<3 x i8> %x, <3 x i8> <i8 1, i8 2, i8 3>)
  %carry = extractvalue { <3 x i8>, <3 x i1> } %both, 1
  %r = extractelement <3 x i1> %carry, i32 2
  ret i1 %r
}

; CHECK-LABEL: @whole_struct(
; CHECK: call { i8, i1 } @llvm.ssub.with.overflow.i8
; CHECK: %both = insertvalue { <2 x i8>, <2 x i1> }
define { <2 x i8>, <2 x i1> } @whole_struct(<2 x i8> %x, <2 x i8> %y) {
  %both = call { <2 x i8>, <2 x i1> } @llvm.ssub.with.overflow.v2i8(<2 x i8> %x, <2 x i8> %y)
  ret { <2 x i8>, <2 x i1> } %both
}

; Each lane may raise an exception, so none is dropped.
; UNDECIDED: @constrained the floating-point environment is not modelled
; CHECK-LABEL: @constrained(
; CHECK: call float @llvm.experimental.constrained.sqrt.f32(float %x.i0, metadata !"round.upward"
; CHECK: call float @llvm.experimental.constrained.sqrt.f32(float %x.i1, metadata !"round.upward"
define void @constrained(<2 x float> %x) strictfp {
  %r = call <2 x float> @llvm.experimental.constrained.sqrt.v2f32(<2 x float> %x, metadata !"round.upward", metadata !"fpexcept.strict") strictfp
  ret void
}

; CHECK-LABEL: @across_lanes(
; CHECK-NEXT: call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %x)
define i8 @across_lanes(<2 x i8> %x) {
  %r = call i8 @llvm.vector.reduce.add.v2i8(<2 x i8> %x)
  ret i8 %r
}
