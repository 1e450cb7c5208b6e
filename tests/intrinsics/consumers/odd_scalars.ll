; Scalar code that the SPIR-V translator rejects.

define i16 @sadd(i16 noundef %a, i16 noundef %b) {
  %r = call i16 @llvm.sadd.sat.i16(i16 %a, i16 %b)
  ret i16 %r
}

define i16 @uadd(i16 noundef %a, i16 noundef %b) {
  %r = call i16 @llvm.uadd.sat.i16(i16 %a, i16 %b)
  ret i16 %r
}

define i16 @ssub(i16 noundef %a, i16 noundef %b) {
  %r = call i16 @llvm.ssub.sat.i16(i16 %a, i16 %b)
  ret i16 %r
}

define i16 @usub(i16 noundef %a, i16 noundef %b) {
  %r = call i16 @llvm.usub.sat.i16(i16 %a, i16 %b)
  ret i16 %r
}

define i32 @fptosi(half noundef %a) {
  %r = call i32 @llvm.fptosi.sat.i32.f16(half %a)
  ret i32 %r
}

define i32 @fptoui(float noundef %a) {
  %r = call i32 @llvm.fptoui.sat.i32.f32(float %a)
  ret i32 %r
}

define i64 @odd(i8 noundef %x, i8 noundef %y) {
  %steady = freeze i8 %x
  %a = trunc i8 %steady to i6
  %b = trunc i8 %y to i6
  %sum = add i6 %a, %b
  %shifted = ashr i6 %sum, 2
  %quotient = sdiv i6 %b, -3
  %less = icmp slt i6 %shifted, %quotient
  %chosen = select i1 %less, i6 %sum, i6 %quotient
  %low = trunc i6 %chosen to i4
  %count = call i4 @llvm.ctpop.i4(i4 %low)
  %left = sext i6 %chosen to i40
  %right = zext i4 %count to i40
  %raised = shl i40 %left, 7
  %both = xor i40 %raised, %right
  %r = zext i40 %both to i64
  ret i64 %r
}

declare i16 @llvm.sadd.sat.i16(i16, i16)
declare i16 @llvm.uadd.sat.i16(i16, i16)
declare i16 @llvm.ssub.sat.i16(i16, i16)
declare i16 @llvm.usub.sat.i16(i16, i16)
declare i32 @llvm.fptosi.sat.i32.f16(half)
declare i32 @llvm.fptoui.sat.i32.f32(float)
declare i4 @llvm.ctpop.i4(i4)
