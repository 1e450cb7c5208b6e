; Up to LLVM 21 a marker has a size, and with typed pointers it takes an i8*.
; PASSES: split-structs
; LLVM: 14 19 22
; REMARK: a lifetime marker covers only a part of it

%S = type { i32, float, i32 }

; CHECK-LABEL: @whole
; CHECK-NOT: %S*
; CHECK: %s.i.bytes = bitcast %S.i.split* %s.i to i8*
; CHECK-NEXT: call void @llvm.lifetime.start.p0i8(i64 8, i8* %s.i.bytes)
; CHECK-NEXT: %s.f.bytes = bitcast float* %s.f to i8*
; CHECK-NEXT: call void @llvm.lifetime.start.p0i8(i64 4, i8* %s.f.bytes)
; CHECK: call void @llvm.lifetime.end.p0i8(i64 8,
; CHECK: call void @llvm.lifetime.end.p0i8(i64 4,
define float @whole(float %x) {
  %s = alloca %S
  %bytes = bitcast %S* %s to i8*
  call void @llvm.lifetime.start.p0i8(i64 12, i8* %bytes)
  %p = getelementptr %S, %S* %s, i32 0, i32 1
  store float %x, float* %p
  %r = load float, float* %p
  call void @llvm.lifetime.end.p0i8(i64 -1, i8* %bytes)
  ret float %r
}

; CHECK-LABEL: @part
; CHECK-NEXT: %s = alloca %S
define void @part() {
  %s = alloca %S
  %bytes = bitcast %S* %s to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  ret void
}

declare void @llvm.lifetime.start.p0i8(i64, i8*)
declare void @llvm.lifetime.end.p0i8(i64, i8*)
