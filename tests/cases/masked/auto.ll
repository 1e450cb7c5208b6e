; PASSES: scalarize-masked-mem-intrin
; REMARK: natively

target triple = "x86_64-unknown-linux-gnu"

; CHECK-LABEL: @uniform_masks_first(
; CHECK-NOT: history
; CHECK: br i1 %any, label %some.on, label %masked.done
; CHECK: br i1 %all, label %all.on, label %mixed
; CHECK: store <4 x i8> %v, ptr %p
; CHECK: mixed:
; CHECK-NOT: br i1
; CHECK: ret
define void @uniform_masks_first(ptr %p, <4 x i1> %m, <4 x i8> %v) "target-features"="+avx2" {
  call void @llvm.masked.store.v4i8.p0(<4 x i8> %v, ptr %p, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @in_a_loop(
; CHECK: %history = alloca i32
; CHECK: store i32 0, ptr %history
; CHECK: loop:
define void @in_a_loop(ptr %p, <3 x i1> %m, <3 x i8> %v) {
entry:
  br label %loop
loop:
  %first = phi i1 [ true, %entry ], [ false, %loop ]
  call void @llvm.masked.store.v3i8.p0(<3 x i8> %v, ptr %p, <3 x i1> %m)
  br i1 %first, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @native(
; CHECK-NEXT: call void @llvm.masked.store.v4i32
define void @native(ptr %p, <4 x i1> %m, <4 x i32> %v) "target-cpu"="haswell" {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr %p, <4 x i1> %m)
  ret void
}

; CHECK-LABEL: @sanitized(
; CHECK-NOT: alloca
; CHECK: cond.store:
define void @sanitized(ptr %p, <2 x i1> %m, <2 x i8> %v) sanitize_address {
  call void @llvm.masked.store.v2i8.p0(<2 x i8> %v, ptr %p, <2 x i1> %m)
  ret void
}

; CHECK-LABEL: @very_wide(
; CHECK: lane.test:
; UNDECIDED: @very_wide every run takes 256 iterations
define void @very_wide(ptr %p, <256 x i1> %m, <256 x i8> %v) {
  call void @llvm.masked.store.v256i8.p0(<256 x i8> %v, ptr %p, <256 x i1> %m)
  ret void
}
