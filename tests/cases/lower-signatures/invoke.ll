; An invoke's result exists only on its normal edge, which gets a block of its own.
; PASSES: lower
; LLVM: 14 22

declare i32 @catcher(...)

define internal <2 x i32> @twice(<2 x i32> %v) {
  %r = add <2 x i32> %v, %v
  ret <2 x i32> %r
}

; CHECK-NOT: <2 x
; CHECK: invoke [2 x i32] @twice(i32 1, i32 2)
; CHECK-NEXT: to label %r.returned unwind label %pad
; CHECK: phi i32 [ %{{.*}}, %r.returned ], [ 0, %pad ]
; CHECK: phi i8 [ 1, %r.returned ], [ 2, %pad ]
; CHECK-NOT: <2 x
define i32 @caller(i8* %p) personality i32 (...)* @catcher {
entry:
  %r = invoke <2 x i32> @twice(<2 x i32> <i32 1, i32 2>) to label %join unwind label %pad
pad:
  %e = landingpad { i8*, i32 } cleanup
  br label %join
join:
  %v = phi <2 x i32> [ %r, %entry ], [ zeroinitializer, %pad ]
  %way = phi i8 [ 1, %entry ], [ 2, %pad ]
  store i8 %way, i8* %p
  %x = extractelement <2 x i32> %v, i32 1
  ret i32 %x
}
