; PASSES: split-aggregates
; LLVM: 16 22
; UNDECIDED: @copy a long copy
; UNDECIDED: @constant a long copy
target datalayout = "e-i64:64"

; Memory changes between the load and its uses.
; CHECK-LABEL: @copy(
; CHECK: %all.held = alloca [300 x i8]
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr %all.held, ptr %p, i64 300, i1 false)
; CHECK-NEXT: call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 300, i1 false)
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %all.held, i64 300, i1 false)
; CHECK: load i8
define i8 @copy(ptr %p, ptr %q) {
  %all = load [300 x i8], ptr %p
  store [300 x i8] zeroinitializer, ptr %p
  store [300 x i8] %all, ptr %q
  %one = extractvalue [300 x i8] %all, 299
  ret i8 %one
}

; CHECK-LABEL: @constant(
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @constant.const, i64 301, i1 false)
define void @constant(ptr %p) {
  store { i8, [300 x i8] } { i8 7, [300 x i8] zeroinitializer }, ptr %p
  ret void
}
