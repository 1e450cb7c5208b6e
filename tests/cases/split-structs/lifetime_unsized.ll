; In LLVM 22 a marker has no size, and its operand must be the alloca itself.
; PASSES: split-structs

; CHECK: call void @llvm.lifetime.start.p0(ptr nonnull %s.i)
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr nonnull %s.f)
; CHECK: call void @llvm.lifetime.end.p0(ptr %s.i)
; CHECK-NEXT: call void @llvm.lifetime.end.p0(ptr %s.f)
define i32 @f(i32 %x) {
  %s = alloca { i32, float }
  call void @llvm.lifetime.start.p0(ptr nonnull %s)
  store i32 %x, ptr %s
  %r = load i32, ptr %s
  call void @llvm.lifetime.end.p0(ptr %s)
  ret i32 %r
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
