; PASSES: scalarizer
; LLVM: 15 22
; REMARK: no place

; Nothing can follow an invoke in its block, so a PHI that takes its result stays whole.
; CHECK-LABEL: @invoke_result(
; CHECK: %merged = phi <2 x i32> [ %v, %call ], [ zeroinitializer, %entry ]
; CHECK: add i32 %merged.i0, 1
define <2 x i32> @invoke_result(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %call, label %join
call:
  %v = invoke <2 x i32> @make() to label %join unwind label %pad
join:
  %merged = phi <2 x i32> [ %v, %call ], [ zeroinitializer, %entry ]
  %r = add <2 x i32> %merged, <i32 1, i32 1>
  ret <2 x i32> %r
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

; CHECK-LABEL: @invoke_user(
; CHECK: normal:
; CHECK-NEXT: %v.i0 = extractelement <2 x i32> %v, i32 0
define <2 x i32> @invoke_user() personality ptr @personality {
  %v = invoke <2 x i32> @make() to label %normal unwind label %pad
normal:
  %r = add <2 x i32> %v, <i32 1, i32 1>
  ret <2 x i32> %r
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

; CHECK-LABEL: @landing_pad(
; CHECK: %p.i1 = phi i32
; CHECK-NEXT: landingpad
; CHECK-NEXT: insertelement
define <2 x i32> @landing_pad(<2 x i32> %a) personality ptr @personality {
entry:
  invoke void @throw() to label %second unwind label %pad
second:
  invoke void @throw() to label %done unwind label %pad
done:
  ret <2 x i32> %a
pad:
  %p = phi <2 x i32> [ %a, %entry ], [ zeroinitializer, %second ]
  %caught = landingpad { ptr, i32 } cleanup
  ret <2 x i32> %p
}

; UNDECIDED: @catch_switch funclets are not modelled
; CHECK-LABEL: @catch_switch(
; CHECK: %p = phi <2 x i32>
; CHECK-NEXT: catchswitch
; CHECK: catchpad
; CHECK-NEXT: extractelement <2 x i32> %p, i32 0
define <2 x i32> @catch_switch(<2 x i32> %a) personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @throw() to label %second unwind label %dispatch
second:
  invoke void @throw() to label %done unwind label %dispatch
dispatch:
  %p = phi <2 x i32> [ %a, %entry ], [ zeroinitializer, %second ]
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  %sum = add <2 x i32> %p, %p
  catchret from %pad to label %caught
caught:
  ret <2 x i32> %sum
done:
  ret <2 x i32> %a
}

declare <2 x i32> @make()
declare void @throw()
declare i32 @personality(...)
declare i32 @__CxxFrameHandler3(...)
