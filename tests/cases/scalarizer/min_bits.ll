; PASSES: scalarizer<load-store;min-bits=32>

; CHECK-LABEL: @pieces(
; CHECK: load <2 x i16>, ptr %p, align 8
; CHECK: load <2 x i16>, ptr %p.i2, align 4
; CHECK: load i16, ptr %p.i4, align 8
; CHECK: call <2 x i16> @llvm.umin.v2i16(<2 x i16> %v.i0, <2 x i16> <i16 1, i16 2>)
; CHECK: call i16 @llvm.umin.i16(i16 %v.i2, i16 5)
; CHECK: insertelement <2 x i16> %least.i1, i16 %x, i32 1
; CHECK-NOT: shufflevector
; CHECK: ret void
define void @pieces(ptr %p, i16 %x) {
  %v = load <5 x i16>, ptr %p, align 8
  %least = call <5 x i16> @llvm.umin.v5i16(<5 x i16> %v, <5 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5>)
  %set = insertelement <5 x i16> %least, i16 %x, i32 3
  store <5 x i16> %set, ptr %p, align 8
  ret void
}

; CHECK-LABEL: @small_enough(
; CHECK-NEXT: %r = add <4 x i8> %a, %a
define <4 x i8> @small_enough(<4 x i8> %a) {
  %r = add <4 x i8> %a, %a
  ret <4 x i8> %r
}

; CHECK-LABEL: @struct_of_three(
; CHECK: call { <2 x i16>, <2 x i1> } @llvm.sadd.with.overflow.v2i16
; CHECK: call { i16, i1 } @llvm.sadd.with.overflow.i16
; CHECK-NOT: insertvalue
; CHECK: ret
define <3 x i16> @struct_of_three(<3 x i16> %a) {
  %both = call { <3 x i16>, <3 x i1> } @llvm.sadd.with.overflow.v3i16(<3 x i16> %a, <3 x i16> %a)
  %r = extractvalue { <3 x i16>, <3 x i1> } %both, 0
  ret <3 x i16> %r
}

; CHECK-LABEL: @member_that_would_fit
; CHECK-NOT: insertvalue
; CHECK: ret <3 x i1>
define <3 x i1> @member_that_would_fit(<3 x i16> %a, <3 x i16> %b) {
  %s = call { <3 x i16>, <3 x i1> } @llvm.ssub.with.overflow.v3i16(<3 x i16> %a, <3 x i16> %b)
  %o = extractvalue { <3 x i16>, <3 x i1> } %s, 1
  ret <3 x i1> %o
}

declare { <3 x i16>, <3 x i1> } @llvm.ssub.with.overflow.v3i16(<3 x i16>, <3 x i16>)
