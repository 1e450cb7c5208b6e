; PASSES: scalarizer<load-store>
; LLVM: 14 22
; UNDECIDED: @copy a thousand lanes take too long
; UNDECIDED: @move a thousand lanes take too long

; CHECK-LABEL: @copy
; CHECK-NOT: load
; CHECK: call void @llvm.memmove.p0i8.p1i8.i64(i8* %q.cast, i8 addrspace(1)* %p.cast{{.*}}, i64 1025, i1 false)
; CHECK-NEXT: ret void
define void @copy(<1025 x i8> addrspace(1)* %p, <1025 x i8>* %q) {
  %v = load <1025 x i8>, <1025 x i8> addrspace(1)* %p
  store <1025 x i8> %v, <1025 x i8>* %q
  ret void
}

; CHECK-LABEL: @move
; CHECK: %v.held = alloca [1025 x i8]
; CHECK: call void @llvm.memcpy
; CHECK: call void @llvm.memset
; CHECK: call void @llvm.memcpy
; CHECK-NEXT: ret void
define void @move(<1025 x i8>* %p, <1025 x i8>* %q) {
  %v = load <1025 x i8>, <1025 x i8>* %p
  store <1025 x i8> zeroinitializer, <1025 x i8>* %p
  store <1025 x i8> %v, <1025 x i8>* %q
  ret void
}
