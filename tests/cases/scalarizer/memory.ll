; PASSES: scalarizer<load-store>
; REMARK: volatile
; REMARK: atomic
; REMARK: share bytes

target datalayout = "e-i64:64"

; CHECK-LABEL: @alignment(
; CHECK-NEXT: %p.i1 = getelementptr i16, ptr %p, i32 1
; CHECK: load i16, ptr %p, align 8, !tbaa !0{{$}}
; CHECK-NEXT: load i16, ptr %p.i1, align 2
; CHECK-NEXT: load i16, ptr %p.i2, align 4
; CHECK-NOT: getelementptr
; CHECK: store i16 %v.i0, ptr %p.i2, align 2, !nontemporal !3
define void @alignment(ptr %p) {
  %v = load <3 x i16>, ptr %p, align 8, !tbaa !0, !private !3
  %reversed = shufflevector <3 x i16> %v, <3 x i16> poison, <3 x i32> <i32 2, i32 1, i32 0>
  store <3 x i16> %reversed, ptr %p, align 2, !nontemporal !3
  ret void
}

; Lanes are 3 bytes apart, though an array of i24 has 4.
; CHECK-LABEL: @odd_width(
; CHECK-NEXT: getelementptr i8, ptr %p, i32 3
; CHECK-NEXT: load i24, ptr %p.i1, align 1
define i24 @odd_width(ptr %p) {
  %v = load <2 x i24>, ptr %p, align 8
  %r = extractelement <2 x i24> %v, i32 1
  ret i24 %r
}

; CHECK-LABEL: @whole(
; CHECK-NEXT: load volatile <2 x i32>
; CHECK: load <8 x i1>
; CHECK: store <8 x i1>
define i32 @whole(ptr %p) {
  %v = load volatile <2 x i32>, ptr %p
  %bits = load <8 x i1>, ptr %p
  store <8 x i1> %bits, ptr %p
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}

; CHECK-LABEL: @atomic(
; CHECK-NEXT: load atomic <2 x i32>, ptr %p acquire, align 8
define i32 @atomic(ptr %p) {
  %v = load atomic <2 x i32>, ptr %p acquire, align 8
  %r = extractelement <2 x i32> %v, i32 0
  ret i32 %r
}

; CHECK-LABEL: @large_array(
; CHECK-NEXT: %v = load [100000 x <4 x i32>], ptr %p
; CHECK-NEXT: store [100000 x <4 x i32>] %v, ptr %q
define void @large_array(ptr %p, ptr %q) {
  %v = load [100000 x <4 x i32>], ptr %p
  store [100000 x <4 x i32>] %v, ptr %q
  ret void
}

!0 = !{!1, !1, i64 0}
!1 = !{!"short", !2, i64 0}
!2 = !{!"root"}
!3 = !{i32 1}
