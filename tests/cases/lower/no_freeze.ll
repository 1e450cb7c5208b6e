; PASSES: lower
; LLVM: 14 22

; Nothing here needs LLVM 10, so the output has no `freeze`. A poison lane must still spoil no other.

; CHECK-LABEL: @chosen_byte(
; CHECK-NOT: = freeze
; CHECK: ret i8
define i8 @chosen_byte(<16 x i8>* %p, <16 x i8>* %q) {
  %table = load <16 x i8>, <16 x i8>* %p
  %control = load <16 x i8>, <16 x i8>* %q
  %all = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %table, <16 x i8> %control)
  %r = extractelement <16 x i8> %all, i32 0
  ret i8 %r
}

; CHECK-LABEL: @packed_bytes(
; CHECK: store i8
; CHECK: store i8
define void @packed_bytes(<16 x i1>* %p, <16 x i1>* %q) {
  %bits = load <16 x i1>, <16 x i1>* %p
  store <16 x i1> %bits, <16 x i1>* %q
  ret void
}

declare <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8>, <16 x i8>)
