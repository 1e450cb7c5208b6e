; PASSES: scalarizer<load-store>
; LLVM: 14 22

; CHECK-LABEL: @numbered(
; CHECK-NOT: {{poison|= freeze| ptr }}
; CHECK: bitcast <2 x float> addrspace(1)* %0 to float addrspace(1)*
; CHECK: load float, float addrspace(1)* %v0.cast, align 8
; CHECK: br i1 %1, label %3, label %4
; CHECK: %5 = insertelement <2 x float>
; CHECK-NEXT: ret <2 x float> %5
define <2 x float> @numbered(<2 x float> addrspace(1)*, i1) {
  %3 = load <2 x float>, <2 x float> addrspace(1)* %0
  br i1 %1, label %4, label %6

; <label>:4:
  %5 = fadd <2 x float> %3, %3
  br label %6

; <label>:6:
  %7 = phi <2 x float> [ %3, %2 ], [ %5, %4 ]
  %8 = select i1 %1, <2 x float> %7, <2 x float> zeroinitializer
  ret <2 x float> %8
}

; CHECK-LABEL: @pointers_to_vectors(
; CHECK: select i1 %i.is1, <2 x i16>* %all.i1, <2 x i16>* %all.i0
; CHECK: load i16, i16*
define i16 @pointers_to_vectors(<2 x <2 x i16>*> %all, i32 %i) {
  %p = extractelement <2 x <2 x i16>*> %all, i32 %i
  %v = load <2 x i16>, <2 x i16>* %p
  %r = extractelement <2 x i16> %v, i32 1
  ret i16 %r
}
