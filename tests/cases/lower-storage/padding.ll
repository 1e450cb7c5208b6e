; Fields keep their offsets, so their indices skip the padding. Implied alignments are written out.
; PASSES: lower
; LLVM: 15 22

target datalayout = "e-i64:64"

%Inner = type { <3 x float>, i8 }
%Outer = type { i8, %Inner, i16 }
%Packed = type <{ i8, <3 x i16>, i8 }>
%Unused = type { <2 x i8> }
%Plain = type { i32, i8 }

; CHECK-NOT: <{{[0-9]+}} x
; CHECK: %Plain = type { i32, i8 }
; CHECK-DAG: %Outer.scalar = type { i8, [15 x i8], %Inner.scalar, i16, [14 x i8] }
; CHECK-DAG: %Inner.scalar = type { [4 x float], i8, [15 x i8] }
; CHECK-DAG: %Packed.scalar = type <{ i8, [4 x i16], i8 }>

; CHECK: @small = global [2 x i16] [i16 1, i16 2], align 4
@small = global <2 x i16> <i16 1, i16 2>
; CHECK: @large = constant [3 x [2 x i32]] zeroinitializer, section "data", align 16
@large = constant [3 x <2 x i32>] zeroinitializer, section "data"
; CHECK: @replaceable = weak global [3 x [2 x i32]] zeroinitializer, align 8
@replaceable = weak global [3 x <2 x i32>] zeroinitializer
; CHECK: @outside = external thread_local global %Outer.scalar, align 16
@outside = external thread_local global %Outer
; CHECK: @packed = constant %Packed.scalar <{ i8 1, [4 x i16] [i16 2, i16 undef, i16 4, i16 0], i8 5 }>, align 2
@packed = constant %Packed <{ i8 1, <3 x i16> <i16 2, i16 undef, i16 4>, i8 5 }>, align 2 ; a comment
@whole = global %Outer zeroinitializer
; CHECK: @field = constant ptr getelementptr (%Outer.scalar, ptr @whole, i32 0, i32 3)
@field = constant ptr getelementptr (%Outer, ptr @whole, i32 0, i32 2)
; CHECK: @inner = alias %Inner.scalar, getelementptr (%Outer.scalar, ptr @whole, i32 0, i32 2)
@inner = alias %Inner, getelementptr (%Outer, ptr @whole, i32 0, i32 1)

declare void @fill(ptr)

; CHECK-LABEL: @on_stack(
; CHECK: %s = alloca [2 x %Outer.scalar], align 16
; CHECK: getelementptr inbounds [2 x %Outer.scalar], ptr %s, i32 0, i32 %i, i32 2, i32 0, i32 2
define float @on_stack(i32 %i) {
  %s = alloca [2 x %Outer]
  call void @fill(ptr %s)
  %p = getelementptr inbounds [2 x %Outer], ptr %s, i32 0, i32 %i, i32 1, i32 0, i32 2
  %x = load float, ptr %p
  ret float %x
}

; CHECK-LABEL: @constant_address(
; CHECK: load i16, ptr getelementptr (%Outer.scalar, ptr @whole, i32 0, i32 3)
define i16 @constant_address() {
  %x = load i16, ptr getelementptr (%Outer, ptr @whole, i32 0, i32 2)
  ret i16 %x
}

; CHECK-LABEL: @vector_of_addresses(
; CHECK: getelementptr %Outer.scalar, ptr %p, i32 3, i32 3
define ptr @vector_of_addresses(ptr %p) {
  %both = getelementptr %Outer, ptr %p, <2 x i32> <i32 1, i32 3>, <2 x i32> <i32 2, i32 2>
  %second = extractelement <2 x ptr> %both, i32 1
  ret ptr %second
}

; CHECK-LABEL: @reads_initializer(
define i16 @reads_initializer() {
  %p = getelementptr %Packed, ptr @packed, i32 0, i32 1, i32 2
  %x = load i16, ptr %p, align 1
  ret i16 %x
}
; CHECK-NOT: <{{[0-9]+}} x
