; Demand and known bits go round loops.
; PASSES: demanded

; CHECK-LABEL: @lane_that_only_feeds_itself(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
; CHECK-NEXT: loop:
; CHECK-NEXT: %sums = phi <2 x i32> [ %v, %entry ], [ %first, %loop ]
; CHECK-NEXT: %a = extractelement <2 x i32> %sums, i32 0
; CHECK-NEXT: %a.next = add i32 %a, 1
; CHECK-NEXT: %first = insertelement <2 x i32> poison, i32 %a.next, i32 0
; CHECK-NEXT: %more = icmp ult i32 %a.next, %n
; CHECK-NEXT: br i1 %more, label %loop, label %end
; CHECK-NEXT: end:
; CHECK-NEXT: ret i32 %a.next
define i32 @lane_that_only_feeds_itself(<2 x i32> %v, i32 %n) {
entry:
  br label %loop
loop:
  %sums = phi <2 x i32> [ %v, %entry ], [ %both, %loop ]
  %a = extractelement <2 x i32> %sums, i32 0
  %b = extractelement <2 x i32> %sums, i32 1
  %a.next = add i32 %a, 1
  %b.next = mul i32 %b, %n
  %first = insertelement <2 x i32> %sums, i32 %a.next, i32 0
  %both = insertelement <2 x i32> %first, i32 %b.next, i32 1
  %more = icmp ult i32 %a.next, %n
  br i1 %more, label %loop, label %end
end:
  ret i32 %a.next
}

; CHECK-LABEL: @loop_changes_no_demanded_bit(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
; CHECK-NEXT: loop:
; CHECK-NEXT: br i1 %more, label %loop, label %end
; CHECK-NEXT: end:
; CHECK-NEXT: %r = and i8 %x, 15
; CHECK-NEXT: ret i8 %r
define i8 @loop_changes_no_demanded_bit(i8 %x, i1 %more) {
entry:
  br label %loop
loop:
  %p = phi i8 [ %x, %entry ], [ %next, %loop ]
  %next = add i8 %p, 16
  br i1 %more, label %loop, label %end
end:
  %r = and i8 %next, 15
  ret i8 %r
}

; CHECK-LABEL: @counter_stays_even(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
; CHECK-NEXT: loop:
; CHECK-NEXT: %i = phi i8 [ 0, %entry ], [ %next, %loop ]
; CHECK-NEXT: %next = add i8 %i, 2
; CHECK-NEXT: %more = icmp ult i8 %next, %n
; CHECK-NEXT: br i1 %more, label %loop, label %end
; CHECK-NEXT: end:
; CHECK-NEXT: ret i8 0
define i8 @counter_stays_even(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %end
end:
  %r = and i8 %i, 1
  ret i8 %r
}

; CHECK-LABEL: @flag_goes_round_a_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %loop
; CHECK-NEXT: loop:
; CHECK-NEXT: %p = phi i8 [ %x, %entry ], [ %next, %loop ]
; CHECK-NEXT: %next = add i8 %p, %y
; CHECK-NEXT: %r = and i8 %next, 7
; CHECK-NEXT: %more = icmp ne i8 %r, 0
; CHECK-NEXT: br i1 %more, label %loop, label %end
; CHECK-NEXT: end:
; CHECK-NEXT: ret i8 %r
define i8 @flag_goes_round_a_loop(i8 %x, i8 %y) {
entry:
  br label %loop
loop:
  %p = phi i8 [ %x, %entry ], [ %low, %loop ]
  %next = add nuw i8 %p, %y
  %low = and i8 %next, 15
  %r = and i8 %low, 7
  %more = icmp ne i8 %r, 0
  br i1 %more, label %loop, label %end
end:
  ret i8 %r
}

; CHECK-LABEL: @unreachable_cycle(
; CHECK-NEXT: entry:
; CHECK-NEXT: br label %end
; CHECK-NEXT: nowhere:
; CHECK-NEXT: %a = and i8 %a, -1
; CHECK-NEXT: br label %end
; CHECK-NEXT: end:
; CHECK-NEXT: %p = phi i8 [ %x, %entry ], [ %a, %nowhere ]
; CHECK-NEXT: %r = and i8 %p, 3
; CHECK-NEXT: ret i8 %r
define i8 @unreachable_cycle(i8 %x) {
entry:
  br label %end
nowhere:
  %a = and i8 %a, -1
  %dead = add i8 %dead, 1
  br label %end
end:
  %p = phi i8 [ %x, %entry ], [ %a, %nowhere ]
  %r = and i8 %p, 3
  ret i8 %r
}

; CHECK-LABEL: @optnone_is_skipped(
; CHECK-NEXT: %a = or i8 %x, 16
; CHECK-NEXT: %r = and i8 %a, 3
; CHECK-NEXT: ret i8 %r
define i8 @optnone_is_skipped(i8 %x) noinline optnone {
  %a = or i8 %x, 16
  %r = and i8 %a, 3
  ret i8 %r
}

; CHECK-LABEL: @only_calls_without_effect_go(
; CHECK-NEXT: call void @may_loop(i8 %x)
; CHECK-NEXT: ret void
define void @only_calls_without_effect_go(i8 %x) {
  call void @pure(i8 %x)
  call void @may_loop(i8 %x)
  ret void
}

declare void @pure(i8) nounwind willreturn memory(none)
declare void @may_loop(i8) nounwind memory(none)
declare range(i8 0, 2) i8 @shows_llvm_19()
