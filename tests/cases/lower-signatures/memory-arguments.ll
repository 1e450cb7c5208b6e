; `byval` and `sret` get the stand-in type only where the signature may change. The copy stays as aligned.
; PASSES: lower
; LLVM: 14 22
; UNDECIDED: @inside the alignment that a byval type implies is not modelled
; UNDECIDED: @exported the alignment that a byval type implies is not modelled

; CHECK: %S = type { i8, <4 x i32> }
%S = type { i8, <4 x i32> }

; CHECK: define internal void @inside(%S.scalar* sret(%S.scalar) %out, %S.scalar* byval(%S.scalar) align 16 %in, [4 x i32]* %p)
define internal void @inside(%S* sret(%S) %out, %S* byval(%S) %in, <4 x i32>* %p) {
  %from = getelementptr %S, %S* %in, i32 0, i32 1
  %v = load <4 x i32>, <4 x i32>* %from
  store <4 x i32> %v, <4 x i32>* %p
  ret void
}

; CHECK: define void @exported(%S* sret(%S) %out, %S* byval(%S) %in)
; CHECK: call void @inside(%S.scalar* sret(%S.scalar) %{{.*}}, %S.scalar* byval(%S.scalar) align 16 %{{.*}}, [4 x i32]* %p)
define void @exported(%S* sret(%S) %out, %S* byval(%S) %in) {
  %p = getelementptr %S, %S* %out, i32 0, i32 1
  call void @inside(%S* sret(%S) %out, %S* byval(%S) %in, <4 x i32>* %p)
  ret void
}
