; PASSES: scalarize-masked-mem-intrin<strategy=select>
; UNDECIDED: @both_sides_of_a_suspend coroutines are not modelled

; LLVM's coroutine splitting stops with a fatal error at the slot, so the lanes take branches.
; CHECK-LABEL: @both_sides_of_a_suspend
; CHECK-NOT: alloca
; CHECK: cond.store
define ptr @both_sides_of_a_suspend(ptr %frame, ptr %p, <2 x i32> %v, <2 x i1> %m) presplitcoroutine {
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %frame)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %p, <2 x i1> %m)
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %end [ i8 0, label %resumed ]
resumed:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %p, <2 x i1> %m)
  br label %end
end:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret ptr %handle
}
