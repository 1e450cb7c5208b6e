; `lower` splits first, also in `optnone` functions, but not where that only adds instructions.
; PASSES: lower
; REMARK: %copied stays whole: nothing would be gained
; REMARK: %wrapped stays whole: nothing would be gained

; CHECK-LABEL: @indexed
; CHECK: %s.i = alloca [4 x i32]
; CHECK-NOT: alloca
define i32 @indexed(i64 noundef %n) noinline optnone {
  %s = alloca { float, [4 x i32] }
  store { float, [4 x i32] } { float 0.0, [4 x i32] [i32 1, i32 2, i32 3, i32 4] }, ptr %s
  %i = and i64 %n, 3
  %p = getelementptr { float, [4 x i32] }, ptr %s, i64 0, i32 1, i64 %i
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @no_gain
; CHECK-NEXT: %copied = alloca { i32, float }
; CHECK-NEXT: %wrapped = alloca { i32 }
define void @no_gain(ptr %in, ptr %out) {
  %copied = alloca { i32, float }
  %wrapped = alloca { i32 }
  call void @llvm.memcpy.p0.p0.i64(ptr %copied, ptr %in, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %copied, i64 8, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
