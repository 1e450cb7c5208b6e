; Where LLVM 18 and later would lay a struct out otherwise than earlier releases, no padding suits both.
; PASSES: lower-storage
; LLVM: 15 22
; REMARK: the layout of its type depends on the LLVM version
; REMARK: a scalable vector has no fixed lanes
; UNDECIDED: @scalable scalable vectors are not modelled

target datalayout = "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK: @moves = global { i8, i128, <2 x i32> } zeroinitializer
@moves = global { i8, i128, <2 x i32> } zeroinitializer
; CHECK: @stays = global { i64, [8 x i8], [1 x i128] } zeroinitializer, align 16
@stays = global { i64, <1 x i128> } zeroinitializer

; CHECK: alloca <vscale x 2 x i32>
define void @scalable() {
  %s = alloca <vscale x 2 x i32>
  ret void
}
