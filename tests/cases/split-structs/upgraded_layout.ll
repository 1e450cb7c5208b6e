; LLVM 18 and later read this layout as if it gave i128 an alignment of 16.
; PASSES: split-structs
; LLVM: 15 22
; REMARK: %moves stays whole: LLVM releases lay out one of its types differently
; REMARK: %viewed stays whole: LLVM releases

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

; CHECK: %moves = alloca { double, i128 }
; CHECK: %viewed = alloca { i64, [4 x double] }
; CHECK: %fixed.i = alloca i128, align 8
; CHECK: store i128 %x, ptr %fixed.i, align 8
define i128 @f(i128 %x) {
  %moves = alloca { double, i128 }
  %viewed = alloca { i64, [4 x double] }
  %fixed = alloca { i128, [2 x double] }
  %p = getelementptr { i8, i128 }, ptr %viewed, i32 0, i32 1
  store i8 1, ptr %p
  store i128 %x, ptr %fixed
  %r = load i128, ptr %fixed
  ret i128 %r
}
