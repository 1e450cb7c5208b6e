; PASSES: scalarize-masked-mem-intrin<strategy=branch>
; REMARK: llvm.localescape out of its block
; REMARK: llvm.experimental.convergence.loop out of its block
; UNDECIDED: @frame_escape the intrinsic is not modelled
; UNDECIDED: @loop_heart tokens are not modelled

; CHECK-LABEL: @frame_escape
; CHECK: call void @llvm.masked.store
; CHECK-NEXT: @llvm.localescape
; CHECK-NOT: call void @llvm.masked.store
define void @frame_escape(ptr %p, <2 x i32> %v, <2 x i1> %m) {
  %a = alloca i32
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %p, <2 x i1> %m)
  call void (...) @llvm.localescape(ptr %a)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %a, <2 x i1> <i1 true, i1 false>)
  ret void
}

; CHECK-LABEL: @loop_heart
; CHECK: call void @llvm.masked.store
define void @loop_heart(ptr %p, <2 x i32> %v, <2 x i1> %m, i1 %c) convergent {
  %entered = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %p, <2 x i1> %m)
  %heart = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %entered) ]
  br i1 %c, label %loop, label %done
done:
  ret void
}

declare void @llvm.localescape(...)
