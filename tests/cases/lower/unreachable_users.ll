; PASSES: lower

; CHECK-LABEL: @marker_of_dead_storage
; CHECK-NOT: <4 x i32>
define void @marker_of_dead_storage() {
  ret void
never:
  %a = alloca <4 x i32>
  call void @llvm.lifetime.start.p0(ptr %a)
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
