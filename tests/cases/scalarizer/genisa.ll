; PASSES: igc-scalarize

; CHECK-LABEL: @from_motion_search(
; CHECK: %v = phi <2 x i32>
define void @from_motion_search(<2 x i32> %start, i32 %i, i1 %again) {
entry:
  br label %loop
loop:
  %v = phi <2 x i32> [ %start, %entry ], [ %next, %loop ]
  %next = call <2 x i32> @llvm.genx.GenISA.vmeSendIME2.v2i32(<2 x i32> %v)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @into_block_write(
; CHECK: %v = phi <2 x i32>
; CHECK: add i32
define void @into_block_write(<2 x i32> %start, i32 %i, i1 %again) {
entry:
  br label %loop
loop:
  %v = phi <2 x i32> [ %start, %entry ], [ %next, %loop ]
  call void @llvm.genx.GenISA.simdBlockWrite.v2i32(<2 x i32> %v)
  %next = add <2 x i32> %v, %start
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @into_other_call(
; CHECK: %v.i0 = phi i32
define void @into_other_call(<2 x i32> %start, i32 %i, i1 %again) {
entry:
  br label %loop
loop:
  %v = phi <2 x i32> [ %start, %entry ], [ %next, %loop ]
  %next = call <2 x i32> @llvm.genx.GenISA.WaveAll.v2i32(<2 x i32> %v)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @rounding_mode(
; CHECK: call half @llvm.genx.GenISA.ftof.rtz.f16.f32(float %x.i1)
; CHECK: declare half @llvm.genx.GenISA.ftof.rtz.f16.f32(float) nounwind readnone
; UNDECIDED: @rounding_mode a vendor's intrinsic is not modelled
define <2 x half> @rounding_mode(<2 x float> %x) {
  %r = call <2 x half> @llvm.genx.GenISA.ftof.rtz.v2f16.v2f32(<2 x float> %x)
  ret <2 x half> %r
}

declare <2 x i32> @llvm.genx.GenISA.vmeSendIME2.v2i32(<2 x i32>)
declare void @llvm.genx.GenISA.simdBlockWrite.v2i32(<2 x i32>)
declare <2 x i32> @llvm.genx.GenISA.WaveAll.v2i32(<2 x i32>)
declare <2 x half> @llvm.genx.GenISA.ftof.rtz.v2f16.v2f32(<2 x float>) nounwind readnone
