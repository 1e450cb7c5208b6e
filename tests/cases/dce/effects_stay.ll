; PASSES: dce

; CHECK-LABEL: @cycle(
; CHECK-NOT: %dead
; CHECK: ret i32 %n
define i32 @cycle(i32 %n, i1 %again) {
entry:
  br label %loop
loop:
  %dead = phi i32 [ 0, %entry ], [ %dead.next, %loop ]
  %dead.next = add i32 %dead, 1
  br i1 %again, label %loop, label %done
done:
  ret i32 %n
}

; CHECK-LABEL: @effects(
; CHECK-NEXT: %address = getelementptr
; CHECK-NEXT: load volatile
; CHECK-NEXT: call i32 @unknown()
; CHECK-NEXT: call i32 @may_not_return()
; CHECK-NEXT: ret void
define void @effects(ptr %p, i32 %x) {
  %plain = load i32, ptr %p
  %address = getelementptr i32, ptr %p, i64 1
  %volatile = load volatile i32, ptr %address
  %unknown = call i32 @unknown()
  %endless = call i32 @may_not_return()
  %pure = call i32 @pure()
  %intrinsic = call i32 @llvm.ctpop.i32(i32 %x)
  %division = udiv i32 1, %x
  ret void
}

declare i32 @unknown()
declare i32 @may_not_return() nounwind memory(none)
declare i32 @pure() nounwind willreturn memory(none)
declare i32 @llvm.ctpop.i32(i32)
