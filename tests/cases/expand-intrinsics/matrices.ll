; PASSES: expand-intrinsics

; CHECK-LABEL: @times_its_transpose(
; CHECK-NOT: call
; CHECK: mul i8 %m.i0.fr, %m.i0.fr{{.*}}
; CHECK: mul i8 %m.i2.fr, %m.i2.fr{{.*}}
define <4 x i8> @times_its_transpose(<6 x i8> %m) {
  %t = call <6 x i8> @llvm.matrix.transpose.v6i8(<6 x i8> %m, i32 2, i32 3)
  %r = call <4 x i8> @llvm.matrix.multiply.v4i8.v6i8.v6i8(<6 x i8> %m, <6 x i8> %t, i32 2, i32 3, i32 2)
  ret <4 x i8> %r
}
