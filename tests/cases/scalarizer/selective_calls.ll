; PASSES: scalarizer<selective>

; CHECK-LABEL: @plain_call(
; CHECK: %v = phi <2 x i32>
; CHECK: %floats = bitcast <2 x i32> %v to <2 x float>
define void @plain_call(<2 x i32> %start, i32 %i, i1 %again) {
entry:
  br label %loop
loop:
  %v = phi <2 x i32> [ %start, %entry ], [ %next, %loop ]
  %floats = bitcast <2 x i32> %v to <2 x float>
  %next = call <2 x i32> @step(<2 x float> %floats)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @behind_a_shuffle(
; CHECK: %v.i0 = phi i32
; CHECK-NOT: shufflevector
; CHECK: ret void
define void @behind_a_shuffle(<2 x i32> %start, i32 %i, i1 %again) {
entry:
  br label %loop
loop:
  %v = phi <2 x i32> [ %start, %entry ], [ %next, %loop ]
  %swapped = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 1, i32 0>
  %next = call <2 x i32> @other(<2 x i32> %swapped)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @reshaped(
; CHECK: %halves = bitcast <2 x i32> %v to <4 x i16>
define <4 x i16> @reshaped(<2 x i32> %v) {
  %halves = bitcast <2 x i32> %v to <4 x i16>
  ret <4 x i16> %halves
}

declare <2 x i32> @step(<2 x float>)
declare <2 x i32> @other(<2 x i32>)
