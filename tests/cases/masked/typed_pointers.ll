; PASSES: scalarize-masked-mem-intrin
; LLVM: 14 22

target datalayout = "e-i64:64"

; CHECK-LABEL: @cast_in_its_space(
; CHECK-NOT: {{freeze|poison}}
; CHECK: bitcast <2 x i32> addrspace(3)* %p to i32 addrspace(3)*
define <2 x i32> @cast_in_its_space(<2 x i32> addrspace(3)* %p, <2 x i1> noundef %m) {
  %r = call <2 x i32> @llvm.masked.load.v2i32.p3v2i32(<2 x i32> addrspace(3)* %p, i32 4, <2 x i1> %m, <2 x i32> undef)
  ret <2 x i32> %r
}

; An alignment of 0 stands for the ABI's.
; CHECK-LABEL: @abi_alignment(
; CHECK: load i64, i64* %target, align 8
define <2 x i64> @abi_alignment(<2 x i64*> %p, <2 x i1> noundef %m) {
  %r = call <2 x i64> @llvm.masked.gather.v2i64.v2p0i64(<2 x i64*> %p, i32 0, <2 x i1> %m, <2 x i64> undef)
  ret <2 x i64> %r
}

declare <2 x i32> @llvm.masked.load.v2i32.p3v2i32(<2 x i32> addrspace(3)*, i32, <2 x i1>, <2 x i32>)
declare <2 x i64> @llvm.masked.gather.v2i64.v2p0i64(<2 x i64*>, i32, <2 x i1>, <2 x i64>)
