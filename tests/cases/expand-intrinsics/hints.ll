; PASSES: lower
; UNDECIDED: @kept_alive the prover has no meaning for llvm.fake.use
; UNDECIDED: @known the optimiser decides what llvm.is.constant gives

; CHECK-LABEL: @kept_alive(
; CHECK: call void (...) @llvm.fake.use(i32 %v.i0)
; CHECK: call void (...) @llvm.fake.use(i32 %v.i1)
define void @kept_alive(ptr %p) {
  %v = load <2 x i32>, ptr %p
  call void (...) @llvm.fake.use(<2 x i32> %v)
  ret void
}

; CHECK-LABEL: @known(
; CHECK: [[A:%.*]] = call i1 @llvm.is.constant.i32(i32 %v.i0)
; CHECK: [[B:%.*]] = call i1 @llvm.is.constant.i32(i32 %v.i1)
; CHECK: and i1 [[A]], [[B]]
define i1 @known(ptr %p) {
  %v = load <2 x i32>, ptr %p
  %r = call i1 @llvm.is.constant.v2i32(<2 x i32> %v)
  ret i1 %r
}

declare void @llvm.fake.use(...)
declare i1 @llvm.is.constant.v2i32(<2 x i32>)
