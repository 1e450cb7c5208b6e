; Two indices fill half of the result, and the rest is zero.
; PASSES: expand-intrinsics<no-compute>
; NO-UNDEF: @half the base is read once for each lane
; LLVM: 14 22

; CHECK: inttoptr <2 x i64> {{.*}} to <2 x float*>
; CHECK: [[FOUND:%.*]] = call <2 x float> @llvm.masked.gather.v2f32.v2p0f32({{.*}}, i32 1,
; CHECK: shufflevector <2 x float> [[FOUND]], <2 x float> zeroinitializer, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
define <4 x float> @half(<4 x float> %old, i8* %base, <2 x i64> %indices, <4 x float> %mask) {
  %r = call <4 x float> @llvm.x86.avx2.gather.q.ps(<4 x float> %old, i8* %base, <2 x i64> %indices, <4 x float> %mask, i8 4)
  ret <4 x float> %r
}

declare <4 x float> @llvm.x86.avx2.gather.q.ps(<4 x float>, i8*, <2 x i64>, <4 x float>, i8)
