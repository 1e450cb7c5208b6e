; PASSES: lower

@g = global i8 0

; CHECK-LABEL: @expression_lane
; CHECK: ptrtoint (ptr @g to i4)
; CHECK: store i8
define void @expression_lane(ptr %p, i4 %x) {
  %v = insertelement <2 x i4> <i4 ptrtoint (ptr @g to i4), i4 0>, i4 %x, i32 1
  store <2 x i4> %v, ptr %p
  ret void
}
