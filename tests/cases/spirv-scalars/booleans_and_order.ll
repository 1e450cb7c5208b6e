; PASSES: spirv-scalars
; LLVM: 15 22
; ASSUMES: @order nothing is written to the constant address space
target triple = "spir64-unknown-unknown"

; CHECK: @filling = private addrspace(2) constant [3 x i8] c"\07\07\07"
; CHECK-LABEL: @booleans(
; CHECK: sub i8
; CHECK: icmp slt i8
; CHECK-NOT: select i1 {{.*}}, {
; CHECK: ret i32
define i32 @booleans(i1 noundef %a, i1 noundef %b) {
  %difference = sub i1 %a, %b
  %less = icmp slt i1 %difference, %b
  %pair = select i1 %less, { i32, i8 } { i32 1, i8 2 }, { i32, i8 } zeroinitializer
  %r = extractvalue { i32, i8 } %pair, 0
  ret i32 %r
}

; CHECK-LABEL: @order(
; CHECK: first:
; CHECK: call void @llvm.memcpy.p0.p2.i64(ptr %p, ptr addrspace(2) @filling, i64 3, i1 false)
; CHECK: second:
define i32 @order(ptr %p, i32 %x) {
entry:
  br label %first
second:
  ret i32 %y
first:
  %y = add i32 %x, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 7, i64 3, i1 false)
  br label %second
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
