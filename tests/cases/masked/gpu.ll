; PASSES: scalarize-masked-mem-intrin

target triple = "amdgcn-amd-amdhsa"

; CHECK-LABEL: @lanes_are_extracted(
; CHECK-NOT: {{alloca|bitcast}}
; CHECK: %on0 = extractelement <2 x i1> %m.fr, i32 0
; CHECK-NEXT: br i1 %on0
; CHECK: phi float
define <2 x float> @lanes_are_extracted(ptr addrspace(1) %p, <2 x i1> %m, <2 x float> %pass) {
  %r = call <2 x float> @llvm.masked.load.v2f32.p1(ptr addrspace(1) %p, <2 x i1> %m, <2 x float> %pass)
  ret <2 x float> %r
}
