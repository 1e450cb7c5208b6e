; PASSES: scalarizer<selective=intrinsics>

; CHECK-LABEL: @variable_insert_in_loop(
; CHECK: %v = phi <2 x i32>
; CHECK: %set = insertelement <2 x i32> %v, i32 7, i32 %i
; CHECK: %next = shufflevector
define void @variable_insert_in_loop(<2 x i32> %start, i32 %i, i1 %again) {
entry:
  br label %loop
loop:
  %v = phi <2 x i32> [ %start, %entry ], [ %next, %loop ]
  %set = insertelement <2 x i32> %v, i32 7, i32 %i
  %next = shufflevector <2 x i32> %set, <2 x i32> %set, <2 x i32> <i32 1, i32 0>
  call void @use(<2 x i32> %next)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @plain_call(
; CHECK: %v.i0 = phi i32
define void @plain_call(<2 x i32> %start, i32 %i, i1 %again) {
entry:
  br label %loop
loop:
  %v = phi <2 x i32> [ %start, %entry ], [ %next, %loop ]
  %next = call <2 x i32> @step(<2 x i32> %v)
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @no_phi(
; CHECK: select
define <2 x i32> @no_phi(<2 x i32> %v, i32 %i) {
  %set = insertelement <2 x i32> %v, i32 7, i32 %i
  ret <2 x i32> %set
}

declare void @use(<2 x i32>)
declare <2 x i32> @step(<2 x i32>)
