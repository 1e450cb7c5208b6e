; PASSES: scalarizer<load-store;expand-intrinsics>

declare <8 x i1> @bits()
declare <2 x i1> @condition()
declare i32 @personality(...)

; CHECK-LABEL: @packed_store
; CHECK: store i8
define void @packed_store(ptr %p) personality ptr @personality {
  %v = invoke <8 x i1> @bits() to label %done unwind label %pad
done:
  store <8 x i1> %v, ptr %p
  ret void
pad:
  %l = landingpad i32 cleanup
  ret void
}

; Only a floating-point result may have an accuracy.
; CHECK-LABEL: @metadata_stays_off_the_extract
; CHECK: extractelement <2 x i1> %c, i32 0{{$}}
define <2 x float> @metadata_stays_off_the_extract(<2 x float> %a, <2 x float> %b) personality ptr @personality {
  %c = invoke <2 x i1> @condition() to label %done unwind label %pad
done:
  %r = select <2 x i1> %c, <2 x float> %a, <2 x float> %b, !fpmath !0
  ret <2 x float> %r
pad:
  %l = landingpad i32 cleanup
  ret <2 x float> %a
}

!0 = !{float 2.5}
