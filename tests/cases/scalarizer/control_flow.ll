; PASSES: scalarizer

; CHECK-LABEL: @loop_carried_address(
; CHECK: %p.i1 = phi ptr [ %base.i1, %entry ], [ %next.i1, %loop ]
; CHECK: %next.i1 = getelementptr inbounds i8, ptr %p.i1, i64 4
define <2 x ptr> @loop_carried_address(<2 x ptr> %base, i2 %n) {
entry:
  br label %loop
loop:
  %p = phi <2 x ptr> [ %base, %entry ], [ %next, %loop ]
  %i = phi i2 [ 0, %entry ], [ %i.next, %loop ]
  %next = getelementptr inbounds i8, <2 x ptr> %p, i64 4
  %i.next = add i2 %i, 1
  %again = icmp ult i2 %i.next, %n
  br i1 %again, label %loop, label %done
done:
  ret <2 x ptr> %next
}

; CHECK-LABEL: @lane_that_only_feeds_itself(
; CHECK-NOT: .i1
; CHECK: ret i8 %next.i0
define i8 @lane_that_only_feeds_itself(<2 x i8> %step) {
entry:
  br label %loop
loop:
  %sum = phi <2 x i8> [ zeroinitializer, %entry ], [ %next, %loop ]
  %next = add <2 x i8> %sum, %step
  %first = extractelement <2 x i8> %next, i32 0
  %again = icmp slt i8 %first, 0
  br i1 %again, label %loop, label %done
done:
  ret i8 %first
}

; CHECK-LABEL: @used_above_its_definition(
; CHECK: insertelement <2 x i8> %v, i8 %sum.i1, i32 0
; CHECK: %sum.i1 = add i8
define <2 x i8> @used_above_its_definition(<2 x i8> %v) {
entry:
  br label %first
second:
  %w = insertelement <2 x i8> %v, i8 %e, i32 0
  ret <2 x i8> %w
first:
  %sum = add <2 x i8> %v, %v
  %e = extractelement <2 x i8> %sum, i32 1
  br label %second
}

; CHECK-LABEL: @repeated_predecessor(
; CHECK: phi i8 [ %v.i1, %entry ], [ %v.i1, %entry ], [ 2, %other ]
define <2 x i8> @repeated_predecessor(<2 x i8> %v, i8 %x) {
entry:
  switch i8 %x, label %other [
    i8 0, label %join
    i8 1, label %join
  ]
other:
  br label %join
join:
  %r = phi <2 x i8> [ %v, %entry ], [ %v, %entry ], [ <i8 1, i8 2>, %other ]
  ret <2 x i8> %r
}

; CHECK-LABEL: @unreachable_users(
; CHECK: %sum = insertelement
; CHECK: %self = add <2 x i8> %self, %sum
; CHECK: phi i8 [ %sum.i0, %entry ], [ poison, %never ]
define i8 @unreachable_users(<2 x i8> %v) {
entry:
  %sum = add <2 x i8> %v, %v
  br label %join
never:
  %self = add <2 x i8> %self, %sum
  br label %join
join:
  %merged = phi <2 x i8> [ %sum, %entry ], [ %self, %never ]
  %r = extractelement <2 x i8> %merged, i32 0
  ret i8 %r
}

; CHECK-LABEL: @bundle_user(
; CHECK: %sum = insertelement
; CHECK-NEXT: call void @observe() [ "deopt"(<2 x i8> %sum) ]
; UNDECIDED: @bundle_user operand bundles are not modelled
define void @bundle_user(<2 x i8> %v) {
  %sum = add <2 x i8> %v, %v
  call void @observe() [ "deopt"(<2 x i8> %sum) ]
  ret void
}

declare void @observe()
