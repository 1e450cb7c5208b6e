; An access claims only the alignment that is true of its new address.
; PASSES: split-structs
; UNDECIDED: @address_space the prover does not follow an addrspacecast
; UNDECIDED: @atomics inalloca is not modelled
; REMARK: %atomic stays whole: an access would lose the alignment that it needs
; REMARK: %arguments stays whole: it is marked inalloca

%S = type { i32, float, i32 }

; CHECK-LABEL: @lowered
; CHECK: call void @llvm.memset.p0.i64(ptr align 4 %third.split,
; CHECK: load i32, ptr %third.split, align 4
define i32 @lowered() {
  %s = alloca %S, align 8
  %third = getelementptr %S, ptr %s, i32 0, i32 2
  call void @llvm.memset.p0.i64(ptr align 8 %third, i8 1, i64 4, i1 false)
  %r = load i32, ptr %third, align 8
  ret i32 %r
}

; CHECK-LABEL: @packed
; CHECK: %s.i.1 = alloca i32, align 1
; CHECK: store i32 %x, ptr %s.i.1, align 1
define i32 @packed(i32 %x) {
  %s = alloca <{ i8, i32 }>, align 1
  %p = getelementptr <{ i8, i32 }>, ptr %s, i32 0, i32 1
  store i32 %x, ptr %p, align 1
  %r = load i32, ptr %p, align 1
  ret i32 %r
}

; CHECK-LABEL: @address_space
; CHECK-NEXT: %s.i = alloca %S.i.split, align 4, addrspace(5)
; CHECK-NEXT: %s.f = alloca float, align 4, addrspace(5)
; CHECK-NEXT: %p.split = addrspacecast ptr addrspace(5) %s.f to ptr
define void @address_space() {
  %s = alloca %S, align 4, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %s to ptr
  %p = getelementptr %S, ptr %flat, i32 0, i32 1
  store float 1.0, ptr %p
  ret void
}

; CHECK-LABEL: @atomics
; CHECK-NEXT: %atomic = alloca { i32, float, i32, i32 }
; CHECK-NEXT: %arguments = alloca inalloca %S
; CHECK: atomicrmw add ptr %q.split, i32 1 seq_cst, align 4
define void @atomics() {
  %atomic = alloca { i32, float, i32, i32 }, align 8
  %arguments = alloca inalloca %S
  %fine = alloca %S, align 8
  %p = getelementptr i8, ptr %atomic, i64 8
  store atomic i64 0, ptr %p seq_cst, align 8
  %q = getelementptr i8, ptr %fine, i64 8
  %old = atomicrmw add ptr %q, i32 1 seq_cst, align 8
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
