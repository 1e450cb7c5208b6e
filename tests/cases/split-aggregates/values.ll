; PASSES: split-aggregates
; LLVM: 16 22
; REMARK: volatile
target datalayout = "e-i64:64"
%pair = type { i8, [3 x i8], <2 x i16> }

; CHECK-LABEL: @through_a_loop(
; CHECK-NOT: {{phi|select i1 .*,|load|store}} %pair
; CHECK: phi <2 x i16>
; CHECK-NOT: {{phi|select i1 .*,|load|store}} %pair
; CHECK: ret void
define void @through_a_loop(ptr %p, ptr %q, i1 %c, i8 noundef %n) {
entry:
  %first = load %pair, ptr %p
  br label %loop
loop:
  %held = phi %pair [ %first, %entry ], [ %next, %loop ]
  %count = extractvalue %pair %held, 0
  %more = add i8 %count, 1
  %raised = insertvalue %pair %held, i8 %more, 0
  %next = select i1 %c, %pair %raised, %pair zeroinitializer
  %done = icmp ugt i8 %n, 3
  br i1 %done, label %exit, label %loop
exit:
  store %pair %next, ptr %q
  ret void
}

; CHECK-LABEL: @at_cmpxchg(
; CHECK: cmpxchg
; CHECK-NEXT: extractvalue
; CHECK-NOT: freeze {
define i32 @at_cmpxchg(ptr %p, i1 %c) {
  %pair = cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  %chosen = select i1 %c, { i32, i1 } %pair, { i32, i1 } { i32 7, i1 false }
  %old = extractvalue { i32, i1 } %chosen, 0
  ret i32 %old
}

; CHECK-LABEL: @volatile_stays(
; CHECK: store volatile { i8, i8 }
define void @volatile_stays(ptr %p, i8 %x) {
  %both = insertvalue { i8, i8 } zeroinitializer, i8 %x, 1
  store volatile { i8, i8 } %both, ptr %p
  ret void
}

declare { i64, i64 } @other(i64)

; CHECK-LABEL: @tail_call(
; CHECK: %called = tail call
; CHECK-NEXT: ret { i64, i64 } %called
; CHECK-NOT: phi {
define { i64, i64 } @tail_call(i64 %x, i1 %c) {
entry:
  br i1 %c, label %call, label %exit
call:
  %called = tail call { i64, i64 } @other(i64 %x)
  br label %exit
exit:
  %r = phi { i64, i64 } [ %called, %call ], [ { i64 1, i64 2 }, %entry ]
  ret { i64, i64 } %r
}
